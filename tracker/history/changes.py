"""The difference between two states: as changed fields for undo, and as remarks for the log.

A session stores these and never rebuilds a state by running rules again, so a corrected rule cannot rewrite old fights.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from tracker.engine.effects import about_mark
from tracker.engine.events import Change, Remark, remark
from tracker.engine.message import Message, Refusal
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.counters import counter_values
from tracker.engine.state import LEAVING, OFFSTAGE, AnyCombatant, AnyFight, F, Fight, Phase, Rulings
from tracker.history.validity import inconsistency

TURN_FIELDS = frozenset(Fight.__struct_fields__) - {"ground", "rulings", "house"}

TITLE, NOTES = "session.title", "session.notes"
"""The fields of changes that are the session's own, and not the fight's."""


def plain(value: object) -> Any:
    """A value as plain lists and dicts, as a session stores it. Defaults are left out, except in the rulings."""
    if isinstance(value, Rulings):
        # TOML has no None, so a ruling that is None by default is still left out.
        defaults = asdict(type(value)())
        value = {key: each for key, each in asdict(value).items() if each is not None or defaults[key] is not None}
    return msgspec.json.decode(msgspec.json.encode(value))


def _fields(who: str, before: Struct, after: Struct) -> Iterator[Change]:
    for field in before.__struct_fields__:
        old, new = getattr(before, field), getattr(after, field)
        if field != "combatants" and old is not new and old != new:
            yield Change(who, field, plain(old), plain(new))


def diff(before: AnyFight, after: AnyFight) -> tuple[Change, ...]:
    changes = list(_fields("", before, after))
    for id in before.combatants | after.combatants:
        old, new = before.combatants.get(id), after.combatants.get(id)
        if old is None or new is None:
            changes.append(Change(id, "", plain(old), plain(new)))
        elif old is not new:
            changes += _fields(id, old, new)
    return tuple(changes)


def restore(rules: AnyRuleset, fight: F, values: Iterable[tuple[str, str, Any]]) -> F:
    """The fight with stored values put back, each given as (who, field, value).

    A history that does not fit the state, as after an edit by hand, is refused.
    """
    own: dict[str, Any] = {}
    sheets: dict[str, Any] = {}
    try:
        for who, field, value in values:
            if not who:
                own |= {} if field in (TITLE, NOTES) else {field: value}
            elif not field:
                sheets[who] = value
            else:
                sheets[who] = (sheets.get(who) or plain(fight.combatants[who])) | {field: value}
        combatants = fight.combatants.copy()
        for id, sheet in sheets.items():
            if sheet is None:
                combatants.pop(id, None)
            else:
                combatants[id] = msgspec.convert(sheet, rules.combatant_type)
        if own:
            fight = msgspec.convert(plain(replace(fight, combatants={})) | own, type(fight))
    except (KeyError, TypeError, msgspec.ValidationError):
        raise Refusal("history-unfit") from None
    fight = replace(fight, combatants=dict(sorted(combatants.items(), key=lambda item: item[1].number)))
    if problem := inconsistency(rules, fight, only=[id for id in combatants if id in sheets or "house" in own]):
        raise Refusal("history-unfit-because", cause=problem.message)
    return fight


def take_back(rules: AnyRuleset, fight: F, changes: Iterable[Change]) -> F:
    return restore(rules, fight, ((c.who, c.field, c.before) for c in changes))


def put_back(rules: AnyRuleset, fight: F, changes: Iterable[Change]) -> F:
    return restore(rules, fight, ((c.who, c.field, c.after) for c in changes))


def as_remarks(rules: AnyRuleset, before: AnyFight, after: AnyFight) -> list[Remark]:
    """What a command did to the combatants, for the log."""
    # A change to the ruleset's own part of the fight, such as a hold, can give a condition to anyone.
    everyone = any(getattr(before, f) != getattr(after, f) for f in before.__struct_fields__ if f not in TURN_FIELDS)
    found: list[Remark] = []
    for id in before.combatants | after.combatants:
        old, new = before.combatants.get(id), after.combatants.get(id)
        if old is None:
            found.append(remark("joined", id, hp=after.combatants[id].hp_now))
        elif new is None:
            found.append(Remark("left", id))
        elif everyone or old is not new:
            found += _sheet_remarks(rules, old, new)
            had, has = rules.listed_conditions(before, old), rules.listed_conditions(after, new)
            if old.offstage and not new.offstage:
                found.append(Remark("entered", id))
                had = [condition for condition in had if condition not in (OFFSTAGE, *LEAVING)]
            found += [about_mark(after, "gained", id, c) for c in has if c not in had]
            found += [about_mark(before, "lost", id, c) for c in had if c not in has]
    if found and after.phase is Phase.FIGHT and after.decided and not (before.phase is Phase.FIGHT and before.decided):
        sides = after.standing_sides
        found.append(remark("decided", side=Message(f"side.{sides[0]}")) if sides else Remark("nobody-stands"))
        if due := after.reinforcements:
            found.append(remark("still-due", side=Message(f"side.{due[0]}"), round=due[1]))
    return found


def _sheet_remarks(rules: AnyRuleset, old: AnyCombatant, new: AnyCombatant) -> Iterator[Remark]:
    if old.hp_now != new.hp_now:
        yield remark("hp", new.id, before=old.hp_now, after=new.hp_now)
    had = counter_values(rules, old)
    for key, has in counter_values(rules, new).items():
        if has != had.get(key, has):
            yield remark("counter", new.id, counter=Message(f"counter.{key}"), before=had[key], after=has)
    if old.holding != new.holding:
        yield remark("holds", new.id, weapon=new.holding) if new.holding else Remark("empty-handed", new.id)
    if new.at and old.at != new.at:
        yield remark("moved", new.id, x=new.at[0], y=new.at[1])
    if old.hidden != new.hidden:
        yield Remark("hidden" if new.hidden else "revealed", new.id)


def hp_lost(event: Remark) -> int:
    """What an `hp` or a `hurt` remark cost its subject. Healing is negative."""
    before, after = event.args.get("before", event.args.get("n")), event.args.get("after", 0)
    return before - after if isinstance(before, int) and isinstance(after, int) else 0
