"""Rolls that a command makes more than once, or for each of several targets, and modifiers from outside a rule."""

from __future__ import annotations  # Or the inner functions' annotations would be evaluated on every call.

from collections.abc import Callable, Generator, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from tracker.engine.events import FAILED, Remark
from tracker.engine.message import Message, Refusal
from tracker.engine.questions import Checkpoint, Question, Resolution, Step, Target, Unrolled
from tracker.engine.state import C, F
from tracker.engine.trials import Modifier, Roll, Trial, target_in
from tracker.engine.words import Glossary

Keyed = TypeVar("Keyed", Roll, Question)


def with_steps_changed(
    resolution: Resolution[F], change: Callable[[Step], Step], note: Callable[[Step, Any], None] | None = None
) -> Resolution[F]:
    """The rule, with `change` applied to each step. `note` is told of each step and its answer."""
    answer = None
    try:
        while True:
            answer = yield (step := change(resolution.send(answer)))
            if note:
                note(step, answer)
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

    return with_steps_changed(resolution, change)


def _for_lone_target(id: str, resolution: Resolution[F]) -> Resolution[F]:
    def change(step: Step) -> Step:
        if isinstance(step, Trial):
            return replace(step, rolls=tuple(replace(roll, lone_target=id) for roll in step.rolls))
        return step

    return with_steps_changed(resolution, change)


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


def naming(fight: F, targets: Sequence[C]) -> Checkpoint:
    """A step that makes these the command's targets, where no question has named them all."""
    return Checkpoint(object(), 0, 0, fight, targets=tuple(target.id for target in targets))


def in_parts(fight: F, parts: Sequence[Callable[[F], Resolution[F]]], targets: tuple[str, ...] = ()) -> Resolution[F]:
    """The same, for parts that return only the fight."""

    def uncounted(part: Callable[[F], Resolution[F]], fight: F) -> Counted[F]:
        return (yield from part(fight)), 0

    fight, _ = yield from counting_parts(fight, [partial(uncounted, part) for part in parts], targets)
    return fight


def counting_down(
    fight: F,
    first: Callable[[F], Counted[F]],
    each: Callable[[F], Resolution[F]],
    *,
    most: int,
    stop: Callable[[F], bool],
) -> Resolution[F]:
    """Play `first`, such as a hit roll, and then `each` as many times as it says, up to `most` or until `stop`.

    The odds merge equal states that have as many parts still to come, however they got there.
    """
    series, parts = object(), most + 1
    yield Checkpoint(series, 0, parts, fight)
    fight, count = yield from first(fight)
    for left in range(min(count, most), 0, -1):
        if stop(fight):
            break
        yield Checkpoint(series, parts - left, parts, fight)
        fight = yield from each(fight)
    yield Checkpoint(series, parts, parts, fight)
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

    return with_steps_changed(resolution, change)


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
    resolution: Resolution[F],
    verb: str,
    actor: str | None,
    modifiers: Callable[[Trial, Roll, RollContext], Sequence[Modifier]],
) -> Resolution[F]:
    """Give every roll the modifiers from `modifiers`, unless a call nested in this one has done so."""
    targets: list[str] = []

    def modified(trial: Trial, roll: Roll) -> Roll:
        own = target_in(roll.key)
        context = RollContext(verb, trial.name, actor, (own,) if own else tuple(targets))
        return replace(roll, modifiers=tuple(modifiers(trial, roll, context)))

    answer: Any = None
    try:
        while True:
            step = resolution.send(answer)
            if isinstance(step, Trial):
                if not step.modified:
                    step = replace(step, rolls=tuple(modified(step, roll) for roll in step.rolls), modified=True)
                answer = yield step
            elif isinstance(step, Unrolled):
                answer = modified(step.trial, step.trial.rolls[0]).modifiers
            else:
                answer = yield step
                targets.extend(id for id in targets_named(step, answer) if id not in targets)
    except StopIteration as stop:
        fight: F = stop.value
        return fight


def first_refusal(resolution: Resolution[F], answers: Mapping[str, str], glossary: Glossary) -> Message | None:
    """Why a rule would be refused before its first dice, with these answers and otherwise the defaults."""
    answer = None
    try:
        while not isinstance(step := resolution.send(answer), Trial):
            answer = step.answer(step.given_in(answers), glossary) if isinstance(step, Question) else None
    except StopIteration:
        return None
    except Refusal as refusal:
        return refusal.message
    return step.judge.refusal([roll.bonus for roll in step.rolls])
