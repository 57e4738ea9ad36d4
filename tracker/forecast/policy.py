"""What the tracker has an actor do: the ruleset's policy, unless an area weapon or a damaging ability does more harm.

Harm is measured by playing the real rule, between fresh copies of the two sheets. So it leaves out wounds, cover and
distance, and is worked out only once for each pair.
"""

from collections.abc import Iterator
from functools import lru_cache

import msgspec
from msgspec.structs import replace

from tracker.engine import effects, turns
from tracker.engine.actions import MOST_CAUGHT, AttackPlan, Command, Cost
from tracker.engine.fields import fields_of
from tracker.engine.house.declared import Ability
from tracker.engine.message import Refusal
from tracker.engine.rolls import first_refusal
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.squares import distance
from tracker.engine.state import NEUTRAL, AnyCombatant, AnyFight, Phase
from tracker.forecast.fast_dice import play_command, seeded

END = Command("end")
_TRIES = 200
"""How many times an attack is played to measure its harm."""
_OF_THE_MOMENT = ("target", "targets", "to", "moving", "near")
"""Answers that only make sense in the fight as it stands."""


def next_command(rules: AnyRuleset, fight: AnyFight) -> Command:
    actor = fight.actor
    if actor.marks and turns.cannot_act(rules, fight, actor):
        return END
    if actor.side == NEUTRAL and _is_allowed(rules, fight, AttackPlan((END,), ())):
        return END  # Otherwise something must come first, such as recovering from a stun.
    seen = effects.affected(rules, fight)
    plain = rules.policy(seen)
    if not fight.main or not (plans := [*rules.area_attacks(seen), *_ability_plans(rules, seen)]):
        return plain
    to_beat = _harm(rules, fight, _plain_plan(rules, fight, plain))
    for harm, plan in sorted(((_harm(rules, fight, plan), plan) for plan in plans), key=lambda pair: -pair[0]):
        if harm > to_beat and _is_allowed(rules, fight, plan):
            return plan.commands[0]
    return plain


def is_weighed(rules: AnyRuleset, ability: Ability) -> bool:
    """Whether it takes the main action and does damage. Points that `amend` charges are left to the player."""
    reserved = rules.amend_counter is not None and rules.amend_counter.key in ability.spend
    return (
        bool(ability.damage) and ability.targets != "self" and ability.cost in (Cost.MAIN, Cost.WHOLE) and not reserved
    )


def _ability_plans(rules: AnyRuleset, fight: AnyFight) -> Iterator[AttackPlan]:
    if not fight.house.abilities:
        return
    actor = fight.actor
    for ability in fight.abilities_of(actor):
        if not is_weighed(rules, ability) or actor.ready_in.get(ability.name, 0) > fight.round:
            continue
        foes = [c for c in fight.combatants.values() if c.is_foe_of(actor)]
        if ability.range is not None and actor.at:
            foes = [foe for foe in foes if not foe.at or distance(actor.at, foe.at) <= max(1, ability.range)]
        for aim in filter(None, [foes[:MOST_CAUGHT]] if ability.targets == "several" else [[foe] for foe in foes]):
            command = Command("use", {"ability": ability.name, "targets": ",".join(foe.handle for foe in aim)})
            yield AttackPlan((command,), tuple(foe.id for foe in aim))


def _plain_plan(rules: AnyRuleset, fight: AnyFight, command: Command) -> AttackPlan:
    """The attack that the ruleset's policy is making, or is about to make after a sub action."""
    try:
        if rules.actions[command.verb].cost is Cost.SUB:
            fight = play_command(rules, fight, command, seeded("policy"))
            command = rules.policy(effects.affected(rules, fight))
    except Refusal:
        return AttackPlan((command,), ())
    aimed = rules.actions[command.verb].damaging and "target" in command.answers
    return AttackPlan((command,), (fight.find(command.answers["target"]).id,) if aimed else ())


def _is_allowed(rules: AnyRuleset, fight: AnyFight, plan: AttackPlan) -> bool:
    *readying, attack = plan.commands
    try:
        for command in readying:
            fight = play_command(rules, fight, command, seeded("policy"))
    except Refusal:
        return False
    return not first_refusal(turns.resolve(rules, fight, attack, number_rolls=False), attack.answers, rules.glossary)


def _harm(rules: AnyRuleset, fight: AnyFight, plan: AttackPlan) -> float:
    """The mean HP that foes lose, less twice what anyone else loses."""
    actor, attack, harm = fight.actor, plan.commands[-1], 0.0
    answers = tuple((key, text) for key, text in attack.answers.items() if key not in _OF_THE_MOMENT)
    for target in (fight.combatants[id] for id in plan.caught):
        pair = {"a": _fresh(rules, fight, actor, "a", 1), "b": _fresh(rules, fight, target, "b", 2)}
        duel = rules.fight_type(combatants=pair, rulings=fight.rulings, house=fight.house)
        mean = _mean_harm(rules, msgspec.msgpack.encode(duel), attack.verb, answers)
        is_foe = target.side not in (actor.side, NEUTRAL)
        if is_foe and target.fighting:
            harm += mean
        elif not (is_foe and target.incapacitated):
            harm -= 2 * mean
    return harm


def _fresh(rules: AnyRuleset, fight: AnyFight, combatant: AnyCombatant, id: str, number: int) -> AnyCombatant:
    """The sheet alone, unhurt and off the map, with its effects. Copies of one sheet come out equal."""
    values = {field.attribute: getattr(combatant, field.attribute) for field in fields_of(type(combatant)).values()}
    values |= {"name": id, "id": id, "side": id, "at": None, "facing": "n", "notes": ""}
    values |= {now: getattr(combatant, most) for now, most in rules.gauges}
    values |= {"weapons": tuple(replace(w, ammo=w.capacity) for w in combatant.weapons), "own_counters": {}}
    marks = dict.fromkeys((effect.name for effect in effects.borne(fight, combatant)), 0)
    return type(combatant)(**values, number=number, marks=marks)


@lru_cache(maxsize=2048)
def _mean_harm(rules: AnyRuleset, encoded: bytes, verb: str, answers: tuple[tuple[str, str], ...]) -> float:
    """The duel comes encoded, so that it can be the cache's key."""
    duel = replace(msgspec.msgpack.decode(encoded, type=rules.fight_type), phase=Phase.FIGHT, round=1, order=("a", "b"))
    duel = replace(duel, active="a", main=rules.budget.main, sub=rules.budget.sub)
    command, rng = Command(verb, {**dict(answers), "target": "b", "targets": "b"}, forced=True), seeded("policy")
    try:
        left = sum(play_command(rules, duel, command, rng).combatants["b"].hp_now for _ in range(_TRIES))
    except Refusal:
        return 0
    return float(duel.combatants["b"].hp_now - left / _TRIES)
