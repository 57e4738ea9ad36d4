"""Words to pick from by typing a few letters, and the toggles that are set in that way."""

from collections.abc import Callable, Sequence
from typing import Any

from textual.content import Content

from tracker.engine.actions import BY
from tracker.engine.questions import Question, Target, Text
from tracker.play.completion import possible_answers
from tracker.text.rolls import key_name
from tracker.ui.content import DIM, KEY, SELECTED, flow, link, text
from tracker.ui.keys import Key
from tracker.ui.matching import best_matches
from tracker.ui.prompts.base import Prompt
from tracker.ui.prompts.questions.asking import Asking
from tracker.ui.widgets.fight.action_bar import BarView


def stepped(index: int, count: int, key: Key) -> int | None:
    """Where a key takes the selection among suggestions, or None if it is not one that moves it."""
    step = {"tab": 1, "down": 1, "shift+tab": -1, "up": -1}.get(key.name)
    return (index + step) % max(1, count) if step else None


def suggestion_lines(offered: Sequence[tuple[str, str]], index: int | None, width: int) -> tuple[list[Content], int]:
    """Labels side by side, each with the answer that a click on it gives; and the line that has the selected one."""
    pieces = (
        link(text(f"▸{label}", f"{KEY} {SELECTED}") if n == index else text(f" {label}", DIM), "answer", value)
        for n, (label, value) in enumerate(offered)
    )
    lines = flow(pieces, width - 1, " ")
    return lines, next((n for n, line in enumerate(lines) if "▸" in line.plain), 0)


def is_picked(question: Question) -> bool:
    """Whether a toggle has too many answers to step through: any combatant, or any skill."""
    return isinstance(question, Text) or (isinstance(question, Target) and question.key != BY)


class OptionPicker(Prompt):
    """The answer for such a toggle. With nothing selected, Enter clears it."""

    help_topic = "asking"
    has_field = True

    def __init__(self, prompt: Asking, question: Question, declare: Callable[[str | None], None]) -> None:
        super().__init__(prompt.context)
        self.question, self.declare, self.index = question, declare, -1

    def _offered(self) -> list[tuple[str, str]]:
        question = self.question
        if isinstance(question, Text):
            labels = [(self.words.say(option.label), option.value) for option in question.suggestions]
            return best_matches(self.text, ((each, each) for each in labels))
        able = map(self.fight.find, possible_answers(question))
        return best_matches(self.text, (((str(c.number), c.name), (f"{c.number} {c.name}", c.handle)) for c in able))

    def edited(self, text: str) -> None:
        self.text, self.index = text, 0 if text.strip() else -1

    def _set(self, answer: str | None) -> None:
        self.declare(answer)
        self.context.overlay = None

    def press(self, key: Key) -> bool:
        offered = self._offered()
        if key.name == "enter":
            self._set(offered[self.index][1] if offered and self.index >= 0 else self.text.strip() or None)
        elif key.name == "escape" or (key.name == "backspace" and not self.text):
            self.context.overlay = None
        elif (index := stepped(self.index, len(offered), key)) is not None:
            self.index = index
        else:
            return False
        return True

    def clicked(self, kind: str, value: Any) -> None:
        if kind == "answer":
            self._set(value)

    def view(self, width: int, rows: int) -> BarView:
        words, question = self.words, self.question
        lines, selected = suggestion_lines(self._offered(), self.index, width)
        return BarView(
            [text(words("ask.any", what=question.label or key_name(words, question.key)), KEY)],
            placeholder=words.say(question.about or "")
            or words("bar.few-letters" if isinstance(question, Text) else "bar.number-or-letters"),
            answers=lines,
            selected=selected,
            hints=[self.hint("enter", "set-or-clear"), self.hint("tab", "suggestions"), self.hint("escape", "back")],
        )
