"""`attack`: the weapon, the target, the style, the location and the options, and then the strike."""

from collections.abc import Generator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tracker.engine.actions import Action, Cost
from tracker.engine.events import remark
from tracker.engine.message import because, say
from tracker.engine.questions import Number, Resolution, Step, Switch
from tracker.engine.trials import Modifier
from tracker.rules.common.positions import MOVE_OPTIONS
from tracker.rules.common.targets import aimed_at, opponent
from tracker.rules.common.weapons import PUNCH
from tracker.rules.gurps import likely
from tracker.rules.gurps.attacks import defending, explosions, melee_options, shots, styles
from tracker.rules.gurps.attacks.defence import Threat
from tracker.rules.gurps.attacks.hit_roll import LOWEST_ATTACK, LOWEST_DECEPTIVE, HitRoll, in_melee
from tracker.rules.gurps.attacks.means import ONLY_IN_MELEE, Means, choose_damage, choose_means, having_attacked
from tracker.rules.gurps.attacks.strike import STRIKE_ROLLS, OnHit, Strike, WoundingBlow, strike
from tracker.rules.gurps.damage import DamageFormula
from tracker.rules.gurps.sheet import Character, GurpsFight
from tracker.rules.gurps.sheet.anatomy import Location
from tracker.rules.gurps.sheet.fight import RANDOM
from tracker.rules.gurps.wounds import locations
from tracker.rules.gurps.wounds.blows import Blow
from tracker.rules.gurps.wounds.fatigue import lose_fp
from tracker.rules.gurps.wounds.injury import untouchable

_FIXED_DICE, _BLUNT = because("fixed-dice"), because("blunt-already")


class _Basics(Struct, frozen=True):
    """What is settled before the options that only a shot or only a melee attack has."""

    target: Character
    means: Means
    style: str
    written: DamageFormula
    blow: Blow
    aimed: Location | None

    def modifiers(self, actor: Character) -> list[Modifier]:
        found = [*self.means.level(actor), styles.to_hit(self.style, self.means)]
        if self.aimed and self.aimed.penalty:
            found.append(locations.aiming_penalty(self.target, self.aimed))
        return found

    def judge(self, **more: Any) -> HitRoll:
        near_the_torso = self.aimed is not None and self.aimed.kind in locations.NEAR_THE_TORSO
        return HitRoll(near_the_torso=near_the_torso, explosive=self.written.explosive, **more)


class _Declared(Strike, frozen=True, kw_only=True):
    """A strike, with what it will cost."""

    shots: int = 1
    fp: int = 0


def attack(fight: GurpsFight) -> Resolution[GurpsFight]:
    means = yield from choose_means(fight)
    shots.need_ammo(fight, means.weapon)
    target = yield opponent(fight, untouchable)
    fight, style = yield from styles.choose_style(fight, means)
    means.need_reach(fight, fight.actor, target)
    written = yield from choose_damage(means)
    aimed = yield from _choose_location(fight, target, written)
    formula = yield from _damage_in_dice(fight.actor, means, written, aimed)

    basics = _Basics(target, means, style, written, Blow(fight.actor.id, formula), aimed)
    fight, declared = yield from (_shot if means.ranged else _melee)(fight, basics)

    actor = shots.with_ammo_spent(having_attacked(fight.actor, means), means.weapon, declared.shots)
    fight = yield from strike(fight.put(aimed_at(actor, target)), target, declared)
    if means.weapon and means.weapon.thrown:
        fight = shots.after_throw(fight, means.weapon.name, target, exploded=formula.explosive)
    return (yield from lose_fp(fight, fight.actor, declared.fp)) if declared.fp else fight


def _choose_location(
    fight: GurpsFight, target: Character, written: DamageFormula
) -> Generator[Step, Any, Location | None]:
    """None is a random one."""
    random, barred = fight.rulings.location == RANDOM, "blast-on-torso" if written.explosive else None
    question = locations.where(target, written.type, written.divisor, random=random, barred=barred)
    word = yield question
    aimed = target.places.get(word)
    if word != question.default:
        yield remark("with", what=aimed.label if aimed else say("location.random"))
    return aimed


def _damage_in_dice(
    actor: Character, means: Means, formula: DamageFormula, aimed: Location | None
) -> Generator[Step, Any, DamageFormula]:
    """The damage after pulling the blow (手加減), turning the blade (刃を翻す) or putting energy into it."""
    weapon, only_in_melee = means.weapon, ONLY_IN_MELEE if means.ranged else None
    fixed = None if formula.base else _FIXED_DICE
    st = yield Number(key="st", least=1, most=actor.st, optional=True, declared=True, barred=only_in_melee or fixed)
    no_flat = because("no-flat", weapon=weapon.name) if weapon and not weapon.flat else None
    blunt = _BLUNT if formula.type == "cr" else locations.type_bar(aimed, "cr") if aimed else None
    if (yield Switch(key="flat", declared=True, barred=only_in_melee or blunt or no_flat)):
        yield remark("with", what=say("key.flat"))
        formula = replace(formula, type="cr")
    if st:
        yield remark("with", what=say("step.pulled", st=st))
    formula = means.in_dice(actor, formula, st or actor.st)
    if (points := (yield explosions.energy_question(formula))) > 1:
        yield remark("with", what=say("step.energy", n=points))
        return explosions.with_energy(formula, points)
    return formula


def _effect(fight: GurpsFight, basics: _Basics, blow: Blow) -> Generator[Step, Any, OnHit]:
    if blow.formula.explosive:
        return (yield from explosions.explosive_blow(fight, blow, basics.target))
    yield explosions.NOTHING_NEAR
    return WoundingBlow(blow, basics.aimed)


def _shot(fight: GurpsFight, basics: _Basics) -> Generator[Step, Any, tuple[GurpsFight, _Declared]]:
    weapon, blow = basics.means.weapon, basics.blow
    assert weapon
    shot = yield from shots.choose_shot(fight, basics.target, weapon)
    yield from melee_options.refuse_for_a_shot(fight)
    effect = yield from _effect(fight, basics, replace(blow, halved=shot.halved))
    judge = basics.judge(projectiles=shot.shots * weapon.pellets, recoil=weapon.recoil)
    modifiers, threat = basics.modifiers(fight.actor) + shot.modifiers, shots.threat_of(weapon, basics.written)
    return fight, _Declared(modifiers, effect, threat, basics.means, blow.formula, judge, shots=shot.shots)


def _melee(fight: GurpsFight, basics: _Basics) -> Generator[Step, Any, tuple[GurpsFight, _Declared]]:
    style, blow = basics.style, basics.blow
    modifiers = basics.modifiers(fight.actor) + in_melee(fight, fight.actor, basics.target)
    fight, options = yield from melee_options.choose(fight, style, modifiers)
    yield shots.ONE_BLOW
    if style == "strong" or options.effort == "mighty":
        name = "style.strong" if style == "strong" else "effort.mighty"
        blow = replace(blow, modifiers=(Modifier(name, styles.strong_bonus(blow.formula.dice)),))
    effect = yield from _effect(fight, basics, blow)
    judge = basics.judge(
        lowest=LOWEST_DECEPTIVE if options.deceptive else LOWEST_ATTACK,
        highest=styles.HIGHEST_ON_THE_MOVE if style == styles.MOVING else None,
        telegraphed=melee_options.TELEGRAPHIC if options.telegraphic else 0,
    )
    threat = Threat(swung=basics.written.base == "sw", modifiers=options.to_defend)
    fp = 0 if options.effort == "none" else 1
    return fight, _Declared([*modifiers, *options.to_hit], effect, threat, basics.means, blow.formula, judge, fp=fp)


ACTIONS = [
    Action(
        "attack",
        attack,
        Cost.MAIN,
        "a",
        args=("target",),
        options={"weapon": "w", "style": "s", "mode": "m", "where": "l", "range": "g", "st": "p", "flat": "f"}
        | {"shots": "h", "energy": "n", "near": "c"}
        | melee_options.OPTIONS
        | defending.OPTIONS
        | dict.fromkeys(MOVE_OPTIONS, "")
        | {"to": "z"},
        rolls=(*STRIKE_ROLLS, "fragments", "shrapnel"),
        shortcuts=(PUNCH,),
        damaging=True,
        per_target_keys=explosions.PER_TARGET,
        likely_options=likely.attack_options,
        rough_odds=lambda fight: explosions.holds_an_explosive(fight.actor),
        remembered=("range",),
    )
]
