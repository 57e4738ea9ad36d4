"""Textual's `TextArea`, set up as `Field` is. It is slow to import, and only forms need it."""

from textual.widgets import TextArea

from tracker.text.terminal import inert
from tracker.ui.widgets.field import TextWidget, word_start


def _inert_lines(text: str) -> str:
    return "\n".join(map(inert, text.replace("\r\n", "\n").split("\n")))


class Notes(TextArea, TextWidget):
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
            self.delete((row, word_start(self.document[row][:column])), end)
        else:
            self.action_delete_left()
