"""Coming and going: `enter`, `leave` and `surrender`."""

from collections.abc import Iterable
from functools import partial

from tracker.engine import effects, turns
from tracker.engine.actions import ANY_TIME, Action
from tracker.engine.message import Message, because, say
from tracker.engine.questions import Choice, Option, Resolution, Target, options
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets import joining
from tracker.engine.state import LEAVING, SURRENDERED, AnyCombatant, F

_NO_LABEL = "none"


def enter(rules: AnyRuleset, fight: F) -> Resolution[F]:
    def bar(combatant: AnyCombatant) -> Message | None:
        return None if combatant.offstage else because("onstage", name=combatant.name)

    def likely() -> str | None:
        offstage = sorted((c for c in fight.combatants.values() if c.offstage), key=lambda c: c.arrival is None)
        return offstage[0].id if offstage else None

    for target in (yield Target(key="targets", fight=fight, bar=bar, several=True, groups=True, likely=likely)):
        fight = joining.enter(rules, fight, target.id)
    return fight


def leave(rules: AnyRuleset, fight: F) -> Resolution[F]:
    labels = (Option(_NO_LABEL, say("change.nothing")), *options("condition", LEAVING))
    label = yield Choice(key="as", options=labels, default=_NO_LABEL, declared=True)
    targets = yield Target(key="targets", fight=fight, bar=turns.offstage, several=True, groups=True)
    if label != _NO_LABEL:
        fight = fight.put(*(target.mark(label) for target in targets))
    return (yield from joining.leave(rules, fight, [target.id for target in targets]))


def surrender(rules: AnyRuleset, fight: F) -> Resolution[F]:
    def bar(combatant: AnyCombatant) -> Message | None:
        already = because("is", name=combatant.name, condition=say(f"condition.{SURRENDERED}"))
        return already if combatant.has(SURRENDERED) else None

    for target in (yield Target(key="targets", fight=fight, bar=bar, several=True, groups=True, groups_on_stage=True)):
        fight = turns.give_up_turn(effects.put_on(rules, fight, target.id, SURRENDERED), target.id)
    return fight


def actions(rules: AnyRuleset) -> Iterable[Action]:
    on_targets = partial(Action, args=("targets",), phases=ANY_TIME)
    yield on_targets("enter", partial(enter, rules), key=">", shown=lambda fight: fight.anyone_offstage)
    yield on_targets("leave", partial(leave, rules), key="<", options={"as": "a"}, passes_turn=True)
    yield on_targets("surrender", partial(surrender, rules))
