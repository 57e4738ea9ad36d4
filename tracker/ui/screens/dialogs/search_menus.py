"""Long menus that are narrowed by typing a few letters: of fields, and the palette of commands."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, TypeVar

from textual.app import ComposeResult
from textual.content import Content
from textual.fuzzy import FuzzySearch

from tracker.engine.message import Refusal
from tracker.engine.words import fold
from tracker.text.wording import catalogue
from tracker.ui.content import DIM, KEY, cell, join, text
from tracker.ui.keys import Key, KeyCommand
from tracker.ui.screens.dialogs.basic import Dialog
from tracker.ui.screens.listing import ListScreen
from tracker.ui.state import AppState
from tracker.ui.widgets.field import Field
from tracker.ui.widgets.lists import MarkedList

T = TypeVar("T")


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
    placeholder, remark_style = "form.search", DIM

    def __init__(self, state: AppState, caption: str, choices: list[Choice[T]], chosen: Callable[[T], object]) -> None:
        super().__init__(state, caption)
        self.choices, self.chosen = choices, chosen

    def compose_body(self) -> ComposeResult:
        yield Field()
        yield MarkedList()

    def refill(self) -> None:
        typed = self.typed
        found = [choice for choice in self.choices if choice.distance(typed) is not None]
        self.list_items(sorted(found, key=lambda choice: choice.distance(typed) or 0))

    def line(self, item: Choice[T], width: int) -> Content:
        return join(cell(item.label, min(width // 2, 28)), text(item.remark, self.remark_style))

    def take(self, item: Choice[T]) -> None:
        self.close()
        self.chosen(item.value)

    def show(self) -> None:
        self.query_one(Field).placeholder = self.words(self.placeholder)


class CommandPalette(SearchMenu[KeyCommand]):
    nothing, placeholder, remark_style = "refuse.no-command", "title.palette", KEY

    def __init__(self, state: AppState, listed: Sequence[KeyCommand]) -> None:
        """A command is found by its label, by its code name, and by the words under `also.` in the catalogue."""
        choices = [Choice(command, command.label, command.shown_key, [command.name]) for command in listed]
        super().__init__(state, state.words("command.palette"), choices, lambda command: command.run())
        self._search = FuzzySearch()
        entries = catalogue(state.words.ruleset)
        self._also = {c.name: fold(" ".join(entries.get(f"also.{c.name}", {}).values())).split("-") for c in listed}

    def _score(self, typed: str, choice: Choice[KeyCommand]) -> tuple[bool, bool, bool, float]:
        fuzzy = max(self._search.match(typed, name)[0] for name in choice.names)
        meant = any(word.startswith(typed) for word in self._also[choice.value.name])
        return typed in choice.names, any(name.startswith(typed) for name in choice.names), meant, fuzzy

    def refill(self) -> None:
        score = partial(self._score, typed := fold(self.typed))
        found = (choice for choice in self.choices if any(score(choice)))
        self.list_items(sorted(found, key=score, reverse=True) if typed else self.choices)

    def press(self, key: Key) -> bool:
        if key.name == "enter" and not self.items:
            raise Refusal("no-command")
        if key.character or key.name not in self.state.keymap.keys("palette"):
            return super().press(key)
        self.close()
        return True

    def clicked_outside(self) -> None:
        self.perform(self.close)
