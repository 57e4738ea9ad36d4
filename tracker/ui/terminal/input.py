"""Escape as a key of its own.

A terminal sends Alt+X as Escape and X, so Textual joins an Escape to the key behind it: Escape, Enter comes out as
Enter alone, and runs what was cancelled. Here an Escape is joined only to what a Mac's Option key sends for editing.
"""

import re
from collections.abc import Iterator

from textual import events
from textual._xterm_parser import BRACKETED_PASTE_END, BRACKETED_PASTE_START, XTermParser
from textual.message import Message

_ESCAPE = "\x1b"
_OPTION_KEYS = {"b": "alt+b", "f": "alt+f", "\x7f": "alt+backspace"}
_BEFORE_EACH_ESCAPE = re.compile(r"(?=\x1b)")
_FUNCTION_KEY = re.compile(r"O[A-DFHMP-Sj-y]")

_feed = XTermParser.feed


class _Reader:
    """Stands between the terminal and one of Textual's parsers."""

    def __init__(self, parser: XTermParser) -> None:
        self._parser = parser
        self._after_escape = self._pasting = False
        self._held = ""

    def feed(self, data: str) -> Iterator[Message]:
        data, self._held = self._held + data, ""
        pieces = list(filter(None, _BEFORE_EACH_ESCAPE.split(data)))
        for index, piece in enumerate(pieces, 1):
            if index == len(pieces) and self._may_be_marker(piece):
                self._held = piece
            elif not self._pasting or piece.startswith(BRACKETED_PASTE_END):
                self._pasting = piece.startswith(BRACKETED_PASTE_START)
                yield from self._typed(piece)
            elif text := piece.removeprefix(_ESCAPE):  # Textual would replay what follows a pasted Escape as keys.
                yield from _feed(self._parser, text)

    def _may_be_marker(self, piece: str) -> bool:
        """Whether a read may have ended within the mark of a paste's start or end."""
        marker = BRACKETED_PASTE_END if self._pasting else BRACKETED_PASTE_START
        return piece != marker and marker.startswith(piece) and (self._pasting or piece != _ESCAPE)

    def _typed(self, piece: str) -> Iterator[Message]:
        if self._after_escape and not _continues_sequence(piece):
            self._parser._timeout_time = self._parser._timeout_time and 0.0
            yield from self._parser.tick()
        self._after_escape = piece == _ESCAPE
        if piece[0] == _ESCAPE and piece[1:] and not _continues_sequence(piece[1:]):
            option = _OPTION_KEYS.get(piece[1])
            yield events.Key(option or "escape", None)
            piece = piece[2:] if option else piece[1:]
        if piece:
            yield from _feed(self._parser, piece)


def _continues_sequence(text: str) -> bool:
    return text[0] == "[" or bool(_FUNCTION_KEY.match(text))


def _feed_apart(parser: XTermParser, data: str) -> Iterator[Message]:
    if not data:  # The input has ended.
        return iter(_feed(parser, data))
    reader: _Reader = vars(parser).setdefault("reader", _Reader(parser))
    return reader.feed(data)


def keep_escape_apart() -> None:
    XTermParser.feed = _feed_apart  # type: ignore[method-assign, assignment]
