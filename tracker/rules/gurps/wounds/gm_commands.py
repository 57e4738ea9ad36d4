"""The GM's `damage` and `heal`, which here also take a location, an armour divisor and FP."""

from collections.abc import Generator, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from tracker.engine.actions import Action
from tracker.engine.events import remark
from tracker.engine.fields import Decimal
from tracker.engine.message import Refusal, because, excerpt, say
from tracker.engine.questions import Choice, Number, Resolution, Step, options
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.words import Glossary
from tracker.rules.common import table
from tracker.rules.gurps.sheet import Character, GurpsFight
from tracker.rules.gurps.sheet.anatomy import Location
from tracker.rules.gurps.wounds.blows import locate, take
from tracker.rules.gurps.wounds.fatigue import regain_fp
from tracker.rules.gurps.wounds.injury import injure, keep_concentration
from tracker.rules.gurps.wounds.locations import where
from tracker.rules.gurps.wounds.wounding import FATIGUE, BasicDamage

_LEAST_DIVISOR = 0.01


class Divisor(Number, frozen=True, kw_only=True):
    """It may have a fraction."""

    def parse(self, text: str, glossary: Glossary) -> Any:
        if (divisor := Decimal().read(text)) < _LEAST_DIVISOR:
            raise Refusal("out-of-range", value=excerpt(text), least=_LEAST_DIVISOR, most=self.most)
        return divisor


def hurt(
    fight: GurpsFight, target: Character, amount: int, type: str | None, aimed: Location | None, divisor: float = 1
) -> Resolution[GurpsFight]:
    """With a type it is basic damage, at a random location if none is `aimed` at. Without, it is injury."""
    if type:
        location = yield from locate(target, aimed, None)
        fight = yield from take(fight, target, location, BasicDamage(type).of(amount), type, divisor)
    else:
        fight = yield from injure(fight, target, amount)
    return (yield from keep_concentration(fight, target.id))


def _where_and_how(targets: Sequence[Character], type: str | None) -> Generator[Step, Any, table.Hurt]:
    aimed: dict[str, Location | None] = {}
    for target in targets:
        word = yield where(target, type or "", barred=None if type else "needs-type")
        aimed[target.id] = target.places.get(word)
    untyped = None if type else because("needs-type")
    divisor = yield Divisor(key="divisor", default=1, declared=True, barred=untyped)
    if (location := aimed[targets[0].id]) and location != targets[0].torso:
        yield remark("with", what=location.label)
    if divisor != 1:
        yield remark("with", what=say("step.divisor", n=divisor))
    return lambda fight, target, amount, type: hurt(fight, target, amount, type, aimed[target.id], divisor)


def _heal(rules: AnyRuleset, fight: GurpsFight) -> Resolution[GurpsFight]:
    kinds = options("type", (table.UNTYPED, FATIGUE))
    if (yield Choice(key="type", options=kinds, default=table.UNTYPED, declared=True)) != FATIGUE:
        return (yield from table.heal(rules, fight))
    yield remark("with", what=say("counter.fp"))
    return (yield from table.heal(rules, fight, regain_fp))


def extended(rules: AnyRuleset, action: Action) -> Action:
    """One of the commands that every ruleset has, with this one's further options."""
    if action.verb == "damage":
        return replace(
            action,
            resolve=partial(table.damage, rules, ask_more=_where_and_how),
            options={**action.options, "where": "l", "divisor": "v"},
            rolls=(*action.rolls, "location", "side"),
        )
    if action.verb == "heal":
        return replace(action, resolve=partial(_heal, rules), options={**action.options, "type": "t"})
    return action
