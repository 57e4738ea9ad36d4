"""The odds of a command, in all and for each target: exact where that is within reach, and otherwise sampled."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from msgspec import Struct
from msgspec.structs import replace

from tracker.commands import grammar
from tracker.engine.actions import Command
from tracker.engine.message import Refusal, say
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.state import AnyFight
from tracker.forecast.branches import Branch, TooManyBranches, every_branch, sampled_branches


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

    @property
    def mean_damage(self) -> Fraction:
        return sum((amount * chance for amount, chance in self.damage.items()), Fraction())


class _Sums:
    """The chances of the branches so far."""

    def __init__(self) -> None:
        self.success = self.down = self.all = Fraction()
        self.damage: dict[int, Fraction] = {}

    def add(self, chance: Fraction, success: bool, down: bool, lost: int) -> None:
        self.all += chance
        if success:
            self.success += chance
        if down:
            self.down += chance
        self.damage[lost] = self.damage.get(lost, 0) + chance

    def odds(self, rolled: bool, exact: bool) -> Odds:
        if self.all < 1:  # In the other branches this combatant was not a target.
            self.add(1 - self.all, False, False, 0)
        return Odds(self.success, self.down, dict(sorted(self.damage.items())), rolled, exact)


def odds(rules: AnyRuleset, fight: AnyFight, command: Command) -> Odds:
    """Raises the `Refusal` that the command itself would meet."""
    return next(filter(None, odds_in_steps(rules, fight, command)))


def odds_in_steps(rules: AnyRuleset, fight: AnyFight, command: Command) -> Iterator[Odds | None]:
    """None after each branch, so that the app can see to a key in between, and then the odds."""
    command = grammar.checked(rules, fight, command)
    action = rules.actions[command.verb]
    if action.resolve is None:
        raise Refusal("no-odds", verb=say(f"verb.{command.verb}"))
    try:
        yield from _added_up(fight, every_branch(rules, fight, command), blow=action.damaging, exact=True)
    except TooManyBranches:
        yield from _added_up(fight, sampled_branches(rules, fight, command), blow=action.damaging, exact=False)


def _added_up(fight: AnyFight, branches: Iterable[Branch | None], *, blow: bool, exact: bool) -> Iterator[Odds | None]:
    whole, each, rolled = _Sums(), dict[str, _Sums](), False
    for branch in branches:
        if branch:
            rolled = rolled or branch.rolled
            results = {id: _result(fight, branch, id) for id in branch.targets}
            for id, result in results.items():
                each.setdefault(id, _Sums()).add(branch.chance, *result)
            landed, down, lost = zip(*results.values(), strict=True) if results else ((), (), ())
            whole.add(branch.chance, any(landed) if blow and results else not branch.failures, any(down), sum(lost))
        yield None
    targets = {id: sums.odds(rolled, exact) for id, sums in each.items()} if len(each) > 1 else {}
    yield replace(whole.odds(rolled, exact), targets=targets)


def _result(fight: AnyFight, branch: Branch, id: str) -> tuple[bool, bool, int]:
    """Whether the command worked on one target, whether they are down, and the HP that they lost."""
    before, after = fight.combatants.get(id), branch.after.combatants.get(id)
    lost = max(0, before.hp_now - after.hp_now) if before and after else 0
    return branch.failures.isdisjoint((None, id)), bool(after and after.incapacitated), lost
