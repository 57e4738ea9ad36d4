"""The GM's own commands, which cost no action and work in any phase, and the commands that move the turn on."""

from collections.abc import Callable, Generator
from functools import partial
from typing import Any

from msgspec.structs import replace

from tracker.engine import effects, limits, turns
from tracker.engine.actions import ANY_TIME, BETWEEN_FIGHTS, Action, Cost
from tracker.engine.events import FAILED, remark
from tracker.engine.house.formulas import read_free_roll
from tracker.engine.message import Message, Refusal, because, say
from tracker.engine.questions import Amount, Choice, Number, Option, Resolution, Step, Target, Text, options
from tracker.engine.rolls import for_each_target
from tracker.engine.ruleset import AnyRuleset, Lasts
from tracker.engine.sheets import joining
from tracker.engine.state import OFFSTAGE, AnyCombatant, AnyFight, F
from tracker.rules.common import downtime
from tracker.rules.common.house import abilities, checks, counters, stage, volley, waiting

UNTYPED = "none"


Hurt = Callable[[Any, Any, int, str | None], Resolution[Any]]
"""Like `Ruleset.hurt`."""
AskMore = Callable[[list[Any], str | None], Generator[Step, Any, Hurt]]
"""Given the targets and the type, it asks a ruleset's own options of `damage`, and says how each target is hurt."""


def damage(rules: AnyRuleset, fight: F, ask_more: AskMore | None = None) -> Resolution[F]:
    amount = yield Amount(key="amount")
    targets = yield Target(key="targets", fight=fight, bar=rules.untouchable, several=True)
    types = options("type", (UNTYPED, *rules.damage_types))
    chosen = yield Choice(key="type", options=types, default=UNTYPED, declared=True)
    type = None if chosen == UNTYPED else chosen
    deal = (yield from ask_more(targets, type)) if ask_more else rules.hurt
    points = yield from effects.rolled("damage", None, amount)
    yield remark("typed-amount", n=points, type=say(f"type.{type}")) if type else remark("amount", n=points)

    def hurt(fight: F, target: AnyCombatant) -> Resolution[F]:
        return deal(fight, target, points, type)

    return (yield from for_each_target(fight, targets, hurt))


def heal(rules: AnyRuleset, fight: F, restore: Callable[[F, Any, int], F] | None = None) -> Resolution[F]:
    """`restore` gives back something other than HP."""
    amount = yield Amount(key="amount")
    targets = yield Target(key="targets", fight=fight, bar=rules.untouchable, several=True)
    points = yield from effects.rolled("heal", None, amount)
    yield remark("amount", n=points)
    for target in targets:
        fight = (restore or rules.heal)(fight, fight.combatants[target.id], points)
    return fight


def at_hp(combatant: Any, hp: int) -> Any:
    return replace(combatant, hp_now=max(-limits.NUMBER, min(hp, combatant.hp)))


def with_hp(rules: AnyRuleset, fight: F, combatant: AnyCombatant, hp: int) -> F:
    changed: F = rules.settle(fight, combatant, at_hp(combatant, hp))
    return changed


def _mark_name(suggestions: list[str]) -> Text:
    offered = [Option(name, say(f"condition.{name}")) for name in suggestions]
    return Text(key="mark", longest=limits.NAME_LENGTH, suggestions=offered)


def _markable(rules: AnyRuleset, fight: AnyFight, text: str) -> str:
    name = effects.mark_named(rules, fight, text)
    if name in rules.conditions and rules.conditions[name].lasts is Lasts.DERIVED:
        remedy = {"remedy": "leave"} if name == OFFSTAGE else {}
        raise Refusal("derived", condition=say(f"condition.{name}"), **remedy)
    return name


def mark(rules: AnyRuleset, fight: F) -> Resolution[F]:
    targets = yield Target(key="targets", fight=fight, several=True)
    markable = [*fight.house.effects, *rules.lasting(Lasts.FIGHT, Lasts.TURN, Lasts.LIFTED)]
    text = yield _mark_name([m for m in markable if not any(rules.bar_mark(c, m) for c in targets)])
    name = _markable(rules, fight, text)
    rounds = yield Number(key="rounds", least=1, optional=True)
    for target in targets:
        if reason := rules.bar_mark(target, name):
            raise Refusal(reason)
        fight = effects.put_on(rules, fight, target.id, name, rounds)
    if rounds:
        yield remark("timed", condition=say(f"condition.{name}"), n=rounds)
    return fight


def unmark(rules: AnyRuleset, fight: F) -> Resolution[F]:
    def likely() -> str | None:
        return next((c.id for c in fight.combatants.values() if c.marks), None)

    targets = yield Target(key="targets", fight=fight, several=True, likely=likely)
    text = yield _mark_name(list(dict.fromkeys(mark for target in targets for mark in target.marks)))
    # A label can be spelt like a condition, if it is from a version that did not have that condition.
    marked = any(target.has(effects.as_marked(target, text)) for target in targets)
    name = text if marked else _markable(rules, fight, text)
    if not any(target.has(effects.as_marked(target, name)) for target in targets):
        raise Refusal("not-marked", names=tuple(c.name for c in targets), condition=say(f"condition.{name}"))
    for target in targets:
        fight = effects.lift(rules, fight, target.id, effects.as_marked(target, name))
    return fight


def remove(rules: AnyRuleset, fight: F) -> Resolution[F]:
    targets = yield Target(key="targets", fight=fight, several=True)
    return (yield from joining.remove(rules, fight, [target.id for target in targets]))


def roll(fight: F) -> Resolution[F]:
    formula, label = read_free_roll((yield Text(key="what")))
    if label:
        yield remark("with", what=label)
    total = int((yield formula.trial("dice", None))) if formula.fixed is None else formula.fixed
    yield remark("amount", n=total)
    if not formula.passes(total):
        yield FAILED
    return fight


def note(fight: F) -> Resolution[F]:
    yield remark("note", text=(yield Text(key="text")))
    return fight


def narrate(fight: F) -> Resolution[F]:
    yield remark("said", text=(yield Text(key="text")))
    return fight


def delay(rules: AnyRuleset, fight: F) -> Resolution[F]:
    if fight.paused:
        raise Refusal("delay-interrupting")
    if fight.extra or not rules.has_whole_turn(fight):
        raise Refusal("delay-spent")
    if not (later := fight.waiting):
        raise Refusal("nobody-waiting")

    def bar(target: AnyCombatant) -> Message | None:
        return None if target.id in later else because("not-waiting", name=target.name)

    target = yield Target(key="target", fight=fight, bar=bar, likely=lambda: later[0])
    return (yield from turns.delay(rules, fight, target.id))


def table_actions(rules: AnyRuleset) -> list[Action]:
    any_time, counter = partial(Action, phases=ANY_TIME), rules.amend_counter
    house = [
        *(action for part in (abilities, checks, counters, stage, volley, waiting) for action in part.actions(rules)),
        *downtime.actions(rules),
        any_time("say", narrate, key='"', args=("text",)),
        any_time("effect", None, args=("name",), any_keys=True),
        any_time("ability", None, args=("name",), any_keys=True),
        any_time("remind", None, args=("round", "note"), any_keys=True),
        any_time("forget", None, args=("name",), shown=lambda fight: fight.house),
    ]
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
            repeated_keys=("damage",),
        ),
        any_time(
            "heal", partial(heal, rules), key="+", args=("targets", "amount"), rolls=("heal",), repeated_keys=("heal",)
        ),
        any_time("mark", partial(mark, rules), key="t", args=("targets", "mark"), options={"rounds": ""}),
        any_time("unmark", partial(unmark, rules), key="T", args=("targets", "mark")),
        any_time("remove", partial(remove, rules), key="delete", args=("targets",), passes_turn=True),
        any_time("roll", roll, key="R", args=("what",), rolls=("dice",), repeated_keys=("dice",)),
        any_time("note", note, key="n", args=("text",)),
        Action("renumber", joining.renumber, key="#", phases=BETWEEN_FIGHTS),
        any_time("set", None, args=("targets",), any_keys=True),
        any_time("add", None, args=("name",), options={"file": ""}, any_keys=True),
        any_time("keep", None, key="K", args=("targets",), options={"effect": "", "ability": ""}),
        any_time("rule", None, any_keys=True),
        any_time("amend", None, key="M", options={counter.key: ""} if counter else {}, any_keys=True),
        any_time("reverse", None, args=("entry",)),
        any_time("undo", None, key="u ctrl+z"),
        any_time("redo", None, key="U ctrl+y"),
        *(replace(action, gives_way=True) for action in house),
    ]
