"""The library: sheets to bring in by name. The GM's own are in one encounter file for each ruleset."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from tracker.engine import limits
from tracker.engine.files.folders import stock_files
from tracker.engine.message import Message, Refusal, say
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.tables import NewCombatant, Table, read_sheet
from tracker.engine.words import fold, match
from tracker.storage import home
from tracker.storage.disk.locks import EDIT_WAIT, locked
from tracker.storage.disk.writing import write_atomically
from tracker.storage.encounters import Encounter, encounter_text, newcomer_sheet, read_encounter, sheet_text
from tracker.storage.errors import BadFile, bad_file
from tracker.storage.toml.documents import Document, parse_document, read_document
from tracker.storage.toml.headers import KEYS


class Library:
    """If the library file is broken, it gives a warning, is skipped, and is never overwritten."""

    def __init__(self, language: str = "en") -> None:
        self.language = language
        self.warnings: list[Message] = []

    def own(self, rules: AnyRuleset) -> list[Table]:
        """Raises `BadFile`."""
        path = home.library_file(rules.name)
        return [newcomer_sheet(rules, newcomer) for newcomer in _sheets_in(rules, path)] if path.is_file() else []

    def sheets(self, rules: AnyRuleset, *, every_language: bool = True) -> list[Table]:
        """The GM's own, then the stock opponents, those in the reader's language first."""
        try:
            found = self.own(rules)
        except BadFile as bad:
            found = []
            self.warnings.append(say("warning.library", cause=bad.message))
        stock = sorted(stock_files(rules), key=lambda path: (path.stem != self.language, path))
        for path in stock if every_language else stock[:1]:
            try:
                found += [newcomer_sheet(rules, newcomer) for newcomer in _stock_in(rules, path)]
            except BadFile as bad:
                self.warnings.append(say("warning.stock", cause=bad.message))
        by_name: dict[str, Table] = {}
        for sheet in found:
            by_name.setdefault(fold(sheet["name"]), sheet)
        return list(by_name.values())

    def find(self, rules: AnyRuleset, name: str) -> Table | None:
        return next((sheet for sheet in self.sheets(rules) if fold(sheet["name"]) == fold(name)), None)

    def keep(self, rules: AnyRuleset, sheets: Sequence[Table]) -> None:
        """A sheet takes the place of the first of its name. The rest of the file stays as the GM wrote it."""
        path = home.library_file(rules.name)
        with locked(path, EDIT_WAIT):
            write_atomically(path, self._text_with(rules, path, sheets).encode(), backup=True)

    def _text_with(self, rules: AnyRuleset, path: Path, sheets: Sequence[Table]) -> str:
        own = self.own(rules)
        names = [fold(sheet["name"]) for sheet in own]
        replacing = {names.index(fold(s["name"])): s for s in sheets if fold(s["name"]) in names}
        new = [sheet for sheet in sheets if fold(sheet["name"]) not in names]
        wanted = [replacing.get(index, sheet) for index, sheet in enumerate(own)] + new
        if len(wanted) > limits.COMBATANTS:
            raise Refusal("library-full", most=limits.COMBATANTS)
        for sheet in sheets:
            read_sheet(rules, sheet)
        text = encounter_text(rules, "", wanted)
        if own:
            edited = _replaced(read_document(path), replacing) + "".join(map(sheet_text, new))
            with suppress(BadFile):  # A layout that cannot be edited line by line is written anew.
                if len(read_encounter(parse_document(path, edited)).newcomers) == len(wanted):
                    text = edited
        return text

    def take_warnings(self) -> list[Message]:
        warnings, self.warnings = self.warnings[:1], []
        return warnings


def _replaced(document: Document, sheets: Mapping[int, Table]) -> str:
    """The text with the sheets at those indexes replaced. Comments that end a table are kept, as part of the next."""
    lines = [f"{line}\n" for line in document.text.split("\n")]
    key = next(key for key in document.data if match(key, ["combatant"], KEYS))
    count = len(document.data[key]) if isinstance(document.data[key], list) else 1
    starts = [(document.line_of((key, index)) or 1) - 1 for index in range(count)] + [len(lines)]
    for index in sorted(sheets, reverse=True):
        end = starts[index + 1]
        while end > starts[index] and lines[end - 1].strip()[:1] in ("", "#"):
            end -= 1
        lines[starts[index] : end] = [sheet_text(sheets[index]).lstrip()]
    return "".join(lines).rstrip("\n") + "\n"


def for_ruleset(rules: AnyRuleset, path: Path, encounter: Encounter) -> Encounter:
    try:
        return encounter.under(rules)
    except Refusal as refusal:
        raise bad_file(path, refusal.message) from None


def _sheets_in(rules: AnyRuleset, path: Path) -> Sequence[NewCombatant]:
    return for_ruleset(rules, path, read_encounter(read_document(path))).newcomers


_stock_in = cache(_sheets_in)
"""The stock never changes, and completion asks for it on every key."""
