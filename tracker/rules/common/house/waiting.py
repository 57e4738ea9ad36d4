"""`wait`, and the `interrupt` that it allows."""

from collections.abc import Iterable
from functools import partial

from tracker.engine import turns
from tracker.engine.actions import Action, Cost
from tracker.engine.events import remark
from tracker.engine.message import Message, Refusal, because
from tracker.engine.questions import Resolution, Target, Text
from tracker.engine.ruleset import AnyRuleset, Budget
from tracker.engine.state import WAITING, AnyCombatant, AnyFight, F

INTERRUPTION = Budget(main=1, sub=0)


def wait(fight: F) -> Resolution[F]:
    if fight.paused:
        fight.bar("not-interrupting")
    if note := (yield Text(key="note", optional=True)):
        yield remark("note", text=note)
    return fight.put(fight.actor.mark(WAITING))


def _ready(fight: AnyFight) -> list[AnyCombatant]:
    """Those who are waiting and not already acting."""
    acting = {fight.active, *(turn.id for turn in fight.paused if not turn.removed)}
    return [c for c in map(fight.combatants.__getitem__, fight.order) if WAITING in c.marks and c.id not in acting]


def interrupt(rules: AnyRuleset, fight: F) -> Resolution[F]:
    def bar(combatant: AnyCombatant) -> Message | None:
        if not combatant.has(WAITING):
            return because("is-not-waiting", name=combatant.name)
        if combatant not in ready:
            return turns.offstage(combatant) or because("acting-already", name=combatant.name)
        return because("cannot-act", name=combatant.name) if turns.misses_turn(rules, fight, combatant) else None

    ready = _ready(fight)
    if not any(combatant.has(WAITING) for combatant in fight.combatants.values()):
        raise Refusal("nobody-is-waiting")
    # With only one who can, there is nothing to ask.
    only = ready[0] if len(ready) == 1 and not bar(ready[0]) else None

    def likely() -> str | None:
        return ready[0].id if ready else None

    who = yield Target(key="who", fight=fight, bar=bar, default=only, declared=bool(only), likely=likely, minor=True)
    return (yield from turns.interrupt(fight.put(who.unmark(WAITING)), who.id, INTERRUPTION))


def actions(rules: AnyRuleset) -> Iterable[Action]:
    yield Action("wait", wait, Cost.MAIN, "Y", ("note",), shown=lambda fight: not fight.paused)
    yield Action("interrupt", partial(interrupt, rules), key="I", args=("who",), shown=_ready, seen_only_by_effect=True)
