"""Losing and regaining FP. `Character.tired` and `settle` have what follows from it."""

from msgspec.structs import replace

from tracker.engine import limits
from tracker.engine.events import remark
from tracker.engine.message import Message, because
from tracker.engine.questions import Resolution
from tracker.rules.gurps.sheet import Character, GurpsFight
from tracker.rules.gurps.wounds.injury import injure, settle


def no_fp(character: Character) -> Message | None:
    """Someone whose maximum is 0 has none to spend."""
    return None if character.fp else because("no-fp", name=character.name)


def lose_fp(fight: GurpsFight, character: Character, points: int) -> Resolution[GurpsFight]:
    """Each point that is lost below 0 also costs 1 HP."""
    if not points:
        return fight
    if not character.fp:
        yield remark("tireless", character.id)
        return fight
    left = character.fp_now - points
    fight = settle(fight, character, replace(character, fp_now=max(-limits.NUMBER, left)))
    return (yield from injure(fight, fight.combatants[character.id], min(points, max(0, -left))))


def regain_fp(fight: GurpsFight, character: Character, points: int) -> GurpsFight:
    return settle(fight, character, replace(character, fp_now=min(character.fp, character.fp_now + points)))
