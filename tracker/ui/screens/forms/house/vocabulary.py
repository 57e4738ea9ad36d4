"""The words that each field of a house rule takes, spelt as the GM would type them."""

from collections.abc import Callable, Iterable

from tracker.engine.effects import SKILLS
from tracker.engine.fields import Group, fields_of
from tracker.engine.message import Refusal
from tracker.engine.ruleset import Lasts
from tracker.engine.sheets.house_words import HouseWords
from tracker.text.house import roll_name, rollable_name
from tracker.text.wording import Words


def _spelt(
    words: Words, codes: Iterable[str], read: Callable[[str], str], names: Callable[[str], Iterable[str]]
) -> dict[str, str]:
    """Each code word with the first of its names that is read back as it. English has the code words themselves."""

    def reads_back(name: str, code: str) -> bool:
        try:
            return read(name) == code
        except Refusal:
            return False

    def spelling(code: str) -> str:
        if words.language == "en":
            return short if reads_back(short := code.removeprefix(f"{SKILLS}."), code) else code
        return next((name for name in names(code) if reads_back(name, code)), code)

    return {code: spelling(code) for code in codes}


def marks(words: Words, known: HouseWords) -> dict[str, str]:
    """The effects, and the conditions that can be put on."""
    codes = [*known.house.effects, *known.rules.lasting(Lasts.FIGHT, Lasts.TURN, Lasts.LIFTED)]
    return _spelt(words, codes, known.mark, lambda code: [words(f"condition.{code}")])


def _stats(words: Words, known: HouseWords) -> dict[str, str]:
    def names(code: str) -> list[str]:
        head, _, part = code.partition(".")
        if head == SKILLS:
            return [words(f"skill.{part}"), f"{words('field.skills')}.{words(f'skill.{part}')}"]
        return [
            ".".join(words(f"field.{each}") for each in (head, part) if each),
            *([] if part else known.fields[head].kind.also),
        ]

    groups = ((key, field.kind) for key, field in known.numbers.items() if isinstance(field.kind, Group))
    parts = [f"{key}.{part}" for key, kind in groups for part in fields_of(kind.struct)]
    return _spelt(words, [*known.numbers, *parts, *(f"{SKILLS}.{name}" for name in known.skills)], known.stat, names)


def vocabulary(words: Words, known: HouseWords, key: str, checks: Iterable[str] = ()) -> dict[str, str]:
    """For a field's key, each code word with its spelling. `checks` are sums to spell as well, such as `wits+law`."""
    rules = known.rules
    if key in ("rolls", "against"):
        return _spelt(
            words, known.roll_keys, known.roll_key, lambda code: [roll_name(words, code), *known.roll_keys[code]]
        )
    if key in ("ends", "check", "resist"):
        return _spelt(words, [*known.rollable, *checks], known.check, lambda code: [rollable_name(words, rules, code)])
    if key == "type":
        return _spelt(words, rules.damage_types, known.damage_type, lambda code: [words(f"type.{code}")])
    if key == "spend":
        return _spelt(words, known.counters, known.counter, lambda code: [words(f"counter.{code}")])
    if key == "stats":
        return _stats(words, known)
    return marks(words, known) if key == "effect" else {}
