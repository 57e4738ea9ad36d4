"""Options that are declared with an action, as keys on its question, so that they cost nothing when unused."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from tracker.commands.driver import typed_roll_for
from tracker.commands.typed_rolls import TypedRoll
from tracker.engine import limits
from tracker.engine.message import Refusal
from tracker.engine.questions import Choice, Number, Question, Switch, Target
from tracker.play.completion import possible_answers
from tracker.play.dialogue import preview
from tracker.text.log import key_name
from tracker.ui.field import TextField, type_number
from tracker.ui.fight.modes.mode import Mode
from tracker.ui.keys import Binding, Key
from tracker.ui.lines import Line, Span, span, toned

if TYPE_CHECKING:
    from tracker.ui.fight.modes.asking import Asking


def _text(question: Question, value: Any) -> str | None:
    if isinstance(question, Switch):
        return "yes" if value else "no"
    return None if value is None else value.handle if isinstance(question, Target) else str(value)


class Toggles:
    """Found by trying the action with the selected answer, so they are exactly what the rule would ask."""

    def __init__(self, prompt: "Asking") -> None:
        self.prompt, self.words, self.answers = prompt, prompt.words, prompt.command.answers
        asked = prompt.asked
        if not isinstance(asked, Question):
            declared = []
        elif prompt.after_dice:
            declared = [q for q in prompt.open.driver.declared if q.who and q.who == asked.who]
        else:
            found = preview(prompt.game.session, prompt.answered(prompt.candidate())).declared
            declared = [q for q in found if not (q.who and prompt.game.dialogue.rolls_real_dice(q.who))]
        usable = (q for q in declared if q.key != asked.key and prompt.action.options.get(q.key))
        self.questions = list({q.key: q for q in usable if q.key in self.answers or self._has_choice(q)}.values())
        aimed = isinstance(asked, Target) and not (asked.several or asked.minor or prompt.after_dice)
        self.modified = prompt.action.rolls[0] if aimed and prompt.action.rolls else None

    @staticmethod
    def _has_choice(question: Question) -> bool:
        return not question.barred and (isinstance(question, Number) or len(possible_answers(question)) > 1)

    def _binding(self, question: Question) -> Binding:
        key = self.prompt.action.options[question.key]
        label = self.words.say(question.label) if question.label else key_name(self.words, question.key)
        return self.prompt.page.desk.bind(f"option-{question.key}", partial(self._step, question), label, key)

    def bindings(self) -> list[Binding]:
        found = list(map(self._binding, self.questions))
        if self.modified:
            label = self.words("bar.modifier")
            found += [
                Binding("raise", ("+", "="), f"{label} +1", partial(self._modify, 1)),
                Binding("lower", ("-",), f"{label} -1", partial(self._modify, -1)),
            ]
        return found

    def _declare(self, key: str, text: str | None) -> None:
        game = self.prompt.game
        game.do(lambda: game.controller.declare(key, text))

    def _modify(self, step: int) -> None:
        assert self.modified
        modifier = (typed_roll_for(self.answers, self.modified).modifier or 0) + step
        self._declare(self.modified, str(TypedRoll(modifier=modifier)) if modifier else None)

    def _step(self, question: Question) -> None:
        if question.barred:
            self._declare(question.key, None)
            return
        if isinstance(question, Number):
            self.prompt.page.detour = NumberEntry(self.prompt, question, partial(self._declare, question.key))
            return
        default = _text(question, question.default)
        values = list(dict.fromkeys([default, *possible_answers(question)]))
        now = self._now(question)
        start = values.index(now) + 1 if now in values else 0
        for value in values[start:] + values[:start]:
            try:
                self._declare(question.key, None if value == default else value)
            except Refusal:
                continue  # Such as a weapon that is out of ammunition.
            return

    def _now(self, question: Question) -> str | None:
        """The answer as the toggle would give it, however it was typed."""
        if (typed := self.answers.get(question.key)) is None:
            return _text(question, question.default)
        try:
            return _text(question, question.answer(typed, self.prompt.game.rules.glossary))
        except Refusal:
            return typed

    def _shown(self, question: Question) -> str:
        value = self._now(question)
        if value is None or (isinstance(question, Switch) and value == "no"):
            return ""
        if isinstance(question, Choice):
            option = next((option for option in question.options if option.value == value), None)
            return " ".join(map(self.words.say, filter(None, [option.label, option.detail]))) if option else value
        if isinstance(question, Target):
            return next((c.name for c in question.fight.combatants.values() if c.handle == value), value)
        return self.words("choice.yes") if isinstance(question, Switch) else value

    def pieces(self) -> list[Line]:
        pieces = []
        if self.modified:
            modifier = typed_roll_for(self.answers, self.modified).modifier
            up, down = partial(self._modify, 1), partial(self._modify, -1)
            value = [Span(" "), Span(f" {modifier:+} ", "accent badge")] if modifier else []
            pieces.append(
                [
                    Span("+", "key", up),
                    Span("/", "dim"),
                    Span("-", "key", down),
                    span(f" {self.words('bar.modifier')}"),
                    *value,
                ]
            )
        for question in self.questions:
            binding, shown, changed = self._binding(question), self._shown(question), question.key in self.answers
            value = [Span(" "), span(f" {shown} ", "accent badge") if changed else span(shown, "dim")]
            line = [span(binding.shown_key, "key"), span(f" {binding.label}"), *(value if shown else [])]
            pieces.append(toned(line, "", binding.run))
        return pieces


class NumberEntry(Mode):
    """The number for a toggle, such as how far a blow is pulled."""

    help_topic = "asking"

    def __init__(self, prompt: "Asking", question: Number, declare: Callable[[str | None], None]) -> None:
        super().__init__(prompt.page)
        self.prompt, self.question, self.declare = prompt, question, declare
        self.field = TextField()

    @property
    def pointing_at(self) -> str | None:
        return self.prompt.pointing_at

    def press(self, key: Key) -> bool:
        if key.name == "enter":
            if text := self.field.text.strip():
                self.question.answer(text, self.game.rules.glossary)
            self.declare(text or None)
            self.page.detour = None
        elif key.name == "escape" or (key.name == "backspace" and not self.field.text):
            self.page.detour = None
        else:
            return type_number(self.field, key) if key.character else self.field.press(key)
        return True

    def draw(self, width: int, rows: int) -> list[Line]:
        question = self.words("ask.any", what=key_name(self.words, self.question.key))
        bounds = f"  {self.question.least}-{self.question.most}" * (self.question.most < limits.NUMBER)
        return [[span(f"{question} ", "accent bold"), *self.field.draw(12), span(bounds, "dim")]]

    def hints(self) -> list[Line]:
        return [self.page.hint("enter", "set-or-clear"), self.page.hint("escape", "back")]
