"""A GCS sheet's nested lists, and the names and weights in them."""

import re
from collections.abc import Iterator
from fractions import Fraction

from tracker.engine.files.importing import JsonObject, dig, number_at, objects, text_at
from tracker.rules.gurps.converting.traits import Trait, read_trait

POUNDS_IN_KG = 2

_POUNDS = {"lb": "1", "#": "1", "": "1", "oz": "1/16", "kg": "2", "g": "1/500", "tn": "2000", "t": "2000"}
_WEIGHT = re.compile(r"([0-9]{1,12}(?:\.[0-9]{1,12})?) ?([a-z#]*?)s?")
_PLACEHOLDER = re.compile(r"@([^@\n]{1,200})@")
_LONGEST_REMARK = 36


def pounds(text: str) -> Fraction | None:
    found = _WEIGHT.fullmatch(text.lower().replace(",", ""))
    return Fraction(found[1]) * Fraction(_POUNDS[found[2]]) if found and found[2] in _POUNDS else None


def filled(text: str, *owners: JsonObject) -> str:
    """With each `@placeholder@` replaced from the first owner that has it. One that nobody filled in is `?`."""
    return _PLACEHOLDER.sub(
        lambda found: next(filter(None, (text_at(owner, "replacements", found[1]) for owner in owners)), "?"), text
    )


def name_of(item: JsonObject) -> str:
    name, specialization = text_at(item, "description") or text_at(item, "name"), text_at(item, "specialization")
    return filled(f"{name} ({specialization})" if specialization else name, item)


def remark_of(item: JsonObject, *owners: JsonObject) -> str:
    """An item's own notes, as GCS worked them out if they hold a formula."""
    text = text_at(item, "calc", "resolved_notes") or text_at(item, "local_notes") or text_at(item, "notes")
    return " ".join(filled(text, item, *owners).split())


def quantity(item: JsonObject) -> float:
    number = number_at(item, "quantity")
    return 1 if number is None else number


def level_of(item: JsonObject) -> int | None:
    """GCS leaves out the level of what cannot be used, or writes 0 or less."""
    level = number_at(item, "calc", "level")
    return int(level) if level is not None and level >= 1 else None


def is_folder(item: JsonObject) -> bool:
    """From version 5, an empty one is known only by the capital that starts its id."""
    type = text_at(item, "type")
    return "children" in item or (type.endswith("_container") if type else text_at(item, "id")[:1].isupper())


def in_use(items: list[JsonObject], skipped: list[str], *, equipment: bool = False) -> Iterator[JsonObject]:
    """Each item and its children. The names of those that do not count are added to `skipped`."""
    for item in items:
        if dig(item, "disabled") or (equipment and (not dig(item, "equipped") or quantity(item) <= 0)):
            skipped.append(name_of(item))
        else:
            yield item
            yield from in_use(objects(item, "children"), skipped, equipment=equipment)


def modifiers_of(item: JsonObject) -> list[JsonObject]:
    return [each for each in in_use(objects(item, "modifiers"), []) if not is_folder(each)]


def features_of(item: JsonObject) -> Iterator[tuple[JsonObject, float]]:
    """The features of an item and of its modifiers, each with its amount at their level."""
    for owner in (item, *modifiers_of(item)):
        for feature in objects(owner, "features"):
            levels = (number_at(owner, "levels") or 0) if dig(feature, "per_level") else 1
            yield feature, (number_at(feature, "amount") or 0) * levels


def _modifier_text(modifier: JsonObject, item: JsonObject) -> str:
    """A short note completes the name, as in `Limited (Fire)`. A long one only explains the rule."""
    name = f"{filled(text_at(modifier, 'name'), modifier, item)} {text_at(modifier, 'levels')}".strip()
    remark = remark_of(modifier, item)
    return f"{name} ({remark})" if 0 < len(remark) <= _LONGEST_REMARK else name


def trait_of(item: JsonObject) -> Trait:
    levels = number_at(item, "levels")
    level = int(levels) if levels is not None else 0 if dig(item, "can_level") else None
    modifiers = [_modifier_text(modifier, item) for modifier in modifiers_of(item)]
    remark = remark_of(item)
    if name_of(item).lower() in ("vulnerability", "injury tolerance", "fragile") and 0 < len(remark) <= _LONGEST_REMARK:
        modifiers += re.split(r"[;,] ?", remark)
    trait = read_trait(name_of(item), level, modifiers)
    trait.is_attack = bool(objects(item, "weapons"))
    return trait
