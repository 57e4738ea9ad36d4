"""The tables of critical hits, used with `criticals = true`."""

from collections.abc import Generator
from math import ceil
from typing import Any

from msgspec import Struct

from tracker.engine.events import remark
from tracker.engine.message import say
from tracker.engine.questions import Step
from tracker.rules.gurps.sheet import Character
from tracker.rules.gurps.sheet.anatomy import Location
from tracker.rules.gurps.success_rolls import table_roll
from tracker.rules.gurps.wounds.locations import HEAD, like


class Critical(Struct, frozen=True):
    name: str
    """Its wording is `critical.NAME`."""
    times: int = 1
    greatest: bool = False
    dr: str = "whole"
    major: bool = False
    """Whether it is a major wound if any damage gets through."""
    double_shock: bool = False
    disarms: bool = False
    staggers: bool = False

    def against(self, dr: int) -> int:
        return {"whole": dr, "half": dr // 2, "half-up": ceil(dr / 2), "none": 0}[self.dr]


NOTHING_MORE = Critical("plain")
GREATEST = Critical("greatest", greatest=True)
_TRIPLE, _DOUBLE = Critical("triple", times=3), Critical("double", times=2)
_HALF_DR, _MAJOR = Critical("half-dr", dr="half"), Critical("major", major=True)
_DISARMS, _EYE, _SCAR = Critical("disarms", disarms=True), Critical("eye"), Critical("scar")
_HALF_DR_AND_MAJOR = Critical("half-dr-major", dr="half-up", major=True)

# For each roll, the result on the body and the result on the skull, face or eye.
TABLE = {
    3: (_TRIPLE, Critical("greatest-no-dr", greatest=True, dr="none")),
    4: (_HALF_DR, _HALF_DR_AND_MAJOR),
    5: (_DOUBLE, _HALF_DR_AND_MAJOR),
    6: (GREATEST, _EYE),
    7: (_MAJOR, _EYE),
    8: (Critical("double-shock", double_shock=True), Critical("staggers", staggers=True)),
    9: (NOTHING_MORE, NOTHING_MORE),
    10: (NOTHING_MORE, NOTHING_MORE),
    11: (NOTHING_MORE, NOTHING_MORE),
    12: (_DISARMS, _SCAR),
    13: (_MAJOR, _SCAR),
    14: (_MAJOR, _DISARMS),
    15: (GREATEST, GREATEST),
    16: (_DOUBLE, _DOUBLE),
    17: (_HALF_DR, Critical("half-dr", dr="half-up")),
    18: (_TRIPLE, _TRIPLE),
}
_ON_THE_BODY, _ON_THE_HEAD = zip(*TABLE.values(), strict=True)


def roll_critical(
    attacker: str | None, target: Character, location: Location, *, from_rear: bool
) -> Generator[Step, Any, tuple[Critical, Location]]:
    """The result, and where the blow lands, since a blow to the head can find the eye."""
    critical: Critical = yield table_roll("critical", attacker, _ON_THE_HEAD if location.kind in HEAD else _ON_THE_BODY)
    if critical == _EYE:
        eye = None if from_rear else like(target.locations, "eye")
        critical, location = (critical, eye) if eye else (_HALF_DR_AND_MAJOR, location)
    yield remark("result", target.id, what=say(f"critical.{critical.name}"))
    return critical, location
