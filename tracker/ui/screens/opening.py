"""From a file, or an encounter just made, to its screen."""

from functools import partial
from pathlib import Path

from tracker.engine.message import Message
from tracker.history.session import Session
from tracker.importers.any_file import as_encounter, open_file
from tracker.importers.choices import ImportChoices, MissingColumn
from tracker.play.campaigns import checking, evenings
from tracker.play.opening import Damaged, as_session, is_on_disk, new_store, open_to_save
from tracker.storage import home
from tracker.storage.campaign_folder import CAMPAIGN_FILE, is_campaign
from tracker.storage.disk.paths import real, same_file
from tracker.storage.encounters import Encounter
from tracker.storage.sessions import saved
from tracker.storage.sessions.store import Store
from tracker.ui.screens.dialogs.basic import Menu
from tracker.ui.screens.fight import between
from tracker.ui.screens.fight.screen import FightScreen
from tracker.ui.screens.forms.resuming import offer_unfinished
from tracker.ui.session.game import Game, game_in_play
from tracker.ui.state import AppState


class Opener:
    """Opens files with the options that the program was started with."""

    def __init__(self, state: AppState, seed: int | None = None, dice: str | None = None) -> None:
        self.state, self.seed, self.dice = state, seed, dice

    def open(self, path: Path, out: Path | None = None, *, force: bool = False) -> None:
        """A session resumes; anything else starts a new one. Raises `BadFile`, unless there is a backup to offer."""

        def destination(found: Session | Encounter) -> Path:
            resumed = isinstance(found, Session) and not home.is_example(path)
            return out or (path if resumed else saved.new_path(found.title or path.stem))

        def read(choices: ImportChoices) -> Encounter:
            return as_encounter(open_file(path, choices=choices))

        def take(encounter: Encounter, again: bool) -> None:
            self._take(encounter, again, destination(encounter), path.parent)

        starting = not self.state.screens
        try:
            if is_campaign(path):
                self._open_campaign(path, out, force)
                return
            found, store = open_to_save(path, destination, force=force)
        except Damaged as damaged:
            self._offer_backup(path, damaged.path, [damaged.message, damaged.offer], out, force)
            return
        except MissingColumn:
            if starting:
                raise
            from tracker.ui.screens.import_review import bring_in

            bring_in(self.state, read, take)
            return
        self._play(found, store, path.parent, on_disk=is_on_disk(found, path, store, self.seed, self.dice))
        self.state.warn(*checking.problems_at(path), *checking.not_the_latest(path))
        if type(found) is Encounter:  # One of our own files raises no questions, so their screen need not be loaded.
            self.state.tell_left_out(found.warnings, found.rules.name)
        elif isinstance(found, Encounter):
            from tracker.ui.screens.import_review import review

            review(self.state, found, read, take)
        if starting:
            offer_unfinished(self.state, self.open, self.begin)

    def _open_campaign(self, folder: Path, out: Path | None, force: bool) -> None:
        if out and not same_file(folder, out):
            evening, on_disk = evenings.evening_to_play(folder), False
            store = new_store(out, force=force)
        else:
            from tracker.storage.campaigns.making import copy_example

            folder = copy_example(folder) if home.is_example(folder) else folder
            (evening, store), on_disk = evenings.open_evening(folder, self.seed, self.dice), True
        self._play(evening.session, store, folder, on_disk=on_disk)
        if evening.is_new:
            self.state.say(self.state.words("campaign.begins", n=evening.number), "news")
        self.state.tell_left_out(evening.notes, evening.session.rules.name)

    def visit(self, path: Path) -> None:
        """As `open`, but a campaign that is between evenings opens on its page."""
        folder = path.parent if path.name == CAMPAIGN_FILE else path
        if not is_campaign(folder):
            self.open(path)
        elif home.is_example(folder):
            from tracker.storage.campaigns.making import copy_example

            self.page(copy_example(folder))
        elif evenings.is_under_way(folder):
            self.open(folder)
        else:
            self.page(folder)

    def page(self, folder: Path) -> None:
        from tracker.ui.screens.campaign.page import CampaignPage

        def play(fight: Path | None) -> None:
            self.open(folder)
            if fight and (game := game_in_play(self.state)):
                between.bring_next(game, fight)
                game.recall()

        self.state.replace_all(CampaignPage(self.state, real(folder), play, self.home))

    def _leave(self, game: Game) -> None:
        """The session is saved before the page reads it."""
        self.home(offering=not game.campaign)
        if game.campaign:
            self.page(game.campaign)

    def begin(self, encounter: Encounter, again: bool = False) -> None:
        self._take(encounter, again, saved.new_path(encounter.title), None)

    def _take(self, encounter: Encounter, again: bool, path: Path, near: Path | None) -> None:
        """An import that is read `again` replaces the fight of the session just opened, which has no history yet."""
        if again and (game := game_in_play(self.state)):
            game.session.fight = encounter.fight()
            game.save()
        else:
            self._play(encounter, Store(path), near)

    def _play(self, found: Session | Encounter, store: Store, near: Path | None, *, on_disk: bool = False) -> None:
        game = Game(self.state, as_session(found, self.seed, self.dice), store, near)
        self.state.replace_all(FightScreen(self.state, game, partial(self._leave, game)))
        game.take_up(on_disk=on_disk)

    def _offer_backup(self, opened: Path, path: Path, messages: list[Message], out: Path | None, force: bool) -> None:
        words = self.state.words

        def recover() -> None:
            done = saved.recover(path)
            self.open(opened, out, force=force)
            self.state.warn(done)

        if not self.state.screens:
            self.home()
        title, use = ("title.damaged", "menu.use-backup") if path.exists() else ("title.missing", "menu.restore-backup")
        options = [(words(use), recover), (words("menu.leave-file"), lambda: None)]
        self.state.open(Menu(self.state, words(title), options, "\n".join(map(words.say, messages))))

    def home(self, *, offering: bool = True) -> None:
        from tracker.ui.screens.home import HomeScreen

        self.state.close_all()  # The session is saved before the list is made.
        self.state.open(HomeScreen(self.state, self.visit, self.begin, self.page))
        if offering:
            offer_unfinished(self.state, self.visit, self.begin)
