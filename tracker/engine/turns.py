"""The state machine. Every change of phase, round or turn is made here.

    setup ──start──▶ round start ─▶ turn start ─▶ choosing ⇄ resolving
                      ▲    ▲           ▲              │ end
                      │    └───────────┴────────── turn end
                    start                             │ finish
                      └────────── aftermath ◀─────────┘

The turn is tracked by id. Whoever stands after the active one in `order` is still to act, so changing the order is
all that a delay, an arrival or a removal needs to do.
"""

from collections.abc import Collection, Sequence
from types import GeneratorType
from typing import Any

from msgspec.structs import replace

from tracker.engine.actions import Action, Cost
from tracker.engine.events import Remark, remark
from tracker.engine.message import Message, Refusal
from tracker.engine.questions import Resolution
from tracker.engine.ruleset import AnyRuleset, Lasts
from tracker.engine.state import AnyCombatant, AnyFight, F, Phase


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


def _start_turn(rules: AnyRuleset, fight: F, id: str) -> F:
    if id in fight.delayed:
        return fight
    before = fight.combatants[id]
    after = before
    for mark, rounds in before.marks.items():
        if mark in rules.turn_marks and not rounds:  # One that the GM has timed runs its course instead.
            after = after.unmark(mark)
    after = rules.turn_starts(after)
    return fight if after is before else fight.put(after)


def perform(rules: AnyRuleset, fight: F, action: Action, forced: bool = False) -> Resolution[F]:
    """Choosing and resolving: check that the action is allowed, pay for it, and play it out."""
    check_phase(fight, action)
    turn_action = action.cost is not Cost.GM and fight.phase is Phase.FIGHT
    if forced:
        fight = replace(fight, overruled=True)
    if turn_action and (fight.active or action.verb != "end"):
        if action.verb != "end" and rules.skips_turn(fight, fight.actor):
            fight.bar("cannot-act", name=fight.actor.name, remedy="end")
        rules.gate(fight, action)
        paid = rules.pay(fight, action)
        fight = replace(paid, main=fight.main, sub=fight.sub) if forced else paid
    assert action.resolve is not None
    result: Any = action.resolve(fight)
    after: F = (yield from result) if isinstance(result, GeneratorType) else result
    return replace(after, overruled=False) if forced else after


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


def lose_turn(fight: F) -> F:
    return fight if fight.overruled else replace(fight, main=0, sub=0)


def end(rules: AnyRuleset, fight: F) -> Resolution[F]:
    if fight.active:
        fight = yield from _end_turn(rules, fight, fight.active)
    return (yield from pass_to(rules, fight, fight.waiting))


def _end_turn(rules: AnyRuleset, fight: F, id: str) -> Resolution[F]:
    before = fight.combatants[id]
    after = rules.turn_ends(before)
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
        fight = _start_turn(rules, fight, id)
        if not rules.skips_turn(fight, fight.combatants[id]):
            yield Remark("turn", id)
            return replace(fight, active=id, main=1, sub=1)
        yield Remark("skipped", id)
        fight = yield from _end_turn(rules, fight, id)
    return replace(fight, active=None, main=0, sub=0)


def delay(rules: AnyRuleset, fight: F, after: str) -> Resolution[F]:
    """Put the actor right after someone who is still to act."""
    actor, waiting = fight.actor.id, list(fight.waiting)
    acted = fight.order[: -len(waiting) - 1]
    waiting.insert(waiting.index(after) + 1, actor)
    fight = replace(fight, order=(*acted, *waiting), delayed=(*fight.delayed, actor))
    return (yield from pass_to(rules, fight, waiting))


def upcoming(rules: AnyRuleset, fight: AnyFight) -> list[str]:
    """Who would take the next turns if nothing changed: the rest of this round, then the next round."""
    if fight.phase is not Phase.FIGHT:
        return []
    now = [id for id in fight.waiting if not rules.skips_turn(fight, fight.combatants[id])]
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
    over = replace(fight, phase=Phase.AFTERMATH, order=(), active=None, main=0, sub=0, delayed=())
    finished: F = rules.fight_ends(replace(over, combatants=combatants, ground=()))
    return finished
