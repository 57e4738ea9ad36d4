"""Which? A numbered list, with the likely answer selected."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from rich.cells import cell_len

from tracker.engine.questions import Choice, Option, options
from tracker.text.forecasts import chance_text
from tracker.ui.field import moved
from tracker.ui.fight.modes.asking import Asking
from tracker.ui.keys import Key
from tracker.ui.lines import Line, Span, apart, beyond, cell, row, span, window

if TYPE_CHECKING:
    from tracker.ui.fight.page import FightPage


class ChoicePrompt(Asking):
    def __init__(self, page: "FightPage") -> None:
        super().__init__(page)
        default = self.asked.default if isinstance(self.asked, Choice) else "yes" if self.asked.default else "no"
        allowed = [index for index, option in enumerate(self.options) if not option.barred]
        # A question that the GM has asked for is not one to leave at its default.
        likely = [index for index in allowed if self.options[index].value == default and not self.asked.declared]
        self.index = next(iter(likely + allowed), 0)

    @property
    def options(self) -> Sequence[Option]:
        return self.asked.options if isinstance(self.asked, Choice) else options("choice", ("yes", "no"))

    def candidate(self) -> str | None:
        return self.options[self.index].value

    def take(self, key: Key) -> bool:
        if key.digit and 1 <= int(key.name) <= len(self.options):
            self.answer(self.options[int(key.name) - 1].value)
        elif key.name == "enter":
            self.answer(self.options[self.index].value)
        elif key.name in ("y", "n") and not isinstance(self.asked, Choice):
            self.answer(key.name)
        elif (index := moved(self.index, len(self.options), key, 4)) is not None:
            self.index = index
        else:
            return False
        return True

    def rows_wanted(self, height: int) -> int:
        return len(self.options) + 2

    def draw(self, width: int, rows: int) -> list[Line]:
        head, toggles = self.heading(width), self.toggle_lines(width)
        shown = window(len(self.options), self.index, max(1, rows - len(head) - len(toggles)))
        if more := beyond(shown, len(self.options)):
            head[0] = apart(head[0], [Span(more, "dim")], width)
        labels = min(width - 6, max(cell_len(self.words.say(option.label)) for option in self.options))
        return [*head, *(self._row(index, labels, width) for index in shown), *toggles]

    def _row(self, index: int, labels: int, width: int) -> Line:
        option, words = self.options[index], self.words
        line = [
            Span(f"{index + 1} " if index < 9 else "  ", "dim" if option.barred else "key"),
            Span(cell(words.say(option.label), labels + 2), "dim" if option.barred else ""),
            span(words.say(option.barred or option.detail or ""), "dim" if option.barred else "bold"),
        ]
        # A defender's choice: what it has to gain is that the action fails.
        if self.asked.who and option.detail and (odds := self.odds(option.value, first=index == self.index)):
            line.append(span(f"  {words('odds.success', chance=chance_text(odds, 1 - odds.success))}", "good bold"))
        return row(line, width, index == self.index, partial(self.answer, option.value))

    def hints(self) -> list[Line]:
        return [self.page.hint("number", "choose"), self.page.hint("enter", "take"), self.back_hint()]
