"""Escape as a key of its own.

A terminal sends Alt+X as Escape and X, so Textual joins an Escape to whatever key is typed just behind it, and
Escape, Enter comes out as Enter alone. No command here needs Alt, so such an Escape is respelt before Textual reads it.
"""

import re
from collections.abc import Iterable
from typing import Any

from textual._xterm_parser import XTermParser

_BEFORE_ANOTHER_KEY = re.compile(r"\x1b(?=[^\[O])")
_UNAMBIGUOUS = "\x1b[27u"

_feed = XTermParser.feed


def _feed_apart(parser: XTermParser, data: str) -> Iterable[Any]:
    return _feed(parser, _BEFORE_ANOTHER_KEY.sub(_UNAMBIGUOUS, data))


def keep_escape_apart() -> None:
    XTermParser.feed = _feed_apart  # type: ignore[method-assign, assignment]
