"""Injury: shock, death, major wounds, stun and staying conscious. Every change of HP goes through `settle`."""

from msgspec.structs import replace

from tracker.engine import turns
from tracker.engine.actions import Action, Cost
from tracker.engine.events import FAILED
from tracker.engine.message import Message, Refusal, because, say
from tracker.engine.questions import Resolution
from tracker.engine.state import Phase
from tracker.engine.trials import Modifier
from tracker.rules.common import surprise
from tracker.rules.common.sheet import value
from tracker.rules.common.table import at_hp
from tracker.rules.common.weapons import let_fall
from tracker.rules.gurps.sheet import GRAVEST_FIRST, HIGH_PAIN_THRESHOLD, Character, GurpsFight
from tracker.rules.gurps.success_rolls import Graded, Result, success_roll

CERTAIN_DEATH = 5
"""A character dies without a roll at −5 times their maximum HP."""
INJURY_ROLLS = ("death", "knockdown")
MUST_RECOVER = ("dazed", "startled", "stunned")


def shock_from(character: Character) -> int:
    """−1 for each HP lost since the last turn, or for each tenth of a maximum of 20 or more; at most −4."""
    if not character.hp_lost or HIGH_PAIN_THRESHOLD in character.traits:
        return 0
    return min(4, character.hp_lost // max(1, character.hp // 10))


def conditions(fight: GurpsFight, character: Character) -> list[str]:
    gravest = next(filter(character.has, GRAVEST_FIRST), None)
    found = [mark for mark in character.marks if mark == gravest or mark not in GRAVEST_FIRST]
    if character.reeling:
        found.append("reeling")
    if character.shock or shock_from(character):
        found.append("shock")
    return found


def untouchable(character: Character) -> Message | None:
    return because("is", name=character.name, condition=say("condition.dead")) if character.has("dead") else None


def settle(fight: GurpsFight, before: Character, after: Character) -> GurpsFight:
    if before.hp_now <= 0 < after.hp_now:
        after = after.unmark("unconscious")
    if after.hp_now <= -CERTAIN_DEATH * after.hp:
        after = after.mark("dead")
    if not after.incapacitated:
        return fight.put(after)
    after = replace(after.unmark("all-out", "defending", "stunned"), shock=0, hp_lost=0, aim=None)
    return fight.put(after) if before.incapacitated else let_fall(fight, after.mark("prone"))


def injure(fight: GurpsFight, target: Character, injury: int) -> Resolution[GurpsFight]:
    if not injury:
        return fight
    hp_lost = target.hp_lost + injury if fight.phase is Phase.FIGHT else 0
    hurt: Character = replace(at_hp(target, target.hp_now - injury), hp_lost=hp_lost, aim=None)
    if hurt.hp_now <= -CERTAIN_DEATH * hurt.hp:
        return settle(fight, target, hurt)

    reached = [n for n in range(1, CERTAIN_DEATH) if hurt.hp_now <= -n * hurt.hp < target.hp_now]
    for _ in reached:
        result = yield success_roll("death", hurt, value(hurt, "ht"), judge=Graded(bad_from=3))
        if result is Result.BAD_FAILURE:
            return settle(fight, target, hurt.mark("dead"))
        if result is Result.FAILURE:
            hurt = hurt.mark("mortally-wounded")

    if 2 * injury > hurt.hp and not hurt.incapacitated:
        stoic = Modifier(f"trait.{HIGH_PAIN_THRESHOLD}", 3 if HIGH_PAIN_THRESHOLD in hurt.traits else 0, True)
        result = yield success_roll(
            "knockdown", hurt, value(hurt, "ht"), stoic, judge=Graded(bad_from=5, critical=True)
        )
        if result is Result.BAD_FAILURE:
            hurt = hurt.mark("unconscious")
        elif result is Result.FAILURE:
            return let_fall(fight, hurt.mark("stunned", "prone"))
    return settle(fight, target, hurt)


def recover(fight: GurpsFight) -> Resolution[GurpsFight]:
    """Roll IQ to recover from surprise, or else HT to recover from stun. Only a successful IQ roll keeps the turn."""
    actor = fight.actor
    if not actor.has(*MUST_RECOVER):
        raise Refusal("nothing-to-recover", name=actor.name)
    if not fight.main:
        fight.bar("turn-lost", name=actor.name, remedy="end")
    if surprise.is_surprised(actor):
        if (yield success_roll("check", actor, value(actor, "iq"), *surprise.recovery_modifiers(fight, actor))):
            return surprise.recovered(fight)
    elif (yield success_roll("check", actor, value(actor, "ht"))):
        return turns.lose_turn(fight.put(actor.unmark("stunned")))
    yield FAILED
    return turns.lose_turn(fight)


def must_endure(fight: GurpsFight) -> bool:
    actor = fight.actor
    return actor.hp_now <= 0 and not actor.endured and not actor.incapacitated


def endure(fight: GurpsFight) -> Resolution[GurpsFight]:
    actor = fight.actor
    if not must_endure(fight):
        raise Refusal("nothing-to-endure", name=actor.name)
    if not (fight.main or fight.sub):
        fight.bar("turn-lost", name=actor.name, remedy="end")
    below_zero = Modifier("modifier.below-zero", -(-actor.hp_now // actor.hp))
    if (yield success_roll("check", actor, value(actor, "ht"), below_zero)):
        return fight.put(replace(actor, endured=True))
    yield FAILED
    return settle(fight, actor, actor.mark("unconscious"))


def bar_until_able(fight: GurpsFight, verb: str) -> None:
    surprise.bar_until_recovered(fight, verb, MUST_RECOVER)
    if must_endure(fight) and verb not in ("endure", "recover", "end"):
        fight.bar("endure-first", name=fight.actor.name, remedy="endure")


ACTIONS = [
    Action("recover", recover, Cost.FREE, "v", rolls=("check",), shown=lambda fight: fight.actor.has(*MUST_RECOVER)),
    Action("endure", endure, Cost.FREE, "e", rolls=("check",), shown=must_endure),
]
