"""`reverse`: take back what one old entry did to the combatants, and keep everything that came after."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from tracker.commands.driver import Driver
from tracker.engine import limits, turns
from tracker.engine.actions import Command
from tracker.engine.events import Change, Entry, remark
from tracker.engine.fields import fields_of
from tracker.engine.message import Refusal, say
from tracker.engine.questions import Number, Resolution
from tracker.engine.rolls import numbered
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets import joining
from tracker.engine.sheets.house_tables import sheet_problems
from tracker.engine.sheets.tables import BadSheet
from tracker.engine.state import AnyFight
from tracker.engine.words import fold
from tracker.history.changes import TURN_FIELDS, plain, restore
from tracker.history.past import is_next
from tracker.history.recording import new_entry
from tracker.history.session import Reply, Session

_WEAPON_FIELDS = ("weapons", "holding", "ground")
_BOOKKEEPING = ("number", "last_target", "fresh_marks")
_BY_NAME = {"marks": "condition", "own_counters": "counter", "ready_in": None}
"""The fields whose items are taken back one by one, each with the catalogue's group for naming one that is kept."""


def reverse(session: Session, command: Command, driver: Driver) -> Reply:
    history = session.history
    if not history:
        raise Refusal("nothing-to-undo")
    number = driver.ask(Number(key="entry", least=1, most=len(history)))
    number = history[number - 1].amends or number
    if by := _reversed_by(history, number):
        raise Refusal("reversed-already", n=number, by=by)
    if is_next(history[number - 1]):
        raise Refusal("reverse-next", n=number)
    versions = [history[number - 1], *(entry for entry in history[number:] if entry.amends == number)]
    changes, fight = _net(versions), _with_extra_actions_taken_back(session, number, versions)
    if removals := [change for change in changes if not change.field and change.after is None]:
        then = _in_this_round(session, number)
        for change in removals:
            to_act = None if then is None else _had_a_turn_left(session.rules, then, change.who)
            fight = _bring_back(session.rules, fight, change.before, to_act)
    # An id that was reused after a removal now belongs to someone else, who must not be changed.
    added = (entry for entry in history[number:] if not (entry.reverses or entry.amends))
    here = fight.combatants.keys() - {c.who for entry in added for c in entry.changes if not c.field and c.after}
    gone = {change.who for change in changes if change.who and change.who not in here}
    after = driver.run(numbered(_take_back(session.rules, fight, changes, gone)))
    if after == session.fight and not driver.events:
        raise Refusal("nothing-to-reverse", n=number)
    entry = new_entry(session.rules, session.fight, command, after, driver.events)
    return session.commit(replace(entry, reverses=number), after)


def _reversed_by(history: Sequence[Entry], number: int) -> int | None:
    later = (n for n, entry in enumerate(history[number:], number + 1) if entry.reverses == number)
    return next((n for n in later if not _reversed_by(history, n)), None)


def _net(entries: list[Entry]) -> list[Change]:
    """The combined changes of an entry and its amendments, leaving out those to the turn and the order."""
    net: dict[tuple[str, str], Change] = {}
    for change in (change for entry in entries for change in entry.changes):
        if change.who or change.field not in TURN_FIELDS:
            net[change.who, change.field] = replace(net.get((change.who, change.field), change), after=change.after)
    return [change for change in net.values() if change.before != change.after and change.field not in _BOOKKEEPING]


def _with_extra_actions_taken_back(session: Session, number: int, versions: list[Entry]) -> AnyFight:
    """An extra action that the entry earned or used, such as a second blow, is taken back only within its turn."""
    own = [c for entry in versions for c in entry.changes if not c.who and c.field == "extra"]
    since = (change for entry in session.history[number - 1 :] for change in entry.changes)
    if (
        not own
        or own[-1].after != session.fight.extra
        or any(not c.who and c.field in ("active", "round") for c in since)
    ):
        return session.fight
    return restore(session.rules, session.fight, [("", "extra", own[0].before)])


def _take_back(rules: AnyRuleset, fight: AnyFight, changes: list[Change], gone: set[str]) -> Resolution[AnyFight]:
    # The changes for a dropped or picked-up weapon are restored all or none, so that it is neither lost nor doubled.
    weapons = [c for c in changes if c.field in _WEAPON_FIELDS] if any(c.field == "ground" for c in changes) else []
    changes = [c for c in changes if c.who not in gone]
    # Going on or off the stage changes the order too, so it is done afresh and not just restored.
    moved = [c for c in changes if c.field == "offstage" and c.after == fight.combatants[c.who].offstage]
    changes = [c for c in changes if c.field != "offstage"]
    groups = [[c] for c in changes if c.who and c.field and c not in weapons]
    groups += [weapons] if weapons and gone.isdisjoint(c.who for c in weapons) else []
    current = fight
    for group in sorted(groups, key=lambda group: group[0].field == "hp_now"):
        fight = yield from _restore(rules, fight, group)
    for id in dict.fromkeys(c.who for c in changes if c.who and c.field):
        before, after = current.combatants[id], fight.combatants[id]
        # Do not let `settle` treat the HP lost by reversing a heal as a new wound.
        fight = rules.settle(fight, replace(before, hp_now=min(before.hp_now, after.hp_now)), after)
    for change in changes:
        if not change.who and change.field not in ("ground", "house"):
            fight = yield from _restore(rules, fight, [change])
    for change in moved:
        fight = fight if change.before else joining.enter(rules, fight, change.who)
    fight = yield from joining.leave(rules, fight, [change.who for change in moved if change.before])
    fight = yield from joining.remove(rules, fight, [c.who for c in changes if not c.field and c.before is None])
    for change in changes:
        if not change.who and change.field == "house":  # Last, once no sheet that needed it is left.
            fight = yield from _restore(rules, fight, [change])
    return turns.stop_waiting(rules, fight)


def _bring_back(rules: AnyRuleset, fight: AnyFight, sheet: Any, to_act: bool | None) -> AnyFight:
    try:
        combatant = msgspec.convert(sheet, rules.combatant_type)
    except msgspec.ValidationError:
        raise Refusal("history-unfit") from None
    if problems := sheet_problems(rules, fight.house, combatant):
        raise BadSheet(problems)
    if combatant.id in fight.combatants or fold(combatant.name) in map(fold, fight.names(fight.combatants)):
        raise Refusal("name-taken", name=combatant.name)
    if len(fight.combatants) >= limits.COMBATANTS:
        raise Refusal(limits.TOO_MANY)
    numbers = {other.number for other in fight.combatants.values()}
    if combatant.number in numbers or combatant.number >= fight.next_number:
        combatant = replace(combatant, number=fight.next_number)
        fight = replace(fight, next_number=fight.next_number + 1)
    return joining.add_in_order(rules, fight, combatant, to_act)


def _in_this_round(session: Session, number: int) -> AnyFight | None:
    """The state before an entry, unless the round has changed since."""
    since = (change for entry in session.history[number - 1 :] for change in entry.changes)
    return None if any(not c.who and c.field in ("round", "phase") for c in since) else session.before(number)


def _had_a_turn_left(rules: AnyRuleset, fight: AnyFight, id: str) -> bool:
    return id in fight.waiting or (id == fight.active and not fight.paused and rules.has_whole_turn(fight))


def _restore(rules: AnyRuleset, fight: AnyFight, group: list[Change]) -> Resolution[AnyFight]:
    """Restore the group's fields if none has changed since. Otherwise restore none, and log that they were kept."""
    try:
        values = [value for change in group for value in _earlier(fight, change)]
        fight = restore(rules, fight, values)
    except (TypeError, AttributeError):  # The entry was edited by hand, and its values are not of the field's kind.
        raise Refusal("history-unfit") from None
    except Refusal:
        keys = {field.attribute: key for key, field in fields_of(rules.combatant_type).items()}
        for change in group:
            if change.field != "ground" and (not change.who or change.field in keys):
                yield remark("kept", change.who or None, what=say(f"field.{keys.get(change.field, change.field)}"))
        return fight
    for change in group:
        if change.who and (wording := _BY_NAME.get(change.field)):
            now = plain(getattr(fight.combatants[change.who], change.field))
            for name in _left_alone(now, change.before, change.after):
                yield remark("kept", change.who, what=say(f"{wording}.{name}"))
    return fight


def _earlier(fight: AnyFight, change: Change) -> Iterator[tuple[str, str, Any]]:
    """The values that take one change back. Refuses if the field has changed since."""
    owner = fight.combatants[change.who] if change.who else fight
    now, before, after = plain(getattr(owner, change.field, None)), change.before, change.after
    if change.field == "hp_now":
        value = max(-limits.NUMBER, min(now + before - after, fight.combatants[change.who].hp))
    elif change.who and change.field in _BY_NAME:
        value = _by_name(now, before, after)
    elif change.field == "house":
        value = _earlier_house(fight, now, before, after)
    elif not change.who and isinstance(now, list):
        value = _by_item(now, before, after)
    elif now == after:
        value = before
    else:
        raise Refusal("history-unfit")
    yield change.who, change.field, value
    if change.field == "hp" and fight.combatants[change.who].hp_now > value:
        yield change.who, "hp_now", value


def _by_name(now: dict[str, Any], before: dict[str, Any], after: dict[str, Any]) -> dict[str, Any]:
    """Each item as it was before the entry, unless it has changed since."""
    items = {name: (before if now.get(name) == after.get(name) else now).get(name) for name in now | before}
    return {name: item for name, item in items.items() if item is not None}


def _left_alone(restored: dict[str, Any], before: dict[str, Any], after: dict[str, Any]) -> list[str]:
    return [name for name in before | after if before.get(name) not in (after.get(name), restored.get(name))]


def _by_item(now: list[Any], before: list[Any], after: list[Any]) -> list[Any]:
    """The list without what the entry added, and with what it removed.

    Refuses if something that it added has gone since.
    """
    if not all(item in now or item in before for item in after):
        raise Refusal("history-unfit")
    return [i for i in now if i in before or i not in after] + [i for i in before if i not in after + now]


def _earlier_house(fight: AnyFight, *versions: dict[str, Any]) -> dict[str, Any]:
    """Takes the house rules now, before and after. Refuses if one of those that the entry changed has changed since."""
    house: dict[str, Any] = {"reminders": _by_item(*(each.get("reminders", []) for each in versions))}
    for kind in ("effects", "abilities"):
        now, before, after = (each.get(kind, {}) for each in versions)
        house[kind] = _by_name(now, before, after)
        if _left_alone(house[kind], before, after):
            raise Refusal("history-unfit")
    # A secret effect that someone bears would become a label, which the players see.
    gone = [name for name, effect in fight.house.effects.items() if effect.secret and name not in house["effects"]]
    if any(combatant.has(*gone) for combatant in fight.combatants.values()):
        raise Refusal("history-unfit")
    return house
