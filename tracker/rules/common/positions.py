"""The optional map. Distance counts only in a fight, between two that both have a square."""

from collections.abc import Generator
from typing import Any

from msgspec.structs import replace

from tracker.engine.actions import Action, Cost
from tracker.engine.events import remark
from tracker.engine.message import Message, because, say
from tracker.engine.questions import Choice, Resolution, Step, Where, options
from tracker.engine.squares import DIRECTIONS, Square, direction, distance
from tracker.engine.state import AnyCombatant, AnyFight, C, F, Phase

FACINGS = options("facing", DIRECTIONS)
MOVE_OPTIONS = {"to": "", "face": "f"}


def gap(a: Square | None, b: Square | None) -> int | None:
    return None if a is None or b is None else distance(a, b)


def need_reach(fight: AnyFight, actor: AnyCombatant, target: AnyCombatant, reach: int | None = 1) -> None:
    """Refuse if the target is too far away. A reach of 0 counts as 1, and None means any distance."""
    metres = gap(actor.at, target.at)
    if metres is not None and fight.phase is Phase.FIGHT and reach is not None and metres > max(reach, 1):
        fight.bar("too-far", name=target.name, metres=metres, reach=max(reach, 1))


def turned_to(actor: C, target: AnyCombatant) -> C:
    way = direction(actor.at, target.at) if actor.at and target.at else None
    return replace(actor, facing=way) if way else actor


def occupied(fight: AnyFight, mover: AnyCombatant) -> dict[Square, AnyCombatant]:
    return {c.at: c for c in fight.combatants.values() if c.at and _in_the_way(c, mover)}


def is_occupied(fight: AnyFight, mover: AnyCombatant, square: Square) -> bool:
    return any(_in_the_way(c, mover) for c in fight.combatants.values() if c.at == square)


def _in_the_way(combatant: AnyCombatant, mover: AnyCombatant) -> bool:
    return not (combatant.id == mover.id or combatant.offstage or combatant.incapacitated)


def go(fight: AnyFight, actor: C, metres: int, *, declared: bool = False) -> Generator[Step, Any, C]:
    """Ask where the actor goes, and put it there, facing the way it went. With `declared`, the app does not ask."""
    taken = occupied(fight, actor)

    def bar(square: Square) -> Message | None:
        if fight.overruled:
            return None
        if square in taken:
            return because("occupied", name=taken[square].name)
        if (far := gap(actor.at, square) or 0) > metres:
            return because("move-too-far", metres=far, most=metres)
        return None

    off_map = actor.at is None
    square = yield Where(key="to", start=actor.at, bar=bar, optional=True, declared=declared or off_map)
    way = direction(actor.at, square) if actor.at and square else None
    facing = yield Choice(key="face", options=FACINGS, default=way or actor.facing, declared=True)
    return replace(actor, at=square or actor.at, facing=facing)


def face(fight: F) -> Resolution[F]:
    facing = yield Choice(key="face", options=FACINGS)
    yield remark("with", what=say(f"facing.{facing}"))
    return fight.put(replace(fight.actor, facing=facing))


FACE = Action("face", face, Cost.FREE, "f", args=("face",), shown=lambda fight: fight.actor.at is not None)
