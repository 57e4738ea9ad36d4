"""The library: sheets, effects and abilities to bring in by name. The GM's own are in one file for each ruleset."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, reduce
from pathlib import Path

from tracker.engine import limits
from tracker.engine.files.folders import stock_files
from tracker.engine.house.declared import NO_HOUSE_RULES, HouseRules
from tracker.engine.message import Message, Refusal, say
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.house_tables import within_limits
from tracker.engine.sheets.tables import Table, write_table
from tracker.engine.words import fold, match
from tracker.storage import home
from tracker.storage.disk.locks import EDIT_WAIT, locked
from tracker.storage.disk.writing import write_atomically
from tracker.storage.encounter_text import encounter_text, newcomer_sheet
from tracker.storage.encounters import Encounter, read_encounter
from tracker.storage.errors import BadFile, blaming
from tracker.storage.toml.documents import Document, parse_document, read_document
from tracker.storage.toml.formatting import table_text
from tracker.storage.toml.headers import KEYS


class Library:
    """If the library file is broken, it gives a warning, is skipped, and is never overwritten."""

    def __init__(self, language: str = "en") -> None:
        self.language = language
        self.warnings: list[Message] = []

    def _own(self, rules: AnyRuleset) -> Encounter:
        """Raises `BadFile`."""
        path = home.library_file(rules.name)
        return _read(rules, path) if path.is_file() else Encounter(rules)

    def own(self, rules: AnyRuleset) -> list[Table]:
        """Raises `BadFile`."""
        return [newcomer_sheet(rules, newcomer) for newcomer in self._own(rules).newcomers]

    def _files(self, rules: AnyRuleset, every_language: bool) -> Iterator[Encounter]:
        """The GM's own library, then the stock files, those in the reader's language first."""
        try:
            yield self._own(rules)
        except BadFile as bad:
            self.warnings.append(say("warning.library", cause=bad.message))
        stock = sorted(stock_files(rules), key=lambda path: (path.stem != self.language, path.stem))
        for path in stock if every_language else [path for path in stock if path.stem == stock[0].stem]:
            try:
                yield _stock_in(rules, path)
            except BadFile as bad:
                self.warnings.append(say("warning.stock", cause=bad.message))

    def sheets(self, rules: AnyRuleset, *, every_language: bool = True) -> list[Table]:
        by_name: dict[str, Table] = {}
        for file in self._files(rules, every_language):
            for newcomer in file.newcomers:
                by_name.setdefault(fold(newcomer.combatant.name), newcomer_sheet(rules, newcomer))
        return list(by_name.values())

    def house(self, rules: AnyRuleset, *, every_language: bool = True) -> HouseRules:
        return reduce(HouseRules.over, (file.house for file in self._files(rules, every_language)), NO_HOUSE_RULES)

    def find(self, rules: AnyRuleset, name: str) -> Table | None:
        return next((sheet for sheet in self.sheets(rules) if fold(sheet["name"]) == fold(name)), None)

    def keep(self, rules: AnyRuleset, sheets: Sequence[Table], house: HouseRules = NO_HOUSE_RULES) -> None:
        """Save sheets and rules. Each replaces the first of its name, and the rest stays as the GM wrote it."""
        path = home.library_file(rules.name)
        with locked(path, EDIT_WAIT):
            write_atomically(path, self._text_with(rules, path, sheets, house).encode(), backup=True)

    def _text_with(self, rules: AnyRuleset, path: Path, sheets: Sequence[Table], house: HouseRules) -> str:
        own = self._own(rules)
        old = _tables([newcomer_sheet(rules, newcomer) for newcomer in own.newcomers], own.house)
        wanted, replacing, added = {kind: [*tables] for kind, tables in old.items()}, {}, ""
        for kind, tables in _tables(sheets, house).items():
            names = [fold(table["name"]) for table in old[kind]]
            for table in tables:
                text = table_text(table, kind, listed=True)
                if fold(table["name"]) in names:
                    index = names.index(fold(table["name"]))
                    wanted[kind][index], replacing[kind, index] = table, text
                else:
                    wanted[kind].append(table)
                    added += text
        if len(wanted["combatant"]) > limits.COMBATANTS:
            raise Refusal("library-full", most=limits.COMBATANTS)
        whole = within_limits(own.house.with_rules(*house.effects.values(), *house.abilities.values()))
        text = encounter_text(rules, "", wanted["combatant"], house=whole)
        checked = read_encounter(parse_document(path, text), library=True)
        if any(old.values()):
            edited = _replaced(read_document(path), replacing) + added
            with suppress(BadFile):  # A layout that cannot be edited line by line is written anew.
                found = read_encounter(parse_document(path, edited), library=True)
                if (found.newcomers, found.house) == (checked.newcomers, checked.house):
                    text = edited
        return text

    def take_warnings(self) -> list[Message]:
        warnings, self.warnings = self.warnings[:1], []
        return warnings


def _tables(sheets: Sequence[Table], house: HouseRules) -> dict[str, list[Table]]:
    effects, abilities = (list(map(write_table, rules.values())) for rules in (house.effects, house.abilities))
    return {"effect": effects, "ability": abilities, "combatant": list(sheets)}


def _replaced(document: Document, texts: Mapping[tuple[str, int], str]) -> str:
    """The text with some tables replaced, by kind and index. Comments after a table's last key are kept."""
    lines = [f"{line}\n" for line in document.text.split("\n")]
    starts = {
        (match(key, KEYS, KEYS), index): (document.line_of((key, index)) or document.line_of((key,)) or 1) - 1
        for key, value in document.data.items()
        for index in range(len(value) if isinstance(value, list) else 1)
    }
    for place in sorted(texts, key=starts.__getitem__, reverse=True):
        start = starts[place]
        end = min((other for other in starts.values() if other > start), default=len(lines))
        while end > start and lines[end - 1].strip()[:1] in ("", "#"):
            end -= 1
        lines[start:end] = [texts[place].lstrip()]
    return "".join(lines).rstrip("\n") + "\n"


def for_ruleset(rules: AnyRuleset, path: Path, encounter: Encounter) -> Encounter:
    with blaming(path):
        return encounter.under(rules)


def _read(rules: AnyRuleset, path: Path) -> Encounter:
    return for_ruleset(rules, path, read_encounter(read_document(path), library=True))


_stock_in = cache(_read)
"""The stock never changes, and completion asks for it on every key."""
