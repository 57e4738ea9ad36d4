"""The state machine. Every change of phase, round or turn is made here.

    setup ──start──▶ round start ─▶ turn start ─▶ choosing ⇄ resolving
                      ▲    ▲           ▲              │ end
                      │    └───────────┴────────── turn end
                    start                             │ finish
                      └────────── aftermath ◀─────────┘

The turn is tracked by id. Whoever stands after the active one in `order` is still to act, so changing the order is
all that a delay, an arrival or a removal needs to do. An interruption pauses the turn, and leaves the order alone.
"""

from __future__ import annotations  # An inner function's would otherwise be worked out on every call.

from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import takewhile
from types import GeneratorType
from typing import Any, cast

from msgspec.structs import replace

from tracker.engine import effects
from tracker.engine.actions import BY, Action, Command, Cost
from tracker.engine.events import Remark, remark
from tracker.engine.message import Message, Refusal, because
from tracker.engine.questions import Resolution, Step, Target
from tracker.engine.rolls import for_target, numbered, with_steps_changed
from tracker.engine.ruleset import AnyRuleset, Budget, Lasts
from tracker.engine.state import SURRENDERED, WAITING, AnyCombatant, AnyFight, F, PausedTurn, Phase


def precedence(rules: AnyRuleset, combatant: AnyCombatant) -> tuple[float, ...]:
    """The ordinary order, highest first. Ties go to player characters, then to the lower number."""
    return *rules.rank(combatant), combatant.pc, -combatant.number


def ordinary_order(rules: AnyRuleset, fight: AnyFight) -> list[str]:
    """Everyone on the stage."""
    onstage = (c for c in effects.affected(rules, fight).combatants.values() if not c.offstage)
    return [c.id for c in sorted(onstage, key=lambda c: precedence(rules, c), reverse=True)]


def cannot_act(rules: AnyRuleset, fight: AnyFight, combatant: AnyCombatant) -> bool:
    return rules.skips_turn(fight, combatant) or _can_only_end(rules, fight, combatant)


def _can_only_end(rules: AnyRuleset, fight: AnyFight, combatant: AnyCombatant) -> bool:
    """Someone who has surrendered, or is stunned while interrupting: that is no turn, so it has no roll to recover."""
    interrupting = bool(fight.paused) and combatant.id == fight.active
    surrendered = SURRENDERED in combatant.marks and not rules.declares(SURRENDERED)
    return surrendered or (interrupting and combatant.has(*rules.stunning_marks))


def misses_turn(rules: AnyRuleset, fight: AnyFight, combatant: AnyCombatant) -> bool:
    """Whether a turn that started now would be skipped. An effect does not cut short one that is under way."""
    return cannot_act(rules, fight, combatant) or any(effect.skip for effect in effects.borne(fight, combatant))


def start(rules: AnyRuleset, fight: F, first: Collection[str] = ()) -> Resolution[F]:
    """Begin round 1, in which the sides in `first` go before the others."""
    fight = yield from _start_round(rules, replace(fight, phase=Phase.FIGHT, round=0))
    order = tuple(sorted(fight.order, key=lambda id: fight.combatants[id].side not in first))
    return (yield from _first_able(rules, replace(fight, order=order), order))


def _start_round(rules: AnyRuleset, fight: F) -> Resolution[F]:
    yield remark("round", round=fight.round + 1)
    for reminder in fight.house.reminders:
        if reminder.is_due(fight.round + 1):
            yield remark("announcement" if reminder.public else "reminder", text=reminder.note)
    return _next_round(rules, fight)


def _next_round(rules: AnyRuleset, fight: F) -> F:
    round = fight.round + 1
    due = (c for c in fight.combatants.values() if c.offstage and isinstance(c.arrival, int) and c.arrival <= round)
    if arriving := [combatant.on_the_stage() for combatant in due]:
        fight = fight.put(*arriving)
    fight = replace(fight, round=round, order=tuple(ordinary_order(rules, fight)), delayed=(), left_after_turn=())
    started: F = rules.round_starts(fight)
    return started


def _start_turn(rules: AnyRuleset, fight: F, id: str) -> Resolution[F]:
    fight = replace(fight, active=id, main=rules.budget.main, sub=rules.budget.sub, extra={})
    if id in fight.delayed:
        return fight
    combatant = fight.combatants[id]
    # Marks that last a turn end now, unless the GM gave them a number of rounds.
    if ended := [mark for mark, rounds in combatant.marks.items() if mark in rules.turn_marks and not rounds]:
        fight = fight.put(combatant.unmark(*ended))
    fight = yield from turn_rule(rules, fight, id, rules.on_turn_start)
    return (yield from _each_effect(rules, fight, id, effects.tick)) if fight.house.effects else fight


def turn_rule(rules: AnyRuleset, fight: F, id: str, rule: Callable[[F, Any], Resolution[F] | F]) -> Resolution[F]:
    """Run something that happens as a turn starts or ends, with the effects as they are by then."""

    def run(fight: F) -> Resolution[F]:
        result: Any = rule(fight, fight.combatants[id])
        return cast(F, (yield from for_target(id, result)) if isinstance(result, GeneratorType) else result)

    return effects.under_effects(rules, fight, run, "end", id) if fight.house.effects else run(fight)


def _each_effect(rules: AnyRuleset, fight: F, id: str, rule: Callable[..., Resolution[F]]) -> Resolution[F]:
    for effect in effects.borne(fight, fight.combatants[id]):
        if (effect.damage or effect.heal or effect.ends) and fight.combatants[id].has(effect.name):
            fight = yield from turn_rule(rules, fight, id, partial(rule, rules, effect))
    return fight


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
        waiting = WAITING in combatant.marks and not rules.declares(WAITING)
        if waiting and (combatant.incapacitated or combatant.has(SURRENDERED, *rules.stunning_marks)):
            fight = fight.put(combatant.unmark(WAITING))
    return fight


def paid(rules: AnyRuleset, fight: F, action: Action) -> F:
    """Refuse an action that the actor may not do, and take its cost."""
    if fight.acting:
        return _out_of_turn(rules, fight, action)
    if fight.phase is not Phase.FIGHT:
        return fight
    if action.verb != "end" and cannot_act(rules, fight, fight.actor):
        fight.bar("cannot-act", name=fight.actor.name, remedy="end")
    if not _can_only_end(rules, fight, fight.actor):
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


def can_act(rules: AnyRuleset, fight: AnyFight) -> bool:
    return fight.active is not None and not cannot_act(rules, fight, fight.actor)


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


def end(rules: AnyRuleset, fight: F) -> Resolution[F]:
    if fight.paused:
        return (yield from resume(rules, fight))
    if fight.active:
        fight = yield from _end_turn(rules, fight, fight.active)
    return (yield from pass_to(rules, fight, fight.waiting))


def interrupt(fight: F, id: str, budget: Budget) -> Resolution[F]:
    """Pause the turn, and let someone else act until `end`. Their start-of-turn and end-of-turn effects do not run."""
    if fight.active is None:
        raise Refusal("nobody-active")
    if id == fight.active or any(turn.id == id and not turn.removed for turn in fight.paused):
        raise Refusal("acting-already", name=fight.combatants[id].name)
    yield Remark("interrupts", id)
    paused = PausedTurn(id=fight.active, main=fight.main, sub=fight.sub, extra=fight.extra)
    return replace(fight, paused=(*fight.paused, paused), active=id, main=budget.main, sub=budget.sub, extra={})


def resume(rules: AnyRuleset, fight: F) -> Resolution[F]:
    """Go back to the latest paused turn whose owner is still standing, or else pass the turn on."""
    for index, turn in reversed(list(enumerate(fight.paused))):
        if not turn.removed and not fight.combatants[turn.id].incapacitated:
            yield Remark("resumes", turn.id)
            paused = fight.paused[:index]
            return replace(fight, paused=paused, active=turn.id, main=turn.main, sub=turn.sub, extra=turn.extra)
    owner, waiting = fight.turn_owner, fight.waiting
    fight = replace(fight, paused=(), active=owner)
    if owner:
        fight = yield from _end_turn(rules, fight, owner)
    return (yield from pass_to(rules, fight, waiting))


def _end_turn(rules: AnyRuleset, fight: F, id: str) -> Resolution[F]:
    if fight.house.effects:
        fight = yield from _each_effect(rules, fight, id, effects.shake)
    fight = yield from turn_rule(rules, fight, id, rules.on_turn_end)
    if fight.paused:
        raise Refusal("interrupt-at-turn-end")
    before = after = fight.combatants[id]
    if (after.marks and any(after.marks.values())) or after.fresh_marks:
        counted = {mark: n - 1 for mark, n in after.marks.items() if n and mark not in after.fresh_marks}
        ended = [mark for mark, n in counted.items() if n == 0]
        for mark in ended:
            yield effects.about_mark(fight, "expired", id, mark)
        after = replace(after, marks=after.marks | counted, fresh_marks=()).unmark(*ended)
    return fight if after is before else fight.put(after)


def pass_to(rules: AnyRuleset, fight: F, waiting: Sequence[str]) -> Resolution[F]:
    """Give the turn to the first of `waiting` who can take it, or else to the first in the next round."""
    fight = yield from _first_able(rules, fight, waiting)
    if fight.active is None:
        fight = yield from _start_round(rules, fight)
        fight = yield from _first_able(rules, fight, fight.order)
    return fight


def _first_able(rules: AnyRuleset, fight: F, waiting: Sequence[str]) -> Resolution[F]:
    for id in waiting:
        fight = yield from _start_turn(rules, fight, id)
        skipped = misses_turn(rules, fight, fight.combatants[id])
        yield Remark("skipped" if skipped else "turn", id)
        for effect in effects.borne(fight, fight.combatants[id]):
            if effect.note:
                yield remark("effect-note", id, effect=effect.name, text=effect.note)
        if not skipped:
            return fight
        fight = yield from _end_turn(rules, fight, id)
    return replace(fight, active=None, main=0, sub=0, extra={})


def delay(rules: AnyRuleset, fight: F, after: str) -> Resolution[F]:
    """Put the actor right after someone who is still to act."""
    actor, waiting = fight.actor.id, list(fight.waiting)
    acted = fight.order[: -len(waiting) - 1]
    waiting.insert(waiting.index(after) + 1, actor)
    fight = replace(fight, order=(*acted, *waiting), delayed=(*fight.delayed, actor))
    return (yield from pass_to(rules, fight, waiting))


def group_in_a_row(fight: AnyFight) -> list[str]:
    """The actor, and those of its group who are directly behind it in this round."""
    actor = fight.actor
    return [actor.id, *takewhile(lambda id: fight.combatants[id].in_group_with(actor), fight.waiting)]


def upcoming(rules: AnyRuleset, fight: AnyFight) -> list[str]:
    """Who would act next if nothing changed: anyone interrupted, the rest of this round, then the next round."""
    if fight.phase is not Phase.FIGHT:
        return []
    paused = [turn.id for turn in reversed(fight.paused) if not turn.removed]
    now = [id for id in paused if not cannot_act(rules, fight, fight.combatants[id])]
    now += [id for id in fight.waiting if not misses_turn(rules, fight, fight.combatants[id])]
    later = _next_round(rules, fight)
    return now + [id for id in later.order if not misses_turn(rules, later, later.combatants[id])]


def finish(rules: AnyRuleset, fight: F) -> F:
    passing = rules.lasting(Lasts.TURN, Lasts.FIGHT)
    combatants = {}
    for id, combatant in fight.combatants.items():
        timed = [mark for mark, rounds in combatant.marks.items() if rounds]
        combatants[id] = replace(combatant.unmark(*passing, *timed), fresh_marks=(), last_target=None, ready_in={})
    for dropped in fight.ground:
        if owner := combatants.get(dropped.owner):
            combatants[owner.id] = owner.carrying(dropped.weapon)
    over = replace(fight, phase=Phase.AFTERMATH, order=(), active=None, main=0, sub=0, extra={}, paused=(), delayed=())
    finished: F = rules.fight_ends(replace(over, combatants=combatants, ground=(), left_after_turn=()))
    return finished
