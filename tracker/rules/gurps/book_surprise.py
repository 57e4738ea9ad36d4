"""The book's roll for a partial surprise, used with `surprise = "book"`. The rest of surprise is common."""

from collections.abc import Generator
from typing import Any

from tracker.engine.questions import Step
from tracker.engine.trials import Modifier, total
from tracker.rules.common import surprise
from tracker.rules.common.sheet import COMBAT_REFLEXES
from tracker.rules.gurps.sheet import Character, GurpsFight


def by_the_book(fight: GurpsFight) -> Generator[Step, Any, list[str]] | None:
    return _leaders_roll(fight) if fight.rulings.surprise == "book" else None


def _initiative(fight: GurpsFight, leader: Character) -> list[Modifier]:
    followers = any(COMBAT_REFLEXES in c.traits for c in surprise.able_on(fight, leader.side))
    reflexes = 2 if COMBAT_REFLEXES in leader.traits else 1 if followers else 0
    return [Modifier(f"trait.{COMBAT_REFLEXES}", reflexes, True), surprise.tactics_bonus(leader)]


def _leaders_roll(fight: GurpsFight) -> Generator[Step, Any, list[str]]:
    leaders, totals = {}, {}
    for side in fight.standing_sides:
        leaders[side] = yield from surprise.leader_of(fight, side, lambda c: (total(_initiative(fight, c)), c.iq))
    for side, (leader, stand_in) in leaders.items():
        cleverest = all(leader.iq > other.iq for other, _ in leaders.values() if other is not leader)
        wits = Modifier("modifier.higher-iq", 1 if cleverest else 0)
        totals[side] = yield surprise.lead_roll(side, leader, *_initiative(fight, leader), wits, stand_in)
    return surprise.winners(totals)
