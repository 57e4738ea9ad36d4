"""Asking whom an action is aimed at."""

from collections.abc import Callable

from msgspec.structs import replace

from tracker.engine.message import Message, because
from tracker.engine.questions import Target
from tracker.engine.state import SURRENDERED, AnyCombatant, AnyFight, C, Fight
from tracker.rules.common.positions import turned_to

Bar = Callable[[C], Message | None]


def foes_of(fight: Fight[C], actor: C) -> list[C]:
    return [c for c in fight.combatants.values() if c.is_foe_of(actor)]


def helpers_of(fight: Fight[C], patient: C) -> list[C]:
    """Those on the patient's side who could give aid, the patient included."""
    return [c for c in fight.combatants.values() if c.side == patient.side and not (c.incapacitated or c.offstage)]


def opponent(fight: Fight[C], *bars: Bar[C]) -> Target:
    """Ask for any target except the actor and those that `bars` exclude.

    It starts on the last target, or else on the first standing foe.
    """
    actor = fight.actor

    def bar(target: C) -> Message | None:
        if target.id == actor.id:
            return because("self")
        for each in bars:
            if reason := each(target):
                return reason
        return None

    def likely() -> str | None:
        last = fight.combatants.get(actor.last_target or "")
        standing = [last] if last and not (last.incapacitated or last.offstage or last.has(SURRENDERED)) else []
        return next((c.id for c in standing + foes_of(fight, actor) if not bar(c)), None)

    return Target(key="target", fight=fight, bar=bar, likely=likely)


def aimed_at(actor: C, target: AnyCombatant, *, turn: bool = True) -> C:
    """The attacker, turned to its target and remembering it."""
    actor = actor if actor.last_target == target.id else replace(actor, last_target=target.id)
    return turned_to(actor, target) if turn else actor


def incapacitated(target: AnyCombatant) -> Message | None:
    return because("incapacitated", name=target.name) if target.incapacitated else None


def disarmable(target: AnyCombatant) -> Message | None:
    if target.weapon is None:
        return because("holds-nothing", name=target.name)
    return because("natural", weapon=target.weapon.name) if target.weapon.fixed else None


def any_foe_armed(fight: AnyFight) -> bool:
    return any(not disarmable(foe) for foe in foes_of(fight, fight.actor))
