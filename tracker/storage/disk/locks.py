"""Keeping two trackers from writing one file. The operating system holds the lock, so a crash cannot leave it set."""

import os
import platform
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from tracker.engine.message import because
from tracker.storage.disk.paths import beside, identity, real
from tracker.storage.errors import BadFile, bad_file

if TYPE_CHECKING:
    from filelock import BaseFileLock

EDIT_WAIT = 30
"""Seconds to wait for another tracker that is editing a file which they share."""


class Lock:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock_file, self._owner_file = beside(real(path), "lock"), beside(real(path), "owner")
        self._lock: BaseFileLock | None = None
        self._identity: tuple[int, int] | None = None

    @property
    def held(self) -> bool:
        """Whether we hold the lock.

        Not if its file was moved or removed, since another tracker could then make its own.
        """
        return self._lock is not None and identity(self._lock_file) == self._identity

    def take(self, wait: float = 0) -> None:
        """Raises `BadFile` if another tracker has it. The folder is made if it is missing."""
        from filelock import FileLock, Timeout

        self.release()
        lock = FileLock(self._lock_file, thread_local=False)
        try:
            self._lock_file.parent.mkdir(parents=True, exist_ok=True)
            lock.acquire(timeout=wait, poll_interval=0.01)
        except Timeout:
            raise bad_file(self._path, because("in-use", owner=self._owner())) from None
        except OSError:
            return  # Where no lock can be made nothing can be saved either, and saving will say why.
        self._lock, self._identity = lock, identity(self._lock_file)
        with suppress(OSError):
            self._owner_file.write_text(_this_process(), encoding="utf-8")

    def release(self) -> None:
        if self.held:
            with suppress(OSError):
                self._owner_file.unlink()
        if self._lock:
            with suppress(OSError):
                self._lock.release()
        self._lock = None

    def _owner(self) -> str:
        try:
            return self._owner_file.read_text(encoding="utf-8", errors="replace")[:200]
        except OSError:
            return "?"


def _this_process() -> str:
    user = os.environ.get("USER") or os.environ.get("USERNAME") or ""
    return f"{user}@{platform.node()}, PID {os.getpid()}, {time.strftime('%Y-%m-%d %H:%M')}".lstrip("@")


@contextmanager
def locked(path: Path, wait: float = 0) -> Iterator[None]:
    lock = Lock(path)
    lock.take(wait)
    try:
        yield
    finally:
        lock.release()


def refuse_if_in_use(path: Path) -> None:
    """Refuse if another tracker has this file open as its session. Call this before overwriting a file."""
    if os.path.lexists(beside(real(path), "lock")):
        with locked(path):
            pass


def is_in_use(path: Path) -> bool:
    try:
        refuse_if_in_use(path)
    except BadFile:
        return True
    return False
