"""Questions that a person, a script or a policy answers, always in the words of the command grammar."""

from collections.abc import Callable, Generator, Mapping, Sequence
from typing import Any

from msgspec import Struct

from tracker.engine import limits
from tracker.engine.dice import Dice, read_dice
from tracker.engine.events import Remark
from tracker.engine.message import Message, Refusal
from tracker.engine.squares import Square, read_square
from tracker.engine.state import AnyFight, F
from tracker.engine.trials import Trial, plain_key
from tracker.engine.words import Glossary, is_nothing, pick, read_switch, read_whole


class Question(Struct, frozen=True, kw_only=True):
    key: str
    default: Any = None
    optional: bool = False
    """Whether None will do when there is neither an answer nor a default."""
    declared: bool = False
    """An option declared with the action. The app offers it as a toggle and never stops to ask."""
    who: str | None = None
    """Whose choice it is. The app then asks only when it would ask for that combatant's dice."""
    barred: Message | None = None
    """Why only the default may be given just now."""
    about: Message | None = None
    """What the GM should know in order to answer."""
    label: Message | None = None
    """What its toggle is called, where the key's own name would mislead."""

    def parse(self, text: str, glossary: Glossary) -> Any:
        raise NotImplementedError

    def given_in(self, answers: Mapping[str, str]) -> str | None:
        """One target's question, `KEY@ID`, takes plain `KEY` if it has no answer of its own."""
        text = answers.get(self.key)
        return answers.get(self.key.partition("@")[0]) if text is None else text

    def answer(self, text: str | None, glossary: Glossary) -> Any:
        """The value of an answer, or of no answer, which a blank one is too. Raises `Refusal`."""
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

    def parse(self, text: str, glossary: Glossary) -> str:
        for option in self.options:
            if option.value == text:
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
    """A number or dice."""

    def parse(self, text: str, glossary: Glossary) -> tuple[Dice, int]:
        return read_dice(text)


class Where(Question, frozen=True, kw_only=True):
    start: Square | None
    bar: Callable[[Square], Message | None]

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
    """Why a combatant can never be the answer."""
    several: bool = False
    likely: Callable[[], str | None] | None = None
    """The id that the app selects to begin with."""
    minor: bool = False
    """Whether the answer only takes part, and is not what the action is done to."""

    def parse(self, text: str, glossary: Glossary) -> Any:
        if self.optional and is_nothing(text):
            return None
        found = self.fight.find_all(text) if self.several else [self.fight.find(text)]
        for combatant in found:
            if self.bar and (reason := self.bar(combatant)):
                raise Refusal(reason)
        return found if self.several else found[0]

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


Step = Question | Trial | Remark | Checkpoint
Resolution = Generator[Step, Any, F]
"""A rule at work: it yields what it needs to know and what it wants logged, and returns the new state."""
