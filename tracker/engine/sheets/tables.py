"""Sheets: from the tables that a file or the GM gives to combatants, and back."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from tracker.engine import limits
from tracker.engine.fields import Field, Flag, Group, Groups, Whole, fields_of, find_field, items, need_field
from tracker.engine.letters import lettered
from tracker.engine.message import Message, Refusal, because, excerpt, say
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.state import FOES, PARTY, UNARMED, UNARMED_WORDS, AnyCombatant, Weapon
from tracker.engine.words import arithmetic, is_nothing, match, pick, slug

S = TypeVar("S", bound=Struct)
Table = dict[str, Any]
KeyPath = tuple[str | int, ...]
"""Where a value is in nested tables, such as `("weapon", 0, "ammo")`."""

COUNT = Field("count", "count", Whole("人数", least=1, most=limits.COMBATANTS), default=1)


class Problem(Struct, frozen=True):
    path: KeyPath
    """Where it is, by the keys as they were written and by positions in lists."""
    message: Message

    @property
    def placed(self) -> Message:
        """The message, with the path in front of it if there is one."""
        return because("at", place=place_of(self.path), cause=self.message) if self.path else self.message


def place_of(path: KeyPath, of: str = "field") -> Message:
    """Where a problem is, as in `weapon.1.kind`. `of` is what the keys name: a `field` or a `ruling`."""
    return say(f"place.{of}", path=".".join(excerpt(part + 1 if isinstance(part, int) else part) for part in path))


class BadSheet(Refusal):
    """All the problems found in a table. Its `message` is the first of them."""

    def __init__(self, problems: list[Problem]) -> None:
        super().__init__(problems[0].placed)
        self.problems = problems


class NewCombatant(Struct, frozen=True):
    """A sheet that has been read and has not joined a fight yet. Its id is empty unless one was given."""

    combatant: AnyCombatant
    count: int = 1


def head_count(newcomers: Iterable[NewCombatant]) -> int:
    return sum(newcomer.count for newcomer in newcomers)


def sheet_fields(ruleset: AnyRuleset) -> dict[str, Field]:
    """Every key that a `[[combatant]]` table may have."""
    fields = fields_of(ruleset.combatant_type)
    return {"name": fields["name"], "count": COUNT} | fields


def importable(fields: Mapping[str, Field]) -> dict[str, Field]:
    """The fields for which a column or label of another tool's file can stand."""
    return {key: field for key, field in fields.items() if field.kind.imported}


def is_blank(raw: object) -> bool:
    return raw is None or (isinstance(raw, str) and not raw.strip())


class _TableReader:
    """Reads tables, and gathers every problem instead of stopping at the first."""

    def __init__(self) -> None:
        self.problems: list[Problem] = []

    def values(self, fields: Mapping[str, Field], raw: object, path: KeyPath, derived: tuple[str, ...] = ()) -> Table:
        if not isinstance(raw, dict):
            self.problems.append(Problem(path, because("not-table", value=excerpt(raw))))
            return {}
        values: Table = {}
        given: set[str] = set()
        for key, value in raw.items():
            try:
                field = need_field(fields, key)
                if is_blank(value):
                    continue
                if field.key in given:
                    raise Refusal("twice", key=field.key)
                given.add(field.key)
                values[field.attribute] = self.value(field, value, (*path, key))
                for other, implied in field.kind.also_sets(value).items():
                    if other in given:
                        raise Refusal("twice", key=other)
                    given.add(other)
                    values[fields[other].attribute] = implied
            except Refusal as refusal:
                self.problems.append(Problem((*path, key), refusal.message))
        for field in fields.values():
            if field.required and field.key not in given and field.key not in derived:
                self.problems.append(Problem(path, because("missing", key=field.key)))
        return values

    def value(self, field: Field, raw: object, path: KeyPath) -> Any:
        kind = field.kind
        if isinstance(kind, Groups):
            tables = items(raw) if isinstance(raw, list) else [raw]
            return tuple(self.struct(kind.struct, table, (*path, index)) for index, table in enumerate(tables))
        if not isinstance(kind, Group):
            return kind.read(raw)
        if isinstance(raw, dict):
            return self.struct(kind.struct, raw, path)
        if kind.main_key:
            return kind.struct(**{kind.main_key: fields_of(kind.struct)[kind.main_key].kind.read(raw)})
        if kind.spread:
            return kind.struct(**{f.attribute: f.kind.read(raw) for f in fields_of(kind.struct).values()})
        return kind.struct() if Flag().read(raw) else None

    def struct(self, struct: type[S], raw: object, path: KeyPath) -> S | None:
        known = len(self.problems)
        values = self.values(fields_of(struct), raw, path)
        return struct(**values) if len(self.problems) == known else None

    def finish(self) -> None:
        if self.problems:
            raise BadSheet(self.problems)


def read_table(struct: type[S], raw: object) -> S:
    """A struct of declared fields, such as the rulings. Raises `BadSheet`."""
    reader = _TableReader()
    values = reader.values(fields_of(struct), raw, ())
    reader.finish()
    return struct(**values)


def read_sheet(ruleset: AnyRuleset, raw: object) -> NewCombatant:
    """A newcomer's sheet. Raises `BadSheet`."""
    newcomer = _read(ruleset, raw)
    if problem := ruleset.review(newcomer.combatant):
        raise BadSheet([Problem(_path_to("weapon", ruleset, raw), problem)])
    return newcomer


def _read(ruleset: AnyRuleset, raw: object) -> NewCombatant:
    reader = _TableReader()
    split = raw
    for now, most in ruleset.gauges:
        split = _split_gauge(ruleset, split, now, most)
    values = reader.values(sheet_fields(ruleset), split, (), ruleset.derived_fields)
    readable = not reader.problems
    values = ruleset.derive(values) if readable else values
    for now, most in ruleset.gauges:
        if most in values and values.setdefault(now, values[most]) > values[most]:
            problem = because("above-maximum", value=values[now], most=values[most])
            reader.problems.append(Problem(_path_to(now, ruleset, raw), problem))
    if None not in values.get("weapons", ()):
        values["weapons"] = _completed_weapons(values.get("weapons", ()))
        try:
            values["holding"] = _in_hand(values["weapons"], values.get("holding"))
        except Refusal as refusal:
            reader.problems.append(Problem(_path_to("holding", ruleset, raw), refusal.message))
    reader.finish()
    values.setdefault("side", PARTY if values.get("pc") else FOES)
    count = values.pop("count", 1)
    return NewCombatant(ruleset.combatant_type(**values), count)


def as_spelt(fields: Mapping[str, Field], table: object, path: KeyPath) -> KeyPath:
    """A path of code words, with its first key as the table spells it, so that its line can be found."""
    if not path or not isinstance(table, dict) or path[0] not in fields:
        return path
    only = {str(path[0]): fields[str(path[0])]}
    return next((key for key in table if find_field(only, key)), path[0]), *path[1:]


def _path_to(key: str, ruleset: AnyRuleset, raw: object) -> KeyPath:
    """The path of a field, in the spelling that this table uses for its key."""
    return as_spelt(sheet_fields(ruleset), raw, (key,)) if isinstance(raw, dict) else ()


def _split_gauge(ruleset: AnyRuleset, raw: object, current: str, maximum: str) -> object:
    """`hp = "12/20"` gives the current HP and the maximum at once."""
    if not isinstance(raw, dict) or isinstance(raw.get(maximum), int):
        return raw
    key, key_now = (_path_to(name, ruleset, raw)[0] for name in (maximum, current))
    if not isinstance(raw.get(key), str) or "/" not in arithmetic(raw[key]) or not is_blank(raw.get(key_now)):
        return raw
    now, _, most = arithmetic(raw[key]).partition("/")
    return raw | {key: most, key_now: now}


def _completed_weapons(weapons: tuple[Weapon, ...]) -> tuple[Weapon, ...]:
    """The weapons, with equal names lettered, and with `capacity` set to the starting `ammo` if it is missing."""
    names = lettered([weapon.name for weapon in weapons], taken=[UNARMED])
    return tuple(
        replace(weapon, name=name, capacity=weapon.ammo if weapon.capacity is None else weapon.capacity)
        for weapon, name in zip(weapons, names, strict=True)
    )


def _in_hand(weapons: tuple[Weapon, ...], name: str | None) -> str | None:
    if name is None:
        return next((weapon.name for weapon in weapons if not weapon.broken), None)
    listed = any(weapon.name == name for weapon in weapons)
    if not listed and (is_nothing(name) or match(name, UNARMED_WORDS, UNARMED_WORDS)):
        return None
    weapon = pick("weapon", name, [((weapon.name,), weapon) for weapon in weapons])
    if weapon.broken:
        raise Refusal("broken", weapon=weapon.name)
    return weapon.name


def write_table(value: Struct, *, whole: bool = False) -> Table:
    """The declared fields as a file holds them. Unless `whole`, those at their defaults are left out."""
    table: Table = {}
    for field in fields_of(type(value)).values():
        held, kind = getattr(value, field.attribute), field.kind
        if held is None or (held == field.default and not whole):
            continue
        if isinstance(kind, Groups):
            table[field.key] = [write_table(item, whole=whole) for item in held]
        elif isinstance(kind, Group):
            every = write_table(held, whole=True)
            even = kind.spread and not whole and len(set(every.values())) == 1
            table[field.key] = next(iter(every.values())) if even else write_table(held, whole=whole) or every
        else:
            table[field.key] = kind.write(held)
    return table


def whole_sheet(combatant: AnyCombatant) -> Table:
    """A sheet with every field written out, so that no derived value is recalculated when it is read back."""
    return write_table(combatant, whole=True) | {"holding": combatant.holding or UNARMED}


def write_sheet(ruleset: AnyRuleset, combatant: AnyCombatant) -> Table:
    """The shortest table that reads back as the same sheet: what a person would have typed."""
    whole = whole_sheet(combatant)
    full = {now: whole[most] for now, most in ruleset.gauges}
    table = write_table(combatant) | {key: whole[key] for key in ("side", *full, "holding", *ruleset.derived_fields)}
    implied = {
        "id": slug(combatant.name),
        "side": PARTY if combatant.pc else FOES,
        **full,
        "holding": _in_hand(combatant.weapons, None) or UNARMED,
    }
    given = {field.attribute: getattr(combatant, field.attribute) for field in fields_of(type(combatant)).values()}
    for key in ruleset.derived_fields:
        implied[key] = ruleset.derive({name: value for name, value in given.items() if name != key})[key]
    for weapon in table.get("weapon", ()):
        if weapon.get("capacity") == weapon.get("ammo"):
            weapon.pop("capacity", None)
    keys = [key for key in sheet_fields(ruleset) if key in table and table[key] != implied.get(key)]
    return {key: table[key] for key in sorted(keys, key=lambda key: (key == "weapon", key == "notes"))}


def rewrite(ruleset: AnyRuleset, combatant: AnyCombatant, table: Table) -> AnyCombatant:
    """The combatant with another sheet, and everything else about it kept. Raises `BadSheet`."""
    read = _read(ruleset, table).combatant
    fields = fields_of(type(combatant)).values()
    return replace(combatant, **{f.attribute: getattr(read, f.attribute) for f in fields if f.key != "id"})
