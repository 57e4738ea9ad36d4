"""Between fights: first aid (応急処置), and a day's rest."""

from functools import partial

from msgspec.structs import replace

from tracker.engine.actions import BETWEEN_FIGHTS, Action, Command
from tracker.engine.dice import d6
from tracker.engine.events import FAILED, remark
from tracker.engine.message import Message, Refusal, because
from tracker.engine.questions import Resolution, Target
from tracker.engine.rolls import for_target, in_parts
from tracker.engine.trials import Modifier, amount
from tracker.rules.common.sheet import value
from tracker.rules.common.table import at_hp
from tracker.rules.common.targets import helpers_of, incapacitated
from tracker.rules.gurps.sheet import Character, GurpsFight
from tracker.rules.gurps.success_rolls import Grade, WithCriticals, success_roll
from tracker.rules.gurps.wounds.fatigue import regain_fp
from tracker.rules.gurps.wounds.injury import INJURY_ROLLS, injure, settle, untouchable

FIRST_AID = {1: -4, 3: -3, 5: -2, 7: -1, 8: 0, 12: 1}
"""Up to each tech level, what is added to the 1d that first aid heals."""
BOTCHED_AID = 2


def _healed(fight: GurpsFight, patient: Character, points: int) -> GurpsFight:
    """From 20 HP up, healing is multiplied by the whole tens in the maximum."""
    return settle(fight, patient, at_hp(patient, patient.hp_now + points * max(1, patient.hp // 10)))


def first_aid(medic: Character) -> int:
    return medic.skills.get("first-aid", medic.iq - 4)


def _best_medic(fight: GurpsFight, patient: Character) -> Character | None:
    return max(helpers_of(fight, patient), key=first_aid, default=None)


def aid_bar(patient: Character) -> Message | None:
    if patient.hp_now == patient.hp:
        return because("unhurt", name=patient.name)
    return untouchable(patient) or (because("aided", name=patient.name) if patient.aided else None)


def aid(fight: GurpsFight) -> Resolution[GurpsFight]:
    def likely() -> str | None:
        return next((c.id for c in fight.combatants.values() if not aid_bar(c)), None)

    patient = yield Target(key="patient", fight=fight, bar=aid_bar, likely=likely)
    best = _best_medic(fight, patient)
    medic = yield Target(
        key="by", fight=fight, bar=incapacitated, default=best, optional=True, declared=True, minor=True
    )
    if medic is None:
        raise Refusal("no-medic", name=patient.name)
    yield remark("by", medic.id)
    skill = Modifier("skill.first-aid", first_aid(medic), True)
    result = yield success_roll("check", medic, skill, judge=WithCriticals())
    if not result.passed:
        yield FAILED
    if result is Grade.CRITICAL_FAILURE:
        fight = yield from injure(fight, patient, BOTCHED_AID)
        return fight.put(replace(fight.combatants[patient.id], aided=True))

    adds = next(adds for tl, adds in FIRST_AID.items() if fight.rulings.tl <= tl)
    if result is Grade.SUCCESS:
        points = max(1, int((yield amount("heal", medic.id, d6(1), Modifier("ruling.tl", adds)))))
    else:
        points = 6 + adds if result is Grade.CRITICAL_SUCCESS else 1
    return _healed(fight, replace(patient, aided=True), points)


def _mends(character: Character) -> bool:
    return character.hp_now < character.hp and not character.has("mortally-wounded", "dead")


def _rest(id: str, fight: GurpsFight) -> Resolution[GurpsFight]:
    patient = fight.combatants[id]
    if (yield success_roll("check", patient, value(patient, "ht"))):
        return _healed(fight, patient, 1)
    yield FAILED
    return fight


def day(fight: GurpsFight) -> Resolution[GurpsFight]:
    for character in fight.combatants.values():
        if character.fp_now < character.fp and not untouchable(character):
            fight = regain_fp(fight, character, character.fp - character.fp_now)
    hurt = tuple(c.id for c in fight.combatants.values() if _mends(c))

    def part(id: str, fight: GurpsFight) -> Resolution[GurpsFight]:
        return for_target(id, _rest(id, fight))

    return (yield from in_parts(fight, [partial(part, id) for id in hurt], hurt))


def _anyone_needs_rest(fight: GurpsFight) -> bool:
    return any(_mends(c) or (c.fp_now < c.fp and not untouchable(c)) for c in fight.combatants.values())


def next_steps(fight: GurpsFight, character: Character) -> list[Command]:
    """First aid, or the GM's own healing. After first aid what is left is `day`, which is offered for everyone."""
    if aid_bar(character):
        return []
    heal = Command("heal", {"targets": character.handle})
    return [Command("aid", {"patient": character.handle}), heal] if _best_medic(fight, character) else [heal]


_care = partial(Action, phases=BETWEEN_FIGHTS, seen_between_fights=True)

ACTIONS = [
    _care("aid", aid, args=("patient",), options={"by": "b"}, rolls=("check", "heal", *INJURY_ROLLS)),
    _care("day", day, key="Z", rolls=("check",), per_target_keys=("check",), shown=_anyone_needs_rest),
]
