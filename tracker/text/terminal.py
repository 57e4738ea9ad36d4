"""Text on a terminal: nothing in it may act as a control, and columns line up by cell width."""

import re
import unicodedata
from functools import lru_cache

_CONTROL = "[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


def _picture(found: re.Match[str]) -> str:
    character = found[0]
    if character in "\t\n\r\u2028\u2029":
        return " "
    return chr(0x2400 + ord(character)) if character < " " else "\ufffd"


def inert(text: str) -> str:
    """One line, with each control character shown as a picture of itself."""
    return text if text.isprintable() else re.sub(_CONTROL, _picture, text)


@lru_cache(maxsize=2048)
def _cells(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def width(text: str) -> int:
    return len(text) if text.isascii() else sum(map(_cells, text))


def pad(text: str, cells: int, *, right: bool = False) -> str:
    space = " " * (cells - width(text))
    return space + text if right else text + space


def columns(rows: list[list[str]], right: tuple[int, ...] = ()) -> list[str]:
    """Rows as aligned lines. The columns in `right` are set flush right."""
    rows = [[inert(cell) for cell in row] for row in rows]
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(pad(cell, widths[i], right=i in right) for i, cell in enumerate(row)).rstrip() for row in rows]
