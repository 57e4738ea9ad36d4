"""Which? A numbered list, with the likely answer selected."""

from collections.abc import Sequence

from msgspec.structs import replace
from rich.cells import cell_len
from textual.content import Content

from tracker.engine.actions import Command
from tracker.engine.questions import Choice, Option, Switch, options
from tracker.forecast.odds import chance_to_pass
from tracker.play.dialogue import preview
from tracker.text.forecasts import chance_text, percent
from tracker.text.rolls import key_name
from tracker.ui.content import DIM, KEY, cell, join, link, row, text
from tracker.ui.hints import command_hint
from tracker.ui.keys import Key
from tracker.ui.prompts.base import FightContext, moved
from tracker.ui.prompts.questions.toggles import Toggles, WithOptions
from tracker.ui.widgets.fight.action_bar import BarView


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
                *self._to_earlier_actions(),
                *(more if toggles.questions else []),
            ],
        )

    def _to_earlier_actions(self) -> list[Content]:
        """`amend` has only the last action's rolls. Any other is corrected from the log."""
        log = self.context.commands["log"]._replace(label=self.words("hint.earlier"))
        return [command_hint(log)] if self.command.verb == "amend" and self.asked.key == "roll" else []

    def _chance(self, command: Command, *, first: bool = False) -> str:
        """For a defender's choice: what it has to gain is that the action fails."""
        if self.member_attack:  # The odds of a whole volley would count the attacks still to come.
            trial = preview(self.game.session, command).trial if self.context.state.settings.odds else None
            own = trial and [roll.who for roll in trial.rolls] == [self.asked.who]
            return percent(chance_to_pass(trial)).ljust(4) if trial and own else ""
        odds = self.context.odds_of(command, first=first) if self.first_roll else None
        return chance_text(odds, 1 - odds.success).ljust(4) if odds else ""

    def _row(self, index: int, labels: int, width: int, switches: Sequence[Switch]) -> Content:
        option, words = self.options[index], self.words
        detail = words.say(option.barred or option.detail or "").rjust(2)
        line = [
            text(f"{index + 1} " if index < 9 else "  ", DIM if option.barred else KEY),
            text(cell(words.say(option.label), labels + 2), DIM if option.barred else ""),
            text(detail, DIM if option.barred else "bold"),
        ]
        command = self.answered(option.value)
        if self.asked.who and option.detail and (chance := self._chance(command, first=index == self.index)):
            line.append(text(f"  {words('odds.success', chance=chance)}", "bold $good"))
            for switch in switches:
                if chance := self._chance(replace(command, answers=command.answers | {switch.key: "yes"})):
                    said = words("bar.with-option", option=key_name(words, switch.key), chance=chance)
                    line.append(text(f"   {said}"))
        return link(row(join(*line), width, index == self.index), "answer", option.value)
