"""The action bar: what can be done now, or the open question."""

from collections.abc import Sequence
from typing import NamedTuple

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content

from tracker.ui.content import BLANK, flow
from tracker.ui.state import Notice
from tracker.ui.widgets.bars import notice_lines
from tracker.ui.widgets.field import Field
from tracker.ui.widgets.lines import Lines

ROWS = 4
"""Between actions. It is also the least for a question, so that the panels stay still for most of them."""


class BarView(NamedTuple):
    """From the top down."""

    head: Sequence[Content]
    placeholder: str | None = None
    """What the text field says while it is empty, or None if there is no field."""
    answers: Sequence[Content] = ()
    selected: int = 0
    most_answers: int = 99
    """Any more scroll."""
    below: Sequence[Content] = ()
    hints: Sequence[Content] = ()
    """As many as fit on one line are shown, so the most needed come first."""


class ActionBar(Vertical):
    def __init__(self) -> None:
        super().__init__()
        self.field = Field()
        self.head, self.answers, self.foot = Lines(id="head"), Lines(id="answers"), Lines(id="foot")
        self._selected: object = None

    def compose(self) -> ComposeResult:
        yield from (self.head, self.field, self.answers, self.foot)

    def show(self, view: BarView, notices: Sequence[Notice], width: int, most_rows: int) -> int:
        """Notices take the place of the hints. It gives the bar's height."""
        last = notice_lines(notices, width, most=3) or flow(view.hints, width)[:1] or [BLANK]
        typing = view.placeholder is not None
        fixed = len(view.head) + typing + len(view.below) + len(last)
        listed = min(len(view.answers), view.most_answers, max(1, most_rows - fixed))
        foot = [*view.below, *[BLANK] * (ROWS - fixed - listed), *last]
        self.field.placeholder = view.placeholder or ""
        for part, lines, rows in (
            (self.head, view.head, len(view.head)),
            (self.answers, view.answers, listed),
            (self.foot, foot, len(foot)),
        ):
            part.set_height(rows)
            part.show(lambda _, lines=lines: lines)  # type: ignore[misc]
        # The wheel may have taken the list elsewhere, and only a key brings it back.
        if self._selected != (selected := (view.selected, len(view.answers), listed)):
            self._selected = selected
            self.answers.reveal(view.selected)
        height = len(view.head) + typing + listed + len(foot)
        self.styles.height = height
        return height
