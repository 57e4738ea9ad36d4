"""Where a blow lands: the question `where=`, the penalty for aiming, and the roll for a random location."""

from collections.abc import Generator
from functools import lru_cache, partial
from typing import Any

from msgspec.structs import replace

from tracker.engine.message import Message, because, say
from tracker.engine.questions import Choice, Option, Step
from tracker.engine.trials import Modifier
from tracker.engine.words import Glossary, fold, match
from tracker.rules.gurps.sheet import Character, scores
from tracker.rules.gurps.sheet.anatomy import EVERY_ROLL, PLACES, BodyPart, Location, aimable, location_table
from tracker.rules.gurps.sheet.fight import RANDOM
from tracker.rules.gurps.success_rolls import either, table_roll
from tracker.rules.gurps.wounds.wounding import POINTED, wounding

HEAD = ("skull", "face", "eye")
NEAR_THE_TORSO = (*HEAD, "groin", "neck", "vitals")
"""A blow at one of these that misses by 1 hits the torso."""
_ONLY_POINTED_OR_BURNING = ("eye", "vitals")


def like(parts: tuple[BodyPart, ...], place: str) -> Location | None:
    """The location that is, or is like, a place of the usual table. `arm` alone is the right one."""
    places = aimable(parts).values()
    exact = (location for location in places if location.place in (place, f"right-{place}"))
    return next(exact, None) or next((location for location in places if location.kind == place), None)


def type_bar(location: Location, type: str) -> Message | None:
    if location.kind in _ONLY_POINTED_OR_BURNING and type not in (*POINTED, "burn"):
        return because("location-type", where=location.label)
    return None


class LocationChoice(Choice, frozen=True, kw_only=True):
    parts: tuple[BodyPart, ...]

    def parse(self, text: str, glossary: Glossary) -> str:
        if not any(fold(option.value) == fold(text) for option in self.options):
            place = match(text, PLACES, PLACES)
            text = location.word if place and (location := like(self.parts, place)) else text
        return super().parse(text, glossary)


@lru_cache(maxsize=512)
def _question(parts: tuple[BodyPart, ...], type: str, random: bool, barred: str | None) -> LocationChoice:
    places = aimable(parts)
    options = [Option(word, location.label, barred=type_bar(location, type)) for word, location in places.items()]
    options.insert(1, Option(RANDOM, say("choice.random")))
    default = RANDOM if random and not barred else next(iter(places))
    reason = because(barred) if barred else None
    return LocationChoice(key="where", options=options, default=default, declared=True, barred=reason, parts=parts)


def where(
    target: Character, type: str, divisor: float = 1, *, random: bool = False, barred: str | None = None
) -> LocationChoice:
    """The answer is a key of `target.places`, or `random`. `barred` names the reason that only the torso can be hit."""
    return replace(_question(target.locations, type, random, barred), compared=partial(_note, target, type, divisor))


def _note(target: Character, type: str, divisor: float, word: str) -> Message | str:
    """The DR that this damage would meet there, and its multiplier."""
    if word == RANDOM:
        return ""
    wounds = wounding(target, target.places[word], type, divisor)
    dr = f"{wounds.dr}{'*' if wounds.flexible else ''}"
    return say("compare.place" if wounds.factor == 1 else "compare.weak-place", dr=dr, n=wounds.factor)


def aiming_penalty(target: Character, location: Location) -> Modifier:
    """The arm and the hand behind a shield are twice as hard to hit."""
    shield = scores.shield_in_use(target, target.weapon) if location.kind in ("arm", "hand") else None
    penalty = location.penalty * (2 if shield and shield.hand == location.side else 1)
    return Modifier("key.where" if location.own else f"location.{location.word}", penalty)


@lru_cache(maxsize=256)
def rows(parts: tuple[BodyPart, ...]) -> tuple[Location, ...]:
    """The location for each roll from 3 to 18."""
    by_roll = {roll: location for location in location_table(parts) for roll in location.rolls}
    return tuple(by_roll[roll] for roll in EVERY_ROLL)


def random_location(target: Character, roller: str | None) -> Generator[Step, Any, Location]:
    location: Location = yield table_roll("location", roller, rows(target.locations), target.id)
    return location.on((yield either(roller, "right", "left", target.id))) if location.either_side else location
