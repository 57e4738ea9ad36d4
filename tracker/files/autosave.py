"""Saving in the background, so that the app paints first."""

import threading
from collections.abc import Callable

from tracker.engine.message import Message, because
from tracker.engine.session import Session
from tracker.files.errors import BadFile
from tracker.files.store import Store


class Autosave:
    """One writer thread. It always writes the newest state, and sleeps when there is none."""

    def __init__(self, store: Store, on_done: Callable[[], object] = lambda: None) -> None:
        self.store = store
        self.failure: Message | None = None
        """Why the last save failed, until one succeeds."""
        self._on_done = on_done
        self._changed = threading.Condition()
        self._next: Session | None = None
        self._busy = self._closed = False
        self._thread = threading.Thread(target=self._work, name="autosave", daemon=True)
        self._thread.start()

    @property
    def saved(self) -> bool:
        with self._changed:
            return self._next is None and not self._busy and self.failure is None

    def save(self, session: Session) -> None:
        with self._changed:
            self._next = session.copy()
            self._changed.notify_all()

    def flush(self, timeout: float | None = None) -> bool:
        """Wait for what has been handed in. True if it is on disk."""
        with self._changed:
            self._changed.wait_for(lambda: self._next is None and not self._busy, timeout)
        return self.saved

    def close(self) -> None:
        self.flush()
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self._thread.join()
        self.store.close()

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._next is not None or self._closed)
                session, self._next, self._busy = self._next, None, True
            failure = self._write(session) if session else self.failure
            with self._changed:
                self.failure, self._busy = failure, False
                self._changed.notify_all()
            if session is None:
                return
            self._on_done()

    def _write(self, session: Session) -> Message | None:
        try:
            self.store.save(session)
        except BadFile as bad:
            return bad.message
        except Exception as fault:  # The writer must live to say that the fight is not saved.
            return because("os", cause=repr(fault))
        return None
