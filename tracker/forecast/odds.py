"""The odds of a command, overall and for each target. They are exact unless there are too many branches."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import chain, islice
from math import lcm

from msgspec import Struct
from msgspec.structs import replace

from tracker.commands import grammar
from tracker.engine.actions import Action, Command
from tracker.engine.dice import ways
from tracker.engine.message import Refusal, say
from tracker.engine.questions import Fate
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.state import AnyFight
from tracker.engine.trials import Trial
from tracker.forecast.branches import Branch, TooManyBranches, every_branch, sampled_branches

FEW_SAMPLES = 400


class Odds(Struct, frozen=True):
    success: Fraction
    """The chance of the whole intended effect. For a blow, that it lands on anyone."""
    down: Fraction
    """The chance that any target is incapacitated afterwards."""
    damage: dict[int, Fraction]
    """The chance of each loss of HP to the targets together, in rising order."""
    rolled: bool
    """Whether any dice are involved."""
    exact: bool = True
    targets: "dict[str, Odds]" = {}
    """Each one's own odds, by id, if there are several."""

    harmful: bool = False
    """For a command that is no blow, whether its damage is worth showing."""
    disabled: Fraction = Fraction()
    """The chance that any target is incapacitated afterwards, or newly stunned or crippled."""

    @property
    def mean_damage(self) -> Fraction:
        return sum((amount * chance for amount, chance in self.damage.items()), Fraction())


Result = tuple[bool, bool, bool, int]
"""Whether the command worked on a target, whether they are down, whether disabled, and the HP that they lost."""
ResultWeights = defaultdict[Result, Fraction | int]

_UNTOUCHED: Result = False, False, False, 0


class _Foreseen(Struct):
    """The branches that stop short with the same prospects."""

    fates: Mapping[Fate, int]
    hp_before: int
    landed: bool
    chance: Fraction = Fraction()


def odds(rules: AnyRuleset, fight: AnyFight, command: Command) -> Odds:
    """Raises the `Refusal` that the command itself would meet."""
    return next(filter(None, odds_in_steps(rules, fight, command)))


def chance_to_pass(trial: Trial) -> Fraction:
    """For a trial of one roll."""
    (roll,), judge = trial.rolls, trial.judge
    spread = ways(roll.dice)
    passing = (n for dice, n in spread.items() if any(judge.passed(judge.verdict([dice], [roll.bonus]))))
    return Fraction(sum(passing), sum(spread.values()))


def odds_in_steps(
    rules: AnyRuleset, fight: AnyFight, command: Command, *, in_a_hurry: bool = False
) -> Iterator[Odds | None]:
    """Yields None after each branch, so that the app can handle keys meanwhile, and finally the odds."""
    command = grammar.checked(rules, fight, command)
    action = rules.actions[command.verb]
    if action.resolve is None:
        raise Refusal("no-odds", verb=say(f"verb.{command.verb}"))
    if in_a_hurry and action.rough_odds and action.rough_odds(fight):
        few = islice(sampled_branches(rules, fight, command), FEW_SAMPLES)
        yield from _added_up(rules, fight, few, action, exact=False)
        return
    try:
        yield from _added_up(rules, fight, every_branch(rules, fight, command, not action.repeats), action, exact=True)
    except TooManyBranches:
        yield from _added_up(rules, fight, sampled_branches(rules, fight, command), action, exact=False)


def _added_up(
    rules: AnyRuleset, fight: AnyFight, branches: Iterable[Branch | None], action: Action, *, exact: bool
) -> Iterator[Odds | None]:
    whole: ResultWeights = defaultdict(int)
    by_target: defaultdict[str, ResultWeights] = defaultdict(lambda: defaultdict(int))
    rolled, foreseen = not exact, list[_Foreseen]()
    disabling = {name for name, condition in rules.conditions.items() if condition.stuns or condition.cripples}

    for branch in branches:
        if branch and branch.foreseen:
            id, foresee = branch.foreseen
            fates, rolled = (yield from foresee()), True
            same = next((group for group in foreseen if group.fates is fates), None)
            if same is None:
                foreseen.append(same := _Foreseen(fates, fight.combatants[id].hp_now, not branch.failures))
            same.chance += branch.weight
        elif branch:
            rolled = rolled or branch.weight != 1 or bool(branch.failures)
            results = {id: _result(fight, branch, id, disabling) for id in branch.targets}
            for id, result in results.items():
                by_target[id][result] += branch.weight
            landed, down, disabled, lost = zip(*results.values(), strict=True) if results else ((), (), (), ())
            worked = any(landed) if action.damaging and results else not branch.failures
            whole[worked, any(down), any(disabled), sum(lost)] += branch.weight
        yield None

    # From here on the weights are whole numbers, since a burst has thousands and fractions are slow to add up.
    shares = [group.chance / sum(group.fates.values()) for group in foreseen]
    tables = whole, *by_target.values()
    scale = lcm(*(weight.denominator for weight in chain(shares, *(table.values() for table in tables))))
    for table in tables:
        table.update({result: int(weight * scale) for result, weight in table.items()})
    for group, share in zip(foreseen, shares, strict=True):
        times = int(share * scale)
        for fate, weight in group.fates.items():
            whole[group.landed, fate.down, fate.disabled, max(0, group.hp_before - fate.hp_now)] += times * weight
        yield None

    def odds_from(weights: ResultWeights) -> Odds:
        if missing := sum(whole.values()) - sum(weights.values()):  # In those branches this one was not a target.
            weights[_UNTOUCHED] += missing
        return replace(_odds_from(weights, rolled, exact), harmful=action.may_harm and any(lost for *_, lost in whole))

    targets = {id: odds_from(own) for id, own in by_target.items()} if len(by_target) > 1 else {}
    yield replace(odds_from(whole), targets=targets)


def _odds_from(weights: ResultWeights, rolled: bool, exact: bool) -> Odds:
    every = sum(weights.values())
    success, down, disabled = (Fraction(sum(n for result, n in weights.items() if result[i]), every) for i in range(3))
    losses = defaultdict[int, Fraction | int](int)
    for (*_, lost), weight in weights.items():
        losses[lost] += weight
    damage = {lost: Fraction(losses[lost], every) for lost in sorted(losses)}
    return Odds(success, down, damage, rolled, exact, disabled=disabled)


def _result(fight: AnyFight, branch: Branch, id: str, disabling: set[str]) -> Result:
    before, after = fight.combatants.get(id), branch.after.combatants.get(id)
    lost = max(0, before.hp_now - after.hp_now) if before and after else 0
    down = bool(after and after.incapacitated)
    disabled = down or bool(before and after and disabling.intersection(after.marks).difference(before.marks))
    return branch.failures.isdisjoint((None, id)), down, disabled, lost
