"""A list to pick from, which may have a field over it to narrow it down."""

from collections.abc import Sequence
from functools import partial
from typing import Generic, TypeVar

from textual.content import Content
from textual.widget import Widget
from textual.widgets import OptionList

from tracker.ui import editing
from tracker.ui.content import BLANK, DIM, text
from tracker.ui.keys import Key
from tracker.ui.screens.base import BaseScreen
from tracker.ui.widgets.field import Field
from tracker.ui.widgets.lists import ListRow, MarkedList

T = TypeVar("T")


class ListScreen(BaseScreen, Generic[T]):
    """A subclass composes a `MarkedList`, and gives `refill`, `line` and `take`."""

    items: Sequence[T] = ()
    index = 0
    nothing = "form.nothing-found"
    """The catalogue's key for what an empty list says."""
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
                above = [*([BLANK] if rows else []), *([text(f" {group}", "bold")] if group else [])]
                headings += range(len(rows), len(rows) + len(above))
                rows, last = rows + above, group
            self._places.append(len(rows))
            rows.append(partial(self.line, item))
        if not items:
            rows, headings = [text(f"  {self.words(self.nothing)}", DIM)], [0]
        self.query_one(MarkedList).fill(rows, self._places[self.index] if items else None, headings)

    def prepare(self) -> None:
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
        """The first click selects, so that the details can be read, and the second takes. A dialog has no details."""
        again, self.index = index == self.index, min(index, len(self.items) - 1)
        if again or self.is_modal:
            self.take(self.items[index])
