"""Textual's `Input`, set up for the router."""

from textual.widgets import Input
from textual.widgets.input import Selection

from tracker.text.terminal import inert


class Field(Input):
    def __init__(self, *, id: str | None = None, classes: str | None = None) -> None:
        # Textual selects on focus by a message, which would arrive after keys typed ahead and swallow them.
        super().__init__(id=id, classes=classes, select_on_focus=False, compact=True)
        self.cursor_blink = False

    def set(self, text: str, *, selected: bool = False) -> None:
        """The next character typed takes the place of text that is `selected`, as in a spreadsheet's cell."""
        self.value = text = inert(text)
        self.selection = Selection(0 if selected else len(text), len(text))

    def _keep_selected_text(self) -> None:
        """Editing a value that is selected whole goes on from its end. Only typing replaces it."""
        if self.selection == (0, len(self.value)):
            self.set(self.value)

    def action_delete_left(self) -> None:
        self._keep_selected_text()
        super().action_delete_left()

    def action_delete_left_word(self) -> None:
        self._keep_selected_text()
        super().action_delete_left_word()

    def action_cursor_left(self, select: bool = False) -> None:
        self._keep_selected_text()
        super().action_cursor_left(select)

    def action_delete_left_all(self) -> None:
        """Ctrl+U empties the field, wherever the caret is."""
        self.set("")
