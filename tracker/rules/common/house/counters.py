"""`adjust` and `refill`."""

from collections.abc import Generator, Iterable, Sequence
from functools import partial
from typing import Any

from tracker.engine import limits
from tracker.engine.actions import ANY_TIME, Action
from tracker.engine.message import Message, Refusal, because, say
from tracker.engine.questions import Number, Option, Resolution, Step, Target, Text
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.counters import counter_on, counters_on, set_counter
from tracker.engine.sheets.house_words import HouseWords
from tracker.engine.state import AnyCombatant, AnyFight, F


def shortage(rules: AnyRuleset, combatant: AnyCombatant, name: str, n: int) -> Message | None:
    """Why someone cannot give up that many of a counter."""
    counter = counter_on(rules, combatant, name)
    if counter is None:
        return because("no-counter", name=combatant.name, counter=say(f"counter.{name}"))
    if n > max(0, counter.now):
        return because("too-few", name=combatant.name, counter=say(f"counter.{name}"), has=counter.now, n=n)
    return None


def _counter(
    rules: AnyRuleset, fight: AnyFight, targets: Sequence[AnyCombatant], *, optional: bool = False
) -> Generator[Step, Any, str | None]:
    """Ask for a counter that all the targets have."""
    shared = [c.name for c in counters_on(rules, targets[0]) if all(counter_on(rules, t, c.name) for t in targets)]
    suggestions = [Option(name, say(f"counter.{name}")) for name in shared]
    text = yield Text(key="counter", longest=limits.NAME_LENGTH, suggestions=suggestions, optional=optional)
    name = text and HouseWords.of(rules, fight).counter(text)
    for target in targets:
        if name and (reason := shortage(rules, target, name, 0)):
            raise Refusal(reason)
    return name or None


def _holders(rules: AnyRuleset, fight: AnyFight) -> Target:
    def bar(combatant: AnyCombatant) -> Message | None:
        return None if counters_on(rules, combatant) else because("no-counters", name=combatant.name)

    return Target(key="targets", fight=fight, bar=bar, several=True, groups=True)


def adjust(rules: AnyRuleset, fight: F) -> Resolution[F]:
    targets = yield _holders(rules, fight)
    name = yield from _counter(rules, fight, targets)
    n = yield Number(key="amount", least=-limits.NUMBER)
    assert name
    for target in targets:
        if reason := shortage(rules, target, name, -n):
            raise Refusal(reason)
        if counter := counter_on(rules, target, name):
            fight = set_counter(rules, fight, target.id, counter, min(counter.now + n, counter.most))
    return fight


def refill(rules: AnyRuleset, fight: F) -> Resolution[F]:
    targets = yield _holders(rules, fight)
    name = yield from _counter(rules, fight, targets, optional=True)
    for target in targets:
        for counter in filter(None, [counter_on(rules, target, name)] if name else counters_on(rules, target)):
            fight = set_counter(rules, fight, target.id, counter, counter.full)
    return fight


def actions(rules: AnyRuleset) -> Iterable[Action]:
    on_counters = partial(
        Action,
        phases=ANY_TIME,
        shown=lambda fight: any(counters_on(rules, combatant) for combatant in fight.combatants.values()),
        seen_only_by_effect=True,
        known_names=lambda fight: HouseWords.of(rules, fight).counters,
    )
    yield on_counters("adjust", partial(adjust, rules), args=("targets", "counter", "amount"))
    yield on_counters("refill", partial(refill, rules), args=("targets", "counter"), optional_args=("counter",))
