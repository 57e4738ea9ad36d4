"""Casting a spell. What a spell does once it works is the same as for an ability."""

from collections.abc import Generator
from typing import Any

from msgspec.structs import replace

from tracker.engine.actions import Action, Cost
from tracker.engine.events import FAILED, remark
from tracker.engine.message import Refusal, say
from tracker.engine.questions import Choice, Number, Option, Resolution, Step, Target
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.trials import Modifier
from tracker.rules.common.house.abilities import bring_about
from tracker.rules.common.positions import gap
from tracker.rules.common.targets import foes_of
from tracker.rules.gurps.attacks.hit_roll import shock
from tracker.rules.gurps.sheet import Character, GurpsFight, Spell
from tracker.rules.gurps.success_rolls import Grade, WithCriticals, success_roll
from tracker.rules.gurps.wounds.fatigue import lose_fp, no_fp
from tracker.rules.gurps.wounds.injury import INJURY_ROLLS, untouchable


def cost_of(spell: Spell, energy: int | None = None) -> int:
    """1 less from level 15, and 1 less again for each 5 levels above."""
    return max(0, (spell.cost if energy is None else energy) - max(0, (spell.level - 10) // 5))


def spell_under_way(caster: Character) -> Spell | None:
    return next((spell for spell in caster.spells if caster.casting and spell.name == caster.casting.on), None)


def likely_target(fight: GurpsFight, spell: Spell) -> Character | None:
    """A foe, or for a spell that does no harm and is not resisted, whoever on the caster's side is worst hurt."""
    caster = fight.actor
    if spell.damage or spell.resist:
        return min(foes_of(fight, caster), key=lambda foe: gap(caster.at, foe.at) or 0, default=None)
    friends = (c for c in fight.combatants.values() if c.side == caster.side and not (c.offstage or untouchable(c)))
    return min(friends, key=lambda c: (c.hp_now - c.hp if spell.heal else 0, c.id != caster.id))


def _choose_spell(caster: Character) -> Generator[Step, Any, Spell]:
    if not caster.spells:
        raise Refusal("no-spells", name=caster.name)
    options = [
        Option(s.name, s.name, say("sheet.spell-figures", level=s.level, cost=cost_of(s))) for s in caster.spells
    ]
    begun = spell_under_way(caster)
    name = yield Choice(key="spell", options=options, default=begun and begun.name, what="spell")
    return next(spell for spell in caster.spells if spell.name == name)


def cast(rules: AnyRuleset, fight: GurpsFight) -> Resolution[GurpsFight]:
    caster = fight.actor
    spell = yield from _choose_spell(caster)
    turn = 1 + (caster.casting.count if caster.casting and caster.casting.on == spell.name else 0)
    last = turn >= spell.time
    needs_targets = last and bool(spell.damage or spell.heal or spell.resist or spell.effect)

    def likely() -> str | None:
        return target.id if (target := likely_target(fight, spell)) else None

    targets = yield Target(
        key="targets",
        fight=fight,
        bar=untouchable,
        several=True,
        usually_one=True,
        likely=likely,
        optional=not needs_targets,
        declared=not last,
        minor=not last,
    )
    cost = cost_of(spell, (yield Number(key="energy", default=spell.cost, declared=True)))
    gaps = [0 if target.id == caster.id else gap(caster.at, target.at) for target in targets or ()] or [0]
    furthest = max((metres for metres in gaps if metres is not None), default=None)
    metres = (yield Number(key="range", default=furthest, optional=True, declared=True)) or 0
    if cost and (reason := no_fp(caster)) and not fight.overruled:
        raise Refusal(reason)
    # The censor hides a foe's message if it has a blank, so the players do not learn the spell's name.
    yield remark("with", what=say("step.spell", name=spell.name))
    if not last:
        yield remark("with", what=say("step.turn-of", n=turn, of=spell.time))
        return fight.put(replace(caster, casting=fight.focus(spell.name, turn)))

    fight = fight.put(replace(caster, casting=None))
    modifiers = Modifier("modifier.skill", spell.level, True), shock(fight, caster), Modifier("key.range", -metres)
    result = yield success_roll("check", caster, *modifiers, judge=WithCriticals())
    spent = {Grade.CRITICAL_SUCCESS: 0, Grade.FAILURE: min(1, cost)}.get(result, cost)
    fight = yield from lose_fp(fight, fight.actor, spent)
    if not result.passed:
        yield FAILED
        return fight
    latest = [fight.combatants[target.id] for target in targets or ()]
    return (yield from bring_about(rules, fight, spell, latest)) if latest else fight


def action(rules: AnyRuleset) -> Action:
    return Action(
        "cast",
        lambda fight: cast(rules, fight),
        Cost.MAIN,
        "b",
        args=("spell", "targets"),
        optional_args=("targets",),
        options={"energy": "n", "range": "g"},
        rolls=("check", "damage", "heal", "resist", *INJURY_ROLLS),
        shown=lambda fight: fight.actor.spells,
        may_harm=True,
        remembered=("range",),
        repeated_keys=("heal",),
        per_target_keys=("resist",),
        known_names=lambda fight: [spell.name for spell in fight.actor.spells] if fight.active else [],
    )
