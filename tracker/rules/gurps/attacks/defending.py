"""The defender's choices, and the defence rolls."""

from collections.abc import Generator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from tracker.engine.events import remark
from tracker.engine.message import Message, because, say
from tracker.engine.questions import Choice, Option, Step, Switch
from tracker.engine.trials import Modifier, Trial, total
from tracker.rules.gurps.attacks import defence
from tracker.rules.gurps.attacks.defence import DEFENCES, NONE, Defences, Threat
from tracker.rules.gurps.sheet import Character, GurpsFight
from tracker.rules.gurps.success_rolls import Grade, Under, grade, margin, roll, success_roll
from tracker.rules.gurps.wounds.consciousness import stay_conscious
from tracker.rules.gurps.wounds.fatigue import lose_fp, no_fp
from tracker.rules.gurps.wounds.knockback import displaced, square_away

DOUBLE = "double"
OPTIONS = {"defence": "d", "retreat": "r", "from": "o", "feverish": "v", "acrobatic": "b", "drop": "x"}
ROLLS = ("check", "acrobatics", "defend")
_LABELS = {name: say(f"defence.{name}") for name in (*DEFENCES, NONE)}
_NO_DEFENCE = Option(NONE, _LABELS[NONE])
_ONLY_A_DODGE = because("only-a-dodge")
_NO_ACROBATICS = because("no-acrobatics")
_DROP_FROM_A_SHOT = because("drop-shot")


def defence_options(bars: dict[str, Message | None], levels: dict[str, int]) -> list[Option]:
    """Each defence with its level, or with the reason against it."""
    return [
        Option(name, _LABELS[name], barred=bar)
        if bar
        else Option(name, _LABELS[name], say("sheet.level", n=levels[name]))
        for name, bar in bars.items()
    ]


class Plan(Struct, frozen=True):
    """The defender's options. They are asked first, so that a forbidden one is refused before dice are used."""

    threat: Threat
    retreat: bool
    feverish: bool
    acrobatic: bool
    drop: bool
    modifiers: dict[str, tuple[Modifier, ...]]
    """For each defence that is allowed."""
    declaration: Choice
    """The choice of defence as an option of the attack."""
    question: Choice
    """The same choice, asked once the attack has hit."""


def _acrobatic_bar(defender: Character) -> Message | None:
    if "acrobatics" not in defender.skills:
        return _NO_ACROBATICS
    return because("tumbled-already", name=defender.name) if defender.tumbled else None


def _drop_bar(defender: Character, threat: Threat) -> Message | None:
    if not threat.shot:
        return _DROP_FROM_A_SHOT
    return because("is", name=defender.name, condition=say("condition.prone")) if defender.has("prone") else None


def plan(fight: GurpsFight, defender: Character, threat: Threat) -> Generator[Step, Any, Plan]:
    helpless, id = defence.no_defence(fight, defender, threat), defender.id
    retreat = yield Switch(key="retreat", declared=True, who=id, barred=defence.retreat_bar(fight, defender, threat))
    feverish = yield Switch(key="feverish", declared=True, who=id, barred=helpless or no_fp(defender))
    acrobatic = yield Switch(key="acrobatic", declared=True, who=id, barred=helpless or _acrobatic_bar(defender))
    drop = yield Switch(key="drop", declared=True, who=id, barred=helpless or _drop_bar(defender, threat))
    planned = _plan(defence.against(fight, defender, threat, retreat), id, threat, retreat, feverish, acrobatic, drop)
    yield planned.declaration
    return planned


@lru_cache(maxsize=4096)
def _plan(
    defences: Defences, id: str, threat: Threat, retreat: bool, feverish: bool, acrobatic: bool, drop: bool
) -> Plan:
    bars, allowed = defences.bars, defences.modifiers
    if drop:
        allowed = allowed | {"dodge": (*allowed["dodge"], Modifier("key.drop", 3))}
    levels = {name: int(total(modifiers)) + (2 if feverish else 0) for name, modifiers in allowed.items()}
    if acrobatic or drop:
        best = "dodge"
        options = defence_options(bars | dict.fromkeys(("parry", "block", NONE), _ONLY_A_DODGE), levels)
    else:
        best, options = defence.best(levels), [*defence_options(bars, levels), _NO_DEFENCE]
    question = Choice(key="defence", options=options, default=best, who=id, declared=True)
    return Plan(threat, retreat, feverish, acrobatic, drop, allowed, question, replace(question, declared=best == NONE))


class Stopped(NamedTuple):
    hits: int
    critical: Grade | None = None


class DefenceRoll(Under, frozen=True):
    """A dodge stops one hit and one more for each point of margin, and a critical one all. The others stop one."""

    dodge: bool
    hits: int
    criticals: bool

    def outcome(self, dice: Sequence[int], bonuses: Sequence[float]) -> Stopped:
        result = grade(dice[0], bonuses[0])
        critical = result if self.criticals and result in (Grade.CRITICAL_SUCCESS, Grade.CRITICAL_FAILURE) else None
        if not result.passed:
            return Stopped(0, critical)
        by_dodge = self.hits if result is Grade.CRITICAL_SUCCESS else 1 + margin(dice[0], bonuses[0])
        return Stopped(min(self.hits, by_dodge) if self.dodge else 1, critical)


class Defended(NamedTuple):
    fight: GurpsFight
    hits: int
    """How many still land."""
    attacker_fumbles: bool = False
    defender_fumbles: bool = False


def defend(fight: GurpsFight, defender: Character, plan: Plan, hits: int) -> Generator[Step, Any, Defended]:
    first = yield plan.question
    if first == NONE:
        return Defended(fight, hits)
    if defender.owes_endure and defender.hp_now <= 0:
        fight, conscious = yield from stay_conscious(fight, defender)
        if not conscious:
            return Defended(fight, hits)
        defender = fight.combatants[defender.id]

    efforts = [Modifier("key.feverish", 2)] if plan.feverish else []
    if plan.acrobatic:
        tumbles = yield success_roll(
            "acrobatics", defender, Modifier("skill.acrobatics", defender.skills["acrobatics"], True)
        )
        efforts.append(Modifier("key.acrobatic", 2 if tumbles else -2))
    attempts = {first: (*plan.modifiers[first], *efforts)}
    if defender.defending_with == DOUBLE and defender.has("defending"):
        second = defence.best({name: int(total(each)) for name, each in plan.modifiers.items() if name != first})
        attempts |= {second: plan.modifiers[second]} if second != NONE else {}

    stopped, fumbles = Stopped(0), False
    for name, modifiers in attempts.items():
        judge = DefenceRoll(name == "dodge", hits, fight.rulings.criticals)
        stopped = yield Trial(name, (roll("defend", defender, *modifiers),), judge)
        defender = _after_roll(defender, name, stopped.critical)
        fumbles = fumbles or (name == "parry" and stopped.critical is Grade.CRITICAL_FAILURE)
        if stopped.hits:
            break
    fight = yield from _pay_for(fight, defender, plan)
    if 0 < stopped.hits < hits:
        yield remark("result", defender.id, what=say("result.hits-left", n=hits - stopped.hits))
    turns_it = stopped.critical is Grade.CRITICAL_SUCCESS and not plan.threat.shot
    return Defended(fight, hits - stopped.hits, turns_it, fumbles)


def _after_roll(defender: Character, name: str, critical: Grade | None) -> Character:
    if critical is Grade.CRITICAL_FAILURE and name != "parry":
        defender = defender.in_posture("prone") if name == "dodge" else defender.mark("shield-unready")
    return replace(
        defender,
        parries=defender.parries + (name == "parry"),
        blocked=defender.blocked or name == "block",
        aim=None,
        disturbed=defender.casting is not None,
    )


def _pay_for(fight: GurpsFight, defender: Character, plan: Plan) -> Generator[Step, Any, GurpsFight]:
    """What the defender's options cost, once a defence has been rolled."""
    attacker, square = plan.threat.attacker, None
    if plan.retreat and not defender.retreated:
        defender = replace(defender, retreated=True, retreated_from=attacker)
        if fight.rulings.arcs and attacker:
            square = square_away(fight, defender, fight.combatants[attacker], 1)
    if plan.acrobatic:
        defender = replace(defender, tumbled=True)
    fight = displaced(fight, defender.in_posture("prone") if plan.drop else defender, square)
    return (yield from lose_fp(fight, fight.combatants[defender.id], 1)) if plan.feverish else fight
