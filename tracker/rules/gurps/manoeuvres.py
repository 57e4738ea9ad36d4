"""The manoeuvres other than attacks: all-out defence (全力防御), aim (狙い), the move and the step (踏み出し)."""

from msgspec.structs import replace

from tracker.engine.actions import Action, Cost
from tracker.engine.events import remark
from tracker.engine.message import Refusal, say
from tracker.engine.questions import Choice, Resolution
from tracker.rules.common.positions import MOVE_OPTIONS, go
from tracker.rules.common.targets import aimed_at, opponent
from tracker.rules.gurps import defence
from tracker.rules.gurps.injury import untouchable
from tracker.rules.gurps.sheet import Aim, Character, GurpsFight


def defend(fight: GurpsFight) -> Resolution[GurpsFight]:
    options, best = defence.choices(fight.actor.unmark("all-out"))
    chosen = yield Choice(key="with", options=options, default=best)
    yield remark("with", what=say(f"defence.{chosen}"))
    return fight.put(replace(fight.actor.mark("defending"), defending_with=chosen))


def has_ranged_weapon_in_hand(character: Character) -> bool:
    return character.weapon is not None and character.weapon.ranged


def aim(fight: GurpsFight) -> Resolution[GurpsFight]:
    actor = fight.actor
    if not (actor.holding and has_ranged_weapon_in_hand(actor)):
        raise Refusal("aim-ranged")
    target = yield opponent(fight, untouchable)
    steady = actor.aim and (actor.aim.target, actor.aim.weapon) == (target.id, actor.holding)
    turns = actor.aim.turns + 1 if actor.aim and steady else 1
    aiming = replace(actor, aim=Aim(target=target.id, weapon=actor.holding, turns=turns))
    return fight.put(aimed_at(aiming, target, turn=False))


def move(fight: GurpsFight) -> Resolution[GurpsFight]:
    actor = fight.actor
    if actor.has("prone"):
        fight.bar("prone", name=actor.name, remedy="stand")
    return fight.put((yield from go(fight, actor, actor.halved_if_reeling(actor.move))))


def step(fight: GurpsFight) -> Resolution[GurpsFight]:
    return fight.put((yield from go(fight, fight.actor, 1)))


ACTIONS = [
    Action("defend", defend, Cost.MAIN, "d", ("with",)),
    Action("aim", aim, Cost.MAIN, "i", ("target",), shown=lambda fight: has_ranged_weapon_in_hand(fight.actor)),
    Action("move", move, Cost.WHOLE, "m", options=MOVE_OPTIONS),
    Action("step", step, Cost.SUB, "z", options=MOVE_OPTIONS),
]
