"""`use`: a spell, a potion, a monster's breath, or whatever else an `[[ability]]` describes."""

from collections.abc import Generator, Iterable, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from tracker.engine import effects, turns
from tracker.engine.actions import ANY_TIME, BY, Action, Cost
from tracker.engine.events import FAILED, remark
from tracker.engine.house.declared import Ability, Consequences
from tracker.engine.message import Message, Refusal, because, say
from tracker.engine.questions import Choice, Option, Resolution, Step, Target
from tracker.engine.rolls import for_each_target
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.counters import counter_on, set_counter
from tracker.engine.sheets.house_tables import in_code_words
from tracker.engine.sheets.house_words import HouseWords
from tracker.engine.state import AnyCombatant, AnyFight, F, Phase
from tracker.rules.common.house.counters import shortage
from tracker.rules.common.positions import need_reach
from tracker.rules.common.targets import foes_of, incapacitated


def use(rules: AnyRuleset, fight: F) -> Resolution[F]:
    def bar_user(combatant: AnyCombatant) -> Message | None:
        has_any = fight.abilities_of(combatant) or fight.overruled
        return None if has_any else because("no-abilities", name=combatant.name, remedy="house-rules")

    if fight.acting or fight.active:
        yield Target(key=BY, fight=fight, bar=bar_user, optional=True, declared=True, minor=True, label=say("use.by"))
    else:
        chosen = yield Target(key=BY, fight=fight, bar=lambda c: bar_user(c) or incapacitated(c), minor=True)
        fight = replace(fight, acting=chosen.id)
    if reason := bar_user(fight.actor):
        raise Refusal(reason)
    ability = fight.house.abilities[(yield _which(rules, fight))]
    fight = _paid(rules, fight, ability)
    targets = yield from _targets(rules, fight, ability)
    yield remark("with", what=ability.name)
    if ability.check and not (yield effects.check_trial(rules, fight, "check", fight.actor, ability.check)):
        yield FAILED
        return fight
    return (yield from bring_about(rules, fight, ability, targets))


def _which(rules: AnyRuleset, fight: AnyFight) -> Choice:
    def option(ability: Ability) -> Option:
        try:
            _paid(rules, fight, ability)
        except Refusal as refusal:
            return Option(ability.name, ability.name, barred=refusal.message)
        return Option(ability.name, ability.name)

    own = fight.abilities_of(fight.actor)
    lacks = None if fight.overruled else because("ability-unlisted", name=fight.actor.name)
    others = [Option(name, name, barred=lacks) for name, each in fight.house.abilities.items() if each not in own]
    return Choice(key="ability", options=list(map(option, own)), unlisted=others, what="ability")


def _paid(rules: AnyRuleset, fight: F, ability: Ability) -> F:
    """Take the action, the counters and the recharge. They stay paid whatever follows."""
    user = fight.actor
    if reason := turns.offstage(user):
        raise Refusal(reason)
    if user.incapacitated:
        fight.bar("incapacitated", name=user.name)
    if stun := next(filter(user.has, rules.stunning_marks), None):
        fight.bar("is", name=user.name, condition=say(f"condition.{stun}"))
    if ability.cost != Cost.FREE:
        fight = turns.paid(rules, fight, replace(rules.actions["use"], cost=Cost(ability.cost)))
    if (ready := user.ready_in.get(ability.name, 0)) > fight.round:
        fight.bar("recharging", ability=ability.name, round=ready)
    for name, n in ability.spend.items():
        if (reason := shortage(rules, user, name, n)) and not fight.overruled:
            raise Refusal(reason)
        if counter := counter_on(rules, user, name):
            fight = set_counter(rules, fight, user.id, counter, max(counter.now - n, min(0, counter.now)))
    if ability.recharge and fight.phase is Phase.FIGHT:
        fight = fight.put(replace(fight.actor, ready_in=user.ready_in | {ability.name: fight.round + ability.recharge}))
    return fight


def _targets(rules: AnyRuleset, fight: AnyFight, ability: Ability) -> Generator[Step, Any, list[AnyCombatant]]:
    user = fight.actor

    def bar(target: AnyCombatant) -> Message | None:
        if ability.targets == "self" and target.id != user.id:
            return because("only-self", ability=ability.name)
        try:
            need_reach(fight, user, target, ability.range)
        except Refusal as refusal:
            return refusal.message
        return rules.untouchable(target)

    def likely() -> str | None:
        friends = [c for c in fight.combatants.values() if c.side == user.side and not c.offstage]
        harmful = ability.damage or ability.resist or not ability.heal
        among = foes_of(fight, user) if harmful else sorted(friends, key=lambda c: c.hp_now - c.hp)
        return next((c.id for c in sorted(among, key=lambda c: c.id != user.last_target) if not bar(c)), None)

    if ability.targets == "self":
        yield Target(key="targets", fight=fight, bar=bar, optional=True, declared=True, minor=True)
        return [user]
    several = ability.targets == "several"
    chosen = yield Target(key="targets", fight=fight, bar=bar, several=several, groups=several, likely=likely)
    return list(chosen) if several else [chosen]


def bring_about(rules: AnyRuleset, fight: F, power: Consequences, targets: Sequence[AnyCombatant]) -> Resolution[F]:
    """Apply the actor's ability or spell to its targets, once it has been paid for and has passed any check."""
    if not isinstance(power, Ability):
        power = in_code_words(HouseWords(rules, fight.house, None), power)
    damage = healing = 0
    if power.damage:
        damage = yield from effects.rolled("damage", fight.actor.id, power.damage)
        type = say(f"type.{power.type}") if power.type else None
        yield remark("typed-amount" if type else "power-damage", n=damage, type=type)
    if power.heal:
        healing = yield from effects.rolled("heal", fight.actor.id, power.heal)
        yield remark("power-healing", n=healing)

    def on_one(fight: F, target: AnyCombatant) -> Resolution[F]:
        id, resist = target.id, None if target.incapacitated else power.resist
        if resist and (yield effects.check_trial(rules, fight, "resist", target, resist)):
            yield FAILED
            return (yield from rules.hurt(fight, target, damage // 2, power.type)) if power.half else fight
        if power.damage:
            fight = yield from rules.hurt(fight, target, damage, power.type)
        if healing and not rules.untouchable(fight.combatants[id]):
            fight = effects.heal_after_hurt(rules, fight, id, healing)
        if power.effect:
            fight = yield from effects.inflict(rules, fight, id, power.effect, power.rounds)
        return fight

    return (yield from for_each_target(fight, targets, on_one))


def _can_use(fight: AnyFight) -> bool:
    users = fight.combatants.values() if fight.house.abilities else ()
    return any(fight.active in (None, c.id) or a.cost == Cost.FREE for c in users for a in fight.abilities_of(c))


def actions(rules: AnyRuleset) -> Iterable[Action]:
    yield Action(
        "use",
        partial(use, rules),
        Cost.MAIN,
        "*",
        args=("ability", "targets"),
        optional_args=("targets",),
        rolls=("check", "damage", "heal", "resist", *rules.injury_rolls),
        phases=ANY_TIME,
        shown=_can_use,
        may_harm=True,
        any_turn=True,
        pays_itself=True,
        repeated_keys=("damage", "heal"),
        per_target_keys=("resist", *rules.injury_rolls),
        known_names=lambda fight: fight.house.abilities,
    )
