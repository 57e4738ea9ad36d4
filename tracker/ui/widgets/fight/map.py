"""The map: numbers, sides and facing, and the squares that a move can reach."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from textual.content import Content

from tracker.engine.squares import Square, square_text
from tracker.text.map import CELL, EMPTY, Token, extent, window
from tracker.text.wording import Words
from tracker.ui.content import CHOSEN, DIM, KEY, SELECTED, join, link, text
from tracker.ui.widgets import figures
from tracker.ui.widgets.lines import Lines


class MapView(NamedTuple):
    tokens: Mapping[Square, Token]
    dropped: Collection[Square | None] = ()
    cursor: Square | None = None
    reaches: Callable[[Square], bool | None] = lambda square: None

    @property
    def squares(self) -> list[Square]:
        return list(self.tokens) or ([self.cursor] if self.cursor else [])

    @property
    def height(self) -> int:
        """With its frame, and a square to spare above and below. It is 0 where nobody has a square."""
        return max(7, extent(self.squares)[1] + 2) + 2 if self.squares else 0


class MapPanel(Lines):
    def __init__(self) -> None:
        super().__init__(classes="panel")
        self._shown: tuple[Words, MapView] | None = None

    def show_map(self, words: Words, view: MapView) -> None:
        self._shown = words, view
        self.set_class(view.cursor is not None, "lit")
        self.redraw()

    def draw(self, width: int) -> Sequence[Content]:
        if self._shown is None or not self._shown[1].squares:
            return []
        words, view = self._shown
        focus = view.cursor or max(view.tokens, key=lambda at: (view.tokens[at].pointed, view.tokens[at].active))
        xs, ys = window(view.squares, focus, width // CELL, self.size.height)
        outside = sum(x not in xs or y not in ys for x, y in view.tokens)
        foot = square_text(view.cursor) if view.cursor else words("panel.off-map", n=outside) if outside else ""
        self.set_titles(text(words("panel.map")), text(foot))
        return [join(*(link(_square(view, (x, y)), "square", (x, y)) for x in xs)) for y in ys]


def _square(view: MapView, at: Square) -> Content:
    if each := view.tokens.get(at):
        plain = each.text
        style = DIM if each.down else CHOSEN if each.active else figures.number_style(each.side)
        if at == view.cursor or (each.pointed and not view.cursor):
            return text(plain.replace(" ", "›", 1), f"underline {style} {SELECTED}")
        return text(plain, style)
    if at == view.cursor:
        return text("[x]" if view.reaches(at) is False else "[ ]", f"{KEY} {SELECTED}")
    if view.cursor and view.reaches(at):
        return text(" + ", "$good on $surface")
    return text(" / ", "$warning") if at in view.dropped else text(EMPTY, "$frame")
