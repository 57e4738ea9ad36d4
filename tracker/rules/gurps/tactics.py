"""Knocking a weapon away (武器を落とす), breaking it, and the shield bash (盾による攻撃)."""

from collections.abc import Generator
from typing import Any

from tracker.engine.actions import Action, Cost
from tracker.engine.events import FAILED
from tracker.engine.message import Refusal
from tracker.engine.questions import Resolution, Step
from tracker.engine.trials import Modifier, Trial
from tracker.rules.common.positions import need_reach
from tracker.rules.common.shield import need_arc, need_shield
from tracker.rules.common.targets import aimed_at, any_foe_armed, disarmable, opponent
from tracker.rules.common.weapons import damage_weapon, let_fall, with_one_shot_less
from tracker.rules.gurps.attack import (
    BLOW_ROLLS,
    DEFENCE_OPTIONS,
    ONLY_IN_MELEE,
    choose_damage,
    choose_weapon,
    damage,
    level_with,
    strike,
)
from tracker.rules.gurps.damage import DamageFormula, Injury
from tracker.rules.gurps.defence import Threat
from tracker.rules.gurps.injury import injure, untouchable
from tracker.rules.gurps.sheet import Character, GurpsFight, GurpsWeapon
from tracker.rules.gurps.success_rolls import Hit, QuickContest, roll


def size_penalty(weapon: GurpsWeapon) -> int:
    return -5 if weapon.ranged or weapon.longest_reach == 0 else -4 if weapon.longest_reach == 1 else -3


def _strike_weapon(
    fight: GurpsFight, *more: Modifier
) -> Generator[Step, Any, tuple[GurpsFight, Character, Hit | None, GurpsWeapon | None, DamageFormula]]:
    """A melee attack on the weapon in the target's hand. It can be dodged or parried, but not blocked."""
    weapon = yield from choose_weapon(fight)
    if weapon and weapon.ranged:
        raise Refusal(ONLY_IN_MELEE)
    actor = with_one_shot_less(fight, fight.actor, weapon)
    target = yield opponent(fight, untouchable, disarmable)
    need_reach(fight, actor, target, weapon.longest_reach if weapon else 1)
    formula = yield from choose_damage(weapon)
    modifiers = [level_with(actor, weapon), Modifier("modifier.at-weapon", size_penalty(target.weapon)), *more]
    threat = Threat(swung=formula.base == "sw", at_weapon=True)
    fight, hit = yield from strike(fight.put(aimed_at(actor, target)), target, modifiers, threat)
    return fight, fight.combatants[target.id], hit, weapon, formula


def disarm(fight: GurpsFight) -> Resolution[GurpsFight]:
    fight, target, hit, weapon, _ = yield from _strike_weapon(fight, Modifier("verb.disarm", -2))
    if hit is None:
        return fight
    might = roll("might", fight.actor, level_with(fight.actor, weapon))
    if (yield Trial("contest", (might, roll("resist", target, level_with(target, target.weapon))), QuickContest())):
        return let_fall(fight, target)
    yield FAILED
    return fight


def break_weapon(fight: GurpsFight) -> Resolution[GurpsFight]:
    """Damage, less the weapon's DR and with no multiplier, comes off its HP."""
    fight, target, hit, _, formula = yield from _strike_weapon(fight)
    if hit is None:
        return fight
    assert target.weapon
    judge = Injury(formula.type, target.weapon.dr, formula.divisor, multiplied=False)
    amount = yield from damage(fight.actor, formula.at(fight.actor.st), hit, judge)
    return (yield from damage_weapon(fight, target, amount))


def bash(fight: GurpsFight) -> Resolution[GurpsFight]:
    actor, shield = fight.actor, need_shield(fight.actor)
    formula = DamageFormula("thr", 0, 0, "imp" if shield.long_spikes else "cr").at(actor.st)
    target = yield opponent(fight, untouchable)
    yield from need_arc(fight, target)
    fight = fight.put(aimed_at(actor, target, turn=False))
    skill = Modifier("skill.shield", actor.level("shield"), True)
    fight, hit = yield from strike(fight, target, [skill], Threat(bash=True))
    if hit is None:
        return fight
    spikes = Modifier("field.spikes", shield.spikes, True)
    injury = yield from damage(
        actor, formula, hit, Injury(formula.type, target.dr_at(target.torso).against(formula.type)), spikes
    )
    return (yield from injure(fight, fight.combatants[target.id], injury))


_AT_WEAPON = {"weapon": "w", "mode": "m"} | DEFENCE_OPTIONS

ACTIONS = [
    Action(
        "disarm",
        disarm,
        Cost.MAIN,
        "x",
        ("target",),
        _AT_WEAPON,
        ("hit", "defend", "might", "resist"),
        shown=any_foe_armed,
    ),
    Action(
        "break", break_weapon, Cost.MAIN, "X", ("target",), _AT_WEAPON, ("hit", "defend", "damage"), shown=any_foe_armed
    ),
    Action(
        "bash",
        bash,
        Cost.MAIN,
        "B",
        args=("target",),
        options={"arc": "c"} | DEFENCE_OPTIONS,
        rolls=BLOW_ROLLS,
        shown=lambda fight: fight.actor.shield,
        damaging=True,
    ),
]
