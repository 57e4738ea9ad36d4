"""The skills and traits that the rules read, and how they are written."""

import re
from functools import lru_cache
from typing import Any

from tracker.engine import limits
from tracker.engine.fields import Levels, Name, Names, Whole, items, scalar
from tracker.engine.words import fold, match, narrow
from tracker.rules.common import sheet as common

HIGH_PAIN_THRESHOLD = "high-pain-threshold"
LOW_PAIN_THRESHOLD = "low-pain-threshold"
WITH_LEVELS = {
    "hard-to-kill": ("死ににくい",),
    "hard-to-subdue": ("気絶しにくい",),
    "extra-attack": ("追加攻撃",),
}
TRAITS = {
    **common.TRAITS,
    HIGH_PAIN_THRESHOLD: ("我慢強さ",),
    LOW_PAIN_THRESHOLD: ("痛がり",),
    **WITH_LEVELS,
    "weapon-master": ("武器の達人",),
    "trained-by-a-master": ("達人の指導",),
    "no-brain": ("脳がない",),
    "no-vitals": ("重要器官がない",),
    "no-neck": ("首がない",),
    "unnatural": ("不自然な存在",),
}
SKILLS = {
    **common.SKILLS,
    "brawling": ("格闘",),
    "boxing": ("ボクシング",),
    "karate": ("空手",),
    "judo": ("柔道",),
    "sumo": ("相撲", "sumo wrestling"),
    "wrestling": ("レスリング",),
    "acrobatics": ("軽業",),
    "first-aid": ("応急処置",),
}
BODIES = {
    "living": ("生物",),
    "unliving": ("非生物",),
    "homogenous": ("均質", "homogeneous"),
    "diffuse": ("拡散",),
}

_DASHED = re.compile(r"(.*\S)(?:[-−‐‑‒–—―]|(?<![ァ-ヶ])ー| [-−–—] )([0-9]+)")
_RELATIVE = re.compile(r"(?:.* )?(?:ST|DX|IQ|HT|Per|Will)|.*[:=]")
_TRAIT_AND_LEVEL = re.compile(r"(.*?)[- +:(]*([1-9][0-9]?)\)?")


class Score(Whole):
    """A number to roll under."""

    def plausible(self, value: int) -> bool:
        return value >= 0


class Scores(Levels):
    """The books write `Broadsword-13`, where the dash is no minus sign. In `Broadsword -1` and `DX-1` it is one."""

    plausible = Score().plausible

    def pair(self, item: object) -> tuple[str, str]:
        text = narrow(scalar(item)).strip()
        found = _DASHED.fullmatch(text) if len(text) <= 2 * limits.NAME_LENGTH else None
        return super().pair(f"{found[1]} {found[2]}" if found and not _RELATIVE.fullmatch(found[1]) else item)


class SkillUsed(Name):
    def plausible(self, value: str) -> bool:
        """`Broadsword-13` or `13` names no skill, so the weapon would be used at the default level."""
        return not re.search("(?:^|[- ])[0-9]+$", narrow(value))


@lru_cache(maxsize=1024)
def trait_and_level(text: str) -> tuple[str, int] | None:
    """The code word and the level of a trait that the rules read. None for one that is only words."""
    if word := match(text, TRAITS, TRAITS):
        return word, 1
    found = _TRAIT_AND_LEVEL.fullmatch(narrow(text))
    word = found and match(found[1], WITH_LEVELS, WITH_LEVELS)
    return (word, int(found[2])) if found and word else None


def plain_trait(text: str) -> str:
    """`Hard to Kill 2` as `hard-to-kill 2`. A trait that is only words stays as it was typed."""
    word, level = trait_and_level(text) or (text, 1)
    return word if level == 1 else f"{word} {level}"


@lru_cache(maxsize=1024)
def trait_levels(traits: tuple[str, ...]) -> dict[str, int]:
    """The traits that the rules read. Of one that is listed twice, the higher level counts."""
    return dict(sorted(filter(None, map(trait_and_level, traits))))


def is_near_miss(trait: str) -> bool:
    """Whether a trait that is only words looks meant for the rules: a kind of body, or a slip in spelling."""
    from difflib import get_close_matches

    if trait_and_level(trait):
        return False
    parts = {fold(part) for part in re.split(r"[(),;:0-9]", narrow(trait))}
    bodies = {fold(word) for body, others in BODIES.items() if body != "living" for word in (body, *others)}
    return bool(parts & bodies) or any(get_close_matches(part, TRAITS, n=1, cutoff=0.88) for part in parts)


class Traits(Names):
    """Any words. Those that the rules read become code words, with a level if it is above 1."""

    def read(self, raw: object) -> Any:
        return tuple(dict.fromkeys(plain_trait(Name.read(self, item)) for item in items(raw)))

    def plausible(self, value: str) -> bool:
        return not is_near_miss(value)
