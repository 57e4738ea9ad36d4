"""Rolls that a command makes more than once, or for each of several targets, and modifiers from outside a rule."""

from collections.abc import Callable, Generator, Iterable, Sequence
from functools import partial
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from tracker.engine.events import FAILED, Remark
from tracker.engine.questions import Checkpoint, Question, Resolution, Step, Target
from tracker.engine.state import C, F
from tracker.engine.trials import Modifier, Roll, Trial, target_in

Keyed = TypeVar("Keyed", Roll, Question)


def _with_steps_changed(resolution: Resolution[F], change: Callable[[Step], Step]) -> Resolution[F]:
    answer = None
    try:
        while True:
            answer = yield change(resolution.send(answer))
    except StopIteration as stop:
        fight: F = stop.value
        return fight


# For rules


def for_target(id: str, resolution: Resolution[F]) -> Resolution[F]:
    """Run a rule for one of several targets.

    Its rolls and questions become `KEY@ID`, and `FAILED` names that target.
    """

    def own(key: str) -> str:
        return key if target_in(key) else f"{key}@{id}"

    def change(step: Step) -> Step:
        if isinstance(step, Trial):
            return replace(step, rolls=tuple(replace(roll, key=own(roll.key)) for roll in step.rolls))
        if isinstance(step, Question) and not step.declared:
            return replace(step, key=own(step.key))
        return replace(FAILED, who=id) if step is FAILED else step

    return _with_steps_changed(resolution, change)


def _for_lone_target(id: str, resolution: Resolution[F]) -> Resolution[F]:
    def change(step: Step) -> Step:
        if isinstance(step, Trial):
            return replace(step, rolls=tuple(replace(roll, lone_target=id) for roll in step.rolls))
        return step

    return _with_steps_changed(resolution, change)


Counted = Generator[Step, Any, tuple[F, int]]
"""A rule that returns a number with the fight."""


def counting_parts(fight: F, parts: Sequence[Callable[[F], Counted[F]]], targets: tuple[str, ...] = ()) -> Counted[F]:
    """Play the parts one after another, such as the shots of a burst, and add up their numbers, such as the hits.

    A part must leave nothing behind but what it returns. The odds rely on that to work out equal states only once.
    """
    series, count = object(), 0
    yield Checkpoint(series, 0, len(parts), fight, targets=targets)
    for done, part in enumerate(parts, 1):
        fight, more = yield from part(fight)
        count += more
        yield Checkpoint(series, done, len(parts), fight, count)
    return fight, count


def in_parts(fight: F, parts: Sequence[Callable[[F], Resolution[F]]], targets: tuple[str, ...] = ()) -> Resolution[F]:
    """The same, for parts that return only the fight."""

    def uncounted(part: Callable[[F], Resolution[F]], fight: F) -> Counted[F]:
        return (yield from part(fight)), 0

    fight, _ = yield from counting_parts(fight, [partial(uncounted, part) for part in parts], targets)
    return fight


def for_each_target(fight: F, targets: Sequence[C], rule: Callable[[F, C], Resolution[F]]) -> Resolution[F]:
    """Play a rule on each target in turn, with their latest state. With only one target, keys get no `@ID`."""
    ids = tuple(target.id for target in targets)

    def part(id: str, fight: F) -> Resolution[F]:
        return (for_target if len(ids) > 1 else _for_lone_target)(id, rule(fight, fight.combatants[id]))

    return in_parts(fight, [partial(part, id) for id in ids], ids)


# For drivers


def numbered(resolution: Resolution[F]) -> Resolution[F]:
    """Give every roll and question a key of its own: the second `damage` is `damage.2`.

    Each target's are counted apart. An option that is declared with the action holds for all of it.
    """
    rolled: set[str] = set()
    asked: set[str] = set()

    def own(step: Keyed, used: set[str]) -> Keyed:
        name, at, target = step.key.partition("@")
        key, count = step.key, 1
        while key in used:
            count += 1
            key = f"{name}.{count}{at}{target}"
        used.add(key)
        return replace(step, key=key) if count > 1 else step

    def change(step: Step) -> Step:
        if isinstance(step, Trial):
            return replace(step, rolls=tuple(own(roll, rolled) for roll in step.rolls))
        return own(step, asked) if isinstance(step, Question) and not step.declared else step

    return _with_steps_changed(resolution, change)


class RollContext(Struct, frozen=True):
    """What a roll is made for."""

    verb: str
    trial: str
    actor: str | None
    """None for a command of the GM's."""
    targets: tuple[str, ...]
    """The command's targets so far or, for one target's own roll, that one."""


def targets_named(step: Step, answer: Any) -> list[str]:
    """The ids that a step makes targets: from a `Target` answer, `for_each_target` or `remark("on", id)`."""
    if isinstance(step, Checkpoint):
        return list(step.targets)
    if isinstance(step, Target):
        return step.aimed_at(answer)
    return [step.who] if isinstance(step, Remark) and step.kind == "on" and step.who else []


def with_modifiers(
    resolution: Resolution[F], verb: str, actor: str | None, more: Callable[[Roll, RollContext], Iterable[Modifier]]
) -> Resolution[F]:
    """Add the modifiers from `more` to every roll. This is the only place where a roll gets modifiers from outside."""
    targets: list[str] = []

    def modified(trial: Trial, roll: Roll) -> Roll:
        own = target_in(roll.key)
        added = more(roll, RollContext(verb, trial.name, actor, (own,) if own else tuple(targets)))
        return replace(roll, modifiers=(*roll.modifiers, *added))

    answer = None
    try:
        while True:
            step = resolution.send(answer)
            if isinstance(step, Trial):
                step = replace(step, rolls=tuple(modified(step, roll) for roll in step.rolls))
            answer = yield step
            targets += [id for id in targets_named(step, answer) if id not in targets]
    except StopIteration as stop:
        fight: F = stop.value
        return fight
