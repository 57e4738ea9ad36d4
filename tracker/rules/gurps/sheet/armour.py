"""How DR, armour by location and vulnerabilities are written."""

import re
from functools import lru_cache
from typing import Any

from msgspec import Struct

from tracker.engine import limits
from tracker.engine.fields import Decimal, Flag, Kind, Whole, items, scalar
from tracker.engine.message import Refusal, excerpt
from tracker.engine.words import Glossary, arithmetic, is_nothing, match, narrow, unknown
from tracker.rules.gurps.damage import TYPES

_PARTS = {"all": ("全般",), **TYPES, "flexible": ("柔軟",)}
_TYPED = re.compile(r"(.*?)[ :=]*([0-9]+)")
_NAMED = re.compile(r"(.*?)[ :=×]*([0-9.].*)")


class DR(Struct, frozen=True):
    all: int = 0
    by_type: tuple[tuple[str, int], ...] = ()
    flexible: bool = False

    def against(self, type: str) -> int:
        """`pi` stands for all four sizes of piercing, unless one has a figure of its own."""
        if not self.by_type:
            return self.all
        own = dict(self.by_type)
        return own.get(type, own.get("pi", self.all) if type.startswith("pi") else self.all)

    def plus(self, more: int) -> "DR":
        def changed(n: int) -> int:
            return max(0, min(n + more, limits.NUMBER))

        return DR(changed(self.all), tuple((type, changed(n)) for type, n in self.by_type), self.flexible)

    def __str__(self) -> str:
        only_crushing = [type for type, _ in self.by_type] == ["cr"]
        typed = "".join(f"/{n}" if only_crushing else f"/{type}:{n}" for type, n in self.by_type)
        return f"{self.all}{typed}{'*' if self.flexible else ''}"


def _code_word(text: str, among: Glossary) -> str:
    if (word := match(text, among, among)) is None:
        raise Refusal(unknown("key", text, among, among))
    return word


def _from_pairs(pairs: list[tuple[str, Any]]) -> DR:
    parts: dict[str, Any] = {}
    for spelling, raw in pairs:
        if (key := _code_word(spelling, _PARTS)) in parts:
            raise Refusal("twice", key=key)
        parts[key] = Flag().read(raw) if key == "flexible" else Whole(least=0).read(raw)
    by_type = tuple((type, parts[type]) for type in TYPES if type in parts)
    return DR(parts.get("all", 0), by_type, parts.get("flexible", False))


@lru_cache(maxsize=1024)
def read_dr(written: int | str) -> DR:
    """`4`, `4/2` with the second against crushing, or `5/pi:12/cut:12`. A closing `*` is flexible armour."""
    text = narrow(str(written)).strip()
    first, *rest = text.removesuffix("*").split("/")
    pairs: list[tuple[str, Any]] = [("all", first), ("flexible", text.endswith("*"))]
    for part in rest:
        if not (found := _TYPED.fullmatch(part.strip()[:40])):
            raise Refusal("not-dr", value=excerpt(text))
        pairs.append((found[1] or "cr", found[2]))
    return _from_pairs(pairs)


class Resistance(Whole):
    """DR. It is kept as a number if that says it all, and otherwise as text in its plain spelling."""

    def read(self, raw: object) -> Any:
        if isinstance(raw, dict):
            dr = _from_pairs(items(list(raw.items())))
        elif isinstance(raw, str) and re.search("[/*]", arithmetic(raw)):
            dr = read_dr(raw)
        else:
            return Whole(least=0).read(raw)
        return str(dr) if dr.by_type or dr.flexible else dr.all

    def plus(self, value: Any, n: int) -> Any:
        return self.read(str(read_dr(value).plus(n)))

    def with_part(self, raw: object, part: str, text: str) -> Any:
        dr = read_dr(self.read(raw or 0))
        parts = {"all": dr.all, **dict(dr.by_type), "flexible": dr.flexible, _code_word(part, _PARTS): text}
        return {key: each for key, each in parts.items() if not (each is text and is_nothing(text))}


class ByWord(Kind):
    """A value for each of some code words: a table, or text such as `skull 6, arm 4/2*`."""

    def __init__(self, *also: str, among: Glossary, each: Kind) -> None:
        super().__init__(*also)
        self.among, self.each = among, each

    def read(self, raw: object) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for spelling, value in items(list(raw.items())) if isinstance(raw, dict) else map(self._pair, items(raw)):
            if (word := _code_word(spelling, self.among)) in found:
                raise Refusal("twice", key=word)
            found[word] = self.each.read(value)
        return found

    def plus(self, value: dict[str, Any], n: int) -> dict[str, Any]:
        return {word: self.each.plus(each, n) for word, each in value.items()}

    def _pair(self, item: object) -> tuple[str, str]:
        text = narrow(scalar(item)).strip()
        if not (found := _NAMED.fullmatch(text[:200])) or not found[1]:
            raise Refusal("not-by-word", value=excerpt(text), example=f"{next(iter(self.among))} 2")
        return found[1], found[2]

    def with_part(self, raw: object, part: str, text: str) -> Any:
        word = _code_word(part, self.among)
        whole = self.write(self.read(raw or {})) | {word: text}
        return {key: value for key, value in whole.items() if key != word or not is_nothing(text)}

    def write(self, value: dict[str, Any]) -> dict[str, Any]:
        return {word: self.each.write(each) for word, each in value.items()}

    def text(self, value: dict[str, Any]) -> str:
        return ", ".join(f"{word} {self.each.text(each)}" for word, each in value.items())


def multipliers(*also: str) -> ByWord:
    return ByWord(*also, among=TYPES, each=Decimal())
