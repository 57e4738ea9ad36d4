"""Recovery (回復と応急処置): aid, the hour's treatment, near-death, and the days passing."""

from collections.abc import Generator
from functools import partial
from typing import Any

from msgspec.structs import replace

from tracker.engine.actions import ANY_TIME, BETWEEN_FIGHTS, Action, Cost
from tracker.engine.dice import d6
from tracker.engine.events import FAILED, remark
from tracker.engine.message import Message, Refusal, because
from tracker.engine.questions import Resolution, Step, Target
from tracker.engine.state import Phase
from tracker.engine.trials import Modifier, Trial, amount
from tracker.rules.common.positions import need_reach
from tracker.rules.common.sheet import value
from tracker.rules.common.targets import Bar, helpers_of, incapacitated
from tracker.rules.personal.checks import check, skill, target_number
from tracker.rules.personal.sheet import Person, PersonalFight
from tracker.rules.personal.wounds import penalty, set_hp, settle, untouchable


def _patient(fight: PersonalFight, bar: Bar[Person]) -> Target:
    def any_bar(patient: Person) -> Message | None:
        return untouchable(patient) or bar(patient)

    def likely() -> str | None:
        side = fight.actor.side if fight.active else None
        patients = [c for c in fight.combatants.values() if not any_bar(c)]
        return min(patients, key=lambda c: (c.side != side, not c.pc, c.hp_now)).id if patients else None

    return Target(key="patient", fight=fight, bar=any_bar, likely=likely)


def best_medic(fight: PersonalFight, patient: Person) -> Person | None:
    """The best medic on the patient's side, counting wounds and including the patient. Ties go to the lower number."""
    return max(helpers_of(fight, patient), key=lambda c: c.level("medicine") + penalty(fight, c).value, default=None)


def _medic(fight: PersonalFight, patient: Person) -> Generator[Step, Any, Person | None]:
    in_fight = fight.phase is Phase.FIGHT
    default = fight.actor if in_fight else best_medic(fight, patient)
    barred = because("aid-by-actor") if in_fight and not fight.overruled else None
    medic: Person | None = yield Target(
        key="by",
        fight=fight,
        bar=incapacitated,
        default=default,
        optional=True,
        declared=True,
        barred=barred,
        minor=True,
    )
    if medic:
        need_reach(fight, medic, patient)
        if not in_fight:
            yield remark("by", medic.id)
    return medic


def _medicine(fight: PersonalFight, medic: Person | None, patient: Person, difficulty: int) -> Trial:
    """Ruling: the patient's tough and immortal add. With no medic, someone near death rolls their own body."""
    if medic is None and not patient.has("near-death"):
        raise Refusal("no-medic", name=patient.name)
    own = skill(medic, "medicine") if medic else value(patient, "body")
    hardy = Modifier("field.tough", patient.tough), Modifier("field.immortal", patient.immortal)
    return check(fight, "check", medic or patient, target_number(fight, difficulty), own, *hardy)


def aid_bar(fight: PersonalFight, patient: Person) -> Message | None:
    if patient.has("near-death"):
        return because("takes-hours", name=patient.name) if fight.phase is Phase.FIGHT else None
    if patient.hp_now == patient.hp:
        return because("unhurt", name=patient.name)
    return because("aided-today", name=patient.name) if patient.aided_today else None


def aid(fight: PersonalFight) -> Resolution[PersonalFight]:
    patient = yield _patient(fight, lambda patient: aid_bar(fight, patient))
    medic = yield from _medic(fight, patient)
    hp, near_death = patient.hp_now, patient.has("near-death")
    success = yield _medicine(fight, medic, patient, difficulty=3 if near_death else 1 if hp >= 10 else 2)
    aided = replace(patient, aided_today=True)

    if not success:
        yield FAILED
        if hp > 0:
            return set_hp(fight, aided, hp + 1)
        return settle(fight, patient, aided.mark("out" if near_death else "needs-treatment"))
    if hp >= 10:
        healed = int((yield amount("heal", (medic or patient).id, d6(1))))
        return set_hp(fight, aided.mark("mending"), hp + max(0, healed))
    if hp >= 1:
        return set_hp(fight, aided, 10 if hp >= 5 else 5)
    # Waking someone unconscious does not use up the day's aid.
    return set_hp(fight, aided if near_death else patient, 1)


def treat_bar(patient: Person) -> Message | None:
    if patient.has("near-death"):
        return because("treat-near-death", name=patient.name)
    if patient.hp_now >= min(5, patient.hp):
        return because("treat-light", name=patient.name)
    return because("treated-today", name=patient.name) if patient.treated_today and patient.hp_now > 0 else None


def treat(fight: PersonalFight) -> Resolution[PersonalFight]:
    """An hour's care. It wakes the unconscious with no roll."""
    patient = yield _patient(fight, treat_bar)
    trial = _medicine(fight, (yield from _medic(fight, patient)), patient, difficulty=1)
    if patient.hp_now <= 0:
        return set_hp(fight, patient, 1)
    treated = replace(patient, treated_today=True)
    if (yield trial):
        return set_hp(fight, treated, 5)
    yield FAILED
    return fight.put(treated)


def abandon(fight: PersonalFight) -> Resolution[PersonalFight]:
    def bar(patient: Person) -> Message | None:
        unconscious = patient.hp_now <= 0 and not patient.has("near-death")
        return None if unconscious else because("not-unconscious", name=patient.name)

    patient = yield _patient(fight, bar)
    return settle(fight, patient, patient.mark("near-death"))


def admit(fight: PersonalFight) -> Resolution[PersonalFight]:
    def bar(patient: Person) -> Message | None:
        waiting = patient.has("near-death") and not patient.has("admitted")
        return None if waiting else because("not-near-death", name=patient.name)

    patient = yield _patient(fight, bar)
    return fight.put(patient.mark("admitted"))


def is_unsettled(person: Person) -> bool:
    return person.has("needs-treatment") or (person.has("near-death") and not person.has("admitted"))


def day(fight: PersonalFight) -> Resolution[PersonalFight]:
    if unsettled := tuple(c.name for c in fight.combatants.values() if is_unsettled(c)):
        raise Refusal("unsettled", names=unsettled)
    for person in fight.combatants.values():
        mended = person.has("mending") and not untouchable(person)
        hp = person.hp if mended else 1 if person.has("admitted") else person.hp_now
        fight = set_hp(fight, replace(person.unmark("mending"), aided_today=False, treated_today=False), hp)
    if left := tuple(c.name for c in fight.combatants.values() if c.hp_now <= 0 and not untouchable(c)):
        yield remark("left-unconscious", names=left)
    return fight


def _anyone_hurt(fight: PersonalFight) -> bool:
    side = fight.actor.side if fight.active else None
    return any(c.hp_now < c.hp and side in (None, c.side) for c in fight.combatants.values())


_care = partial(Action, seen_between_fights=True)

ACTIONS = [
    _care(
        "aid", aid, Cost.MAIN, "i", ("patient",), {"by": "b"}, ("check", "heal"), phases=ANY_TIME, shown=_anyone_hurt
    ),
    _care("treat", treat, args=("patient",), options={"by": "b"}, rolls=("check",), phases=BETWEEN_FIGHTS),
    _care("abandon", abandon, args=("patient",), phases=BETWEEN_FIGHTS),
    _care("admit", admit, args=("patient",), phases=BETWEEN_FIGHTS),
    _care("day", day, key="Z", phases=BETWEEN_FIGHTS, shown=_anyone_hurt),
]
