"""One blow that has landed: its location, its damage, the injury, and the knockback."""

from collections.abc import Generator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tracker.engine import effects
from tracker.engine.dice import d6
from tracker.engine.events import remark
from tracker.engine.message import say
from tracker.engine.questions import Resolution, Step
from tracker.engine.trials import Modifier, Roll, Trial, total
from tracker.rules.gurps.damage import DamageFormula
from tracker.rules.gurps.sheet import Character, GurpsFight
from tracker.rules.gurps.sheet.anatomy import Location
from tracker.rules.gurps.wounds import crippling
from tracker.rules.gurps.wounds.criticals import NOTHING_MORE, Critical
from tracker.rules.gurps.wounds.fatigue import lose_fp
from tracker.rules.gurps.wounds.injury import Wound, drop_weapon, injure
from tracker.rules.gurps.wounds.knockback import damage_per_metre, knock_back
from tracker.rules.gurps.wounds.locations import random_location
from tracker.rules.gurps.wounds.wounding import (
    FATIGUE,
    BasicDamage,
    Harm,
    Injury,
    Wounding,
    least_crippling,
    wounding,
    wounds_as,
)


class Blow(Struct, frozen=True):
    """The damage that someone is about to roll."""

    by: str | None
    formula: DamageFormula
    """In dice."""
    modifiers: tuple[Modifier, ...] = ()
    halved: bool = False
    key: str = "damage"

    def basic(self, critical: Critical = NOTHING_MORE) -> BasicDamage:
        return BasicDamage(self.formula.type, self.formula.times, critical.times, self.halved)


def roll_damage(
    fight: GurpsFight, blow: Blow, judge: BasicDamage | Injury, *, greatest: bool = False, name: str = "damage"
) -> Generator[Step, Any, Any]:
    """The judge's outcome. The greatest damage, and damage with no dice, take no roll. `name` picks the wording."""
    formula = blow.formula
    modifiers = (Modifier("modifier.flat", formula.adds, True), *blow.modifiers)
    trial = Trial(name, (Roll(blow.key, blow.by, d6(formula.dice), modifiers),), judge)
    if formula.dice and not greatest:
        return (yield trial)
    dice, bonuses = [6 * formula.dice], [total((yield from effects.unrolled(fight, trial)))]
    verdict = judge.verdict(dice, bonuses)
    if verdict.word:
        yield remark("dealt", n=verdict.score) if name == "damage" else remark(name, n=verdict.score)
    yield remark("unrolled", n=dice[0] + bonuses[0], steps=verdict.steps)
    return judge.outcome(dice, bonuses)


def locate(target: Character, aimed: Location | None, roller: str | None) -> Generator[Step, Any, Location]:
    if aimed:
        return aimed
    location = yield from random_location(target, roller)
    yield remark("result", target.id, what=location.label)
    return location


def injury_judge(blow: Blow, target: Character, location: Location, critical: Critical, pushes: bool = False) -> Injury:
    wounds = _after_critical(wounding(target, location, blow.formula.type, blow.formula.divisor), critical)
    return Injury(blow.basic(critical), replace(wounds, knockback_per=damage_per_metre(target)) if pushes else wounds)


def roll_harm(
    fight: GurpsFight, blow: Blow, target: Character, location: Location, critical: Critical, *, pushes: bool = False
) -> Generator[Step, Any, Harm]:
    judge = injury_judge(blow, target, location, critical, pushes and fight.rulings.knockback)
    name = "fatigue-dealt" if blow.formula.type == FATIGUE else blow.key
    harm: Harm = yield from roll_damage(fight, blow, judge, greatest=critical.greatest, name=name)
    return harm


def land(
    fight: GurpsFight,
    blow: Blow,
    target: Character,
    location: Location,
    critical: Critical = NOTHING_MORE,
    *,
    pushes: bool = False,
) -> Resolution[GurpsFight]:
    """Roll the damage and deal it. With `pushes` it can knock the target back, if the encounter has knockback."""
    harm = yield from roll_harm(fight, blow, target, location, critical, pushes=pushes)
    fight = yield from _suffer(fight, target, location, blow.formula.type, harm, critical)
    if harm.knockback and blow.by:
        fight = yield from knock_back(fight, fight.combatants[target.id], fight.combatants[blow.by], harm.knockback)
    return fight


def take(
    fight: GurpsFight,
    target: Character,
    location: Location,
    damage: int,
    type: str,
    divisor: float = 1,
    *,
    explosion: bool = False,
    critical: Critical = NOTHING_MORE,
    in_headline: bool = False,
) -> Resolution[GurpsFight]:
    """Deal basic damage that is known already. With `in_headline`, the log's headline gives the injury."""
    wounds = _after_critical(wounding(target, location, type, divisor, explosion=explosion), critical)
    harm, steps = wounds.harm(damage), wounds.steps(damage)
    if in_headline and type != FATIGUE:
        yield remark("injured", target.id, n=harm.injury)
    if steps or in_headline or explosion:
        yield remark("soaked", target.id, steps=(say("step.damage", n=damage), *steps))
    return (yield from _suffer(fight, target, location, type, harm, critical))


def _after_critical(wounds: Wounding, critical: Critical) -> Wounding:
    return wounds if critical is NOTHING_MORE else replace(wounds, dr=critical.against(wounds.dr))


def wound_from(target: Character, location: Location, harm: Harm, critical: Critical) -> Wound:
    least = least_crippling(target, location.kind)
    cripples = crippling.condition_for(location) if least and harm.injury >= least else None
    return Wound(wounds_as(target, location.kind), cripples, critical.major and harm.penetrated, critical.double_shock)


def _suffer(
    fight: GurpsFight, target: Character, location: Location, type: str, harm: Harm, critical: Critical
) -> Resolution[GurpsFight]:
    if type == FATIGUE:
        fight = yield from lose_fp(fight, target, harm.injury)
    elif harm.injury:
        fight = yield from injure(fight, target, harm.injury, wound_from(target, location, harm, critical))
    struck = fight.combatants[target.id]
    if critical.staggers and not struck.incapacitated:
        return fight.put(replace(struck, staggered=True))
    return drop_weapon(fight, struck) if critical.disarms else fight
