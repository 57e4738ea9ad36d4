"""Doing an action: who does it, whether they may, and what it costs them."""

from functools import partial
from types import GeneratorType
from typing import Any

from msgspec.structs import replace

from tracker.engine import effects
from tracker.engine.actions import BY, Action, Command, Cost
from tracker.engine.message import Message, Refusal, because
from tracker.engine.questions import Resolution, Step, Target
from tracker.engine.rolls import numbered, with_steps_changed
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.state import SURRENDERED, WAITING, AnyCombatant, AnyFight, F, PausedTurn, Phase
from tracker.engine.turns.order import can_act, can_only_end, cannot_act


def resolve(rules: AnyRuleset, fight: F, command: Command, *, number_rolls: bool = True) -> Resolution[F]:
    """A command's rule, ready for a driver.

    A driver that takes no typed rolls can turn `number_rolls` off for speed.
    """
    action = rules.actions[command.verb]
    actor = actor_of(fight, action, command)
    rule = partial(perform, rules, action=action, forced=command.forced, actor=actor)
    resolution = effects.under_effects(rules, fight, rule, command.verb, actor)
    if action.cost is not Cost.GM and fight.anyone_offstage:
        resolution = with_steps_changed(resolution, _without_the_offstage)
    return numbered(resolution) if number_rolls else resolution


def _without_the_offstage(step: Step) -> Step:
    if not isinstance(step, Target):
        return step
    return replace(step, bar=lambda c: offstage(c) or (step.bar(c) if step.bar else None))


def offstage(combatant: AnyCombatant) -> Message | None:
    return because("offstage", name=combatant.name, remedy="enter") if combatant.offstage else None


def actor_of(fight: AnyFight, action: Action, command: Command) -> str | None:
    """The id of the command's actor. None for a GM's command, and outside a fight unless someone is named."""
    if action.any_turn and command.answers.get(BY):
        actor: str | None = fight.find(command.answers[BY]).id
    else:
        actor = None if action.cost is Cost.GM else (action.any_turn and command.actor) or fight.active
    if command.actor is not None and (command.actor != actor or actor not in fight.combatants):
        named = fight.combatants.get(command.actor)
        raise Refusal("not-their-turn", name=named.name if named else command.actor)
    return actor


def perform(
    rules: AnyRuleset, fight: F, action: Action, forced: bool = False, actor: str | None = None
) -> Resolution[F]:
    """Check that the action is allowed, pay for it, and play it out. With no `actor` it is the active one's."""
    check_phase(fight, action)
    if forced:
        fight = replace(fight, overruled=True)
    if actor not in (None, fight.active):
        fight = replace(fight, acting=actor)
    if action.cost is not Cost.GM and not action.pays_itself and (fight.active or action.verb != "end"):
        fight = paid(rules, fight, action)
    assert action.resolve is not None
    result: Any = action.resolve(fight)
    if action.damaging and actor and any(weapon.inflicts_mark for weapon in fight.combatants[actor].weapons):
        result = effects.inflicting(rules, fight, result)
    after: F = stop_waiting(rules, (yield from result) if isinstance(result, GeneratorType) else result)
    if after.overruled or after.using_extra or after.acting:
        after = replace(after, overruled=False, using_extra=False, acting=None)
    return after


def stop_waiting(rules: AnyRuleset, fight: F) -> F:
    """Whoever is incapacitated or stunned is no longer waiting."""
    for combatant in fight.combatants.values():
        if WAITING not in combatant.marks or rules.declares(WAITING):
            continue
        if combatant.incapacitated or combatant.has(SURRENDERED, *rules.stunning_marks):
            fight = fight.put(combatant.unmark(WAITING))
    return fight


def paid(rules: AnyRuleset, fight: F, action: Action) -> F:
    """Refuse an action that the actor may not do, and take its cost."""
    if fight.acting:
        return _out_of_turn(rules, fight, action)
    if fight.phase is not Phase.FIGHT:
        return fight
    actor = fight.actor
    if action.verb != "end" and cannot_act(rules, fight, actor):
        fight.bar("cannot-act", name=actor.name, remedy="end")
    if not can_only_end(rules, fight, actor):
        rules.gate(fight, action)
    if action.verb in fight.extra:
        if fight.overruled:
            return fight
        extra = {verb: n for verb, had in fight.extra.items() if (n := had - (verb == action.verb))}
        return replace(fight, extra=extra, using_extra=True)
    after: F = rules.pay(fight, action)
    return replace(after, main=fight.main, sub=fight.sub) if fight.overruled else after


def _out_of_turn(rules: AnyRuleset, fight: F, action: Action) -> F:
    if fight.phase is Phase.FIGHT and action.cost not in (Cost.FREE, Cost.GM):
        fight.bar("not-their-turn", name=fight.actor.name)
    if reason := offstage(fight.actor):
        raise Refusal(reason)
    if fight.actor.incapacitated:
        fight.bar("incapacitated", name=fight.actor.name)
    if fight.phase is Phase.FIGHT:
        rules.gate(fight, action)
    return fight


def check_phase(fight: AnyFight, action: Action) -> None:
    if fight.phase not in action.phases:
        verb = Message(f"verb.{action.verb}")
        if fight.phase is Phase.FIGHT:
            raise Refusal("not-in-fight", verb=verb, remedy="finish")
        raise Refusal("only-in-fight", verb=verb, remedy="start")


def left(rules: AnyRuleset, fight: AnyFight) -> tuple[int, int]:
    """The main and sub actions that the actor can still use."""
    return (fight.main, fight.sub) if can_act(rules, fight) else (0, 0)


def most_commands(rules: AnyRuleset) -> int:
    """How many commands a policy may give in one turn. It stops one that never comes to `end`."""
    return 4 * (rules.budget.main + rules.budget.sub)


def lose_turn(fight: F) -> F:
    return fight if fight.overruled else replace(fight, main=0, sub=0)


def give_up_turn(fight: F, id: str) -> F:
    """Lose what is left of someone's turn, whether it is under way or interrupted."""
    paused = tuple(PausedTurn(id=id, removed=turn.removed) if turn.id == id else turn for turn in fight.paused)
    return replace(fight, paused=paused, **({"main": 0, "sub": 0, "extra": {}} if id == fight.active else {}))


def allow_extra(fight: F, verb: str, count: int = 1) -> F:
    """Leave the actor `count` more of an action in this turn, at no cost."""
    return replace(fight, extra=fight.extra | {verb: count}) if count else fight
