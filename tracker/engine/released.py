"""Hooks that were released and have since been replaced. A ruleset that uses them still works; a new one should not.

The other released names are `Cost.HAND`, and the module `tracker.rules.common.hands`.
"""

from typing import Any, ClassVar, Generic

from tracker.engine.state import C

POINTS = "sp"
"""The counter that `points` stands for. Every combatant has this key in JSON, whatever the ruleset."""


class ReleasedHooks(Generic[C]):
    charge_verb: ClassVar[str | None] = None
    """Replaced by `Counter.spend_verb`."""

    def points(self, combatant: Any) -> int:
        """Replaced by `Ruleset.counters`."""
        return int(getattr(combatant, POINTS, 0))

    def turn_starts(self, combatant: C) -> C:
        """Replaced by `Ruleset.on_turn_start`."""
        return combatant

    def turn_ends(self, combatant: C) -> C:
        """Replaced by `Ruleset.on_turn_end`."""
        return combatant
