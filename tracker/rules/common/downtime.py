"""Between fights and between evenings: `rest` and `adjourn`, and the declarations of `next` and `update`."""

from collections.abc import Iterable
from functools import partial

from tracker.engine import turns
from tracker.engine.actions import ANY_TIME, BETWEEN_FIGHTS, Action, Command
from tracker.engine.events import Remark, remark
from tracker.engine.message import Message, Refusal
from tracker.engine.questions import Checkpoint, Number, Question, Resolution, Target
from tracker.engine.rolls import first_refusal, for_target
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.state import AnyFight, F

AID, DAY = "aid", "day"
"""The ruleset's own verbs, of which a rest is made."""
MOST_DAYS = 365


def rest(rules: AnyRuleset, fight: F) -> Resolution[F]:
    if DAY not in rules.actions:
        raise Refusal("no-days")
    days = yield Number(key="days", least=1, most=MOST_DAYS)
    passed, start = 0, fight
    remarks: list[Remark] = []
    while not (reason := _undecided(rules, fight)):
        for id in [c.id for c in fight.party if not c.offstage] if AID in rules.actions else ():
            aid = partial(_part, rules, fight, AID, remarks, id)
            if rules.aided_at_rest(fight.combatants[id]) and not first_refusal(aid(), {}, rules.glossary):
                fight = yield from for_target(id, aid())
        if reason := _undecided(rules, fight):
            break
        fight = yield from _part(rules, fight, DAY, remarks)
        if (passed := passed + 1) == days:
            break
    if reason and not passed and fight is start:
        raise Refusal(reason)
    yield remark("rested", n=passed)
    if reason:
        yield remark("rest-stops", day=passed + 1, cause=reason)
    for each in remarks:
        yield each if each.who else remark("rest-note", text=Message(f"event.{each.kind}", each.args))
    return fight


def _undecided(rules: AnyRuleset, fight: AnyFight) -> Message | None:
    """What the GM must decide before a day can pass."""
    reasons = (rules.bar_rest(combatant) for combatant in fight.party if not combatant.offstage)
    return next(filter(None, reasons), None) or first_refusal(_part(rules, fight, DAY, []), {}, rules.glossary)


def _part(rules: AnyRuleset, fight: F, verb: str, remarks: list[Remark], patient: str | None = None) -> Resolution[F]:
    """One of the ruleset's actions, with its defaults. Its remarks go to `remarks`, so that none is repeated daily."""
    resolution, answer = turns.resolve(rules, fight, Command(verb), number_rolls=False), None
    try:
        while True:
            step, answer = resolution.send(answer), None
            if isinstance(step, Target) and patient and (step.key,) == rules.actions[verb].args[:1]:
                answer = step.parse(fight.combatants[patient].handle, rules.glossary)
            elif isinstance(step, Question):
                answer = step.answer(None, rules.glossary)
            elif isinstance(step, Remark):
                remarks += [] if step in remarks or step.kind in ("by", "failed") else [step]
            elif not isinstance(step, Checkpoint):
                answer = yield step
    except StopIteration as stop:
        after: F = stop.value
        return after


def actions(rules: AnyRuleset) -> Iterable[Action]:
    between = partial(Action, phases=BETWEEN_FIGHTS)
    yield between("next", None, key="]", args=("file",))
    yield between("update", None, key="}", args=("target",), options={"file": ""})
    yield between(
        "rest",
        partial(rest, rules),
        key="ctrl+r",
        args=("days",),
        made_of=(AID, DAY),
        seen_between_fights=True,
        shown=lambda _: DAY in rules.actions,
    )
    yield Action("adjourn", lambda fight: fight, key="ctrl+n", phases=ANY_TIME, shown=lambda _: False)
