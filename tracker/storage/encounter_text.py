"""Writing an encounter's file, as a GM would have typed it."""

from collections import Counter
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from tracker.engine import turns
from tracker.engine.fields import fields_of
from tracker.engine.house.declared import NO_HOUSE_RULES, HouseRules
from tracker.engine.house.kinds import CUE
from tracker.engine.letters import lettered, split_letter
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.tables import (
    NewCombatant,
    Table,
    write_sheet,
    write_table,
)
from tracker.engine.state import AnyFight, Rulings
from tracker.engine.words import fold
from tracker.storage.house_files import house_text
from tracker.storage.toml.formatting import table_text


def _sheet_text(sheet: Table) -> str:
    return table_text(sheet, "combatant", listed=True)


def encounter_text(
    rules: AnyRuleset,
    title: str,
    sheets: Sequence[Table],
    rulings: Rulings | Table | None = None,
    notes: str = "",
    house: HouseRules = NO_HOUSE_RULES,
) -> str:
    """Of `Rulings`, those at their defaults are left out. A table of them is written as it is."""
    text = table_text(
        {key: value for key, value in (("title", title), ("ruleset", rules.name), ("notes", notes)) if value}
    )
    if named := (write_table(rulings) if isinstance(rulings, Rulings) else rulings):
        text += table_text(named, "rules")
    return text + house_text(house) + "".join(map(_sheet_text, sheets))


def rulings_to_name(rulings: Rulings, others: Rulings, named: Collection[str]) -> Table:
    """The `[rules]` of a file that inherits `others`: those that differ from them, and those that it `named` before."""
    fields, inherited = fields_of(type(rulings)), write_table(others, whole=True)
    values = write_table(rulings, whole=True).items()
    return {key: value for key, value in values if fields[key].attribute in named or value != inherited.get(key)}


def newcomer_sheet(rules: AnyRuleset, newcomer: NewCombatant) -> Table:
    sheet = write_sheet(rules, newcomer.combatant)
    return {"name": sheet["name"]} | ({"count": newcomer.count} if newcomer.count > 1 else {}) | sheet


def sheets_of(rules: AnyRuleset, fight: AnyFight) -> list[Table]:
    """Everyone's sheet as it stands. Thug A, B and C, if they are still alike, are one with a `count`."""
    everyone = turns.finish(rules, fight).combatants.values()
    sheets = [write_sheet(rules, replace(c, arrival=c.arrival or CUE) if c.offstage else c) for c in everyone]
    # Use `count` only if it covers every Thug. Otherwise reading it back could give them different letters.
    bases = Counter(fold(base) for sheet in sheets for base in {sheet["name"], split_letter(sheet["name"])[0]})
    written: list[Table] = []
    while sheets:
        base = split_letter(sheets[0]["name"])[0]
        count = bases[fold(base)]
        copies = [sheets[0] | {"name": name} for name in lettered([base] * count)]
        if count > 1 and sheets[:count] == copies:
            written.append({"name": base, "count": count} | {k: v for k, v in sheets[0].items() if k != "name"})
            del sheets[:count]
        else:
            written.append(sheets.pop(0))
    return written
