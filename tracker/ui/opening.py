"""From a file, or an encounter just made, to its page."""

from pathlib import Path

from tracker.engine.message import Message
from tracker.history.session import Session
from tracker.play.opening import Damaged, as_session, is_on_disk, open_to_save
from tracker.storage import home
from tracker.storage.encounters import Encounter
from tracker.storage.sessions import saved
from tracker.storage.sessions.store import Store
from tracker.ui.desk import Desk
from tracker.ui.fight.game import Game
from tracker.ui.fight.page import FightPage
from tracker.ui.pages.dialogs import Menu
from tracker.ui.pages.reading import tell_left_out


class Opener:
    """Opens files with the options that the program was started with."""

    def __init__(self, desk: Desk, seed: int | None = None, dice: str | None = None) -> None:
        self.desk, self.seed, self.dice = desk, seed, dice

    def open(self, path: Path, out: Path | None = None, *, force: bool = False) -> None:
        """A session resumes; anything else starts a new one. Raises `BadFile`, unless there is a backup to offer."""

        def destination(found: Session | Encounter) -> Path:
            resumed = isinstance(found, Session) and not home.is_example(path)
            return out or (path if resumed else saved.new_path(found.title or path.stem))

        try:
            found, store = open_to_save(path, destination, force=force)
        except Damaged as damaged:
            self._offer_backup(path, [damaged.message, damaged.offer], out, force)
        else:
            self._play(found, store, path.parent, on_disk=is_on_disk(found, path, store, self.seed, self.dice))

    def begin(self, encounter: Encounter) -> None:
        self._play(encounter, Store(saved.new_path(encounter.title)), None)

    def _play(self, found: Session | Encounter, store: Store, near: Path | None, *, on_disk: bool = False) -> None:
        page = FightPage(self.desk, Game(self.desk, as_session(found, self.seed, self.dice), store, near), self)
        self.desk.replace_all(page)
        page.game.take_up(on_disk=on_disk)
        if isinstance(found, Encounter):
            tell_left_out(self.desk, found.warnings, found.rules.name)

    def _offer_backup(self, path: Path, messages: list[Message], out: Path | None, force: bool) -> None:
        words = self.desk.words

        def recover() -> None:
            done = saved.recover(path)
            self.open(path, out, force=force)
            self.desk.warn(done)

        if not self.desk.pages:
            self.home()
        title, use = ("title.damaged", "menu.use-backup") if path.exists() else ("title.missing", "menu.restore-backup")
        options = [(words(use), recover), (words("menu.leave-file"), lambda: None)]
        self.desk.open(Menu(self.desk, words(title), options, "\n".join(map(words.say, messages))))

    def home(self) -> None:
        from tracker.ui.pages.home import HomePage

        self.desk.close_all()  # The session is saved before the list is made.
        self.desk.open(HomePage(self.desk, self))
