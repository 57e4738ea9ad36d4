"""A line of text being typed, and a cursor in a list."""

import re

from rich.cells import cell_len

from tracker.engine import limits
from tracker.ui.keys import Key
from tracker.ui.lines import Line, span

_STARTS_A_NUMBER = set("0123456789dDtT+-.")


class TextField:
    def __init__(self, text: str = "", *, replacing: bool = False) -> None:
        self.text, self.caret = text, len(text)
        self.replacing = replacing and bool(text)
        """Whether the next character typed takes the place of the text, as in a spreadsheet's cell."""

    def set(self, text: str) -> None:
        self.text, self.caret, self.replacing = text, len(text), False

    def insert(self, text: str) -> None:
        if self.replacing:
            self.set("")
        text = text[: limits.LINE_LENGTH - len(self.text)]
        self.text = self.text[: self.caret] + text + self.text[self.caret :]
        self.caret += len(text)

    def press(self, key: Key) -> bool:
        """Whether the key was one for editing."""
        before, after = self.text[: self.caret], self.text[self.caret :]
        if key.character:
            self.insert(key.character)
            return True
        if key.name == "backspace":
            before = before[:-1]
        elif key.name == "ctrl+w":
            before = re.sub(r"\S*\s*$", "", before, count=1)
        elif key.name == "ctrl+u" or (key.name == "delete" and self.replacing):
            before = after = ""
        elif key.name == "delete":
            after = after[1:]
        elif key.name in ("left", "right", "home", "end"):
            caret = {"left": max(0, self.caret - 1), "right": self.caret + 1, "home": 0, "end": len(self.text)}
            before, after = self.text[: caret[key.name]], self.text[caret[key.name] :]
        else:
            return False
        self.text, self.caret, self.replacing = before + after, len(before), False
        return True

    def draw(self, width: int, tone: str = "") -> Line:
        """The part round the caret that fits."""
        shown = self.text.replace("\n", "¶")
        before, here, after = shown[: self.caret][-width:], shown[self.caret :][:1] or " ", shown[self.caret + 1 :]
        while before and cell_len(before + here) > width:
            before = before[1:]
        tone = f"{tone} underline" if self.replacing else tone
        return [span(before, tone), span(here, "caret"), span(after[:width], tone)]


def type_number(field: TextField, key: Key) -> bool:
    """Once a number is begun every character goes in, to be refused whole: leaving one out would make 1.5 into 15."""
    if key.name not in _STARTS_A_NUMBER and (field.replacing or not field.text):
        return False
    field.insert(" " if key.name == "space" else key.name)
    return True


def moved(index: int, count: int, key: Key, page: int = 10) -> int | None:
    """Where a list's cursor goes for a key, or None if the key is not one that moves it."""
    if key.name in ("up", "down"):
        return (index + (1 if key.name == "down" else -1)) % max(1, count)
    places = {"pageup": index - page, "pagedown": index + page, "home": 0, "end": count}
    return max(0, min(places[key.name], count - 1)) if key.name in places else None
