"""Checks and contests: 3d6 + a value + the wound penalty, high is good."""

from collections.abc import Hashable, Sequence

from tracker.engine.dice import d6
from tracker.engine.house.checks import Checks
from tracker.engine.trials import Judge, Modifier, Roll, Trial, Verdict
from tracker.rules.common.sheet import value
from tracker.rules.personal.sheet import Person, PersonalFight
from tracker.rules.personal.wounds import penalty

THREE_DICE = d6(3)


class AtLeast(Judge, frozen=True):
    target: int

    def outcome(self, dice: Sequence[int], bonuses: Sequence[float]) -> bool:
        return dice[0] + bonuses[0] >= self.target

    def verdict(self, dice: Sequence[int], bonuses: Sequence[float]) -> Verdict:
        return Verdict("success" if self.outcome(dice, bonuses) else "failure", dice[0] + bonuses[0], self.target)


class Beats(Judge, frozen=True):
    """The one who acts must beat the other. A tie fails."""

    def outcome(self, dice: Sequence[int], bonuses: Sequence[float]) -> Hashable:
        return dice[0] + bonuses[0] > dice[1] + bonuses[1]

    def verdict(self, dice: Sequence[int], bonuses: Sequence[float]) -> Verdict:
        word = "success" if self.outcome(dice, bonuses) else "failure"
        return Verdict(word, dice[0] + bonuses[0], dice[1] + bonuses[1])


def skill(person: Person, name: str) -> Modifier:
    return Modifier(f"skill.{name}", person.level(name), True)


def roll(fight: PersonalFight, key: str, person: Person, *modifiers: Modifier) -> Roll:
    return Roll(key, person.id, THREE_DICE, (*modifiers, penalty(fight, person)))


def target_number(fight: PersonalFight, difficulty: int) -> int:
    """Ruling: 12, 15, 18. Past the end of the list it keeps rising by the last step."""
    targets = fight.rulings.difficulty
    step = targets[-1] - targets[-2] if len(targets) > 1 else 3
    return targets[min(difficulty, len(targets)) - 1] + step * max(0, difficulty - len(targets))


def check(fight: PersonalFight, key: str, person: Person, target: int, *modifiers: Modifier) -> Trial:
    return Trial(key, (roll(fight, key, person, *modifiers),), AtLeast(target))


def strength_contest(fight: PersonalFight, actor: Person, other: Person) -> Trial:
    might = roll(fight, "might", actor, value(actor, "body"), skill(actor, "might"))
    resist = roll(fight, "resist", other, value(other, "body"), skill(other, "might"))
    return Trial("contest", (might, resist), Beats())


CHECKS = Checks(
    numbers=("body", "will", "wits", "reaction", "hit", "evade", "guard", "move", "tough", "immortal"),
    roll=lambda fight, key, person, modifiers: roll(fight, key, person, *modifiers),
    judge=lambda fight, difficulty, target: AtLeast(
        target_number(fight, difficulty or 1) if target is None else target
    ),
    contest=Beats(),
    adds_up=True,
    has_difficulty=True,
    seldom=("reaction", "hit", "move", "tough", "immortal"),
)
