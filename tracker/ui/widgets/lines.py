"""Lines of `Content` on Textual's Line API. Only the lines that changed are painted again."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from rich.segment import Segment
from rich.style import Style as RichStyle
from textual import events
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.screen import Screen
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.style import Style

from tracker.ui.content import BLANK, fit

Draw = Callable[[int], Sequence[Content]]
"""Gives the lines for a width."""

_HOVERED = "underline"


class Lines(ScrollView, can_focus=False):
    """With `height: auto` it is as tall as its lines, and with `overflow-y: auto` it scrolls."""

    ALLOW_SELECT = False

    class Clicked(Message):
        """A click on a `content.link`."""

        def __init__(self, screen: Screen[Any], kind: str, value: Any) -> None:
            super().__init__()
            self.screen, self.kind, self.value = screen, kind, value

    def __init__(self, *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.lines: Sequence[Content] = []
        self._draw: Draw = lambda width: []
        self._drawn_width = 0
        self._hovered: Style | None = None
        self._rich_styles: dict[tuple[Style | str, ...], RichStyle] = {}

    def show(self, draw: Draw) -> None:
        self._draw = draw
        self.redraw()

    def draw(self, width: int) -> Sequence[Content]:
        return self._draw(width)

    def redraw(self, width: int | None = None) -> None:
        """Before the widget has a size there is nothing to do: it is drawn when it gets one."""
        self._drawn_width = width = self._drawn_width if width is None else width
        old, self.lines = self.lines, self.draw(width) if width > 0 else []
        if len(old) != len(self.lines):
            self._lines_counted()
        top = self.scroll_offset.y
        rows = range(top, min(top + self.size.height, max(len(old), len(self.lines))))
        changed = [y for y in rows if not (y < min(len(old), len(self.lines)) and old[y].is_same(self.lines[y]))]
        if changed:
            self.refresh(*(Region(0, y - top, self.size.width, 1) for y in changed))

    def _lines_counted(self) -> None:
        """Laying the screen out is slow, so it is asked for only where a size or a scrollbar depends on the lines."""
        scrolls = (
            self.styles.overflow_y != "hidden" and max(len(self.lines), self.virtual_size.height) > self.size.height
        )
        if scrolls or self.styles.is_auto_height:
            self.virtual_size = Size(0, len(self.lines))

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        if width != self._drawn_width and not self.show_vertical_scrollbar:
            self.redraw(width)
        return len(self.lines)

    def on_resize(self) -> None:
        self.redraw(self.scrollable_content_region.width)
        self._lines_counted()

    def watch_show_vertical_scrollbar(self) -> None:
        self.call_next(self.on_resize)

    def reveal(self, first: int, last: int | None = None) -> None:
        """Scroll no further than it takes to have these lines in view."""
        top = min(first, max(self.scroll_offset.y, (first if last is None else last) + 1 - self.size.height))
        if top != self.scroll_offset.y:
            self.scroll_to(y=top, animate=False, immediate=True, force=True)

    # Painting

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._rich_styles = {}

    def _rich_style(self, styles: tuple[Style | str, ...]) -> RichStyle:
        if (found := self._rich_styles.get(styles)) is None:
            parsed = [self._get_style(style) for style in styles if isinstance(style, str)]
            found = self._rich_styles[styles] = Style.combine([self.visual_style, *parsed]).rich_style
        return found

    def line_at(self, y: int) -> Content:
        y += self.scroll_offset.y
        return self.lines[y] if 0 <= y < len(self.lines) else BLANK

    def render_line(self, y: int) -> Strip:
        return self.strip(self.line_at(y))

    def strip(self, line: Content) -> Strip:
        """Several times quicker than `Content.render_segments`, since each mix of styles is worked out only once."""
        width = self.size.width - self.scrollbar_size_vertical
        line = fit(line, width)
        plain = line.plain
        spans = [
            (start, end, _HOVERED if style is self._hovered else style)
            for start, end, style in line.spans
            if isinstance(style, str) or style is self._hovered
        ]
        cuts = sorted({0, len(plain), *(place for span in spans for place in span[:2])})
        return Strip(
            [
                Segment(plain[a:b], self._rich_style(tuple([style for start, end, style in spans if start <= a < end])))
                for a, b in pairwise(cuts)
            ],
            width,
        )

    # The mouse

    def _link_under(self, event: events.MouseEvent) -> Style | None:
        if (offset := event.get_content_offset(self)) is None:
            return None
        line = self.line_at(offset.y)
        links = [span for span in line.spans if isinstance(span.style, Style)]
        under = (
            s.style for s in reversed(links) if line[: s.start].cell_length <= offset.x < line[: s.end].cell_length
        )
        return next((style for style in under if isinstance(style, Style)), None)

    def _hover(self, link: Style | None) -> None:
        if link is not self._hovered:
            self._hovered = link
            self.refresh()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        self._hover(self._link_under(event))

    def on_leave(self) -> None:
        self._hover(None)

    def on_click(self, event: events.Click) -> None:
        if self.is_attached and (link := self._link_under(event)) and self.text_selection is None:
            self.app.post_message(self.Clicked(self.screen, *link.meta["link"]))
