"""Traits by the books' names: those that the rules read, those that the GM must run, and the rest."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from tracker.engine.message import say
from tracker.engine.words import fold, match
from tracker.rules.common.sheet import COMBAT_REFLEXES
from tracker.rules.gurps.converting.draft import SheetDraft
from tracker.rules.gurps.damage import PIERCING
from tracker.rules.gurps.sheet.talents import BODIES, TRAITS, WITH_LEVELS

_HIGHEST_LEVEL = 99
_OTHER_NAMES = {"enhanced-time-sense": COMBAT_REFLEXES, "extra-attacks": "extra-attack"}
_FAMILIES = ("injury-tolerance", "fragile", "負傷耐性")
"""These mean nothing in themselves: what is in their brackets or modifiers does."""
_BODIES = {
    **{word: body for body, others in BODIES.items() if body != "living" for word in (body, *others)},
    "machine": "unliving",
    **{f"body-of-{stuff}": "homogenous" for stuff in ("ice", "metal", "stone", "wood")},
    **{f"body-of-{stuff}": "diffuse" for stuff in ("air", "earth", "fire", "water")},
}

DAMAGE_KINDS = {
    **dict.fromkeys(("cr", "crush", "crushing", "叩き"), ("cr",)),
    **dict.fromkeys(("cut", "cutting", "切り"), ("cut",)),
    **dict.fromkeys(("imp", "impaling", "刺し"), ("imp",)),
    **dict.fromkeys(("pi", "piercing", "貫通"), PIERCING),
    **dict.fromkeys(("burn", "burning", "fire", "heat", "焼き"), ("burn",)),
    **dict.fromkeys(("cor", "corrosion", "corrosive", "acid", "腐食"), ("cor",)),
    **dict.fromkeys(("tox", "toxic"), ("tox",)),
    **dict.fromkeys(("fat", "fatigue"), ("fat",)),
}
"""The damage types that armour or a vulnerability means by each word."""
_NARROWER = {"fire", "heat", "acid"}
_FILLER = {"and", "or", "to", "from", "vs", "versus", "against", "only", "all", "damage", "attack", "attacks"}
_MULTIPLIER = re.compile(r"(?:wounding )?(?:multiplier )?(?:(?<![a-z])[x×] ?([2-9])\b|\b([2-9]) ?[x×](?![a-z]))")
_RARITY = re.compile(r"(?:rarity:? )?(?:very )?\b(?:common|occasional|rare)\b(?: attack)?:?")

_AFFECTS_A_FIGHT = re.compile(
    r"\b(?:affliction|altered time|ambidex|arm (?:st|dx)|aura|bad grip|berserk|binding|blind|body of|brittle"
    r"|combat paralysis|combustible|constriction|damage reduction|dread|easy to kill|enhanced move|explosive"
    r"|extra (?:arms?|heads?|life)|flammable|flight|gunslinger|hemophilia|heroic archer|immun|infectious|insubstantial"
    r"|invisib|lame|leech|luck|magic resistance|mind control|no (?:eyes|head|legs)|numb|one (?:arm|eye|hand)"
    r"|(?:very |un)?fit$|regenerat|resistan(?:t|ce) to|resistant|supernatural durability|swarm|terror|unbreakable"
    r"|unkillable|vampiric|weakness)|^dr\b.*(?:vs|versus|against|only)"
    r"|^(?:dr|damage resistance)\b.*(?:ablative|absorption|bane|directional|hardened|limited|reflection)",
    re.IGNORECASE,
)


@dataclass
class Trait:
    name: str
    """Without its level or anything in brackets."""
    level: int | None
    modifiers: list[str]
    text: str
    """All of it, for the notes."""
    is_modified: bool = False
    """Whether it has modifiers apart from what its name holds in brackets."""
    is_attack: bool = False


def split_outside_brackets(text: str, separators: str) -> list[str]:
    parts, depth, start = [], 0, 0
    for found in re.finditer(rf"[()\[\]{separators}]", text):
        depth = max(0, depth + (found[0] in "([") - (found[0] in ")]"))
        if depth == 0 and found[0] not in ")]":
            parts.append(text[start : found.start()])
            start = found.end()
    return [part.strip() for part in [*parts, text[start:]] if part.strip()]


def read_trait(text: str, level: int | None = None, modifiers: Iterable[str] = ()) -> Trait:
    """From `Hard to Kill 2`, `Injury Tolerance (No Brain; Unliving)` or `Injury Tolerance: Diffuse`."""
    found = re.match(r"([^(:,]*?) ?(?:[-+]?([0-9]{1,4}))?\*? ?(?:[(:,](.*))?$", text[:500], re.DOTALL)
    name, written, inside = found.groups() if found else (text, None, "")
    own = [part.strip(" ()") for part in re.split(r"[;,]|\) ?\(", inside or "") if part.strip(" ()")]
    modifiers = list(modifiers)
    shown = f"{text} {level}" if level and not written else text
    shown += f" ({', '.join(modifiers)})" if modifiers else ""
    return Trait(name, int(written) if written else level, own + modifiers, shown, bool(modifiers))


class DamageKinds(NamedTuple):
    types: list[str]
    narrower: bool
    """Whether only some damage of these types is meant, as fire is only some burning."""


def damage_kinds(text: str) -> DamageKinds | None:
    """What a phrase such as `vs. cutting and piercing` names, or None if it says anything else."""
    words = [word for word in re.findall(r"\w+", text.lower()) if word not in _FILLER]
    if not words or not all(word in DAMAGE_KINDS for word in words):
        return None
    return DamageKinds([type for word in words for type in DAMAGE_KINDS[word]], not _NARROWER.isdisjoint(words))


class _TraitReader:
    def __init__(self, draft: SheetDraft) -> None:
        self.draft = draft
        self.levels: dict[str, int] = {}
        self.bodies: list[str] = []
        self.vulnerable: dict[str, int] = {}

    def take(self, name: str, level: int | None = None) -> bool:
        """Returns whether the rules read it."""
        word = fold(name)
        if word in _BODIES:
            self.bodies.append(_BODIES[word])
        elif known := match(_OTHER_NAMES.get(word, name), TRAITS, TRAITS):
            self.levels[known] = self.levels.get(known, 0) + (1 if level is None else level)
        else:
            return False
        return True

    def vulnerability(self, trait: Trait) -> None:
        said = "; ".join([trait.name, *trait.modifiers]).lower().removeprefix("vulnerability")
        times = _MULTIPLIER.search(said)
        kinds = damage_kinds(_RARITY.sub("", _MULTIPLIER.sub("", said)))
        if kinds is None:
            self.draft.leave_to_gm(trait.text)
            return
        factor = int(times[1] or times[2]) if times else trait.level or 2
        self.vulnerable |= dict.fromkeys(kinds.types, factor)
        if kinds.narrower or not times:
            types = tuple(say(f"type.{type}") for type in dict.fromkeys(kinds.types))
            self.draft.warn("vulnerable-as", trait=trait.text, n=factor, types=types)

    def add(self, trait: Trait) -> None:
        word = fold(trait.name)
        if word.startswith("vulnerability"):
            self.vulnerability(trait)
        elif word in _FAMILIES:
            rest = [part for part in trait.modifiers if not self.take(re.sub(r" ?\(.*", "", part))]
            if [part for part in rest if fold(part) != "no-blood"] or not trait.modifiers:
                self.draft.leave_to_gm(f"{trait.name} ({', '.join(rest)})" if rest else trait.text)
            else:
                self.draft.note_list("traits", rest)
        elif self.take(trait.name, trait.level):
            if trait.modifiers or word.startswith("body-of"):  # The rules apply it always, and in full.
                self.draft.leave_to_gm(trait.text)
        elif trait.is_attack:
            if trait.is_modified:
                self.draft.leave_to_gm(trait.text)
        elif _AFFECTS_A_FIGHT.search(trait.text if word.startswith(("dr", "damage-resistance")) else trait.name):
            self.draft.leave_to_gm(trait.text)
        else:
            self.draft.note_list("traits", [trait.text])


def add_traits(draft: SheetDraft, traits: Iterable[Trait]) -> None:
    """Sets `traits`, `body` and `vulnerable`."""
    reader = _TraitReader(draft)
    for trait in traits:
        reader.add(trait)
    draft.table["traits"] = [
        f"{name} {min(level, _HIGHEST_LEVEL)}" if name in WITH_LEVELS else name
        for name, level in reader.levels.items()
        if level > 0
    ]
    if reader.bodies:
        draft.table["body"] = max(reader.bodies, key=list(BODIES).index)
    if reader.vulnerable:
        draft.table["vulnerable"] = reader.vulnerable
