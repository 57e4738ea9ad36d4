"""The kind of field that holds names with a level each, such as skills."""

import re
from collections.abc import Mapping
from typing import Any

from tracker.engine import limits
from tracker.engine.fields.kinds import Name, Whole, items, scalar
from tracker.engine.message import Refusal, excerpt
from tracker.engine.words import (
    fold,
    match,
    narrow,
)

# These are slow to compile, so that is left until levels come as text.
# After katakana, ー is part of the word: ダガー13 is not ダガ at −13.
_LEVEL = r"(?:[-+−–]|(?<![ァ-ヶ])ー)?[0-9]+"
_SKILL_AND_LEVEL = (
    rf"(?i)(.*?)[ :=]*(?:(?<![a-z])(?:lv|level|レベル)\.? ?)?(?:({_LEVEL})(?: ?(?:lv|レベル))?|\(({_LEVEL})\))"
)
_PART_OF_LEVEL = r"[0-9](?:\.|d6?)$| [-+−–]$"
_AFTER_LEVEL = r"(?:(?<=[0-9])|(?<=[0-9]\))|(?<=[0-9]レベル))(?:\s*[/・|]\s*|\s+)(?=[^\W0-9])"


class Levels(Name):
    """Names with a level each: a table, or text such as `dodge 2, judo 3`."""

    def name(self, raw: object) -> str:
        return Name.read(self, raw)

    def level(self, raw: object) -> Any:
        return Whole().read(raw)

    def level_as_written(self, level: Any) -> int | str:
        return int(level)

    def read(self, raw: object) -> Any:
        pairs = items(list(raw.items())) if isinstance(raw, dict) else self._pairs(raw)
        levels: dict[str, tuple[str, int]] = {}
        for spelling, level in pairs:
            name = self.name(spelling)
            if fold(name) in levels:
                raise Refusal("twice", key=name)
            levels[fold(name)] = name, self.level(level)
        return dict(levels.values())

    def _pairs(self, raw: object) -> list[tuple[str, str]]:
        """Split text into names and levels.

        `dodge 2 judo 3` is two skills, but `Area 51 lore 3` is one, because neither of its parts is a skill that the
        ruleset knows.
        """
        pairs = []
        for item in items(raw):
            whole, parts = self.pair(item), re.split(_AFTER_LEVEL, narrow(scalar(item)).strip())
            several = len(parts) > 1 and all(re.fullmatch(_SKILL_AND_LEVEL, part) for part in parts)
            split = list(map(self.pair, parts)) if several else []
            known = any(match(name, self.known, self.known) for name, _ in split)
            pairs += split if known or (split and not whole[0].isascii()) else [whole]
        return items(pairs)

    def pair(self, item: object) -> tuple[str, str]:
        """The name and the level in one item of the text."""
        text = narrow(scalar(item)).strip()
        found = re.fullmatch(_SKILL_AND_LEVEL, text) if len(text) <= 2 * limits.NAME_LENGTH else None
        if not found or not found[1] or re.search(_PART_OF_LEVEL, found[1]):
            raise Refusal("not-level", value=excerpt(text))
        return found[1], found[2] or found[3]

    def write(self, value: Mapping[str, int]) -> dict[str, int]:
        return dict(value)

    def text(self, value: Mapping[str, int]) -> str:
        return ", ".join(f"{name} {level}" for name, level in self.write(value).items())
