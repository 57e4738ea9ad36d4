"""Quicker painting. A question changes the bar's height, so one key can repaint the whole screen."""

from functools import cache, lru_cache
from itertools import pairwise

from rich.control import Control
from rich.segment import Segment
from rich.style import Style as RichStyle
from textual.color import Color
from textual.content import Content
from textual.filter import LineFilter
from textual.geometry import Region, Size
from textual.scrollbar import ScrollBar
from textual.strip import Strip
from textual.style import Style
from textual.widget import Widget

from tracker.ui.content import fit

_SCREENFULS = 3
"""How many are remembered. Each strip takes several kilobytes."""
_HOVERED = "underline"
_move_to = lru_cache(1024)(Control.move_to)


def remember_cursor_moves() -> None:
    """Textual has Rich build one for each widget on each line of a frame."""
    Control.move_to = _move_to  # type: ignore[method-assign]


class Painter:
    """Makes one widget's strips, and remembers them. Textual keeps much of its own work on a strip that it has seen.

    It holds only while the widget's width and styles do.
    """

    def __init__(self, widget: Widget, width: int, left: Strip, right: Strip) -> None:
        """`left` and `right` are the border and padding on either side of a line."""
        self._widget, self._width, self._left, self._right = widget, width, left, right
        self._outer_width = left.cell_length + width + right.cell_length
        self._styles: dict[tuple[Style | str, ...], RichStyle] = {}
        self._strip = lru_cache(_SCREENFULS * widget.app.size.height)(self._new_strip)

    def _style(self, styles: tuple[Style | str, ...]) -> RichStyle:
        if (found := self._styles.get(styles)) is None:
            parsed = [self._widget.app.stylesheet.parse_style(style) for style in styles if isinstance(style, str)]
            found = self._styles[styles] = Style.combine([self._widget.visual_style, *parsed]).rich_style
        return found

    def strip(self, line: Content, hovered: Style | None) -> Strip:
        spans = tuple(
            (start, end, _HOVERED if style is hovered else style)
            for start, end, style in line.spans
            if isinstance(style, str) or style is hovered
        )
        return self._strip(line.plain, spans)

    def _new_strip(self, plain: str, spans: tuple[tuple[int, int, Style | str], ...]) -> Strip:
        plain = fit(Content(plain, strip_control_codes=False), self._width).plain
        cuts = sorted({0, len(plain), *(min(place, len(plain)) for span in spans for place in span[:2])})
        segments = [
            Segment(plain[a:b], self._style(tuple([style for start, end, style in spans if start <= a < end])))
            for a, b in pairwise(cuts)
        ]
        strip = Strip([*self._left, *segments, *self._right], self._outer_width)
        for each in self._widget.get_line_filters():
            strip = strip.apply_filter(each, self._widget.background_colors[1])
        return strip


class QuickScrollBar(ScrollBar):
    """Textual's scrollbar, with a thumb of whole cells that is quick to draw."""

    _painted: object = None

    def _look(self) -> tuple[range, Color, Color]:
        assert isinstance(self.parent, Widget)
        styles, height, whole = self.parent.styles, self.outer_size.height, self.window_virtual_size
        thumb = range(0)
        if whole > self.window_size > 0:
            cells = max(1, height * self.window_size // whole)
            first = round((height - cells) * min(1, self.position / (whole - self.window_size)))
            thumb = range(first, first + cells)
        colour = styles.scrollbar_color_hover if self.mouse_over or self.grabbed else styles.scrollbar_color
        return thumb, colour, self.parent.background_colors[1]

    def render_lines(self, crop: Region) -> list[Strip]:
        thumb, *colours = self._painted = self._look()
        above, on, below = _scrollbar_cells(*colours, tuple(self.get_line_filters()))
        return [on if y in thumb else above if y < thumb.start else below for y in crop.line_range]

    def on_idle(self) -> None:
        """Textual asks for another frame after every layout, whether or not the thumb has moved."""
        if self._repaint_required and self.is_attached and self._look() == self._painted:
            self._repaint_required = False

    def _size_updated(self, size: Size, virtual_size: Size, container_size: Size, layout: bool = True) -> bool:
        return super()._size_updated(size, virtual_size, container_size, layout=False)


@cache
def _scrollbar_cells(colour: Color, background: Color, filters: tuple[LineFilter, ...]) -> list[Strip]:
    style, cells = RichStyle.from_color(colour.rich_color, background.rich_color), []
    for action, glyph in (("scroll_up", " "), ("grab", "▐"), ("scroll_down", " ")):
        segments = [Segment(glyph, style + RichStyle(meta={"@mouse.down": action}))]
        for each in filters:
            segments = each.apply(segments, background)
        cells.append(Strip(segments, 1))
    return cells
