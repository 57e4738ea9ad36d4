"""The GM's own commands, which cost no action and work in any phase, and the commands that move the turn on."""

from collections.abc import Generator
from functools import partial
from typing import Any

from msgspec.structs import replace

from tracker.engine import limits, turns
from tracker.engine.actions import ANY_TIME, BETWEEN_FIGHTS, Action, Cost
from tracker.engine.events import remark
from tracker.engine.message import Message, Refusal, because, say
from tracker.engine.questions import Choice, Number, Option, Quantity, Resolution, Step, Target, Text, options
from tracker.engine.rolls import for_each_target
from tracker.engine.ruleset import AnyRuleset, Lasts
from tracker.engine.sheets import joining
from tracker.engine.state import AnyCombatant, F
from tracker.engine.trials import Modifier, amount
from tracker.engine.words import fold, match, narrow

UNTYPED = "none"


def _rolled(key: str, quantity: Any) -> Generator[Step, Any, int]:
    dice, constant = quantity
    if not dice.sides:
        return int(constant)
    return int((yield amount(key, None, dice, Modifier("modifier.flat", constant, True))))


def _quantity(key: str) -> Generator[Step, Any, Any]:
    dice, constant = yield Quantity(key=key)
    if not dice.sides and constant < 0:
        raise Refusal("negative", value=constant)
    return dice, constant


def damage(rules: AnyRuleset, fight: F) -> Resolution[F]:
    quantity = yield from _quantity("amount")
    targets = yield Target(key="targets", fight=fight, bar=rules.untouchable, several=True)
    types = options("type", (UNTYPED, *rules.damage_types))
    type = yield Choice(key="type", options=types, default=UNTYPED, declared=True)
    points = max(0, (yield from _rolled("damage", quantity)))
    yield remark("amount", n=points) if type == UNTYPED else remark("typed-amount", n=points, type=say(f"type.{type}"))

    def hurt(fight: F, target: AnyCombatant) -> Resolution[F]:
        return rules.hurt(fight, target, points, None if type == UNTYPED else type)

    return (yield from for_each_target(fight, targets, hurt))


def heal(rules: AnyRuleset, fight: F) -> Resolution[F]:
    quantity = yield from _quantity("amount")
    targets = yield Target(key="targets", fight=fight, bar=rules.untouchable, several=True)
    points = max(0, (yield from _rolled("heal", quantity)))
    yield remark("amount", n=points)
    for target in targets:
        fight = with_hp(rules, fight, fight.combatants[target.id], target.hp_now + points)
    return fight


def at_hp(combatant: Any, hp: int) -> Any:
    return replace(combatant, hp_now=max(-limits.NUMBER, min(hp, combatant.hp)))


def with_hp(rules: AnyRuleset, fight: F, combatant: AnyCombatant, hp: int) -> F:
    changed: F = rules.settle(fight, combatant, at_hp(combatant, hp))
    return changed


def _mark_name(rules: AnyRuleset, suggestions: list[str]) -> Generator[Step, Any, str]:
    """One of the ruleset's conditions, in any of its words, or else a label."""
    offered = [Option(name, say(f"condition.{name}")) for name in suggestions]
    text = yield Text(key="mark", longest=limits.NAME_LENGTH, suggestions=offered)
    name = match(text, rules.conditions, rules.glossary) or narrow(text)
    if name in rules.conditions and rules.conditions[name].lasts is Lasts.DERIVED:
        raise Refusal("derived", condition=say(f"condition.{name}"))
    return name


def _as_marked(combatant: AnyCombatant, name: str) -> str:
    return next((mark for mark in combatant.marks if fold(mark) == fold(name)), name)


def mark(rules: AnyRuleset, fight: F) -> Resolution[F]:
    targets = yield Target(key="targets", fight=fight, several=True)
    markable = rules.lasting(Lasts.FIGHT, Lasts.TURN, Lasts.LIFTED)
    name = yield from _mark_name(rules, [m for m in markable if not any(rules.bar_mark(c, m) for c in targets)])
    rounds = yield Number(key="rounds", least=1, optional=True)
    for target in targets:
        if reason := rules.bar_mark(target, name):
            raise Refusal(reason)
        before = fight.combatants[target.id]
        spelt = _as_marked(before, name)
        fresh = (*before.fresh_marks, spelt) if rounds and target.id == fight.turn_owner else before.fresh_marks
        after = replace(before, marks=before.marks | {spelt: rounds or 0}, fresh_marks=fresh)
        fight = rules.settle(fight, before, after)
    if rounds:
        yield remark("timed", condition=say(f"condition.{name}"), n=rounds)
    return fight


def unmark(rules: AnyRuleset, fight: F) -> Resolution[F]:
    def likely() -> str | None:
        return next((c.id for c in fight.combatants.values() if c.marks), None)

    targets = yield Target(key="targets", fight=fight, several=True, likely=likely)
    name = yield from _mark_name(rules, list(dict.fromkeys(mark for target in targets for mark in target.marks)))
    if not any(target.has(_as_marked(target, name)) for target in targets):
        raise Refusal("not-marked", names=tuple(c.name for c in targets), condition=say(f"condition.{name}"))
    for target in targets:
        before = fight.combatants[target.id]
        fight = rules.settle(fight, before, before.unmark(_as_marked(before, name)))
    return fight


def remove(rules: AnyRuleset, fight: F) -> Resolution[F]:
    targets = yield Target(key="targets", fight=fight, several=True)
    return (yield from joining.remove(rules, fight, [target.id for target in targets]))


def roll(fight: F) -> Resolution[F]:
    quantity = yield Quantity(key="what")
    yield remark("amount", n=(yield from _rolled("dice", quantity)))
    return fight


def note(fight: F) -> Resolution[F]:
    yield remark("note", text=(yield Text(key="text")))
    return fight


def delay(rules: AnyRuleset, fight: F) -> Resolution[F]:
    if fight.paused:
        raise Refusal("delay-interrupting")
    if fight.extra or not rules.has_whole_turn(fight):
        raise Refusal("delay-spent")
    if not (waiting := fight.waiting):
        raise Refusal("nobody-waiting")

    def bar(target: AnyCombatant) -> Message | None:
        return None if target.id in waiting else because("not-waiting", name=target.name)

    target = yield Target(key="target", fight=fight, bar=bar, likely=lambda: waiting[0])
    return (yield from turns.delay(rules, fight, target.id))


def table_actions(rules: AnyRuleset) -> list[Action]:
    any_time, counter = partial(Action, phases=ANY_TIME), rules.amend_counter
    return [
        Action("end", partial(turns.end, rules), Cost.FREE, "space", passes_turn=True),
        Action("delay", partial(delay, rules), Cost.FREE, "y", ("target",), passes_turn=True),
        Action("finish", partial(turns.finish, rules), key="F"),
        any_time(
            "damage",
            partial(damage, rules),
            key="-",
            args=("targets", "amount"),
            options={"type": "t"},
            rolls=("damage", *rules.injury_rolls),
        ),
        any_time("heal", partial(heal, rules), key="+", args=("targets", "amount"), rolls=("heal",)),
        any_time("mark", partial(mark, rules), key="t", args=("targets", "mark"), options={"rounds": ""}),
        any_time("unmark", partial(unmark, rules), key="T", args=("targets", "mark")),
        any_time("remove", partial(remove, rules), key="delete", args=("targets",), passes_turn=True),
        any_time("roll", roll, key="R", args=("what",), rolls=("dice",)),
        any_time("note", note, key="n", args=("text",)),
        Action("renumber", joining.renumber, key="#", phases=BETWEEN_FIGHTS),
        any_time("set", None, args=("targets",), any_keys=True),
        any_time("add", None, args=("name",), options={"file": ""}, any_keys=True),
        any_time("keep", None, key="K", args=("targets",)),
        any_time("rule", None, any_keys=True),
        any_time("amend", None, key="M", options={counter.key: ""} if counter else {}, any_keys=True),
        any_time("reverse", None, args=("entry",)),
        any_time("undo", None, key="u ctrl+z"),
        any_time("redo", None, key="U ctrl+y"),
    ]
