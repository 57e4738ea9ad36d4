"""Shots (射撃のルール): small arms, thrown weapons and heavy weapons."""

from msgspec.structs import replace

from tracker.engine.trials import Modifier
from tracker.rules.personal.sheet import Person, PersonalFight, PersonalWeapon

TARGET_IS = {"partial-cover": -2, "deep-cover": -4, "moving": -2, "dashing": -4}
SHOOTER_IS = {"partial-cover": -2, "deep-cover": -4, "moving": -2}


def need_ready(fight: PersonalFight, weapon: PersonalWeapon) -> None:
    actor = fight.actor
    if actor.has("dashing"):
        fight.bar("shot-dashing")
    if actor.has("moving") and weapon.kind != "small-arm":
        fight.bar("shot-moving")
    if weapon.kind == "heavy" and not actor.has("braced"):
        fight.bar("brace-first", weapon=weapon.name, remedy="brace")
    if weapon.kind == "thrown" and actor.threw_in == fight.round - 1:
        fight.bar("threw-last-round", name=actor.name)


def target_modifiers(target: Person) -> list[Modifier]:
    """For the target's cover and movement. All that apply are added together, the shooter's too."""
    return [Modifier(f"modifier.target-{mark}", n) for mark, n in TARGET_IS.items() if mark in target.marks]


def shooter_modifiers(shooter: Person, moving: bool) -> list[Modifier]:
    own = {*shooter.marks, "moving"} if moving else shooter.marks
    return [Modifier(f"modifier.shooter-{mark}", n) for mark, n in SHOOTER_IS.items() if mark in own]


def after_shot(fight: PersonalFight, shooter: Person, weapon: PersonalWeapon, moving: bool) -> Person:
    """The shooter's state after a shot, whether it hit or missed."""
    if not moving:
        shooter = replace(shooter, stood_to_fire_in=fight.round)
    if weapon.kind == "thrown":
        holding = None if shooter.holding == weapon.name else shooter.holding
        return replace(shooter, threw_in=fight.round, holding=holding)
    if weapon.kind == "heavy" and fight.rulings.brace == "each-shot":
        return shooter.unmark("braced")
    return shooter
