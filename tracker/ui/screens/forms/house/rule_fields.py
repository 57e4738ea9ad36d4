"""A house rule as the flat table that its form has: a cell for each field, and two for a check."""

from collections.abc import Mapping

from msgspec.structs import replace

from tracker.engine.fields import Field, Flag, Levels, Name, Whole, fields_of
from tracker.engine.house.kinds import CheckField
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.house_tables import KINDS
from tracker.engine.sheets.tables import KeyPath, Table, is_blank

TO, LASTING, KEEP = "to", "lasting", "keep"
"""The cells that are no part of the rule: who gets it now and for how long, and whether the library keeps it."""
EXTRAS = {
    TO: Field(TO, TO, Name()),
    LASTING: Field(LASTING, LASTING, Whole(least=1)),
    KEEP: Field(KEEP, KEEP, Flag()),
}
DIFFICULTY = "-difficulty"

GROUPS: dict[str, dict[str, tuple[str, ...]]] = {
    "effect": {
        "does": ("name", "damage", "type", "heal", "skip"),
        "modifiers": ("rolls", "against", "stats"),
        "ending": ("until", "ends"),
        "notes": ("note", "secret"),
        "now": (TO, LASTING, KEEP),
    },
    "ability": {
        "does": ("name", "damage", "type", "heal", "effect", "rounds"),
        "aiming": ("targets", "range", "check", "resist", "half"),
        "cost": ("cost", "spend", "recharge", "everyone"),
        "now": (TO, KEEP),
    },
    "reminder": {"reminder": ("note", "round", "every", "public")},
}
"""The fields under each heading."""


def group_of(kind: str, key: str) -> str:
    return next(group for group, keys in GROUPS[kind].items() if key.removesuffix(DIFFICULTY) in keys)


def form_fields(rules: AnyRuleset, kind: str, *, in_session: bool) -> dict[str, Field]:
    declared, fields = fields_of(KINDS[kind]) | EXTRAS, {}
    for key in (key for keys in GROUPS[kind].values() for key in keys if in_session or key not in (TO, LASTING)):
        if not isinstance(declared[key].kind, CheckField):
            fields[key] = declared[key]
        elif rules.checks:
            fields[key] = replace(declared[key], kind=Name())
            if rules.checks.has_difficulty:
                fields[key + DIFFICULTY] = Field(key + DIFFICULTY, "difficulty", Whole(least=1))
    return fields


def spelt_as(field: Field, spellings: Mapping[str, str]) -> Field:
    """The field, such that a cell shows its code words in these spellings."""
    known = {code: (spelling,) for code, spelling in spellings.items()}
    return replace(field, kind=(Levels if isinstance(field.kind, Levels) else Name)(known=known)) if known else field


def _checks(kind: str) -> list[str]:
    return [key for key, field in fields_of(KINDS[kind]).items() if isinstance(field.kind, CheckField)]


def flat(kind: str, table: Table) -> Table:
    table = dict(table)
    for key in _checks(kind):
        if check := table.get(key):
            table |= {key: check["check"], key + DIFFICULTY: check.get("difficulty")}
    return table


def nested(kind: str, table: Table) -> Table:
    """The rule's own table, as a file would have it."""
    table = {key: value for key, value in table.items() if key not in EXTRAS}
    for key in _checks(kind):
        if not is_blank(difficulty := table.pop(key + DIFFICULTY, None)):
            table[key] = {"check": table.get(key), "difficulty": difficulty}
    return table


def flat_path(path: KeyPath) -> KeyPath:
    return (f"{path[0]}{DIFFICULTY}",) if path[1:] == ("difficulty",) else path
