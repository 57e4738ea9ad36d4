"""Handling weapons: the actions that every ruleset has, with `ready`, and a `reload` that can take several turns."""

from typing import Any

from msgspec.structs import replace

from tracker.engine.actions import Action, Cost
from tracker.engine.events import remark
from tracker.engine.message import Refusal, say
from tracker.engine.questions import Resolution
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.state import Phase
from tracker.rules.common import weapons
from tracker.rules.gurps import likely
from tracker.rules.gurps.sheet import GurpsFight
from tracker.rules.gurps.wounds.injury import UNREADY

NOT_READY = (*UNREADY, "shield-unready")


def ready(fight: GurpsFight) -> GurpsFight:
    """Ruling: one manoeuvre readies both the weapon and the shield."""
    if not fight.actor.has(*NOT_READY):
        raise Refusal("ready-already", name=fight.actor.name)
    return fight.put(fight.actor.unmark(*NOT_READY))


def reload(fight: GurpsFight) -> Resolution[GurpsFight]:
    filled = yield from weapons.reload(lambda weapon: not weapon.thrown, fight)
    weapon = fight.actor.weapon if fight.phase is Phase.FIGHT else None
    if weapon is None or weapon.reload_time == 1 or not weapons.is_low(weapon):
        return filled
    others = {name: turns for name, turns in fight.actor.reloading.items() if name != weapon.name}
    turns = fight.actor.reloading.get(weapon.name, 0) + 1
    yield remark("with", what=say("step.turn-of", n=min(turns, weapon.reload_time), of=weapon.reload_time))
    if turns >= weapon.reload_time:
        return filled.put(replace(filled.actor, reloading=others))
    return fight.put(replace(fight.actor, reloading=others | {weapon.name: turns}))


def actions(rules: AnyRuleset) -> list[Action]:
    common = [action for action in weapons.weapon_actions(rules, Cost.MAIN, UNREADY) if action.verb != "stand"]
    own: dict[str, dict[str, Any]] = {
        "reload": {"resolve": reload, "likely": likely.reloading},
        "switch": {"likely": likely.switching},
    }
    return [
        Action("ready", ready, Cost.MAIN, "h", shown=lambda fight: fight.actor.has(*NOT_READY)),
        *(replace(action, **own.get(action.verb, {})) for action in common),
    ]
