"""The ruleset in docs/new-ruleset.md works with no change to the engine."""

import re
import sys
from fractions import Fraction
from pathlib import Path
from types import ModuleType

import pytest

from tests.support import ROOT, session_from
from tracker import rules as rulesets
from tracker.engine.actions import Command
from tracker.forecast.odds import odds
from tracker.forecast.simulation import margin, simulate
from tracker.play.dispatch import play_line
from tracker.storage.sessions.session_file import Encoder, read_session
from tracker.storage.toml.documents import parse_document
from tracker.text.log import reply_lines
from tracker.text.wording import Words

ENCOUNTER = """
ruleset = "tavern"
combatant = [{ name = "Ann", pc = true, hp = 1, prowess = 2, armour = 16 }, { name = "Bo", hp = 1, "装甲" = 13 }]
"""


@pytest.fixture
def session(monkeypatch):
    page = (ROOT / "docs" / "new-ruleset.md").read_text(encoding="utf-8")
    module = ModuleType("tracker.rules.tavern")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    monkeypatch.setitem(rulesets.RULESETS, "tavern", ())
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], module.__dict__)
    return session_from(ENCOUNTER, "start")


def test_it_is_played_corrected_saved_and_undone(session):
    first = session.fight
    play_line(session, "set bo hp=9 hp_now=9")
    log = reply_lines(Words("en", "tavern"), session.rules, play_line(session, "attack bo hit=11 damage=4"))
    assert log[0] == "#3 Ann → Bo, Attack: HIT 13 vs 13, HP 9→5"
    play_line(session, "amend damage=6")
    play_line(session, "damage bo 3")
    assert session.fight.standing_sides == ["party"]
    assert read_session(parse_document(Path("session.toml"), Encoder().encode(session).decode())) == session
    for _ in range(4):
        play_line(session, "undo")
    assert session.fight == first


def test_it_has_odds_and_is_simulated(session):
    found = odds(session.rules, session.fight, Command("attack", {"target": "bo"}))
    assert (found.success, found.down, found.mean_damage) == (Fraction(1, 2), Fraction(1, 2), Fraction(7, 4))
    *_, tally = simulate(session.rules, session.fight, 500, seed=1, cores=1)
    assert abs(tally.wins["party"] / 500 - 0.5 / (0.5 + 0.5 * 0.25)) < margin(tally.wins["party"], 500)
