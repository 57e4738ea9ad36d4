"""Textual's `Input` and `TextArea`, set up for the router and with the same few methods."""

import re

from textual.geometry import Size
from textual.reactive import Reactive
from textual.widgets import Input, TextArea
from textual.widgets.input import Selection

from tracker.engine import limits
from tracker.text.terminal import inert


def _word_start(before: str) -> int:
    """Back to a space, as in a shell. Textual would stop within `2d6+1` or `1/2/1`."""
    return len(re.sub(r"\S+$", "", before.rstrip()))


class Field(Input):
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
        self.delete(_word_start(self.value[:end]) if start == end else start, end)


def _inert_lines(text: str) -> str:
    return "\n".join(map(inert, text.replace("\r\n", "\n").split("\n")))


class Notes(TextArea):
    BINDINGS = [("ctrl+u", "clear"), ("ctrl+w", "delete_to_space"), ("alt+backspace", "delete_word_left")]

    def __init__(self) -> None:
        super().__init__(classes="panel", highlight_cursor_line=False)
        self.cursor_blink = False

    @property
    def value(self) -> str:
        return self.text

    def set(self, text: str, *, selected: bool = False) -> None:
        """The caret stays where a click has just put it."""
        if self.text != _inert_lines(text) or self.selected_text or (selected and self.screen.focused is not self):
            self.load_text(_inert_lines(text))
            if selected:
                self.select_all()

    @property
    def all_selected(self) -> bool:
        return bool(self.text) and self.selection == ((0, 0), self.document.end)

    def enter(self, text: str) -> None:
        edit = self.replace(_inert_lines(text), *self.selection, maintain_selection_offset=False)
        self.move_cursor(edit.end_location)

    def action_end(self) -> None:
        self.move_cursor(self.document.end)

    def action_clear(self) -> None:
        self.clear()

    def action_delete_to_space(self) -> None:
        row, column = end = self.cursor_location
        if column and not self.selected_text:
            self.delete((row, _word_start(self.document[row][:column])), end)
        else:
            self.action_delete_left()


TextWidget = Field | Notes
