"""Where `add` finds sheets: the library, and files of any kind."""

import dataclasses
import os
from pathlib import Path

from tracker.commands.sheet_library import LoadedFile
from tracker.engine.house.declared import HouseRules
from tracker.engine.message import Message, Refusal, excerpt
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.tables import NewCombatant
from tracker.engine.state import AnyFight
from tracker.engine.words import fold
from tracker.importers.any_file import as_encounter, open_file
from tracker.importers.choices import NO_CHOICES, ImportChoices
from tracker.importers.listing import prepared_files
from tracker.storage import home
from tracker.storage.campaign_folder import CAMPAIGN_FILE
from tracker.storage.campaigns.carrying import read_campaign
from tracker.storage.encounters import Encounter
from tracker.storage.library import Library, for_ruleset


def base_for(rules: AnyRuleset, fight: AnyFight, campaign: Path | None) -> Encounter:
    """What the next fight's file inherits: the campaign's rules or, outside a campaign, the session's."""
    sheets = [NewCombatant(combatant) for combatant in fight.combatants.values()]
    if campaign is None:
        return Encounter(rules, newcomers=sheets, rulings=fight.rulings, house=fight.house)
    own = for_ruleset(rules, campaign / CAMPAIGN_FILE, read_campaign(campaign))
    return dataclasses.replace(own, newcomers=[*sheets, *own.newcomers], house=own.house.over(fight.house))


def loaded(found: Encounter, base: Encounter) -> LoadedFile:
    rulings = found.rulings_over(base.rulings or found.rules.rulings_type())
    house = found.house.over(base.house)
    return LoadedFile(found.title or base.title, found.notes, rulings, house, found.newcomers, found.warnings)


class SheetSources(Library):
    def __init__(self, language: str = "en", near: Path | None = None, campaign: Path | None = None) -> None:
        super().__init__(language)
        self.campaign = campaign
        """The folder of the campaign whose evening is being played."""
        self.near = campaign or near
        """A folder to look in for a file that is not in the working one."""
        self.read_ahead: Encounter | None = None
        """What the next `load` gives, for a file that has been read already, with the GM's choices."""

    def read(self, rules: AnyRuleset, path: str, choices: ImportChoices = NO_CHOICES) -> Encounter:
        file = self._find(path)
        return for_ruleset(rules, file, as_encounter(open_file(file, rules.name, choices=choices)))

    def _find(self, path: str) -> Path:
        """In a campaign its own files come first, and their endings may be left out."""
        typed = home.typed_path(path)
        folders = [*filter(None, [self.campaign]), Path(), *filter(None, [self.near]), home.shipped("saves")]
        found = [folder / typed for folder in folders if os.path.exists(folder / typed)]  # noqa: PTH110
        if not self.campaign or (found and os.path.isfile(found[0])):  # noqa: PTH113
            return found[0] if found else typed
        files = prepared_files(self.campaign)
        same = [file for file in files if fold(file.stem) == fold(str(typed))]
        if len(same) > 1:
            raise Refusal("ambiguous", value=excerpt(path), among=tuple(file.name for file in same))
        if not (same or found or typed.suffix or len(typed.parts) > 1):
            raise Refusal("not-prepared", value=excerpt(path), among=tuple(file.stem for file in files[:12]) or "-")
        return (*same, *found, typed)[0]

    def prepared(self) -> list[str]:
        return [file.stem for file in prepared_files(self.campaign)] if self.campaign else []

    def load_for(self, rules: AnyRuleset, fight: AnyFight, path: str) -> LoadedFile:
        base = base_for(rules, fight, self.campaign)
        if (found := self.read_ahead) is None:
            file = self._find(path)
            found = for_ruleset(rules, file, as_encounter(open_file(file, rules.name, base=base)))
        return loaded(found, base)

    def load(self, rules: AnyRuleset, path: str) -> tuple[list[NewCombatant], HouseRules, list[Message]]:
        opened = self.read_ahead or self.read(rules, path)
        return opened.newcomers, opened.house, opened.warnings
