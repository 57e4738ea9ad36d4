"""The kinds of value that a sheet holds, and how each is read and written."""

import math
import re
from collections.abc import Sequence
from datetime import date, time
from typing import Any, Self

from msgspec import Struct

from tracker.engine import limits
from tracker.engine.message import Refusal, excerpt
from tracker.engine.squares import Square, read_square
from tracker.engine.words import (
    Glossary,
    arithmetic,
    composed,
    match,
    narrow,
    read_switch,
    read_whole,
    split_list,
    unknown,
)

_SURROGATE = "[\ud800-\udfff]"
_DECIMAL_COMMA = re.compile(r"([-+]?[0-9]+),([0-9]{1,2})")
_SPACED_THOUSAND = re.compile("[-+]?[0-9][\u00a0\u202f][0-9]{3}")
_EXPONENT = re.compile(r"[-+]?[0-9](\.[0-9]+)?[eE][-+][0-9]{1,2}")
_POINT_OR_THOUSAND = re.compile(r"[-+]?[1-9]\.[0-9]{3}")


def scalar(raw: object) -> str:
    """A single value as text, whether it was typed or came from a file."""
    if not isinstance(raw, str | int | float | date | time):
        raise Refusal("not-single", value=excerpt(raw))
    if not isinstance(raw, str):
        return excerpt(raw)
    return raw if raw.isascii() else composed(re.sub(_SURROGATE, "\ufffd", raw))


def items(raw: object) -> list[Any]:
    """A list, or text split at its commas."""
    found = list(raw) if isinstance(raw, list | tuple) else split_list(scalar(raw))
    if len(found) > limits.LIST_LENGTH:
        raise Refusal("long-list", most=limits.LIST_LENGTH)
    return found


def plain_number(text: str) -> str:
    """Remove a spreadsheet's formatting from `5,25`, `1 200` or `1.4E+01`.

    A comma before three digits is left, since it may separate thousands.
    """
    if len(text) > 20:
        return text
    if _EXPONENT.fullmatch(text):
        return repr(float(text))
    if _SPACED_THOUSAND.fullmatch(text):
        return "".join(text.split())
    found = _DECIMAL_COMMA.fullmatch(narrow(text).strip())
    return f"{found[1]}.{found[2]}" if found else text


class Kind:
    """How one field is read and written. `also` holds the other words for its key."""

    choices: Sequence[str] = ()
    """The code words that it takes, where there are only a few."""

    takes_none = False
    """Whether the word "none" is a value, and not the lack of one."""

    headings: Sequence[str] = ()
    """Other headings that it may have in a spreadsheet. Unlike `also`, they are not keys, and using one is reported."""

    key = ""
    """Its key in files, where that is not the name of its attribute."""

    imported = True
    """Whether a column or label of this name in another tool's file is taken for the field."""

    def __init__(self, *also: str) -> None:
        self.also = also

    def keyed(self, key: str, *, imported: bool = True) -> Self:
        self.key, self.imported = key, imported
        return self

    def plus(self, value: Any, n: int) -> Any:
        """The value with what an effect's `stats` add. A kind that does not override this cannot be among them."""
        raise NotImplementedError

    def headed(self, *headings: str) -> Self:
        self.headings = headings
        return self

    def plausible(self, value: Any) -> bool:
        """Whether the value looks intended. If not, the file is read with a warning. A list checks each item."""
        return True

    def read(self, raw: object) -> Any:
        """The value of what a file or the GM gave. Raises `Refusal`."""
        raise NotImplementedError

    def also_sets(self, raw: object) -> dict[str, Any]:
        """The values that this one gives to other fields beside it, by their keys. Raises `Refusal`."""
        return {}

    def with_part(self, raw: object, part: str, text: str) -> Any:
        """What a file would hold after `set KEY.PART=TEXT`, or None if it has no parts. Raises `Refusal`."""
        return None

    def write(self, value: Any) -> Any:
        """The value as a file holds it."""
        return value

    def text(self, value: Any) -> str:
        """The value as the GM would type it."""
        written = self.write(value)
        if isinstance(written, bool):
            return "yes" if written else "no"
        return ", ".join(map(str, written)) if isinstance(written, list) else str(written)


class Whole(Kind):
    def __init__(self, *also: str, least: int = -limits.NUMBER, most: int = limits.NUMBER) -> None:
        super().__init__(*also)
        self.least, self.most = least, most

    def plus(self, value: int, n: int) -> int:
        return max(self.least, min(value + n, self.most))

    def read(self, raw: object) -> int:
        if type(raw) is int and self.least <= raw <= self.most:
            return raw
        text = scalar(raw)
        if _POINT_OR_THOUSAND.fullmatch(text.strip()):
            raise Refusal("ambiguous-number", value=text.strip())
        plain = plain_number(text)
        return read_whole(text if "." in plain.rstrip("0").rstrip(".") else plain, self.least, self.most)


class Decimal(Kind):
    def plus(self, value: float, n: int) -> float:
        return max(0, min(value + n, limits.NUMBER))

    def read(self, raw: object) -> float:
        text = scalar(raw)
        try:
            number = float(arithmetic(plain_number(text)))
        except ValueError:
            grouped = re.fullmatch("[0-9],[0-9]{3}", arithmetic(text))
            raise Refusal("ambiguous-number" if grouped else "not-number", value=excerpt(text)) from None
        if not (math.isfinite(number) and 0 <= number <= limits.NUMBER):
            raise Refusal("out-of-range", value=excerpt(text), least=0, most=limits.NUMBER)
        return number

    def write(self, value: float) -> float:
        return int(value) if value == int(value) else value


class Flag(Kind):
    choices = ("yes", "no")

    def read(self, raw: object) -> bool:
        return read_switch(scalar(raw))


class Name(Kind):
    """One line of text. A word in `known`, in any of its spellings, becomes its code word."""

    def __init__(self, *also: str, known: Glossary | None = None) -> None:
        super().__init__(*also)
        self.known = known or {}

    def read(self, raw: object) -> str:
        text = scalar(raw).strip()
        if not text:
            raise Refusal("empty")
        if len(text) > limits.NAME_LENGTH:
            raise Refusal("too-long", most=limits.NAME_LENGTH)
        return (match(text, self.known, self.known) or text) if self.known else text


class Notes(Kind):
    def read(self, raw: object) -> str:
        text = scalar(raw).replace("\r\n", "\n")
        if len(text) > limits.NOTES_LENGTH:
            raise Refusal("too-long", most=limits.NOTES_LENGTH)
        return text


class Word(Kind):
    """One of a few code words, each given with its other spellings."""

    def __init__(self, *also: str, among: Glossary) -> None:
        super().__init__(*also)
        self.among = among
        self.choices = tuple(among)

    def read(self, raw: object) -> str:
        text = scalar(raw)
        if (word := match(text, self.among, self.among)) is None:
            raise Refusal(unknown("word", text, self.among, self.among))
        return word


class Names(Name):
    """A list of names, such as traits."""

    def read(self, raw: object) -> Any:
        return tuple(dict.fromkeys(Name.read(self, item) for item in items(raw)))

    def write(self, value: tuple[str, ...]) -> list[str]:
        return list(value)


class Place(Kind):
    def read(self, raw: object) -> Square:
        return read_square(",".join(map(scalar, items(raw))))

    def write(self, value: Square) -> list[int]:
        return list(value)


class Group(Kind):
    """A table of further fields, declared on `struct`. With `spread`, one value sets them all."""

    main_key = ""
    """If set, one value in place of the table stands for this field of it."""

    def __init__(self, *also: str, struct: type[Struct], spread: bool = False) -> None:
        super().__init__(*also)
        self.struct, self.spread = struct, spread


class Groups(Kind):
    """A list of named tables, such as weapons. A file holds them under the singular `key`."""

    def __init__(self, *also: str, struct: type[Struct], key: str) -> None:
        super().__init__(*also)
        self.struct, self.key = struct, key
