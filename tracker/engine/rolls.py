"""Rolls that a command makes more than once, or for each of several targets, and modifiers from outside a rule."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tracker.engine.events import FAILED, Remark
from tracker.engine.questions import Checkpoint, Question, Resolution, Step, Target
from tracker.engine.state import C, F
from tracker.engine.trials import Modifier, Roll, Trial, target_in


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
    """Make a rule one target's share of a command: its rolls and questions become `KEY@ID`, and a failure is theirs."""

    def own(key: str) -> str:
        return key if target_in(key) else f"{key}@{id}"

    def change(step: Step) -> Step:
        if isinstance(step, Trial):
            return replace(step, rolls=tuple(replace(roll, key=own(roll.key)) for roll in step.rolls))
        if isinstance(step, Question) and not step.declared:
            return replace(step, key=own(step.key))
        return replace(FAILED, who=id) if step is FAILED else step

    return _with_steps_changed(resolution, change)


def in_parts(fight: F, parts: Sequence[Callable[[F], Resolution[F]]]) -> Resolution[F]:
    """Play the parts one after another, such as the shots of a burst.

    A part must pass nothing to the next but the fight. The odds rely on that to work out equal states only once.
    """
    series = object()
    yield Checkpoint(series, 0, len(parts), fight)
    for done, part in enumerate(parts, 1):
        fight = yield from part(fight)
        yield Checkpoint(series, done, len(parts), fight)
    return fight


def for_each_target(fight: F, targets: Sequence[C], rule: Callable[[F, C], Resolution[F]]) -> Resolution[F]:
    """Play a rule on each target, as they are by then. A lone target's rolls keep their plain keys."""

    def part(id: str, fight: F) -> Resolution[F]:
        resolution = rule(fight, fight.combatants[id])
        return for_target(id, resolution) if len(targets) > 1 else resolution

    return in_parts(fight, [partial(part, target.id) for target in targets])


# For drivers


def numbered(resolution: Resolution[F]) -> Resolution[F]:
    """Give every roll a key of its own: the second `damage` is `damage.2`. Each target's are counted apart."""
    used: set[str] = set()

    def own(roll: Roll) -> Roll:
        name, at, target = roll.key.partition("@")
        key, count = roll.key, 1
        while key in used:
            count += 1
            key = f"{name}.{count}{at}{target}"
        used.add(key)
        return replace(roll, key=key) if count > 1 else roll

    def change(step: Step) -> Step:
        return replace(step, rolls=tuple(map(own, step.rolls))) if isinstance(step, Trial) else step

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
    """Whom a step makes a target: the answer to a `Target` question, or the subject of `remark("on", id)`."""
    if isinstance(step, Target):
        return step.aimed_at(answer)
    return [step.who] if isinstance(step, Remark) and step.kind == "on" and step.who else []


def with_modifiers(
    resolution: Resolution[F], verb: str, actor: str | None, more: Callable[[Roll, RollContext], Iterable[Modifier]]
) -> Resolution[F]:
    """Add `more` modifiers to every roll. This is the only way by which one from outside a rule reaches a roll."""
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
            targets += targets_named(step, answer)
    except StopIteration as stop:
        fight: F = stop.value
        return fight
