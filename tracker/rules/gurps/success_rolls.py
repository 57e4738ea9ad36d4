"""The success roll: 3d6 at or under a level."""

from collections.abc import Hashable, Sequence
from enum import StrEnum

from tracker.engine.dice import d6
from tracker.engine.message import Message, because, say
from tracker.engine.trials import Judge, Modifier, Roll, Trial, Verdict
from tracker.rules.gurps.sheet import Character

THREE_DICE = d6(3)
LOWEST_ATTACK = 3


def succeeds(dice: int, level: float) -> bool:
    return dice <= 4 or (dice <= level and dice < 17)


def is_critical_success(dice: int, level: float) -> bool:
    return dice <= 4 or (dice == 5 and level >= 15) or (dice == 6 and level >= 16)


def is_critical_failure(dice: int, level: float) -> bool:
    return not succeeds(dice, level) and (dice == 18 or (dice == 17 and level <= 15) or dice - level >= 10)


class Under(Judge, frozen=True):
    def outcome(self, dice: Sequence[int], bonuses: Sequence[float]) -> Hashable:
        return succeeds(dice[0], bonuses[0])

    def verdict(self, dice: Sequence[int], bonuses: Sequence[float]) -> Verdict:
        return Verdict("success" if succeeds(dice[0], bonuses[0]) else "failure", dice[0], bonuses[0])


class Result(StrEnum):
    SUCCESS = "success"
    FAILURE = "failure"
    BAD_FAILURE = "bad-failure"


class Graded(Under, frozen=True):
    """A success roll that fails badly by a margin of `bad_from` or more, or, with `critical`, on a critical failure."""

    bad_from: int
    critical: bool = False

    def outcome(self, dice: Sequence[int], bonuses: Sequence[float]) -> Result:
        if succeeds(dice[0], bonuses[0]):
            return Result.SUCCESS
        bad = dice[0] - bonuses[0] >= self.bad_from or (self.critical and is_critical_failure(dice[0], bonuses[0]))
        return Result.BAD_FAILURE if bad else Result.FAILURE


class Hit(StrEnum):
    FUMBLE = "fumble"
    MISS = "miss"
    HIT = "hit"
    CRITICAL = "critical-hit"
    GREATEST = "greatest"
    """A 3, which does the most damage."""


class HitRoll(Judge, frozen=True):
    highest: int | None = None
    """The most that the level may be, whatever the modifiers."""
    any_level: bool = False

    def level(self, bonuses: Sequence[float]) -> float:
        return bonuses[0] if self.highest is None else min(bonuses[0], self.highest)

    def refusal(self, bonuses: Sequence[float]) -> Message | None:
        too_low = bonuses[0] < LOWEST_ATTACK and not self.any_level
        return because("level-too-low", level=bonuses[0], least=LOWEST_ATTACK) if too_low else None

    def outcome(self, dice: Sequence[int], bonuses: Sequence[float]) -> Hit:
        shown, level = dice[0], self.level(bonuses)
        if not succeeds(shown, level):
            return Hit.FUMBLE if is_critical_failure(shown, level) else Hit.MISS
        return Hit.GREATEST if shown == 3 else Hit.CRITICAL if is_critical_success(shown, level) else Hit.HIT

    def verdict(self, dice: Sequence[int], bonuses: Sequence[float]) -> Verdict:
        hit, level = self.outcome(dice, bonuses), self.level(bonuses)
        steps = (say("step.highest", n=level),) if level < bonuses[0] else ()
        return Verdict((Hit.CRITICAL if hit is Hit.GREATEST else hit).value, dice[0], level, steps)


class QuickContest(Judge, frozen=True):
    """The greater margin wins. A tie is no win."""

    def outcome(self, dice: Sequence[int], bonuses: Sequence[float]) -> bool:
        return bonuses[0] - dice[0] > bonuses[1] - dice[1]

    def verdict(self, dice: Sequence[int], bonuses: Sequence[float]) -> Verdict:
        word = "success" if self.outcome(dice, bonuses) else "failure"
        return Verdict(word, bonuses[0] - dice[0], bonuses[1] - dice[1])


def roll(key: str, character: Character, *modifiers: Modifier) -> Roll:
    return Roll(key, character.id, THREE_DICE, modifiers, under=True)


def success_roll(key: str, character: Character, *modifiers: Modifier, judge: Under | None = None) -> Trial:
    return Trial(key, (roll(key, character, *modifiers),), judge or Under())
