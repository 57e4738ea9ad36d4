"""Screens that are only read."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.content import Content

from tracker.engine.message import Message
from tracker.text.wording import Words
from tracker.ui.content import join, text, wrap
from tracker.ui.keys import Key
from tracker.ui.screens.base import BaseScreen
from tracker.ui.state import AppState, Report
from tracker.ui.widgets.lines import Lines

_MOST_MESSAGES = 500


class ReadingScreen(BaseScreen):
    """Text that scrolls. A subclass gives `topic` and `lines`."""

    def lines(self, width: int) -> Sequence[Content]:
        raise NotImplementedError

    def compose_body(self) -> ComposeResult:
        yield Lines(id="reading", classes="panel")

    def show(self) -> None:
        self.query_one("#reading", Lines).show(self.lines)

    def press(self, key: Key) -> bool:
        view = self.query_one("#reading", Lines)
        page, whole = view.size.height, len(view.lines)
        steps = {"up": -1, "down": 1, "pageup": -page, "pagedown": page, "space": page, "home": -whole, "end": whole}
        if key.name in steps:
            view.scroll_relative(y=steps[key.name], animate=False, immediate=True)
        elif key.name in ("escape", "backspace", "enter", "q", *self.state.keymap.keys("help")):
            self.close()
        else:
            return False
        return True

    def hints(self) -> list[Content]:
        return [self.hint("escape", "close"), self.hint("up down", "scroll"), self.hint("space", "page")]


class ReportScreen(ReadingScreen):
    """What is wrong with a file, or what an import left out."""

    def __init__(self, state: AppState, report: Report) -> None:
        super().__init__(state)
        self.topic, self.messages, self.ruleset = report

    def lines(self, width: int) -> list[Content]:
        return report_lines(self.words, self.messages, width)


def report_lines(words: Words, messages: Sequence[Message], width: int) -> list[Content]:
    said = map(words.say, messages[:_MOST_MESSAGES])
    return [line for each in said for line in wrap(join(text("• ", "$warning"), each), width, 2)]
