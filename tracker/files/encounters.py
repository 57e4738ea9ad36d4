"""Encounters: the files that a GM types. Playing one never changes it."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from tracker import rules as rulesets
from tracker.engine import limits, roster, turns
from tracker.engine.fields import Name, scalar
from tracker.engine.letters import letter, split_letter
from tracker.engine.message import Message, Refusal, because, excerpt, say
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.session import Session
from tracker.engine.sheets import (
    BadSheet,
    Path,
    Recruit,
    Table,
    is_blank,
    read_sheet,
    read_table,
    write_sheet,
    write_table,
)
from tracker.engine.state import AnyFight, Rulings
from tracker.engine.words import match, slug, unknown
from tracker.files.documents import Document
from tracker.files.errors import BadFile, located
from tracker.files.toml_writing import table_text

KEYS = {
    "title": ("タイトル", "題名"),
    "ruleset": ("ルールセット",),
    "rules": ("裁定",),
    "combatant": ("combatants", "キャラクター", "参加者"),
}


@dataclass
class Encounter:
    rules: AnyRuleset
    title: str = ""
    recruits: list[Recruit] = field(default_factory=list)
    rulings: Rulings | None = None
    warnings: list[Message] = field(default_factory=list)
    """What an import left out or cut."""

    def fight(self) -> AnyFight:
        empty: AnyFight = self.rules.fight_type(rulings=self.rulings or self.rules.rulings_type())
        return roster.join(self.rules, empty, self.recruits)

    def session(self, seed: int | None = None) -> Session:
        seed = int.from_bytes(os.urandom(4), "big") if seed is None else seed
        return Session(self.rules, self.fight(), seed, self.title)


class _Reader:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.problems: list[tuple[int, Message]] = []

    def complain(self, path: Path, cause: Message, place: str = "") -> None:
        line = self.document.line_of(path)
        self.problems.append((line or 0, located(self.document.path, cause, line, place)))

    def encounter(self) -> Encounter:
        spelt = self.keys()
        data = {key: self.document.data[typed] for key, typed in spelt.items()}
        try:
            rules = rulesets.ruleset(scalar(data.get("ruleset", rulesets.DEFAULT)))
        except Refusal as refusal:
            self.complain((spelt["ruleset"],), refusal.message)
            raise self.failure(None) from None
        encounter = Encounter(rules)
        try:
            encounter.title = Name().read(data["title"]) if "title" in data else ""
        except Refusal as refusal:
            self.complain((spelt["title"],), refusal.message, spelt["title"])
        try:
            encounter.rulings = read_table(rules.rulings_type, data.get("rules", {}))
        except BadSheet as bad:
            for problem in bad.problems:
                path = (spelt["rules"], *problem.path)
                self.complain(path, problem.message, ".".join(map(excerpt, path)))
        encounter.recruits = self.recruits(rules, spelt.get("combatant", "combatant"), data.get("combatant", []))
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
                self.complain((typed,), because("twice", key=key) if key else unknown("key", typed, KEYS, KEYS))
            elif not is_blank(value):
                spelt[key] = typed
        return spelt

    def recruits(self, rules: AnyRuleset, key: str, raw: Any) -> list[Recruit]:
        tables = raw if isinstance(raw, list) else [raw]
        if not tables and not self.problems:
            self.complain((), because("no-combatants"))
        recruits: list[Recruit] = []
        ids: set[str] = set()
        for index, table in enumerate(tables[: limits.COMBATANTS]):
            who = _called(table, index)
            try:
                recruit = read_sheet(rules, table)
            except BadSheet as bad:
                if other := other_ruleset(rules, table):
                    self.complain((key, index), other, who)
                for problem in bad.problems:
                    keys = ".".join(excerpt(k + 1 if isinstance(k, int) else k) for k in problem.path)
                    self.complain((key, index, *problem.path), problem.message, f"{who}: {keys}" if keys else who)
                continue
            recruits.append(recruit)
            if recruit.combatant.id and slug(recruit.combatant.id) in ids:
                self.complain((key, index, "id"), because("id-taken", id=recruit.combatant.id), who)
            ids.add(slug(recruit.combatant.id))
        if max(len(tables), sum(recruit.count for recruit in recruits)) > limits.COMBATANTS:
            self.complain((key,), because("too-many-combatants", most=limits.COMBATANTS))
        return recruits


def _called(table: object, index: int) -> str:
    names = [v for k, v in table.items() if match(k, ["name"], {"name": ("名前",)})] if isinstance(table, dict) else []
    return excerpt(names[0], 40) if names and not is_blank(names[0]) else f"[[combatant]] {index + 1}"


def other_ruleset(rules: AnyRuleset, table: object) -> Message | None:
    """If a sheet that these rules refuse is a good one under others, a message that says so."""
    for name in rulesets.RULESETS:
        if name != rules.name:
            try:
                read_sheet(rulesets.ruleset(name), table)
            except BadSheet:
                continue
            return because("other-ruleset", other=name, ruleset=rules.name, good=say("example.sheet"))
    return None


def read_encounter(document: Document) -> Encounter:
    """Raises `BadFile`, with every problem."""
    return _Reader(document).encounter()


def encounter_text(rules: AnyRuleset, title: str, sheets: Sequence[Table], rulings: Rulings | None = None) -> str:
    text = table_text({"title": title} if title else {}) + table_text({"ruleset": rules.name})
    if rulings and (changed := write_table(rulings)):
        text += table_text(changed, "rules")
    return text + "".join(table_text(sheet, "combatant", listed=True) for sheet in sheets)


def recruit_sheet(rules: AnyRuleset, recruit: Recruit) -> Table:
    sheet = write_sheet(rules, recruit.combatant)
    return {"name": sheet["name"]} | ({"count": recruit.count} if recruit.count > 1 else {}) | sheet


def sheets_of(rules: AnyRuleset, fight: AnyFight) -> list[Table]:
    """Everyone's sheet as it stands. Thug A, B and C, if they are still alike, are one with a `count`."""
    sheets: list[Table] = []
    for combatant in turns.finish(rules, fight).combatants.values():
        sheet, (base, position) = write_sheet(rules, combatant), split_letter(combatant.name)
        last = sheets[-1] if sheets else {}
        follows = position > 1 and (last.get("name"), last.get("count", 1)) == (
            base if position > 2 else f"{base} {letter(1)}",
            position - 1,
        )
        if follows and last | {"name": "", "count": 0} == sheet | {"name": "", "count": 0}:
            sheets[-1] = {"name": base, "count": position} | {k: v for k, v in sheet.items() if k != "name"}
        else:
            sheets.append(sheet)
    return sheets
