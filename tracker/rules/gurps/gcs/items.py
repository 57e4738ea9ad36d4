"""A GCS sheet's nested lists, and the numbers that it keeps as text."""

import re
from collections.abc import Iterator
from fractions import Fraction

from tracker.engine.files.importing import JsonObject, dig, number_at, objects, text_at

POUNDS_IN_KG = 2

_POUNDS = {"lb": "1", "#": "1", "": "1", "oz": "1/16", "kg": "2", "g": "1/500", "tn": "2000", "t": "2000"}
_WEIGHT = re.compile(r"([0-9]{1,12}(?:\.[0-9]{1,12})?) ?([a-z#]*?)s?")
_LEADING = re.compile(r"[-+]?[0-9]{1,12}")


def pounds(text: str) -> Fraction | None:
    found = _WEIGHT.fullmatch(text.lower().replace(",", ""))
    return Fraction(found[1]) * Fraction(_POUNDS[found[2]]) if found and found[2] in _POUNDS else None


def leading_number(text: str) -> int | None:
    """The number that starts text such as `0U`, `-1` or `8+1(3)`."""
    found = _LEADING.match(text.replace(",", "").replace("−", "-"))
    return int(found[0]) if found else None


def name_of(item: JsonObject) -> str:
    name, specialization = text_at(item, "description") or text_at(item, "name"), text_at(item, "specialization")
    return f"{name} ({specialization})" if specialization else name


def quantity(item: JsonObject) -> float:
    number = number_at(item, "quantity")
    return 1 if number is None else number


def level_of(item: JsonObject) -> int | None:
    """GCS leaves out the level of what cannot be used, or writes 0 or less."""
    level = number_at(item, "calc", "level")
    return int(level) if level is not None and level >= 1 else None


def in_use(items: list[JsonObject], skipped: list[str], *, equipment: bool = False) -> Iterator[JsonObject]:
    """Each item and its children. The names of those that do not count are added to `skipped`."""
    for item in items:
        if dig(item, "disabled") or (equipment and (not dig(item, "equipped") or quantity(item) <= 0)):
            skipped.append(name_of(item))
        else:
            yield item
            yield from in_use(objects(item, "children"), skipped, equipment=equipment)
