"""`update`: replace a character's sheet, and keep their wounds, spent ammunition and place in the fight."""

from collections.abc import Sequence

from msgspec.structs import replace

from tracker.commands.driver import Driver
from tracker.commands.edits import Edited, with_rules
from tracker.commands.sheet_commands import change_sheet
from tracker.commands.sheet_library import SheetLibrary, needed
from tracker.engine import limits
from tracker.engine.events import remark
from tracker.engine.message import Message, Refusal, say
from tracker.engine.questions import Target, Text
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.house_tables import needed_by
from tracker.engine.sheets.tables import whole_sheet
from tracker.engine.state import AnyCombatant, AnyFight, Weapon
from tracker.engine.words import fold, slug

_KEPT = ("pc", "side", "hidden", "at", "facing", "arrival")
"""The fields that are taken from the old sheet, since they describe the fight and not the character."""


def update(rules: AnyRuleset, fight: AnyFight, driver: Driver, library: SheetLibrary | None) -> Edited:
    old, file = driver.ask(Target(key="target", fight=fight)), driver.ask(Text(key="file"))
    found = needed(library).load_for(rules, fight, file)
    sheet = _sheet_for(old, [newcomer.combatant for newcomer in found.newcomers], file)
    new, notes = _with_counters(rules, old, replace(sheet, **{field: getattr(old, field) for field in _KEPT}))
    brought = with_rules(fight, needed_by(rules, found.house, [new]))
    changed = change_sheet(rules, brought.after, old.id, whole_sheet(_with_weapons(old, new)), library)
    events = [*changed.events, *brought.events] if changed.after != fight else [remark("same-sheet")]
    return Edited(changed.after, events, [old.id], [*found.warnings, *brought.notes, *notes])


def _sheet_for(old: AnyCombatant, sheets: Sequence[AnyCombatant], file: str) -> AnyCombatant:
    """The file's sheet with this combatant's id or name, or else its only sheet."""
    for sheet in sheets:
        if slug(sheet.id or sheet.name) == old.id or fold(sheet.name) == fold(old.name):
            return sheet
    if len(sheets) != 1:
        raise Refusal("no-sheet-for", file=file, name=old.name, names=tuple(s.name for s in sheets[:6]) or "-")
    return sheets[0]


def _with_counters(rules: AnyRuleset, old: AnyCombatant, new: AnyCombatant) -> tuple[AnyCombatant, list[Message]]:
    """The new sheet, with HP and counters as far below their maximums as before. One with no maximum is kept."""
    values, notes = {}, []
    for now, most in rules.gauges:
        values[now] = max(-limits.NUMBER, getattr(new, most) - (getattr(old, most) - getattr(old, now)))
    for counter in rules.counters:
        if (now := counter.field) in values:
            continue
        full = counter.most or counter.refill_to
        was, will_be = (getattr(each, full) if full else None for each in (old, new))
        if was is not None and will_be is not None:
            values[now] = max(0, will_be - (was - getattr(old, now)))
            continue
        values[now] = getattr(old, now)
        if values[now] != getattr(new, now):
            name = say(f"counter.{counter.key}")
            notes.append(say("warning.counter-kept", counter=name, n=values[now], sheet=getattr(new, now)))
    down = {fold(name): most - now for name, (now, most) in old.own_counters.items()}
    own = {
        name: (max(0, most - down[fold(name)]) if fold(name) in down else now, most)
        for name, (now, most) in new.own_counters.items()
    }
    return replace(new, own_counters=own, **values), notes


def _with_weapons(old: AnyCombatant, new: AnyCombatant) -> AnyCombatant:
    """The new sheet, with as many shots spent from each weapon as before, and the same weapon in hand."""
    spent = {fold(w.name): w.capacity - w.ammo for w in old.weapons if w.ammo is not None and w.capacity is not None}

    def loaded(weapon: Weapon) -> Weapon:
        if weapon.capacity is None or fold(weapon.name) not in spent:
            return weapon
        return replace(weapon, ammo=max(0, weapon.capacity - spent[fold(weapon.name)]))

    same = (w.name for w in new.weapons if fold(w.name) == fold(old.holding or "") and not w.broken)
    holding = None if old.weapons and old.holding is None else next(same, new.holding)
    return replace(new, weapons=tuple(map(loaded, new.weapons)), holding=holding)
