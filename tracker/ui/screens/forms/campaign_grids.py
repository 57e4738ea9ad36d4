"""A campaign's grids: the one for its party, and the one for a prepared fight."""

import dataclasses
from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.tables import KeyPath, Table, is_blank, write_table
from tracker.play.campaigns.overview import party_or_first
from tracker.storage.campaigns import making
from tracker.storage.disk.paths import real
from tracker.storage.encounters import Encounter
from tracker.storage.unfinished import Unfinished
from tracker.ui.screens.forms.grid.pasting import rows_of
from tracker.ui.screens.forms.grid.rows import GridRows, is_empty
from tracker.ui.screens.forms.grid.screen import TITLE_ROW, GridScreen
from tracker.ui.state import AppState


class _SavingGrid(GridScreen):
    """Finishing it writes a file, and starts no fight."""

    done_label = "page.save"

    def ways_to_save(self, then: Callable[[], object]) -> list[tuple[str, Callable[[], object]]]:
        return [(self.words(self.done_label), partial(self.finish, then))]

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        self.finish(then)


class _PartyRows(GridRows):
    """Everyone is a player character unless their row says not."""

    def sheet(self, row: Table) -> Table:
        return super().sheet(row) | ({"pc": True} if is_blank(row.get("pc")) and not is_empty(row) else {})

    def implied(self, row: Table) -> dict[KeyPath, str]:
        return super().implied(row) | ({} if is_empty(row) else {("pc",): self.words()("choice.yes")})


class PartyGrid(_SavingGrid):
    topic, guide, untitled, may_be_empty = "page.new-party", "guide.party-grid", "page.untitled", True

    def __init__(self, state: AppState, rules: AnyRuleset, made: Callable[[Path], object]) -> None:
        super().__init__(state, rules, [{}], self._make, whole=True)
        self.reader, self.row, self.made = _PartyRows(rules, lambda: self.words), TITLE_ROW, made

    def contents(self) -> Unfinished:
        return replace(super().contents(), kind="party")

    def _make(self, party: Encounter) -> None:
        folder = making.new_campaign(self.rules, party.title, party.newcomers, rulings=party.rulings, house=party.house)
        self.close()
        self.made(folder)


def save_fight(state: AppState, folder: Path, encounter: Encounter, path: Path | None) -> Path:
    written = making.save_prepared(folder, encounter, path)
    state.say(state.words("page.rewritten" if written == path else "page.written", file=written.name))
    return written


class PreparedGrid(_SavingGrid):
    """The file's notes, and which rulings it names, are kept as they are."""

    topic, guide = "command.campaign-prepare", "guide.prepared-grid"

    def __init__(self, state: AppState, folder: Path, path: Path | None, saved: Callable[[Path], object]) -> None:
        party = party_or_first(folder)
        base = party.base
        old = party.read(path) if path else Encounter(party.rules, rulings=base.rulings)
        super().__init__(state, party.rules, rows_of(old) or [{}], self._write, whole=True)
        self.folder, self.path, self.old, self.saved = folder, path, old, saved
        self.head, self.row = {"title": old.title or (path.stem if path else "")}, 0 if path else TITLE_ROW
        self.rulings = write_table(old.rulings or base.rulings or party.rules.new_rulings(), whole=True)
        self.book.of_session = base.house
        self.book.take_in(making.own_rules(old.house, base.house))
        self.suggestions.offer(rows_of(Encounter(party.rules, newcomers=party.foes_away())))

    def contents(self) -> Unfinished:
        place = str(real(self.folder)), self.path.name if self.path else ""
        return replace(super().contents(), kind="prepared", prepared=place)

    def _write(self, made: Encounter) -> None:
        made = dataclasses.replace(made, notes=self.old.notes, named_rulings=self.old.named_rulings or frozenset())
        self.saved(save_fight(self.state, self.folder, made, self.path))
