"""The top line of a fight: where it has got to, who is next, who rolls, and whether it is saved."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len
from textual.content import Content

from tracker.ui.content import BADGE, DIM, apart, cell, fit, join, link, text
from tracker.ui.widgets.lines import Lines

_DOT = text(" · ", DIM)


class HeaderView(NamedTuple):
    title: str
    round: str
    now: str
    next: str
    dice: str
    saving: str
    failed: bool


class FightHeader(Lines):
    _view: HeaderView | None = None

    def show_header(self, view: HeaderView) -> None:
        if view != self._view:
            self._view = view
            self.redraw()

    def draw(self, width: int) -> Sequence[Content]:
        if (view := self._view) is None:
            return []
        # "Saving" and "saved" take one width, so that nothing moves when one gives way to the other.
        saving = text(cell(view.saving, max(6, cell_len(view.saving))), "bold $danger" if view.failed else DIM)
        right = join("  ", link(text(view.dice, DIM), "command", "dice"), _DOT, saving) if width >= 58 else saving
        left = join(view.round, text(f" {view.now} ", f"{BADGE} $accent"), text(view.next, DIM), gap=" ")
        room = width - left.cell_length - right.cell_length - _DOT.cell_length
        if view.title and room >= 8:
            left = join(fit(text(view.title, "bold"), min(room, cell_len(view.title))), _DOT, left)
        return [apart(left, right, width)]
