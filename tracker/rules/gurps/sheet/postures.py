"""The postures other than standing. One has at most one of them."""

from msgspec import Struct


class Posture(Struct, frozen=True):
    melee: int = 0
    """To one's own melee attacks."""
    defence: int = 0
    as_target: int = 0
    """To shots at someone in it."""
    thirds_of_move: int = 3
    can_retreat: bool = True


STANDING = "standing"
POSTURES = {
    STANDING: Posture(),
    "crouching": Posture(melee=-2, as_target=-2, thirds_of_move=2),
    "kneeling": Posture(melee=-2, defence=-2, as_target=-2, thirds_of_move=1, can_retreat=False),
    "sitting": Posture(melee=-2, defence=-2, as_target=-2, thirds_of_move=0, can_retreat=False),
    "prone": Posture(melee=-4, defence=-3, as_target=-2, thirds_of_move=0, can_retreat=False),
}
LOW_POSTURES = tuple(name for name in POSTURES if name != STANDING)
COVERS = {"partial-cover": -2, "deep-cover": -4}
"""Ruling: what each does to shots at whoever is in it."""
