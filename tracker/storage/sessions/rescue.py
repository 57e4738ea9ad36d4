"""A copy of a session that cannot be saved in its own file, written elsewhere so that nothing is lost."""

import tempfile
import time
from contextlib import suppress
from pathlib import Path

from tracker.history.session import Session
from tracker.storage import home
from tracker.storage.disk.paths import backup_of, free_name, real
from tracker.storage.errors import BadFile
from tracker.storage.sessions.store import Displaced, Store


class RescueCopy:
    def __init__(self, original: Path) -> None:
        self._original = real(original)
        self._store: Store | None = None

    def save(self, session: Session, failure: BadFile | None = None) -> Path | None:
        """Where the copy is, or None if there is nowhere to put it. `failure` is why the original was not saved."""
        if self._store:
            with suppress(BadFile):
                self._store.save(session)
                return self._store.path
        for folder in self._folders(failure):
            self.close()
            with suppress(BadFile):
                self._store = Store(free_name(folder, f"{time.strftime('%Y-%m-%d')} rescued {session.title}"))
                self._store.save(session)
                return self._store.path
        self.close()
        return None

    def is_there(self) -> bool:
        """Whether the copy is still as it was last saved."""
        if self._store:
            with suppress(BadFile):
                self._store.check()
                return True
        return False

    def _folders(self, failure: BadFile | None) -> list[Path]:
        """Where to try.

        The data folder is skipped if it has vanished, since it may be an unplugged drive's mount point.
        """
        went_away = isinstance(failure, Displaced) and failure.folder_gone
        folders = [] if went_away and real(home.data_folder()) in self._original.parents else [home.sessions_folder()]
        with suppress(OSError):
            folders.append(Path(tempfile.gettempdir()))
        return folders

    def discard(self) -> None:
        """Delete the copy, now that the session itself has been saved."""
        if self._store:
            with suppress(BadFile, OSError):
                self._store.check()
                self._store.path.unlink()
                backup_of(self._store.path).unlink()
        self.close()

    def close(self) -> None:
        if self._store:
            self._store.close()
            self._store = None
