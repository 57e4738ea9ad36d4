"""The table of critical misses, used with `criticals = true`. Ruling: the book's rerolls are left out."""

from msgspec.structs import replace

from tracker.engine.events import remark
from tracker.engine.message import say
from tracker.engine.questions import Resolution
from tracker.rules.common.weapons import named
from tracker.rules.gurps.damage import HIGHEST_ST, DamageFormula, read_damage
from tracker.rules.gurps.sheet import Character, GurpsFight, GurpsWeapon
from tracker.rules.gurps.success_rolls import either, table_roll
from tracker.rules.gurps.wounds.blows import Blow, land
from tracker.rules.gurps.wounds.injury import UNREADY, drop_weapon, settle
from tracker.rules.gurps.wounds.locations import like

# For each roll, the result with a weapon, and (ruling) with bare hands or a natural weapon.
TABLE = {
    3: ("breaks", "unconscious"),
    4: ("breaks", "off-balance"),
    5: ("hits-self", "off-balance"),
    6: ("grazes-self", "off-balance"),
    7: ("off-balance", "off-balance"),
    8: ("unready", "prone"),
    9: ("drops", "off-balance"),
    10: ("drops", "off-balance"),
    11: ("drops", "off-balance"),
    12: ("unready", "off-balance"),
    13: ("off-balance", "off-balance"),
    14: ("drops", "off-balance"),
    15: ("strains", "off-balance"),
    16: ("prone", "off-balance"),
    17: ("breaks", "off-balance"),
    18: ("breaks", "unconscious"),
}
_ARMED, _UNARMED = zip(*TABLE.values(), strict=True)
_RANGED = tuple("off-balance" if result == "prone" else result for result in _ARMED)


def fumble(
    fight: GurpsFight, id: str, weapon: GurpsWeapon | None, damage: DamageFormula | None = None
) -> Resolution[GurpsFight]:
    """`damage` is what the attack would have done. Without it, the weapon's first counts."""
    fumbler = fight.combatants[id]
    if fumbler.incapacitated:
        return fight
    rows = _UNARMED if weapon is None or weapon.natural else _RANGED if weapon.ranged else _ARMED
    result = yield table_roll("fumble", id, rows)
    yield remark("befalls", id, what=say(f"fumble.{result}"))
    if result in ("unconscious", "prone", "off-balance"):
        fight = settle(fight, fumbler, fumbler.mark(result))
        ends_the_turn = result == "off-balance" and id == fight.active
        return replace(fight, main=0, sub=0, extra={}) if ends_the_turn else fight
    assert weapon
    if result in ("hits-self", "grazes-self"):
        formula = damage or read_damage(weapon.damage[0]).at(min(fumbler.st, HIGHEST_ST))
        limb = like(fumbler.locations, (yield either(id, "arm", "leg", id))) or fumbler.torso
        yield remark("result", id, what=limb.label)
        return (yield from land(fight, Blow(id, formula, halved=result == "grazes-self"), fumbler, limb))
    if result == "breaks":
        yield remark("broke", id, weapon=weapon.name)
        return _broken(fight, fumbler, weapon.name)
    if fumbler.holding != weapon.name:
        return fight
    return fight.put(fumbler.mark(*UNREADY)) if result == "unready" else drop_weapon(fight, fumbler)


def _broken(fight: GurpsFight, owner: Character, name: str) -> GurpsFight:
    """The blow that was being parried may have made its owner drop it already."""
    if carried := named(owner, name):
        owner = owner.with_weapon(replace(carried, hp=0))
        return fight.put(replace(owner.unmark(*UNREADY), holding=None) if owner.holding == name else owner)
    place = max(i for i, dropped in enumerate(fight.ground) if (dropped.owner, dropped.weapon.name) == (owner.id, name))
    ground = (*fight.ground[:place], *fight.ground[place + 1 :])
    return replace(fight, ground=ground).put(owner.carrying(replace(fight.ground[place].weapon, hp=0)))
