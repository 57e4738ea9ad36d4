"""The figures that the sheet panel shows."""

from tracker.engine.message import Message, say
from tracker.engine.trials import total
from tracker.rules.personal.attacks.blows import damage_value, evade_value, hit_value
from tracker.rules.personal.sheet import TYPES, Person, PersonalFight, PersonalWeapon
from tracker.rules.personal.wounds import penalty


def figure(field: str, value: float) -> Message:
    return say("sheet.figure", name=say(f"field.{field}"), value=value)


def summary(fight: PersonalFight, person: Person) -> list[list[Message]]:
    shot, melee = (total([*evade_value(fight, person, melee=melee), penalty(fight, person)]) for melee in (False, True))
    defences = {type: getattr(person.defence, type) for type in TYPES}
    even = len(set(defences.values())) == 1
    return [
        [
            figure("evade", shot) if shot == melee else say("sheet.evade", shot=shot, melee=melee),
            *([say("sheet.points", n=person.sp)] if person.sp or person.pc else []),
        ],
        [figure("defence", person.defence.impact)] if even else [say("sheet.defence", **defences)],
        [figure(field, getattr(person, field)) for field in ("reaction", "move")],
        [figure(field, n) for field in ("body", "will", "wits", "guard", "critical") if (n := getattr(person, field))],
        [figure(field, n) for field in ("tough", "immortal") if (n := getattr(person, field))],
    ]


def weapon_summary(fight: PersonalFight, person: Person, weapon: PersonalWeapon | None) -> Message:
    adds = int(damage_value(person, weapon).value)
    hit = total([*hit_value(person, weapon), penalty(fight, person)])
    return say("sheet.weapon", hit=hit, damage=f"1d6{adds:+}" if adds else "1d6")
