"""The move, the step (踏み出し), taking cover and changing posture."""

from msgspec.structs import replace

from tracker.engine.actions import Action, Cost
from tracker.engine.events import remark
from tracker.engine.message import Message, Refusal, because, say
from tracker.engine.questions import Choice, Option, Resolution
from tracker.rules.common.positions import MOVE_OPTIONS, go
from tracker.rules.gurps import likely
from tracker.rules.gurps.sheet import Character, GurpsFight
from tracker.rules.gurps.sheet.postures import COVERS, POSTURES, STANDING
from tracker.rules.gurps.wounds.crippling import LAMED

PAY_FOR_THEMSELVES = ("posture", "stand")
"""What these cost depends on the two postures."""


def move_bar(fight: GurpsFight, actor: Character) -> Message | None:
    if fight.hold_on(actor):
        return because("grappled", name=actor.name, remedy="escape")
    if actor.posture == "prone":
        return because("prone", name=actor.name, remedy="stand")
    return because("sitting", name=actor.name, remedy="stand") if actor.posture == "sitting" else None


def need_to_move(fight: GurpsFight) -> None:
    if (reason := move_bar(fight, fight.actor)) and not fight.overruled:
        raise Refusal(reason)


def moved(fight: GurpsFight, mover: Character) -> GurpsFight:
    """Whoever moves leaves cover, and lets go of anyone that they hold."""
    return fight.without(fight.hold_by(mover)).put(mover.unmark(*COVERS))


def move(fight: GurpsFight) -> Resolution[GurpsFight]:
    need_to_move(fight)
    return moved(fight, (yield from go(fight, fight.actor, fight.actor.metres)))


def step(fight: GurpsFight) -> Resolution[GurpsFight]:
    if fight.actor.posture != "prone":
        need_to_move(fight)
    return moved(fight, (yield from go(fight, fight.actor, 1)))


def cover(fight: GurpsFight) -> Resolution[GurpsFight]:
    actor = fight.actor
    now = next((mark.removesuffix("-cover") for mark in COVERS if actor.has(mark)), "none")
    same = because("no-change", name=actor.name)
    kinds = [Option(k, say(f"cover.{k}"), barred=same if k == now else None) for k in ("partial", "deep", "none")]
    kind = yield Choice(key="cover", options=kinds)
    return fight.put(actor.unmark(*COVERS) if kind == "none" else actor.unmark(*COVERS).mark(f"{kind}-cover"))


def _cost(fight: GurpsFight, posture: str) -> Cost:
    """Crouching is free, kneeling takes the step if it can, and all else takes the manoeuvre."""
    between = {fight.actor.posture, posture}
    if between == {STANDING, "crouching"} or fight.overruled:
        return Cost.FREE
    with_a_step = between == {STANDING, "kneeling"} and fight.sub and not fight.actor.changed_posture
    return Cost.SUB if with_a_step else Cost.MAIN


def posture_bar(fight: GurpsFight, posture: str) -> Message | None:
    actor = fight.actor
    if posture == actor.posture:
        return because("no-change", name=actor.name)
    if fight.overruled:
        return None
    if actor.has(*LAMED) and posture not in ("sitting", "prone"):
        return because("lamed", name=actor.name)
    if actor.posture == "prone" and posture not in ("kneeling", "sitting"):
        return because("rise-in-stages", name=actor.name)
    return because("main-spent") if _cost(fight, posture) is Cost.MAIN and not fight.main else None


def _take_up(fight: GurpsFight, posture: str) -> GurpsFight:
    cost, actor = _cost(fight, posture), fight.actor.in_posture(posture)
    if cost is Cost.MAIN:
        return replace(fight, main=fight.main - 1).put(replace(actor, changed_posture=True, aim=None, casting=None))
    return replace(fight, sub=fight.sub - (cost is Cost.SUB)).put(actor)


def change_posture(fight: GurpsFight) -> Resolution[GurpsFight]:
    options = [
        Option(name, say(f"posture.{name}"), say(f"posture-cost.{_cost(fight, name)}"), posture_bar(fight, name))
        for name in POSTURES
    ]
    posture = yield Choice(key="posture", options=options)
    if posture == STANDING:
        yield remark("with", what=say("posture.standing"))
    return _take_up(fight, posture)


def next_posture_up(character: Character) -> str:
    return "kneeling" if character.posture == "prone" else STANDING


def stand(fight: GurpsFight) -> GurpsFight:
    if fight.actor.posture == STANDING:
        raise Refusal("not-prone", name=fight.actor.name)
    if reason := posture_bar(fight, next_posture_up(fight.actor)):
        raise Refusal(reason)
    return _take_up(fight, next_posture_up(fight.actor))


ACTIONS = [
    Action("move", move, Cost.WHOLE, "m", options=MOVE_OPTIONS, likely=lambda _: True),
    Action("step", step, Cost.SUB, "z", options=MOVE_OPTIONS),
    Action("cover", cover, Cost.SUB, "c", ("cover",), likely=likely.under_fire),
    Action("stand", stand, Cost.MAIN, "s", shown=lambda fight: fight.actor.posture != STANDING),
    Action("posture", change_posture, Cost.MAIN, "_", ("posture",), likely=likely.under_fire),
]
