"""What every attack goes through: the hit roll, the defence, what follows if it lands, and any fumbles."""

from __future__ import annotations  # Or the inner functions' annotations would be evaluated on every call.

from collections.abc import Callable, Generator, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tracker.engine import effects, turns
from tracker.engine.events import FAILED, remark
from tracker.engine.house.declared import ALL
from tracker.engine.message import say
from tracker.engine.questions import Chances, Choice, Fate, Foreseen, Resolution, Step, options
from tracker.engine.rolls import Counted, counting_down, with_steps_changed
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
from tracker.rules.gurps.wounds.outlook import victim
from tracker.rules.gurps.wounds.spreads import Slowly
from tracker.rules.gurps.wounds.wounding import FATIGUE

_ONCE_IT_LANDS = ("location", "side", "critical", "damage", *INJURY_ROLLS, "footing", "fumble")
STRIKE_ROLLS = ("hit", *defending.ROLLS, *_ONCE_IT_LANDS)
_SEVERAL_HITS = remark("blow-by-blow")
_SIDES = options("arc", (FRONT, "side", "left", "right", REAR))


class Landed(Struct, frozen=True):
    """How an attack got past the defence."""

    how: Hit
    side: str


OnHit = Callable[[GurpsFight, Character, Landed], Resolution[GurpsFight]]
"""What one hit does to the target."""


class Strike(Struct, frozen=True):
    modifiers: Sequence[Modifier]
    effect: OnHit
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

    effect, landed = attack.effect, Landed(how, plan.threat.side)
    if not hits:
        if attack.judge.explosive and not wide_by:
            yield remark("result", target.id, what=say("result.blast-elsewhere"))
        yield FAILED
    if (hits or attacker_fumbles) and isinstance(effect, WoundingBlow) and effect.can_be_foreseen(fight, target):
        fates = partial(effect.fates, fight, target.id, landed, hits, defender_fumbles)
        yield Foreseen(None, 0, 0, fight, target=target.id, rolls=_ONCE_IT_LANDS, fates=fates)
    if hits:
        if hits > 1 and isinstance(effect, WoundingBlow) and effect.blow.formula.type != FATIGUE:
            yield _SEVERAL_HITS
        fight = yield from effect(fight, fight.combatants[target.id], landed)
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

    several = False

    def note(step: Step, _: object) -> None:
        nonlocal several
        several = several or step is _SEVERAL_HITS

    burst = counting_down(
        fight,
        lambda fight: _exchange(fight, target, attack, plan, trial),
        another,
        most=attack.judge.projectiles,
        stop=lambda fight: fight.combatants[target.id].has("dead"),
    )
    fight = yield from with_steps_changed(burst, lambda step: step, note)
    if several:
        yield remark("in-all", target.id, n=target.hp_now - fight.combatants[target.id].hp_now)
    return fight


def critical_of(
    fight: GurpsFight, target: Character, location: Location, landed: Landed
) -> Generator[Step, Any, tuple[Critical, Location]]:
    if landed.how not in (Hit.CRITICAL, Hit.GREATEST):
        return NOTHING_MORE, location
    if not fight.rulings.criticals:
        return GREATEST if landed.how is Hit.GREATEST else NOTHING_MORE, location
    return (yield from roll_critical(fight.actor.id, target, location, from_rear=landed.side == REAR))


class WoundingBlow(Struct, frozen=True):
    """The effect of an ordinary blow, at a random location if none is `aimed` at."""

    blow: Blow
    aimed: Location | None

    def _place(
        self, fight: GurpsFight, target: Character, landed: Landed
    ) -> Generator[Step, Any, tuple[Critical, Location]]:
        location = target.torso if landed.how is Hit.ASTRAY else (yield from locate(target, self.aimed, self.blow.by))
        return (yield from critical_of(fight, target, location, landed))

    def __call__(self, fight: GurpsFight, target: Character, landed: Landed) -> Resolution[GurpsFight]:
        critical, location = yield from self._place(fight, target, landed)
        return (yield from land(fight, self.blow, target, location, critical, pushes=True))

    def can_be_foreseen(self, fight: GurpsFight, target: Character) -> bool:
        """Not if something outside the rule has a part in what follows: a weapon's `inflicts`, or a GM's effect."""
        actor = fight.actor
        if self.blow.formula.type == FATIGUE or any(weapon.inflicts_mark for weapon in actor.weapons):
            return False
        on_target = effects.borne(fight, target)
        changed = {key for effect in effects.borne(fight, actor) for key in effect.rolls if key != ALL}
        changed |= {key for effect in on_target for key in effect.against if key != ALL}
        changed |= {key for effect in on_target for key in effect.rolls}
        return changed.isdisjoint((ALL, *_ONCE_IT_LANDS))

    def fates(
        self, fight: GurpsFight, id: str, first: Landed, hits: int, fumbles: bool, chances: Chances
    ) -> Slowly[Mapping[Fate, int]]:
        target = fight.combatants[id]
        if first.how is Hit.GREATEST and fight.rulings.criticals:
            first = replace(first, how=Hit.CRITICAL)  # The tables treat the two alike.
        each = [first if n == 0 else Landed(Hit.HIT, first.side) for n in range(hits)]
        return victim(fight, target).fates(
            chances,
            self.blow,
            [((self, landed), partial(self._place, fight, target, landed)) for landed in each],
            (lambda fight, _: fumble(fight, id, target.weapon)) if fumbles else None,
        )


def with_further_attacks(fight: GurpsFight, count: int = 0, *, by_trait: bool = True) -> GurpsFight:
    """Allow `count` more attacks in this turn, and those of Extra Attack if this one began the manoeuvre."""
    if by_trait and not (fight.using_extra or fight.overruled):
        count += fight.actor.trait("extra-attack")
    return turns.allow_extra(fight, "attack", fight.extra.get("attack", 0) + count) if count else fight
