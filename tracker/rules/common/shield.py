"""Where a shield bash (盾による攻撃) can land: the front, and the side of the shield's hand."""

from collections.abc import Generator
from typing import Any

from tracker.engine.message import Refusal, say
from tracker.engine.questions import Choice, Step, options
from tracker.engine.squares import ARCS, arc
from tracker.rules.common.positions import need_reach
from tracker.rules.common.sheet import AnyFighter, AnyScene, Shield

ARC_OPTIONS = options("arc", ARCS)


def need_shield(actor: AnyFighter) -> Shield:
    if actor.shield is None:
        raise Refusal("no-shield", name=actor.name)
    return actor.shield


def need_arc(fight: AnyScene, target: AnyFighter) -> Generator[Step, Any, None]:
    actor = fight.actor
    need_reach(fight, actor, target)
    if actor.at and target.at:
        where = arc(actor.at, actor.facing, target.at)
    else:
        where = yield Choice(key="arc", options=ARC_OPTIONS, default="front", declared=True)
    if where not in ("front", need_shield(actor).hand):
        fight.bar("out-of-arc", name=target.name, arc=say(f"arc.{where}"))
