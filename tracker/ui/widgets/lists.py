"""Textual's `OptionList`, with a mark on the highlighted row, so that it does not show by colour alone."""

from collections.abc import Callable, Sequence
from functools import partial

from textual.content import Content
from textual.css.styles import RulesMap
from textual.strip import Strip
from textual.style import Style
from textual.visual import RenderOptions, Visual
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from tracker.ui.content import KEY, fit, join, text

ListRow = Content | Callable[[int], Content]
"""A function is given the width, and is called only once its row is in view."""


class _OneLine(Visual):
    def __init__(self, draw: Callable[[int], Content]) -> None:
        self.draw = draw

    def render_strips(self, width: int, height: int | None, style: Style, options: RenderOptions) -> list[Strip]:
        return fit(self.draw(width), width).render_strips(width, 1, style, options)

    def get_optimal_width(self, rules: RulesMap, container_width: int) -> int:
        return container_width

    def get_height(self, rules: RulesMap, width: int) -> int:
        return 1


class MarkedList(OptionList, can_focus=False):
    def __init__(self, *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes, markup=False, compact=True)

    def fill(self, rows: Sequence[ListRow], highlighted: int | None, headings: Sequence[int]) -> None:
        """The rows at `headings` cannot be highlighted."""

        def draw(index: int, width: int) -> Content:
            mark = "" if index in headings else text("▸ ", KEY) if index == self.highlighted else "  "
            row = rows[index]
            return join(mark, row(width - len(mark)) if callable(row) else row)

        self.set_options(Option(_OneLine(partial(draw, n)), disabled=n in headings) for n in range(len(rows)))
        self.highlighted = highlighted

    def on_resize(self) -> None:
        self.call_after_refresh(self.scroll_to_highlight)
