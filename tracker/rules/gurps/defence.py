"""Active defences: dodge (よけ), parry (受け), block (止め), and the retreat."""

from collections.abc import Generator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tracker.engine.events import FAILED
from tracker.engine.message import Message, because, say
from tracker.engine.questions import Choice, Option, Step, Switch
from tracker.engine.trials import Modifier, Trial, total
from tracker.rules.common import surprise
from tracker.rules.gurps.sheet import NO_PARRY, Character, GurpsFight, scores
from tracker.rules.gurps.success_rolls import Under, roll

DEFENCES = ("dodge", "parry", "block")
"""In the order that breaks a tie."""
NONE = "none"
_LABELS = {name: say(f"defence.{name}") for name in (*DEFENCES, NONE)}
_NO_DEFENCE = Option(NONE, _LABELS[NONE])


class Threat(Struct, frozen=True):
    """What the defender is up against."""

    shot: bool = False
    type: str = "cr"
    swung: bool = False
    bash: bool = False
    at_weapon: bool = False


PLAIN_BLOW = Threat()


def bar(defender: Character, defence: str, threat: Threat) -> Message | None:
    if defender.incapacitated or "all-out" in defender.marks:
        return because("no-defence", name=defender.name)
    if defence == "parry":
        weapon = defender.weapon
        if threat.shot:
            return because("parry-shot")
        if defender.attacked_on_the_move:
            return because("on-the-move", name=defender.name)
        if weapon and (weapon.ranged or weapon.parry == NO_PARRY):
            return because("cannot-parry", weapon=weapon.name)
        if threat.bash and (weapon is None or (weapon.weight is not None and weapon.weight <= 1)):
            return because("parry-bash")
    if defence == "block":
        if defender.shield is None:
            return because("no-shield", name=defender.name)
        if defender.blocked:
            return because("blocked-already", name=defender.name)
        if threat.at_weapon or (threat.shot and threat.type.startswith(("pi", "burn"))):
            return because("cannot-block")
    return None


def retreat_bar(defender: Character, threat: Threat) -> Message | None:
    if threat.shot:
        return because("retreat-shot")
    if defender.attacked_on_the_move:
        return because("on-the-move", name=defender.name)
    if defender.retreated or defender.has("prone", "stunned"):
        return because("cannot-retreat", name=defender.name)
    return bar(defender, "dodge", threat)


def modifiers(defender: Character, defence: str, threat: Threat = PLAIN_BLOW, retreat: bool = False) -> list[Modifier]:
    found = scores.modifiers(defender, defence, defender.weapon, swung=threat.swung)
    if defence == "dodge":
        found.append(Modifier("condition.reeling", defender.halved_if_reeling(defender.dodge) - defender.dodge))
    elif defence == "parry":
        found += [Modifier("modifier.parries", -4 * defender.parries), Modifier("verb.bash", -2 if threat.bash else 0)]
    if defender.marks:
        # Someone both stunned and surprised takes the −4 once.
        found.append(
            Modifier("condition.stunned", -4) if defender.has("stunned") else surprise.defence_penalty(defender)
        )
        found.append(Modifier("condition.prone", -3 if defender.has("prone") else 0))
        if defender.has("defending") and defender.defending_with == defence:
            found.append(Modifier("condition.defending", 2))
    if retreat:
        found.append(Modifier("key.retreat", 3 if defence == "dodge" else 1))
    return found


def level(defender: Character, defence: str, threat: Threat = PLAIN_BLOW, retreat: bool = False) -> int:
    return int(total(modifiers(defender, defence, threat, retreat)))


def choices(defender: Character, threat: Threat = PLAIN_BLOW, retreat: bool = False) -> tuple[list[Option], str]:
    """Each defence with its level or the reason against it, and the highest that is allowed."""
    options, best, highest = [], NONE, None
    for defence in DEFENCES:
        if reason := bar(defender, defence, threat):
            options.append(Option(defence, _LABELS[defence], barred=reason))
            continue
        n = level(defender, defence, threat, retreat)
        options.append(Option(defence, _LABELS[defence], say("sheet.level", n=n)))
        if highest is None or n > highest:
            best, highest = defence, n
    return options, best


class Plan(Struct, frozen=True):
    """The defender's options.

    They are asked before any roll, so that a forbidden one is refused before dice are used.
    """

    threat: Threat
    retreat: bool
    question: Choice


def plan(defender: Character, threat: Threat) -> Generator[Step, Any, Plan]:
    retreat = yield Switch(key="retreat", declared=True, who=defender.id, barred=retreat_bar(defender, threat))
    options, best = choices(defender, threat, retreat)
    question = Choice(key="defence", options=[*options, _NO_DEFENCE], default=best, who=defender.id, declared=True)
    yield question
    return Plan(threat, retreat, replace(question, declared=best == NONE))


def defend(fight: GurpsFight, defender: Character, plan: Plan) -> Generator[Step, Any, tuple[GurpsFight, bool]]:
    """The fight after the defence, and whether the defence succeeded."""
    defence = yield plan.question
    if defence == NONE:
        return fight, False
    rolls = (roll("defend", defender, *modifiers(defender, defence, plan.threat, plan.retreat)),)
    if defended := (yield Trial(defence, rolls, Under())):
        yield FAILED
    defender = replace(
        defender,
        parries=defender.parries + (defence == "parry"),
        blocked=defender.blocked or defence == "block",
        retreated=defender.retreated or plan.retreat,
        aim=None,
    )
    return fight.put(defender), defended
