"""Older sessions: what each migration makes of them, and the original that their first save keeps."""

import json
import shutil
import stat
import tomllib
from pathlib import Path

import pytest
from msgspec.structs import replace

from tests.support import session_from, tracker
from tests.ui.gm import GM
from tracker import rules as rulesets
from tracker.engine.files import migrations
from tracker.play.dispatch import play_line
from tracker.rules.personal.sheet import PersonalRulings
from tracker.storage.disk import writing
from tracker.storage.errors import BadFile
from tracker.storage.sessions import saved
from tracker.storage.sessions.session_file import Encoder
from tracker.storage.sessions.store import Store
from tracker.text.log import summary
from tracker.text.wording import Words

OLD = (Path(__file__).with_name("frozen") / "format-1" / "personal.toml").read_bytes()
ANN = {"name": "Ann", "id": "ann", "number": 1, "hp": 10, "hp_now": 10}
FIGHTER = {"speed": 5.0, "move": 5, "dodge": 8}


def format_1(path, ruleset, fight, everyone, done=(), undone=()):
    def lines(entries):
        return "".join(f"'{json.dumps(entry)}',\n" for entry in entries)

    def pairs(table):
        return "".join(f"{key} = {json.dumps(value)}\n" for key, value in table.items())

    sheets = "".join(f"[[combatant]]\n{pairs(sheet)}" for sheet in everyone)
    log = f"[log]\ndone = [\n{lines(done)}]\nundone = [\n{lines(undone)}]\n\n[end]\nentries = {len(done)}\n"
    text = f'format = 1\nruleset = "{ruleset}"\nseed = 1\n[fight]\nnext_number = 3\n{fight}\n{sheets}{log}'
    path.write_text(text, encoding="utf-8")
    return path


def save(path, session):
    with Store(path) as store:
        store.save(session)


def problem(path):
    with pytest.raises(BadFile) as refused:
        saved.load(path)
    return Words("en").say(refused.value.message)


def originals(path):
    return {file.name.removeprefix(path.name): file.read_bytes() for file in path.parent.glob(f"{path.name}.format*")}


@pytest.fixture
def old(home):
    (home / "sessions").mkdir(parents=True)
    (path := home / "sessions" / "night.toml").write_bytes(OLD)
    return path


@pytest.fixture
def ruled(tmp_path):
    entry = {"verb": "rule", "changes": [["", "rulings", {}, {"critical": "never"}]]}
    return format_1(tmp_path / "a.toml", "personal", 'rulings = { critical = "never" }', [ANN], [entry])


def test_points_become_a_counter(tmp_path):
    event = {"type": "remark", "kind": "points", "who": "ann", "args": {"before": 2, "after": 1}}
    entry = {"verb": "spend", "targets": ["ann"], "events": [event], "cast": {"ann": ["Ann", True, False]}}
    session = saved.load(format_1(tmp_path / "a.toml", "personal", "", [ANN], [entry]))
    assert summary(Words("en", "personal"), session.rules, session.history[0]).endswith("SP 2→1")


def test_format_1_keeps_its_own_default_rulings_when_todays_change(ruled, monkeypatch):
    class Later(PersonalRulings, frozen=True, kw_only=True):
        brace: str = "until-moved"

    monkeypatch.setattr(type(rulesets.ruleset("personal")), "rulings_type", Later)
    monkeypatch.setattr("tracker.history.validity.problems", lambda *_: [])
    session = saved.load(ruled)
    assert session.fight.rulings.brace == session.history[0].changes[0].before["brace"] == "each-shot"


@pytest.mark.parametrize("has_migrations", [True, False])
def test_a_migrated_change_of_rulings_can_be_reversed(ruled, monkeypatch, has_migrations):
    if not has_migrations:  # As a ruleset from a package may be.
        monkeypatch.setattr(type(rulesets.ruleset("personal")), "migrations", ())
    session = saved.load(ruled)
    play_line(session, "reverse 1")
    assert session.fight.rulings == PersonalRulings()


def test_the_second_blow_of_a_double_attack_moves_to_the_turn(tmp_path):
    ann, bo = ANN | FIGHTER | {"second_attack": True}, ANN | FIGHTER | {"name": "Bo", "id": "bo", "number": 2}
    double = {"verb": "attack", "changes": [["", "main", 1, 0], ["ann", "second_attack", False, True]]}
    turn = [["", "active", "ann", "bo"], ["", "order", ["ann", "bo"], ["bo"]]]
    removal = {"verb": "remove", "changes": [*turn, ["ann", "", ann, None]]}
    fight = 'phase = "fight"\nround = 1\norder = ["ann", "bo"]\nactive = "ann"'
    session = saved.load(format_1(tmp_path / "a.toml", "gurps", fight, [ann, bo], [double], [removal]))
    extras = [session.fight.extra]
    for line in ("redo", "undo", "undo", "redo", "attack bo"):
        play_line(session, line)
        extras.append(session.fight.extra)
    assert extras == [{"attack": 1}, {}, {"attack": 1}, {}, {"attack": 1}, {}]


def test_something_unknown_in_format_1_is_kept(tmp_path):
    entry = {"verb": "zap", "volts": 9, "events": [{"type": "spark", "size": 2}]}
    session = saved.load(format_1(tmp_path / "a.toml", "personal", "", [ANN], [entry]))
    assert tomllib.loads(Encoder().encode(session).decode())["log"]["done"] == [entry]


@pytest.mark.parametrize(
    ("good", "bad", "cause"),
    [
        ('{"verb"', '{oops "verb"', "Entry 1 of"),
        ('["", "rulings", ', '["rulings", ', "Entry 1 of"),
        ('"verb": "rule"', '"verb": 5', "Entry 1 of"),
        ('critical = "never"', "critical = 5", "critical"),
        ("[fight]", '[rules]\ncritical = "ask"\n[fight]', "rules"),
    ],
)
def test_damage_in_format_1_is_refused_with_its_line(ruled, good, bad, cause):
    text = ruled.read_text(encoding="utf-8")
    ruled.write_text(text.replace(good, bad), encoding="utf-8")
    line = text.partition(good)[0].count("\n") + 1
    assert problem(ruled).startswith(f"{ruled}:{line}: ") and cause in problem(ruled)


def test_a_migration_that_fails_is_a_refusal(tmp_path):
    entry = {"verb": "rule", "changes": [["", "rulings", 5, {}]]}
    assert "from version 1 of" in problem(format_1(tmp_path / "a.toml", "personal", "", [ANN], [entry]))


def test_a_rulesets_later_migrations_run_once_and_in_order_on_every_sheet(tmp_path, monkeypatch):
    def adding(letter):
        def migration(data):
            for sheet in migrations.sheets(data):
                sheet["notes"] = sheet.get("notes", "") + letter

        return migration

    session = session_from('[[combatant]]\nname = "Ann"\nhp = 9\ncount = 2', "remove 2")
    save(path := tmp_path / "a.toml", session)
    before, later = path.read_bytes(), (*[adding("x")] * len(session.rules.migrations), adding("a"), adding("b"))
    monkeypatch.setattr(type(session.rules), "migrations", later)
    save(path, saved.load(path))
    session = saved.load(path)
    session.undo()
    assert [combatant.notes for combatant in session.fight.combatants.values()] == ["ab", "ab"]
    assert originals(path) == {".format-2": before}


def test_a_newer_version_of_a_ruleset_is_refused_and_left_untouched(old):
    for _ in range(2):
        save(old, saved.load(old))
    old.write_bytes(newer := old.read_bytes().replace(b"ruleset_version = 3", b"ruleset_version = 4"))
    for call in (["run", old, "--save", old], ["recover", old]):
        done = tracker(*call, stdin="note x")
        assert done.returncode == 1 and "version 4" in done.stderr and "backup" not in done.stderr
    assert old.read_bytes() == newer


def test_opening_without_playing_writes_nothing(old):
    assert tracker("run", old, "--save", old).returncode == 0
    GM(old, seed=None).close()
    assert old.read_bytes() == OLD and not originals(old) and not list(old.parent.glob("*.bak"))


def test_the_first_save_keeps_the_original_and_it_is_not_listed(old):
    for _ in range(2):
        assert tracker("run", old, "--save", old, stdin="note a\nnote b").returncode == 0
    assert old.read_bytes().startswith(b"format = 2\n") and originals(old) == {".format-1": OLD}
    assert [path for _, path in saved.newest_first(with_missing=True)] == [old]


def test_renaming_keeps_the_original_and_never_overwrites_another(old):
    Path(f"{old}.format-1").write_bytes(b"another")
    saved.rename(old, "Later")
    assert originals(old) == {".format-1": b"another", ".format-1-2": OLD}


@pytest.mark.parametrize("kept_already", [True, False])
def test_a_recovered_backup_of_format_1_is_kept_once(old, kept_already):
    if kept_already:
        saved.rename(old, "Later")
    else:
        shutil.copyfile(old, f"{old}.bak")
    old.write_bytes(old.read_bytes()[:300])
    saved.recover(old)
    saved.rename(old, "Again")
    assert originals(old) == {".format-1": OLD}


def test_the_original_goes_into_the_bin_and_back(old):
    saved.rename(old, "Later")
    binned = saved.move_to_bin(old)
    assert (originals(old), originals(binned)) == ({}, {".format-1": OLD})
    old.write_bytes(b"")
    restored = saved.restore_from_bin(binned, old)
    assert (originals(old), originals(binned), originals(restored)) == ({}, {}, {".format-1": OLD})


def test_a_read_only_session_gets_no_copy(old):
    old.chmod(stat.S_IRUSR)
    with pytest.raises(BadFile):
        save(old, saved.load(old))
    assert not originals(old)


@pytest.mark.parametrize("step", [1, 2])
def test_a_first_save_that_stops_half_way_loses_neither_and_can_be_tried_again(old, monkeypatch, step):
    """Each file is put in place in one step, so these are all the states that a kill can leave."""
    steps, put_in_place = iter(range(1, 9)), writing._put_in_place

    def failing(*arguments):
        if next(steps) == step:
            raise OSError(28, "full")
        put_in_place(*arguments)

    monkeypatch.setattr(writing, "_put_in_place", failing)
    session = saved.load(old)
    session.fight = replace(session.fight, night=5)
    with Store(old) as store:
        with pytest.raises(BadFile):
            store.save(session)
        assert old.read_bytes() == OLD and len(originals(old)) == step - 1
        store.save(session)
    assert saved.load(old) == session and originals(old) == {".format-1": OLD}
