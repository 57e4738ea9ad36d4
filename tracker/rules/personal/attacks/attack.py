"""The attack (近接攻撃, 射撃攻撃), all-out evasion (回避専念) and the knockout attack (気絶攻撃)."""

from collections.abc import Generator
from typing import Any

from msgspec.structs import replace

from tracker.engine.actions import Action, Cost
from tracker.engine.events import FAILED, remark
from tracker.engine.message import Message, because, say
from tracker.engine.questions import Number, Resolution, Step, Switch
from tracker.engine.trials import Modifier
from tracker.rules.common.positions import need_reach
from tracker.rules.common.sheet import value
from tracker.rules.common.targets import Bar, aimed_at, incapacitated, opponent
from tracker.rules.common.weapons import PUNCH, named, using, weapon_choice, with_one_shot_less
from tracker.rules.personal import movement
from tracker.rules.personal.attacks import areas, shooting
from tracker.rules.personal.attacks.blows import (
    BLOW_ROLLS,
    HIT_ROLLS,
    NO_CRITICAL,
    Hit,
    critical,
    damage_value,
    deal_damage,
    hit_roll,
    hit_value,
)
from tracker.rules.personal.checks import check, target_number
from tracker.rules.personal.sheet import Person, PersonalFight, PersonalWeapon
from tracker.rules.personal.wounds import settle, untouchable

_ONLY_IN_MELEE = because("only-in-melee")
_TACTICS_OFF = because("tactics-off")


def tactics_off(fight: PersonalFight) -> Message | None:
    return None if fight.rulings.tactics else _TACTICS_OFF


def _no_flat(weapon: PersonalWeapon | None) -> Message | None:
    if weapon is None or weapon.damage_type == "impact":
        return because("blunt-already")
    return None if weapon.flat else because("no-flat", weapon=weapon.name)


def attack(fight: PersonalFight) -> Resolution[PersonalFight]:
    weapon = named(fight.actor, (yield weapon_choice(fight)))
    shot = weapon is not None and weapon.kind != "melee"
    if shot:
        shooting.need_ready(fight, weapon)
    fight = fight.put(with_one_shot_less(fight, fight.actor, weapon))
    area = weapon is not None and weapon.radius is not None
    whom = opponent(fight, untouchable)
    targets = (yield replace(whom, several=True, groups=fight.actor.at is None)) if area else [(yield whom)]
    target = targets[0]

    no_subduing = tactics_off(fight) or (_ONLY_IN_MELEE if shot or area else None)
    pull = yield Number(key="pull", least=1, optional=True, declared=True, barred=no_subduing)
    flat = yield Switch(key="flat", declared=True, barred=no_subduing or _no_flat(weapon))
    yield using(weapon)
    fight, moving = yield from movement.with_attack(fight, weapon)
    actor = fight.actor
    for each in targets:
        need_reach(fight, actor, each, weapon.range if shot else weapon.reach if weapon else 1)
    modifiers = hit_value(actor, weapon)
    if shot:
        modifiers += [*([] if area else shooting.target_modifiers(target)), *shooting.shooter_modifiers(actor, moving)]
        actor = shooting.after_shot(fight, actor, weapon, moving)
        if weapon.kind == "thrown":
            yield remark("with", what=say("means.thrown"))
    if flat:
        yield remark("with", what=say("key.flat"))

    fight = fight.put(aimed_at(actor, target))
    if area:
        return (yield from areas.strike(fight, weapon, areas.caught(fight, targets, weapon.radius), modifiers))
    hit = yield from hit_roll(fight, target, modifiers, melee=not shot)
    if hit is Hit.MISS:
        return fight
    row = NO_CRITICAL if pull else (yield from critical(fight, target, hit, weapon))
    damage = [damage_value(actor, weapon), Modifier("key.pull", -(pull or 0))]
    return (yield from deal_damage(fight, target, damage, weapon.damage_type if weapon and not flat else "impact", row))


def close_in(
    fight: PersonalFight, *bars: Bar[Person]
) -> Generator[Step, Any, tuple[PersonalFight, Person, PersonalWeapon | None]]:
    """Begin a melee attack with the melee weapon in hand, or else bare hands: the fight, the target and the weapon."""
    actor = fight.actor
    weapon = actor.weapon if actor.weapon and actor.weapon.kind == "melee" else None
    actor = with_one_shot_less(fight, actor, weapon)
    target = yield opponent(fight, untouchable, *bars)
    need_reach(fight, actor, target, weapon.reach if weapon else 1)
    yield using(weapon)
    return fight.put(aimed_at(actor, target)), target, weapon


def stun(fight: PersonalFight) -> Resolution[PersonalFight]:
    fight, target, weapon = yield from close_in(fight, incapacitated)
    level = yield Number(key="level", least=1, default=1, declared=True)
    modifiers = [*hit_value(fight.actor, weapon), Modifier("modifier.stun-level", -2 * (level - 1))]
    if (yield from hit_roll(fight, target, modifiers)) is Hit.MISS:
        return fight
    if (yield check(fight, "will", target, target_number(fight, level), value(target, "will"))):
        yield FAILED
        return fight
    return settle(fight, target, target.mark("knocked-out"))


def defend(fight: PersonalFight) -> PersonalFight:
    return fight.put(fight.actor.mark("defending"))


ACTIONS = [
    Action(
        "attack",
        attack,
        Cost.MAIN,
        "a",
        args=("target",),
        options={"weapon": "w", "moving": "m", "to": "", "pull": "p", "flat": "f", "crit": ""},
        rolls=BLOW_ROLLS,
        shortcuts=(PUNCH,),
        damaging=True,
        per_target_keys=("evade", "bonus"),
    ),
    Action("defend", defend, Cost.MAIN, "d"),
    Action("stun", stun, Cost.MAIN, "k", ("target",), {"level": "l"}, (*HIT_ROLLS, "will")),
]
