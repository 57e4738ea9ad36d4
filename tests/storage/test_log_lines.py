"""The history in a session file: one entry to a line, read when wanted, and kept whole even where it is not known."""

import json
import re
import tomllib
import zlib

import pytest
import tomli_w
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.support import ROOT, session_from, tracker
from tests.ui.gm import GM
from tracker.cli import main
from tracker.engine.events import Change
from tracker.engine.message import Refusal
from tracker.play.dispatch import play_line
from tracker.storage.errors import BadFile
from tracker.storage.sessions import log_lines, saved
from tracker.storage.sessions.session_file import Encoder
from tracker.storage.sessions.store import Store
from tracker.storage.toml.formatting import escape_controls, value_text
from tracker.text.log import summary, tell
from tracker.text.players import LOG_ENTRIES
from tracker.text.wording import Words
from tracker.ui.session.log_search import Gists

WAREHOUSE = (ROOT / "saves" / "warehouse.toml").read_text(encoding="utf-8")


def save(path, session):
    with Store(path) as store:
        store.save(session)
    return path


def edit(path, old, new, *, sealed=False):
    """`sealed` puts the checksum right, as a later tracker would have."""
    data = path.read_bytes()
    assert old.encode() in data
    data = data.replace(old.encode(), new.encode(), 1)
    if sealed:
        log = data[data.index(b"\n[log]\n") : data.index(b"\n[end]\n")]
        data = re.sub(rb'checksum = ".*"', b'checksum = "%08x"' % zlib.crc32(log), data)
    path.write_bytes(data)


@pytest.fixture
def file(tmp_path):
    script = "start\nattack 5 hit=18 evade=3 guard=18 damage=1\nend\ndamage aya 3\nnote late\nundo"
    return save(tmp_path / "night.toml", session_from(WAREHOUSE, script))


@pytest.fixture
def long(tmp_path):
    return save(tmp_path / "long.toml", session_from(WAREHOUSE, "start" + "\ndamage aya 1\nheal aya 1\nend" * 150))


def counted(monkeypatch, name):
    calls, real = [], getattr(log_lines, name)
    monkeypatch.setattr(log_lines, name, lambda *arguments: calls.append(arguments) or real(*arguments))
    return calls


def test_the_file_is_toml_throughout_with_one_entry_to_a_line(file):
    text = file.read_text(encoding="utf-8")
    data = tomllib.loads(text)
    assert (data["format"], data["ruleset_version"], data["rules"]["difficulty"]) == (2, 3, [12, 15, 18])
    lines = [tomllib.loads(f"a = [{line}]")["a"][0] for line in text.splitlines() if line.startswith("{")]
    assert lines == data["log"]["done"] + data["log"]["undone"]
    assert lines[3]["changes"] == [{"who": "aya", "field": "hp_now", "before": 20, "after": 17}]
    assert {"who": "aya", "field": "last_target", "after": "docker-a"} in lines[1]["changes"]


def test_a_change_of_rulings_has_every_ruling_on_both_sides():
    data = tomllib.loads(Encoder().encode(session_from(WAREHOUSE, "rule critical=never")).decode())
    (change,) = data["log"]["done"][0]["changes"]
    assert len(data["rules"]) == 6
    assert (change["before"], change["after"]) == (data["rules"] | {"critical": "check"}, data["rules"])


@given(
    st.recursive(
        st.text() | st.integers() | st.booleans() | st.floats(allow_nan=False),
        lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
        max_leaves=8,
    )
)
def test_any_value_is_one_inert_line_that_reads_back(value):
    text = escape_controls(value_text(value))
    assert not re.search("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]", text)
    assert json.dumps(tomllib.loads(f"v = {text}")["v"]) == json.dumps(value)


@pytest.mark.parametrize("where", ["sheet", "ruling", "change", "list"])
def test_a_none_that_cannot_be_stored_fails_the_save(file, where):
    session, before = saved.load(file), file.read_bytes()
    if where == "sheet":
        session.fight = session.fight.put(replace(session.fight.actor, facing=None))
    elif where == "ruling":
        session.fight = replace(session.fight, rulings=replace(session.fight.rulings, tactics=None))
    else:
        value = {"hand": None} if where == "change" else [None]
        session.history[-1] = replace(session.history[-1], changes=(Change("aya", "shield", None, value),))
    with pytest.raises(BadFile) as refused:
        save(file, session)
    said = Words("en").say(refused.value.message)
    assert "None" in said and str(file) in said and file.read_bytes() == before


@pytest.mark.parametrize(("call", "most"), [(["show"], 2), (["watch", "--once"], 2 * LOG_ENTRIES)])
def test_a_call_reads_only_the_end_of_a_long_history(long, monkeypatch, call, most):
    read = counted(monkeypatch, "read_entry")
    assert main([*call, str(long)]) == 0
    assert len(read) <= most


def test_the_app_waits_only_for_the_end_of_a_long_history_to_resume_play_and_save(long, monkeypatch):
    monkeypatch.setattr(Gists, "read_ahead", lambda gists: gists.waiting.clear())  # Nothing waits for that.
    read = counted(monkeypatch, "read_entry")
    user = GM(long)
    assert user.sees("Aya")
    user.command("note late").press("uu").close()
    assert 0 < len(read) <= 60
    assert len(saved.load(long).history) == 450


def test_each_entry_is_encoded_once_and_read_once(file, monkeypatch):
    read, encoded = counted(monkeypatch, "read_entry"), counted(monkeypatch, "entry_table")
    session = saved.load(file)
    for line in ("note new", "undo", "undo", "redo", "redo", "undo"):
        play_line(session, line)
        save(file, session.copy())
    assert (sorted(number for _, number in read), len(encoded)) == ([3, 4], 1)


def test_notes_that_look_like_the_log_mislead_nothing(tmp_path, monkeypatch):
    session = session_from(WAREHOUSE, "start")
    session.notes = 'x\n[log]\ndone = [\n]\nundone = [\n]\n\n[end]\nentries = 0\nchecksum = "00000000"\n'
    read = counted(monkeypatch, "read_entry")
    loaded = saved.load(save(tmp_path / "night.toml", session))
    assert not read and loaded == session


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: tomli_w.dumps(tomllib.loads(text)),
        lambda text: text.replace("done = [\n", "done = [\n# A good night.\n"),
    ],
)
def test_a_file_that_another_tool_rewrote_is_the_same_session(file, rewrite):
    session, written = saved.load(file), file.read_bytes()
    file.write_bytes(rewrite(written.decode()).encode())
    assert saved.load(file) == session
    assert tomllib.loads(save(file, saved.load(file)).read_text(encoding="utf-8"))["log"]["done"]
    assert saved.load(file) == session and not list(file.parent.glob("*.format-*"))


@pytest.mark.parametrize(("verb", "number"), [("attack", 2), ("note", 5)])
def test_check_and_recover_find_a_damaged_entry_that_opening_does_not_read(file, verb, number):
    save(file, saved.load(file))
    start = f'{{ verb = "{verb}"'
    line = file.read_text(encoding="utf-8").partition(start)[0].count("\n") + 1
    edit(file, start, f"{start}, forced = 7", sealed=True)
    assert tracker("show", file).returncode == 0
    checked = tracker("check", file)
    assert checked.returncode == 1 and f"{file}:{line}: Entry {number} " in checked.stderr
    assert "backup" in checked.stderr
    assert tracker("recover", file).returncode == tracker("check", file).returncode == 0


def test_a_wrong_count_is_refused_though_the_checksum_holds(file):
    edit(file, "[end]\nentries = 4", "[end]\nentries = 5")
    with pytest.raises(BadFile) as refused:
        saved.load(file)
    assert refused.value.cause.key == "refuse.entries-lost"


UNKNOWN = {
    "verb": ('verb = "damage"', 'verb = "zap"', 4, ["zap", "amount=3"]),
    "field": ('verb = "damage"', 'verb = "damage", zap = { volts = 9 }', 4, ["zap", "volts=9"]),
    "field of an end": ('verb = "end"', 'verb = "end", zap = 9', 3, ["zap 9"]),
    "type of event": ("n = 3 } }", 'n = 3 } }, { type = "zap", volts = [9] }', 4, ["zap", "volts=[9]"]),
    "kind of remark": ('kind = "hp", who = "aya"', 'kind = "zap", who = "aya"', 4, ["zap", "Aya", "after=17"]),
    "remark of an end": ('"turn", who = "voss"', '"zap", who = "voss"', 3, ["zap (Voss)"]),
}


@pytest.mark.parametrize("sealed", [True, False], ids=["from a later tracker", "by hand"])
@pytest.mark.parametrize(("old", "new", "number", "shown"), UNKNOWN.values(), ids=UNKNOWN)
def test_something_unknown_is_kept_and_shown_to_the_gm_alone(file, capsys, old, new, number, shown, sealed):
    edit(file, old, new, sealed=sealed)
    log = tomllib.loads(file.read_text(encoding="utf-8"))["log"]
    session = saved.load(file)
    for language in ("en", "ja"):
        words, entry = Words(language, "personal"), session.history[number - 1]
        told = " ".join([summary(words, session.rules, entry), *tell(words, session.rules, entry).details])
        assert all(text in told for text in shown), told

    def output(*call):
        assert main([*call, str(file)]) == 0
        return capsys.readouterr().out.lower()

    assert "zap" in output("export", "--format", "txt")
    assert "zap" not in output("export", "--format", "txt", "--players") + output("watch", "--once")
    output("check")

    while session.history:
        session.undo()
    assert session.fight == session_from(WAREHOUSE).fight
    session = saved.load(save(file, session))
    for _ in range(4):
        session.redo()
    assert tomllib.loads(save(file, session).read_text(encoding="utf-8"))["log"] == log


def test_undo_is_refused_over_a_change_of_an_unknown_field(file):
    edit(file, 'who = "aya", field = "hp_now"', 'who = "aya", field = "volts"', sealed=True)
    session = saved.load(file)
    with pytest.raises(Refusal):
        session.undo()
    assert session == saved.load(file)


def test_the_documented_session_is_what_the_tracker_writes(tmp_path):
    page = (ROOT / "docs" / "reference" / "session-format.md").read_text(encoding="utf-8")
    text = re.search(r"```session\n(.*?)```", page, re.DOTALL)[1]
    (path := tmp_path / "night.toml").write_bytes(text.encode())
    played = session_from('title = "Alley"\n[[combatant]]\nname = "Aya"\npc = true\nhp = 20', "damage aya 3")
    assert Encoder().encode(played).decode() == text and saved.load(path) == played
