"""Knockback, being moved by someone else, and keeping one's feet."""

from msgspec.structs import replace

from tracker.engine import limits
from tracker.engine.events import remark
from tracker.engine.message import say
from tracker.engine.questions import Resolution
from tracker.engine.squares import DIRECTIONS, Square, direction
from tracker.engine.trials import Modifier
from tracker.rules.common.positions import is_occupied
from tracker.rules.gurps.sheet import Character, GurpsFight
from tracker.rules.gurps.sheet.postures import COVERS
from tracker.rules.gurps.success_rolls import success_roll

_ONE_SQUARE = dict(zip(DIRECTIONS, ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)), strict=True))


def damage_per_metre(target: Character) -> int:
    return max(1, target.st - 2)


def square_away(fight: GurpsFight, mover: Character, foe: Character, metres: int) -> Square | None:
    """The square that far straight back from the foe, short of any that is taken. None unless both are on the map."""
    if not (mover.at and foe.at):
        return None
    across, down = _ONE_SQUARE[direction(foe.at, mover.at) or foe.facing]
    square = mover.at
    for _ in range(metres):
        further = square[0] + across, square[1] + down
        if is_occupied(fight, mover, further) or max(map(abs, further)) > limits.NUMBER:
            break
        square = further
    return square


def displaced(fight: GurpsFight, character: Character, square: Square | None) -> GurpsFight:
    """Ruling: whoever is moved to another square is out of cover, and out of any hold on either side."""
    if square in (None, character.at):
        return fight.put(character)
    fight = fight.without(fight.hold_by(character), fight.hold_on(character))
    return fight.put(replace(character.unmark(*COVERS), at=square))


def keep_footing(fight: GurpsFight, character: Character, *modifiers: Modifier) -> Resolution[GurpsFight]:
    if character.has("prone") or (yield success_roll("footing", character, *modifiers)):
        return fight
    return fight.put(character.in_posture("prone"))


def knock_back(fight: GurpsFight, target: Character, attacker: Character, metres: int) -> Resolution[GurpsFight]:
    yield remark("result", target.id, what=say("result.knocked-back", n=metres))
    fight = displaced(fight, target, square_away(fight, target, attacker, metres))
    balance = Modifier("modifier.skill", target.best_of("acrobatics", "judo"), True)
    further = Modifier("modifier.knockback", 1 - metres)
    return (yield from keep_footing(fight, fight.combatants[target.id], balance, further))
