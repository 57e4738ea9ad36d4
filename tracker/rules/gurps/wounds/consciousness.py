"""Recovering from stun and surprise, and staying conscious at 0 HP or less."""

from collections.abc import Generator
from typing import Any

from msgspec.structs import replace

from tracker.engine import turns
from tracker.engine.actions import Action, Cost
from tracker.engine.events import FAILED
from tracker.engine.message import Refusal
from tracker.engine.questions import Resolution, Step
from tracker.engine.trials import Modifier, Trial
from tracker.rules.common import surprise
from tracker.rules.common.sheet import value
from tracker.rules.gurps.sheet import Character, GurpsFight
from tracker.rules.gurps.success_rolls import success_roll
from tracker.rules.gurps.wounds.injury import settle, trait_bonus

MUST_RECOVER = ("dazed", "startled", "stunned")


def _check(name: str, character: Character, *modifiers: Modifier) -> Trial:
    """Its roll is typed as `check`, and the log calls it by what it is for."""
    return replace(success_roll("check", character, *modifiers), name=name)


def recover(fight: GurpsFight) -> Resolution[GurpsFight]:
    """Roll IQ to recover from surprise, or else HT to recover from stun. Only a successful IQ roll keeps the turn."""
    actor = fight.actor
    if not actor.has(*MUST_RECOVER):
        raise Refusal("nothing-to-recover", name=actor.name)
    if not fight.main:
        fight.bar("turn-lost", name=actor.name, remedy="end")
    if surprise.is_surprised(actor):
        if (yield _check("recovery", actor, value(actor, "iq"), *surprise.recovery_modifiers(fight, actor))):
            return surprise.recovered(fight)
    elif (yield _check("recovery", actor, value(actor, "ht"))):
        return turns.lose_turn(fight.put(replace(actor.unmark("stunned"), shaken=True)))
    yield FAILED
    return turns.lose_turn(fight)


def is_failing(character: Character) -> bool:
    """Whether they are at 0 HP or less, and have not yet rolled in this turn to stay conscious."""
    return character.hp_now <= 0 and not character.endured and not character.incapacitated


def must_endure(fight: GurpsFight) -> bool:
    """An interruption is no turn of one's own, and calls for no roll."""
    return is_failing(fight.actor) and fight.actor.id == fight.turn_owner


def stay_conscious(fight: GurpsFight, character: Character) -> Generator[Step, Any, tuple[GurpsFight, bool]]:
    """The roll is at −1 for each whole multiple of their HP that they are below 0."""
    multiples = -character.hp_now // character.hp
    below_zero = Modifier("modifier.below-zero", -multiples)
    health = value(character, "ht"), trait_bonus(character, "hard-to-subdue")
    rolled = replace(character, owes_endure=False)
    if (yield _check("consciousness", character, *health, below_zero)):
        return fight.put(rolled), True
    return settle(fight, character, rolled.mark("unconscious")), False


def endure(fight: GurpsFight) -> Resolution[GurpsFight]:
    if not must_endure(fight):
        raise Refusal("nothing-to-endure", name=fight.actor.name)
    if not (fight.main or fight.sub or fight.extra):
        fight.bar("turn-lost", name=fight.actor.name, remedy="end")
    fight, conscious = yield from stay_conscious(fight, fight.actor)
    if conscious:
        return fight.put(replace(fight.actor, endured=True))
    yield FAILED
    return fight


ACTIONS = [
    Action("recover", recover, Cost.FREE, "v", rolls=("check",), shown=lambda fight: fight.actor.has(*MUST_RECOVER)),
    Action("endure", endure, Cost.FREE, "e", rolls=("check",), shown=must_endure),
]
