"""An open question. This is what all kinds share; each kind of answer has its own prompt."""

from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from tracker.commands.driver import Open
from tracker.engine.actions import Action, Command, Cost
from tracker.engine.events import Entry, Role, Rolled
from tracker.engine.message import Refusal
from tracker.engine.questions import Choice, Question, Switch, Target, Where
from tracker.engine.trials import Roll
from tracker.forecast.odds import Odds
from tracker.text.log import key_name, tell
from tracker.ui.fight.modes.choosing import pips
from tracker.ui.fight.modes.mode import Mode
from tracker.ui.fight.modes.toggles import Toggles
from tracker.ui.fight.panels.log import headline
from tracker.ui.keys import Binding, Key, dispatch
from tracker.ui.lines import Line, Span, flow, inset, span, wrap

if TYPE_CHECKING:
    from tracker.ui.fight.page import FightPage


def prompt_for(page: "FightPage", asked: Question | Roll) -> "Asking":
    from tracker.ui.fight.modes import choices, rolls, squares, targets, typed

    if isinstance(asked, Roll):
        return rolls.RollPrompt(page)
    if isinstance(asked, Target):
        return targets.TargetPrompt(page)
    if isinstance(asked, Where):
        return squares.SquarePrompt(page)
    return choices.ChoicePrompt(page) if isinstance(asked, Choice | Switch) else typed.TypingPrompt(page)


class Asking(Mode):
    help_topic = "asking"

    @property
    def open(self) -> Open:
        assert self.game.dialogue.open
        return self.game.dialogue.open

    @property
    def asked(self) -> Any:
        return self.open.asked

    @property
    def command(self) -> Command:
        assert self.game.session.draft
        return self.game.session.draft.whole

    @property
    def action(self) -> Action:
        return self.game.rules.actions[self.command.verb]

    @property
    def after_dice(self) -> bool:
        return any(isinstance(event, Rolled) for event in self.open.driver.events)

    def candidate(self) -> str | None:
        """The answer that Enter would give, where the toggles depend on it."""
        return None

    def answered(self, text: str | None) -> Command:
        command = self.command
        return command if text is None else replace(command, answers=command.answers | {self.asked.key: text})

    def odds(self, text: str | None, *, first: bool = False) -> Odds | None:
        if not self.page.desk.settings.odds or not self.action.rolls:
            return None
        odds = self.page.odds.get(self.answered(text), first=first)
        return odds if odds and odds.rolled else None

    def answer(self, text: str) -> None:
        self.game.do(lambda: self.game.controller.answer(text))

    def press(self, key: Key) -> bool:
        if self.take(key) or dispatch(self.bindings(), key):
            return True
        if key.name in ("escape", "backspace"):
            self.game.do(self.game.controller.back)
            return True
        if key.name == "space":
            raise Refusal("answer-first")
        return False

    def take(self, key: Key) -> bool:
        """Whether the prompt itself had a use for the key."""
        raise NotImplementedError

    def bindings(self) -> list[Binding]:
        return Toggles(self).bindings()

    @property
    def pointing_at(self) -> str | None:
        targets = self.open.driver.targets
        return targets[-1] if targets and targets[-1] in self.fight.combatants else None

    # Drawing

    def question(self) -> str:
        key = self.asked.key.partition(".")[0]
        keys = (f"ask.{self.command.verb}-{key}", f"ask.{key}")
        return next(
            (self.words(each) for each in keys if self.words.has(each)),
            self.words("ask.any", what=key_name(self.words, key)),
        )

    def heading(self, width: int) -> list[Line]:
        """The action so far, and the question."""
        own_turn = self.action.cost is not Cost.GM and self.fight.active is not None
        so_far = self._told(own_turn) if self.open.driver.targets or self.after_dice else self._opening(own_turn)
        lines = flow([so_far, [Span("› ", "dim"), span(self.question(), "accent bold")]], width, " ")
        about = getattr(self.asked, "about", None)
        return lines[-2:] + (inset(wrap([span(self.words.say(about), "dim")], width - 1)) if about else [])

    def _told(self, own_turn: bool) -> Line:
        command, driver = self.command, self.open.driver
        entry = Entry(
            command.verb,
            targets=tuple(driver.targets),
            actor=self.fight.active if own_turn else None,
            forced=command.forced,
            events=tuple(driver.events),
            cast={c.id: Role(c.name, c.pc, c.hidden) for c in self.fight.combatants.values()},
        )
        return headline(tell(self.words, self.game.rules, entry))

    def _opening(self, own_turn: bool) -> Line:
        words, command = self.words, self.command
        label = words(f"verb.{command.verb}")
        weapon = next((q for q in self.open.driver.declared if q.key == "weapon"), None)
        if weapon:
            name = command.answers.get("weapon", weapon.default)
            option = next((o.label for o in getattr(weapon, "options", ()) if o.value == name), name)
            label = words("bar.with", verb=label, weapon=option)
        if "amount" in command.answers:
            label += f" {command.answers['amount']}"
        left = [each for pip in pips(self) for each in (*pip, Span("  "))] if own_turn else []
        return [*left, *[span(words("log.overruled"), "warning")] * command.forced, span(label, "bold")]

    def toggle_lines(self, width: int) -> list[Line]:
        return flow(Toggles(self).pieces(), width)

    def back_hint(self) -> Line:
        assert self.game.session.draft
        return self.page.hint("backspace", "back" if self.game.session.draft.steps else "cancel")
