"""Grappling (組み付き): the throw, the choke, the pin, and getting out of them."""

from collections.abc import Generator
from typing import Any

from msgspec.structs import replace

from tracker.engine.actions import Action, Cost
from tracker.engine.events import FAILED, remark
from tracker.engine.message import Message, Refusal, because, say
from tracker.engine.questions import Choice, Option, Resolution, Step
from tracker.rules.common.positions import need_reach
from tracker.rules.common.sheet import value
from tracker.rules.common.targets import aimed_at, incapacitated, opponent
from tracker.rules.personal.attacks.blows import HIT_ROLLS, Hit, damage_value, deal_damage, hit_roll
from tracker.rules.personal.checks import skill, strength_contest
from tracker.rules.personal.sheet import Hold, Person, PersonalFight
from tracker.rules.personal.wounds import LOST_BY_MOVING, let_go

LEADS_TO = {"judo": ("throw", "choke"), "karate": ("pin",), "brawl": ("pin",)}
"""In the order that breaks a tie between skills. The first of each is its default."""

WHILE_HOLDING = ("hold", "release")
WHILE_HELD = ("escape",)


def grapple(fight: PersonalFight) -> Resolution[PersonalFight]:
    actor = fight.actor
    if reason := incapacitated(actor):
        raise Refusal(reason)  # Even with `!`, since the hold would end as it began.

    def entangled(target: Person) -> Message | None:
        return because("in-a-hold", name=target.name) if fight.hold_of(target) else None

    target = yield opponent(fight, incapacitated, entangled)
    need_reach(fight, actor, target)
    style, then = yield from _technique(actor)
    yield remark("with", what=say(f"then.{then}"))

    fight = fight.put(aimed_at(actor, target))
    if (yield from hit_roll(fight, target, [value(actor, "hit"), skill(actor, style)])) is Hit.MISS:
        return fight
    if then == "pin":
        return _take_hold(fight, Hold(holder=actor.id, held=target.id, kind="pin"))
    if not (yield strength_contest(fight, actor, target)):
        yield FAILED
        return fight
    if then == "throw":
        return (yield from throw(fight, target))
    return (yield from choke(_take_hold(fight, Hold(holder=actor.id, held=target.id, kind="choke")), target))


def _technique(actor: Person) -> Generator[Step, Any, tuple[str, str]]:
    """The skill and what it leads to. Judo counts only at a level of 1 or more."""
    no_judo = because("no-judo", name=actor.name) if actor.level("judo") < 1 else None
    known = [name for name in LEADS_TO if name != "judo" or not no_judo]
    skills = [Option(name, say(f"skill.{name}"), barred=None if name in known else no_judo) for name in LEADS_TO]
    chosen = yield Choice(key="skill", options=skills, optional=True, declared=True)
    usable = [chosen] if chosen else known

    def option(then: str) -> Option:
        possible = any(then in LEADS_TO[name] for name in usable)
        wrong_skill = because("skill-leads", skill=say(f"skill.{usable[0]}"), then=say(f"then.{then}"))
        return Option(then, say(f"then.{then}"), barred=None if possible else wrong_skill if chosen else no_judo)

    default = LEADS_TO[max(usable, key=actor.level)][0]
    then = yield Choice(key="then", options=[*map(option, ("throw", "choke", "pin"))], default=default, declared=True)
    return max((name for name in usable if then in LEADS_TO[name]), key=actor.level), then


def throw(fight: PersonalFight, target: Person) -> Resolution[PersonalFight]:
    """Bare-hand damage that ignores defence, and the target is on the ground."""
    fight = fight.put(target.unmark(*LOST_BY_MOVING).mark("prone"))
    return (yield from deal_damage(fight, target, [damage_value(fight.actor, None)], type=None))


def choke(fight: PersonalFight, target: Person) -> Resolution[PersonalFight]:
    """Bare-hand damage, against which defence counts."""
    return (yield from deal_damage(fight, target, [damage_value(fight.actor, None)], type="impact"))


def _take_hold(fight: PersonalFight, hold: Hold) -> PersonalFight:
    """Ruling: both the holder and the held lose their cover and brace."""
    fight = let_go(fight, hold.holder)
    fight = fight.put(*(fight.combatants[id].unmark(*LOST_BY_MOVING) for id in (hold.holder, hold.held)))
    return replace(fight, holds=(*fight.holds, hold))


def holding(fight: PersonalFight) -> Hold | None:
    return next((hold for hold in fight.holds if hold.holder == fight.active), None)


def held(fight: PersonalFight) -> Hold | None:
    return next((hold for hold in fight.holds if hold.held == fight.active), None)


def hold(fight: PersonalFight) -> Resolution[PersonalFight]:
    """A choke does its damage again. A pin just goes on."""
    if not (grip := holding(fight)):
        raise Refusal("holds-nobody", name=fight.actor.name)
    yield remark("on", grip.held)
    if grip.kind == "choke":
        fight = yield from choke(fight, fight.combatants[grip.held])
    return fight


def release(fight: PersonalFight) -> PersonalFight:
    if not holding(fight):
        raise Refusal("holds-nobody", name=fight.actor.name)
    return let_go(fight, fight.actor.id)


def escape(fight: PersonalFight) -> Resolution[PersonalFight]:
    if not (grip := held(fight)):
        raise Refusal("not-held", name=fight.actor.name)
    if (yield strength_contest(fight, fight.actor, fight.combatants[grip.holder])):
        return let_go(fight, grip.held)
    yield FAILED
    return fight


def bar_while_entangled(fight: PersonalFight, verb: str) -> None:
    """Ruling: in a hold, neither can do anything else. A choker must `hold` or `release` before ending the turn."""
    if not fight.holds or verb in ("recover", "delay"):
        return
    name = fight.actor.name
    if grip := holding(fight):
        if verb == "end" and grip.kind == "choke" and fight.main:
            fight.bar("hold-or-release", name=name, remedy="hold")
        elif verb not in (*WHILE_HOLDING, "end"):
            fight.bar("holding-on", name=name, remedy="release")
    elif held(fight) and verb not in (*WHILE_HELD, "end"):
        fight.bar("held", name=name, remedy="escape")


ACTIONS = [
    Action(
        "grapple",
        grapple,
        Cost.MAIN,
        "g",
        args=("target",),
        options={"then": "t", "skill": "s"},
        rolls=(*HIT_ROLLS, "might", "resist", "damage"),
    ),
    Action("escape", escape, Cost.MAIN, "e", rolls=("might", "resist"), shown=held),
    Action("hold", hold, Cost.MAIN, "h", rolls=("damage",), shown=holding),
    Action("release", release, Cost.FREE, "l", shown=holding),
]
