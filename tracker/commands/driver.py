"""The driver behind the app and the command line: it answers a rule from what was typed, defaults and the dice."""

from collections.abc import Callable, Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tracker.commands.typed_rolls import TypedRoll, read_typed_roll
from tracker.engine.actions import ASK
from tracker.engine.dice import Stream
from tracker.engine.events import FAILED, Event, Remark, Rolled, Throw
from tracker.engine.message import Refusal
from tracker.engine.questions import Question, Resolution, Target
from tracker.engine.state import F
from tracker.engine.trials import Modifier, Roll, Trial
from tracker.engine.words import Glossary

Asks = Callable[[Question | Roll], bool]
"""Whether to stop at something unanswered, instead of taking its default or rolling it."""

GM_MODIFIER = "modifier.gm"


def never(_: Question | Roll) -> bool:
    return False


class Open(Exception):
    """Raised through a driver that has stopped to ask."""

    def __init__(self, asked: Question | Roll, driver: "Driver", trial: Trial | None = None) -> None:
        self.asked, self.driver, self.trial = asked, driver, trial


def typed_roll_for(answers: Mapping[str, str], key: str) -> TypedRoll:
    """What was said of a roll. `knockdown@ID` is one target's of several, and plain `knockdown` answers for all."""
    text = answers.get(key, answers.get(key.partition("@")[0]))
    return TypedRoll() if text is None else read_typed_roll(text)


def for_each(id: str, resolution: Resolution[F]) -> Resolution[F]:
    """Give the rolls of one target among several keys of their own."""
    answer = None
    try:
        while True:
            step = resolution.send(answer)
            if isinstance(step, Trial):
                step = replace(step, rolls=tuple(replace(roll, key=f"{roll.key}@{id}") for roll in step.rolls))
            answer = yield step
    except StopIteration as stop:
        fight: F = stop.value
        return fight


class Driver(Struct):
    glossary: Glossary
    stream: Stream
    answers: dict[str, str] = {}
    asks: Asks = never
    kept: Mapping[str, str] = {}
    """Earlier dice, used where they still fit."""

    events: list[Event] = []
    targets: list[str] = []
    declared: list[Question] = []
    rolled: dict[str, str] = {}
    """Every roll so far, as the answer that would give it again."""
    throws: list[Throw] = []
    """The rolls so far of the trial in hand."""

    def run(self, resolution: Resolution[F]) -> F:
        """Play a rule to its end. Raises `Open` to ask, and `Refusal`."""
        answer = None
        while True:
            try:
                step = resolution.send(answer)
            except StopIteration as stop:
                fight: F = stop.value
                return fight
            if isinstance(step, Remark):
                answer = None
                if step is not FAILED:
                    self.events.append(step)
            else:
                answer = self._trial(step) if isinstance(step, Trial) else self.ask(step)

    def ask(self, question: Question) -> Any:
        text = self.answers.get(question.key)
        if question.declared:
            self.declared.append(question)
        if text == ASK and self.asks is not never:
            if question.barred:
                raise Refusal(question.barred)
            raise Open(question, self)
        if text is None and not question.declared and self.asks(question):
            raise Open(question, self)
        value = question.answer(text, self.glossary)
        if isinstance(question, Target) and value is not None and not question.minor:
            self.targets += [combatant.id for combatant in (value if question.several else [value])]
        return value

    def _trial(self, trial: Trial) -> Any:
        calls = [self._call(roll) for roll in trial.rolls]
        bonuses = [roll.bonus + (call.modifier or 0) for roll, call in zip(trial.rolls, calls, strict=True)]
        if reason := trial.judge.refusal(bonuses):
            raise Refusal(reason)
        self.throws = []
        for roll, call in zip(trial.rolls, calls, strict=True):
            self.throws.append(self._throw(trial, roll, call))
        dice = [throw.shown for throw in self.throws]
        self.events.append(Rolled(trial.name, tuple(self.throws), trial.judge.verdict(dice, bonuses)))
        self.throws = []
        return trial.judge.outcome(dice, bonuses)

    def _call(self, roll: Roll) -> TypedRoll:
        kept = typed_roll_for(self.kept, roll.key)
        try:
            if kept.numbers:
                kept.shown(roll)
        except Refusal:
            kept = TypedRoll(modifier=kept.modifier)
        return typed_roll_for(self.answers, roll.key).over(kept)

    def _throw(self, trial: Trial, roll: Roll, call: TypedRoll) -> Throw:
        if not call.numbers:
            if self.asks(roll):
                raise Open(roll, self, trial)
            call = replace(call, numbers=self.stream.roll(roll.key, roll.dice))
        every_face = len(call.numbers) == len(roll.dice.sides) and not call.with_sheet
        shown = call.shown(roll)
        self.rolled[roll.key] = str(call)
        modifiers = tuple(m for m in (*roll.modifiers, Modifier(GM_MODIFIER, call.modifier or 0)) if m.value)
        faces = call.numbers if every_face else ()
        return Throw(roll.key, str(roll.dice), shown, roll.who, faces, modifiers, roll.under)
