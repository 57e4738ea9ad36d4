"""Reading an encounter: a file that a GM types. Playing one never changes it."""

import os
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from tracker import rules as rulesets
from tracker.engine import limits
from tracker.engine.fields import Name, Notes, fields_of, find_field, scalar
from tracker.engine.house.declared import NO_HOUSE_RULES, HouseRules
from tracker.engine.message import Message, Refusal, because, excerpt, say
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets import joining
from tracker.engine.sheets.house_tables import KINDS, sheet_problems
from tracker.engine.sheets.tables import (
    BadSheet,
    KeyPath,
    NewCombatant,
    Problem,
    as_spelt,
    head_count,
    is_blank,
    place_of,
    read_sheet,
    read_table,
    sheet_fields,
)
from tracker.engine.state import AnyCombatant, AnyFight, Rulings
from tracker.engine.words import match, slug, unknown
from tracker.history.session import Session
from tracker.storage.encounter_text import encounter_text, newcomer_sheet, sheets_of
from tracker.storage.errors import BadFile, located
from tracker.storage.house_files import HouseReader, near_misses, with_missing_names
from tracker.storage.toml.documents import BadToml, Document
from tracker.storage.toml.headers import KEYS, table_word

MOST_PROBLEMS = 1_000


@dataclass
class Encounter:
    rules: AnyRuleset
    title: str = ""
    newcomers: list[NewCombatant] = field(default_factory=list)
    rulings: Rulings | None = None
    warnings: list[Message] = field(default_factory=list)
    """What an import left out or cut."""
    notes: str = ""
    house: HouseRules = NO_HOUSE_RULES
    named_rulings: frozenset[str] | None = None
    """The attributes of the rulings that its file names. None if it is not from a typed file."""

    @classmethod
    def of(cls, session: Session) -> "Encounter":
        newcomers = [read_sheet(session.rules, sheet) for sheet in sheets_of(session.rules, session.fight)]
        return cls(
            session.rules,
            session.title,
            newcomers,
            session.fight.rulings,
            notes=session.notes,
            house=session.fight.house,
            named_rulings=frozenset(session.fight.rulings.__struct_fields__),
        )

    def text(self) -> str:
        sheets = with_missing_names(self.rules, self.house, [newcomer.combatant for newcomer in self.newcomers])
        tables = [
            newcomer_sheet(self.rules, NewCombatant(c, new.count))
            for c, new in zip(sheets, self.newcomers, strict=True)
        ]
        return encounter_text(self.rules, self.title, tables, self.rulings, self.notes, self.house)

    def rulings_over(self, others: Rulings) -> Rulings:
        """`others`, with each ruling that this file names replaced by the file's value."""
        return replace(others, **{name: getattr(self.rulings, name) for name in self.named_rulings or ()})

    def under(self, rules: AnyRuleset) -> "Encounter":
        """Return this encounter, or refuse if it is for another ruleset."""
        if self.rules is not rules:
            raise Refusal("file-of-other-ruleset", other=self.rules.name, ruleset=rules.name)
        return self

    def fight(self) -> AnyFight:
        empty: AnyFight = self.rules.fight_type(rulings=self.rulings or self.rules.rulings_type(), house=self.house)
        return joining.join(self.rules, empty, self.newcomers)

    def session(self, seed: int | None = None) -> Session:
        seed = int.from_bytes(os.urandom(4), "big") if seed is None else seed
        return Session(self.rules, self.fight(), seed, self.title, notes=self.notes)


class _EncounterReader:
    def __init__(
        self,
        document: Document,
        side: str = "",
        *,
        partial: bool = False,
        library: bool = False,
        base: Encounter | None = None,
    ) -> None:
        self.document, self.side, self.library, self.base = document, side, library, base
        self.sheets: list[tuple[KeyPath, Any, str, AnyCombatant]] = []
        """Each sheet that could be read, with its path, its table and its name in errors."""
        self.partial = partial
        """Whether unreadable lines were skipped.

        If so, nothing is reported as missing, since it may be on one of them.
        """
        self.problems: list[tuple[int, Message]] = []

    def add_problem(self, path: KeyPath, cause: Message, place: str | Message = "") -> None:
        if self.partial and cause.key in ("refuse.missing", "refuse.no-combatants"):
            return
        line = self.document.line_of(path)
        self.problems.append((line or 0, located(self.document.path, cause, line, place)))

    def encounter(self) -> Encounter:
        spelt = self.keys()
        data = {key: self.document.data[typed] for key, typed in spelt.items()}
        try:
            rules = rulesets.ruleset(
                scalar(data.get("ruleset", self.base.rules.name if self.base else rulesets.DEFAULT))
            )
        except Refusal as refusal:
            self.add_problem((spelt["ruleset"],), refusal.message)
            raise self.failure(None) from None
        encounter = Encounter(rules)
        base = self.base if self.base and self.base.rules is rules else Encounter(rules)
        for key, kind in (("title", Name()), ("notes", Notes())):
            try:
                setattr(encounter, key, kind.read(data[key]) if key in data else "")
            except Refusal as refusal:
                self.add_problem((spelt[key],), refusal.message, place_of((spelt[key],)))
        try:
            encounter.rulings = read_table(rules.rulings_type, data.get("rules", {}))
            fields, typed = fields_of(rules.rulings_type), data.get("rules", {})
            named = (find_field(fields, key) for key, value in typed.items() if not is_blank(value))
            encounter.named_rulings = frozenset(field.attribute for field in named if field)
            encounter.rulings = encounter.rulings_over(base.rulings) if base.rulings else encounter.rulings
        except BadSheet as bad:
            for problem in bad.problems:
                path = (spelt["rules"], *problem.path)
                self.add_problem(path, problem.message, place_of(path, "ruling"))
        house = HouseReader({kind: (spelt[kind], data[kind]) for kind in KINDS if kind in data}, self.add_problem)
        known = len(self.problems)
        encounter.newcomers = self.newcomers(rules, spelt.get("combatant", "combatant"), data.get("combatant", []))
        # A sheet that could not be read may be the one with a skill or a counter that the house rules name.
        every_sheet = not (self.library or self.partial) and len(self.problems) == known
        sheets = [*(sheet for *_, sheet in self.sheets), *(newcomer.combatant for newcomer in base.newcomers)]
        encounter.house = house.house(rules, sheets, base.house, any_name=not every_sheet)
        encounter.warnings += near_misses(rules, encounter.house)
        for path, table, who, sheet in [] if self.partial else self.sheets:
            for problem in sheet_problems(rules, encounter.house, sheet):
                inner = as_spelt(sheet_fields(rules), table, problem.path)
                self.add_problem((*path, *inner), Problem(inner, problem.message).placed, who)
        if self.problems:
            raise self.failure(rules.name)
        return encounter

    def failure(self, ruleset: str | None) -> BadFile:
        return BadFile([message for _, message in sorted(self.problems, key=lambda problem: problem[0])], ruleset)

    def keys(self) -> dict[str, str]:
        """Each top-level key as the file spells it."""
        spelt: dict[str, str] = {}
        for typed, value in self.document.data.items():
            key = match(typed, KEYS, KEYS)
            if key is None or key in spelt:
                self.add_problem((typed,), because("twice", key=key) if key else _stray(typed))
            elif not is_blank(value):
                spelt[key] = typed
        return spelt

    def newcomers(self, rules: AnyRuleset, key: str, raw: Any) -> list[NewCombatant]:
        tables = raw if isinstance(raw, list) else [raw]
        if not (tables or self.problems or self.library):
            self.add_problem((), because("no-combatants"))
        newcomers: list[NewCombatant] = []
        ids: set[str] = set()
        for index, table in enumerate(tables[: limits.COMBATANTS]):
            if len(self.problems) >= MOST_PROBLEMS:
                self.add_problem((key, index), because("enough-problems"))
                break
            who = _name_in_errors(rules, table, index)
            try:
                newcomer = read_sheet(rules, self.with_default_side(rules, table))
            except BadSheet as bad:
                if other := other_ruleset(rules, table):
                    self.add_problem((key, index), other, who)
                for problem in bad.problems:
                    cause = problem.message
                    if problem.path and (top := match(str(problem.path[-1]), ("title", "ruleset"), KEYS)):
                        cause = because("belongs-at-top", key=top) if "unknown" in cause.key else cause
                    self.add_problem((key, index, *problem.path), Problem(problem.path, cause).placed, who)
                continue
            newcomers.append(newcomer)
            self.sheets.append(((key, index), table, who, newcomer.combatant))
            if newcomer.combatant.id and slug(newcomer.combatant.id) in ids:
                self.add_problem((key, index, "id"), because("id-taken", id=newcomer.combatant.id), who)
            ids.add(slug(newcomer.combatant.id))
        if max(len(tables), head_count(newcomers)) > limits.COMBATANTS:
            self.add_problem((key,), limits.TOO_MANY)
        return newcomers

    def with_default_side(self, rules: AnyRuleset, table: object) -> object:
        if self.side and isinstance(table, dict) and not _given(rules, table, "side"):
            return table | {"side": self.side}
        return table


def _stray(key: str) -> Message:
    """Why a key cannot be at the top level."""
    if table_word(key) == "weapon":
        return because("weapon-header")
    if any(find_field(sheet_fields(rules), key) for rules in rulesets.usable()):
        return because("needs-header", key=excerpt(key))
    return unknown("key", key, KEYS, KEYS)


def _given(rules: AnyRuleset, table: object, key: str) -> list[Any]:
    """What a sheet has under any spelling of a key."""
    only = {key: sheet_fields(rules)[key]}
    return [v for k, v in table.items() if find_field(only, k) and not is_blank(v)] if isinstance(table, dict) else []


def _name_in_errors(rules: AnyRuleset, table: object, index: int) -> str:
    names = _given(rules, table, "name")
    return excerpt(names[0], 40) if names else f"[[combatant]] {index + 1}"


def other_ruleset(rules: AnyRuleset, table: object) -> Message | None:
    """If a sheet that these rules refuse is a good one under others, a message that says so."""
    for other in rulesets.usable():
        if other is not rules:
            try:
                read_sheet(other, table)
            except BadSheet:
                continue
            return because("other-ruleset", other=other.name, ruleset=rules.name, good=say("example.sheet"))
    return None


def read_encounter(
    document: Document, side: str = "", *, library: bool = False, base: Encounter | None = None
) -> Encounter:
    """`side` is for the sheets that name none. Raises `BadFile`, with every problem.

    A `library` may have no sheets, and its house rules may name skills and counters that none of them has.
    `base`, such as a campaign, gives the ruleset and each ruling, effect and ability that the file does not name.
    """
    return _EncounterReader(document, side, library=library, base=base).encounter()


def with_sheet_problems(bad: BadToml, base: Encounter | None = None) -> BadFile:
    """The lines that cannot be read, together with whatever is wrong in those that can."""
    if bad.rest is None:
        return bad
    reader = _EncounterReader(bad.rest, partial=True, base=base)
    reader.problems = [(line, problem) for (line, _), problem in zip(bad.faults, bad.problems, strict=True)]
    try:
        reader.encounter()
    except BadFile as every:
        return every
    raise AssertionError("a reader with problems always refuses")
