"""Wounds (怪我) and incapacitation (行動不能). Every change of HP goes through `settle`."""

from msgspec.structs import replace

from tracker.engine.message import Message, because, say
from tracker.engine.trials import Modifier
from tracker.rules.common.table import at_hp
from tracker.rules.personal.sheet import Person, PersonalFight

COVER = ("partial-cover", "deep-cover")
LOST_BY_MOVING = ("braced", *COVER)
STANCES = ("moving", "dashing", "defending", *LOST_BY_MOVING)
WHILE_DOWN = ("needs-treatment", "near-death", "admitted")
GRAVEST_FIRST = ("dead", "out", "near-death", "unconscious")

_UNHURT = Modifier("condition.light-wound", 0)
_PENALTIES = {
    "light-wound": Modifier("condition.light-wound", -1),
    "serious-wound": Modifier("condition.serious-wound", -2),
}


def wound(fight: PersonalFight, person: Person) -> str | None:
    """Whether someone with a small maximum is wounded at full HP is a ruling."""
    if person.hp_now >= 10 or (person.hp_now == person.hp and fight.rulings.wounds == "when-hurt"):
        return None
    return "light-wound" if person.hp_now >= 5 else "serious-wound" if person.hp_now >= 1 else "unconscious"


def penalty(fight: PersonalFight, person: Person) -> Modifier:
    """The wound penalty, for hit, evade and every check. Ruling: it does not apply to damage or the critical roll."""
    return _PENALTIES.get(wound(fight, person) or "", _UNHURT)


def conditions(fight: PersonalFight, person: Person) -> list[str]:
    found = [*filter(None, [wound(fight, person)]), *person.marks]
    if hold := fight.hold_of(person):
        found.append("holding-on" if hold.holder == person.id else "choked" if hold.kind == "choke" else "pinned")
    gravest = next((condition for condition in GRAVEST_FIRST if condition in found), None)
    return [condition for condition in found if condition == gravest or condition not in GRAVEST_FIRST]


def untouchable(person: Person) -> Message | None:
    if not person.has("out", "dead"):
        return None
    return because("is", name=person.name, condition=say("condition.dead" if person.has("dead") else "condition.out"))


def let_go(fight: PersonalFight, id: str) -> PersonalFight:
    """End any hold in which this combatant is the holder or the held."""
    if not fight.holds:
        return fight
    return replace(fight, holds=tuple(hold for hold in fight.holds if id not in (hold.holder, hold.held)))


def settle(fight: PersonalFight, before: Person, after: Person) -> PersonalFight:
    if after.hp_now < before.hp_now:
        # Ruling: after a new wound, aid and treatment can be tried again on the same day.
        after = replace(after.unmark("mending"), aided_today=False, treated_today=False)
    if after.marks:
        if after.hp_now > 0 or after.has("out", "dead"):
            after = after.unmark(*WHILE_DOWN)
        if after.has("near-death"):
            after = after.unmark("needs-treatment")
        if all(map(after.has, COVER)):
            after = after.unmark(next(filter(before.has, COVER), COVER[0]))
        if after.has("out") and not before.has("out"):
            after = replace(after, out_on_night=fight.night)
    if after.incapacitated:
        fight, after = let_go(fight, after.id), after.unmark(*STANCES)
    return fight.put(after)


def set_hp(fight: PersonalFight, person: Person, hp: int) -> PersonalFight:
    return settle(fight, fight.combatants[person.id], at_hp(person, hp))


def lose_hp(fight: PersonalFight, person: Person, amount: int) -> PersonalFight:
    return set_hp(fight, person, person.hp_now - amount)
