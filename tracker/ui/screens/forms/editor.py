"""A form with a cell for each of a table's fields."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from functools import partial
from typing import Any

from textual.content import Content
from textual.geometry import NULL_REGION, Region

from tracker.engine.fields import Field
from tracker.engine.message import Message, Refusal
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.tables import KeyPath, Table
from tracker.storage.unfinished import Unfinished
from tracker.ui.content import BLANK, DIM, KEY, cell, fit, join, link, ruled, text
from tracker.ui.keys import Key, KeyCommand
from tracker.ui.screens.forms import completing
from tracker.ui.screens.forms.cells import Cell, every_cell, problem_at, problems_of
from tracker.ui.screens.forms.field_groups import NOTES, arrange
from tracker.ui.screens.forms.form import Form, FormInput, value_cell, within
from tracker.ui.state import AppState
from tracker.ui.widgets import field
from tracker.ui.widgets.in_place import InPlace
from tracker.ui.widgets.lines import LazyLines, Lines
from tracker.ui.widgets.notes import Notes

Apply = Callable[[Table], object]

_PAGE = 18
"""How many cells Page Up and Page Down pass."""


def _with_changes(now: Any, typed: Any, before: Any) -> Any:
    """Only what was typed is laid over the table, since the fight may have gone on since the editor was opened."""
    if all(isinstance(each, dict) for each in (now, typed, before)):
        return {key: _with_changes(now.get(key), typed.get(key), before.get(key)) for key in now | typed}
    if all(isinstance(each, list) for each in (now, typed, before)) and len(now) == len(typed) == len(before):
        return list(map(_with_changes, now, typed, before))
    return now if typed == before else typed


class Editor(Form):
    topic, guide = "topic.editor", "guide.editor"
    label_style = DIM
    applies_unchanged = False
    """Whether Enter applies a table in which nothing was typed."""

    def __init__(self, state: AppState, rules: AnyRuleset, fields: Mapping[str, Field], table: Table, apply: Apply):
        super().__init__(state, rules)
        self.fields, self.apply, self.table, self.index = fields, apply, deepcopy(table), 0
        self.cells = list(every_cell(fields, self.table))
        self.original = deepcopy(self.table)
        self._completed: object = None
        self._checked: Table | None = None
        self._drawn: dict[int, tuple[object, Content]] = {}
        """A key changes one or two of a sheet's many cells, so the others are remembered."""
        self.problems: dict[KeyPath, Message] = {}
        self.implied: Table = {}
        """What the empty cells came to, the last time that the table was good."""
        self.regions: list[Region] = []
        """Where each cell's value was last drawn."""

    def read(self, table: Table) -> Table:
        """The table with its defaults filled in. Raises `BadSheet`."""
        raise NotImplementedError

    def lines(self, width: int) -> Sequence[Content]:
        raise NotImplementedError

    def label(self, each: Cell) -> str:
        raise NotImplementedError

    def offered(self, each: Cell) -> Sequence[str]:
        """The words that a cell takes, where they are known and it is not one of a few choices."""
        return ()

    def tab_stops(self) -> list[Cell]:
        return self.cells

    def neighbour(self, step: int) -> int:
        """The cell that Down (1) or Up (-1) goes to."""
        return self.index + step

    def gloss(self, word: str) -> str:
        """What an offered word means, if that is not plain."""
        return ""

    def before_applying(self, go_on: Callable[[], object]) -> None:
        """The table is good. Call `go_on`, now or after a question."""
        go_on()

    @property
    def here(self) -> tuple[Table, Cell]:
        return self.table, self.cells[self.index]

    @property
    def input(self) -> FormInput:
        return self.query_one(Notes) if self.here[1].path == NOTES else self.query_one(field.Field)

    def _list_cells(self) -> None:
        self.cells = list(every_cell(self.fields, self.table))

    def restore(self, contents: Unfinished) -> None:
        self.table = _with_changes(self.original, contents.tables[0], contents.tables[-1])
        self._list_cells()
        self.index = contents.cursor[0] % len(self.cells)

    def go(self, index: int) -> None:
        self._list_cells()
        self.index = index % len(self.cells)
        self.enter_cell()

    def navigate(self, key: Key) -> bool:
        self._list_cells()  # A shield that was switched on has brought its own.
        if key.name in ("tab", "shift+tab"):
            stops = self.tab_stops()
            place = stops.index(self.here[1]) + (1 if key.name == "tab" else -1)
            self.go(self.cells.index(stops[place % len(stops)]))
        elif key.name in ("down", "up"):
            self.go(self.neighbour(1 if key.name == "down" else -1))
        elif key.name in ("pagedown", "pageup"):
            self.go(max(0, min(len(self.cells) - 1, self.index + (_PAGE if key.name == "pagedown" else -_PAGE))))
        elif key.name == "enter":
            self.finish()
        elif key.name == "right" and (found := self._completions()):
            self._complete(found[0])
        else:
            return False
        return True

    def _completions(self) -> list[str]:
        """An old value is left alone, so that the arrow is safe to hold down."""
        widget, offered = self.input, self.offered(self.here[1])
        if not (offered and isinstance(widget, field.Field) and widget.cursor_at_end and not widget.all_selected):
            return []
        found = completing.candidates(widget.value, offered, stepping=self._stepping)
        return found if self.touched or not widget.value else []

    def _complete(self, word: str) -> None:
        self.input.set(completing.completed(self.input.value, word))
        self.edited(self.input)
        self._completed = self.index, self.input.value

    @property
    def _stepping(self) -> bool:
        return self._completed == (self.index, self.input.value)

    def clicked(self, kind: str, value: Any) -> None:
        if kind == "word":
            self._complete(value)
        else:
            self.go(value)

    def finish(self, then: Callable[[], object] = lambda: None) -> None:
        if problems := problems_of(self.read, self.table):
            self.go(next((i for i, each in enumerate(self.cells) if problem_at(problems, each)), self.index))
            raise Refusal(problem_at(problems, self.here[1]) or next(iter(problems.values())))

        def go_on() -> None:
            if self.changed or self.applies_unchanged:
                self.apply(self.table)
            self.close()
            then()

        self.before_applying(go_on)

    def ways_to_save(self, then: Callable[[], object]) -> list[tuple[str, Callable[[], object]]]:
        return [(self.words("menu.apply"), partial(self.finish, then))]

    def commands(self) -> list[KeyCommand]:
        bind = self.state.bind
        return [bind("form-undo", self.undo), bind("form-save", self.finish, self.words("menu.apply"))]

    # Drawing

    def fields_view(self) -> InPlace:
        return InPlace(Lines(id="fields"), lambda: next(iter(self.regions[self.index :]), NULL_REGION))

    def draw_cell(self, index: int, labels: int, width: int) -> Content:
        """A cell's label in `labels` columns, and its value in `width`."""
        each, current, words = self.cells[index], index == self.index, self.words
        bad = bool(problem_at(self.problems, each))
        look = each.path, repr((each.raw(self.table), each.raw(self.implied))), current, bad, labels, width, words
        if index not in self._drawn or self._drawn[index][0] != look:
            mark = text("! ", "bold $danger") if bad and current else text("▸ " if current else "  ", KEY)
            label = text(cell(self.label(each), labels - 2), KEY if current else self.label_style)
            value = value_cell(each.text(self.table, words), each.text(self.implied, words), width, bad=bad)
            self._drawn[index] = look, link(join(mark, label, value), "cell", index)
        return self._drawn[index][1]

    def in_columns(
        self,
        cells: Sequence[Cell],
        labels: int,
        width: int,
        group: Callable[[Cell], object],
        name: Callable[[Cell], str],
    ) -> LazyLines:
        """The cells under the heading of each `group`, which `name` gives for its first."""
        headings, self.regions = arrange(cells, labels, width, group)

        def draw(y: int) -> Content:
            if y in headings:
                return fit(ruled(text(name(headings[y]), "bold"), width, lead=0), width)
            in_line = ((index, region.width) for index, region in enumerate(self.regions) if region.y == y)
            return join(*(self.draw_cell(index, labels, room) for index, room in in_line), gap=" ")

        return LazyLines(max(region.y for region in self.regions) + 1, draw)

    def repaint(self) -> None:
        self._list_cells()
        if self._checked != self.table:
            self._checked, self.problems = deepcopy(self.table), problems_of(self.check, self.table)
        super().repaint()

    def check(self, table: Table) -> None:
        self.implied = self.read(table)

    def show(self) -> None:
        here, problem = self.here[1], problem_at(self.problems, self.here[1])
        view = self.query_one("#fields", Lines)
        view.show(self.lines)
        notes_beneath = self.has_class("-narrow") and self.query(Notes)
        self.shrink_to(len(view.lines) + (8 if notes_beneath else 0))
        self.show_cell(here.text(self.implied, self.words), problem)
        self.query_one(InPlace).follow()
        explain = partial(self.explain, self.label(here), self.about_cell("about-field"), problem)
        self.query_one("#explanation", Lines).show(partial(self._with_offers, explain))

    def _with_offers(self, explain: Callable[[int], list[Content]], width: int) -> list[Content]:
        """The words that the cell takes have at least the last line."""
        room = max(2, self.query_one("#explanation").size.height)
        if not (offered := self.offered(self.here[1])):
            return within(explain(width), room, width)
        offers = completing.offer_lines(self._completions(), offered, width, self.gloss)
        return within([*within(explain(width), room - 1, width), *offers], room, width)

    def status(self) -> Content:
        if bad := tuple(self.label(each) for each in self.cells if problem_at(self.problems, each)):
            return text(self.words("form.problems-in", fields=bad[:3]), "bold $danger")
        return text(self.words("form.problems", n=len(self.problems)), "bold $danger") if self.problems else BLANK

    def hints(self) -> list[Content]:
        return [self.hint("enter", "apply"), self.hint("tab", "next"), self.hint("escape", "cancel")]
