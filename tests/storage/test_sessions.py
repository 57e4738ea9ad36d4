"""Session files: the stored format, damage, and edits by hand."""

import json
from pathlib import Path

import pytest

from tests.support import ROOT, play_turn, session_from
from tracker.engine.message import Refusal
from tracker.play.dialogue import Dialogue
from tracker.play.dispatch import play_line
from tracker.play.state_json import state_json
from tracker.storage.errors import BadFile
from tracker.storage.sessions import saved
from tracker.storage.sessions.session_file import Encoder
from tracker.text.log import tell
from tracker.text.wording import Words

FORMAT_1 = Path(__file__).with_name("frozen") / "format-1"
"""Written by the first release. They are never remade."""
WAREHOUSE = (ROOT / "saves" / "warehouse.toml").read_text(encoding="utf-8")


@pytest.mark.parametrize(("ruleset", "question"), [("personal", "damage"), ("gurps", "defence")])
def test_a_format_1_session_opens_undoes_and_plays_on(ruleset, question):
    session = saved.load(FORMAT_1 / f"{ruleset}.toml")
    state = json.loads((FORMAT_1 / f"{ruleset}.json").read_text(encoding="utf-8"))
    now = state_json(session.rules, session.fight)
    for id, sheet in now["combatants"].items():  # Later versions may add keys.
        now["combatants"][id] = {key: sheet[key] for key in state["combatants"][id]}
    assert now == state
    dialogue = Dialogue(session)
    dialogue.resume()
    assert dialogue.open.asked.key == question
    assert all(tell(Words("ja", ruleset), session.rules, e).text for e in session.history if e.verb != "end")

    commands, fight = len(session.history), session.fight
    while session.history:
        session.undo()
    assert session.fight.phase == "setup"
    assert all(combatant.hp_now == combatant.hp for combatant in session.fight.combatants.values())
    while len(session.history) < commands:
        session.redo()
    assert session.fight == fight
    assert session.redo().entries[0][1].verb == "heal"
    while not session.fight.decided:
        play_turn(session)
    assert session.fight.round > state["round"]


@pytest.fixture
def file(tmp_path):
    session = session_from(WAREHOUSE, 'start\nattack 5 hit=18 evade=3 guard=18 damage=1\nend\nnote "it\'s \x9b"')
    (path := tmp_path / "night.toml").write_bytes(Encoder().encode(session))
    return path


def problems(path):
    with pytest.raises(BadFile) as refused:
        saved.load(path)
    return [Words("en", "personal").say(problem) for problem in refused.value.problems]


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")
    return text[: text.index(old)].count("\n") + 1


def test_cut_short_anywhere_it_never_opens(file):
    whole = file.read_bytes().rstrip()
    ends = {index + 1 for index, byte in enumerate(whole) if byte == ord("\n")} | set(range(0, len(whole), 97))
    for end in sorted(ends | set(range(len(whole) - 20, len(whole)))):
        file.write_bytes(whole[:end])
        assert str(file) in problems(file)[0]


def test_a_sound_edit_by_hand_is_taken(file):
    edit(file, "hp_now = 20", "hp_now = 6")
    assert saved.load(file).fight.combatants["aya"].hp_now == 6


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("hp_now = 20", "hp_now = 21", "Aya: hp_now: The current HP (21) is above the maximum (20)."),
        ("hp_now = 20", 'hp_now = "lots"', "Aya: hp_now"),
        ("reaction = 15", "reaction = 100000", "between -9999 and 9999"),
        ("reaction = 15", "reactoin = 15", "reactoin"),
        ('kind = "small-arm"', 'kind = "laser"', '"laser"'),
        ('holding = "Pistol"', 'holding = "Spoon"', '"Spoon"'),
        ('ruleset = "personal"', 'ruleset = "chess"', '"chess"'),
        ('{ verb = "end"', '{ verb = "end" oops', "damaged"),
        ('{ verb = "end", round = 1', '{ verb = "end", round = "one"', "Entry 3 of the history"),
        ('{ verb = "end"', '{ verb = "end", amends = 3', "Entry 3 of the history"),
        ('{ verb = "end"', '{ verb = "end", reverses = -1', "Entry 3 of the history"),
        ('{ field = "main", before = 1, after = 0 }', "{ before = 1, after = 0 }", "Entry 2 of the history"),
        ('critical = "check"', "critical = 3", "critical"),
        ('critical = "check"', 'critcal = "check"', '"critical"'),
        ("next_number =", 'rulings = { critical = "never" }\nnext_number =', "rulings"),
        ("ruleset_version = 3", "ruleset_version = 0", "ruleset_version"),
    ],
)
def test_a_bad_edit_by_hand_is_refused_with_its_line(file, old, new, cause):
    line = edit(file, old, new)
    (problem,) = problems(file)
    assert problem.startswith(f"{file}:{line}: ") and cause in problem


@pytest.mark.parametrize(
    ("old", "new"), [('active = "voss"', 'active = "nobody"'), ('"voss", ', ""), ("main = 1", "main = 7")]
)
def test_a_turn_that_does_not_add_up_is_refused(file, old, new):
    edit(file, old, new)
    assert "does not agree" in problems(file)[0]


def test_a_history_that_no_longer_fits_refuses_to_undo_and_changes_nothing(file):
    edit(file, "hp = 13\nhp_now = 8", "hp = 8\nhp_now = 8")
    session = saved.load(file)
    session.undo(), session.undo()
    before = session.fight, len(session.history)
    with pytest.raises(Refusal):
        session.undo()
    assert (session.fight, len(session.history)) == before


def test_a_session_grows_in_step_with_its_commands():
    session, encoder = session_from(WAREHOUSE, "start"), Encoder()
    sizes = []
    for _ in range(3):
        for _ in range(140):
            play_line(session, "end")
        sizes.append(len(encoder.encode(session)))
    assert sizes[2] - sizes[1] == pytest.approx(sizes[1] - sizes[0], rel=0.02)


def test_encoding_only_what_is_new_gives_the_same_file():
    session, encoder = session_from(WAREHOUSE), Encoder()
    for line in ("start", "attack 5", "end", "undo", "undo", "redo", "undo", "damage 1 2", "remove 2"):
        play_line(session, line)
        assert encoder.encode(session) == Encoder().encode(session)
