"""What each release stored still opens whole. These files were written by that release, and are never remade.

The sessions in `games` come from random play, and between them hold every kind of entry. Beside each is what that
release made of it: the state, the open question, the state after each undo and redo, and the next dice.
"""

import json
import shutil
import tomllib
from pathlib import Path

import pytest

from tracker import rules as rulesets
from tracker.engine.events import UNRECOGNISED, Remark
from tracker.play.dialogue import Dialogue
from tracker.play.dispatch import play_line
from tracker.play.state_json import state_json
from tracker.storage.library import Library
from tracker.storage.sessions import saved
from tracker.storage.sessions.session_file import Encoder, read_session
from tracker.storage.sessions.store import Store
from tracker.storage.sessions.upgrading import FORMAT
from tracker.storage.settings import load_settings
from tracker.storage.themes import load_themes
from tracker.storage.toml.documents import parse_document
from tracker.text.log import summary
from tracker.text.wording import Words

FROZEN = Path(__file__).with_name("frozen")
FORMAT_1 = FROZEN / "format-1"


def brief(session):
    state = state_json(session.rules, session.fight)
    turn = "{phase} {round} {active} {left[main]}+{left[sub]} ".format_map(state) + ",".join(state["order"])
    people = [
        f"{id} {c['number']} {c['hp']}/{c['max_hp']} {c['sp']} {c['holding']} {c.get('at')} {','.join(c['conditions'])}"
        for id, c in state["combatants"].items()
    ]
    return " | ".join(part.strip() for part in [turn, *people])


@pytest.fixture(params=sorted(FROZEN.glob("*/games/*.toml")), ids=lambda path: f"{path.parts[-3]}-{path.stem}")
def game(request):
    return request.param


@pytest.fixture(params=["as frozen", "saved again"])
def frozen(request, game, tmp_path):
    session = saved.load(game)
    if request.param == "saved again":
        with Store(tmp_path / game.name) as store:
            store.save(session)
        assert tomllib.loads(store.path.read_text(encoding="utf-8"))["format"] == FORMAT
        session = saved.load(store.path)
    return session, json.loads(game.with_suffix(".json").read_text(encoding="utf-8"))


def test_every_format_has_frozen_games():
    assert {path.parts[-3] for path in FROZEN.glob("*/games/*.toml")} == {f"format-{n + 1}" for n in range(FORMAT)}


def test_every_entry_is_understood_and_comes_back_the_same_when_written_anew(game):
    session = saved.load(game)
    entries = [*session.history, *session.undone]
    assert {entry.verb for entry in entries} <= session.rules.actions.keys()
    kinds = {event.kind for entry in entries for event in entry.events if isinstance(event, Remark)}
    assert all(Words("en", session.rules.name).has(f"event.{kind}") for kind in kinds - {"on"})
    assert UNRECOGNISED not in kinds
    session.history[:] = [*session.history]
    assert read_session(parse_document(game, Encoder().encode(session).decode())) == session


@pytest.mark.parametrize("format", ["format-1", "format-2"])
def test_a_throw_that_was_stored_as_an_empty_hand_reads_as_a_throw(format):
    sessions = [saved.load(path) for path in (FROZEN / format).glob("games/personal-*.toml")]
    attacks = [(s.rules, entry) for s in sessions for entry in s.history if entry.verb == "attack"]
    told = [summary(Words("ja", "personal"), rules, entry) for rules, entry in attacks]
    throws = [line for line in told if "、手裏剣" in line]
    assert throws and all("手裏剣、投擲" in line and "素手になる" not in line for line in throws)
    assert not any("投擲" in line for line in told if "Spear" in line or "、素手：" in line)


def test_a_session_opens_on_its_state_and_its_question(frozen):
    session, facts = frozen
    state = state_json(session.rules, session.fight)
    for id, then in facts["state"]["combatants"].items():  # A later release may add keys.
        state["combatants"][id] = {key: value for key, value in state["combatants"][id].items() if key in then}
    assert (state, len(session.history)) == (facts["state"], facts["entries"])
    dialogue = Dialogue(session)
    dialogue.resume()
    assert (dialogue.open and dialogue.open.asked.key) == facts["question"]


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
