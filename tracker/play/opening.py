"""Opening a file in order to play it: as the app and `tracker run` both do."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from tracker.engine.message import Message, because, say
from tracker.history.session import DiceMode, Session
from tracker.storage.campaign_folder import latest_file
from tracker.storage.disk.locks import refuse_if_in_use
from tracker.storage.disk.paths import same_file, stamp
from tracker.storage.disk.writing import refuse_if_there
from tracker.storage.encodings.decoding import read_bytes
from tracker.storage.errors import BadFile, bad_file
from tracker.storage.sessions.saved import backup_offer, bin_lone_backup
from tracker.storage.sessions.session_file import NewerFormat, read_untouched
from tracker.storage.sessions.store import Store

if TYPE_CHECKING:
    from tracker.storage.encounters import Encounter


class Damaged(BadFile):
    """A session that is missing or will not open, and whose backup will."""

    def __init__(self, path: Path, bad: BadFile, offer: Message) -> None:
        super().__init__([*bad.problems, offer, say("backup.how", file=str(path))], bad.ruleset)
        self.path, self.offer = path, offer


def opened(path: Path, *, whole: bool = False) -> "Session | Encounter":
    """With `whole`, every entry of a session's history is read and checked now. Raises `BadFile`, or `Damaged`.

    A campaign's folder means its latest evening.
    """
    path = latest_file(path)
    try:
        found = _open(path)
        if whole and isinstance(found, Session):
            found.read_all()
        return found
    except BadFile as bad:
        if not isinstance(bad, NewerFormat) and (offer := backup_offer(path)):
            raise Damaged(path, bad, offer) from None
        raise


def _open(path: Path) -> "Session | Encounter":
    """A session as we saved it needs none of the other readers, which are slow to load. A pipe is read only once."""
    if os.path.isfile(path) and (session := read_untouched(path, read_bytes(path))):  # noqa: PTH113
        return session
    from tracker.importers.any_file import open_file

    return open_file(path)


def open_to_save(
    path: Path, destination: Callable[["Session | Encounter"], Path], *, force: bool = False
) -> "tuple[Session | Encounter, Store]":
    """The file, and the locked store that its session goes to. Nothing is written yet."""
    when_read, found = stamp(path), opened(path)
    out = destination(found)
    in_place = same_file(path, out)
    if in_place and not isinstance(found, Session):
        raise bad_file(path, because("save-over-encounter"))
    store = Store(out) if in_place else new_store(out, force=force)
    if in_place and stamp(path) != when_read:  # Another tracker saved it after we read it and before we locked it.
        store.close()
        return open_to_save(path, destination)
    return found, store


def new_store(out: Path, *, force: bool = False) -> Store:
    """The locked store for a session that is not in that file yet."""
    if not force:
        refuse_if_there(out)
    refuse_if_in_use(out)
    bin_lone_backup(out)
    return Store(out)


def is_on_disk(found: "Session | Encounter", path: Path, store: Store, seed: int | None, dice: str | None) -> bool:
    """Whether the store's file already holds the session that `as_session` will give."""
    resumed = isinstance(found, Session) and seed in (None, found.seed) and dice in (None, found.dice)
    return resumed and same_file(path, store.path)


def as_session(found: "Session | Encounter", seed: int | None = None, dice: str | None = None) -> Session:
    """The file as a session, with the seed and the dice mode from the command line if they were given."""
    session = found if isinstance(found, Session) else found.session()
    session.seed = session.seed if seed is None else seed
    session.dice = DiceMode(dice or session.dice)
    return session
