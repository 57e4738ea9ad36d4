"""Dividing a command's words among its arguments, given that a name may be several words without quotes."""

from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from itertools import accumulate

from msgspec import Struct
from msgspec.structs import replace

from tracker.engine.actions import Action
from tracker.engine.house.formulas import read_formula
from tracker.engine.message import Refusal, excerpt
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.state import AnyFight
from tracker.engine.words import fold, match, narrow, split_names

NAMING = ("target", "targets", "patient", "from", "to", "who")
"""The arguments that name combatants."""
AMOUNT = "amount"
_LONGEST_TAIL = 200
"""Once a list of names has this many characters only its last name is checked, so that long lists stay fast."""

Reading = dict[str, str]


class Token(Struct, frozen=True):
    key: str | None
    value: str
    opens: bool = False
    """Whether it starts with a quote."""
    closes: bool = False
    """Whether it ends with a quote."""

    def runs_into(self, following: "Token") -> bool:
        """Whether the two tokens could be words of one name. A quote between them means that they are not."""
        return following.key is None and not (self.closes or following.opens)


class Fit(IntEnum):
    """How completely a text matches a name."""

    NOTHING = 0
    START = 1
    WORDS = 2
    """The start of a name, up to the end of one of its words."""
    WHOLE = 3


class KnownNames:
    """The names in the fight, against which typed words are matched."""

    def __init__(self, names: Sequence[str]) -> None:
        self.folded = set(map(fold, names))
        self._fits: dict[str, Fit] = {}

    def fit(self, text: str) -> Fit:
        """How well the text matches a name.

        In a list only the last name is checked, since only it can be unfinished.
        """
        last = fold((split_names(text, self.folded) or [""])[-1])
        if last not in self._fits:
            rests = [name[len(last) :] for name in self.folded if last and name.startswith(last)]
            fits = (Fit.WHOLE if not rest else Fit.WORDS if rest[0] == "-" else Fit.START for rest in rests)
            self._fits[last] = Fit.WHOLE if last.isdecimal() else max(fits, default=Fit.NOTHING)
        return self._fits[last]

    def lengths(self, words: Sequence[Token]) -> Iterator[tuple[int, Fit]]:
        """Each count of leading words that could be a name or a list of names, smallest first, with its fit."""
        tail = ""
        for count, word in enumerate(words, 1):
            if count > 1 and not words[count - 2].runs_into(word):
                return
            text = f"{tail} {word.value}".strip()
            parts = split_names(text, self.folded)
            if not parts or not all(map(self.fit, parts)):
                if not any(name.startswith(fold(text)) for name in self.folded):
                    return
                parts = [text]  # It is the start of a name that has a comma in it.
            yield count, self.fit(text) or Fit.START
            tail = text if len(text) < _LONGEST_TAIL else parts[-1]


def _of_combatants(fight: AnyFight) -> list[str]:
    return [name for combatant in fight.combatants.values() for name in (combatant.name, combatant.id)]


def _other_names(fight: AnyFight, action: Action) -> list[str]:
    return list(action.known_names(fight)) if action.known_names else []


def _text(words: Sequence[Token]) -> str:
    return " ".join(word.value for word in words)


def with_whole_values(fight: AnyFight, action: Action, tokens: Sequence[Token]) -> list[Token]:
    """Join the words of a name after `key=`, so that `by=Wolf Leader` and `weapon=Long Sword` need no quotes."""
    weapons = [weapon.name for combatant in fight.combatants.values() for weapon in combatant.weapons]
    names = KnownNames([*_of_combatants(fight), *weapons, *_other_names(fight, action)])
    joined, index = [], 0
    while index < len(tokens):
        token, count = tokens[index], 1
        if token.key is not None and token.value:
            count = max((n for n, fit in names.lengths(tokens[index:]) if fit >= Fit.WORDS), default=1)
        joined.append(replace(token, value=_text(tokens[index : index + count])))
        index += count
    return joined


def assign_words(
    rules: AnyRuleset, fight: AnyFight, action: Action, args: Sequence[str], words: Sequence[Token]
) -> Reading:
    """Assign the words to the arguments. Refuses if two ways of doing so fit equally well."""
    names, others = KnownNames(_of_combatants(fight)), KnownNames(_other_names(fight, action))
    readings = list(_readings(names, others, args, words))
    if not readings:
        return _best_guess(names, others, args, words)

    def named(reading: Reading) -> list[str]:
        return [text for key, text in reading.items() if key in NAMING]

    def exists(reading: Reading) -> bool:
        return all(_succeeds(fight.find_all, text) for text in named(reading))

    tests: list[Callable[[Reading], bool]]
    ends_in_any_text = args[-1] not in (*NAMING, AMOUNT)
    if not ends_in_any_text:
        tests = [
            lambda reading: all(
                others.fit(text) is Fit.WHOLE for key, text in reading.items() if key in args[:-1] and key not in NAMING
            ),
            exists,
            lambda reading: all(names.fit(text) is Fit.WHOLE for text in named(reading)),
            lambda reading: all(key in reading or key in action.optional_args for key in args),
        ]
    else:
        # The last argument accepts any text, so give the names as many words as they match and it only the rest.
        whole = [i for i, r in enumerate(readings) if all(names.fit(text) >= Fit.WORDS for text in named(r))]
        readings = readings[max(whole, default=0) :]
        tests = [lambda reading: bool(match(reading.get(args[-1], ""), rules.conditions, rules.glossary)), exists]
    for test in tests:
        if len(readings) > 1:
            readings = list(filter(test, readings)) or readings
    if len(readings) == 1 and ends_in_any_text and (meant := _without_typo(rules, fight, readings[0], words)):
        readings.append(meant)
    if len(readings) > 1:
        first, second = (" ".join(f'"{excerpt(text)}"' for text in reading.values()) for reading in readings[-2:])
        raise Refusal("two-readings", first=first, second=second)
    return readings[0]


def _without_typo(rules: AnyRuleset, fight: AnyFight, reading: Reading, words: Sequence[Token]) -> Reading | None:
    """What was meant, if the text after a name starts like the mistyped rest of a longer name.

    `mark Wolf Ledaer prone` would otherwise give Wolf the label "Ledaer prone".
    """
    if len(reading) != 2:
        return None
    (key, named), (last_key, text) = reading.items()
    taken = next(n for n, end in enumerate(accumulate(len(word.value) + 1 for word in words), 1) if end > len(named))
    quoted = not words[taken - 1].runs_into(words[taken])
    if quoted or key not in NAMING or match(text, (*rules.conditions, *fight.house.effects), rules.glossary):
        return None
    *others, short = split_names(named, set(map(fold, _of_combatants(fight)))) or [named]
    start, following = fold(short) + "-", text.split()
    for combatant in fight.combatants.values():
        if (name := fold(combatant.name)).startswith(start):
            rest = name.removeprefix(start)
            count = rest.count("-") + 1
            if _is_typo(fold(" ".join(following[:count])), rest):
                meant = {key: ", ".join([*others, combatant.name]), last_key: " ".join(following[count:])}
                return {key: text for key, text in meant.items() if text}
    return None


def _is_typo(typed: str, word: str) -> bool:
    """Whether it has the word's letters in another order, or most of them in the same order."""
    from difflib import SequenceMatcher  # Imported late, since few commands come this far.

    least = 0.75 if word.isascii() else 0.6  # A Japanese word is short, so one wrong character is more of it.
    return sorted(typed) == sorted(word) or SequenceMatcher(None, typed, word).ratio() >= least


def _readings(names: KnownNames, others: KnownNames, args: Sequence[str], words: Sequence[Token]) -> Iterator[Reading]:
    """Every way to divide all the words so that each argument gets a possible value, shortest names first."""
    if not words:
        yield {}
    elif len(args) == 1 and args[0] not in NAMING:
        if args[0] != AMOUNT or _succeeds(read_formula, _text(words)):
            yield {args[0]: _text(words)}
    elif args:
        for count in _lengths(names, others, args[0], words):
            for rest in _readings(names, others, args[1:], words[count:]):
                yield {args[0]: _text(words[:count])} | rest


def _lengths(names: KnownNames, others: KnownNames, arg: str, words: Sequence[Token]) -> list[int]:
    """How many of the leading words could be this argument's."""
    if arg in NAMING:
        return [count for count, _ in names.lengths(words)]
    return [count for count, _ in others.lengths(words)] or [1]


def _best_guess(names: KnownNames, others: KnownNames, args: Sequence[str], words: Sequence[Token]) -> Reading:
    """Divide the words when no valid way exists, so that the rule's refusal will quote the ones that are wrong."""
    if len(args) == 1 or not words:
        return {args[0]: _text(words)} if words else {}
    count = max(_lengths(names, others, args[0], words), default=1)
    if tuple(args[1:]) == (AMOUNT,) and not words[count - 1].closes:
        count = next((n for n in range(count, len(words)) if narrow(words[n].value)[:1].isdecimal()), count)
    return {args[0]: _text(words[:count])} | _best_guess(names, others, args[1:], words[count:])


def _succeeds(read: Callable[[str], object], text: str) -> bool:
    try:
        read(text)
    except Refusal:
        return False
    return True
