"""The manoeuvre that an attack belongs to: plain, all-out (全力攻撃), or on the move."""

from collections.abc import Generator
from functools import lru_cache
from math import ceil
from typing import Any

from msgspec.structs import replace

from tracker.engine.events import remark
from tracker.engine.message import Message, Refusal, because, say
from tracker.engine.questions import Choice, Option, Step, Text
from tracker.engine.trials import Modifier
from tracker.rules.common.positions import go
from tracker.rules.gurps.attacks.means import ONLY_IN_MELEE, Means
from tracker.rules.gurps.attacks.strike import with_further_attacks
from tracker.rules.gurps.movement import move_bar, moved
from tracker.rules.gurps.sheet import GurpsFight

PLAIN, MOVING = "plain", "moving"
ALL_OUT = ("determined", "strong", "double")
HIGHEST_ON_THE_MOVE = 9
LABELS = {style: say(f"style.{style}") for style in (PLAIN, *ALL_OUT, MOVING)}
_STAYS = Text(key="to", optional=True, declared=True, barred=because("attack-in-place"))
_LATER = because("second-is-plain")


def _question(shot: bool, later: bool, cannot_move: Message | None) -> Choice:
    def bar(style: str) -> Message | None:
        if shot and style in ("strong", "double"):
            return ONLY_IN_MELEE
        if later and style != PLAIN:
            return _LATER
        return cannot_move if style == MOVING else None

    options = [Option(style, label, barred=bar(style)) for style, label in LABELS.items()]
    return Choice(key="style", options=options, default=PLAIN, declared=True)


@lru_cache(maxsize=4)
def _question_when_free(shot: bool, later: bool) -> Choice:
    return _question(shot, later, None)


def choose_style(fight: GurpsFight, means: Means) -> Generator[Step, Any, tuple[GurpsFight, str]]:
    """The fight once the attacker has moved and is committed, and the style whose bonus this attack has."""
    actor, later = fight.actor, fight.using_extra
    cannot_move = None if fight.overruled else move_bar(fight, actor) or (None if fight.sub else because("sub-spent"))
    style = (
        yield _question(means.ranged, later, cannot_move) if cannot_move else _question_when_free(means.ranged, later)
    )
    if style == PLAIN:
        yield _STAYS
        return with_further_attacks(fight), (later and actor.all_out_style) or PLAIN

    yield remark("with", what=LABELS[style])
    if style == MOVING:
        actor = yield from go(fight, replace(actor, attacked_on_the_move=True, aim=None), actor.metres)
        return _using_the_step(moved(fight, actor)), style
    charged = yield from go(fight, actor, ceil(actor.metres / 2), declared=True)
    if charged.at != actor.at:
        if cannot_move:
            raise Refusal(cannot_move)
        fight = _using_the_step(moved(fight, charged))
    return all_out(fight, style), style


def _using_the_step(fight: GurpsFight) -> GurpsFight:
    return fight if fight.overruled else replace(fight, sub=0)


def all_out(fight: GurpsFight, style: str) -> GurpsFight:
    fight = fight.put(replace(fight.actor.mark("all-out"), all_out_style=style))
    return with_further_attacks(fight, 1 if style == "double" else 0)


def to_hit(style: str, means: Means) -> Modifier:
    if means.weapon and means.ranged:
        return Modifier(f"style.{style}", {"determined": 1, MOVING: min(-2, means.weapon.bulk)}.get(style, 0))
    return Modifier(f"style.{style}", {"determined": 4, MOVING: -4}.get(style, 0))


def strong_bonus(dice: int) -> int:
    return max(2, dice)
