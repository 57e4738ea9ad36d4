"""A page that is a list to pick from, beside the details of what is selected."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from tracker.ui.desk import Desk
from tracker.ui.field import moved
from tracker.ui.keys import Key
from tracker.ui.lines import Line, beside, beyond, box, inset, row, window
from tracker.ui.page import Page

T = TypeVar("T")
_WITH_DETAILS = 70


class ListPage(Page, Generic[T]):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.items: list[T] = []
        self.index = 0

    @property
    def current(self) -> T | None:
        return self.items[self.index] if self.items else None

    def show(self, items: list[T], index: int = 0) -> None:
        self.items, self.index = items, max(0, min(index, len(items) - 1))

    def take(self, item: T) -> None:
        raise NotImplementedError

    def line(self, item: T, width: int) -> Line:
        raise NotImplementedError

    def heading(self, index: int) -> Line | None:
        """What stands over an item, if it is the first of a group."""
        return None

    def press(self, key: Key) -> bool:
        if key.name == "enter" and self.items:
            self.take(self.items[self.index])
        elif (index := moved(self.index, len(self.items), key)) is not None:
            self.index = index
        else:
            return False
        return True

    def _click(self, index: int) -> None:
        again, self.index = index == self.index, index
        if again:
            self.take(self.items[index])

    def panels(
        self, title: Line, details: Callable[[int], tuple[Line, list[Line]]] | None, width: int, height: int
    ) -> list[Line]:
        """`details` gives, for a width, the title and the lines of the panel beside the list."""
        side = max(30, width * 2 // 5) if details and width >= _WITH_DETAILS else 0
        room = width - side - 2
        places: list[int | Line] = []
        for index in range(len(self.items)):
            places += [*filter(None, [self.heading(index)]), index]
        shown = window(len(places), places.index(self.index) if self.items else 0, height - 2)
        lines = [
            row(self.line(self.items[p], room - 3), room, p == self.index, partial(self._click, p))
            if isinstance(p, int)
            else p
            for p in places[shown.start : shown.stop]
        ]
        listing = box(title, lines, width - side, height, foot=beyond(shown, len(places)))
        if not (side and details):
            return listing
        name, about = details(side - 4)
        return beside(listing, box(name, inset(about), side, height))
