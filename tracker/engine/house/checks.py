"""How a ruleset rolls a check. With it, `check`, an effect's `ends` and an ability's `resist` work in that ruleset."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from msgspec import Struct

from tracker.engine.trials import Judge, Modifier, Roll

_PART = re.compile(r"(?:^|\+)(?:\[(.*?\+.*?)\](?=\+|$)|([^+]*))")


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
    seldom: tuple[str, ...] = ()
    """Those of `numbers` that the app offers only once a letter has been typed."""

    def parts(self, what: str) -> list[str]:
        """The numbers and skills that a check rolls. A name with a `+` of its own is in brackets: `wits+[C++]`."""
        return [bracketed or plain for bracketed, plain in _PART.findall(what)] if self.adds_up else [what]

    def joined(self, parts: Iterable[str]) -> str:
        """The reverse of `parts`."""
        return "+".join(f"[{part}]" if self.adds_up and "+" in part else part for part in parts)

    def name_key(self, part: str) -> str:
        """The catalogue's key for one of the parts."""
        return f"field.{part}" if part in self.numbers else f"skill.{part}"
