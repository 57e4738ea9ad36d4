"""Textual's `Input`, set up for the router."""

import re
from typing import TYPE_CHECKING

from textual.geometry import Offset, Size
from textual.reactive import Reactive
from textual.widgets import Input
from textual.widgets.input import Selection

from tracker.engine import limits
from tracker.text.terminal import inert


def word_start(before: str) -> int:
    """Back to a space, as in a shell. Textual would stop within `2d6+1` or `1/2/1`."""
    return len(re.sub(r"\S+$", "", before.rstrip()))


class TextWidget:
    """What `Field` and `Notes` have in common."""

    if TYPE_CHECKING:

        @property
        def value(self) -> str: ...
        @property
        def all_selected(self) -> bool: ...
        @property
        def cursor_screen_offset(self) -> Offset: ...
        def set(self, text: str, *, selected: bool = False) -> None: ...
        def enter(self, text: str) -> None: ...
        def action_end(self) -> None: ...


class Field(Input, TextWidget):
    BINDINGS = [("ctrl+u", "clear"), ("ctrl+w", "delete_to_space"), ("alt+backspace", "delete_left_word")]

    virtual_size = Reactive(Size(0, 0))
    """Textual's own lays the whole screen out again for each character."""

    def __init__(self, *, id: str | None = None, classes: str | None = None) -> None:
        # Textual selects on focus by a message, which would arrive after keys typed ahead and swallow them.
        super().__init__(id=id, classes=classes, select_on_focus=False, compact=True)
        self.cursor_blink = False

    def set(self, text: str, *, selected: bool = False) -> None:
        """The next character typed takes the place of text that is `selected`, as in a spreadsheet's cell."""
        self.value = text = inert(text)
        self.selection = Selection(0 if selected else len(text), len(text))

    @property
    def all_selected(self) -> bool:
        return bool(self.value) and self.selection == (0, len(self.value))

    def enter(self, text: str) -> None:
        """Type it, in place of whatever is selected."""
        room = limits.LINE_LENGTH - len(self.value) + len(self.selected_text)
        self.replace(inert(text[: max(0, room)]), *self.selection)

    def action_clear(self) -> None:
        self.clear()

    def action_delete_to_space(self) -> None:
        start, end = self.selection
        self.delete(word_start(self.value[:end]) if start == end else start, end)
