"""Questions that a person, a script or a policy answers, always in the words of the command grammar."""

from collections.abc import Callable, Generator, Hashable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from msgspec import Struct

from tracker.engine import limits
from tracker.engine.dice import Dice, read_dice
from tracker.engine.events import Remark
from tracker.engine.house import kinds
from tracker.engine.message import Message, Refusal
from tracker.engine.squares import Square, read_square
from tracker.engine.state import AnyFight, F
from tracker.engine.trials import Trial, plain_key, without_target
from tracker.engine.words import Glossary, fold, is_nothing, pick, read_switch, read_whole, split_list


class Question(Struct, frozen=True, kw_only=True):
    key: str
    default: Any = None
    optional: bool = False
    """Whether the answer may be None when nothing was given and there is no default."""
    declared: bool = False
    """An option declared with the action. The app offers it as a toggle and never stops to ask."""
    who: str | None = None
    """Whose choice it is. The app then asks only when it would ask for that combatant's dice."""
    barred: Message | None = None
    """If set, any answer but the default is refused for this reason."""
    about: Message | None = None
    """What the GM should know in order to answer."""
    label: Message | None = None
    """What its toggle is called, where the key's own name would mislead."""
    compared: Callable[[Any], Message | str] | None = None
    """If set, its toggle opens a list of the answers with the odds of each. This gives the note beside an answer."""

    def parse(self, text: str, glossary: Glossary) -> Any:
        raise NotImplementedError

    def given_in(self, answers: Mapping[str, str]) -> str | None:
        """The answer given for this question. If there is none for `KEY@ID`, the one for plain `KEY` is used."""
        text = answers.get(self.key)
        return answers.get(without_target(self.key)) if text is None else text

    def answer(self, text: str | None, glossary: Glossary) -> Any:
        """Parse an answer. A missing or blank one gives the default. Raises `Refusal`."""
        if text is None or not text.strip():
            if self.default is None and not self.optional:
                raise Refusal("needs", what=Message(f"key.{plain_key(self.key)}"), key=self.key)
            return self.default
        value = self.parse(text, glossary)
        if self.barred and value != self.default:
            raise Refusal(self.barred)
        return value


class Option(Struct, frozen=True):
    value: str
    label: Message | str
    detail: Message | None = None
    barred: Message | None = None


class Choice(Question, frozen=True, kw_only=True):
    options: Sequence[Option]
    what: str = "word"
    unlisted: Sequence[Option] = ()
    """Options that are not offered, but are known when typed in full. As a rule they are barred."""

    def parse(self, text: str, glossary: Glossary) -> str:
        for option in (*self.options, *self.unlisted) if self.unlisted else self.options:
            if option.value == text or (self.unlisted and fold(option.value) == fold(text)):
                break
        else:
            option = pick(self.what, text, [(self._names(option, glossary), option) for option in self.options])
        if option.barred:
            raise Refusal(option.barred)
        return option.value

    @staticmethod
    def _names(option: Option, glossary: Glossary) -> tuple[str, ...]:
        if isinstance(option.label, str):
            return option.label, option.value
        return option.value, *glossary.get(option.value, ())


def options(group: str, words: Sequence[str]) -> tuple[Option, ...]:
    return tuple(Option(word, Message(f"{group}.{word}")) for word in words)


class Switch(Question, frozen=True, kw_only=True):
    default: Any = False

    def parse(self, text: str, glossary: Glossary) -> bool:
        return read_switch(text)


class Number(Question, frozen=True, kw_only=True):
    least: int = 0
    most: int = limits.NUMBER

    def parse(self, text: str, glossary: Glossary) -> int:
        return read_whole(text, self.least, self.most)


class Text(Question, frozen=True, kw_only=True):
    longest: int = limits.NOTES_LENGTH
    suggestions: Sequence[Option] = ()

    def parse(self, text: str, glossary: Glossary) -> str:
        if len(text) > self.longest:
            raise Refusal("too-long", most=self.longest)
        return text.strip()


class Quantity(Question, frozen=True, kw_only=True):
    """A number or plain dice. The built-in rulesets use `Amount` now, but this was released."""

    def parse(self, text: str, glossary: Glossary) -> tuple[Dice, int]:
        return read_dice(text)


class Amount(Question, frozen=True, kw_only=True):
    """A number that is not negative, or dice with any arithmetic. The answer is for `effects.rolled`."""

    def parse(self, text: str, glossary: Glossary) -> str:
        return kinds.AmountField().read(text)


class Where(Question, frozen=True, kw_only=True):
    start: Square | None
    bar: Callable[[Square], Message | None]
    likely: Square | None = None
    """Where the app's cursor begins, if nobody moves from a `start`."""

    def parse(self, text: str, glossary: Glossary) -> Square | None:
        if is_nothing(text):
            return None
        square = read_square(text)
        if reason := self.bar(square):
            raise Refusal(reason)
        return square


class Target(Question, frozen=True, kw_only=True):
    """A combatant or, with `several`, a list of them."""

    fight: AnyFight
    bar: Callable[[Any], Message | None] | None = None
    """Gives the reason that a combatant cannot be chosen, or None if they can."""
    several: bool = False
    groups: bool = False
    """With `several`, whether a group, a side or `all` may be named. That stands for those in it who can be chosen."""
    groups_on_stage: bool = False
    """Whether such a word leaves out those who are offstage, unless all of them are."""
    likely: Callable[[], str | None] | None = None
    """The id that the app selects to begin with."""
    usually_one: bool = False
    """With `several`, whether a number in the app acts at once, as it does where there is one target."""
    minor: bool = False
    """True if the chosen combatant is only involved, like a medic, and is not a target of the action."""

    def parse(self, text: str, glossary: Glossary) -> Any:
        if self.optional and is_nothing(text):
            return None
        if self.several:
            found = self.fight.find_all(text, self._group) if self.groups else self.fight.find_all(text)
        else:
            found = [self._one(text)]
        for combatant in found:
            if self.bar and (reason := self.bar(combatant)):
                raise Refusal(reason)
        return found if self.several else found[0]

    def _group(self, text: str) -> list[Any]:
        members = self.fight.group(text)
        if self.groups_on_stage:
            members = [member for member in members if not member.offstage] or members
        return [member for member in members if not (self.bar and self.bar(member))] or members

    def _one(self, text: str) -> Any:
        try:
            return self.fight.find(text)
        except Refusal:
            if len(split_list(text)) > 1 and self.fight.find_all(text):
                raise Refusal("one-target") from None
            raise

    def aimed_at(self, answer: Any) -> list[str]:
        """The ids of those whom an answer makes the action's targets."""
        if answer is None or self.minor:
            return []
        return [combatant.id for combatant in answer] if self.several else [answer.id]


class Checkpoint(Struct, frozen=True):
    """Yielded between the parts of `rolls.in_parts`. The odds merge equal states here; other drivers ignore it."""

    series: object
    done: int
    parts: int
    fight: AnyFight
    count: int = 0
    """What the parts so far have added up to."""
    targets: tuple[str, ...] = ()
    """Those whom the parts are for, if there is a part for each."""


class Fate(NamedTuple):
    hp_now: int
    down: bool
    disabled: bool
    """Whether they are down, or newly stunned or crippled."""


Chances = Callable[[Trial], Sequence[tuple[Hashable, Fraction]]]
"""Gives the chance of each outcome of a trial."""


class Foreseen(Checkpoint, frozen=True, kw_only=True):
    """Yielded by an attack that can work out the rest of its odds faster than by following every die."""

    target: str
    rolls: tuple[str, ...]
    """The keys of the rolls still to come. If the GM has typed one of them, the odds follow the dice after all."""
    fates: Callable[[Chances], Generator[None, None, Mapping[Fate, int]]]
    """Returns what may become of the target, with weights in proportion to the chances."""


class Unrolled(Struct, frozen=True):
    """A trial whose dice a rule has fixed, such as a critical's greatest damage. It comes from `effects.unrolled`.

    `rolls.with_modifiers` answers it with the modifiers that the roll would have had, so no driver ever sees one.
    """

    trial: Trial


Step = Question | Trial | Remark | Checkpoint | Unrolled
Resolution = Generator[Step, Any, F]
"""A running rule: it yields questions, trials and remarks for the log, and returns the new state."""
