"""What commands ask of the library and of other files. `play/sheet_sources.py` supplies it."""

from collections.abc import Sequence
from typing import Protocol

from msgspec import Struct

from tracker.engine.house.declared import NO_HOUSE_RULES, HouseRules
from tracker.engine.message import Message, Refusal
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.tables import (
    NewCombatant,
    Table,
)
from tracker.engine.state import AnyFight, Rulings


class LoadedFile(Struct, frozen=True):
    """An encounter as `next` takes it, with the campaign's or the session's rulings where it names none."""

    title: str
    notes: str
    rulings: Rulings
    house: HouseRules
    newcomers: Sequence[NewCombatant]
    warnings: Sequence[Message] = ()


class SheetLibrary(Protocol):
    """Sheets that are kept outside the session."""

    def find(self, rules: AnyRuleset, name: str) -> Table | None:
        """The library's sheet of that name, under code-word keys."""

    def house(self, rules: AnyRuleset) -> HouseRules:
        """The library's effects and abilities."""

    def keep(self, rules: AnyRuleset, sheets: Sequence[Table], house: HouseRules = NO_HOUSE_RULES) -> None: ...

    def load(self, rules: AnyRuleset, path: str) -> tuple[list[NewCombatant], HouseRules, list[Message]]:
        """Everyone in a file, its house rules, and warnings about how it was read."""

    def prepared(self) -> list[str]:
        """The names of the campaign's prepared fights."""

    def load_for(self, rules: AnyRuleset, fight: AnyFight, path: str) -> LoadedFile:
        """Read a file that inherits the ruleset, rulings and house rules of the campaign, or else of this fight."""


def needed(library: SheetLibrary | None) -> SheetLibrary:
    if library is None:
        raise Refusal("no-library")
    return library


def library_rules(rules: AnyRuleset, library: SheetLibrary | None) -> HouseRules:
    return library.house(rules) if library else NO_HOUSE_RULES
