"""A key with what it does. A click on it does the same."""

from textual.content import Content

from tracker.text.wording import Words
from tracker.ui.content import DIM, KEY, join, link, text
from tracker.ui.keys import KeyCommand, key_label


def key_hint(words: Words, keys: str, label: str) -> Content:
    """For keys that cannot be remapped, such as `enter`, `up down` or `number`. The label is under `hint.`."""
    shown = words("hint.number") if keys == "number" else "".join(map(key_label, keys.split()))
    hint = join(text(shown, KEY), " ", words(f"hint.{label}"))
    return hint if " " in keys or keys == "number" else link(hint, "key", keys)


def command_hint(command: KeyCommand, *, allowed: bool = True) -> Content:
    """One that is not allowed now is dimmed and, so as not to rely on colour, bracketed."""
    if allowed:
        hint = join(text(command.shown_key, KEY), command.label, gap=" ")
    else:
        hint = text(f"({command.shown_key}) {command.label}" if command.keys else command.label, DIM)
    return link(hint, "command", command.name)
