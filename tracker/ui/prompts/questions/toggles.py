"""Options that are declared with an action, as keys on its question, so that they cost nothing when unused."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import replace
from textual.content import Content

from tracker.commands.driver import typed_roll_for
from tracker.commands.typed_rolls import TypedRoll
from tracker.engine import limits
from tracker.engine.actions import ASK, Cost
from tracker.engine.message import Refusal
from tracker.engine.questions import Choice, Number, Question, Switch, Target, Text, Where
from tracker.engine.trials import plain_key, target_in, without_target
from tracker.play.completion import possible_answers
from tracker.play.dialogue import Preview, preview
from tracker.text.rolls import key_name
from tracker.ui.content import CHOSEN, DIM, KEY, flow, join, link, text
from tracker.ui.hints import command_hint
from tracker.ui.keys import Key, KeyCommand
from tracker.ui.prompts.base import Prompt
from tracker.ui.prompts.questions.asking import Asking
from tracker.ui.prompts.questions.comparing import Comparison
from tracker.ui.prompts.questions.suggestions import OptionPicker, is_picked
from tracker.ui.widgets.fight.action_bar import BarView

_LIKELY = 3
"""How many options are listed under the question, beside any that are set. The menu has them all."""


def _text(question: Question, value: Any) -> str | None:
    if isinstance(question, Switch):
        return "yes" if value else "no"
    return None if value is None else value.handle if isinstance(question, Target) else str(value)


class Toggles:
    """Found by trying the action with the selected answer, so they are exactly what the rule would ask."""

    def __init__(self, prompt: Asking) -> None:
        self.prompt, self.words, self.answers = prompt, prompt.words, prompt.command.answers
        self._tried = Preview(None, [])
        """How far the action gets with the selected answer."""
        declared = self._declared(prompt.asked) if isinstance(prompt.asked, Question) else []
        usable = (q for q in declared if q.key != prompt.asked.key and prompt.action.options.get(plain_key(q.key)))
        self.questions = list({q.key: q for q in usable if q.key in self.answers or self._has_choice(q)}.values())
        self.modified = prompt.first_roll if self._takes_modifier() else None

    def _declared(self, asked: Question) -> list[Question]:
        prompt = self.prompt
        if prompt.after_dice:
            declared = [q for q in prompt.open.driver.declared if q.who and q.who == asked.who]
        else:
            command = prompt.answered(prompt.candidate())
            self._tried, self.answers = preview(prompt.game.session, command), command.answers
            declared = [q for q in self._tried.declared if not (q.who and prompt.game.dialogue.rolls_real_dice(q.who))]
        if not prompt.action.repeats:
            return declared
        # On a volley's target question an option holds for every member, and later for the attack in hand.
        if member := prompt.member_attack:
            return [q for q in declared if target_in(q.key) == member[0]]
        return [replace(q, key=without_target(q.key)) for q in declared]

    def _takes_modifier(self) -> bool:
        """An ability with no check has no roll to modify, and nor has the GM's own damage."""
        prompt, action, trial = self.prompt, self.prompt.action, self._tried.trial
        if not isinstance(prompt.asked, Target) or prompt.asked.minor or prompt.after_dice:
            return False
        if action.may_harm and not action.damaging:
            return trial is not None and plain_key(trial.rolls[0].key) == prompt.first_roll
        return not (prompt.first_roll in ("damage", "heal") and action.cost is Cost.GM)

    @staticmethod
    def _has_choice(question: Question) -> bool:
        if isinstance(question, Where):
            return question.start is not None
        explained = isinstance(question, Text) and question.about is not None
        typed = isinstance(question, Number) or explained or (is_picked(question) and bool(possible_answers(question)))
        return not question.barred and (typed or len(possible_answers(question)) > 1)

    def _command(self, question: Question) -> KeyCommand:
        name = plain_key(question.key)
        label = self.words.say(question.label) if question.label else key_name(self.words, name)
        key, step = self.prompt.action.options[name], partial(self._step, question)
        return self.prompt.context.state.bind(f"option-{name}", step, label, key, "options")

    def commands(self) -> list[KeyCommand]:
        found = list(map(self._command, self.questions))
        if self.modified:
            label = self.words("bar.modifier")
            found += [
                KeyCommand("raise", ("+", "="), f"{label} +1", partial(self._modify, 1), group="options"),
                KeyCommand("lower", ("-",), f"{label} -1", partial(self._modify, -1), group="options"),
            ]
        return found

    def _declare(self, key: str, answer: str | None) -> None:
        game = self.prompt.game
        game.do(lambda: game.controller.declare(key, answer))

    def _modify(self, step: int) -> None:
        assert self.modified
        modifier = (typed_roll_for(self.answers, self.modified).modifier or 0) + step
        self._declare(self.modified, str(TypedRoll(modifier=modifier)) if modifier else None)

    def _step(self, question: Question) -> None:
        if question.barred:
            self._declare(question.key, None)
            return
        if question.compared:
            declare = partial(self._declare, question.key)
            self.prompt.context.overlay = Comparison(self.prompt, question, self._now(question), declare)
            return
        if isinstance(question, Where):  # The square is asked for once the rest is settled.
            self._declare(question.key, None if question.key in self.answers else ASK)
            return
        if isinstance(question, Number):
            if self._tried.refusal and question.key not in self.answers:  # An entry would swallow a target's number.
                raise Refusal(self._tried.refusal)
            self.prompt.context.overlay = NumberEntry(self.prompt, question, partial(self._declare, question.key))
            return
        if is_picked(question):
            self.prompt.context.overlay = OptionPicker(self.prompt, question, partial(self._declare, question.key))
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
        if isinstance(question, Text | Where):
            return typed
        try:
            return _text(question, question.answer(typed, self.prompt.game.rules.glossary))
        except Refusal:
            return typed

    def _shown(self, question: Question) -> str:
        value = self._now(question)
        if value is None or (isinstance(question, Switch) and value == "no"):
            return ""
        if value == ASK:
            return self.words("choice.yes")
        if isinstance(question, Choice):
            option = next((option for option in question.options if option.value == value), None)
            return " ".join(map(self.words.say, filter(None, [option.label, option.detail]))) if option else value
        if isinstance(question, Text):
            return next((self.words.say(each.label) for each in question.suggestions if each.value == value), value)
        if isinstance(question, Target):
            return next((c.name for c in question.fight.combatants.values() if c.handle == value), value)
        return self.words("choice.yes") if isinstance(question, Switch) else value

    @property
    def likely(self) -> list[Question]:
        """Those that the ruleset names, or else the first few. One with nothing to choose is not worth the room."""
        if not (named := self.prompt.action.likely_options):
            return self.questions[:_LIKELY]
        worth = {plain_key(q.key): q for q in self.questions if not (isinstance(q, Number) and q.least == q.most)}
        return [worth[key] for key in named(self.prompt.fight) if key in worth]

    def _is_missing(self, question: Question) -> bool:
        return question.key in self.prompt.action.remembered and self._now(question) is None

    def _piece(self, question: Question) -> Content:
        shown = self._shown(question)
        value = text(f" {shown} ", CHOSEN) if question.key in self.answers and shown else text(shown, DIM)
        if self._is_missing(question):
            value = text(self.words("bar.not-given"), "$warning")
        return join(command_hint(self._command(question)), value, gap=" ")

    def lines(self, width: int) -> list[Content]:
        """The likely ones, as far as they fit on a line, and every one that is set or should be.

        Where the ruleset names the likely ones, a defender's have a line of their own.
        """
        likely, action = self.likely, self.prompt.action
        always = [q for q in self.questions if q.key in self.answers or self._is_missing(q)]
        first = [q for q in always if q.key in action.remembered]
        own, theirs = [self._modifier()] if self.modified else [], list[Content]()
        for question in {q.key: q for q in (*first, *likely, *always)}.values():
            pieces, piece = theirs if question.who and action.likely_options else own, self._piece(question)
            if question in always or sum(each.cell_length + 2 for each in pieces) + piece.cell_length <= width:
                pieces.append(piece)
        return [*flow(own, width), *flow(theirs, width)]

    def _modifier(self) -> Content:
        assert self.modified
        modifier = typed_roll_for(self.answers, self.modified).modifier
        keys = join(link(text("+", KEY), "command", "raise"), text("/", DIM), link(text("-", KEY), "command", "lower"))
        value = text(f" {modifier:+} " if modifier else "", CHOSEN)
        return join(keys, self.words("bar.modifier"), value, gap=" ")


class WithOptions(Asking):
    """A question on which the action's options can be set."""

    def commands(self) -> list[KeyCommand]:
        return Toggles(self).commands()


class NumberEntry(Prompt):
    """The number for a toggle, such as how far a blow is pulled."""

    help_topic = "asking"
    has_field = True

    def __init__(self, prompt: Asking, question: Number, declare: Callable[[str | None], None]) -> None:
        super().__init__(prompt.context)
        self.prompt, self.question, self.declare = prompt, question, declare

    @property
    def pointing_at(self) -> str | None:
        return self.prompt.pointing_at

    def takes_letters(self) -> bool:
        return False

    def press(self, key: Key) -> bool:
        if key.name == "enter":
            if typed := self.text.strip():
                self.question.answer(typed, self.game.rules.glossary)
            self.declare(typed or None)
        elif key.name != "escape" and (key.name != "backspace" or self.text):
            return self.type_number(key)
        self.context.overlay = None
        return True

    def view(self, width: int, rows: int) -> BarView:
        asked = self.question
        return BarView(
            [text(self.words("ask.any", what=key_name(self.words, asked.key)), KEY)],
            placeholder=f"{asked.least}-{asked.most}" if asked.most < limits.NUMBER else "",
            hints=[self.hint("enter", "set-or-clear"), self.hint("escape", "back")],
        )
