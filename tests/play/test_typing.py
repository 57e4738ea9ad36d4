"""Typed commands in the app: keys in any spelling that stop at a question, and completion of long names."""

import pytest

from tests.support import session_from
from tracker.commands import grammar
from tracker.engine.actions import Command
from tracker.engine.message import Refusal
from tracker.history.session import DiceMode, Draft
from tracker.play.completion import completions
from tracker.play.dialogue import Dialogue
from tracker.play.dispatch import play_line

PERSONAL = """combatant = [
    { name = "Aya", pc = true, hp = 20, reaction = 9 }, { name = "Wolf", hp = 20 }, { name = "Wolf Leader", hp = 20 },
]"""
GURPS = 'ruleset = "gurps"\ncombatant = [{ name = "Aya", pc = true }, { name = "Bo", pc = true }]'


def typed(session, line):
    session.dice = DiceMode.PLAYERS
    dialogue = Dialogue(session)
    dialogue.begin(grammar.parse(session.rules, line, session.fight), brief=True)
    return dialogue


@pytest.mark.parametrize(
    ("encounter", "script", "line", "answers"),
    [
        (PERSONAL, "start", "攻撃 2 命中=18 回避=3 防御側判定=18", {"damage": "4"}),
        (PERSONAL, "start", "attack 2 HIT=+2 Evade=3 guard=18", {"hit": "9", "damage": "4"}),
        (PERSONAL, "start\nattack 2 hit=3 evade=9", "amend 命中=again guard=18", {"hit": "18", "damage": "4"}),
        (PERSONAL, "start\nattack 2 hit=3 evade=9", "amend 命中=18 防御側判定=18", {"damage": "4"}),
        (GURPS, "", "damage 1,2 6 knockdown@1=+2", {"knockdown@aya": "12", "knockdown@bo": "9"}),
    ],
)
def test_a_key_in_any_spelling_survives_answers_stepping_back_and_resuming(encounter, script, line, answers):
    session = session_from(encounter, script)
    entries, dialogue = len(session.history), typed(session, line)
    for key, text in answers.items():
        assert dialogue.open.asked.key == key
        if dialogue.answer(text) is None:
            dialogue.back()
            dialogue = Dialogue(session)
            dialogue.resume()
            dialogue.answer(text)
    assert len(session.history) == entries + 1
    assert list(session.fight.combatants.values())[1].hp_now in (16, 4)
    assert not any(c.marks for c in session.fight.combatants.values())


def test_a_modifier_under_another_spelling_is_added_to_the_dice():
    session = session_from(PERSONAL, "start")
    typed(session, "attack 2 命中=+2 evade=18").answer("3")
    assert session.history[-1].answers["hit"] == "3+2"


def test_a_stored_draft_with_a_key_in_two_spellings_resumes():
    session = session_from(PERSONAL, "start")
    answers = {"target": "2", "命中": "13", "回避": "+1", "hit": "13", "evade": "1,1,2+1", "guard": "6,6,6"}
    session.dice, session.draft = DiceMode.PLAYERS, Draft(Command("attack", answers), brief=True)
    dialogue = Dialogue(session)
    dialogue.resume()
    dialogue.answer("4")
    assert (session.fight.combatants["wolf"].hp_now, session.history[-1].answers["evade"]) == (16, "1,1,2+1")


def test_a_stored_draft_of_set_resumes():
    session = session_from(PERSONAL)
    session.draft = Draft(Command("set", {"sp": "2"}), ({"target": "wolf"},))
    Dialogue(session).resume()
    assert session.fight.combatants["wolf"].sp == 2


def test_a_key_that_is_really_typed_twice_is_refused():
    with pytest.raises(Refusal, match="twice"):
        typed(session_from(PERSONAL, "start"), "attack 2 hit=3 命中=4")
    with pytest.raises(Refusal, match="twice"):
        play_line(session_from(GURPS), "damage 1,2 6 knockdown@1=3 knockdown@aya=18")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("mark Wolf Le", ["leader"]),
        ("mark Wolf Leader pr", ["prone"]),
        ("mark　Wolf　Leader　pr", ["prone"]),
        ("damage Wolf Leader, a", ["aya"]),
        ("give Wolf Leader ", ["aya", "wolf"]),
        ("set Wolf Leader,a", ["aya"]),
        ("add Dock Th", ["thug"]),
        ("attack 2 命中=3 hi", []),
    ],
)
def test_completion(line, words):
    session = session_from(PERSONAL, "start\nset 3 sp=1")
    assert completions(session, line, lambda: ["Dock Thug"])[1] == words
