"""Lines of `Content` on Textual's Line API. Only the lines that changed are painted again."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import zip_longest
from typing import Any

from textual import events
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.screen import Screen
from textual.scroll_view import ScrollView
from textual.scrollbar import ScrollBar
from textual.strip import Strip
from textual.style import Style

from tracker.ui.content import BLANK
from tracker.ui.widgets.painting import Painter, QuickScrollBar

Draw = Callable[[int], Sequence[Content]]
"""Gives the lines for a width."""


class LazyLines(Sequence[Content]):
    """For a long list whose lines are costly: each is made only when it comes into view."""

    def __init__(self, count: int, make: Callable[[int], Content]) -> None:
        self._places, self._make = range(count), cache(make)

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, index: Any) -> Any:
        return self._make(self._places[index])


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
        self.wanted_top: int | None = None
        """The line to scroll to, as soon as the lines are drawn and the size is known."""
        self.awaits_layout = False
        """Set when its size is about to change, so that it is neither drawn nor scrolled for the old one."""
        self._rows_asked = 0
        self._drawn_size = Size(0, 0)
        self._in_view: list[Content] = []
        self._revealed: list[tuple[int, int]] = []
        self._titles = BLANK, BLANK
        self._drawing = False
        self._hovered: Style | None = None
        self._painters: dict[int, Painter] = {}
        self._edges: dict[object, Strip] = {}

    def show(self, draw: Draw) -> None:
        self._draw = draw
        self.redraw()

    def draw(self, width: int) -> Sequence[Content]:
        return self._draw(width)

    def set_height(self, rows: int) -> None:
        """With none it is not displayed."""
        self.display = rows > 0
        if rows and rows != self._rows_asked:
            self.styles.height = self._rows_asked = rows
            self.awaits_layout = True

    def set_titles(self, title: Content, subtitle: Content = BLANK) -> None:
        """Setting Textual's own repaints the whole widget, even to what they were."""
        if not (title.is_same(self._titles[0]) and subtitle.is_same(self._titles[1])):
            self._titles = title, subtitle
            self.border_title, self.border_subtitle = title, subtitle or None

    @property
    def top(self) -> int:
        return round(self.scroll_y)

    def _room(self) -> Size:
        width, height = self.size
        return Size(width - self.scrollbar_size_vertical, height)

    def redraw(self) -> None:
        """Before the widget has a size there is nothing to do: it is drawn when it is first painted."""
        before = self._in_view
        if not self.awaits_layout and self._draw_lines():
            pairs = enumerate(zip_longest(before, self._in_view, fillvalue=BLANK))
            if changed := [y for y, (old, new) in pairs if not old.is_same(new)]:
                self.refresh(Region(0, changed[0], self.size.width, changed[-1] + 1 - changed[0]))

    def _draw_lines(self) -> bool:
        width, height = self._drawn_size = self._room()
        if width <= 0:
            return False
        self._drawing = True
        try:
            self.lines = self.draw(width)
            self._follow_lines(height)
        finally:
            self._drawing = False
        self._in_view = [self.lines[y] for y in range(self.top, min(len(self.lines), self.top + height))]
        return True

    def _follow_lines(self, height: int) -> None:
        """Laying the screen out is slow, so it is asked for only to change a height, or show or hide a scrollbar."""
        count, overflow = len(self.lines), self.styles.overflow_y
        if count != self.virtual_size.height:
            if self.styles.is_auto_height or (overflow == "auto" and (count > height) != self.show_vertical_scrollbar):
                self.virtual_size = Size(0, count)
            else:
                self.set_reactive(Lines.virtual_size, Size(0, count))
                if self.show_vertical_scrollbar:
                    self.vertical_scrollbar.window_virtual_size = count
        top = self.top if self.wanted_top is None else self.wanted_top
        for first, last in self._revealed:
            top = min(first, max(top, last + 1 - height))
        self.wanted_top, self._revealed = None, []
        if (top := max(0, min(top, count - height))) != self.top:
            self.set_reactive(Lines.scroll_y, top)
            self.set_reactive(Lines.scroll_target_y, top)
            if self.show_vertical_scrollbar:
                self.vertical_scrollbar.position = top

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self.lines if width == self._drawn_size.width else self.draw(width) if width > 0 else [])

    def reveal(self, first: int, last: int | None = None) -> None:
        """Scroll no further than it takes to have these lines in view."""
        self._revealed.append((first, first if last is None else last))
        if not self._drawing:
            self.redraw()

    def _size_updated(self, size: Size, virtual_size: Size, container_size: Size, layout: bool = True) -> bool:
        """Textual's `Resize` message comes only after a frame has been painted, with lines for the old size."""
        waited, self.awaits_layout = self.awaits_layout, False
        if size != self.outer_size:
            self._draw_lines()
        elif waited:
            self.redraw()
        return super()._size_updated(size, virtual_size, container_size, layout)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        if round(old_value) != round(new_value) and self._room() == self._drawn_size:
            self.scrolled()

    def scrolled(self) -> None:
        """By the wheel, the scrollbar or a key."""
        self._in_view = [self.line_at(y) for y in range(self.size.height)]

    # Painting

    @property
    def vertical_scrollbar(self) -> ScrollBar:
        if self._vertical_scrollbar is None:
            self._vertical_scrollbar = QuickScrollBar(name="vertical")
            self._vertical_scrollbar.display = False
            self.app._start_widget(self, self._vertical_scrollbar)
        return self._vertical_scrollbar

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._painters, self._edges = {}, {}

    def line_at(self, y: int) -> Content:
        y += self.top
        return self.lines[y] if 0 <= y < len(self.lines) else BLANK

    def render_line(self, y: int) -> Strip:
        """What Textual sets in the frame that it draws. The real lines go in afterwards."""
        return Strip.blank(self.size.width, self.rich_style)

    def render_lines(self, crop: Region) -> list[Strip]:
        """Textual draws the frame, and the lines are set into it."""
        if self._room() != self._drawn_size:  # A scrollbar has come or gone.
            self._draw_lines()
        (width, height), gutter, outer = self._drawn_size, self.gutter, self.region.width
        if width <= 0 or height <= 0:
            return super().render_lines(crop)
        if (painter := self._painters.get(width)) is None:
            (empty,) = super().render_lines(Region(0, gutter.top, outer, 1))
            painter = Painter(self, width, empty.crop(0, gutter.left), empty.crop(gutter.left + width, outer))
            self._painters[width] = painter
        rows = (y - gutter.top for y in crop.line_range)
        strips = [
            painter.strip(self.line_at(y), self._hovered) if 0 <= y < height else self._edge(y + gutter.top, outer)
            for y in rows
        ]
        return strips if crop.width == outer else [strip.crop(crop.x, crop.right) for strip in strips]

    def _edge(self, y: int, width: int) -> Strip:
        key = y > 0, width, self._titles[y > 0], *self._titles[y > 0].spans
        if key not in self._edges:
            (self._edges[key],) = super().render_lines(Region(0, y, width, 1))
        return self._edges[key]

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
