"""The ways that a command can come out: all of them, each with its exact chance, or else a sample.

A rule is a generator, which cannot be copied. So each branch plays it again from its start, with a script of outcomes.
"""

from collections.abc import Callable, Generator, Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from itertools import product
from math import prod

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tracker.commands.driver import bonuses_of, typed_for
from tracker.engine import turns
from tracker.engine.actions import Command
from tracker.engine.dice import Dice, ways
from tracker.engine.events import FAILED, Remark
from tracker.engine.questions import Checkpoint, Fate, Foreseen, Question
from tracker.engine.rolls import targets_named
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.state import AnyFight
from tracker.engine.trials import Judge, Trial, plain_key
from tracker.forecast.fast_dice import roll_total, seeded

MOST_RUNS = 10_000
"""The limit for exact odds, both on runs of a rule and on combinations of one trial's dice totals."""
SAMPLES = 4_000

OutcomeChances = tuple[tuple[Hashable, Fraction], ...]


class TooManyBranches(Exception):
    pass


class Branch(Struct, frozen=True):
    weight: Fraction | int
    """Its exact chance, or 1 in a sample."""
    after: AnyFight
    targets: tuple[str, ...]
    failures: frozenset[str | None]
    """The targets for whom the command failed. None stands for the command as a whole."""
    foreseen: tuple[str, Callable[[], Generator[None, None, Mapping[Fate, int]]]] | None = None
    """If the branch stops short, its target, and what the rule foresees for them."""


class _Run:
    """One play of the rule. It answers the questions itself, and stops at each trial and checkpoint."""

    def __init__(self, rules: AnyRuleset, fight: AnyFight, command: Command) -> None:
        self._glossary, self._answers = rules.glossary, command.answers
        self._resolution = turns.resolve(rules, fight, command)
        self.after = fight
        self.targets: list[str] = []
        self.failures: set[str | None] = set()
        self.keys: set[str] = set()
        """The keys of the rolls and questions so far."""

    def next(self, answer: object = None) -> Trial | Checkpoint | None:
        """None once the rule has finished."""
        try:
            while True:
                step, answer = self._resolution.send(answer), None
                if isinstance(step, Trial):
                    self.keys.update(roll.key for roll in step.rolls)
                    return step
                if isinstance(step, Question):
                    self.keys.add(step.key)
                    answer = step.answer(step.given_in(self._answers), self._glossary)
                self.targets += targets_named(step, answer)
                if isinstance(step, Checkpoint):
                    return step
                if isinstance(step, Remark) and step.kind == FAILED.kind:
                    self.failures.add(step.who)
        except StopIteration as stop:
            self.after = stop.value
            return None

    def branch(self, weight: Fraction | int) -> Branch:
        return Branch(weight, self.after, tuple(dict.fromkeys(self.targets)), frozenset(self.failures))


def _dice_and_bonuses(trial: Trial, command: Command) -> tuple[tuple[Dice | int, ...], tuple[float, ...]]:
    """The trial's dice and bonuses. A roll that the GM has typed is given as its total instead of as dice."""
    typed = [typed_for(command.answers, roll) for roll in trial.rolls]
    bonuses = bonuses_of(trial, typed)
    return tuple(t.shown(roll) if t.numbers else roll.dice for roll, t in zip(trial.rolls, typed, strict=True)), bonuses


@lru_cache(maxsize=4096)
def _outcome_chances(judge: Judge, dice: tuple[Dice | int, ...], bonuses: tuple[float, ...]) -> OutcomeChances:
    """The chance of each outcome."""
    rolled = [each for each in dice if isinstance(each, Dice)]
    if prod(each.most - each.least + 1 for each in rolled) > MOST_RUNS or not all(each.countable for each in rolled):
        raise TooManyBranches
    spreads = [ways(each) if isinstance(each, Dice) else {each: 1} for each in dice]
    counts: dict[Hashable, int] = {}
    for totals, ways_of_each in zip(product(*spreads), product(*(s.values() for s in spreads)), strict=True):
        outcome = judge.outcome(totals, bonuses)
        counts[outcome] = counts.get(outcome, 0) + prod(ways_of_each)
    every = sum(counts.values())
    return tuple((outcome, Fraction(count, every)) for outcome, count in counts.items())


class _Script(Struct, frozen=True):
    """The outcomes of the first few trials. A run replays them in order to explore the branches that follow."""

    chance: Fraction
    outcomes: Sequence[Hashable] = ()
    checkpoints: int = 0
    """How many checkpoints the script has already reached. A replay does not stop at those again."""


class _Search:
    """Finds every branch.

    A script waits at each new checkpoint for the others, and those in equal states are merged.
    """

    def __init__(self, rules: AnyRuleset, fight: AnyFight, command: Command, foresee: bool) -> None:
        self.rules, self.fight, self.command, self.foresee = rules, fight, command, foresee
        # A run of a volley is many attacks long, and they do not merge.
        self.most_runs = MOST_RUNS // 20 if rules.actions[command.verb].repeats else MOST_RUNS
        self.ready = [_Script(Fraction(1))]
        self.held: dict[tuple[int, ...], dict[Hashable, _Script]] = {}
        """Waiting scripts, by the parts done in each open series (outermost first), and then by their state."""
        self.answered = set(map(plain_key, command.answers))

    def branches(self) -> Iterator[Branch | None]:
        runs = 0
        while self.ready or self.held:
            self.ready = self.ready or list(self.held.pop(min(self.held)).values())
            if (runs := runs + 1) + len(self.ready) > self.most_runs:
                raise TooManyBranches
            yield self.follow(self.ready.pop())

    def follow(self, script: _Script) -> Branch | None:
        """Replay the script, then take each trial's first outcome and queue the others.

        None if it waits at a checkpoint.
        """
        run, chance, checkpoints = _Run(self.rules, self.fight, self.command), script.chance, 0
        taken: list[Hashable] = []
        progress: dict[object, int] = {}
        origins: dict[object, Hashable] = {}
        answer: Hashable = None
        while (step := run.next(answer)) is not None:
            if isinstance(step, Foreseen):
                if self.foresee and self.answered.isdisjoint(step.rolls):
                    return replace(run.branch(chance), foreseen=(step.target, partial(step.fates, self.chances)))
                answer = None
                continue
            if isinstance(step, Checkpoint):
                answer, checkpoints = None, checkpoints + 1
                progress[step.series] = step.done
                # Only scripts that began a series alike can merge, since the rule may remember what came before it.
                origin = origins.setdefault(step.series, (checkpoints, *taken))
                if step.done and checkpoints > script.checkpoints:
                    # Which typed answer comes next depends on how many of its kind have been used.
                    used = frozenset(key for key in run.keys if plain_key(key) in self.answered)
                    same = origin, self.state(step.fight), step.count, frozenset(run.failures), (*run.targets,), used
                    self.hold((*progress.values(),), same, _Script(chance, taken, checkpoints))
                    return None
                if step.done == step.parts:
                    del progress[step.series]
                continue
            if len(taken) < len(script.outcomes):
                answer = script.outcomes[len(taken)]
            else:
                (answer, weight), *others = self.chances(step)
                self.ready += [_Script(chance * other, (*taken, outcome), checkpoints) for outcome, other in others]
                chance *= weight
            taken.append(answer)
        return run.branch(chance)

    def chances(self, trial: Trial) -> OutcomeChances:
        return _outcome_chances(trial.judge, *_dice_and_bonuses(trial, self.command))

    def hold(self, place: tuple[int, ...], same: Hashable, script: _Script) -> None:
        held = self.held.setdefault(place, {})
        held[same] = replace(held[same], chance=held[same].chance + script.chance) if same in held else script

    def state(self, fight: AnyFight) -> bytes:
        """A key that is equal for equal states. Unchanged combatants are left out to keep it short."""
        start = self.fight.combatants
        changed = [c for id, c in fight.combatants.items() if c is not start.get(id) and c != start.get(id)]
        gone = sorted(start.keys() - fight.combatants.keys())
        return msgspec.json.encode((replace(fight, combatants={}), changed, gone), order="deterministic")


def every_branch(
    rules: AnyRuleset, fight: AnyFight, command: Command, foresee: bool = False
) -> Iterator[Branch | None]:
    """Yields each branch, and None for a run that waits at a checkpoint. Raises `TooManyBranches` and `Refusal`."""
    return _Search(rules, fight, command, foresee).branches()


def sampled_branches(rules: AnyRuleset, fight: AnyFight, command: Command) -> Iterator[Branch]:
    """A sample of branches. The seed is fixed, so that the same command always shows the same odds."""
    rng = seeded("odds")
    for _ in range(SAMPLES):
        run, answer = _Run(rules, fight, command), None
        while (step := run.next(answer)) is not None:
            answer = None
            if isinstance(step, Trial):
                dice, bonuses = _dice_and_bonuses(step, command)
                totals = [roll_total(each, rng) if isinstance(each, Dice) else each for each in dice]
                answer = step.judge.outcome(totals, bonuses)
        yield run.branch(1)
