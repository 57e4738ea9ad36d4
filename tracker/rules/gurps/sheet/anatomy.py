"""Hit locations: the table for anyone shaped like a human, and how a beast's own are written."""

import re
from functools import lru_cache
from typing import Annotated

from msgspec import Struct

from tracker.engine.fields import Kind, Name, Whole, Word, items, scalar
from tracker.engine.message import Message, Refusal, because, excerpt, say
from tracker.engine.state import Record
from tracker.engine.words import arithmetic, fold
from tracker.rules.gurps.sheet.armour import Resistance

TORSO = "torso"
PAIRED = ("arm", "leg", "hand", "foot")
PLACES = {
    TORSO: ("胴体", "胴"),
    "skull": ("頭蓋", "脳"),
    "eye": ("目", "眼", "eyes"),
    "face": ("顔",),
    "neck": ("首",),
    "vitals": ("重要器官",),
    "groin": ("股間",),
    "arm": ("腕", "arms"),
    "leg": ("脚", "legs"),
    "hand": ("手", "hands"),
    "foot": ("足", "feet"),
    "right-arm": ("右腕",),
    "left-arm": ("左腕",),
    "right-leg": ("右脚",),
    "left-leg": ("左脚",),
    "right-hand": ("右手",),
    "left-hand": ("左手",),
    "right-foot": ("右足",),
    "left-foot": ("左足",),
}
LIKE = PLACES | {"limb": ("肢",), "extremity": ("末端",)}
"""A `limb` or an `extremity`, such as a wing or a tail, is wounded as an arm or a hand, but holds nothing."""
EVERY_ROLL = range(3, 19)

# The place, its penalty to hit, and the rolls of 3d that land on it.
_HUMANOID = (
    (TORSO, 0, (9, 10)),
    ("vitals", -3, ()),
    ("skull", -7, (3, 4)),
    ("eye", -9, ()),
    ("face", -5, (5,)),
    ("neck", -5, (17, 18)),
    ("groin", -3, (11,)),
    ("right-arm", -2, (8,)),
    ("left-arm", -2, (12,)),
    ("right-leg", -2, (6, 7)),
    ("left-leg", -2, (13, 14)),
    ("hand", -4, (15,)),
    ("foot", -4, (16,)),
)


class Rolls(Kind):
    """Totals of 3d: a list, or text such as `6-7, 13-14`."""

    def read(self, raw: object) -> tuple[int, ...]:
        totals: set[int] = set()
        for item in items(raw):
            found = re.fullmatch("([0-9]{1,2})(?:-([0-9]{1,2}))?", arithmetic(scalar(item)))
            span = range(int(found[1]), int(found[2] or found[1]) + 1) if found else ()
            if not span or not set(span) <= set(EVERY_ROLL):
                raise Refusal("not-rolls", value=excerpt(item))
            totals.update(span)
        return tuple(sorted(totals))

    def write(self, value: tuple[int, ...]) -> list[int]:
        return list(value)


class BodyPart(Record, frozen=True, kw_only=True):
    """One of a beast's own locations, as its sheet gives it."""

    name: Annotated[str, Name("名前", "名称")]
    rolls: Annotated[tuple[int, ...], Rolls("出目", "ロール")] = ()
    penalty: Annotated[int, Whole("命中修正")] = 0
    like: Annotated[str, Word("扱い", among=LIKE)] = TORSO
    dr: Annotated[int | str | None, Resistance("防護点")] = None


class Location(Struct, frozen=True):
    """A place that a blow can land on."""

    word: str
    """What `where=` calls it."""
    kind: str
    """The location of the table that it is like, without its side."""
    side: str | None = None
    penalty: int = 0
    rolls: tuple[int, ...] = ()
    dr: int | str | None = None
    own: bool = False
    """Whether it is a beast's own, with the GM's name for it."""

    @property
    def label(self) -> Message | str:
        return self.word if self.own else say(f"location.{self.word}")

    @property
    def place(self) -> str:
        return f"{self.side}-{self.kind}" if self.side else self.kind

    @property
    def either_side(self) -> bool:
        """Whether it stands for both of a pair, so that a random blow rolls for the side."""
        return self.kind in PAIRED and self.side is None

    def on(self, side: str) -> "Location":
        word = self.word if self.own else f"{side}-{self.kind}"
        return Location(word, self.kind, side, self.penalty, self.rolls, self.dr, self.own)


def _location(
    word: str, like: str, penalty: int, rolls: tuple[int, ...], dr: int | str | None = None, own: bool = False
) -> Location:
    side, _, kind = like.rpartition("-")
    return Location(word, kind, side or None, penalty, rolls, dr, own)


HUMANOID = tuple(_location(place, place, penalty, rolls) for place, penalty, rolls in _HUMANOID)


@lru_cache(maxsize=256)
def location_table(parts: tuple[BodyPart, ...]) -> tuple[Location, ...]:
    """The table that a random blow is rolled on."""
    return tuple(_location(p.name, p.like, p.penalty, p.rolls, p.dr, own=True) for p in parts) or HUMANOID


@lru_cache(maxsize=256)
def aimable(parts: tuple[BodyPart, ...]) -> dict[str, Location]:
    """Each place that can be aimed at, by its word. The first is the torso, or whatever stands for it."""
    found: list[Location] = []
    for location in sorted(location_table(parts), key=lambda location: location.kind != TORSO):
        sides = ("right",) if location.own else ("right", "left")
        found += map(location.on, sides) if location.either_side else [location]
    return {location.word: location for location in found}


def fault_in(parts: tuple[BodyPart, ...]) -> Message | None:
    """A beast's locations need names that differ, and one place for each roll of 3d."""
    names = [fold(part.name) for part in parts]
    if twice := next((part.name for part in parts if names.count(fold(part.name)) > 1), None):
        return because("twice", key=twice)
    rolls = [roll for part in parts for roll in part.rolls]
    wrong = [str(roll) for roll in EVERY_ROLL if rolls.count(roll) != 1]
    return because("locations-rolls", rolls=tuple(wrong)) if parts and wrong else None
