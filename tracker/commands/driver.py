"""The driver behind the app and the command line: it answers a rule from what was typed, defaults and the dice."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tracker.commands.typed_rolls import TypedRoll, read_typed_roll
from tracker.engine.actions import ASK
from tracker.engine.dice import Stream
from tracker.engine.events import FAILED, Event, Remark, Rolled, Throw
from tracker.engine.message import Refusal
from tracker.engine.questions import Checkpoint, Question, Resolution
from tracker.engine.rolls import targets_named
from tracker.engine.state import F
from tracker.engine.trials import Modifier, Roll, Trial, without_target
from tracker.engine.words import Glossary

Asks = Callable[[Question | Roll], bool]
"""Decides whether to stop and ask about an unanswered question or roll, instead of using its default or dice."""

GM_MODIFIER = "modifier.gm"


def never(_: Question | Roll) -> bool:
    return False


class Open(Exception):
    """Raised when the driver stops to ask the user a question or for a roll."""

    def __init__(self, asked: Question | Roll, driver: "Driver", trial: Trial | None = None) -> None:
        self.asked, self.driver, self.trial = asked, driver, trial


def typed_roll_for(answers: Mapping[str, str], key: str) -> TypedRoll:
    """What was typed for a roll. If there is no answer for `knockdown@ID`, the one for plain `knockdown` is used."""
    text = answers.get(key, answers.get(without_target(key)))
    return TypedRoll() if text is None else read_typed_roll(text)


def typed_for(answers: Mapping[str, str], roll: Roll) -> TypedRoll:
    typed = typed_roll_for(answers, roll.key)
    own = answers.get(f"{roll.key}@{roll.lone_target}") if roll.lone_target else None
    return typed if own is None else read_typed_roll(own).over(typed)


def bonuses_of(trial: Trial, typed: Sequence[TypedRoll]) -> tuple[float, ...]:
    """The sum of each roll's modifiers, including the GM's typed one. Refuses if the judge forbids the roll."""
    bonuses = tuple(roll.bonus + (each.modifier or 0) for roll, each in zip(trial.rolls, typed, strict=True))
    if reason := trial.judge.refusal(bonuses):
        raise Refusal(reason)
    return bonuses


class Driver(Struct):
    glossary: Glossary
    stream: Stream
    answers: dict[str, str] = {}
    asks: Asks = never
    kept: Mapping[str, str] = {}
    """The rolls of the action that is being amended. Each is used again if the new roll's dice can show it."""
    kept_for_one: Collection[str] = ()
    """Keys in `kept` that were rolled for a single target. Their dice are not reused for other targets."""

    events: list[Event] = []
    targets: list[str] = []
    declared: list[Question] = []
    rolled: dict[str, str] = {}
    """Every roll so far, written as a typed answer, so that the command can be replayed with the same dice."""
    throws: list[Throw] = []
    """The finished rolls of the current trial."""

    def run(self, resolution: Resolution[F]) -> F:
        """Play a rule to its end. Raises `Open` to ask, and `Refusal`."""
        answer = None
        while True:
            try:
                step = resolution.send(answer)
            except StopIteration as stop:
                fight: F = stop.value
                return fight
            if isinstance(step, Trial):
                answer = self._trial(step)
            elif isinstance(step, Question):
                answer = self.ask(step)
            else:
                answer = None
                if isinstance(step, Remark) and step.kind != FAILED.kind:
                    self.events.append(step)
                elif isinstance(step, Checkpoint):
                    self._note_targets(step)

    def ask(self, question: Question) -> Any:
        text = question.given_in(self.answers)
        if question.declared:
            self.declared.append(question)
        if text == ASK and self.asks is not never:
            if question.barred:
                raise Refusal(question.barred)
            raise Open(question, self)
        if text is None and not question.declared and self.asks(question):
            raise Open(question, self)
        value = question.answer(text, self.glossary)
        self._note_targets(question, value)
        return value

    def _note_targets(self, step: Question | Checkpoint, answer: object = None) -> None:
        """One whom only a remark `on` names is left out, since the entry has that remark."""
        self.targets += [id for id in targets_named(step, answer) if id not in self.targets]

    def _trial(self, trial: Trial) -> Any:
        typed = [self._typed(roll) for roll in trial.rolls]
        bonuses = bonuses_of(trial, typed)
        self.throws = []
        for roll, each in zip(trial.rolls, typed, strict=True):
            self.throws.append(self._throw(trial, roll, each))
        dice = [throw.shown for throw in self.throws]
        verdict = trial.judge.verdict(dice, bonuses)
        for index, passed in enumerate(trial.judge.passed(verdict)[: len(dice)]):
            self.throws[index] = replace(self.throws[index], passed=passed)
        self.events.append(Rolled(trial.name, tuple(self.throws), verdict))
        self.throws = []
        return trial.judge.outcome(dice, bonuses)

    def _typed(self, roll: Roll) -> TypedRoll:
        """What was typed for a roll, completed from `kept`. Kept dice are dropped if this roll cannot show them."""
        kept = typed_for(self.kept, roll)
        if roll.key not in self.kept and without_target(roll.key) in self.kept_for_one:
            kept = TypedRoll(modifier=kept.modifier)
        try:
            if kept.numbers:
                kept.shown(roll)
        except Refusal:
            kept = TypedRoll(modifier=kept.modifier)
        return typed_for(self.answers, roll).over(kept)

    def _throw(self, trial: Trial, roll: Roll, typed: TypedRoll) -> Throw:
        if not typed.numbers:
            if self.asks(roll):
                raise Open(roll, self, trial)
            typed = replace(typed, numbers=self.stream.roll(roll.key, roll.dice))
        every_face = len(typed.numbers) == len(roll.dice.sides) and not typed.with_sheet
        shown = typed.shown(roll)
        self.rolled[roll.key] = str(typed)
        modifiers = tuple(m for m in (*roll.modifiers, Modifier(GM_MODIFIER, typed.modifier or 0)) if m.value)
        faces = typed.numbers if every_face else ()
        return Throw(roll.key, str(roll.dice), shown, roll.who, faces, modifiers, roll.under)
