"""The hit roll, and the modifiers that every attack has."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from tracker.engine.message import Message, because, say
from tracker.engine.trials import Judge, Modifier, Verdict
from tracker.rules.gurps.sheet import Character, GurpsFight
from tracker.rules.gurps.sheet.postures import COVERS, POSTURES
from tracker.rules.gurps.success_rolls import is_critical_failure, is_critical_success, margin, succeeds

LOWEST_ATTACK = 3
LOWEST_DECEPTIVE = 10
RANGE_STEPS = (2, 3, 5, 7, 10, 15)
"""The range penalty is 0 up to the first of these distances, −1 up to the next, and so on. Ten times as far is −6."""


class Hit(StrEnum):
    FUMBLE = "fumble"
    MISS = "miss"
    ASTRAY = "astray"
    """A miss by 1 that hits the torso."""
    HIT = "hit"
    CRITICAL = "critical-hit"
    GREATEST = "greatest"
    """A 3, which does the most damage unless the critical tables are in use."""


class Struck(NamedTuple):
    how: Hit
    hits: int = 0
    wide_by: int = 0
    """The metres by which an explosive missed."""


class HitRoll(Judge, frozen=True):
    lowest: int | None = LOWEST_ATTACK
    highest: int | None = None
    """The most that the level may be, whatever the modifiers."""
    telegraphed: int = 0
    """The part of the level that does not count for criticals."""
    near_the_torso: bool = False
    projectiles: int = 1
    recoil: int = 1
    explosive: bool = False

    def level(self, bonus: float) -> float:
        return bonus if self.highest is None else min(bonus, self.highest)

    def refusal(self, bonuses: Sequence[float]) -> Message | None:
        if self.lowest is None or (level := self.level(bonuses[0])) >= self.lowest:
            return None
        if self.lowest == LOWEST_DECEPTIVE:
            return because("too-deceptive", level=level, least=self.lowest)
        return because("level-too-low", level=level, least=self.lowest)

    def outcome(self, dice: Sequence[int], bonuses: Sequence[float]) -> Struck:
        shown, level, for_criticals = dice[0], self.level(bonuses[0]), self.level(bonuses[0] - self.telegraphed)
        if succeeds(shown, level):
            how = Hit.GREATEST if shown == 3 else Hit.CRITICAL if is_critical_success(shown, for_criticals) else Hit.HIT
            return Struck(how, min(self.projectiles, 1 + margin(shown, level) // self.recoil))
        if self.near_the_torso and shown == level + 1 and shown < 17:
            return Struck(Hit.ASTRAY, 1)
        how = Hit.FUMBLE if is_critical_failure(shown, for_criticals) else Hit.MISS
        return Struck(how, 0, max(1, int(shown - level)) if self.explosive else 0)

    def verdict(self, dice: Sequence[int], bonuses: Sequence[float]) -> Verdict:
        how, level = self.outcome(dice, bonuses).how, self.level(bonuses[0])
        steps = (say("step.highest", n=level),) if level < bonuses[0] else ()
        return Verdict({Hit.GREATEST: Hit.CRITICAL, Hit.ASTRAY: Hit.HIT}.get(how, how).value, dice[0], level, steps)


def range_penalty(metres: int) -> int:
    tenfolds = 0
    while metres > RANGE_STEPS[-1] * 10**tenfolds:
        tenfolds += 1
    return -6 * tenfolds - next(i for i, step in enumerate(RANGE_STEPS) if metres <= step * 10**tenfolds)


def shock(fight: GurpsFight, actor: Character) -> Modifier:
    return Modifier("condition.shock", -actor.shock if actor.id == fight.turn_owner else 0)


def hindrances(fight: GurpsFight, actor: Character) -> list[Modifier]:
    found = [shock(fight, actor)] if actor.shock else []
    return [*found, Modifier("condition.grappled", -4)] if fight.hold_on(actor) else found


def evaluation(actor: Character, target: Character) -> Modifier:
    seen = actor.evaluating
    return Modifier("verb.evaluate", seen.count if seen and seen.on == target.id and not seen.fresh else 0)


def in_melee(fight: GurpsFight, actor: Character, target: Character, *, at_weapon: bool = False) -> list[Modifier]:
    """Ruling: size counts as the target's less the attacker's, up to +4, and not for a blow at a weapon."""
    found = hindrances(fight, actor)
    if actor.marks:
        found.append(Modifier(f"condition.{actor.posture}", POSTURES[actor.posture].melee))
    if target.sm != actor.sm and not at_weapon:
        found.append(Modifier("modifier.size", min(4, target.sm - actor.sm)))
    if actor.evaluating:
        found.append(evaluation(actor, target))
    return found


def at_a_distance(target: Character, metres: int) -> list[Modifier]:
    """For a shot or a fragment."""
    found = [Modifier("key.range", range_penalty(metres)), Modifier("modifier.size", target.sm)]
    if target.marks:
        found.append(Modifier("modifier.low-target", POSTURES[target.posture].as_target))
        found += [Modifier("modifier.cover", penalty) for cover, penalty in COVERS.items() if cover in target.marks]
    return found
