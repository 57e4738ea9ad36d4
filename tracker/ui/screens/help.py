"""Help for the screen beneath: what it is, the keys in force, and the rules."""

from collections.abc import Callable, Sequence
from itertools import zip_longest
from math import ceil

from textual.content import Content

from tracker.ui.content import BLANK, DIM, KEY, fit, flow, join, paragraphs, text, wrap
from tracker.ui.keys import GROUPS, KeyCommand, key_label
from tracker.ui.screens.base import Section
from tracker.ui.screens.reading import ReadingScreen
from tracker.ui.state import AppState

_WIDEST_TEXT = 100
_KEY_COLUMN = 12
"""Columns of keys are a multiple of this wide, so that those of different groups line up."""


def _section(section: Section, width: int) -> list[Content]:
    title, parts = section
    lines = [text(title, KEY)]
    for part in parts:
        if isinstance(part, str):
            lines += paragraphs(part, width)
        else:
            lines += wrap(join(text(f"{part[0]} ", KEY), text(part[1], DIM)), width, 2)
    return [*lines, BLANK]


def _side_by_side(sections: list[Section], width: int) -> list[Content]:
    """On a wide screen the sections run down two columns, each of a width that is easy to read."""
    if width < 1.5 * _WIDEST_TEXT:
        return [line for section in sections for line in _section(section, min(width, _WIDEST_TEXT))]
    half, lines = width // 2, list[Content]()
    for index in range(0, len(sections), 2):
        pair = [_section(section, half - 3) for section in sections[index : index + 2]]
        lines += [join(*(fit(line, half) for line in row)) for row in zip_longest(*pair, fillvalue=BLANK)]
    return lines


def _other_keys(command: KeyCommand) -> str:
    return f"({' '.join(map(key_label, command.keys[1:]))})" if command.keys[1:] else ""


class HelpScreen(ReadingScreen):
    topic = "command.help"

    def __init__(self, state: AppState, sections: Callable[[], list[Section]], listed: Sequence[KeyCommand]) -> None:
        super().__init__(state)
        self.sections, self.listed, self.ruleset = sections, listed, state.ruleset

    def lines(self, width: int) -> list[Content]:
        sections = self.sections()
        first = [line for section in sections[:1] for line in _section(section, min(width, _WIDEST_TEXT))]
        keys = [line for group in GROUPS for line in self._keys(group, width)]
        return [*first, *keys, *_side_by_side(sections[1:], width)]

    def _keys(self, group: str, width: int) -> list[Content]:
        """Every key of each command in one of the menu's groups, in even columns."""
        pieces = [
            join(text(f"{c.shown_key:>6}", KEY), c.label, text(_other_keys(c), DIM), gap=" ")
            for c in self.listed
            if c.keys and c.group == group
        ]
        if not pieces:
            return []
        column = min(width, _KEY_COLUMN * ceil(max(piece.cell_length + 1 for piece in pieces) / _KEY_COLUMN))
        heading = join(text(self.words("panel.keys"), KEY), self.words(f"group.{group}"), gap=" · ")
        return [heading, *flow((fit(piece, column) for piece in pieces), width, ""), BLANK]
