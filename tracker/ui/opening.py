"""From a file, or an encounter just made, to its page."""

import os
from pathlib import Path

from tracker.engine.message import Message, because
from tracker.engine.session import DiceMode, Session
from tracker.files import home, saved
from tracker.files.encounters import Encounter
from tracker.files.errors import BadFile, bad_file
from tracker.files.opening import open_file
from tracker.files.sessions import NewerFormat
from tracker.files.store import Store
from tracker.files.writing import refuse_if_there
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
        stamp = _stamp(path)
        try:
            found = open_file(path)
        except BadFile as bad:
            if isinstance(bad, NewerFormat) or not (offer := saved.backup_offer(path)):
                raise
            self._offer_backup(path, [bad.message, offer], out, force)
            return
        same = out is not None and os.path.realpath(out) == os.path.realpath(path)
        if same and isinstance(found, Encounter):
            raise bad_file(path, because("save-over-encounter"))
        if out and not same and not force:
            refuse_if_there(out)
        in_place = isinstance(found, Session) and (same or (out is None and not home.is_example(path)))
        store = Store(path if in_place else out or saved.new_path(found.title or path.stem))
        if in_place and _stamp(path) != stamp:  # Its last writer saved between our reading and our locking.
            store.close()
            self.open(path, out, force=force)
            return
        found.title = found.title or path.stem[:80]
        self._play(found, store, path.parent)

    def begin(self, encounter: Encounter) -> None:
        self._play(encounter, Store(saved.new_path(encounter.title)), None)

    def _play(self, found: Session | Encounter, store: Store, near: Path | None) -> None:
        session = found if isinstance(found, Session) else found.session()
        session.seed = session.seed if self.seed is None else self.seed
        session.dice = DiceMode(self.dice or session.dice)
        page = FightPage(self.desk, Game(self.desk, session, store, near), self)
        self.desk.replace_all(page)
        page.game.take_up()
        if isinstance(found, Encounter):
            tell_left_out(self.desk, found.warnings, found.rules.name)

    def _offer_backup(self, path: Path, messages: list[Message], out: Path | None, force: bool) -> None:
        words = self.desk.words

        def recover() -> None:
            aside = saved.recover(path)
            self.open(path, out, force=force)
            self.desk.say(words("backup.recovered", file=str(aside)), "warning")

        if not self.desk.pages:
            self.home()
        options = [(words("menu.use-backup"), recover), (words("menu.leave-file"), lambda: None)]
        self.desk.open(Menu(self.desk, words("title.damaged"), options, "\n".join(map(words.say, messages))))

    def home(self) -> None:
        from tracker.ui.pages.home import HomePage

        self.desk.close_all()  # The session is saved before the list is made.
        self.desk.open(HomePage(self.desk, self))


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        return (status := path.stat()).st_mtime_ns, status.st_ino
    except (OSError, ValueError):
        return None
