"""Starting and finishing a fight, and passing the turn on: rounds, delays and interruptions."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from itertools import islice
from types import GeneratorType
from typing import Any

from msgspec.structs import replace

from tracker.engine import effects
from tracker.engine.events import Remark, remark
from tracker.engine.message import Refusal
from tracker.engine.questions import Resolution
from tracker.engine.rolls import for_target
from tracker.engine.ruleset import AnyRuleset, Budget, Lasts
from tracker.engine.state import AnyFight, F, PausedTurn, Phase
from tracker.engine.turns.order import cannot_act, misses_turn, ordinary_order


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
    if combatant.marks and combatant.has(*rules.turn_marks):
        ended = [mark for mark, rounds in combatant.marks.items() if mark in rules.turn_marks and not rounds]
        fight = fight.put(combatant.unmark(*ended))
    fight = yield from turn_rule(rules, fight, id, rules.on_turn_start)
    return (yield from _each_effect(rules, fight, id, effects.tick)) if fight.house.effects else fight


def turn_rule(rules: AnyRuleset, fight: F, id: str, rule: Callable[[F, Any], Resolution[F] | F]) -> Resolution[F]:
    """Run something that happens as a turn starts or ends, with the effects as they are by then."""
    if not fight.house.effects:
        return _for_its_owner(id, rule, fight)
    return effects.under_effects(rules, fight, partial(_for_its_owner, id, rule), "end", id)


def _for_its_owner(id: str, rule: Callable[[F, Any], Any], fight: F) -> Resolution[F]:
    result = rule(fight, fight.combatants[id])
    after: F = (yield from for_target(id, result)) if isinstance(result, GeneratorType) else result
    return after


def _each_effect(rules: AnyRuleset, fight: F, id: str, rule: Callable[..., Resolution[F]]) -> Resolution[F]:
    for effect in effects.borne(fight, fight.combatants[id]):
        if (effect.damage or effect.heal or effect.ends) and fight.combatants[id].has(effect.name):
            fight = yield from turn_rule(rules, fight, id, partial(rule, rules, effect))
    return fight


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


def upcoming(rules: AnyRuleset, fight: AnyFight, most: int | None = None) -> list[str]:
    """Who would act next if nothing changed: anyone interrupted, the rest of this round, then the next round."""
    return list(islice(_upcoming(rules, fight), most)) if fight.phase is Phase.FIGHT else []


def _upcoming(rules: AnyRuleset, fight: AnyFight) -> Iterator[str]:
    paused = (turn.id for turn in reversed(fight.paused) if not turn.removed)
    yield from (id for id in paused if not cannot_act(rules, fight, fight.combatants[id]))
    yield from (id for id in fight.waiting if not misses_turn(rules, fight, fight.combatants[id]))
    later = _next_round(rules, fight)
    yield from (id for id in later.order if not misses_turn(rules, later, later.combatants[id]))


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
