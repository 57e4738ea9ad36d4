"""The quick-entry grid: a row for each combatant."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Any

from tracker.engine import limits
from tracker.engine.fields import Field, Name
from tracker.engine.message import Message, Refusal
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.tables import (
    NewCombatant,
    Table,
    is_blank,
    read_sheet,
    read_table,
    sheet_fields,
    write_table,
)
from tracker.engine.sheets.tables import Path as KeyPath
from tracker.storage.disk.paths import free_name
from tracker.storage.disk.writing import write_atomically
from tracker.storage.encounters import Encounter, encounter_text, newcomer_sheet
from tracker.storage.errors import BadFile
from tracker.storage.library import Library
from tracker.ui.desk import Desk
from tracker.ui.keys import Binding, Key
from tracker.ui.lines import Line
from tracker.ui.page import Section
from tracker.ui.pages import grid_view
from tracker.ui.pages.cells import Cell, cell_at, problem_at, problems_of
from tracker.ui.pages.dialogs import ask_where_to_save
from tracker.ui.pages.editor import rulings_editor, sheet_editor
from tracker.ui.pages.form import Form
from tracker.ui.pages.library import matching
from tracker.ui.pages.reading import tell_left_out

TITLE = Cell(("title",), Field("title", "title", Name()))
TITLE_ROW = -1


def new_encounter(desk: Desk, rules: AnyRuleset, begin: Callable[[Encounter], object]) -> "Grid":
    return Grid(desk, rules, [{}], begin, whole=True)


def newcomers(
    desk: Desk, rules: AnyRuleset, first: Table, add_combatants: Callable[[Sequence[NewCombatant]], object]
) -> "Grid":
    grid = Grid(desk, rules, [first], lambda encounter: add_combatants(encounter.newcomers), whole=False)
    if first["name"]:
        grid.go(0, 3)
    return grid


def _is_empty(value: object) -> bool:
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else None
    return is_blank(value) if parts is None else all(map(_is_empty, parts))


def _imported(text: str, rules: AnyRuleset) -> tuple[str, list[Table], list[Message]]:
    """A roster comes in with its bad cells too, to be mended in the grid."""
    from tracker.importers import pasted as importers

    try:
        encounter = importers.import_text(text, rules.name)
    except BadFile as bad:
        try:
            return importers.roster_tables(text, rules)
        except BadFile:
            raise bad from None
    return encounter.title, [newcomer_sheet(rules, r) for r in encounter.under(rules).newcomers], encounter.warnings


class Grid(Form):
    def __init__(
        self, desk: Desk, rules: AnyRuleset, rows: list[Table], done: Callable[[Encounter], object], *, whole: bool
    ) -> None:
        """A `whole` encounter has a title and rulings too."""
        super().__init__(desk)
        self.rules, self.ruleset, self.rows, self.done, self.whole = rules, rules.name, rows, done, whole
        self.columns = [cell_at(sheet_fields(rules), key) for key in ("name", "count", "pc", *rules.quick_fields)]
        self.head: Table = {}
        self.rulings = write_table(rules.rulings_type(), whole=True)
        library = Library(desk.words.language)
        self.library = library.sheets(rules)
        desk.warn(*library.take_warnings())
        self.row = self.column = self.suggestion = 0
        self.enter_cell()

    @property
    def here(self) -> tuple[Table, Cell]:
        return (self.head, TITLE) if self.row == TITLE_ROW else (self.rows[self.row], self.columns[self.column])

    def contents(self) -> Any:
        return self.rows, self.head, self.rulings, self.row, self.column

    def restore(self, contents: Any) -> None:
        self.rows, self.head, self.rulings, self.row, self.column = contents

    def sheet(self, row: Table) -> Table:
        """A row as a sheet. The grid has no column for a weapon's name, and leaves a weapon out if nothing is typed."""
        weapons = [w for w in row.get("weapon", ()) if not _is_empty(w)]
        return row | {"weapon": [w if w.get("name") else w | {"name": self._weapon_name(row)} for w in weapons]}

    def _weapon_name(self, row: Table) -> str:
        """Its kind, where the grid has a column for that."""
        kinds = (each.text(row, self.words) for each in self.columns if each.path[0] == "weapon" and each.kind.choices)
        return next(filter(None, kinds), self.words("field.weapon"))[: limits.NAME_LENGTH].capitalize()

    def problems(self, row: Table) -> dict[KeyPath, Message]:
        return {} if _is_empty(row) else problems_of(partial(read_sheet, self.rules), self.sheet(row))

    @property
    def suggestions(self) -> list[Table]:
        typing_name = self.row != TITLE_ROW and self.column == 0 and not self.field.replacing
        return matching(self.library, self.field.text) if typing_name and self.field.text.strip() else []

    # Keys

    def go(self, row: int, column: int) -> None:
        self.row = max(TITLE_ROW if self.whole else 0, min(row, len(self.rows), limits.COMBATANTS - 1))
        if self.row == len(self.rows):
            if _is_empty(self.rows[-1]):
                self.row -= 1
            else:
                self.rows.append({})
        self.column, self.suggestion = column, 0
        self.enter_cell()

    def press(self, key: Key) -> bool:
        suggestions, at_end = self.suggestions, self.field.caret == len(self.field.text)
        if key.name in ("tab", "shift+tab") or (key.name == "right" and at_end and not suggestions):
            place = self.row * len(self.columns) + self.column + (-1 if key.name == "shift+tab" else 1)
            self.go(*((0, 0) if self.row == TITLE_ROW else divmod(max(place, -self.whole), len(self.columns))))
        elif key.name == "left" and (self.field.replacing or not self.field.text):
            self.go(self.row, max(0, self.column - 1))
        elif key.name == "right" and at_end:
            self.complete(suggestions[self.suggestion % len(suggestions)])
        elif key.name in ("up", "down"):
            step = 1 if key.name == "down" else -1
            if len(suggestions) > 1:
                self.suggestion = (self.suggestion + step) % len(suggestions)
            else:
                self.go(self.row + step, self.column)
        elif key.name == "enter":
            if self.row == len(self.rows) - 1 and _is_empty(self.rows[-1]):
                self._finish()
            else:
                self.go(self.row + 1, 0)
        elif key.name == "escape":
            self.before_leaving(partial(self.desk.close, self))
        else:
            return self.type(key)
        return True

    def complete(self, sheet: Table) -> None:
        kept = {key: value for key, value in self.rows[self.row].items() if key in ("count", "hidden") and value}
        self.will_change()
        self.rows[self.row] = deepcopy(sheet) | kept
        self.go(self.row, 1)

    def paste(self, text: str) -> None:
        """A table with a header, or another tool's sheets, become rows. Bare cells fill the grid from the cursor."""
        from tracker.importers import pasted as importers

        if importers.is_importable(text):
            self._take_in(*_imported(text, self.rules))
        elif self.row == TITLE_ROW or not any(mark in text.strip("\n") for mark in "\t\n"):
            super().paste(text)
        else:
            lines = importers.split_rows(text)
            if self.row + len(lines) > limits.COMBATANTS:
                raise Refusal(limits.TOO_MANY)
            room = len(self.columns) - self.column
            if any(value.strip() for line in lines for value in line[room:]):
                raise Refusal("paste-too-wide", most=room)
            self.will_change()
            self.rows += [{} for _ in range(self.row + len(lines) - len(self.rows))]
            for row, line in zip(self.rows[self.row :], lines, strict=False):
                for each, value in zip(self.columns[self.column :], line, strict=False):
                    each.put(row, value, self.words)
            self.go(self.row + len(lines), 0)

    def _take_in(self, title: str, tables: list[Table], warnings: list[Message]) -> None:
        rows = [row for row in self.rows if not _is_empty(row)] + tables
        if len(rows) > limits.COMBATANTS:
            raise Refusal(limits.TOO_MANY)
        self.will_change()
        self.rows = rows or [{}]
        self.head["title"] = self.head.get("title") or title
        self.go(len(self.rows), 0)
        tell_left_out(self.desk, warnings, self.ruleset)

    # Commands

    def encounter(self) -> Encounter:
        """Refuses, with the cursor on the first bad cell, unless every row is good."""
        for index, row in enumerate(self.rows):
            if problems := self.problems(row):
                column = next((i for i, each in enumerate(self.columns) if problem_at(problems, each)), None)
                self.go(index, column or 0)
                raise Refusal(
                    next(iter(problems.values()))
                    if column is None
                    else problem_at(problems, self.columns[column]) or "empty"
                )
        newcomers = [read_sheet(self.rules, self.sheet(row)) for row in self.rows if not _is_empty(row)]
        if not newcomers:
            raise Refusal("nobody-here")
        title = self.words("grid.untitled") if is_blank(self.head.get("title")) else Name().read(self.head["title"])
        encounter = Encounter(self.rules, title, newcomers, read_table(self.rules.rulings_type, self.rulings))
        encounter.fight()
        return encounter

    def _finish(self, then: Callable[[], object] = lambda: None) -> None:
        self.done(self.encounter())
        self.desk.close(self)
        then()

    def _save(self, then: Callable[[], object] = lambda: None) -> None:
        encounter = self.encounter()
        sheets = [newcomer_sheet(self.rules, newcomer) for newcomer in encounter.newcomers]

        def write(path: Path) -> None:
            write_atomically(path, encounter_text(self.rules, encounter.title, sheets, encounter.rulings).encode())
            self.changed = False

        ask_where_to_save(self.desk, self.words("menu.save-encounter"), free_name(Path(), encounter.title), write, then)

    def ways_to_save(self, then: Callable[[], object]) -> list[tuple[str, Callable[[], object]]]:
        add = [] if self.whole else [(self.words("hint.add"), partial(self._finish, then))]
        return [*add, (self.words("menu.save-encounter"), partial(self._save, then))]

    def _edit_sheet(self) -> None:
        index = max(0, self.row)

        def apply(table: Table) -> None:
            self.will_change()
            self.rows[index] = table
            self.enter_cell()

        self.desk.open(sheet_editor(self.desk, self.rules, self.sheet(self.rows[index]), apply))

    def _edit_rulings(self) -> None:
        def apply(table: Table) -> None:
            self.will_change()
            self.rulings = table

        self.desk.open(rulings_editor(self.desk, self.rules, self.rulings, apply))

    def _remove_row(self) -> None:
        if self.row != TITLE_ROW:
            self.enter_cell()
            self.will_change()
            self.rows = self.rows[: self.row] + self.rows[self.row + 1 :] or [{}]
            self.go(min(self.row, len(self.rows) - 1), self.column)

    def bindings(self) -> list[Binding]:
        bind = self.desk.bind
        return [
            bind("form-done", self._finish, self.words("grid.fight" if self.whole else "hint.add")),
            bind("form-sheet", self._edit_sheet),
            bind("form-save", self._save),
            *[bind("form-rulings", self._edit_rulings)] * bool(self.whole and self.rulings),
            bind("form-remove", self._remove_row, self.words("grid.remove-row")),
            bind("form-undo", self.undo),
        ]

    def help(self) -> list[Section]:
        return [(self.words("topic.grid"), [self.words("guide.grid")])]

    def draw(self, width: int, height: int) -> list[Line]:
        return grid_view.draw(self, width, height)
