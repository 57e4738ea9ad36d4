"""Textual's `Input`, set up for the router."""

from textual.widgets import Input
from textual.widgets.input import Selection


class Field(Input):
    def __init__(self, *, id: str | None = None, classes: str | None = None) -> None:
        # Textual selects on focus by a message, which would arrive after keys typed ahead and swallow them.
        super().__init__(id=id, classes=classes, select_on_focus=False, compact=True)
        self.cursor_blink = False

    def set(self, text: str, *, selected: bool = False) -> None:
        """The next character typed takes the place of text that is `selected`, as in a spreadsheet's cell."""
        self.value = text
        self.selection = Selection(0 if selected else len(text), len(text))
