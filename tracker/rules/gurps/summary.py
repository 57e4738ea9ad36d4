"""The figures that the sheet panel shows."""

from collections import Counter
from collections.abc import Iterator
from functools import reduce

from tracker.engine.message import Message, say
from tracker.engine.trials import total
from tracker.rules.gurps.attacks import defence
from tracker.rules.gurps.attacks.means import Means
from tracker.rules.gurps.damage import HIGHEST_ST, read_damage
from tracker.rules.gurps.sheet import Character, GurpsFight, GurpsWeapon
from tracker.rules.gurps.sheet.anatomy import PAIRED
from tracker.rules.gurps.sheet.armour import DR, read_dr
from tracker.rules.gurps.sheet.character import SKULL_DR
from tracker.rules.gurps.sheet.talents import trait_and_level
from tracker.rules.gurps.spells import cost_of


def figure(name: str, value: float | str | Message) -> Message:
    return say("sheet.figure", name=say(name), value=value)


def summary(fight: GurpsFight, character: Character) -> list[list[Message]]:
    """Posture and crippled limbs are conditions, which the panel lists above these."""
    defences = [figure(f"defence.{name}", level) for name, level in defence.against(fight, character).levels.items()]
    fp = [say("sheet.fp", now=character.fp_now, most=character.fp)] if character.fp else []
    spent = character.fp_now < character.fp or character.spells
    own = [field for field in ("will", "per") if getattr(character, field) != character.iq]
    return [
        [*_under_way(fight, character), *defences],
        [
            figure("field.dr", _in_words(character.dr_at(character.torso))),
            figure("field.move", character.metres),
            *(fp if spent else []),
        ],
        [*_armour(character), *_body(character)],
        [figure(f"field.{field}", getattr(character, field)) for field in ("st", "dx", "iq", "ht", *own)],
        [figure("field.speed", character.speed), *([] if spent else fp)],
        [say("sheet.spell", name=spell.name, level=spell.level, cost=cost_of(spell)) for spell in character.spells],
    ]


def _under_way(fight: GurpsFight, character: Character) -> Iterator[Message]:
    def name(id: str) -> str:
        return fight.combatants[id].name

    if aim := character.aim:
        yield say("sheet.aim", name=name(aim.target), n=aim.turns)
    if seen := character.evaluating:
        yield say("sheet.evaluating", name=name(seen.on), n=seen.count)
    if feint := character.feint:
        yield say("sheet.feint", name=name(feint.on), n=-feint.count)
    if casting := character.casting:
        yield say("sheet.casting", name=casting.on, n=casting.count)
    if hold := fight.hold_by(character):
        yield say("sheet.holding-neck" if hold.neck else "sheet.holding", name=name(hold.held))
    for weapon in character.weapons:
        if turns := character.reloading.get(weapon.name):
            yield say("sheet.reloading", name=weapon.name, n=turns, of=weapon.reload_time)


def _in_words(dr: DR) -> Message | str:
    """As it is typed, but with the types of damage in the GM's language."""
    if [type for type, _ in dr.by_type] in ([], ["cr"]):
        return str(dr)
    worded: Message | str = str(dr.all)
    for type, n in dr.by_type:
        worded = say("sheet.dr-against", dr=worded, type=say(f"short-type.{type}"), n=n)
    return say("sheet.flexible", dr=worded) if dr.flexible else worded


def _armour(character: Character) -> Iterator[Message]:
    """Each place whose DR is not what the others would lead one to expect. A pair that is alike is given once."""
    torso, places = character.dr_at(character.torso), character.places
    rest = Counter(character.dr_at(each) for each in places.values()).most_common(1)[0][0]
    expected = {"eye": read_dr(0), "skull": rest.plus(SKULL_DR), "vitals": torso}
    if rest != torso:
        yield say("sheet.armour-elsewhere", dr=_in_words(rest))
    for location in places.values():
        dr, twin = character.dr_at(location), places.get(f"left-{location.kind}")
        paired = not location.own and location.kind in PAIRED and twin is not None
        alike = paired and twin and character.dr_at(twin) == character.dr_at(places[f"right-{location.kind}"])
        given_elsewhere = location is character.torso or (alike and location is twin)
        if not given_elsewhere and dr != expected.get(location.kind, rest):
            where = say(f"location.{location.kind}") if alike else location.label
            yield say("sheet.armour", where=where, dr=_in_words(dr))


def _body(character: Character) -> Iterator[Message]:
    if character.body != "living":
        yield say(f"choice.{character.body}")
    if character.sm:
        yield say("sheet.size", n=character.sm)
    for type, times in character.vulnerable.items():
        yield say("sheet.vulnerable", type=say(f"short-type.{type}"), n=times)


def trait_name(trait: str) -> Message:
    """A trait that the rules do not read is shown in brackets, so that the GM knows that it does nothing."""
    if (found := trait_and_level(trait)) is None:
        return say("sheet.only-words", name=trait)
    name = say(f"trait.{found[0]}")
    return name if found[1] == 1 else say("sheet.figure", name=name, value=found[1])


def weapon_summary(character: Character, weapon: GurpsWeapon | None) -> Message:
    means = Means(weapon)
    formulas = [read_damage(written) for written in means.damages]
    in_dice = (means.in_dice(character, f, character.st) if character.st <= HIGHEST_ST else f for f in formulas)
    ways = [f.said() for f in in_dice]
    damage = reduce(lambda first, second: say("sheet.either", first=first, second=second), ways)
    level = total(means.level(character))
    if weapon and weapon.rof > 1:
        return say("sheet.gun", level=level, damage=damage, rof=weapon.rof)
    return say("sheet.weapon", level=level, damage=damage)
