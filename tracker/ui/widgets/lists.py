"""Textual's `OptionList`, with a mark on the highlighted row, so that it does not show by colour alone."""

from collections.abc import Sequence

from textual.content import Content
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from tracker.ui.content import KEY, join, text


class MarkedList(OptionList):
    def __init__(self, *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes, markup=False, compact=True)
        self._rows: Sequence[Content] = []
        self._marked: int | None = None

    def fill(self, rows: Sequence[Content], highlighted: int = 0, *, headings: Sequence[int] = ()) -> None:
        """The rows at `headings` cannot be highlighted."""
        self._rows, self._marked = rows, None
        self.set_options(
            Option(row, disabled=True) if index in headings else Option(join("  ", row))
            for index, row in enumerate(rows)
        )
        self.highlighted = highlighted if rows else None

    def watch_highlighted(self, highlighted: int | None) -> None:
        super().watch_highlighted(highlighted)
        if self._marked is not None and self._marked < self.option_count:
            self.replace_option_prompt_at_index(self._marked, join("  ", self._rows[self._marked]))
        self._marked = highlighted
        if highlighted is not None:
            self.replace_option_prompt_at_index(highlighted, join(text("▸ ", KEY), self._rows[highlighted]))
