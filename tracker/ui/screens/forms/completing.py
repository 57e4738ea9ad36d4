"""Completing the word that is being typed in a cell, from those that the field takes."""

import re
from collections.abc import Callable, Sequence

from textual.content import Content

from tracker.ui.content import DIM, KEY, flow, join, link, text
from tracker.ui.matching import best_matches

_LAST_WORD = re.compile(r"(?:[^,，、+＋]|[+＋](?=\s*\d))*$")
"""After the last comma, or the last plus that is not a number's sign."""


def _split(typed: str) -> tuple[str, str]:
    found = _LAST_WORD.search(typed)
    word = found[0].lstrip() if found else ""
    return typed[: len(typed) - len(word)], word


def candidates(typed: str, offered: Sequence[str], *, stepping: bool) -> list[str]:
    """What the last word may become. With `stepping` it has just been completed, and those after it come next."""
    word = _split(typed)[1]
    if stepping and word in offered:
        place = offered.index(word)
        return [*offered[place + 1 :], *offered[:place]]
    return best_matches(word, (((each,), each) for each in offered))


def completed(typed: str, word: str) -> str:
    return _split(typed)[0] + word


def offer_lines(found: Sequence[str], offered: Sequence[str], width: int, gloss: Callable[[str], str]) -> list[Content]:
    """The arrow takes the first of those `found`. If there are none, all are listed."""
    pieces = (
        link(join(text(word, "$accent" if found and not index else ""), text(gloss(word), DIM)), "word", word)
        for index, word in enumerate((found or offered)[:60])
    )
    return flow([text("→" if found else "", KEY), *pieces], width)
