"""Explosions and their fragments: the GM's `blast`, and an attack with a weapon that explodes."""

from __future__ import annotations  # Or the inner functions' annotations would be evaluated on every call.

import re
from collections.abc import Generator, Sequence
from functools import partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tracker.engine import limits, turns
from tracker.engine.actions import ANY_TIME, Action
from tracker.engine.events import FAILED, remark
from tracker.engine.message import Refusal, because, excerpt, say
from tracker.engine.questions import Number, Option, Resolution, Step, Target, Text, Where
from tracker.engine.rolls import Counted, counting_down, for_target, in_parts
from tracker.engine.squares import Square, distance
from tracker.engine.trials import Modifier, Roll, Trial, Verdict
from tracker.engine.words import Glossary, narrow
from tracker.rules.gurps.attacks.hit_roll import at_a_distance
from tracker.rules.gurps.attacks.strike import Landed, OnHit, critical_of
from tracker.rules.gurps.damage import DamageFormula, read_damage
from tracker.rules.gurps.sheet import Character, GurpsFight
from tracker.rules.gurps.success_rolls import THREE_DICE, Under, margin, succeeds
from tracker.rules.gurps.wounds.blows import Blow, land, roll_damage, take
from tracker.rules.gurps.wounds.criticals import NOTHING_MORE, Critical
from tracker.rules.gurps.wounds.injury import INJURY_ROLLS, keep_concentration, untouchable
from tracker.rules.gurps.wounds.locations import random_location
from tracker.rules.gurps.wounds.wounding import FATIGUE

FRAGMENT_LEVEL = 15
FRAGMENT_ROLLS = ("fragments", "location", "side", "shrapnel")
PER_TARGET = (*FRAGMENT_ROLLS, *INJURY_ROLLS)
_AT_METRES = re.compile(r"\s*(.+?)\s*:\s*([0-9]{1,4})\s*m?\s*(?:[,、;]|$)")
_FIXED_DAMAGE = Number(key="energy", default=1, least=1, declared=True, barred=because("no-energy"))
NOTHING_NEAR = Text(key="near", optional=True, declared=True, barred=because("not-explosive"))

Distances = dict[str, int]
"""By id, the metres from the centre."""


def holds_an_explosive(character: Character) -> bool:
    return character.weapon is not None and read_damage(character.weapon.damage[0]).explosive


def blast_reach(formula: DamageFormula) -> int:
    return 2 * formula.dice * formula.times


def fragment_reach(formula: DamageFormula) -> int:
    """Without fragments it is −1, so that not even the centre is within it."""
    return 5 * formula.fragments[0] if formula.fragments else -1


class Near(Text, frozen=True, kw_only=True):
    """A list such as `orc-a:0,orc-b:2`."""

    fight: GurpsFight

    def parse(self, text: str, glossary: Glossary) -> Any:
        rest, found = narrow(super().parse(text, glossary)), Distances()
        while rest:
            if not (item := _AT_METRES.match(rest)):
                raise Refusal("not-near", value=excerpt(rest))
            target = self.fight.find(item[1])
            if reason := untouchable(target) or (because("twice", key=target.name) if target.id in found else None):
                raise Refusal(reason)
            found[target.id], rest = int(item[2]), rest[item.end() :]
        return found


def energy_question(formula: DamageFormula) -> Number:
    """The points that multiply a damage which is written for each one."""
    if not formula.per_point:
        return _FIXED_DAMAGE
    return Number(key="energy", default=1, least=1, most=limits.DICE // max(1, formula.dice), declared=True)


def with_energy(formula: DamageFormula, points: int) -> DamageFormula:
    return replace(formula, dice=formula.dice * points, adds=formula.adds * points, per_point=False)


def on_the_map(fight: GurpsFight, formula: DamageFormula, centre: Square) -> Distances:
    reach = max(blast_reach(formula), fragment_reach(formula))
    there = (c for c in fight.combatants.values() if not (c.offstage or untouchable(c)))
    placed = ((c.id, distance(c.at, centre)) for c in there if c.at)
    return {id: metres for id, metres in placed if metres <= reach}


def caught_with(fight: GurpsFight, target: Character) -> Distances:
    weapon = fight.actor.weapon
    if weapon and target.at and holds_an_explosive(fight.actor):
        return on_the_map(fight, read_damage(weapon.damage[0]), target.at)
    return {}


class FragmentRoll(Under, frozen=True):
    """The outcome is the number of hits: one, and one more for each 3 of margin."""

    def outcome(self, dice: Sequence[int], bonuses: Sequence[float]) -> int:
        return 1 + margin(dice[0], bonuses[0]) // 3 if succeeds(dice[0], bonuses[0]) else 0

    def verdict(self, dice: Sequence[int], bonuses: Sequence[float]) -> Verdict:
        return Verdict("hit" if succeeds(dice[0], bonuses[0]) else "miss", dice[0], bonuses[0])


class Explosion(Struct, frozen=True):
    formula: DamageFormula
    damage: int
    by_attack: bool = False
    struck: str | None = None
    """Whom the attack hit. Only they suffer its critical."""
    critical: Critical = NOTHING_MORE


def _explode(fight: GurpsFight, explosion: Explosion, distances: Distances) -> Resolution[GurpsFight]:
    def part(before: Character, fight: GurpsFight) -> Resolution[GurpsFight]:
        return for_target(before.id, _caught(fight, explosion, before, distances[before.id]))

    caught = [c for c in map(fight.combatants.__getitem__, distances) if not untouchable(c)]
    yield remark("blow-by-blow")
    fight = yield from in_parts(fight, [partial(part, c) for c in caught], tuple(c.id for c in caught))
    yield remark("in-all")
    if all(fight.combatants[c.id].hp_now == c.hp_now for c in caught) and explosion.formula.type != FATIGUE:
        yield remark("nobody-hurt")
    return fight


def _caught(fight: GurpsFight, explosion: Explosion, before: Character, metres: int) -> Resolution[GurpsFight]:
    """`before` is the target in the posture that they had before the blast."""
    formula, id = explosion.formula, before.id
    if metres <= blast_reach(formula):
        critical = explosion.critical if id == explosion.struck else NOTHING_MORE
        damage = explosion.damage // (3 * metres) if metres else explosion.damage * critical.times
        hit = partial(take, explosion=True, critical=critical, in_headline=explosion.by_attack)
        fight = yield from hit(fight, before, before.torso, damage, formula.type, 1 if metres else formula.divisor)
    elif metres > fragment_reach(formula):
        yield remark("befalls", id, what=say("result.out-of-reach"))
        yield FAILED
    if formula.fragments and metres <= fragment_reach(formula) and not untouchable(fight.combatants[id]):
        fight = yield from _fragments(fight, DamageFormula(None, *formula.fragments, "cut"), before, metres)
    return fight if explosion.struck == id else (yield from keep_concentration(fight, id))


def _fragments(fight: GurpsFight, formula: DamageFormula, before: Character, metres: int) -> Resolution[GurpsFight]:
    id = before.id

    def scatter(fight: GurpsFight) -> Counted[GurpsFight]:
        modifiers = (Modifier("key.fragments", FRAGMENT_LEVEL), *at_a_distance(before, metres))
        hits = yield Trial("fragments", (Roll("fragments", None, THREE_DICE, modifiers, under=True),), FragmentRoll())
        return fight, hits

    def cut(fight: GurpsFight) -> Resolution[GurpsFight]:
        location = yield from random_location(before, None)
        yield remark("befalls", id, what=say("result.fragment", where=location.label))
        return (yield from land(fight, Blow(None, formula, key="shrapnel"), fight.combatants[id], location))

    return counting_down(fight, scatter, cut, most=limits.NUMBER, stop=lambda fight: fight.combatants[id].has("dead"))


def explosive_blow(fight: GurpsFight, blow: Blow, target: Character) -> Generator[Step, Any, OnHit]:
    """Ask who is near. On a map, everyone within reach of the target's square is caught too."""
    near: Distances = (yield Near(key="near", fight=fight, optional=True, declared=True, about=say("about.near"))) or {}
    if target.id in near:
        raise Refusal("twice", key=target.name)
    if reason := next(filter(None, (turns.offstage(fight.combatants[id]) for id in near)), None):
        raise Refusal(reason)
    centre = target.at

    def effect(fight: GurpsFight, target: Character, landed: Landed) -> Resolution[GurpsFight]:
        critical, _ = yield from critical_of(fight, target, target.torso, landed)
        damage = yield from roll_damage(fight, blow, blow.basic(), greatest=critical.greatest)
        around = on_the_map(fight, blow.formula, centre) if centre else {}
        distances = {target.id: 0} | {id: metres for id, metres in around.items() if id != target.id} | near
        return (yield from _explode(fight, Explosion(blow.formula, damage, True, target.id, critical), distances))

    return effect


def _explosives(fight: GurpsFight) -> list[Option]:
    """Those that anyone has, or has just thrown."""
    carried = (
        (weapon.name, damage) for c in fight.combatants.values() for weapon in c.weapons for damage in weapon.damage
    )
    found = {damage: name for name, damage in carried if (f := read_damage(damage)).explosive and not f.base}
    return [Option(damage, f"{name} {damage}") for damage, name in found.items()]


def _likely_centre(fight: GurpsFight) -> Square | None:
    """Where the actor last aimed, or else anyone's square. None if there is no map."""
    aimed = fight.combatants.get(fight.actor.last_target or "") if fight.active else None
    return next((c.at for c in (aimed, *fight.combatants.values()) if c and c.at), None)


def blast(fight: GurpsFight) -> Resolution[GurpsFight]:
    """Ruling: there is one damage roll for everyone."""
    written = read_damage((yield Text(key="explosion", about=say("about.explosion"), suggestions=_explosives(fight))))
    if written.base:
        raise Refusal("blast-in-dice")
    formula = with_energy(written, (yield energy_question(written)))
    likely = _likely_centre(fight)
    centre = yield Where(key="at", start=None, likely=likely, bar=lambda _: None, optional=True, declared=not likely)
    near = Near(key="near", fight=fight, optional=bool(centre), declared=bool(centre), about=say("about.near"))
    distances = (on_the_map(fight, formula, centre) if centre else {}) | ((yield near) or {})
    if not distances:
        raise Refusal("nobody-near")
    if thrower := (yield Target(key="by", fight=fight, optional=True, declared=True, minor=True)):
        yield remark("by", thrower.id)
    blow = Blow(thrower.id if thrower else None, formula)
    damage = yield from roll_damage(fight, blow, blow.basic())
    yield remark("typed-amount", n=damage, type=say(f"type.{formula.type}"))
    return (yield from _explode(fight, Explosion(formula, damage), distances))


ACTIONS = [
    Action(
        "blast",
        blast,
        key="[",
        args=("explosion", "near"),
        options={"at": "", "by": "b", "energy": "n"},
        rolls=("damage", *FRAGMENT_ROLLS, *INJURY_ROLLS),
        phases=ANY_TIME,
        optional_args=("near",),
        may_harm=True,
        rough_odds=lambda _: True,
        per_target_keys=PER_TARGET,
    )
]
