"""What every attack goes through: the hit roll, the defence, what follows if it lands, and any fumbles."""

from __future__ import annotations  # An inner function's would otherwise be worked out on every call.

from collections.abc import Callable, Generator, Sequence
from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tracker.engine import turns
from tracker.engine.events import FAILED, remark
from tracker.engine.message import say
from tracker.engine.questions import Choice, Resolution, Step, options
from tracker.engine.rolls import Counted, counting_down
from tracker.engine.squares import arc
from tracker.engine.trials import Modifier, Trial
from tracker.rules.common.sheet import value
from tracker.rules.gurps.attacks import defending
from tracker.rules.gurps.attacks.defence import FRONT, REAR, Threat
from tracker.rules.gurps.attacks.fumbles import fumble
from tracker.rules.gurps.attacks.hit_roll import Hit, HitRoll
from tracker.rules.gurps.attacks.means import Means
from tracker.rules.gurps.damage import DamageFormula
from tracker.rules.gurps.sheet import Character, GurpsFight
from tracker.rules.gurps.sheet.anatomy import Location
from tracker.rules.gurps.success_rolls import roll
from tracker.rules.gurps.wounds.blows import Blow, land, locate
from tracker.rules.gurps.wounds.criticals import GREATEST, NOTHING_MORE, Critical, roll_critical
from tracker.rules.gurps.wounds.injury import INJURY_ROLLS, keep_concentration
from tracker.rules.gurps.wounds.knockback import keep_footing

STRIKE_ROLLS = ("hit", *defending.ROLLS, "location", "side", "critical", "damage", *INJURY_ROLLS, "footing", "fumble")
_SIDES = options("arc", (FRONT, "side", "left", "right", REAR))


class Landed(Struct, frozen=True):
    """How an attack got past the defence."""

    how: Hit
    side: str


Effect = Callable[[GurpsFight, Character, Landed], Resolution[GurpsFight]]
"""What one hit does to the target."""


class Strike(Struct, frozen=True):
    modifiers: Sequence[Modifier]
    effect: Effect
    threat: Threat = Threat()
    means: Means = Means()
    damage: DamageFormula | None = None
    """What a fumble would do to the attacker."""
    judge: HitRoll = HitRoll()


@lru_cache(maxsize=8)
def _side_question(default: str) -> Choice:
    return Choice(key="from", options=_SIDES, default=default, declared=True)


def threat_to(fight: GurpsFight, target: Character, threat: Threat) -> Threat:
    """The threat as the actor makes it: with any feint, and from the side that the map shows if arcs count."""
    actor = fight.actor
    side = arc(target.at, target.facing, actor.at) if fight.rulings.arcs and actor.at and target.at else FRONT
    feint = (Modifier("verb.feint", -actor.feint.count),) if actor.feint and actor.feint.on == target.id else ()
    return replace(threat, attacker=actor.id, side=side, modifiers=threat.modifiers + feint)


def strike(fight: GurpsFight, target: Character, attack: Strike) -> Resolution[GurpsFight]:
    threat = threat_to(fight, target, attack.threat)
    if (side := (yield _side_question(threat.side))) != threat.side:
        threat = replace(threat, side=side)
    if side != FRONT:
        yield remark("with", what=say(f"from.{side}"))
    plan = yield from defending.plan(fight, target, threat)
    actor, judge = fight.actor, replace(attack.judge, lowest=None) if fight.overruled else attack.judge
    trial = Trial("tabled-hit" if fight.rulings.criticals else "hit", (roll("hit", actor, *attack.modifiers),), judge)
    if actor.aim:
        fight = fight.put(replace(actor, aim=None))

    if judge.projectiles == 1:
        fight, _ = yield from _exchange(fight, target, attack, plan, trial)
    else:
        fight = yield from _burst(fight, target, attack, plan, trial)
    for id in (target.id, actor.id):
        if fight.combatants[id].disturbed:
            fight = yield from keep_concentration(fight, id)
    return fight


def _exchange(
    fight: GurpsFight, target: Character, attack: Strike, plan: defending.Plan, trial: Trial
) -> Counted[GurpsFight]:
    """Everything up to the first hit. The number is how many more hits are to come."""
    actor = fight.actor
    how, hits, wide_by = yield trial
    if wide_by:
        yield remark("result", target.id, what=say("result.wide", n=wide_by))
    if how is Hit.ASTRAY:
        yield remark("result", target.id, what=say("result.astray", where=target.torso.label))
    if hits > 1:
        yield remark("result", target.id, what=say("result.hits", n=hits))
    attacker_fumbles, defender_fumbles = how is Hit.FUMBLE and fight.rulings.criticals, False
    if how in (Hit.HIT, Hit.ASTRAY):
        fight, hits, attacker_fumbles, defender_fumbles = yield from defending.defend(fight, target, plan, hits)

    if hits:
        fight = yield from attack.effect(fight, fight.combatants[target.id], Landed(how, plan.threat.side))
    else:
        yield FAILED
    if attack.means.kick and how in (Hit.MISS, Hit.FUMBLE):
        fight = yield from keep_footing(fight, fight.actor, value(actor, "dx"))
    if attacker_fumbles:
        fight = yield from fumble(fight, actor.id, attack.means.weapon, attack.damage)
    if defender_fumbles:
        fight = yield from fumble(fight, target.id, target.weapon)
    return fight, max(0, hits - 1)


def _burst(
    fight: GurpsFight, target: Character, attack: Strike, plan: defending.Plan, trial: Trial
) -> Resolution[GurpsFight]:
    """Each hit is a blow of its own, until the target is dead."""
    further = Landed(Hit.HIT, plan.threat.side)

    def another(fight: GurpsFight) -> Resolution[GurpsFight]:
        return attack.effect(fight, fight.combatants[target.id], further)

    return counting_down(
        fight,
        lambda fight: _exchange(fight, target, attack, plan, trial),
        another,
        most=attack.judge.projectiles,
        stop=lambda fight: fight.combatants[target.id].has("dead"),
    )


def critical_of(
    fight: GurpsFight, target: Character, location: Location, landed: Landed
) -> Generator[Step, Any, tuple[Critical, Location]]:
    if landed.how not in (Hit.CRITICAL, Hit.GREATEST):
        return NOTHING_MORE, location
    if not fight.rulings.criticals:
        return GREATEST if landed.how is Hit.GREATEST else NOTHING_MORE, location
    return (yield from roll_critical(fight.actor.id, target, location, from_rear=landed.side == REAR))


def wounding_blow(blow: Blow, aimed: Location | None) -> Effect:
    """An ordinary blow, at a random location if none is `aimed` at."""

    def effect(fight: GurpsFight, target: Character, landed: Landed) -> Resolution[GurpsFight]:
        location = target.torso if landed.how is Hit.ASTRAY else aimed or (yield from locate(target, None, blow.by))
        critical, location = yield from critical_of(fight, target, location, landed)
        return (yield from land(fight, blow, target, location, critical, pushes=True))

    return effect


def with_further_attacks(fight: GurpsFight, count: int = 0, *, by_trait: bool = True) -> GurpsFight:
    """Allow `count` more attacks in this turn, and those of Extra Attack if this one began the manoeuvre."""
    if by_trait and not (fight.using_extra or fight.overruled):
        count += fight.actor.trait("extra-attack")
    return turns.allow_extra(fight, "attack", fight.extra.get("attack", 0) + count) if count else fight
