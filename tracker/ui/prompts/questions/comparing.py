"""An option's answers side by side with their odds, so that the GM sees whether the neck is worth aiming at."""

from collections.abc import Callable
from operator import attrgetter
from string import ascii_lowercase
from typing import Any, NamedTuple

from msgspec.structs import replace
from rich.cells import cell_len
from textual.content import Content

from tracker.commands.driver import typed_roll_for
from tracker.engine.actions import Command
from tracker.engine.message import Message, Refusal
from tracker.engine.questions import Choice, Number, Question
from tracker.forecast.odds import Odds
from tracker.play.dialogue import Preview, preview
from tracker.text.forecasts import ABOUT, chance_text
from tracker.text.rolls import key_name
from tracker.text.wording import number
from tracker.ui.content import BADGE, DIM, KEY, cell, join, link, row, text
from tracker.ui.keys import Key
from tracker.ui.prompts.base import Prompt, moved
from tracker.ui.prompts.questions.asking import Asking
from tracker.ui.prompts.questions.prospects import Prospects
from tracker.ui.widgets.fight.action_bar import BarView

_KEYS = "123456789" + ascii_lowercase[:16]
"""They stop short of the key that quits."""
_MOST_NUMBERS = 20
_COLUMNS = ("success", "mean_damage", "down", "disabled")
_WITH_A_BEST = ("mean_damage", "disabled")


class Alternative(NamedTuple):
    key: str
    answer: str
    label: Message | str
    note: Message | str
    barred: Message | None = None


def _alternatives(question: Question) -> list[Alternative]:
    """A choice keeps its key even when those before it are barred, so that it can be typed blind."""
    note = question.compared
    assert note
    if isinstance(question, Choice):
        keys = [*_KEYS, *[""] * len(question.options)]
        return [
            Alternative(key, each.value, each.label, "" if each.barred else note(each.value), each.barred)
            for key, each in zip(keys, question.options, strict=False)
        ]
    assert isinstance(question, Number)
    numbers = dict.fromkeys([*range(question.least, question.most + 1)[:_MOST_NUMBERS], question.most])
    return [Alternative(str(n), str(n), "", note(n)) for n in numbers]


class Comparison(Prompt):
    help_topic = "comparing"

    def __init__(self, prompt: Asking, question: Question, now: str | None, declare: Callable[[str | None], None]):
        super().__init__(prompt.context)
        self.prompt, self.question, self.declare, self.digits = prompt, question, declare, ""
        self._command, self._all = prompt.answered(prompt.candidate()), _alternatives(question)
        self._damaging = self.game.rules.actions[prompt.action.repeats or prompt.action.verb].damaging
        if prompt.action.repeats and prompt.pointing_at:
            self._command = Prospects(prompt).aimed_at(self.fight.combatants[prompt.pointing_at])
        self.rows = [each for each in self._all if not each.barred]
        self.index = next((index for index, each in enumerate(self.rows) if each.answer == now), 0)
        self._tried: dict[str, Preview] = {}

    @property
    def pointing_at(self) -> str | None:
        return self.prompt.pointing_at

    def _with(self, answer: str) -> Command:
        answers = {key: text for key, text in self._command.answers.items() if key != self.question.key}
        own = {} if answer == str(self.question.default) else {self.question.key: answer}
        return replace(self._command, answers=answers | own)

    def _try(self, answer: str) -> Preview:
        if answer not in self._tried:
            self._tried[answer] = preview(self.game.session, self._with(answer))
        return self._tried[answer]

    # Keys

    def _set(self, answer: str) -> None:
        self.digits = ""
        if reason := self._try(answer).refusal:
            raise Refusal(reason)
        self.declare(self._with(answer).answers.get(self.question.key))
        self.context.overlay = None

    def press(self, key: Key) -> bool:
        if key.digit and isinstance(self.question, Number):
            self.digits += key.name
            if not 0 < 10 * int(self.digits) <= self.question.most:
                self._set(self.digits)
        elif keyed := next((each for each in self._all if each.key == key.name), None):
            self._set(keyed.answer)
        elif key.name == "enter":
            self._set(self.digits or self.rows[self.index].answer)
        elif key.name == "backspace" and self.digits:
            self.digits = self.digits[:-1]
        elif key.name in ("escape", "backspace"):
            self.context.overlay = None
        elif (index := moved(self.index, self.rows, key)) is not None:
            self.index, self.digits = index, ""
        else:
            return False
        return True

    def clicked(self, kind: str, value: Any) -> None:
        if kind == "answer":
            self._set(value)

    # What the bar shows

    def _level(self, each: Alternative) -> str:
        if (trial := self._try(each.answer).trial) is None or not self._damaging:
            return ""
        roll = trial.rolls[0]
        return number(trial.judge.level(roll.bonus + (typed_roll_for(self._command.answers, roll.key).modifier or 0)))

    def _figures(self) -> list[list[Content]]:
        """For each row, its odds. The best of a column is marked once all of them are known."""
        commands = [self._with(each.answer) for each in self.rows]
        every = [self.context.odds_of(command, first=n == self.index) for n, command in enumerate(commands)]
        known = [] if any(map(self.context.odds.awaited, commands)) else list(filter(None, every))
        best = {name: max(known, key=attrgetter(name), default=None) for name in _WITH_A_BEST}

        def figure(odds: Odds | None, name: str) -> Content:
            width = self._width(name)
            if odds is None:
                return text(" " * width)
            value = getattr(odds, name)
            mean = f"{'' if odds.exact else ABOUT}{float(value):.1f}"
            shown = mean if name == "mean_damage" else chance_text(odds, value)
            if value and best.get(name) is odds:
                return join(" " * (width - cell_len(shown) - 1), text(f"{shown}←", f"{BADGE} $good"))
            return text(cell(f"{shown} ", width, right=True), "$good" if name == "success" else "")

        return [[figure(odds, name) for name in _COLUMNS] for odds in every]

    def _width(self, column: str) -> int:
        return max(5, cell_len(self.words(f"compare.{column}"))) + 2

    def view(self, width: int, rows: int) -> BarView:
        words, damaging = self.words, self._damaging
        with_odds = damaging and self.context.state.settings.odds
        keys = max(len(each.key) for each in self.rows)
        labels = min(width // 4, max(cell_len(words.say(each.label)) for each in self.rows))
        notes = min(width // 3, max(cell_len(words.say(each.note)) for each in self.rows))
        columns = ["level", *(_COLUMNS if with_odds else ())] if damaging else []
        lines = []
        for index, (each, figures) in enumerate(
            zip(self.rows, self._figures() if with_odds else [[]] * len(self.rows), strict=True)
        ):
            refusal = self._try(each.answer).refusal
            name = text(f" {cell(words.say(each.label), labels)} ", DIM if refusal else "")
            level = cell(f"{self._level(each)} ", self._width("level"), right=True)
            rest = [text(words.say(refusal), DIM)] if refusal else [cell(words.say(each.note), notes), level, *figures]
            line = row(join(text(each.key.rjust(keys), KEY), name, *rest), width - 1, index == self.index)
            lines.append(link(line, "answer", each.answer))
        target = self.fight.combatants.get(self.pointing_at or "")
        question = words("ask.any", what=key_name(words, self.question.key))
        heads = "".join(cell(f"{words(f'compare.{name}')} ", self._width(name), right=True) for name in columns)
        title = join(text(f"{target.name} › " if target else "", "bold"), text(question, KEY), text(f" {self.digits}"))
        room = keys + labels + notes + 4
        heading = [join(title, " " * (room - title.cell_length), text(heads, DIM))]
        if title.cell_length > room and heads:
            heading = [title, text(" " * room + heads, DIM)]
        hints = [self.hint("enter", "take"), self.hint("escape", "back")]
        legend = [text(words("compare.best"), DIM)] if with_odds else []
        return BarView(heading, answers=lines, selected=self.index, hints=[*hints, *legend])
