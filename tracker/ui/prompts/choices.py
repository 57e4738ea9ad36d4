"""Which? A numbered list, with the likely answer selected."""

from collections.abc import Sequence

from msgspec.structs import replace
from rich.cells import cell_len
from textual.content import Content

from tracker.engine.questions import Choice, Option, Switch, options
from tracker.text.forecasts import chance_text
from tracker.text.log import key_name
from tracker.ui.content import BLANK, DIM, KEY, cell, join, link, row, text
from tracker.ui.hints import command_hint
from tracker.forecast.odds import chance_to_pass
from tracker.play.dialogue import preview
from tracker.text.forecasts import percent
from tracker.ui.keys import Key
from tracker.ui.prompts.base import FightContext, moved
from tracker.ui.prompts.toggles import Toggles, WithOptions
from tracker.ui.widgets.action_bar import BarView


class ChoicePrompt(WithOptions):
    def __init__(self, context: FightContext) -> None:
        super().__init__(context)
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
        elif (index := moved(self.index, self.options, key)) is not None:
            self.index = index
        else:
            return False
        return True

    def view(self, width: int, rows: int) -> BarView:
        labels = min(width - 6, max(cell_len(self.words.say(option.label)) for option in self.options))
        toggles = Toggles(self)
        more = [command_hint(self.context.state.bind("menu", lambda: None, self.words("bar.more")))]
        switches = [q for q in toggles.likely if isinstance(q, Switch) and q.key not in self.command.answers]
        return BarView(
            self.heading(width),
            answers=[self._row(index, labels, width - 1, switches) for index in range(len(self.options))],
            selected=self.index,
            below=toggles.lines(width),
            hints=[
                self.hint("number", "choose"),
                self.hint("enter", "take"),
                self.back_hint(),
                *(more if toggles.questions else []),
            ],
        )

    def _chance_of_next_roll(self, option: Option) -> str:
        """The odds of a whole volley would count the attacks still to come."""
        trial = preview(self.game.session, self.answered(option.value)).trial
        own = trial and self.context.state.settings.odds and [roll.who for roll in trial.rolls] == [self.asked.who]
        return f"  {self.words('odds.success', chance=percent(chance_to_pass(trial)))}" if trial and own else ""

    def _with_switch(self, option: Option, switch: Switch) -> Content:
        command = self.answered(option.value)
        if (odds := self.context.odds_of(replace(command, answers=command.answers | {switch.key: "yes"}))) is None:
            return BLANK
        chance = chance_text(odds, 1 - odds.success).rjust(4)
        return text(f"   {self.words('bar.with-option', option=key_name(self.words, switch.key), chance=chance)}")

    def _row(self, index: int, labels: int, width: int, switches: Sequence[Switch]) -> Content:
        option, words = self.options[index], self.words
        line = [
            text(f"{index + 1} " if index < 9 else "  ", DIM if option.barred else KEY),
            text(cell(words.say(option.label), labels + 2), DIM if option.barred else ""),
            text(words.say(option.barred), DIM)
            if option.barred
            else text(words.say(option.detail or "").rjust(2), "bold"),
        ]
        # A defender's choice: what it has to gain is that the action fails.
        if self.asked.who and option.detail and self.member_attack:
            line.append(text(self._chance_of_next_roll(option), "bold $good"))
        elif self.asked.who and option.detail and (odds := self.odds(option.value, first=index == self.index)):
            chance = chance_text(odds, 1 - odds.success).rjust(4)
            line.append(text(f"  {words('odds.success', chance=chance)}", "bold $good"))
            line += [self._with_switch(option, switch) for switch in switches]
        return link(row(join(*line), width, index == self.index), "answer", option.value)
