"""The library: sheets to bring in by name. The GM's own are in one encounter file for each ruleset."""

import os
from collections.abc import Sequence
from pathlib import Path

from tracker.engine import limits
from tracker.engine.message import Message, Refusal, because, say
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets import Recruit, Table, read_sheet
from tracker.engine.words import fold
from tracker.files import home
from tracker.files.documents import read_document
from tracker.files.encounters import Encounter, encounter_text, read_encounter, recruit_sheet
from tracker.files.errors import BadFile, bad_file
from tracker.files.opening import as_encounter, open_file
from tracker.files.writing import write_atomically

STOCK = Path(__file__).with_name("stock")


class Library:
    """A session's `Shelf`. A broken library file is warned of, passed over and never overwritten."""

    def __init__(self, language: str = "en", near: Path | None = None) -> None:
        self.language = language
        self.near = near
        """A folder to look in for a file that is not in the working one."""
        self.warnings: list[Message] = []

    def own(self, rules: AnyRuleset) -> list[Table]:
        """Raises `BadFile`."""
        path = home.library_file(rules.name)
        return _sheets_in(rules, path) if path.is_file() else []

    def sheets(self, rules: AnyRuleset, *, every_language: bool = True) -> list[Table]:
        """The GM's own, then the stock opponents, those in the reader's language first."""
        try:
            found = self.own(rules)
        except BadFile as bad:
            found = []
            self.warnings.append(say("warning.library", cause=bad.message))
        stock = sorted(
            STOCK.glob(f"{rules.name}.*.toml"), key=lambda path: (f".{self.language}." not in path.name, path)
        )
        found += [sheet for path in (stock if every_language else stock[:1]) for sheet in _sheets_in(rules, path)]
        by_name: dict[str, Table] = {}
        for sheet in found:
            by_name.setdefault(fold(sheet["name"]), sheet)
        return list(by_name.values())

    def find(self, rules: AnyRuleset, name: str) -> Table | None:
        return next((sheet for sheet in self.sheets(rules) if fold(sheet["name"]) == fold(name)), None)

    def keep(self, rules: AnyRuleset, sheets: Sequence[Table]) -> None:
        kept = {fold(sheet["name"]): sheet for sheet in [*self.own(rules), *sheets]}
        if len(kept) > limits.COMBATANTS:
            raise Refusal("library-full", most=limits.COMBATANTS)
        for sheet in sheets:
            read_sheet(rules, sheet)
        text = encounter_text(rules, "", list(kept.values()))
        write_atomically(home.library_file(rules.name), text.encode(), backup=True)

    def load(self, rules: AnyRuleset, path: str) -> tuple[list[Recruit], list[Message]]:
        typed = home.typed_path(path)
        folders = [Path(), *filter(None, [self.near]), home.shipped("saves")]
        file = next((folder / typed for folder in folders if os.path.exists(folder / typed)), typed)  # noqa: PTH110
        opened = as_encounter(open_file(file, rules.name))
        if opened.rules is not rules:
            raise bad_file(file, because("file-of-other-ruleset", other=opened.rules.name, ruleset=rules.name))
        return opened.recruits, opened.warnings

    def take_warnings(self) -> list[Message]:
        warnings, self.warnings = self.warnings[:1], []
        return warnings


def _sheets_in(rules: AnyRuleset, path: Path) -> list[Table]:
    encounter: Encounter = read_encounter(read_document(path))
    if encounter.rules is not rules:
        raise bad_file(path, because("file-of-other-ruleset", other=encounter.rules.name, ruleset=rules.name))
    return [recruit_sheet(rules, recruit) for recruit in encounter.recruits]
