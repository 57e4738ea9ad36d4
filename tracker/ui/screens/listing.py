"""A list to pick from, which may have a field over it to narrow it down."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, TypeVar

from textual.app import ComposeResult
from textual.content import Content
from textual.widget import Widget
from textual.widgets import OptionList

from tracker.engine.words import fold
from tracker.ui import editing
from tracker.ui.content import DIM, cell, join, text
from tracker.ui.keys import Key
from tracker.ui.screens.base import BaseScreen
from tracker.ui.screens.dialogs import Dialog
from tracker.ui.state import AppState
from tracker.ui.widgets.field import Field
from tracker.ui.widgets.lists import ListRow, MarkedList

T = TypeVar("T")


class ListScreen(BaseScreen, Generic[T]):
    """A subclass composes a `MarkedList`, and gives `refill`, `line` and `take`."""

    items: Sequence[T] = ()
    index = 0
    _places: list[int]
    """The row of each item, since headings take rows too."""
    _listed_for: tuple[str, str]
    """What was typed, and the language."""

    @property
    def current(self) -> T | None:
        return self.items[self.index] if self.items else None

    @property
    def typed(self) -> str:
        return next((field.value for field in self.query(Field)), "")

    def refill(self) -> None:
        """Call `list_items`, for what is typed."""
        raise NotImplementedError

    def line(self, item: T, width: int) -> Content:
        raise NotImplementedError

    def take(self, item: T) -> None:
        raise NotImplementedError

    def group(self, item: T) -> str:
        """The heading that an item stands under."""
        return ""

    def list_items(self, items: Sequence[T], index: int = 0) -> None:
        self.items, self.index, self._places = items, max(0, min(index, len(items) - 1)), []
        self._listed_for = self.typed, self.words.language
        rows: list[ListRow] = []
        headings, last = list[int](), ""
        for item in items:
            if (group := self.group(item)) != last:
                above = [text(""), text(f" {group}", "bold")][0 if rows else 1 :]
                headings += range(len(rows), len(rows) + len(above))
                rows, last = rows + above, group
            self._places.append(len(rows))
            rows.append(partial(self.line, item))
        self.query_one(MarkedList).fill(rows, self._places[self.index] if items else 0, headings=headings)

    def prepare(self) -> None:
        self.query_one(MarkedList).can_focus = False
        self.set_focus(next(iter(self.query(Field)), None))
        self.refill()

    def edited(self, widget: Widget) -> None:
        if self.typed != self._listed_for[0]:
            self.refill()

    def repaint(self) -> None:
        if self.words.language != self._listed_for[1]:
            self.list_items(self.items, self.index)
        super().repaint()

    def press(self, key: Key) -> bool:
        options = self.query_one(MarkedList)
        if key.name == "enter" and self.items:
            self.take(self.items[self.index])
        elif key.name in ("up", "down", "pageup", "pagedown", *(() if self.focused else ("home", "end"))):
            if self.items:
                editing.feed(options, key)
                # A page up from near the top finds only a heading.
                options.highlighted = max(options.highlighted or 0, self._places[0])
                self.index = self._places.index(options.highlighted)
                if not self.index:
                    options.scroll_home(animate=False, immediate=True)
        else:
            return super().press(key)
        return True

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_index in self._places:
            self.perform(partial(self.click_item, self._places.index(event.option_index)))

    def click_item(self, index: int) -> None:
        """The first click selects, so that the details can be read, and the second takes."""
        again, self.index = index == self.index, min(index, len(self.items) - 1)
        if again:
            self.take(self.items[index])


class Choice(Generic[T]):
    def __init__(self, value: T, label: str, remark: str = "", also: Sequence[str] = ()) -> None:
        """It is found by its label, by the remark beside that, and by the words in `also`."""
        self.value, self.label, self.remark, self.names = value, label, remark, [*map(fold, (label, *also))]

    def distance(self, typed: str) -> int | None:
        """The lowest is the best match."""
        wanted, whole = fold(typed), fold(f"{self.remark} {self.label}")
        tests = (
            wanted == self.names[0],
            wanted in self.names,
            any(name.startswith(wanted) for name in self.names),
            all(any(part in name for name in (whole, *self.names)) for part in map(fold, typed.split())),
        )
        return tests.index(True) if any(tests) else None


class SearchMenu(Dialog, ListScreen[Choice[T]]):
    """A long menu, narrowed by typing a few letters."""

    def __init__(self, state: AppState, caption: str, choices: list[Choice[T]], chosen: Callable[[T], object]) -> None:
        super().__init__(state, caption)
        self.choices, self.chosen = choices, chosen

    def compose_body(self) -> ComposeResult:
        yield Field()
        yield MarkedList()

    def press(self, key: Key) -> bool:
        return super().press(key) or ListScreen.press(self, key)

    def refill(self) -> None:
        typed = self.typed
        found = [choice for choice in self.choices if choice.distance(typed) is not None]
        self.list_items(sorted(found, key=lambda choice: choice.distance(typed) or 0))

    def line(self, item: Choice[T], width: int) -> Content:
        return join(cell(item.label, min(width // 2, 28)), text(item.remark, DIM))

    def take(self, item: Choice[T]) -> None:
        self.close()
        self.chosen(item.value)

    def click_item(self, index: int) -> None:
        self.take(self.items[index])

    def show(self) -> None:
        self.query_one(Field).placeholder = self.words("form.search")
