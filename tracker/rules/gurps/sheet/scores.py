"""Dodge, parry and block as the sheet gives them, before wounds, posture and the attack itself."""

from tracker.engine.trials import Modifier, total
from tracker.rules.common.sheet import COMBAT_REFLEXES
from tracker.rules.gurps.sheet.character import Character, GurpsShield
from tracker.rules.gurps.sheet.weapons import LOWEST_PARRY_SCORE, GurpsWeapon

BARE_AGAINST_SWING = -3
_ENCUMBERED_SKILLS = ("judo", "karate")
"""These parry a swung weapon in full, and suffer from encumbrance."""
_NIMBLE_SKILLS = ("boxing", "judo", "karate")


def shield_in_use(character: Character, weapon: GurpsWeapon | None) -> GurpsShield | None:
    """The shield does nothing beside a weapon that takes both hands."""
    return None if weapon and weapon.hands == 2 else character.shield


def parry(character: Character, weapon: GurpsWeapon | None, *, swung: bool = False) -> list[Modifier]:
    """The parry with a weapon or with bare hands, without reflexes and shield."""
    if weapon is None:
        skills = [skill for skill in _ENCUMBERED_SKILLS if skill in character.skills]
        ways = [_parry(character, character.skills[skill], encumbered=True) for skill in skills]
        plain = _parry(character, character.best_of("brawling", "boxing"))
        return max([*ways, [*plain, Modifier("modifier.bare-parry", BARE_AGAINST_SWING if swung else 0)]], key=total)
    if weapon.parry_number >= LOWEST_PARRY_SCORE:
        return [Modifier("defence.parry", weapon.parry_number, True)]
    return _parry(character, character.level_with(weapon), weapon.parry_number, encumbered=weapon.fencing)


def _parry(character: Character, level: int, modifier: int = 0, *, encumbered: bool = False) -> list[Modifier]:
    score = Modifier("defence.parry", 3 + level // 2 + modifier + character.parry_bonus, True)
    return [score, Modifier("field.encumbrance", -character.encumbrance, True)] if encumbered else [score]


def parries_nimbly(character: Character, weapon: GurpsWeapon | None) -> bool:
    """Whether a retreat adds 3 to the parry: in fencing, or if the best bare-handed skill is boxing, judo or karate."""
    if weapon:
        return weapon.fencing
    levels = [character.skills[skill] for skill in _NIMBLE_SKILLS if skill in character.skills]
    return bool(levels) and max(levels) >= character.best_of("brawling")


def modifiers(
    character: Character, defence: str, weapon: GurpsWeapon | None, *, swung: bool = False, shielded: bool = True
) -> list[Modifier]:
    """The parts of `dodge`, `parry` or `block` with this weapon in hand."""
    if defence == "dodge":
        found = [Modifier("defence.dodge", character.dodge, True)]
    elif defence == "parry":
        found = parry(character, weapon, swung=swung)
    else:
        found = [Modifier("defence.block", 3 + character.level("shield") // 2 + character.block_bonus, True)]
    if COMBAT_REFLEXES in character.traits:
        found.append(Modifier(f"trait.{COMBAT_REFLEXES}", 1, True))
    if shielded and (shield := shield_in_use(character, weapon)):
        found.append(Modifier("field.shield", shield.db, True))
    return found


def score(character: Character, defence: str, weapon: GurpsWeapon | None) -> int:
    """The figure that a printed sheet would show, with reflexes and shield in it."""
    return int(total(modifiers(character, defence, weapon)))
