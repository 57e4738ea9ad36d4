"""Recovering from surprise, subduing and the shield bash, adapted to these rules. `tactics = false` turns them off."""

from collections.abc import Generator
from typing import Any

from tracker.engine import turns
from tracker.engine.actions import Action, Cost
from tracker.engine.events import FAILED
from tracker.engine.message import Refusal
from tracker.engine.questions import Resolution, Step
from tracker.engine.trials import Modifier
from tracker.rules.common import surprise
from tracker.rules.common.sheet import value
from tracker.rules.common.shield import need_arc, need_shield
from tracker.rules.common.targets import aimed_at, any_foe_armed, disarmable, opponent
from tracker.rules.common.weapons import damage_weapon, let_fall
from tracker.rules.personal.attacks.attack import close_in, tactics_off
from tracker.rules.personal.attacks.blows import (
    BLOW_ROLLS,
    HIT_ROLLS,
    Damage,
    Hit,
    critical,
    damage_roll,
    damage_value,
    deal_damage,
    hit_roll,
    hit_value,
)
from tracker.rules.personal.checks import check, skill, strength_contest, target_number
from tracker.rules.personal.sheet import Person, PersonalFight, PersonalWeapon
from tracker.rules.personal.wounds import untouchable

UNREADY = ("braced",)


def _need_tactics(fight: PersonalFight) -> None:
    if reason := tactics_off(fight):
        raise Refusal(reason)


def recover(fight: PersonalFight) -> Resolution[PersonalFight]:
    """A check of wits at difficulty 1. Success gives the whole turn; failure loses it."""
    actor = fight.actor
    if not surprise.is_surprised(actor):
        raise Refusal("nothing-to-recover", name=actor.name)
    if not fight.main:
        fight.bar("turn-lost", name=actor.name, remedy="end")
    modifiers = value(actor, "wits"), *surprise.recovery_modifiers(fight, actor)
    if (yield check(fight, "check", actor, target_number(fight, 1), *modifiers)):
        return surprise.recovered(fight)
    yield FAILED
    return turns.lose_turn(fight)


def _strike_weapon(
    fight: PersonalFight,
) -> Generator[Step, Any, tuple[PersonalFight, Person | None, PersonalWeapon | None]]:
    """A melee hit roll at −4. The target is None on a miss."""
    _need_tactics(fight)
    fight, target, weapon = yield from close_in(fight, disarmable)
    hit = yield from hit_roll(fight, target, [*hit_value(fight.actor, weapon), Modifier("modifier.at-weapon", -4)])
    return fight, None if hit is Hit.MISS else target, weapon


def disarm(fight: PersonalFight) -> Resolution[PersonalFight]:
    fight, target, _ = yield from _strike_weapon(fight)
    if target is None:
        return fight
    if (yield strength_contest(fight, fight.actor, target)):
        return let_fall(fight, target, UNREADY)
    yield FAILED
    return fight


def break_weapon(fight: PersonalFight) -> Resolution[PersonalFight]:
    """Damage, with no critical and no defence, comes off the weapon's HP."""
    fight, target, weapon = yield from _strike_weapon(fight)
    if target is None:
        return fight
    amount = yield damage_roll(fight.actor, [damage_value(fight.actor, weapon)], Damage())
    return (yield from damage_weapon(fight, target, amount, UNREADY))


def bash(fight: PersonalFight) -> Resolution[PersonalFight]:
    _need_tactics(fight)
    actor, shield = fight.actor, need_shield(fight.actor)
    target = yield opponent(fight, untouchable)
    yield from need_arc(fight, target)
    fight = fight.put(aimed_at(actor, target, turn=False))
    hit = yield from hit_roll(fight, target, [value(actor, "hit"), skill(actor, "shield")])
    if hit is Hit.MISS:
        return fight
    row = yield from critical(fight, target, hit, None)
    damage = [damage_value(actor, None), Modifier("field.spikes", shield.spikes, True)]
    return (yield from deal_damage(fight, target, damage, "other" if shield.long_spikes else "impact", row))


def _can_subdue(fight: PersonalFight) -> bool:
    return fight.rulings.tactics and any_foe_armed(fight)


ACTIONS = [
    Action("recover", recover, Cost.FREE, "v", rolls=("check",), shown=lambda f: surprise.is_surprised(f.actor)),
    Action("disarm", disarm, Cost.MAIN, "x", ("target",), rolls=(*HIT_ROLLS, "might", "resist"), shown=_can_subdue),
    Action("break", break_weapon, Cost.MAIN, "X", ("target",), rolls=(*HIT_ROLLS, "damage"), shown=_can_subdue),
    Action(
        "bash",
        bash,
        Cost.MAIN,
        "B",
        args=("target",),
        options={"arc": "r", "crit": ""},
        rolls=BLOW_ROLLS,
        shown=lambda fight: fight.rulings.tactics and fight.actor.shield,
        damaging=True,
    ),
]
