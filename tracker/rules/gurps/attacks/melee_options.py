"""Rapid strikes, extra effort, and telegraphic and deceptive attacks."""

from collections.abc import Generator, Sequence
from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tracker.engine.events import remark
from tracker.engine.message import Message, Refusal, because, say
from tracker.engine.questions import Choice, Number, Option, Step, Switch
from tracker.engine.trials import Modifier, total
from tracker.engine.words import Glossary, read_whole
from tracker.rules.gurps.attacks.defence import is_master
from tracker.rules.gurps.attacks.hit_roll import LOWEST_DECEPTIVE
from tracker.rules.gurps.attacks.means import ONLY_IN_MELEE
from tracker.rules.gurps.attacks.strike import with_further_attacks
from tracker.rules.gurps.attacks.styles import MOVING
from tracker.rules.gurps.sheet import Character, GurpsFight
from tracker.rules.gurps.wounds.fatigue import no_fp

OPTIONS = {"deceptive": "e", "telegraphic": "t", "rapid": "i", "effort": "u"}
RAPID_STRIKE = 6
TELEGRAPHIC = 4
_RAPID = Switch(key="rapid", declared=True)
_TELEGRAPHIC = Switch(key="telegraphic", declared=True)
_EFFORTS = {name: Option(name, say(f"effort.{name}")) for name in ("none", "mighty", "flurry")}
_EFFORT_IN_A_RAPID_STRIKE = Choice(key="effort", options=[*_EFFORTS.values()], default="none", declared=True)
_EFFORT = replace(
    _EFFORT_IN_A_RAPID_STRIKE,
    options=[_EFFORTS["none"], _EFFORTS["mighty"], replace(_EFFORTS["flurry"], barred=because("flurry-rapid"))],
)


class Deceptive(Number, frozen=True, kw_only=True):
    """`most` is what the attack's own modifiers allow. The GM's may allow more, so the hit roll decides."""

    def parse(self, text: str, glossary: Glossary) -> int:
        return read_whole(text, least=0)


@lru_cache(maxsize=32)
def _deceptive(most: int) -> Deceptive:
    return Deceptive(key="deceptive", default=0, most=most, declared=True, compared=_to_the_defence)


def _to_the_defence(levels: int) -> Message | str:
    return say("compare.to-defend", n=deception(levels)[1].value) if levels else ""


def most_deceptive(level: float) -> int:
    return max(0, int(level - LOWEST_DECEPTIVE) // 2)


def deception(levels: int) -> tuple[Modifier, Modifier]:
    """To hit, and to the defence."""
    return Modifier("key.deceptive", -2 * levels), Modifier("key.deceptive", -levels)


class MeleeOptions(Struct, frozen=True):
    to_hit: tuple[Modifier, ...] = ()
    to_defend: tuple[Modifier, ...] = ()
    effort: str = "none"
    telegraphic: bool = False
    deceptive: bool = False


NO_OPTIONS = MeleeOptions()
_FOR_A_SHOT = [replace(question, barred=ONLY_IN_MELEE) for question in (_RAPID, _EFFORT, _TELEGRAPHIC, _deceptive(0))]


def refuse_for_a_shot(fight: GurpsFight) -> Generator[Step, Any, None]:
    if fight.using_extra and fight.actor.rapid_blows == 1:
        raise Refusal("rapid-in-melee")
    for question in _FOR_A_SHOT:  # noqa: UP028 (a list cannot be sent the answers)
        yield question


def rapid_penalty(actor: Character) -> int:
    return RAPID_STRIKE // (2 if is_master(actor) else 1)


def _rapid_bar(fight: GurpsFight, style: str) -> Message | None:
    if style == MOVING:
        return because("rapid-moving")
    return because("rapid-once") if fight.actor.rapid_blows and not fight.overruled else None


def choose(
    fight: GurpsFight, style: str, modifiers: Sequence[Modifier]
) -> Generator[Step, Any, tuple[GurpsFight, MeleeOptions]]:
    """`modifiers` are those of the hit roll so far."""
    actor = fight.actor
    begins = yield replace(_RAPID, barred=reason) if (reason := _rapid_bar(fight, style)) else _RAPID
    rapid = begins or (fight.using_extra and actor.rapid_blows == 1)
    question = _EFFORT_IN_A_RAPID_STRIKE if rapid else _EFFORT
    reason = because("effort-all-out") if "all-out" in actor.marks else no_fp(actor)
    effort = yield replace(question, barred=reason) if reason else question
    telegraphic = yield _TELEGRAPHIC

    to_hit, to_defend = [], []
    if rapid:
        yield remark("with", what=say("key.rapid"))
        penalty = rapid_penalty(actor) // (2 if effort == "flurry" else 1)
        to_hit.append(Modifier("key.rapid", -penalty))
        fight = fight.put(replace(actor, rapid_blows=1 if begins else 2))
        fight = with_further_attacks(fight, 1, by_trait=False) if begins else fight
    if effort != "none":
        yield remark("with", what=_EFFORTS[effort].label)
    if telegraphic:
        yield remark("with", what=say("key.telegraphic"))
        to_hit.append(Modifier("key.telegraphic", TELEGRAPHIC))
        to_defend.append(Modifier("key.telegraphic", 2))

    asked = _deceptive(0 if style == MOVING else most_deceptive(total(modifiers) + total(to_hit)))
    if deceptive := (yield replace(asked, barred=because("deceptive-telegraphic")) if telegraphic else asked):
        yield remark("with", what=say("step.deceptive", n=deceptive))
        harder, hidden = deception(deceptive)
        to_hit.append(harder)
        to_defend.append(hidden)
    if not to_hit and effort == "none":
        return fight, NO_OPTIONS
    return fight, MeleeOptions(tuple(to_hit), tuple(to_defend), effort, telegraphic, bool(deceptive))
