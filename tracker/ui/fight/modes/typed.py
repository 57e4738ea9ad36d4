"""A number, an amount or some text, typed in."""

from functools import partial
from typing import TYPE_CHECKING

from tracker.engine.questions import Option, Text
from tracker.engine.words import fold
from tracker.ui.field import TextField, type_number
from tracker.ui.fight.modes.asking import Asking
from tracker.ui.keys import Binding, Key
from tracker.ui.lines import Line, Span, flow, span

if TYPE_CHECKING:
    from tracker.ui.fight.page import FightPage


class TypingPrompt(Asking):
    def __init__(self, page: "FightPage") -> None:
        super().__init__(page)
        self.field = TextField()
        self.index: int | None = None
        """The suggestion that is selected."""
        if len(self.suggestions) == 1:
            self.index = 0

    @property
    def suggestions(self) -> list[Option]:
        typed = fold(self.field.text)
        offered = self.asked.suggestions if isinstance(self.asked, Text) else ()
        return [option for option in offered if typed in fold(self.words.say(option.label)) or typed in option.value]

    def bindings(self) -> list[Binding]:
        return []

    def take(self, key: Key) -> bool:
        if key.name == "enter":
            self._enter()
        elif key.name in ("tab", "shift+tab", "up", "down") and (count := len(self.suggestions)):
            step = 1 if key.name in ("tab", "down") else -1
            self.index = (min(0, step) if self.index is None else self.index + step) % count
        elif key.name == "backspace" and not self.field.text:
            return False
        elif key.character and not isinstance(self.asked, Text):
            return type_number(self.field, key)
        elif self.field.press(key):
            self.index = None
        else:
            return False
        return True

    def _enter(self) -> None:
        text = self.field.text.strip() if self.index is None else self.suggestions[self.index].value
        self.answer(text or ("" if self.asked.default is None else str(self.asked.default)))

    def paste(self, text: str) -> None:
        self.field.insert(text.strip())
        self.index = None

    def draw(self, width: int, rows: int) -> list[Line]:
        default = self.asked.default
        empty = (
            self.words("bar.default", value=self.words(f"answer.{default}"))
            if default is not None
            else self.words("bar.optional") * self.asked.optional
        )
        entry = [Span("  "), *self.field.draw(width - 4, "bold"), span("" if self.field.text else f" {empty}", "dim")]
        lines = [*self.heading(width), entry]
        pieces = [
            [
                span(
                    f"{'▸' if i == self.index else ' '}{self.words.say(o.label)}",
                    "selected key" if i == self.index else "dim",
                    partial(self.answer, o.value),
                )
            ]
            for i, o in enumerate(self.suggestions)
        ]
        return lines + flow(pieces, width, " ")

    def hints(self) -> list[Line]:
        choose = [self.page.hint("tab", "suggestions")] if self.suggestions else []
        return [self.page.hint("enter", "ok"), *choose, self.back_hint()]
