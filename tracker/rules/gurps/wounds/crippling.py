"""What a crippled limb does."""

from tracker.rules.gurps.sheet import Character
from tracker.rules.gurps.sheet.anatomy import PAIRED, Location

SIDES = ("right", "left")
CRIPPLED = (*(f"crippled-{side}-{part}" for part in PAIRED for side in SIDES), "crippled-eye", "crippled-limb")
"""`crippled-limb` is for a wing, a tail or the like, and what it does is left to the GM."""
LAMED = tuple(f"crippled-{side}-{part}" for part in ("leg", "foot") for side in SIDES)
OFF_HAND_PENALTY = -4
_ARM = {side: (f"crippled-{side}-arm", f"crippled-{side}-hand") for side in SIDES}


def condition_for(location: Location) -> str:
    return f"crippled-{location.place}" if location.kind in (*PAIRED, "eye") else "crippled-limb"


def _shield_on_the_right(character: Character) -> bool:
    return character.shield is not None and character.shield.hand == "right"


def weapon_arm(character: Character) -> tuple[str, str]:
    """The conditions that disable the weapon hand, which is the right unless the shield is there."""
    return _ARM["left" if _shield_on_the_right(character) else "right"]


def shield_arm(character: Character) -> tuple[str, str]:
    return _ARM["right" if _shield_on_the_right(character) else "left"]
