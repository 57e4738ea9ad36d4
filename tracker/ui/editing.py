"""Feeding a key to one of Textual's own widgets at once, and not through its queue of messages."""

from collections.abc import Sequence
from functools import cache
from inspect import iscoroutinefunction

from textual import actions
from textual.actions import SkipAction
from textual.binding import Binding
from textual.widget import Widget

from tracker.ui.keys import Key
from tracker.ui.widgets.field import TextWidget

OPTION_KEYS = ("alt+b", "alt+f", "alt+backspace")
"""What a Mac sends for Option with an arrow or Backspace."""
_SAME_AS = {
    **dict.fromkeys(("alt+b", "alt+left"), "ctrl+left"),
    **dict.fromkeys(("alt+f", "alt+right"), "ctrl+right"),
    "ctrl+backspace": "alt+backspace",
}
_FROM_THE_END = {"backspace", "left", "shift+left", "ctrl+w", "alt+backspace"}
"""These edit a value that is selected whole from its end. Only typing replaces it."""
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
    """Whether the widget had a use for the key."""
    name = _SAME_AS.get(key.name, key.name)
    if isinstance(widget, TextWidget):
        if key.character:
            widget.enter(key.character)
            return True
        if name in _FROM_THE_END and widget.all_selected:
            widget.action_end()
    method, arguments = _actions(type(widget)).get(name, ("", ()))
    if not hasattr(widget, method):
        return False
    try:
        getattr(widget, method)(*arguments)
    except SkipAction:
        return isinstance(widget, TextWidget)
    return True
