"""The fight page's dealings with files: bringing people in, saving elsewhere, and the replay."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tracker.commands import sheet_commands
from tracker.engine.actions import Command
from tracker.engine.message import Message, Refusal
from tracker.engine.sheets.tables import NewCombatant
from tracker.history.session import Reply
from tracker.storage.disk.paths import free_name
from tracker.storage.disk.writing import write_atomically
from tracker.storage.encounters import encounter_text, sheets_of
from tracker.ui.pages.dialogs import Menu, ask_where_to_save
from tracker.ui.pages.reading import tell_left_out

if TYPE_CHECKING:
    from tracker.ui.fight.page import FightPage


def add_combatants(page: "FightPage", newcomers: Sequence[NewCombatant]) -> None:
    page.game.do(lambda: page.game.controller.add_combatants(newcomers))


def add(page: "FightPage") -> None:
    from tracker.ui.pages.library import LibraryPage

    game = page.game
    page.desk.open(
        LibraryPage(page.desk, game.rules, game.library, partial(add_combatants, page), partial(add_file, page))
    )


def add_pasted(page: "FightPage", text: str) -> None:
    from tracker.importers.pasted import import_text

    encounter = import_text(text, page.game.rules.name).under(page.game.rules)
    add_combatants(page, encounter.newcomers)
    tell_left_out(page.desk, encounter.warnings, page.ruleset)


def add_file(page: "FightPage", *, clearing: bool = False) -> None:
    """With `clearing`, the foes leave as the file's combatants come in, and one undo takes back both."""
    from tracker.ui.pages.files import FilePage

    game, notes = page.game, list[Message]()

    def bring(path: Path) -> Reply:
        command = Command("add", {"file": str(path)})
        reply = game.controller.play_together(
            [*(sheet_commands.clearing_foes(game.fight) if clearing else ()), command]
        )
        notes.extend(reply.notes)
        return replace(reply, notes=())

    def chosen(path: Path) -> None:
        game.do(partial(bring, path))
        page.desk.close(picker)
        tell_left_out(page.desk, notes, game.rules.name)

    picker = FilePage(page.desk, page.words("title.add-file"), chosen, game.library.near)
    page.desk.open(picker)


def save(page: "FightPage") -> None:
    words = page.words
    options = [
        (words("menu.save-elsewhere"), partial(save_elsewhere, page)),
        (words("menu.save-encounter"), partial(_save_encounter, page)),
    ]
    where = words("menu.saved-in", file=str(page.game.autosave.store.path))
    page.desk.open(Menu(page.desk, words("command.save"), options, where))


def _suggested(page: "FightPage", stem: str, ending: str) -> Path:
    return free_name(Path(), f"{page.game.session.title} {stem}", ending)


def save_elsewhere(page: "FightPage", then: Callable[[], object] = lambda: None) -> None:
    title = page.words("menu.save-elsewhere")
    ask_where_to_save(page.desk, title, _suggested(page, "session", ".toml"), page.game.save_as, then)


def _write(page: "FightPage", title: str, suggested: Path, text: Callable[[], str]) -> None:
    ask_where_to_save(page.desk, title, suggested, lambda path: write_atomically(path, text().encode()))


def _save_encounter(page: "FightPage") -> None:
    rules, fight, title = page.game.rules, page.game.fight, page.game.session.title
    if not fight.combatants:
        raise Refusal("nobody-here")
    text = partial(encounter_text, rules, title, sheets_of(rules, fight), fight.rulings, page.game.session.notes)
    _write(page, page.words("menu.save-encounter"), _suggested(page, "", ".toml"), text)


def export(page: "FightPage") -> None:
    from tracker.export.replay import replay_text

    words, options = page.words, []
    for players in (False, True):
        for format in ("html", "md", "txt"):
            label = words("menu.export-players" if players else "menu.export-gm", format=words(f"menu.{format}"))
            suggested = _suggested(page, "players" if players else "replay", f".{format}")
            text = partial(replay_text, page.game.session, words, format, players)
            options.append((label, partial(_write, page, label, suggested, text)))
    page.desk.open(Menu(page.desk, words("command.export"), options))
