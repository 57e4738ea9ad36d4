"""The commands that work on sheets and rulings by their own keys: `set`, `add`, `keep` and `rule`."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from tracker.commands.driver import Driver
from tracker.commands.edits import Edited, with_rules
from tracker.commands.field_edits import edit_all
from tracker.commands.sheet_changes import sheet_changes, value_name
from tracker.commands.sheet_library import SheetLibrary, library_rules, needed
from tracker.engine import turns
from tracker.engine.actions import Command
from tracker.engine.events import Remark, remark
from tracker.engine.fields import Field, fields_of, find_field
from tracker.engine.house.declared import NO_HOUSE_RULES, HouseRules
from tracker.engine.letters import split_letter
from tracker.engine.message import Message, Refusal, because, say
from tracker.engine.questions import Target, Text
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets import joining
from tracker.engine.sheets.house_tables import needed_by, sheet_problems
from tracker.engine.sheets.house_words import HouseWords
from tracker.engine.sheets.tables import (
    COUNT,
    BadSheet,
    NewCombatant,
    Table,
    place_of,
    read_sheet,
    read_table,
    rewrite,
    sheet_fields,
    whole_sheet,
    write_sheet,
    write_table,
)
from tracker.engine.state import UNARMED, AnyCombatant, AnyFight, Rulings
from tracker.engine.words import arithmetic, fold, slug


def _others(command: Command, *own: str) -> dict[str, str]:
    return {key: text for key, text in command.answers.items() if key not in own}


def _with_needs(
    rules: AnyRuleset, fight: AnyFight, sheets: Sequence[AnyCombatant], library: SheetLibrary | None
) -> Edited:
    """Bring from the library whatever the sheets name and the session lacks."""
    if not any(sheet_problems(rules, fight.house, sheet) for sheet in sheets):
        return Edited(fight)
    return with_rules(fight, needed_by(rules, fight.house.over(library_rules(rules, library)), sheets))


def set_fields(
    rules: AnyRuleset, fight: AnyFight, command: Command, driver: Driver, library: SheetLibrary | None = None
) -> Edited:
    targets = driver.ask(Target(key="targets", fight=fight, several=True))
    if not (answers := _others(command, "targets")):
        raise Refusal("nothing-to-set")
    after, events = fight, list[Remark]()
    for target in targets:
        try:
            edited = change_sheet(
                rules, after, target.id, _edited(rules, after.combatants[target.id], answers), library
            )
            after, events = edited.after, [*events, *edited.events]
        except Refusal as refusal:
            if len(targets) == 1:
                raise
            raise Refusal(because("at", place=target.name, cause=refusal.message)) from None
    return Edited(after, events, [target.id for target in targets])


def _edited(rules: AnyRuleset, target: AnyCombatant, answers: Mapping[str, str]) -> Table:
    fields = {key: field for key, field in fields_of(type(target)).items() if key != "id"}
    table = whole_sheet(target)
    held = next((weapon for weapon in table.get("weapon", ()) if weapon["name"] == target.holding), None)
    edit_all(fields, table, answers)
    if held and table.get("holding") == target.holding:
        # Keep holding a weapon that is renamed, and let go of one that is removed or broken.
        gone = all(weapon is not held for weapon in table["weapon"]) or arithmetic(str(held.get("hp"))) == "0"
        table["holding"] = UNARMED if gone else held.get("name")
    for now, most in rules.gauges:
        if table.get(now) is getattr(target, now) and isinstance(table.get(most), str):
            _keep_within_maximum(fields[most], now, table)
    return table


def _keep_within_maximum(most: Field, now: str, table: Table) -> None:
    """A new maximum leaves the current value alone, unless it is lower or is given as `12/20`."""
    if "/" in arithmetic(table[most.key]):
        del table[now]
    else:
        table[now] = min(table[now], most.kind.read(table[most.key]))


def change_sheet(
    rules: AnyRuleset, fight: AnyFight, id: str, table: Table, library: SheetLibrary | None = None
) -> Edited:
    """Give someone a whole new sheet."""
    before = fight.combatants[id]
    brought = _with_needs(rules, fight, [rewrite(rules, before, table)], library)
    after = joining.change_sheet(rules, brought.after, id, table)
    return Edited(after, [*sheet_changes(rules, before, after.combatants[id]), *brought.events], [id])


def add(rules: AnyRuleset, fight: AnyFight, command: Command, driver: Driver, library: SheetLibrary | None) -> Edited:
    notes, house = list[Message](), NO_HOUSE_RULES
    if "file" in command.answers:
        found, house, notes = needed(library).load(rules, command.answers["file"])
        tables = [write_sheet(rules, r.combatant) | {"count": r.count} for r in found if not is_here(fight, r)]
        if not tables:
            raise Refusal("nobody-new", file=command.answers["file"])
    else:
        name = driver.ask(Text(key="name"))
        sheet = library.find(rules, name) if library else None
        if sheet is None and all(find_field({"count": COUNT}, key) for key in _others(command, "name")):
            sheet = _copy_of(rules, fight, name)
        tables = [sheet or {"name": name}]
    for table in tables:
        edit_all(sheet_fields(rules), table, _others(command, "name", "file"), create=True)
    added = add_combatants(rules, fight, [read_sheet(rules, table) for table in tables], library, house)
    return replace(added, notes=[*notes, *added.notes])


def _copy_of(rules: AnyRuleset, fight: AnyFight, name: str) -> Table | None:
    """An unhurt copy of the combatant with that name, or else of the first lettered one: Guard A for `Guard`."""
    rested = turns.finish(rules, fight).combatants.values()
    for spelt, model in [*((c.name, c) for c in rested), *((split_letter(c.name)[0], c) for c in rested)]:
        if fold(spelt) == fold(name):
            # A copy of someone who is hidden or yet to arrive must be too, or it would reveal the original.
            arrives = {} if model.arrival is None else {"arrives": model.arrival}
            return stock_sheet(rules, model) | {"name": spelt, "hidden": model.hidden} | arrives
    return None


def is_here(fight: AnyFight, newcomer: NewCombatant) -> bool:
    sheet = newcomer.combatant
    here = [c for c in fight.combatants.values() if c.pc]
    return sheet.pc and any(c.id == slug(sheet.id or sheet.name) or fold(c.name) == fold(sheet.name) for c in here)


def add_combatants(
    rules: AnyRuleset,
    fight: AnyFight,
    newcomers: Sequence[NewCombatant],
    library: SheetLibrary | None = None,
    house: HouseRules = NO_HOUSE_RULES,
) -> Edited:
    """`house` has the rules of the newcomers' file. Those that their sheets name are added too."""
    sheets = [newcomer.combatant for newcomer in newcomers]
    own = with_rules(fight, needed_by(rules, house, sheets))
    brought = _with_needs(rules, own.after, sheets, library)
    after = joining.join(rules, brought.after, newcomers)
    left = [
        *(n for n in house.effects if not after.house.effect(n)),
        *(n for n in house.abilities if not after.house.ability(n)),
    ]
    left_out: tuple[str | Message, ...] = (*left, *([say("what.reminder")] if house.reminders else []))
    notes = [*own.notes, *([say("warning.rules-left-out", names=left_out)] if left_out else [])]
    return Edited(
        after, [*own.events, *brought.events], [id for id in after.combatants if id not in fight.combatants], notes
    )


def keep(rules: AnyRuleset, fight: AnyFight, command: Command, driver: Driver, library: SheetLibrary | None) -> Message:
    """Put sheets, an effect or an ability in the library, with the rules that they name. Returns what to report."""
    house, words = fight.house, HouseWords(rules, fight.house, ())
    effects = [house.effects[words.effect(name)] for name in filter(None, [command.answers.get("effect")])]
    abilities = [house.abilities[words.ability(name)] for name in filter(None, [command.answers.get("ability")])]
    asked = "targets" in command.answers or not (effects or abilities)
    targets = driver.ask(Target(key="targets", fight=fight, several=True)) if asked else []
    sheets = stock_sheets(rules, fight, targets)
    kept = needed_by(rules, house, targets, abilities).with_rules(*effects, *abilities)
    needed(library).keep(rules, sheets, kept)
    return say("reply.kept", names=(*(sheet["name"] for sheet in sheets), *kept.abilities, *kept.effects))


def stock_sheets(rules: AnyRuleset, fight: AnyFight, combatants: Iterable[AnyCombatant]) -> list[Table]:
    """Their sheets as they would be after the fight, one for each name."""
    rested = turns.finish(rules, fight).combatants
    return list({sheet["name"]: sheet for sheet in (stock_sheet(rules, rested[c.id]) for c in combatants)}.values())


def stock_sheet(rules: AnyRuleset, combatant: AnyCombatant) -> Table:
    """A sheet for the library: unhurt, reloaded, off the map and without its letter."""
    name = combatant.name if combatant.pc else split_letter(combatant.name)[0]
    weapons = tuple(w if w.ammo is None else replace(w, ammo=w.capacity) for w in combatant.weapons)
    full = {now: getattr(combatant, most) for now, most in rules.gauges}
    counters = {counter: (most, most) for counter, (_, most) in combatant.own_counters.items()}
    fresh = replace(combatant, name=name, id="", at=None, facing="n", hidden=False, arrival=None, **full)
    table = write_sheet(rules, replace(fresh, weapons=weapons, own_counters=counters))
    return {key: value for key, value in table.items() if (key, value) != ("holding", UNARMED)}


def rule(fight: AnyFight, command: Command) -> Edited:
    rulings = fight.rulings
    if not command.answers or not fields_of(type(rulings)):
        raise Refusal("no-ruling", among=tuple(fields_of(type(rulings))) or "-")
    table = write_table(rulings, whole=True)
    edit_all(fields_of(type(rulings)), table, command.answers, of="ruling")
    try:
        after = replace(fight, rulings=read_table(type(rulings), table))
    except BadSheet as bad:
        first = bad.problems[0]
        raise Refusal("at", place=place_of(first.path, "ruling"), cause=first.message) from None
    return Edited(after, ruling_changes(rulings, after.rulings))


def ruling_changes(before: Rulings, after: Rulings) -> list[Remark]:
    return [
        remark("ruled", ruling=say(f"ruling.{key}"), value=value_name(field, value))
        for key, field in fields_of(type(before)).items()
        if (value := getattr(after, field.attribute)) != getattr(before, field.attribute)
    ]


def foes(fight: AnyFight) -> list[str]:
    """The handles of those who are not of the party."""
    party = {c.id for c in fight.party}
    return [c.handle for c in fight.combatants.values() if c.id not in party]


def clearing_foes(fight: AnyFight) -> list[Command]:
    leaving = foes(fight)
    return [Command("remove", {"targets": ",".join(leaving)}), Command("renumber")] if leaving else []
