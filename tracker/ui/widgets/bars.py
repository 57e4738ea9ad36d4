"""The row at the top of a screen, and the rows at its foot."""

from collections.abc import Sequence

from textual.content import Content

from tracker.ui.content import BLANK, apart, flow, join, text, wrap
from tracker.ui.state import Notice
from tracker.ui.widgets.lines import Lines

_NOTICE_STYLES = {"good": "bold $good", "news": "bold $accent", "warning": "bold $warning", "danger": "bold $danger"}


def notice_lines(notices: Sequence[Notice], width: int, most: int = 4) -> list[Content]:
    marked = (
        text(f"! {said}" if tone in ("warning", "danger") else said, _NOTICE_STYLES[tone]) for said, tone in notices
    )
    return [line for notice in marked for line in wrap(notice, width, 2)][:most]


class TitleBar(Lines):
    def show_title(self, title: Content, status: Content = BLANK) -> None:
        self.show(lambda width: [apart(title, join(" ", status), width)])


class HintBar(Lines):
    def show_hints(self, notices: Sequence[Notice], hints: Sequence[Content]) -> None:
        self.show(lambda width: [*notice_lines(notices, width), *flow(hints, width)])
