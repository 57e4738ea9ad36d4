"""Shooting and throwing: range, aim, bursts and ammunition."""

from collections.abc import Generator
from functools import partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tracker.engine.events import remark
from tracker.engine.message import Message, because, say
from tracker.engine.questions import Number, Step
from tracker.engine.state import Dropped
from tracker.engine.trials import Modifier
from tracker.rules.common.positions import gap
from tracker.rules.common.weapons import named
from tracker.rules.gurps.attacks.defence import Threat
from tracker.rules.gurps.attacks.hit_roll import at_a_distance, hindrances
from tracker.rules.gurps.damage import DamageFormula
from tracker.rules.gurps.sheet import Character, GurpsFight, GurpsWeapon
from tracker.rules.gurps.wounds.injury import UNREADY

BURST_STEPS = (5, 9, 13, 17, 25, 50, 100)
"""+1 to hit for each of these that the projectiles come to."""
SMALL_THROWN_KG = 0.5
ONE_BLOW = Number(key="shots", default=1, least=1, declared=True, barred=because("only-a-shot"))


class Shot(Struct, frozen=True):
    modifiers: list[Modifier]
    shots: int
    halved: bool


def burst_bonus(projectiles: int) -> Modifier:
    return Modifier("key.shots", sum(projectiles >= step for step in BURST_STEPS))


def most_shots(weapon: GurpsWeapon) -> int:
    return weapon.rof if weapon.ammo is None else max(1, min(weapon.rof, weapon.ammo))


def modifiers(
    fight: GurpsFight, actor: Character, target: Character, weapon: GurpsWeapon, metres: int
) -> list[Modifier]:
    aim = actor.aim
    aimed = weapon.acc + min(2, aim.turns - 1) if aim and (aim.target, aim.weapon) == (target.id, weapon.name) else 0
    return [*at_a_distance(target, metres), Modifier("verb.aim", aimed), *hindrances(fight, actor)]


def _left(weapon: GurpsWeapon, shots: int) -> Message | str:
    return "" if weapon.ammo is None else say("compare.ammo-left", n=max(0, weapon.ammo - shots))


def choose_shot(fight: GurpsFight, target: Character, weapon: GurpsWeapon) -> Generator[Step, Any, Shot]:
    actor = fight.actor
    metres = yield Number(key="range", default=gap(actor.at, target.at), optional=True, declared=True)
    if weapon.range is not None and (metres or 0) > max(1, weapon.range):
        fight.bar("too-far", name=target.name, metres=metres, reach=weapon.range or 1)
    most = weapon.rof if fight.overruled else most_shots(weapon)
    one_only = because("one-shot", weapon=weapon.name) if weapon.rof == 1 else None
    shots = yield Number(
        key="shots", default=1, least=1, most=most, declared=True, barred=one_only, compared=partial(_left, weapon)
    )
    if shots > 1:
        yield remark("with", what=say("step.shots", n=shots))
    halved = metres is not None and weapon.half is not None and metres >= weapon.half
    found = [*modifiers(fight, actor, target, weapon, metres or 0), burst_bonus(shots * weapon.pellets)]
    return Shot(found, shots, halved)


def threat_of(weapon: GurpsWeapon, damage: DamageFormula) -> Threat:
    small = weapon.weight is not None and weapon.weight <= SMALL_THROWN_KG
    thrown_parry = (-2 if small else -1) if weapon.thrown else None
    return Threat(shot=True, firearm=weapon.is_firearm(damage), thrown_parry=thrown_parry)


def need_ammo(fight: GurpsFight, weapon: GurpsWeapon | None) -> None:
    if weapon and weapon.ammo == 0:
        fight.bar("no-ammo", weapon=weapon.name, remedy="reload")


def with_ammo_spent(actor: Character, weapon: GurpsWeapon | None, shots: int = 1) -> Character:
    """A shot from a weapon that is partly reloaded wastes the turns spent on that."""
    if weapon is None or weapon.ammo is None:
        return actor
    reloading = {name: turns for name, turns in actor.reloading.items() if name != weapon.name}
    return replace(actor.with_weapon(replace(weapon, ammo=max(0, weapon.ammo - shots))), reloading=reloading)


def after_throw(fight: GurpsFight, name: str, target: Character, *, exploded: bool) -> GurpsFight:
    """It leaves the hand, and the last of them lies where the target stood. Ruling: one that explodes is used up."""
    actor = fight.actor
    weapon: GurpsWeapon | None = named(actor, name)
    if weapon is None or weapon.broken or weapon.natural:
        return fight  # A fumble has dropped or broken it, or it is part of the body.
    if actor.holding == name:
        actor = replace(actor.unmark(*UNREADY), holding=None)
    if weapon.ammo:
        return fight.put(actor)
    if exploded:
        return fight.put(actor.with_weapon(replace(weapon, ammo=0, capacity=weapon.capacity or 1)))
    lying = Dropped(weapon=weapon if weapon.ammo is None else replace(weapon, ammo=1), owner=actor.id, at=target.at)
    fight = fight.put(replace(actor, weapons=tuple(other for other in actor.weapons if other.name != name)))
    return replace(fight, ground=(*fight.ground, lying))
