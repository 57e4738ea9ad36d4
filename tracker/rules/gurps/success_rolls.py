"""The success roll: 3d6 at or under a level."""

from collections.abc import Hashable, Sequence
from enum import StrEnum

from tracker.engine.dice import d6
from tracker.engine.trials import Judge, Modifier, Roll, Trial, Verdict
from tracker.rules.gurps.sheet import Character

THREE_DICE = d6(3)


def succeeds(dice: int, level: float) -> bool:
    return dice <= 4 or (dice <= level and dice < 17)


def is_critical_success(dice: int, level: float) -> bool:
    return dice <= 4 or (dice == 5 and level >= 15) or (dice == 6 and level >= 16)


def is_critical_failure(dice: int, level: float) -> bool:
    return not succeeds(dice, level) and (dice == 18 or (dice == 17 and level <= 15) or dice - level >= 10)


class Grade(StrEnum):
    CRITICAL_SUCCESS = "critical-success"
    SUCCESS = "success"
    FAILURE = "failure"
    CRITICAL_FAILURE = "critical-failure"

    @property
    def passed(self) -> bool:
        return self in (Grade.SUCCESS, Grade.CRITICAL_SUCCESS)


def grade(dice: int, level: float) -> Grade:
    if succeeds(dice, level):
        return Grade.CRITICAL_SUCCESS if is_critical_success(dice, level) else Grade.SUCCESS
    return Grade.CRITICAL_FAILURE if is_critical_failure(dice, level) else Grade.FAILURE


def margin(dice: int, level: float) -> int:
    """The margin of a success. A 3 or a 4 succeeds at any level, so it is never below 0."""
    return max(0, int(level - dice))


class Under(Judge, frozen=True):
    """The outcome is whether it passed. The log names a critical roll, whether or not the rule makes use of it."""

    def outcome(self, dice: Sequence[int], bonuses: Sequence[float]) -> Hashable:
        return succeeds(dice[0], bonuses[0])

    def verdict(self, dice: Sequence[int], bonuses: Sequence[float]) -> Verdict:
        return Verdict(grade(dice[0], bonuses[0]).value, dice[0], bonuses[0])


class WithCriticals(Under, frozen=True):
    def outcome(self, dice: Sequence[int], bonuses: Sequence[float]) -> Grade:
        return grade(dice[0], bonuses[0])


class Result(StrEnum):
    SUCCESS = "success"
    FAILURE = "failure"
    BAD_FAILURE = "bad-failure"


class Graded(Under, frozen=True):
    """A success roll that fails badly by a margin of `bad_from` or more, or, with `critical`, on a critical failure."""

    bad_from: int
    critical: bool = False
    only_if_bad: bool = False
    """Whether a plain failure would change nothing. It then counts as a success, which spares the odds a branch."""

    def outcome(self, dice: Sequence[int], bonuses: Sequence[float]) -> Result:
        if succeeds(dice[0], bonuses[0]):
            return Result.SUCCESS
        bad = dice[0] - bonuses[0] >= self.bad_from or (self.critical and is_critical_failure(dice[0], bonuses[0]))
        return Result.BAD_FAILURE if bad else Result.SUCCESS if self.only_if_bad else Result.FAILURE


def lead(dice: Sequence[int], bonuses: Sequence[float]) -> int:
    """How much greater the first roller's margin is than the second's."""
    return int(bonuses[0] - dice[0] - (bonuses[1] - dice[1]))


class QuickContest(Judge, frozen=True):
    """The greater margin wins. A tie is no win."""

    def outcome(self, dice: Sequence[int], bonuses: Sequence[float]) -> Hashable:
        return lead(dice, bonuses) > 0

    def verdict(self, dice: Sequence[int], bonuses: Sequence[float]) -> Verdict:
        word = "success" if lead(dice, bonuses) > 0 else "failure"
        return Verdict(word, bonuses[0] - dice[0], bonuses[1] - dice[1])


class OnTable(Judge, frozen=True):
    """The outcome is the row that the dice show. A modifier cannot take them off the table."""

    rows: tuple[Hashable, ...]
    first: int = 3

    def outcome(self, dice: Sequence[int], bonuses: Sequence[float]) -> Hashable:
        return self.rows[max(0, min(len(self.rows) - 1, int(dice[0] + bonuses[0]) - self.first))]

    def verdict(self, dice: Sequence[int], bonuses: Sequence[float]) -> Verdict:
        return Verdict(score=dice[0] + bonuses[0])


def table_roll(key: str, who: str | None, rows: tuple[Hashable, ...], about: str | None = None) -> Trial:
    """3d on a table whose rows are for 3 to 18. `KEY@ID` answers it too, for whom it is `about`."""
    return Trial(key, (Roll(key, who, THREE_DICE, lone_target=about),), OnTable(rows))


def either(who: str | None, low: Hashable, high: Hashable, about: str) -> Trial:
    """The roll `side`: `low` on 1 to 3, and `high` on 4 to 6."""
    return Trial("side", (Roll("side", who, d6(1), lone_target=about),), OnTable((low,) * 3 + (high,) * 3, first=1))


def roll(key: str, character: Character, *modifiers: Modifier) -> Roll:
    return Roll(key, character.id, THREE_DICE, modifiers, under=True, lone_target=character.id)


def success_roll(key: str, character: Character, *modifiers: Modifier, judge: Under | None = None) -> Trial:
    return Trial(key, (roll(key, character, *modifiers),), judge or Under())
