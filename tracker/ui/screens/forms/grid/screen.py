"""The grid's screen: moving the cursor, its commands, and what it shows."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Any

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.geometry import Region
from textual.widget import Widget

from tracker.engine import limits
from tracker.engine.fields import Field, Name
from tracker.engine.house.declared import HouseRules
from tracker.engine.message import Refusal
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.tables import NewCombatant, Table, is_blank, read_sheet, read_table, write_table
from tracker.engine.words import narrow
from tracker.importers.pasted import is_importable
from tracker.storage.disk.paths import free_name
from tracker.storage.disk.writing import write_atomically
from tracker.storage.encounters import Encounter
from tracker.storage.unfinished import FormKind, Unfinished
from tracker.text.terminal import inert
from tracker.ui.content import BLANK, DIM, KEY, join, link, text, wrap
from tracker.ui.keys import Key, KeyCommand
from tracker.ui.screens.dialogs.basic import ask_where_to_save
from tracker.ui.screens.dialogs.search_menus import Choice, SearchMenu
from tracker.ui.screens.forms.cells import Cell, problem_at
from tracker.ui.screens.forms.editor import Editor
from tracker.ui.screens.forms.form import Form, within
from tracker.ui.screens.forms.grid.pasting import bare_cells, fill_in, read_pasted, rows_of
from tracker.ui.screens.forms.grid.rows import FIRST_COLUMNS, GridRows, is_empty
from tracker.ui.screens.forms.grid.suggestions import Suggestions, naming_key
from tracker.ui.screens.forms.house.of_grid import GridBook
from tracker.ui.screens.forms.house.rule_list import RuleList
from tracker.ui.screens.forms.rulings import rulings_editor
from tracker.ui.screens.forms.sheet_editor import SheetEditor
from tracker.ui.screens.import_review import bring_in
from tracker.ui.session.game import game_in_play
from tracker.ui.state import AppState
from tracker.ui.widgets import field
from tracker.ui.widgets.in_place import CellTable, InPlace
from tracker.ui.widgets.lines import Lines
from tracker.ui.widgets.preview import Preview

TITLE = Cell(("title",), Field("title", "title", Name()))
TITLE_ROW = -1
_EXPLANATION_ROWS = 4
_TYPED_FIRST = ("name", "count", "hidden")
AddCombatants = Callable[[Sequence[NewCombatant], HouseRules], object]


def encounter_grid(state: AppState, rules: AnyRuleset, begin: Callable[[Encounter], object]) -> "GridScreen":
    return GridScreen(state, rules, [{}], begin, whole=True)


def newcomers_grid(state: AppState, rules: AnyRuleset, first: Table, add_combatants: AddCombatants) -> "GridScreen":
    grid = GridScreen(state, rules, [first], lambda made: add_combatants(made.newcomers, made.house), whole=False)
    if game := game_in_play(state):
        grid.book.of_session = game.fight.house
    grid.column = len(FIRST_COLUMNS) if first.get("name") else 0
    return grid


class GridScreen(Form):
    topic, guide = "topic.grid", "guide.grid"
    done_label, untitled = "grid.fight", "grid.untitled"
    """The catalogue's keys for finishing a whole encounter, and for the title of one that is given none."""
    may_be_empty = False

    def __init__(
        self, state: AppState, rules: AnyRuleset, rows: list[Table], done: Callable[[Encounter], object], *, whole: bool
    ) -> None:
        """A `whole` encounter has a title and rulings too."""
        super().__init__(state, rules)
        self.rows, self.done, self.whole = rows, done, whole
        self.reader = GridRows(rules, lambda: self.words)
        self.columns = self.reader.columns
        self._top_row = TITLE_ROW if whole else 0
        self.head: Table = {}
        self.rulings = write_table(rules.new_rulings(), whole=True)
        self.suggestions = Suggestions(state, rules)
        self.book = GridBook(state, rules, self.new_undo_step, self._open_over)
        self.row = self.column = 0

    def compose_body(self) -> ComposeResult:
        if self.whole:
            with Horizontal(id="title-row"):
                yield Lines(id="title-label")
                yield field.Field(id="title")
        with Horizontal(id="body"):
            yield InPlace(CellTable(), self._locate, header=1)
            yield Preview()
        explanation = Lines(id="explanation")
        explanation.styles.height = _EXPLANATION_ROWS
        yield explanation

    @property
    def here(self) -> tuple[Table, Cell]:
        return (self.head, TITLE) if self.row == TITLE_ROW else (self.rows[self.row], self.columns[self.column])

    @property
    def input(self) -> field.Field:
        return self.query_one("#title" if self.row == TITLE_ROW else "InPlace Field", field.Field)

    def follow_focus(self, widget: Widget) -> None:
        self.go(TITLE_ROW if widget.id == "title" else 0, 0)

    def contents(self) -> Unfinished:
        label = self.head.get("title") or ", ".join(str(row["name"]) for row in self.rows[:4] if row.get("name"))
        kind: FormKind = "encounter" if self.whole else "newcomers"
        cursor, house = (self.row, self.column), self.book.tables()
        return Unfinished(kind, self.rules.name, label, self.rows, cursor, self.head, self.rulings, house=house)

    def restore(self, contents: Unfinished) -> None:
        self.rows, self.head, self.rulings = contents.tables, contents.head, contents.rulings
        self.book.restore(contents.house)
        self.row = max(self._top_row, min(contents.cursor[0], len(self.rows) - 1))
        self.column = contents.cursor[1] % len(self.columns)

    def _suggest(self) -> Table | None:
        typing_name = self.row != TITLE_ROW and self.column == 0 and not self.input.all_selected
        self.suggestions.look_for(self.input.value if typing_name else "")
        return self.suggestions.chosen

    # Keys

    def go(self, row: int, column: int) -> None:
        self.row = max(self._top_row, min(row, len(self.rows), limits.COMBATANTS - 1))
        if self.row == len(self.rows):
            if is_empty(self.rows[-1]):
                self.row -= 1
            else:
                self.rows.append({})
        self.column, self.suggestions.index = column, 0
        self.enter_cell()

    def navigate(self, key: Key) -> bool:
        suggested, at_end = self._suggest(), self.input.cursor_position == len(self.input.value)
        if key.name in ("tab", "shift+tab") or (key.name == "right" and at_end and not suggested):
            # Tab passes the weapon's name by, or the next combatant's name would be typed into it out of habit.
            across = len(self.columns) if key.name == "right" else max(self.reader.tab_stops, self.column + 1)
            place = self.row * across + self.column + (-1 if key.name == "shift+tab" else 1)
            self.go(*((0, 0) if self.row == TITLE_ROW else divmod(max(place, self._top_row), across)))
        elif key.name == "left" and (self.input.all_selected or not self.input.value):
            self.go(self.row, max(0, self.column - 1))
        elif key.name == "right" and at_end and suggested:
            self.complete(suggested)
        elif key.name in ("up", "down"):
            step = 1 if key.name == "down" else -1
            if len(self.suggestions.found) > 1:
                self.suggestions.index += step
            else:
                self.go(self.row + step, self.column)
        elif key.name == "enter":
            if self.row == len(self.rows) - 1 and is_empty(self.rows[-1]):
                self.finish()
            else:
                self.go(self.row + 1, 0)
        else:
            return False
        return True

    def edited(self, widget: Widget) -> None:
        """Full-width digits would not fit their column."""
        typed = self.input.value
        if self.here[1].holds_figures and narrow(typed) != typed and self.input.cursor_at_end:
            self.input.set(narrow(typed))
        super().edited(widget)

    def clicked(self, kind: str, value: Any) -> None:
        if kind == "cell":
            self.go(*value)
        elif self._suggest() and value < len(self.suggestions.found):
            self.complete(self.suggestions.found[value])

    def complete(self, sheet: Table) -> None:
        kept = {key: value for key, value in self.rows[self.row].items() if key in ("count", "hidden") and value}
        self.will_change()
        self.rows[self.row] = deepcopy(sheet) | kept
        self.go(self.row, 1)

    def paste(self, text: str) -> None:
        """A table with a header, or another tool's sheets, become rows. Bare cells fill the grid from the cursor."""
        if is_importable(text):
            read = partial(read_pasted, text, self.rules)
            bring_in(self.state, read, self._take_in, ask_party=False, take_back=self.undo)
        elif self.row == TITLE_ROW or not any(mark in text.strip("\n") for mark in "\t\n"):
            super().paste(text)
        else:
            lines = bare_cells(text, limits.COMBATANTS - self.row, len(self.columns) - self.column)
            self.will_change()
            fill_in(self.rows, self.row, self.columns[self.column :], lines, self.words)
            self.go(self.row + len(lines), 0)

    def _take_in(self, encounter: Encounter, again: bool) -> None:
        if again:
            self.undo()
        rows = [row for row in self.rows if not is_empty(row)] + rows_of(encounter)
        if len(rows) > limits.COMBATANTS:
            raise Refusal(limits.TOO_MANY)
        self.new_undo_step()
        self.rows = rows or [{}]
        self.book.take_in(encounter.house)
        self.head["title"] = self.head.get("title") or encounter.title
        self.go(len(self.rows), 0)

    # Commands

    def encounter(self) -> Encounter:
        """Refuses, with the cursor on the first bad cell, unless every row is good."""
        for index, row in enumerate(self.rows):
            if found := self.reader.first_problem(row):
                self.go(index, found[0])
                raise Refusal(found[1])
        newcomers = [read_sheet(self.rules, self.reader.sheet(row)) for row in self.rows if not is_empty(row)]
        if not (newcomers or self.may_be_empty):
            raise Refusal("nobody-here")
        title = self.words(self.untitled) if is_blank(self.head.get("title")) else Name().read(self.head["title"])
        encounter = Encounter(self.rules, title, newcomers, read_table(self.rules.rulings_type, self.rulings))
        encounter.house = self.book.needed_with(newcomers)
        encounter.fight()
        return encounter

    def finish(self, then: Callable[[], object] = lambda: None) -> None:
        self.done(self.encounter())
        self.close()
        then()

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        encounter = self.encounter()

        def write(path: Path) -> None:
            write_atomically(path, encounter.text().encode())
            self.changed = False

        ask_where_to_save(
            self.state, self.words("menu.save-encounter"), free_name(Path(), encounter.title), write, then
        )

    def ways_to_save(self, then: Callable[[], object]) -> list[tuple[str, Callable[[], object]]]:
        add = [] if self.whole else [(self.words("hint.add"), partial(self.finish, then))]
        return [*add, (self.words("menu.save-encounter"), partial(self.save, then))]

    def edit_sheet(self) -> Editor:
        index = max(0, self.row)

        def apply(table: Table) -> None:
            self.will_change()
            self.rows[index] = table
            self.enter_cell()

        sheet = self.reader.sheet(self.rows[index])
        return self._open_over(SheetEditor(self.state, self.rules, sheet, apply, self.book.known))

    def edit_rulings(self) -> Editor:
        def apply(table: Table) -> None:
            self.will_change()
            self.rulings = table

        return self._open_over(rulings_editor(self.state, self.rules, self.rulings, apply))

    def _open_over(self, editor: Editor) -> Editor:
        self.editor, editor.keeps_itself = editor, False
        self.state.open(editor)
        return editor

    def _browse(self) -> None:
        """The sheet that is chosen fills the row in hand if that has no more than a name, and otherwise a new one."""

        def chosen(sheet: Table) -> None:
            self.row = max(0, self.row)
            if not is_empty({key: value for key, value in self.rows[self.row].items() if key not in _TYPED_FIRST}):
                if len(self.rows) >= limits.COMBATANTS:
                    raise Refusal(limits.TOO_MANY)
                self.go(len(self.rows), 0)
            self.complete(sheet)

        sheets = self.suggestions.listed
        choices = [Choice(each, each["name"], " ".join(each.get("notes", "").split())) for each in sheets]
        self.state.open(SearchMenu(self.state, self.words("topic.library"), choices, chosen))

    def _browse_command(self) -> KeyCommand:
        return self.state.bind("form-jump", self._browse, self.words("topic.library"))

    def _remove_row(self) -> None:
        if self.row != TITLE_ROW:
            self.new_undo_step()
            self.rows = self.rows[: self.row] + self.rows[self.row + 1 :] or [{}]
            self.go(min(self.row, len(self.rows) - 1), self.column)

    def commands(self) -> list[KeyCommand]:
        bind = self.state.bind
        return [
            bind("form-done", self.finish, self.words(self.done_label if self.whole else "hint.add")),
            bind("form-sheet", self.edit_sheet),
            self._browse_command(),
            bind("form-save", self.save),
            *([bind("form-rulings", self.edit_rulings)] if self.whole and self.rulings else []),
            *([bind("house-rules", lambda: self.state.open(RuleList(self.book)))] if self.whole else []),
            bind("form-remove", self._remove_row, self.words("grid.remove-row")),
            bind("form-undo", self.undo),
        ]

    # Drawing

    def _locate(self) -> Region:
        return self.query_one(CellTable).region_of(self.row, self.column)

    def show(self) -> None:
        words, here, suggested = self.words, self.here[1], self._suggest()
        if self.whole:
            self.query_one("#title-label", Lines).show(lambda width: [text(words("grid.title"), DIM)])
            title = self.query_one("#title", field.Field)
            title.placeholder = words(self.untitled)
            if self.row != TITLE_ROW:
                title.set(inert(self.head.get("title") or ""))
        cells, row = self.query_one(CellTable), self.rows[max(0, self.row)]
        width = cells.size.width - (1 if len(self.rows) >= cells.size.height else 0)  # For a scrollbar.
        cells.fill(*self.reader.draw(self.rows, self.row, self.column, width))
        if self.row != TITLE_ROW:
            self.show_cell(self.reader.implied(row).get(here.path, ""), problem_at(self.reader.problems(row), here))
        self.shrink_to(len(self.rows) + 3)
        self.query_one(InPlace).follow()
        self.query_one(Preview).show_sheet(words, self.rules, self.reader.combatant(suggested or row))
        beneath = partial(self.suggestions.lines, words) if suggested else self._explanation
        self.query_one("#explanation", Lines).show(lambda width: within(beneath(width), _EXPLANATION_ROWS, width))

    def _explanation(self, width: int) -> list[Content]:
        words, (table, here) = self.words, self.here
        name = words("grid.title") if self.row == TITLE_ROW else " ".join(words(f"field.{key}") for key in here.keys)
        if 0 < self.row == len(self.rows) - 1 and is_empty(table):
            name, about = "", words("grid.enter-again")
        else:
            about = self.about_cell("about-column", "about-field")
        lines = self.explain(name, about, self.reader.nearest_problem(self.rows, table, here), width)
        advice = wrap(self._advice(), width)
        return [*within(lines, max(1, _EXPLANATION_ROWS - len(advice)), width), *advice]

    @property
    def _before_weapon_name(self) -> bool:
        return self.row != TITLE_ROW and self.column + 1 == self.reader.tab_stops < len(self.columns)

    def _advice(self) -> Content:
        """The last line: a key that the GM could not guess, or else what the row's attack comes to."""
        if self.row == TITLE_ROW:
            return BLANK
        if self._before_weapon_name:
            return naming_key(self.words, "grid.to-weapon-name", "→")
        if self.column == 0 and (key := self._browse_command().shown_key):
            unmatched = self.touched and self.input.value.strip()
            return naming_key(self.words, "grid.no-match" if unmatched else "grid.browse", key)
        return text(self.reader.attack_in_play(self.rows[self.row]), DIM)

    def heading(self) -> Content:
        ruleset = text(f" · {self.words(f'ruleset.{self.ruleset}')}", DIM)
        return join(text(self.words(self.topic if self.whole else "command.add"), "bold"), ruleset)

    def hints(self) -> list[Content]:
        moves = [self.hint("tab", "next"), self.hint("enter", "next-row")]
        if self._before_weapon_name:
            naming = link(join(text("→ ", KEY), self.words("grid.name-weapon")), "key", "right")
            return [naming, self.hint("tab", "next-row"), *self.command_hints("form-done", "menu")]
        return [*moves, *self.command_hints("form-done", "form-sheet", "menu")]
