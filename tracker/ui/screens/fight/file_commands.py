"""The fight screen's dealings with files: bringing people in, saving elsewhere, and the replay."""

import dataclasses
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tracker.commands import sheet_commands
from tracker.engine.actions import Command
from tracker.engine.message import Refusal
from tracker.engine.state import PARTY, Phase
from tracker.storage.disk.paths import free_name
from tracker.storage.disk.writing import write_atomically
from tracker.storage.encounters import Encounter
from tracker.ui.screens.dialogs.basic import Menu, ask_where_to_save
from tracker.ui.screens.fight import between
from tracker.ui.session.game import Game

if TYPE_CHECKING:
    from tracker.ui.screens.import_review import Read


def add(game: Game) -> None:
    from tracker.ui.screens.library import LibraryScreen

    others = sheet_commands.stock_sheets(
        game.rules, game.fight, (c for c in game.fight.combatants.values() if not c.pc)
    )
    from_file = partial(add_file, game)
    game.state.open(LibraryScreen(game.state, game.rules, game.library, game.add_combatants, from_file, others))


def _bring_in(game: Game, read: "Read", add: Callable[[Encounter], object], *, foes: bool = False) -> None:
    """Those who join a fight that is under way are taken for foes, unless it has no party."""
    from tracker.ui.screens.import_review import bring_in

    def take(encounter: Encounter, again: bool) -> None:
        if again:
            game.controller.play(Command("undo"))
        add(encounter)

    foes = foes or (game.fight.phase is Phase.FIGHT and PARTY in game.fight.sides)
    bring_in(game.state, read, take, ask_party=not foes)


def add_pasted(game: Game, text: str) -> None:
    from tracker.importers.pasted import import_text

    _bring_in(
        game,
        lambda choices: import_text(text, game.rules.name, choices).under(game.rules),
        lambda encounter: game.add_combatants(encounter.newcomers, encounter.house),
    )


def add_file(game: Game, *, clearing: bool = False) -> None:
    """With `clearing`, the foes leave as the file's combatants come in, and one undo takes back both."""
    from tracker.ui.screens.files import FileScreen

    def add(path: Path, encounter: Encounter) -> None:
        commands = [
            *(sheet_commands.clearing_foes(game.fight) if clearing else ()),
            Command("add", {"file": str(path)}),
        ]
        game.library.read_ahead = dataclasses.replace(encounter, warnings=[])  # The review tells of those.
        try:
            if clearing and game.fight.phase is not Phase.FIGHT and game.rules.actions["next"].gives_way:
                between.bring_next(game, path)
            else:
                game.do(partial(game.controller.play_together, commands))
        finally:
            game.library.read_ahead = None
        game.state.close(picker)

    def chosen(path: Path) -> None:
        _bring_in(game, partial(game.library.read, game.rules, str(path)), partial(add, path), foes=clearing)

    picker = FileScreen(game.state, "title.add-file", chosen, game.library.near)
    game.state.open(picker)


def save(game: Game) -> None:
    words = game.words
    options = [
        (words("menu.save-elsewhere"), partial(save_elsewhere, game)),
        (words("menu.save-encounter"), partial(_save_encounter, game)),
    ]
    where = words("menu.saved-in", file=str(game.autosave.store.path))
    game.state.open(Menu(game.state, words("command.save"), options, where))


def _suggested(game: Game, stem: str, ending: str) -> Path:
    return free_name(Path(), f"{game.session.title} {stem}", ending)


def save_elsewhere(game: Game, then: Callable[[], object] = lambda: None) -> None:
    title = game.words("menu.save-elsewhere")
    ask_where_to_save(game.state, title, _suggested(game, "session", ".toml"), game.save_as, then)


def _write(game: Game, title: str, suggested: Path, text: Callable[[], str]) -> None:
    ask_where_to_save(game.state, title, suggested, lambda path: write_atomically(path, text().encode()))


def _save_encounter(game: Game) -> None:
    if not game.fight.combatants:
        raise Refusal("nobody-here")
    text = Encounter.of(game.session).text
    _write(game, game.words("menu.save-encounter"), _suggested(game, "", ".toml"), text)


def export(game: Game) -> None:
    from tracker.ui.screens.dialogs.replays import offer_replays

    offer_replays(game.state, game.session, game.autosave.store.path)
