"""Hooks that were released and have since been replaced. A ruleset that uses them still works; a new one should not.

The other released names are `Cost.HAND`, and the module `tracker.rules.common.hands`.
"""

from typing import Any, ClassVar, Generic

from tracker.engine.state import C
from tracker.engine.words import Glossary

POINTS = "sp"
"""The counter that `points` stands for. Every combatant has this key in JSON, whatever the ruleset."""

POINTS_WORDING = {
    f"counter.{POINTS}": {"en": "SP"},
    f"grid-column.{POINTS}": {"en": "SP"},
    f"key.{POINTS}": {"en": "super point", "ja": "スーパーポイント"},
    f"ask.{POINTS}": {"en": "who pays a super point?", "ja": "スーパーポイントを払うのは？"},
}
"""The common catalogues had these entries, so a ruleset that uses `points` has none of its own."""


class ReleasedHooks(Generic[C]):
    charge_verb: ClassVar[str | None] = None
    """Replaced by `Counter.spend_verb`."""
    uses_points: ClassVar[bool] = False
    """Whether the ruleset has its own `points` or `charge_verb`. It is set for each subclass."""
    glossary: ClassVar[Glossary]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.uses_points = cls.points is not ReleasedHooks.points or cls.charge_verb is not None
        if cls.uses_points and hasattr(cls, "glossary"):
            cls.glossary = {POINTS: (POINTS_WORDING[f"key.{POINTS}"]["ja"],), **cls.glossary}

    def points(self, combatant: Any) -> int:
        """Replaced by `Ruleset.counters`."""
        return int(getattr(combatant, POINTS, 0))

    def turn_starts(self, combatant: C) -> C:
        """Replaced by `Ruleset.on_turn_start`."""
        return combatant

    def turn_ends(self, combatant: C) -> C:
        """Replaced by `Ruleset.on_turn_end`."""
        return combatant
