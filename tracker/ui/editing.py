"""Feeding a key to one of Textual's own widgets at once, and not through its queue of messages."""

import re
from collections.abc import Sequence
from functools import cache
from inspect import iscoroutinefunction

from textual import actions
from textual.actions import SkipAction
from textual.binding import Binding
from textual.widget import Widget
from textual.widgets import Input, TextArea

from tracker.engine import limits
from tracker.text.terminal import inert
from tracker.ui.keys import Key

TextWidget = Input | TextArea

OPTION_KEYS = {"alt+b": "ctrl+left", "alt+f": "ctrl+right", "alt+backspace": "ctrl+w"}
"""What a Mac sends for Option with an arrow or Backspace, and the keys that edit by words in the same way."""
_SAME_AS = OPTION_KEYS | {"alt+left": "ctrl+left", "alt+right": "ctrl+right", "ctrl+backspace": "ctrl+w"}
_BASIC_EDITING = {"backspace", "delete", "left", "right", "home", "end", "ctrl+w", "ctrl+u"}
_ONLY_POST_A_MESSAGE = {"submit", "select", "select_cursor"}


def belongs_to_text(widget: Widget | None, key: Key) -> bool:
    """Whether a field has the key even if a command has it too."""
    return isinstance(widget, TextWidget) and bool(key.character or key.name in _BASIC_EDITING)


@cache
def _actions(kind: type[Widget]) -> dict[str, tuple[str, Sequence[object]]]:
    """The widget's own key bindings, each as a method's name and its arguments."""
    found: dict[str, tuple[str, Sequence[object]]] = {}
    for base in reversed(kind.__mro__):
        for binding in Binding.make_bindings(vars(base).get("BINDINGS", ())):
            _, name, arguments = actions.parse(binding.action)
            if name not in _ONLY_POST_A_MESSAGE and not iscoroutinefunction(getattr(kind, f"action_{name}", None)):
                found[binding.key] = f"action_{name}", arguments
    return found


def feed(widget: Widget, key: Key) -> bool:
    """Whether the widget had a use for the key. Enter is the screen's to take, except in a `TextArea`."""
    if isinstance(widget, TextWidget) and (key.character or (key.name == "enter" and isinstance(widget, TextArea))):
        insert(widget, key.character or "\n")
        return True
    name = _SAME_AS.get(key.name, key.name)
    if isinstance(widget, TextArea) and name in ("backspace", "left", "ctrl+w") and widget.selected_text == widget.text:
        widget.move_cursor(widget.document.end)  # As in a `Field`, only typing replaces text that is selected whole.
    if isinstance(widget, TextWidget) and key.name in ("ctrl+w", "ctrl+u"):
        _delete(widget, everything=key.name == "ctrl+u")
        return True
    method, arguments = _actions(type(widget)).get(name, ("", ()))
    if not hasattr(widget, method):
        return False
    try:
        getattr(widget, method)(*arguments)
    except SkipAction:
        return isinstance(widget, TextWidget)
    return True


def _delete(widget: TextWidget, *, everything: bool) -> None:
    """Everything, or back to a space as a shell does. Textual would stop within `2d6+1` or `1/2/1`."""
    if isinstance(widget, TextArea):
        row, column = end = widget.cursor_location
        if everything:
            widget.clear()
        elif column and not widget.selected_text:
            widget.delete((row, _word_start(widget.document[row][:column])), end)
        else:
            widget.action_delete_left()
    elif everything:
        widget.clear()
    elif widget.selected_text in ("", widget.value):
        caret = max(widget.selection)
        widget.delete(_word_start(widget.value[:caret]), caret)
    else:
        widget.delete_selection()


def _word_start(before: str) -> int:
    return len(re.sub(r"\S+$", "", before.rstrip()))


def inert_lines(text: str) -> str:
    """Textual's fields would pass a control character on to the terminal."""
    return "\n".join(map(inert, text.replace("\r\n", "\n").split("\n")))


def insert(widget: TextWidget, text: str) -> None:
    """In place of whatever is selected."""
    if isinstance(widget, TextArea):
        widget.move_cursor(
            widget.replace(inert_lines(text), *widget.selection, maintain_selection_offset=False).end_location
        )
    else:
        room = limits.LINE_LENGTH - len(widget.value) + len(widget.selected_text)
        widget.replace(inert(text[: max(0, room)]), *widget.selection)
