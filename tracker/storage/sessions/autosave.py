"""Saving in the background, so that the app paints first."""

import threading
from collections.abc import Callable
from pathlib import Path

from tracker.engine.message import Message, because
from tracker.history.session import Session
from tracker.storage.errors import BadFile, bad_file
from tracker.storage.sessions.rescue import RescueCopy
from tracker.storage.sessions.store import Store

LOOK_EVERY = 1.0
"""Seconds between two tries of a save that failed, and between two looks at whether the file is still there."""


class Autosave:
    """One writer thread. It writes the newest state, and keeps a rescue copy for as long as it cannot."""

    def __init__(self, store: Store, session: Session, on_change: Callable[[], object] = lambda: None) -> None:
        """`session` is what the file holds now. It is not written unless it is given to `save`."""
        self.store = store
        self.failure: Message | None = None
        """Why the last save failed, until one succeeds."""
        self.rescued: Path | None = None
        """The copy that holds the session while there is a failure."""
        self._rescue = RescueCopy(store.path)
        self._on_change = on_change
        self._changed = threading.Condition()
        self._session = session.copy()
        self._new = self._look = self._busy = self._closed = False
        self._thread = threading.Thread(target=self._work, name="autosave", daemon=True)
        self._thread.start()

    @property
    def saved(self) -> bool:
        with self._changed:
            return not (self._new or self._busy or self.failure)

    def save(self, session: Session) -> None:
        with self._changed:
            self._session, self._new = session.copy(), True
            self._changed.notify_all()

    def flush(self) -> bool:
        """Wait for pending saves, and check the file once more. Returns whether the session is saved."""
        with self._changed:
            self._look = True
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._closed or not (self._new or self._look or self._busy))
        return self.saved

    def close(self, *, saved_elsewhere: bool = False) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self._thread.join()
        if saved_elsewhere:
            self._rescue.discard()
        self._rescue.close()
        self.store.close()

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._new or self._look or self._closed, LOOK_EVERY)
                if self._closed and not self._new:
                    return
                session, new = self._session, self._new
                self._busy, self._new, self._look = new or self._look, False, False
            outcome = self._write(session, new)
            with self._changed:
                news = new or outcome != (self.failure, self.rescued)
                (self.failure, self.rescued), self._busy = outcome, False
                self._changed.notify_all()
            if news:
                self._on_change()

    def _write(self, session: Session, new: bool) -> tuple[Message | None, Path | None]:
        """The failure, if there is one, and the rescue copy."""
        try:
            if new or self.failure:
                self.store.save(session)
                self._rescue.discard()
            else:
                self.store.check()
        except Exception as fault:  # Catch everything: the thread must survive to report that the save failed.
            bad = fault if isinstance(fault, BadFile) else bad_file(self.store.path, because("os", cause=repr(fault)))
            return bad.message, self.rescued if not new and self._rescue.is_there() else self._copy(session, bad)
        return None, None

    def _copy(self, session: Session, failure: BadFile) -> Path | None:
        try:
            return self._rescue.save(session, failure)
        except Exception:  # The app already shows the failure of the main save.
            return None
