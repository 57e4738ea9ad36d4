"""Labels: which part of a sheet a column's heading or another tool's caption stands for."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence

from msgspec import Struct
from msgspec.structs import replace

from tracker import rules as rulesets
from tracker.engine import limits
from tracker.engine.fields import Field, Group, Groups, Kind, Levels, Whole, fields_of, find_field
from tracker.engine.message import excerpt
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.tables import KeyPath, importable, sheet_fields
from tracker.engine.state import Combatant
from tracker.engine.words import match, narrow
from tracker.importers.labels.headings import Meaning, bare_label, field_headed, meaning, words_of

_NUMBERED = re.compile(r"(.*?)[ _#]?[0-9]{1,2}")
_QUOTED = re.compile(r"""=?["“”„](.*)["“”]|['‘’](.*)['‘’]|'([-+]?[0-9].*)""")
_WEAPON_LEVEL = "weapon.level"
_OF_THE_BEARER = ("level", "レベル")
"""Before the weapon's column these are more likely the character's."""


class SheetPlace(Struct, frozen=True):
    path: KeyPath
    """Such as `("hp",)`, `("defence", "bullet")`, `("skills", "judo")`, `("weapon", 0, "ammo")`."""
    kind: Kind
    inferred: bool = False
    """Whether the label is an informal heading, and not one of the field's own keys."""
    initiative: bool = False
    """Whether the label means initiative, whose fraction is rounded down for a field of whole numbers."""
    beside_maximum: bool = False
    """Whether this is plain `HP`, which is the current value only on a sheet that gives the maximum too."""
    rival: str = ""
    """For a skill, a field that no label gives and that people also call by this word: `Dodge` for `evade`."""

    @property
    def label(self) -> str:
        return ".".join(part for part in self.path if isinstance(part, str))


def unquoted(text: str) -> str:
    """Without the quotes that a word processor or a spreadsheet left round a whole value."""
    found = _QUOTED.fullmatch(text)
    return found[found.lastindex or 0].strip() if found else text


class _Labels:
    """Reads labels in order, since a weapon's fields belong to the weapon before them."""

    def __init__(self, rules: AnyRuleset) -> None:
        self.fields = importable(sheet_fields(rules))
        # A ruleset need not have weapons or skills.
        self.weapon_lists = {key: field for key, field in self.fields.items() if key == "weapon"}
        weapons = self.fields["weapon"].kind if self.weapon_lists else None
        self.weapon_fields = importable(fields_of(weapons.struct)) if isinstance(weapons, Groups) else {}
        self.last_weapon = -1
        """The index of the last weapon that a label named, or -1 before the first."""
        self.ahead_of_weapon: Collection[str] = ()
        """The weapon's fields that may come before its name."""

    def places_of(self, labels: Sequence[str], meanings: Sequence[Meaning | None]) -> list[SheetPlace | None]:
        pairs = zip(labels, meanings, strict=True)
        return [self.place_of(label) or self.inferred(label, meant) for label, meant in pairs]

    def place_of(self, label: str) -> SheetPlace | None:
        if len(label) > 2 * limits.NAME_LENGTH:
            return None
        label = unquoted(narrow(label).strip()).strip(" :*\u200b\ufeff")
        head, dot, rest = (part.strip() for part in label.partition("."))
        field = find_field(self.fields, head) or self.numbered(head, self.weapon_lists)
        if field and isinstance(field.kind, Groups):
            if field.key not in self.weapon_lists:
                return None
            return self.of_weapon(find_field(self.weapon_fields, rest if dot else "name"))
        if field:
            return self.inside(field, rest) if dot else SheetPlace((field.key,), field.kind)
        skills = self.fields["skills"].kind if "skills" in self.fields else None
        if isinstance(skills, Levels) and (skill := match(label, skills.known, skills.known)):
            return SheetPlace(("skills", skill), Whole())
        own = {key: field for key, field in self.weapon_fields.items() if key not in self.fields}
        field = find_field(self.weapon_fields, label) or self.numbered(label, own)
        return self.of_weapon(field) if self.last_weapon >= 0 and field and field.key != "name" else None

    @staticmethod
    def numbered(label: str, fields: dict[str, Field]) -> Field | None:
        """The field of a label such as `weapon 2` or `damage 2`, since people number repeated columns."""
        found = _NUMBERED.fullmatch(label)
        return find_field(fields, found[1]) if found else None

    def of_weapon(self, field: Field | None) -> SheetPlace | None:
        if field is None:
            return None
        self.last_weapon += field.key == "name"
        return SheetPlace(("weapon", max(self.last_weapon, 0), field.key), field.kind)

    @staticmethod
    def inside(field: Field, rest: str) -> SheetPlace | None:
        if isinstance(field.kind, Levels) and 0 < len(rest) <= limits.NAME_LENGTH:
            return SheetPlace((field.key, field.kind.name(rest)), Whole())
        if isinstance(field.kind, Group) and (inner := find_field(fields_of(field.kind.struct), rest)):
            return SheetPlace((field.key, inner.key), inner.kind)
        return None

    def inferred(self, label: str, found: Meaning | None) -> SheetPlace | None:
        if found is None:
            return None
        ahead = found.label.startswith("weapon.") and self.last_weapon < 0
        if ahead and (found.label not in self.ahead_of_weapon or bare_label(label) in _OF_THE_BEARER):
            return None
        place = self.place_of(found.label)
        return place and replace(place, inferred=True, initiative=found.initiative)


def _meaning(rules: AnyRuleset, label: str) -> Meaning | None:
    return meaning(rules, unquoted(label.strip())) if len(label) <= limits.NAME_LENGTH else None


def match_labels(
    rules: AnyRuleset, labels: Sequence[str], unsure: Collection[int] = (), *, columns: bool = False
) -> list[SheetPlace | None]:
    """For each label its place on the sheet, or None if it has none. Informal headings are ignored at `unsure`.

    Among a roster's `columns`, those that the grid has for a weapon may stand anywhere if there is only one weapon.
    """
    meanings = [None if i in unsure else _meaning(rules, label) for i, label in enumerate(labels)]
    reader = _Labels(rules)
    found = reader.places_of(labels, meanings)
    if columns and reader.last_weapon == 0:
        reader = _Labels(rules)
        reader.ahead_of_weapon = rules.quick_fields
        found = reader.places_of(labels, meanings)
    _tell_hp_apart(found, meanings, reader.fields["hp_now"].kind)
    _settle_rivals(found, meanings)
    _note_rival_fields(rules, found, labels)
    return found


def _note_rival_fields(rules: AnyRuleset, found: list[SheetPlace | None], labels: Sequence[str]) -> None:
    given = {place.label for place in found if place}
    for i, place in enumerate(found):
        if place and place.label.startswith("skills.") and (rival := field_headed(rules, labels[i])):
            found[i] = place if rival in given else replace(place, rival=rival)


def levels_headed_skill(
    rules: AnyRuleset, labels: Sequence[str], found: Sequence[SheetPlace | None], all_numbers: Callable[[int], bool]
) -> list[SheetPlace | None]:
    """The grid heads a weapon's level `Skill`. Such a column of bare numbers names no skill, so it is that level."""
    reader, places = _Labels(rules), list(found)
    weapons = [place for place in found if place and place.label == "weapon.name"]
    if _WEAPON_LEVEL not in rules.quick_fields or not (level := reader.place_of(_WEAPON_LEVEL)):
        return places
    for i, label in enumerate(labels):
        if bare_label(excerpt(label)) in ("skill", "技能") and all_numbers(i):
            before = sum(place in weapons for place in found[:i])
            path = ("weapon", max(before - 1, 0), "level")
            if (before or len(weapons) == 1) and not any(place and place.path == path for place in places):
                places[i] = replace(level, path=path, inferred=True)
    return places


def _settle_rivals(found: list[SheetPlace | None], meanings: list[Meaning | None]) -> None:
    """Of the labels for one place, a field's own keys win. Else the surest informal heading does, unless two tie."""
    claims_by_path = defaultdict[KeyPath, list[tuple[float, int]]](list)
    for i, (place, meant) in enumerate(zip(found, meanings, strict=True)):
        if place:
            claims_by_path[place.path].append((meant.confidence if meant and place.inferred else math.inf, i))
    for claims in claims_by_path.values():
        best = max(claims)[0]
        tied = sum(confidence == best for confidence, _ in claims) > 1
        for confidence, i in claims:
            if confidence < best or (tied and best < math.inf):
                found[i] = None


def _tell_hp_apart(found: list[SheetPlace | None], meanings: list[Meaning | None], kind: Kind) -> None:
    """Take `HP` beside `Max HP` as the current HP, unless another label gives that."""
    hp = {i: meant for i, meant in enumerate(meanings) if meant and (place := found[i]) and place.path == ("hp",)}
    plain = [i for i, meant in hp.items() if not meant.maximum]
    if plain and len(plain) < len(hp) and not any(place and place.path == ("hp_now",) for place in found):
        best = max(plain, key=lambda i: hp[i].confidence)
        found[best] = SheetPlace(("hp_now",), kind, inferred=True, beside_maximum=True)


def may_number_rows(label: str) -> bool:
    """Whether a heading such as `Number` could mean the row's number as well as a count."""
    return any(word in ("number", "numbers", "no") for word in words_of(label[: limits.NAME_LENGTH]))


def is_informal_header(cells: Sequence[str]) -> bool:
    """Whether a row has an informal word for the name, and a second known heading to show that it is not a title."""
    for rules in rulesets.usable():
        labels = {found.label for cell in cells if cell and (found := _meaning(rules, cell))}
        if "name" in labels and len(labels) > 1:
            return True
    return False


def is_name(label: str) -> bool:
    """Whether a cell heads the column of names, which is the same in every ruleset."""
    word = unquoted(label.strip()).strip(" :：*\u200b\ufeff") if len(label) < limits.NAME_LENGTH else ""
    return bool(word and find_field({"name": fields_of(Combatant)["name"]}, word))
