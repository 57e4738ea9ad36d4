"""Counters: those that a ruleset declares and those that a GM puts on a sheet, treated alike."""

from msgspec import Struct
from msgspec.structs import replace

from tracker.engine import limits
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.state import AnyCombatant, F
from tracker.engine.words import fold


class CounterValue(Struct, frozen=True):
    name: str
    now: int
    most: int
    full: int
    """What `refill` raises it to."""


def counters_on(rules: AnyRuleset, combatant: AnyCombatant) -> list[CounterValue]:
    found = []
    for counter in rules.counters:
        now = getattr(combatant, counter.field)
        most = getattr(combatant, counter.most) if counter.most else limits.NUMBER
        full = most if counter.most else getattr(combatant, counter.refill_to) if counter.refill_to else None
        found.append(CounterValue(counter.key, now, most, max(now, full or now)))
    return found + [CounterValue(name, now, most, most) for name, (now, most) in combatant.own_counters.items()]


def counter_on(rules: AnyRuleset, combatant: AnyCombatant, name: str) -> CounterValue | None:
    return next((each for each in counters_on(rules, combatant) if fold(each.name) == fold(name)), None)


def counter_values(rules: AnyRuleset, combatant: AnyCombatant) -> dict[str, int]:
    """Every counter's current value, for the log and the players' view."""
    return rules.counters_of(combatant) | {name: now for name, (now, _) in combatant.own_counters.items()}


def set_counter(rules: AnyRuleset, fight: F, id: str, counter: CounterValue, value: int) -> F:
    combatant = fight.combatants[id]
    if value == counter.now:
        return fight
    if counter.name in combatant.own_counters:
        own = combatant.own_counters | {counter.name: (value, counter.most)}
        return fight.put(replace(combatant, own_counters=own))
    declared = next(each for each in rules.counters if each.key == counter.name)
    changed: F = rules.set_counter(fight, combatant, declared, value)
    return changed
