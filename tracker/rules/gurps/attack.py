"""An attack: the hit roll, the defence, the damage."""

from collections.abc import Generator, Sequence
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from tracker.engine import turns
from tracker.engine.actions import Action, Cost
from tracker.engine.dice import d6
from tracker.engine.events import FAILED, remark
from tracker.engine.message import Message, because, say
from tracker.engine.questions import Choice, Number, Option, Resolution, Step, Switch
from tracker.engine.trials import Modifier, Roll, Trial, total
from tracker.rules.common.positions import MOVE_OPTIONS, gap, go, need_reach
from tracker.rules.common.targets import aimed_at, opponent
from tracker.rules.common.weapons import PUNCH, named, using, weapon_choice, with_one_shot_less
from tracker.rules.gurps import defence
from tracker.rules.gurps.damage import DamageFormula, Injury, read_damage
from tracker.rules.gurps.defence import Threat
from tracker.rules.gurps.injury import INJURY_ROLLS, injure, untouchable
from tracker.rules.gurps.sheet import Character, GurpsFight, GurpsWeapon
from tracker.rules.gurps.success_rolls import Hit, HitRoll, roll

BARE_HANDS = ("thr-1 cr",)
STYLES = ("plain", "determined", "strong", "double", "moving")
ALL_OUT = ("determined", "strong", "double")
RANGE_STEPS = (2, 3, 5, 7, 10, 15)
"""The range penalty is 0 up to the first of these distances, −1 up to the next, and so on. Ten times as far is −6."""

DEFENCE_OPTIONS = {"defence": "d", "retreat": "r"}
BLOW_ROLLS = ("hit", "defend", "damage", *INJURY_ROLLS)
ONLY_IN_MELEE = because("only-in-melee")
_STYLE_LABELS = {style: say(f"style.{style}") for style in STYLES}


def range_penalty(metres: int) -> int:
    tenfolds = 0
    while metres > RANGE_STEPS[-1] * 10**tenfolds:
        tenfolds += 1
    return -6 * tenfolds - next(i for i, step in enumerate(RANGE_STEPS) if metres <= step * 10**tenfolds)


def choose_weapon(fight: GurpsFight) -> Generator[Step, Any, GurpsWeapon | None]:
    weapon: GurpsWeapon | None = named(fight.actor, (yield weapon_choice(fight, ready=lambda weapon: weapon.natural)))
    yield using(weapon)
    return weapon


@lru_cache(maxsize=256)
def _mode(modes: tuple[str, ...]) -> Choice:
    options = [Option(str(number), mode) for number, mode in enumerate(modes, 1)]
    return Choice(key="mode", options=options, default="1", declared=True)


def choose_damage(weapon: GurpsWeapon | None) -> Generator[Step, Any, DamageFormula]:
    modes = weapon.damage if weapon else BARE_HANDS
    return read_damage(modes[int((yield _mode(modes))) - 1])


@lru_cache(maxsize=256)
def _style(name: str, *, shot: bool, second: bool, prone: bool, stepped: bool, overruled: bool) -> Choice:
    def bar(style: str) -> Message | None:
        if shot and style in ("strong", "double"):
            return ONLY_IN_MELEE
        if style == "plain" or overruled:
            return None
        if second:
            return because("second-is-plain")
        if style == "moving" and prone:
            return because("prone", name=name, remedy="stand")
        return because("sub-spent") if style == "moving" and stepped else None

    options = [Option(style, _STYLE_LABELS[style], barred=bar(style)) for style in STYLES]
    return Choice(key="style", options=options, default="plain", declared=True)


def _subdued(
    actor: Character, weapon: GurpsWeapon | None, formula: DamageFormula
) -> Generator[Step, Any, DamageFormula]:
    """The damage in dice, after pulling the blow (手加減) or turning the blade (刃を翻す)."""
    only_in_melee = ONLY_IN_MELEE if weapon and weapon.ranged else None
    fixed = None if formula.base else because("fixed-dice")
    st = yield Number(key="st", least=1, most=actor.st, optional=True, declared=True, barred=only_in_melee or fixed)
    no_flat = because("no-flat", weapon=weapon.name) if weapon and not weapon.flat else None
    blunt = because("blunt-already") if formula.type == "cr" else None
    if (yield Switch(key="flat", declared=True, barred=only_in_melee or blunt or no_flat)):
        yield remark("with", what=say("key.flat"))
        formula = replace(formula, type="cr")
    if st:
        yield remark("with", what=say("step.pulled", st=st))
    return formula.at(st or actor.st)


def _shot_modifiers(
    fight: GurpsFight, actor: Character, target: Character, weapon: GurpsWeapon
) -> Generator[Step, Any, list[Modifier]]:
    metres = yield Number(key="range", default=gap(actor.at, target.at), optional=True, declared=True)
    if (metres or 0) > max(1, weapon.range or 0):
        fight.bar("too-far", name=target.name, metres=metres, reach=weapon.range or 1)
    aim = actor.aim
    aimed = weapon.acc + min(2, aim.turns - 1) if aim and (aim.target, aim.weapon) == (target.id, weapon.name) else 0
    return [Modifier("key.range", range_penalty(metres or 0)), Modifier("verb.aim", aimed)]


def attack(fight: GurpsFight) -> Resolution[GurpsFight]:
    actor = fight.actor
    weapon = yield from choose_weapon(fight)
    shot = weapon is not None and weapon.ranged
    actor = with_one_shot_less(fight, actor, weapon)
    target = yield opponent(fight, untouchable)
    style = yield _style(
        actor.name,
        shot=shot,
        second=fight.using_extra,
        prone="prone" in actor.marks,
        stepped=not fight.sub,
        overruled=fight.overruled,
    )
    if style == "moving":
        actor = yield from go(fight, replace(actor, attacked_on_the_move=True), actor.halved_if_reeling(actor.move))
        fight = fight if fight.overruled else replace(fight, sub=0)
    need_reach(fight, actor, target, 1 if weapon is None else weapon.range if shot else weapon.longest_reach)
    written = yield from choose_damage(weapon)
    formula = yield from _subdued(actor, weapon, written)

    modifiers = [level_with(actor, weapon)]
    if weapon and shot:
        modifiers += yield from _shot_modifiers(fight, actor, target, weapon)
    if style != "plain":
        yield remark("with", what=_STYLE_LABELS[style])
        to_hit = {"determined": 1 if shot else 4, "moving": -2 if shot else -4}.get(style, 0)
        modifiers.append(Modifier(f"style.{style}", to_hit))
    if style in ALL_OUT:
        actor = actor.mark("all-out")
    if style == "double":
        fight = turns.allow_extra(fight, "attack")

    fight = fight.put(aimed_at(actor, target))
    threat = Threat(shot, formula.type, swung=written.base == "sw")
    fight, hit = yield from strike(fight, target, modifiers, threat, 9 if style == "moving" and not shot else None)
    if hit is None:
        return fight
    strong = Modifier("style.strong", max(2, formula.dice) if style == "strong" else 0)
    injury = yield from damage(
        actor,
        formula,
        hit,
        Injury(formula.type, target.dr_at(target.torso).against(formula.type), formula.divisor),
        strong,
    )
    return (yield from injure(fight, fight.combatants[target.id], injury))


def level_with(actor: Character, weapon: GurpsWeapon | None) -> Modifier:
    return Modifier("modifier.skill", actor.level_with(weapon), True)


def hindrances(actor: Character, shot: bool) -> tuple[Modifier, Modifier]:
    prone = Modifier("condition.prone", -4 if "prone" in actor.marks and not shot else 0)
    return Modifier("condition.shock", -actor.shock), prone


def strike(
    fight: GurpsFight, target: Character, modifiers: Sequence[Modifier], threat: Threat, highest: int | None = None
) -> Generator[Step, Any, tuple[GurpsFight, Hit | None]]:
    """The hit roll and the defence: the fight after them, and how the attack landed, or None if it did not."""
    actor = fight.actor
    plan = yield from defence.plan(target, threat)
    rolls = (roll("hit", actor, *modifiers, *hindrances(actor, threat.shot)),)
    hit = yield Trial("hit", rolls, HitRoll(highest, any_level=fight.overruled))
    if actor.aim:
        fight = fight.put(replace(actor, aim=None))
    if hit in (Hit.MISS, Hit.FUMBLE):
        yield FAILED
        return fight, None
    if hit is not Hit.HIT:
        return fight, hit
    fight, defended = yield from defence.defend(fight, target, plan)
    return fight, None if defended else hit


def damage(
    actor: Character, formula: DamageFormula, hit: Hit, judge: Injury, *more: Modifier
) -> Generator[Step, Any, int]:
    """The injury after armour. A hit roll of 3 does maximum damage without a roll."""
    modifiers = (Modifier("modifier.flat", formula.adds, True), *more)
    if formula.dice and hit is not Hit.GREATEST:
        return int((yield Trial("damage", (Roll("damage", actor.id, d6(formula.dice), modifiers),), judge)))
    most = 6 * formula.dice + int(total(modifiers))
    injury = judge.outcome([most], [])
    yield remark("dealt", n=injury)
    yield remark("unrolled", n=most, steps=judge.steps())
    return injury


ACTIONS = [
    Action(
        "attack",
        attack,
        Cost.MAIN,
        "a",
        args=("target",),
        options={"weapon": "w", "style": "s", "mode": "m", "range": "g", "st": "p", "flat": "f"}
        | DEFENCE_OPTIONS
        | dict.fromkeys(MOVE_OPTIONS, ""),
        rolls=BLOW_ROLLS,
        shortcuts=(PUNCH,),
        damaging=True,
    )
]
