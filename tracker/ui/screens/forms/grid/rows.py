"""The rows of the grid: what each comes to as a sheet, what is wrong with it, and the text of its cells."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import chain
from typing import NamedTuple

from rich.cells import cell_len
from textual.content import Content

from tracker.engine import limits
from tracker.engine.fields import Group, Whole
from tracker.engine.message import Message, because
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.tables import KeyPath, Table, is_blank, read_sheet, sheet_fields
from tracker.engine.state import AnyCombatant
from tracker.text.wording import Words
from tracker.ui.content import KEY, cell, join, text
from tracker.ui.screens.forms.cells import Cell, cell_at, choice_label, problem_at, problems_of
from tracker.ui.screens.forms.form import value_cell

FIRST_COLUMNS = ("name", "count", "pc")
WEAPON_NAME = ("weapon", 0, "name")


def is_empty(value: object) -> bool:
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else None
    return is_blank(value) if parts is None else all(map(is_empty, parts))


def _default_text(each: Cell, words: Words) -> str:
    if (default := each.field.default) is None:
        return ""
    return choice_label(words, each.kind.text(default)) if each.kind.choices else each.kind.text(default)


class _Reading(NamedTuple):
    problems: dict[KeyPath, Message]
    combatant: AnyCombatant | None


class GridRows:
    def __init__(self, rules: AnyRuleset, words: Callable[[], Words]) -> None:
        self.rules, self.words = rules, words
        keys = list(dict.fromkeys((*FIRST_COLUMNS, *rules.quick_fields)))
        self.tab_stops = len(keys)
        """How many of the columns Tab goes through."""
        keys += ["weapon.name"] if any(key.startswith("weapon.") for key in keys) else []
        self.columns = [cell_at(sheet_fields(rules), key) for key in dict.fromkeys(keys)]
        # Reading and drawing hundreds of rows for every key would be slow, so both are kept by the row's text.
        self._readings: dict[str, _Reading] = {}
        self._drawn: dict[str, list[Content]] = {}

    def sheet(self, row: Table) -> Table:
        """A weapon with nothing typed is left out, and one with no name is named after its kind."""
        weapons = [w for w in row.get("weapon", ()) if not is_empty(w)]
        named = [w | {"name": self._weapon_name(row)} if is_blank(w.get("name")) else w for w in weapons]
        return row | {"weapon": named} if "weapon" in row else row

    def _weapon_name(self, row: Table) -> str:
        words = self.words()
        columns = (each for each in self.columns if each.path[0] == "weapon" and each.kind.choices)
        kinds = (each.text(row, words) or _default_text(each, words) for each in columns)
        return next(filter(None, kinds), words("field.weapon"))[: limits.NAME_LENGTH].capitalize()

    def _read(self, row: Table) -> _Reading:
        if is_empty(row):
            return _Reading({}, None)
        if (key := repr(sheet := self.sheet(row))) not in self._readings:
            problems = problems_of(partial(read_sheet, self.rules), sheet)
            self._readings[key] = _Reading(problems, None if problems else read_sheet(self.rules, sheet).combatant)
        return self._readings[key]

    def problems(self, row: Table) -> dict[KeyPath, Message]:
        return self._read(row).problems

    def combatant(self, row: Table) -> AnyCombatant | None:
        return self._read(row).combatant

    def unseen(self, problems: Mapping[KeyPath, Message]) -> list[Message]:
        """The problems in fields that have no column."""
        return [m for path, m in problems.items() if not any(problem_at({path: m}, each) for each in self.columns)]

    def first_problem(self, row: Table) -> tuple[int, Message] | None:
        """With the column to mend it in."""
        problems = self.problems(row)
        in_columns = ((n, found) for n, each in enumerate(self.columns) if (found := problem_at(problems, each)))
        return next(chain(in_columns, ((0, found) for found in problems.values())), None)

    def nearest_problem(self, rows: list[Table], row: Table, here: Cell) -> Message | None:
        """One in this cell comes first, then one in what else this row has so far, then one in another row."""
        problems = self.problems(row) if here in self.columns else {}
        typed = (each for each in (here, *self.columns) if each.text(row, self.words()))
        own = [*(problem_at(problems, each) for each in typed), *self.unseen(problems)]
        others = (
            because("at", place=str(other.get("name") or "?"), cause=problem)
            for other in rows
            if other is not row
            for problem in self.problems(other).values()
        )
        return next(filter(None, chain(own, others)), None)

    def implied(self, row: Table) -> dict[KeyPath, str]:
        """What a good row's derived fields and its weapon's come to while their cells are empty."""
        if (combatant := self.combatant(row)) is None:
            return {}
        derived = (each for each in self.columns if each.path[0] in self.rules.derived_fields)
        implied = {each.path: each.kind.text(getattr(combatant, each.field.attribute)) for each in derived}
        if not combatant.weapons:
            return implied | {WEAPON_NAME: self.words()("weapon.unarmed")}
        of_weapon = {each.path: _default_text(each, self.words()) for each in self.columns if each.path[0] == "weapon"}
        return implied | of_weapon | {WEAPON_NAME: combatant.weapons[0].name}

    def attack_in_play(self, row: Table) -> str:
        """The figures of a good row's first weapon, or bare hands. The sheet's own hit and skills have no column."""
        if (combatant := self.combatant(row)) is None:
            return ""
        words, weapon = self.words(), next(iter(combatant.weapons), None)
        figures = words.say(self.rules.weapon_summary_in(self.rules.fight_type(), combatant, weapon))
        return words("grid.in-play", weapon=weapon.name if weapon else words("weapon.unarmed"), figures=figures)

    def _label(self, each: Cell) -> str:
        words, short = self.words(), "grid-column." + "-".join(each.keys)
        return words(short if words.has(short) else f"field.{each.field.key}")

    def _widths(self, width: int) -> list[int]:
        """Columns of text share what the others leave, up to a point, and then all grow alike."""

        def is_text(each: Cell) -> bool:
            return not (each.kind.choices or isinstance(each.kind, Whole | Group))

        def needs(each: Cell) -> int:
            labels = [cell_len(choice_label(self.words(), word)) for word in each.kind.choices]
            has_slashes = each.path == ("hp",) or isinstance(each.kind, Group)
            least = 10 if each.path == ("name",) else 6 if is_text(each) else 5 if has_slashes else 2
            return max(cell_len(self._label(each)), *labels, least)

        widths = [needs(each) for each in self.columns]
        texts = [n for n, each in enumerate(self.columns) if is_text(each)]
        spare = max(0, width - sum(widths) - len(widths))
        widths[0], spare = widths[0] + min(spare, 2), max(0, spare - 2)
        for_all = max(0, spare - 10 * len(texts)) // len(widths)
        for n in range(spare - for_all * len(widths)):
            widths[texts[n % len(texts)]] += 1
        return [cells + for_all for cells in widths]

    def draw(self, rows: list[Table], row: int, column: int, width: int) -> tuple[list[Content], list[list[Content]]]:
        """The header and the cells, with the cursor at `row` and `column`."""
        widths, known, self._drawn, drawn = self._widths(width), self._drawn, {}, []
        for n, each in enumerate(rows):
            cursor = column if n == row else None
            key = repr((each, cursor, widths, self.words().language))
            self._drawn[key] = known.get(key) or self._cells(each, cursor, widths)
            drawn.append(self._drawn[key])
        labels = zip(map(self._label, self.columns), widths, strict=True)
        return [text(f" {cell(label, cells)}", KEY) for label, cells in labels], drawn

    def _cells(self, row: Table, cursor: int | None, widths: list[int]) -> list[Content]:
        problems, implied, cells = self.problems(row), self.implied(row), []
        mark = text("▸", KEY) if cursor is not None else text("!" if self.unseen(problems) else " ", "bold $danger")
        for column, (each, width) in enumerate(zip(self.columns, widths, strict=True)):
            typed = each.text(row, self.words())
            # What is still to be typed in the row in hand is no mistake yet.
            to_come = cursor is not None and column >= cursor and not typed
            bad = bool(problem_at(problems, each)) and not to_come
            edge = text("│", "$frame") if column else mark
            if column == cursor:  # The field covers the value.
                cells.append(text("!", "bold $danger") if bad else edge)
            else:
                cells.append(join(edge, value_cell(typed, implied.get(each.path, ""), width, bad=bad)))
        return cells
