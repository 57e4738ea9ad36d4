"""Knocking a weapon away (武器を落とす), breaking it, and the shield bash (盾による攻撃)."""

from collections.abc import Callable
from functools import partial

from tracker.engine.actions import Action, Cost
from tracker.engine.events import FAILED
from tracker.engine.message import Refusal
from tracker.engine.questions import Resolution
from tracker.engine.trials import Modifier, Trial
from tracker.rules.common.shield import need_arc, need_shield
from tracker.rules.common.targets import aimed_at, any_foe_armed, disarmable, opponent
from tracker.rules.common.weapons import damage_weapon
from tracker.rules.gurps import likely
from tracker.rules.gurps.attacks import defending, shots
from tracker.rules.gurps.attacks.defence import Threat, shield_bar
from tracker.rules.gurps.attacks.hit_roll import Hit, in_melee
from tracker.rules.gurps.attacks.means import Means, choose_damage, choose_melee_means, having_attacked
from tracker.rules.gurps.attacks.strike import STRIKE_ROLLS, Landed, Strike, WoundingBlow, strike, with_further_attacks
from tracker.rules.gurps.damage import HIGHEST_ST, DamageFormula
from tracker.rules.gurps.sheet import Character, GurpsFight, GurpsWeapon
from tracker.rules.gurps.sheet.fight import RANDOM
from tracker.rules.gurps.success_rolls import QuickContest, roll
from tracker.rules.gurps.wounds.blows import Blow, roll_damage
from tracker.rules.gurps.wounds.injury import UNREADY, drop_weapon, untouchable
from tracker.rules.gurps.wounds.wounding import Injury, Wounding, divided

_OnWeapon = Callable[[Means, DamageFormula, GurpsFight, Character, Landed], Resolution[GurpsFight]]


def size_penalty(weapon: GurpsWeapon) -> int:
    return -5 if weapon.ranged or weapon.longest_reach == 0 else -4 if weapon.longest_reach == 1 else -3


def _strike_weapon(fight: GurpsFight, effect: _OnWeapon, *more: Modifier) -> Resolution[GurpsFight]:
    """A melee attack on the weapon in the target's hand. It can be dodged or parried, but not blocked."""
    means = yield from choose_melee_means(fight)
    shots.need_ammo(fight, means.weapon)
    actor = shots.with_ammo_spent(having_attacked(fight.actor, means), means.weapon)
    target = yield opponent(fight, untouchable, disarmable)
    means.need_reach(fight, actor, target)
    written = yield from choose_damage(means)
    size = Modifier("modifier.at-weapon", size_penalty(target.weapon))
    modifiers = [*means.level(actor), size, *more, *in_melee(fight, actor, target, at_weapon=True)]
    threat = Threat(swung=written.base == "sw", at_weapon=True)
    attack = Strike(modifiers, partial(effect, means, written), threat, means, written.at(min(actor.st, HIGHEST_ST)))
    return (yield from strike(with_further_attacks(fight.put(aimed_at(actor, target))), target, attack))


def _wrest(means: Means, _: DamageFormula, fight: GurpsFight, target: Character, __: Landed) -> Resolution[GurpsFight]:
    if target.weapon is None:
        return fight  # They passed out as they tried to defend, and dropped it.
    rolls = (
        roll("might", fight.actor, *means.level(fight.actor)),
        roll("resist", target, *Means(target.weapon).level(target)),
    )
    if (yield Trial("contest", rolls, QuickContest())):
        return drop_weapon(fight, target)
    yield FAILED
    return fight


def _dent(
    means: Means, written: DamageFormula, fight: GurpsFight, target: Character, landed: Landed
) -> Resolution[GurpsFight]:
    """Damage, less the weapon's DR and with no multiplier, comes off its HP."""
    if target.weapon is None:
        yield FAILED
        return fight
    blow = Blow(fight.actor.id, means.in_dice(fight.actor, written, fight.actor.st))
    judge = Injury(blow.basic(), Wounding(written.type, divided(target.weapon.dr, written.divisor)))
    greatest = landed.how is Hit.GREATEST and not fight.rulings.criticals
    harm = yield from roll_damage(fight, blow, judge, greatest=greatest, name="weapon-damage")
    return (yield from damage_weapon(fight, target, harm.injury, UNREADY))


def disarm(fight: GurpsFight) -> Resolution[GurpsFight]:
    return (yield from _strike_weapon(fight, _wrest, Modifier("verb.disarm", -2)))


def break_weapon(fight: GurpsFight) -> Resolution[GurpsFight]:
    return (yield from _strike_weapon(fight, _dent))


def bash(fight: GurpsFight) -> Resolution[GurpsFight]:
    actor, shield = fight.actor, need_shield(fight.actor)
    if (reason := shield_bar(actor)) and not fight.overruled:
        raise Refusal(reason)
    formula = DamageFormula("thr", 0, 0, "imp" if shield.long_spikes else "cr").at(actor.st)
    target = yield opponent(fight, untouchable)
    yield from need_arc(fight, target)
    modifiers = [Modifier("skill.shield", actor.level("shield"), True), *in_melee(fight, actor, target)]
    blow = Blow(actor.id, formula, (Modifier("field.spikes", shield.spikes, True),))
    effect = WoundingBlow(blow, None if fight.rulings.location == RANDOM else target.torso)
    fight = with_further_attacks(fight.put(aimed_at(actor, target, turn=False)))
    return (yield from strike(fight, target, Strike(modifiers, effect, Threat(bash=True))))


_AT_WEAPON = {"weapon": "w", "mode": "m"} | defending.OPTIONS
_CONTEST = (*STRIKE_ROLLS, "might", "resist")

_tactic = partial(Action, likely_options=likely.other_options)

ACTIONS = [
    _tactic("disarm", disarm, Cost.MAIN, "x", ("target",), _AT_WEAPON, _CONTEST, shown=any_foe_armed),
    _tactic("break", break_weapon, Cost.MAIN, "X", ("target",), _AT_WEAPON, STRIKE_ROLLS, shown=any_foe_armed),
    _tactic(
        "bash",
        bash,
        Cost.MAIN,
        "B",
        args=("target",),
        options={"arc": "c"} | defending.OPTIONS,
        rolls=STRIKE_ROLLS,
        shown=lambda fight: fight.actor.shield,
        damaging=True,
    ),
]
