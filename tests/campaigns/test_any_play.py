"""Random play over several fights and evenings."""

import contextlib
import random

import pytest

from tests.play.players.shown import outputs
from tests.strategies import attempt, encounter_of, next_line
from tracker import rules as rulesets
from tracker.engine.message import Refusal
from tracker.export.replay import replay_text
from tracker.history import validity
from tracker.play.campaigns.evenings import open_evening
from tracker.play.campaigns.situation import situation
from tracker.play.dispatch import play_line
from tracker.play.sheet_sources import SheetSources
from tracker.storage.sessions import saved
from tracker.text.situation import sections
from tracker.text.wording import Words


@pytest.mark.parametrize("ruleset", rulesets.RULESETS)
@pytest.mark.parametrize("seed", range(4))
def test_next_shows_the_players_nothing_and_every_evening_undoes_to_its_start(harbour, ruleset, seed):
    for name in ("campaign", "docks"):
        (harbour / f"{name}.toml").write_text(encounter_of(ruleset, positions=False), encoding="utf-8")
    chance = random.Random(seed)
    for _ in range(2):
        evening, store = open_evening(harbour, seed)
        session = evening.session
        start, session.library = (session.title, session.fight), SheetSources(campaign=harbour)
        for _ in range(2):
            seen = outputs(session)
            play_line(session, "next docks")
            assert outputs(session) == seen
            play_line(session, "start")
            for _ in range(25):
                attempt(session, next_line(session, chance))
            who = chance.choice([*session.fight.combatants, "nobody"])
            for line in (f"leave {who} as=fled", "finish", "rest 3", f"update {who} file=docks"):
                with contextlib.suppress(Refusal):
                    play_line(session, line)
            assert not validity.problems(session.rules, session.fight)
        play_line(session, "adjourn")
        with store:
            store.save(session)
        assert replay_text(session, Words(), "chat") and sections(Words(), situation(session, store.path))
        resumed = saved.load(store.path)
        while resumed.history:
            resumed.undo()
        assert (resumed.title, resumed.fight) == start
