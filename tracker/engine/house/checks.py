"""How a ruleset rolls a check. With it, `check`, an effect's `ends` and an ability's `resist` work in that ruleset."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct

from tracker.engine.trials import Judge, Modifier, Roll


class Checks(Struct, frozen=True):
    numbers: tuple[str, ...]
    """The numbers of the sheet that can be rolled, besides skills."""
    roll: Callable[[Any, str, Any, Sequence[Modifier]], Roll]
    """Takes the fight, the roll's key, the combatant, and a `field.KEY` or `skill.NAME` for each thing rolled."""
    judge: Callable[[Any, int | None, int | None], Judge]
    """Takes the fight, the difficulty and the target number, if given. The judge's outcome is true for a pass."""
    contest: Judge
    """Judges two such rolls. Its outcome is true if the first wins."""
    adds_up: bool = False
    """Whether several things can be joined by `+`."""
    has_difficulty: bool = False
    """Whether a check takes a difficulty or a target number."""
