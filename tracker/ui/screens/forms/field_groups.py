"""The groups in which the sheet editor shows a sheet's fields. They follow from how each field is declared."""

from collections.abc import Callable, Mapping, Sequence
from itertools import groupby

from textual.geometry import Region

from tracker.engine.fields import Field, Flag, Group, Groups, Levels, Names, fields_of
from tracker.engine.sheets.tables import KeyPath, Table
from tracker.engine.state import Combatant
from tracker.text.wording import Words
from tracker.ui.screens.forms.cells import Cell, is_of_house_rules

NOTES = ("notes",)
_ORDER = ("who", "state", "abilities", "parts", "talents", "optional", "lists", "house", "notes")
_NARROWEST_VALUE = 14


def _group(field: Field) -> str:
    kind = field.kind
    if field.key in ("name", "count", "id", "pc", "side"):
        return "who"
    if is_of_house_rules(field):
        return "house"
    if field.key in fields_of(Combatant):
        return "notes" if field.key in NOTES else "state"
    if isinstance(kind, Group | Groups):
        return "lists" if isinstance(kind, Groups) else "parts" if kind.spread else "optional"
    return "talents" if isinstance(kind, Levels | Names | Flag) else "abilities"


def in_groups(fields: Mapping[str, Field]) -> dict[str, Field]:
    return dict(sorted(fields.items(), key=lambda item: _ORDER.index(_group(item[1]))))


def group_of(each: Cell) -> KeyPath | str:
    """A table such as a shield or one weapon is a group by itself."""
    return each.path[:-1] or (each.path if isinstance(each.field.kind, Group) else _group(each.field))


def group_name(words: Words, table: Table, each: Cell) -> str:
    group = group_of(each)
    if isinstance(group, str):
        return "" if group == "notes" else words(f"field-group.{group}")
    name = words(f"field.{group[0]}")
    if len(group) == 1 or isinstance(group[1], str):
        return name
    return f"{name} {group[1] + 1} · {Cell((*group[:2], 'name'), each.field).raw(table) or ''}"


def arrange(
    cells: Sequence[Cell], labels: int, width: int, group_of: Callable[[Cell], object]
) -> tuple[dict[int, Cell], list[Region]]:
    """The line of each group's heading, and the place of each value. A group fills its columns from the top down."""
    headings, regions, y = {}, [], 0
    for group, members in groupby(cells, group_of):
        first, *rest = members
        across = 1 if group == "talents" else max(1, min(4, width // (labels + _NARROWEST_VALUE)))
        down, wide = len(rest) // across + 1, width // across
        headings[y] = first
        for n in range(len(rest) + 1):
            regions.append(Region(n // down * wide + labels, y + 1 + n % down, max(1, wide - labels - 1), 1))
        y += down + (2 if across > 2 or width > 110 else 1)
    return headings, regions
