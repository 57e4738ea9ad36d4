"""The examples in `saves/`."""

import pytest

from tests.support import ROOT, play_turn
from tracker.engine.state import PARTY, Phase
from tracker.forecast.simulation import simulate
from tracker.history.session import Session
from tracker.importers.any_file import open_file
from tracker.play.dispatch import play_line
from tracker.play.players.public import giveaways
from tracker.rules.personal.sheet import KINDS
from tracker.text.forecasts import tally_json

EXAMPLES = sorted(path.name for path in (ROOT / "saves").glob("*.toml"))


def example(name):
    found = open_file(ROOT / "saves" / name)
    return found if isinstance(found, Session) else found.session(seed=1)


@pytest.mark.parametrize("name", EXAMPLES)
def test_it_opens_without_a_warning_and_plays_to_an_end(name):
    session = example(name)
    assert session.title
    assert not giveaways(session.fight)
    if session.fight.phase is Phase.SETUP:
        play_line(session, "start surprise=partial" if name == "ambush.toml" else "start")
    while len(session.fight.standing_sides) > 1:
        assert session.fight.round < 40
        play_turn(session)
    play_line(session, "finish")


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_party_is_likely_but_not_sure_to_win(name):
    session = example(name)
    *_, tally = simulate(session.rules, session.fight, 60, 1, 1)
    assert 0.5 < tally_json(session.fight, tally)["wins"][PARTY] < 1


def test_between_them_they_use_every_kind_of_weapon():
    fights = [session.fight for session in map(example, EXAMPLES) if session.rules.name == "personal"]
    assert {weapon.kind for fight in fights for c in fight.combatants.values() for weapon in c.weapons} == set(KINDS)


def test_the_gurps_examples_name_the_full_rules_and_have_casters_the_undead_and_bursts():
    crypt, gunfight = (example(name).fight for name in ("crypt.toml", "gunfight.toml"))
    assert all(f.rulings.criticals and f.rulings.knockback and f.rulings.arcs for f in (crypt, gunfight))
    assert {c.pc for c in crypt.combatants.values() if c.spells} == {True, False}
    assert any(c.body == "unliving" for c in crypt.combatants.values())
    assert all(c.weapon.rof > 1 for c in gunfight.combatants.values())


def test_a_newcomers_first_turn_is_a_player_characters_shot():
    session = example("warehouse.toml")
    play_line(session, "start")
    assert session.fight.actor.pc
    assert session.fight.actor.weapon.kind == "small-arm"
    play_line(session, "attack voss")


def test_the_session_in_mid_fight_undoes_to_the_warehouse():
    session = example("mid-fight.toml")
    assert (session.fight.phase, session.fight.round) == (Phase.FIGHT, 2)
    while session.history:
        session.undo()
    assert session.fight == example("warehouse.toml").fight


def test_the_map_is_small_enough_for_any_terminal():
    squares = [c.at for c in example("courtyard.toml").fight.combatants.values()]
    assert len(set(squares)) == len(squares) <= 8
    assert all(0 <= x < 14 and 0 <= y < 7 for x, y in squares)
