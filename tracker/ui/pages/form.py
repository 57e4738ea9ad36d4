"""What the grid and the editor share: a cell being typed in, and not losing what was typed."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

from tracker.engine.message import Refusal
from tracker.engine.sheets.tables import Table
from tracker.ui.desk import Desk
from tracker.ui.field import TextField
from tracker.ui.keys import Key
from tracker.ui.lines import Line, Span, cell, fit, toned
from tracker.ui.page import Page
from tracker.ui.pages.cells import Cell, choice_label
from tracker.ui.pages.dialogs import UnsavedMenu

_UNDOS = 200


class Form(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.field = TextField()
        self.changed = False
        self._past: list[Any] = []
        self._touched = False

    def contents(self) -> Any:
        """All that has been typed, and where the cursor is."""
        raise NotImplementedError

    def restore(self, contents: Any) -> None:
        raise NotImplementedError

    def will_change(self) -> None:
        """What is typed in one visit to a cell is one step to undo."""
        if not self._touched:
            self._past = [*self._past[-_UNDOS:], deepcopy(self.contents())]
        self.changed = self._touched = True

    def undo(self) -> None:
        if not self._past:
            raise Refusal("nothing-to-undo")
        self.restore(self._past.pop())
        self.enter_cell()

    @property
    def here(self) -> tuple[Table, Cell]:
        """The cell that has the cursor, and the table that it is in."""
        raise NotImplementedError

    def enter_cell(self) -> None:
        table, here = self.here
        self.field, self._touched = TextField(here.text(table, self.words), replacing=True), False

    def type(self, key: Key) -> bool:
        """Every key goes straight into the table, so there is never anything left to commit."""
        table, here = self.here
        before = self.field.text
        if key.name == "space" and here.kind.choices:
            self.will_change()
            here.next_choice(table, self.words)
            self.enter_cell()
        elif not self.field.press(key):
            return False
        elif self.field.text != before:
            self.typed()
        return True

    def typed(self) -> None:
        table, here = self.here
        self.will_change()
        here.put(table, self.field.text, self.words)

    def paste(self, text: str) -> None:
        self.field.insert(text.strip())
        self.typed()

    def ways_to_save(self, then: Callable[[], object]) -> list[tuple[str, Callable[[], object]]]:
        raise NotImplementedError

    def before_leaving(self, leave: Callable[[], object]) -> None:
        if not self.changed:
            leave()
            return
        words = self.words
        options = [
            *self.ways_to_save(leave),
            (words("menu.keep-editing"), lambda: None),
            (words("menu.discard"), leave),
        ]
        self.desk.open(UnsavedMenu(self.desk, words("title.unsaved"), options))

    def draw_cell(self, table: Table, each: Cell, width: int, *, current: bool, bad: bool, implied: str = "") -> Line:
        """A bad value has a mark as well as a colour. What an empty cell would come to is shown dimly."""
        mark, text = [Span("!", "danger badge")] * bad, each.text(table, self.words)
        if current:
            ghost = [Span(cell(implied, max(0, width - 2)).rstrip(), "dim")] if not self.field.text else []
            return [*toned(fit([*self.field.draw(width - bad, "bold"), *ghost], width - bad), "selected"), *mark]
        return [
            Span(cell((text or implied).replace("\n", "¶"), width - bad), "danger" if bad else "" if text else "dim"),
            *mark,
        ]

    def about_cell(self) -> str:
        """What the current cell takes."""
        here, words = self.here[1], self.words
        if here.kind.choices:
            return words("form.choices", among=tuple(choice_label(words, word) for word in here.kind.choices))
        key = "-".join(step for step in here.path if isinstance(step, str))
        return words(f"about-field.{key}") if words.has(f"about-field.{key}") else ""
