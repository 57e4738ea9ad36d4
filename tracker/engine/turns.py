"""The state machine. Every change of phase, round or turn is made here.

    setup ──start──▶ round start ─▶ turn start ─▶ choosing ⇄ resolving
                      ▲    ▲           ▲              │ end
                      │    └───────────┴────────── turn end
                    start                             │ finish
                      └────────── aftermath ◀─────────┘

The turn is tracked by id. Whoever stands after the active one in `order` is still to act, so changing the order is
all that a delay, an arrival or a removal needs to do. An interruption pauses the turn, and leaves the order alone.
"""

from collections.abc import Collection, Sequence
from functools import partial
from types import GeneratorType
from typing import Any, cast

from msgspec.structs import replace

from tracker.engine.actions import BY, Action, Command, Cost
from tracker.engine.events import Remark, remark
from tracker.engine.message import Message, Refusal
from tracker.engine.questions import Resolution
from tracker.engine.rolls import for_target, numbered, with_modifiers
from tracker.engine.ruleset import AnyRuleset, Budget, Lasts, Ruleset
from tracker.engine.state import AnyCombatant, AnyFight, F, PausedTurn, Phase


def precedence(rules: AnyRuleset, combatant: AnyCombatant) -> tuple[float, ...]:
    """The ordinary order, highest first. Ties go to player characters, then to the lower number."""
    return *rules.rank(combatant), combatant.pc, -combatant.number


def ordinary_order(rules: AnyRuleset, fight: AnyFight) -> list[str]:
    return [c.id for c in sorted(fight.combatants.values(), key=lambda c: precedence(rules, c), reverse=True)]


def start(rules: AnyRuleset, fight: F, first: Collection[str] = ()) -> Resolution[F]:
    """Begin round 1, in which the sides in `first` go before the others."""
    fight = yield from _start_round(rules, replace(fight, phase=Phase.FIGHT, round=0))
    order = tuple(sorted(fight.order, key=lambda id: fight.combatants[id].side not in first))
    return (yield from _first_able(rules, replace(fight, order=order), order))


def _start_round(rules: AnyRuleset, fight: F) -> Resolution[F]:
    fight = replace(fight, round=fight.round + 1, order=tuple(ordinary_order(rules, fight)), delayed=())
    yield remark("round", round=fight.round)
    started: F = rules.round_starts(fight)
    return started


def _start_turn(rules: AnyRuleset, fight: F, id: str) -> Resolution[F]:
    fight = replace(fight, active=id, main=rules.budget.main, sub=rules.budget.sub, extra={})
    if id in fight.delayed:
        return fight
    combatant = fight.combatants[id]
    # Marks that last a turn end now, unless the GM gave them a number of rounds.
    if ended := [mark for mark, rounds in combatant.marks.items() if mark in rules.turn_marks and not rounds]:
        fight = fight.put(combatant := combatant.unmark(*ended))
    result: Any = rules.on_turn_start(fight, combatant)
    started: F = (yield from for_target(id, result)) if isinstance(result, GeneratorType) else result
    return started


def resolve(rules: AnyRuleset, fight: F, command: Command, *, number_rolls: bool = True) -> Resolution[F]:
    """A command's rule, ready for a driver.

    A driver that takes no typed rolls can turn `number_rolls` off for speed.
    """
    action = rules.actions[command.verb]
    actor = actor_of(fight, action, command)
    resolution = perform(rules, fight, action, command.forced, actor)
    resolution = with_outside_modifiers(rules, fight, resolution, command.verb, actor)
    return numbered(resolution) if number_rolls else resolution


def with_outside_modifiers(
    rules: AnyRuleset, fight: F, resolution: Resolution[F], verb: str, actor: str | None
) -> Resolution[F]:
    if type(rules).outside_modifiers is Ruleset.outside_modifiers:
        return resolution  # There are none, and a simulation is faster without the extra step.
    return with_modifiers(resolution, verb, actor, partial(rules.outside_modifiers, fight))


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
        fight = _out_of_turn(rules, replace(fight, acting=actor), action)
    elif action.cost is not Cost.GM and fight.phase is Phase.FIGHT and (fight.active or action.verb != "end"):
        fight = _paid(rules, fight, action)
    assert action.resolve is not None
    result: Any = action.resolve(fight)
    after: F = (yield from result) if isinstance(result, GeneratorType) else result
    if after.overruled or after.using_extra or after.acting:
        after = replace(after, overruled=False, using_extra=False, acting=None)
    return after


def _paid(rules: AnyRuleset, fight: F, action: Action) -> F:
    if action.verb != "end" and rules.skips_turn(fight, fight.actor):
        fight.bar("cannot-act", name=fight.actor.name, remedy="end")
    rules.gate(fight, action)
    if action.verb in fight.extra:
        if fight.overruled:
            return fight
        extra = {verb: n for verb, had in fight.extra.items() if (n := had - (verb == action.verb))}
        return replace(fight, extra=extra, using_extra=True)
    paid: F = rules.pay(fight, action)
    return replace(paid, main=fight.main, sub=fight.sub) if fight.overruled else paid


def _out_of_turn(rules: AnyRuleset, fight: F, action: Action) -> F:
    if fight.phase is Phase.FIGHT and action.cost not in (Cost.FREE, Cost.GM):
        fight.bar("not-their-turn", name=fight.actor.name)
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
    return fight.active is not None and not rules.skips_turn(fight, fight.actor)


def most_commands(rules: AnyRuleset) -> int:
    """How many commands a policy may give in one turn. It stops one that never comes to `end`."""
    return 4 * (rules.budget.main + rules.budget.sub)


def lose_turn(fight: F) -> F:
    return fight if fight.overruled else replace(fight, main=0, sub=0)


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
    result: Any = rules.on_turn_end(fight, fight.combatants[id])
    fight = cast(F, (yield from for_target(id, result)) if isinstance(result, GeneratorType) else result)
    if fight.paused:
        raise Refusal("interrupt-at-turn-end")
    before = after = fight.combatants[id]
    if (after.marks and any(after.marks.values())) or after.fresh_marks:
        counted = {mark: n - 1 for mark, n in after.marks.items() if n and mark not in after.fresh_marks}
        ended = [mark for mark, n in counted.items() if n == 0]
        for mark in ended:
            yield remark("expired", id, condition=Message(f"condition.{mark}"))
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
        if not rules.skips_turn(fight, fight.combatants[id]):
            yield Remark("turn", id)
            return fight
        yield Remark("skipped", id)
        fight = yield from _end_turn(rules, fight, id)
    return replace(fight, active=None, main=0, sub=0, extra={})


def delay(rules: AnyRuleset, fight: F, after: str) -> Resolution[F]:
    """Put the actor right after someone who is still to act."""
    actor, waiting = fight.actor.id, list(fight.waiting)
    acted = fight.order[: -len(waiting) - 1]
    waiting.insert(waiting.index(after) + 1, actor)
    fight = replace(fight, order=(*acted, *waiting), delayed=(*fight.delayed, actor))
    return (yield from pass_to(rules, fight, waiting))


def upcoming(rules: AnyRuleset, fight: AnyFight) -> list[str]:
    """Who would act next if nothing changed: anyone interrupted, the rest of this round, then the next round."""
    if fight.phase is not Phase.FIGHT:
        return []
    paused = [turn.id for turn in reversed(fight.paused) if not turn.removed]
    now = [id for id in (*paused, *fight.waiting) if not rules.skips_turn(fight, fight.combatants[id])]
    later = rules.round_starts(replace(fight, round=fight.round + 1))
    return now + [id for id in ordinary_order(rules, later) if not rules.skips_turn(later, later.combatants[id])]


def finish(rules: AnyRuleset, fight: F) -> F:
    passing = rules.lasting(Lasts.TURN, Lasts.FIGHT)
    combatants = {}
    for id, combatant in fight.combatants.items():
        timed = [mark for mark, rounds in combatant.marks.items() if rounds]
        combatants[id] = replace(combatant.unmark(*passing, *timed), fresh_marks=(), last_target=None)
    for dropped in fight.ground:
        if owner := combatants.get(dropped.owner):
            combatants[owner.id] = owner.carrying(dropped.weapon)
    over = replace(fight, phase=Phase.AFTERMATH, order=(), active=None, main=0, sub=0, extra={}, paused=(), delayed=())
    finished: F = rules.fight_ends(replace(over, combatants=combatants, ground=()))
    return finished
