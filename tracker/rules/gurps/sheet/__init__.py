"""The sheet. Each annotated field is one key of an encounter file."""

from tracker.rules.gurps.sheet.character import GRAVEST_FIRST, Aim, Character, Focus, Spell, derive, review
from tracker.rules.gurps.sheet.fight import GurpsFight, GurpsRulings, Hold
from tracker.rules.gurps.sheet.talents import HIGH_PAIN_THRESHOLD, SKILLS
from tracker.rules.gurps.sheet.weapons import GurpsWeapon

__all__ = [
    "GRAVEST_FIRST",
    "HIGH_PAIN_THRESHOLD",
    "SKILLS",
    "Aim",
    "Character",
    "Focus",
    "GurpsFight",
    "GurpsRulings",
    "GurpsWeapon",
    "Hold",
    "Spell",
    "derive",
    "review",
]
