"""Where `add` finds sheets: the library, and files of any kind."""

import os
from pathlib import Path

from tracker.engine.house.declared import HouseRules
from tracker.engine.message import Message
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.tables import NewCombatant
from tracker.importers.any_file import as_encounter, open_file
from tracker.importers.choices import NO_CHOICES, ImportChoices
from tracker.storage import home
from tracker.storage.encounters import Encounter
from tracker.storage.library import Library, for_ruleset


class SheetSources(Library):
    def __init__(self, language: str = "en", near: Path | None = None) -> None:
        super().__init__(language)
        self.near = near
        """A folder to look in for a file that is not in the working one."""
        self.read_ahead: Encounter | None = None
        """What the next `load` gives, for a file that has been read already, with the GM's choices."""

    def read(self, rules: AnyRuleset, path: str, choices: ImportChoices = NO_CHOICES) -> Encounter:
        typed = home.typed_path(path)
        folders = [Path(), *filter(None, [self.near]), home.shipped("saves")]
        file = next((folder / typed for folder in folders if os.path.exists(folder / typed)), typed)  # noqa: PTH110
        return for_ruleset(rules, file, as_encounter(open_file(file, rules.name, choices=choices)))

    def load(self, rules: AnyRuleset, path: str) -> tuple[list[NewCombatant], HouseRules, list[Message]]:
        opened = self.read_ahead or self.read(rules, path)
        return opened.newcomers, opened.house, opened.warnings
