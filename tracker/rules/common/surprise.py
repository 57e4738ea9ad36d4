"""Surprise (不意打ち): one mechanism, to which a ruleset supplies the leader's speed and the recovery roll."""

from collections.abc import Callable, Generator
from functools import partial
from typing import Any

from msgspec.structs import replace

from tracker.engine import turns
from tracker.engine.actions import ASK, BETWEEN_FIGHTS, Action, Shortcut
from tracker.engine.dice import d6
from tracker.engine.events import remark
from tracker.engine.message import Message, Refusal, because, say
from tracker.engine.questions import Choice, Resolution, Step, Target, options
from tracker.engine.ruleset import AnyRuleset, Condition, Lasts
from tracker.engine.state import PARTY
from tracker.engine.trials import Modifier, Trial, amount, total
from tracker.engine.words import slug
from tracker.rules.common.sheet import COMBAT_REFLEXES, AnyFighter, AnyScene, S, Surprise

CONDITIONS = dict.fromkeys(("frozen", "dazed", "startled"), Condition(Lasts.FIGHT, stuns=True))
KINDS = options("surprise", ("total", "partial", "none"))

Speed = Callable[[Any], Modifier]
Barred = Callable[[Any], Message | None]
OwnLead = Callable[[Any], Generator[Step, Any, list[str]] | None]
"""A ruleset's own way to find the sides that win a partial surprise, or None to use the one here.

Under it, combat reflexes do not spare the losers.
"""


def start(rules: AnyRuleset, speed: Speed, barred: Barred, own_lead: OwnLead, fight: S) -> Resolution[S]:
    if not fight.combatants:
        raise Refusal("nobody-here", remedy="add")
    kind = yield Choice(key="surprise", options=KINDS, default="none", declared=True, barred=barred(fight))
    if kind == "none":
        return (yield from turns.start(rules, fight))
    if fight.decided:
        raise Refusal("surprise-one-side")

    if kind == "total":
        sides = fight.standing_sides
        jump = [(yield Choice(key="by", options=options("side", sides), default=PARTY if PARTY in sides else sides[0]))]
    spared = {c.id for c in (yield Target(key="except", fight=fight, several=True, optional=True, minor=True)) or ()}
    own = own_lead(fight) if kind == "partial" else None
    if kind == "total":
        freeze = max(0, int((yield amount("freeze", None, d6(1)))))
    else:
        freeze, jump = 0, (yield from own or _leaders_roll(speed, fight))
    if len(jump) == len(fight.standing_sides):
        yield remark("no-surprise")
        return (yield from turns.start(rules, fight))

    yield remark("jump", sides=tuple(say(f"side.{side}") for side in jump))
    caught = [c for c in fight.combatants.values() if c.fighting and not (c.side in jump or c.id in spared)]
    fight = fight.put(*(c.mark("dazed") if own else _surprised(c, kind) for c in caught))
    return (yield from turns.start(rules, replace(fight, surprise=Surprise(kind=kind, freeze=freeze)), first=jump))


def _surprised(combatant: AnyFighter, kind: str) -> AnyFighter:
    if COMBAT_REFLEXES in combatant.traits:
        return combatant.mark("startled") if kind == "total" else combatant
    return combatant.mark("frozen" if kind == "total" else "dazed")


def tactics_bonus(combatant: AnyFighter) -> Modifier:
    tactics = combatant.skill("tactics")
    return Modifier("skill.tactics", 0 if tactics is None else 2 if tactics >= 20 else 1, True)


def _initiative(speed: Speed, combatant: AnyFighter) -> list[Modifier]:
    reflexes = Modifier(f"trait.{COMBAT_REFLEXES}", 6 if COMBAT_REFLEXES in combatant.traits else 0, True)
    return [speed(combatant), reflexes, tactics_bonus(combatant)]


def able_on(fight: AnyScene, side: str) -> list[Any]:
    return [c for c in fight.combatants.values() if c.side == side and c.fighting]


def leader_of(fight: AnyScene, side: str, merit: Callable[[Any], Any]) -> Generator[Step, Any, tuple[Any, Modifier]]:
    """Who rolls for a side: its best leader, or else a stand-in, with the penalty for that."""
    able = able_on(fight, side)
    leaders = [c for c in able if c.leader]
    best = max(leaders or able, key=merit)
    roller = best if leaders else (yield _stand_in(fight, side, best))
    return roller, Modifier("modifier.stand-in", 0 if leaders else -2)


def lead_roll(side: str, roller: AnyFighter, *modifiers: Modifier) -> Trial:
    return amount(f"lead.{slug(side)}", roller.id, d6(1), *modifiers)


def winners(totals: dict[str, float]) -> list[str]:
    """Ruling: all that tie for highest win."""
    return [side for side, score in totals.items() if score == max(totals.values())]


def _leaders_roll(speed: Speed, fight: AnyScene) -> Generator[Step, Any, list[str]]:
    """The sides that win the initiative and so are not surprised."""
    totals = {}
    for side in fight.standing_sides:
        roller, stand_in = yield from leader_of(fight, side, lambda c: total(_initiative(speed, c)))
        totals[side] = yield lead_roll(side, roller, *_initiative(speed, roller), stand_in)
    return winners(totals)


def _stand_in(fight: AnyScene, side: str, best: AnyFighter) -> Target:
    def bar(combatant: AnyFighter) -> Message | None:
        able = combatant.side == side and combatant.fighting
        return None if able else because("not-stand-in", name=combatant.name, side=say(f"side.{side}"))

    about = say("about.stand-in", side=say(f"side.{side}"))
    return Target(
        key=f"rep.{slug(side)}", fight=fight, bar=bar, default=best, likely=lambda: best.id, about=about, minor=True
    )


def thaw(fight: S) -> S:
    """Called as a round starts. When the freeze is over, each frozen combatant who is not down becomes dazed."""
    surprise = fight.surprise
    if surprise is None or surprise.kind != "total" or fight.round != surprise.freeze + 1:
        return fight
    thawed = (c.unmark("frozen") for c in fight.combatants.values() if c.has("frozen"))
    return fight.put(*(c if c.incapacitated else c.mark("dazed") for c in thawed))


def _loses_turn(fight: AnyScene, combatant: AnyFighter) -> bool:
    first_round_of_partial = fight.surprise is not None and fight.surprise.kind == "partial" and fight.round == 1
    return "frozen" in combatant.marks or (first_round_of_partial and "dazed" in combatant.marks)


def skips_turn(fight: AnyScene, combatant: AnyFighter) -> bool:
    return combatant.incapacitated or (bool(combatant.marks) and _loses_turn(fight, combatant))


def is_surprised(combatant: AnyFighter) -> bool:
    return combatant.has("dazed", "startled")


def defence_penalty(combatant: AnyFighter) -> Modifier:
    """Ruling: being startled gives no penalty to defence."""
    marks = combatant.marks
    if "frozen" in marks:
        return Modifier("condition.frozen", -4)
    return Modifier("condition.dazed", -4 if "dazed" in marks else 0)


def recovery_modifiers(fight: AnyScene, combatant: AnyFighter) -> list[Modifier]:
    """Ruling: after a partial surprise the first roll, in round 2, is at +1."""
    partial_surprise = fight.surprise is not None and fight.surprise.kind == "partial"
    return [
        Modifier(f"trait.{COMBAT_REFLEXES}", 6 if COMBAT_REFLEXES in combatant.traits else 0, True),
        Modifier("modifier.rounds-gone", fight.round - 1 if partial_surprise else 0),
    ]


def recovered(fight: S) -> S:
    return fight.put(fight.actor.unmark("dazed", "startled"))


def bar_until_recovered(fight: AnyScene, verb: str, marks: tuple[str, ...] = ("dazed", "startled")) -> None:
    """Someone in one of these conditions may only roll to recover, and must before the turn can end."""
    actor = fight.actor
    if verb != "recover" and actor.has(*marks) and (fight.main or verb != "end"):
        condition = say(f"condition.{next(filter(actor.has, marks))}")
        if fight.main:
            fight.bar("recover-first", name=actor.name, condition=condition, remedy="recover")
        else:
            fight.bar("turn-lost", name=actor.name, remedy="end")


def start_action(
    rules: AnyRuleset, speed: Speed, barred: Barred = lambda _: None, own_lead: OwnLead = lambda _: None
) -> Action:
    return Action(
        "start",
        partial(start, rules, speed, barred, own_lead),
        key="enter",
        options={"surprise": "", "by": "", "except": ""},
        rolls=("freeze", "lead"),
        further_keys=lambda fight: [f"{key}.{slug(side)}" for key in ("lead", "rep") for side in fight.sides],
        phases=BETWEEN_FIGHTS,
        shortcuts=(Shortcut("surprise", "V", {"surprise": ASK}, shown=lambda fight: not barred(fight)),),
    )
