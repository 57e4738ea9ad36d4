"""Exact odds. The rule is played once for each way that its trials can come out, branching on outcomes, not dice."""

from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import prod

from msgspec import Struct

from tracker.commands import grammar
from tracker.commands.driver import typed_roll_for
from tracker.engine import turns
from tracker.engine.actions import Command
from tracker.engine.dice import Dice, ways
from tracker.engine.events import FAILED, Remark
from tracker.engine.message import Refusal, say
from tracker.engine.questions import Target
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.state import AnyFight
from tracker.engine.trials import Judge, Trial

MOST_BRANCHES = 5_000

Weights = tuple[tuple[Hashable, Fraction], ...]


class Odds(Struct, frozen=True):
    success: Fraction
    """The chance of the whole intended effect. For a blow, that it lands."""
    down: Fraction
    """The chance that the target is incapacitated afterwards."""
    damage: dict[int, Fraction]
    """The chance of each loss of HP to the target, in rising order."""
    rolled: bool
    """Whether any dice are involved."""

    @property
    def mean_damage(self) -> Fraction:
        return sum((amount * chance for amount, chance in self.damage.items()), Fraction())


class _Branch(Struct):
    chance: Fraction
    after: AnyFight
    failed: bool
    target: str | None


@lru_cache(maxsize=4096)
def _weights(judge: Judge, dice: tuple[Dice | int, ...], bonuses: tuple[float, ...]) -> Weights:
    """The chance of each outcome. A number among the dice is a roll that has been typed."""
    if prod(each.most - each.least + 1 for each in dice if isinstance(each, Dice)) > MOST_BRANCHES:
        raise Refusal("odds-too-many", most=MOST_BRANCHES)
    spreads = [ways(each) if isinstance(each, Dice) else {each: 1} for each in dice]
    counts: dict[Hashable, int] = {}
    for totals, ways_of_each in zip(product(*spreads), product(*(s.values() for s in spreads)), strict=True):
        outcome = judge.outcome(totals, bonuses)
        counts[outcome] = counts.get(outcome, 0) + prod(ways_of_each)
    every = sum(counts.values())
    return tuple((outcome, Fraction(count, every)) for outcome, count in counts.items())


def _outcomes(trial: Trial, command: Command) -> Weights:
    pairs = [(roll, typed_roll_for(command.answers, roll.key)) for roll in trial.rolls]
    bonuses = tuple(roll.bonus + (call.modifier or 0) for roll, call in pairs)
    if reason := trial.judge.refusal(bonuses):
        raise Refusal(reason)
    return _weights(
        trial.judge, tuple(call.shown(roll) if call.numbers else roll.dice for roll, call in pairs), bonuses
    )


def _branches(rules: AnyRuleset, fight: AnyFight, command: Command) -> Iterator[_Branch]:
    """Each run follows a script of outcomes. Past its end it takes the first outcome, and leaves the rest for later."""
    scripts: list[tuple[Sequence[Hashable], Fraction]] = [((), Fraction(1))]
    count = 0
    while scripts:
        if (count := count + 1) + len(scripts) > MOST_BRANCHES:
            raise Refusal("odds-too-many", most=MOST_BRANCHES)
        script, chance = scripts.pop()
        resolution = turns.perform(rules, fight, rules.actions[command.verb], command.forced)
        taken: list[Hashable] = []
        answer, failed, target = None, False, None
        try:
            while True:
                step = resolution.send(answer)
                if isinstance(step, Remark):
                    answer, failed = None, failed or step is FAILED
                elif not isinstance(step, Trial):
                    answer = step.answer(command.answers.get(step.key), rules.glossary)
                    if target is None and isinstance(step, Target) and answer and not step.several:
                        target = answer.id
                elif len(taken) < len(script):
                    taken.append(answer := script[len(taken)])
                else:
                    (answer, weight), *others = _outcomes(step, command)
                    scripts += [((*taken, outcome), chance * other) for outcome, other in others]
                    taken.append(answer)
                    chance *= weight
        except StopIteration as stop:
            yield _Branch(chance, stop.value, failed, target)


def odds(rules: AnyRuleset, fight: AnyFight, command: Command) -> Odds:
    """Raises the `Refusal` that the command itself would meet."""
    return next(filter(None, odds_in_steps(rules, fight, command)))


def odds_in_steps(rules: AnyRuleset, fight: AnyFight, command: Command) -> Iterator[Odds | None]:
    """None after each branch, so that the app can see to a key in between, and then the odds."""
    command = grammar.checked(rules, fight, command)
    if rules.actions[command.verb].resolve is None:
        raise Refusal("no-odds", verb=say(f"verb.{command.verb}"))
    success = down = Fraction()
    damage: dict[int, Fraction] = {}
    rolled = False
    for branch in _branches(rules, fight, command):
        rolled = rolled or branch.chance != 1 or branch.failed
        if not branch.failed:
            success += branch.chance
        before, after = (state.combatants.get(branch.target or "") for state in (fight, branch.after))
        lost = max(0, before.hp_now - after.hp_now) if before and after else 0
        damage[lost] = damage.get(lost, 0) + branch.chance
        if after and after.incapacitated:
            down += branch.chance
        yield None
    yield Odds(success, down, dict(sorted(damage.items())), rolled)
