"""Labels: which part of a sheet a column's heading or another tool's caption stands for."""

import re
from collections.abc import Iterable

from msgspec import Struct

from tracker.engine import limits
from tracker.engine.fields import Field, Group, Groups, Kind, Levels, Whole, fields_of, find_field
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets import Path, sheet_fields
from tracker.engine.state import Combatant
from tracker.engine.words import match, narrow

_NUMBERED = re.compile(r"(.*?)[ _#]?[0-9]{1,2}")
_QUOTED = re.compile(r"""=?["“”„](.*)["“”]|['‘’](.*)['‘’]|'([-+]?[0-9].*)""")


class Target(Struct, frozen=True):
    path: Path
    """By code words: `("hp",)`, `("defence", "bullet")`, `("skills", "judo")`, `("weapon", 0, "ammo")`."""
    kind: Kind


def unquoted(text: str) -> str:
    """Without the quotes that a word processor or a spreadsheet left round a whole value."""
    found = _QUOTED.fullmatch(text)
    return found[found.lastindex or 0].strip() if found else text


class _Labels:
    """Reads labels in order, since a weapon's fields belong to the weapon before them."""

    def __init__(self, rules: AnyRuleset) -> None:
        self.fields = sheet_fields(rules)
        weapons = self.fields["weapon"].kind
        assert isinstance(weapons, Groups)
        self.weapon_fields = fields_of(weapons.struct)
        self.weapon = -1

    def target(self, label: str) -> Target | None:
        if len(label) > 2 * limits.NAME_LENGTH:
            return None
        label = unquoted(narrow(label).strip()).strip(" :*\u200b\ufeff")
        head, dot, rest = (part.strip() for part in label.partition("."))
        field = find_field(self.fields, head) or self.numbered(head, {"weapon": self.fields["weapon"]})
        if field and isinstance(field.kind, Groups):
            return self.of_weapon(find_field(self.weapon_fields, rest if dot else "name"))
        if field:
            return self.inside(field, rest) if dot else Target((field.key,), field.kind)
        skills = self.fields["skills"].kind
        if isinstance(skills, Levels) and (skill := match(label, skills.known, skills.known)):
            return Target(("skills", skill), Whole())
        own = {key: field for key, field in self.weapon_fields.items() if key not in self.fields}
        field = find_field(self.weapon_fields, label) or self.numbered(label, own)
        return self.of_weapon(field) if self.weapon >= 0 and field and field.key != "name" else None

    @staticmethod
    def numbered(label: str, fields: dict[str, Field]) -> Field | None:
        """`weapon 2` and `damage 2`, since people do not like to head two columns alike."""
        found = _NUMBERED.fullmatch(label)
        return find_field(fields, found[1]) if found else None

    def of_weapon(self, field: Field | None) -> Target | None:
        if field is None:
            return None
        self.weapon += field.key == "name"
        return Target(("weapon", max(self.weapon, 0), field.key), field.kind)

    @staticmethod
    def inside(field: Field, rest: str) -> Target | None:
        if isinstance(field.kind, Levels) and 0 < len(rest) <= limits.NAME_LENGTH:
            return Target((field.key, field.kind.name(rest)), Whole())
        if isinstance(field.kind, Group) and (inner := find_field(fields_of(field.kind.struct), rest)):
            return Target((field.key, inner.key), inner.kind)
        return None


def targets(rules: AnyRuleset, labels: Iterable[str]) -> list[Target | None]:
    """For each label its place on the sheet, or None if it has none."""
    return list(map(_Labels(rules).target, labels))


def is_name(label: str) -> bool:
    """Whether a cell heads the column of names, which is the same in every ruleset."""
    word = unquoted(label.strip()).strip(" :：*\u200b\ufeff") if len(label) < limits.NAME_LENGTH else ""
    return bool(word and find_field({"name": fields_of(Combatant)["name"]}, word))
