"""Super points, being out of play (完全行動不能), the return (復帰) and death (完全なる「死」)."""

from msgspec.structs import replace

from tracker.engine import limits
from tracker.engine.actions import ANY_TIME, Action
from tracker.engine.events import remark
from tracker.engine.message import Message, Refusal, because, say
from tracker.engine.questions import Choice, Number, Resolution, Target, Text, options
from tracker.rules.personal.sheet import Person, PersonalFight
from tracker.rules.personal.wounds import set_hp, settle, untouchable

MEANS = options("means", ("points", "campaign"))


def _dead(person: Person) -> Message | None:
    return untouchable(person) if person.has("dead") else None


def _not_out(person: Person) -> Message | None:
    return _dead(person) or (None if person.has("out") else because("not-out", name=person.name))


def _no_points(person: Person) -> Message | None:
    return None if person.sp else because("too-few-points", name=person.name, has=0, n=1)


def _less(person: Person, points: int) -> Person:
    if points > person.sp:
        raise Refusal("too-few-points", name=person.name, has=person.sp, n=points, remedy="give")
    return replace(person, sp=person.sp - points)


def give(fight: PersonalFight) -> Resolution[PersonalFight]:
    giver = yield Target(key="from", fight=fight, bar=lambda c: _dead(c) or _no_points(c))
    taker = yield Target(key="to", fight=fight, bar=lambda c: because("self") if c is giver else _dead(c))
    points = yield Number(key="amount", least=1, most=limits.NUMBER - taker.sp, default=1)
    return fight.put(_less(giver, points), replace(taker, sp=taker.sp + points))


def spend(fight: PersonalFight) -> Resolution[PersonalFight]:
    person = yield Target(key="target", fight=fight, bar=lambda c: untouchable(c) or _no_points(c))
    person = _less(person, (yield Number(key="amount", least=1, default=1)))
    if note := (yield Text(key="note", optional=True)):
        yield remark("note", text=note)
    return fight.put(person)


def guide_price(person: Person) -> int:
    """The suggested cost of a return: 1 point above −10 HP, else 2. The GM raises it to 3 for a certain death."""
    return 1 if person.hp_now > -10 else 2


def revive(fight: PersonalFight) -> Resolution[PersonalFight]:
    """Ruling: they return with 1 HP, or what they had if that is more."""
    person = yield Target(key="target", fight=fight, bar=_not_out)
    if (yield Choice(key="by", options=MEANS, default="points", declared=True)) == "campaign":
        if person.out_on_night == fight.night:
            raise Refusal("same-night", name=person.name, remedy="adjourn")
        yield remark("with", what=say("means.campaign"))
    else:
        about = say("about.price", name=person.name, has=person.sp, n=guide_price(person))
        person = _less(person, (yield Number(key="cost", most=3, default=guide_price(person), about=about)))
    if story := (yield Text(key="note", optional=True, about=say("about.story", name=person.name))):
        yield remark("note", text=story)
    return set_hp(fight, replace(person.unmark("out"), out_on_night=None), max(1, person.hp_now))


def die(fight: PersonalFight) -> Resolution[PersonalFight]:
    person = yield Target(key="target", fight=fight, bar=_not_out)
    return settle(fight, person, person.unmark("out").mark("dead"))


def adjourn(fight: PersonalFight) -> PersonalFight:
    return replace(fight, night=fight.night + 1)


def _anyone_has_points(fight: PersonalFight) -> bool:
    return any(person.sp for person in fight.combatants.values())


def _anyone_out(fight: PersonalFight) -> bool:
    return any(person.has("out") for person in fight.combatants.values())


ACTIONS = [
    Action(
        "spend",
        spend,
        key="$",
        args=("target", "amount"),
        options={"note": ""},
        phases=ANY_TIME,
        shown=_anyone_has_points,
        optional_args=("amount",),
    ),
    Action(
        "give",
        give,
        seen_between_fights=True,
        seen_only_by_effect=True,
        key="G",
        args=("from", "to", "amount"),
        phases=ANY_TIME,
        shown=_anyone_has_points,
        optional_args=("amount",),
    ),
    Action("revive", revive, args=("target",), options={"by": "b", "cost": "", "note": ""}, phases=ANY_TIME),
    Action("die", die, args=("target",), phases=ANY_TIME),
    Action("adjourn", adjourn, key="J", phases=ANY_TIME, shown=_anyone_out),
]
