"""Reading words and numbers as people type them: any case, any width, any dash."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import TypeVar

from tracker.engine import limits
from tracker.engine.message import Message, Refusal, because, excerpt

T = TypeVar("T")

Glossary = Mapping[str, Sequence[str]]
"""For each code word, the other words that mean it."""

_DASHES = "−‐‑‒–—―"
_TO_HYPHEN = str.maketrans(dict.fromkeys(_DASHES + "_", "-"))
# A Japanese keyboard gives ー for the minus key, 、 for the comma and 。 for the full stop.
_TO_ARITHMETIC = str.maketrans(dict.fromkeys(_DASHES + "ー", "-") | {"、": ",", "。": ".", "±": "+"})
_SPACE_AT_SIGN = re.compile(r" ?([-+,/]) ?")
_WHOLE = re.compile(r"[-+]?([0-9]+|[0-9]{1,3}(,[0-9]{3})+)(\.0*)?")
_DECOMPOSED = ".[\u0300-\u036f\u1160-\u11ff\u3099\u309a]{1,30}"
_SEPARATOR = re.compile(r"[,，、､;；\n]")
_YES = {"yes", "y", "true", "on", "1", "○", "◯", "〇", "●", "◎", "✓", "✔", "はい", "あり", "有"}
_NO = {"no", "n", "false", "off", "0", "×", "✕", "✗", "-", "ー", "いいえ", "なし", "無"}
_NOTHING = {"", "none", "なし"}


def narrow(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def composed(text: str) -> str:
    """With accents and dakuten joined to their letters. Full NFC would also change the rare kanji in people's names."""
    return re.sub(_DECOMPOSED, lambda found: unicodedata.normalize("NFC", found[0]), text)


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """The form in which two spellings of one word are equal."""
    return "-".join(narrow(text).casefold().translate(_TO_HYPHEN).split()).replace("defense", "defence")


def slug(name: str) -> str:
    """The id that a name gives."""
    return "-".join(narrow(name).lower().split())


@lru_cache(maxsize=256)
def arithmetic(text: str) -> str:
    """Digits and signs in ASCII, with no space beside a sign."""
    return _SPACE_AT_SIGN.sub(r"\1", " ".join(narrow(text).lower().translate(_TO_ARITHMETIC).split()))


def escaped(characters: str | re.Pattern[str], text: str) -> str:
    """With each of those characters as the escape that both JSON and TOML read."""
    return re.sub(characters, lambda found: f"\\u{ord(found[0]):04x}", text)


def is_nothing(text: str) -> bool:
    return fold(text) in _NOTHING


def read_whole(text: str, least: int = -limits.NUMBER, most: int = limits.NUMBER) -> int:
    digits = arithmetic(text)
    if not _WHOLE.fullmatch(digits):
        raise Refusal("not-whole", value=excerpt(text))
    if len(digits) > 30 or not least <= (number := int(digits.partition(".")[0].replace(",", ""))) <= most:
        raise Refusal("out-of-range", value=excerpt(text), least=least, most=most)
    return number


def read_switch(text: str) -> bool:
    word = fold(text)
    if word not in _YES and word not in _NO:
        raise Refusal("not-switch", value=excerpt(text))
    return word in _YES


def split_list(text: str) -> list[str]:
    return [part.strip() for part in _SEPARATOR.split(text) if part.strip()]


def split_names(text: str, folded: Container[str]) -> list[str]:
    """A list of names. A comma that is part of one of the `folded` names does not split it."""
    ends = [*(found.start() for found in _SEPARATOR.finditer(text)), len(text)]
    parts, start = [], 0
    for index, end in enumerate(ends):
        if end >= start:
            near = ends[index : bisect(ends, start + 2 * limits.NAME_LENGTH)]
            longest = max((later for later in near if fold(text[start:later]) in folded), default=end)
            parts.append(text[start:longest].strip())
            start = longest + 1
    return list(filter(None, parts))


def match(text: str, among: Iterable[str], glossary: Glossary) -> str | None:
    """The code word that `text` spells, if any."""
    wanted, words = fold(text), list(among)
    for word in words:
        if fold(word) == wanted:
            return word
    return next((word for word in words if any(fold(other) == wanted for other in glossary.get(word, ()))), None)


def _listed(words: Iterable[str], glossary: Glossary) -> tuple[Message | str, ...]:
    """In Japanese a code word is shown with the Japanese that can be typed for it."""

    def shown(word: str) -> Message | str:
        japanese = next((other for other in glossary.get(word, ()) if not other.isascii()), None)
        return Message("place.spelt", {"key": word, "name": japanese}) if japanese and word.isascii() else word

    return tuple(map(shown, words))


def unknown(what: str, text: str, among: Iterable[str], glossary: Glossary) -> Message:
    """The refusal for an unknown word. It suggests the nearest valid word, or lists them all if there are few."""
    from difflib import get_close_matches

    words = list(among)
    spellings = {fold(other): other for word in words for other in (*glossary.get(word, ()), word)}
    kind, value = Message(f"what.{what}"), excerpt(text)
    if near := get_close_matches(fold(value), spellings, n=1):
        return because("unknown-near", what=kind, value=value, near=spellings[near[0]])
    if 0 < len(words) <= 16:
        # The catalogue has a name for each key, which suits its place better than the glossary's.
        return because("unknown-among", what=kind, value=value, among=_listed(words, {} if what == "key" else glossary))
    return because("unknown", what=kind, value=value)


def pick(what: str, text: str, named: Sequence[tuple[Sequence[str], T]]) -> T:
    """The first thing that has `text` as one of its names, or else the only one with a name that starts so."""
    wanted = fold(text)
    for names, thing in named:
        if any(fold(name) == wanted for name in names):
            return thing
    found = [(names, thing) for names, thing in named if wanted and any(fold(n).startswith(wanted) for n in names)]
    glossary = {names[0]: names[1:] for names, _ in named}
    if not found:
        raise Refusal(unknown(what, text, glossary, glossary))
    if len(labels := tuple(dict.fromkeys(names[0] for names, _ in found))) > 1:
        raise Refusal("ambiguous", value=excerpt(text), among=_listed(labels[:6], glossary))
    return found[0][1]
