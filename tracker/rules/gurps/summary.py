"""The figures that the sheet panel shows."""

from functools import reduce

from tracker.engine.message import Message, say
from tracker.rules.gurps import defence
from tracker.rules.gurps.attack import BARE_HANDS
from tracker.rules.gurps.damage import HIGHEST_ST, read_damage
from tracker.rules.gurps.sheet import Character, GurpsFight, GurpsWeapon


def figure(name: str, value: float | str) -> Message:
    return say("sheet.figure", name=say(name), value=value)


def summary(fight: GurpsFight, character: Character) -> list[list[Message]]:
    allowed = [name for name in defence.DEFENCES if not defence.bar(character, name, defence.PLAIN_BLOW)]
    aim = character.aim
    aiming = [say("sheet.aim", name=fight.combatants[aim.target].name, n=aim.turns)] if aim else []
    return [
        [*aiming, *(figure(f"defence.{name}", defence.level(character, name)) for name in allowed)],
        [figure("field.dr", character.dr), figure("field.move", character.halved_if_reeling(character.move))],
        [figure(f"field.{field}", getattr(character, field)) for field in ("st", "dx", "iq", "ht")],
        [figure("field.speed", character.speed)],
    ]


def weapon_summary(character: Character, weapon: GurpsWeapon | None) -> Message:
    formulas = map(read_damage, weapon.damage if weapon else BARE_HANDS)
    in_dice = (formula.at(character.st) if character.st <= HIGHEST_ST else formula for formula in formulas)
    ways = [say("sheet.damage", dice=f.amount, type=say(f"short-type.{f.type}"), more=f.ending) for f in in_dice]
    damage = reduce(lambda first, second: say("sheet.either", first=first, second=second), ways)
    return say("sheet.weapon", level=character.level_with(weapon), damage=damage)
