"""A number, an amount or some text, typed in."""

from tracker.engine.questions import Option, Text
from tracker.engine.words import fold
from tracker.ui.keys import Key
from tracker.ui.prompts.base import FightContext
from tracker.ui.prompts.questions.asking import Asking
from tracker.ui.prompts.questions.suggestions import suggestion_lines
from tracker.ui.widgets.fight.action_bar import BarView


class TypingPrompt(Asking):
    has_field = True

    def __init__(self, context: FightContext) -> None:
        super().__init__(context)
        self.index: int | None = None
        """The suggestion that is selected."""
        if len(self.suggestions) == 1:
            self.index = 0

    @property
    def suggestions(self) -> list[Option]:
        typed = fold(self.text)
        offered = self.asked.suggestions if isinstance(self.asked, Text) else ()
        return [option for option in offered if typed in fold(self.words.say(option.label)) or typed in option.value]

    def takes_letters(self) -> bool:
        return isinstance(self.asked, Text)

    def edited(self, text: str) -> None:
        self.text, self.index = text, None

    def take(self, key: Key) -> bool:
        if key.name == "enter":
            self._enter()
        elif key.name in ("tab", "shift+tab", "up", "down") and (count := len(self.suggestions)):
            step = 1 if key.name in ("tab", "down") else -1
            self.index = (min(0, step) if self.index is None else self.index + step) % count
        else:
            return not self.takes_letters() and self.type_number(key)
        return True

    def _enter(self) -> None:
        typed = self.text.strip() if self.index is None else self.suggestions[self.index].value
        self.answer(typed or ("" if self.asked.default is None else str(self.asked.default)))

    def view(self, width: int, rows: int) -> BarView:
        words, default = self.words, self.asked.default
        if default is not None:
            placeholder = words("bar.default", value=words(f"answer.{default}"))
        else:
            placeholder = words("bar.optional") if self.asked.optional else ""
        pieces = [(words.say(option.label), option.value) for option in self.suggestions]
        lines, selected = suggestion_lines(pieces, self.index, width)
        return BarView(
            self.heading(width),
            placeholder=placeholder,
            answers=lines,
            selected=selected,
            hints=[self.hint("enter", "ok"), *([self.hint("tab", "suggestions")] if pieces else []), self.back_hint()],
        )
