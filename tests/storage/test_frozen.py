"""What each release stored still opens whole. These files were written by that release, and are never remade.

The sessions in `games` come from random play, and between them hold every kind of entry. Beside each is what that
release made of it: the state, the open question, the state after each undo and redo, and the next dice.
"""

import json
import shutil
from pathlib import Path

import pytest

from tracker import rules as rulesets
from tracker.play.dialogue import Dialogue
from tracker.play.dispatch import play_line
from tracker.play.state_json import state_json
from tracker.storage.library import Library
from tracker.storage.sessions import saved
from tracker.storage.settings import load_settings
from tracker.storage.themes import load_themes

FORMAT_1 = Path(__file__).with_name("frozen") / "format-1"


def brief(session):
    state = state_json(session.rules, session.fight)
    turn = "{phase} {round} {active} {left[main]}+{left[sub]} ".format_map(state) + ",".join(state["order"])
    people = [
        f"{id} {c['number']} {c['hp']}/{c['max_hp']} {c['sp']} {c['holding']} {c.get('at')} {','.join(c['conditions'])}"
        for id, c in state["combatants"].items()
    ]
    return " | ".join(part.strip() for part in [turn, *people])


@pytest.fixture(params=sorted(FORMAT_1.glob("games/*.toml")), ids=lambda path: path.stem)
def frozen(request):
    return saved.load(request.param), json.loads(request.param.with_suffix(".json").read_text(encoding="utf-8"))


def test_a_session_opens_on_its_state_and_its_question(frozen):
    session, facts = frozen
    assert (state_json(session.rules, session.fight), len(session.history)) == (facts["state"], facts["entries"])
    dialogue = Dialogue(session)
    dialogue.resume()
    assert dialogue.open.asked.key == facts["question"]


def test_a_session_undoes_to_its_start_and_redoes_to_its_end(frozen):
    session, facts = frozen
    fight = session.fight
    for state in facts["undone"]:
        session.undo()
        assert brief(session) == state
    assert not session.history
    while len(session.history) < facts["entries"]:
        session.redo()
    assert session.fight == fight
    for state in facts["redone"]:
        session.redo()
        assert brief(session) == state
    assert not session.undone


def test_a_session_rolls_the_same_future_dice(frozen):
    session, facts = frozen
    assert [play_line(session, "roll 5d20").entries[0][1].answers["dice"] for _ in range(3)] == facts["future_dice"]


def test_the_library_the_settings_and_a_theme_load(home):
    shutil.copytree(FORMAT_1 / "home", home, copy_function=shutil.copy)
    for ruleset, sheets in json.loads((home / "library.json").read_text(encoding="utf-8")).items():
        assert Library().own(rulesets.ruleset(ruleset)) == sheets
    settings, (themes, warnings) = load_settings(), load_themes()
    assert (settings.theme, settings.lang, settings.odds, settings.warning) == ("moss", "ja", False, None)
    assert settings.keys == {"attack": ["j"], "undo": ["f5", "ctrl+z"]}
    assert (themes["moss"].background, themes["moss"].accent, warnings) == ("#10201a", "#ffdd66", [])
