"""Moving (移動), the dash (ダッシュ), cover (身を隠す) and the brace (構える)."""

from collections.abc import Generator
from typing import Any

from msgspec.structs import replace

from tracker.engine.actions import Action, Cost
from tracker.engine.events import FAILED, remark
from tracker.engine.message import Refusal, because, say
from tracker.engine.questions import Choice, Resolution, Step, Switch, Where, options
from tracker.rules.common.positions import MOVE_OPTIONS, go
from tracker.rules.common.sheet import value
from tracker.rules.personal.checks import check, skill
from tracker.rules.personal.sheet import Person, PersonalFight, PersonalWeapon
from tracker.rules.personal.wounds import COVER, LOST_BY_MOVING

DASH_TARGET = 15
COVERS = options("cover", ("partial", "deep", "none"))
_ON_THE_MOVE = say("means.moving")
_NO_SQUARE = Where(
    key="to", start=None, bar=lambda _: None, optional=True, declared=True, barred=because("attack-stays")
)


def _need_to_be_up(fight: PersonalFight) -> None:
    """Ruling: being prone prevents moving, and has no other effect."""
    if fight.actor.has("prone"):
        fight.bar("prone", name=fight.actor.name, remedy="stand")


def move(fight: PersonalFight) -> Resolution[PersonalFight]:
    _need_to_be_up(fight)
    if fight.actor.stood_to_fire_in == fight.round:
        fight.bar("move-after-shot")
    if fight.actor.moved_to_attack_in == fight.round:
        fight.bar("one-move", name=fight.actor.name)
    actor = yield from go(fight, fight.actor, fight.actor.move)
    return fight.put(actor.unmark(*LOST_BY_MOVING).mark("moving"))


def with_attack(
    fight: PersonalFight, weapon: PersonalWeapon | None
) -> Generator[Step, Any, tuple[PersonalFight, bool]]:
    """The fight after any move that an attack includes, and whether the attack is made on the move.

    Under the ruling `sub`, a move is a sub action of its own, and one that is to follow a shot is declared with it.
    """
    actor, shot = fight.actor, weapon is not None and weapon.kind != "melee"
    moved = actor.has("moving")
    barred = because("shot-moving") if weapon and weapon.kind in ("thrown", "heavy") else None
    if fight.rulings.attack_move == "sub":
        yield _NO_SQUARE
        if moved or not shot:
            return fight, moved
        return fight, (yield Switch(key="moving", declared=True, barred=None if fight.overruled else barred))

    if moved:
        barred = because("one-move", name=actor.name)
    elif actor.has("prone"):
        barred = because("prone", name=actor.name, remedy="stand")
    if not (yield Switch(key="moving", declared=True, barred=None if fight.overruled else barred, label=_ON_THE_MOVE)):
        yield _NO_SQUARE
        return fight, moved
    fight = yield from move(fight)
    yield remark("with", what=_ON_THE_MOVE)
    return fight.put(replace(fight.actor, moved_to_attack_in=fight.round)), True


def dash(fight: PersonalFight) -> Resolution[PersonalFight]:
    """Ruling: the check to keep running is made when the dash is declared, and failing it costs no action."""
    actor = fight.actor
    _need_to_be_up(fight)
    if actor.winded_in == fight.round:
        fight.bar("winded", name=actor.name)
    moved = yield from go(fight, actor, 2 * actor.move)
    running = actor.dashed_in == fight.round - 1
    if running and not (
        yield check(fight, "check", actor, DASH_TARGET, value(actor, "body"), skill(actor, "athletics"))
    ):
        yield FAILED
        fight = fight.put(replace(actor, winded_in=fight.round))
        return fight if fight.overruled else replace(fight, main=1, sub=1)
    return fight.put(replace(moved.unmark(*LOST_BY_MOVING).mark("dashing"), dashed_in=fight.round))


def cover(fight: PersonalFight) -> Resolution[PersonalFight]:
    depth = yield Choice(key="cover", options=COVERS)
    actor = fight.actor.unmark(*COVER)
    return fight.put(actor if depth == "none" else actor.mark(f"{depth}-cover"))


def has_heavy_weapon_in_hand(person: Person) -> bool:
    return person.weapon is not None and person.weapon.kind == "heavy"


def brace(fight: PersonalFight) -> PersonalFight:
    if not has_heavy_weapon_in_hand(fight.actor):
        raise Refusal("brace-heavy")
    return fight.put(fight.actor.mark("braced"))


ACTIONS = [
    Action("move", move, Cost.SUB, "m", options=MOVE_OPTIONS),
    Action("dash", dash, Cost.WHOLE, "D", options=MOVE_OPTIONS, rolls=("check",)),
    Action("cover", cover, Cost.SUB, "c", ("cover",)),
    Action("brace", brace, Cost.SUB, "b", shown=lambda fight: has_heavy_weapon_in_hand(fight.actor)),
]
