"""The one writer of a session file: it holds the lock, and saves atomically with a backup."""

import os
import platform
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self

from tracker.engine import limits
from tracker.engine.message import because
from tracker.engine.session import Session
from tracker.files.errors import bad_file
from tracker.files.sessions import Encoder
from tracker.files.writing import beside, real, write_atomically

if TYPE_CHECKING:
    from filelock import BaseFileLock


class Store:
    """Raises `BadFile` if another program has the session. The lock is the system's, so it cannot go stale."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._owner = beside(real(path), "owner")
        self._encoder = Encoder()
        self._lock: BaseFileLock | None = None
        self._take_lock()

    def _take_lock(self) -> None:
        from filelock import FileLock, Timeout

        lock = FileLock(beside(real(self.path), "lock"), thread_local=False)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            raise bad_file(self.path, because("in-use", owner=self._holder())) from None
        except OSError:
            return  # Where no lock can be made nothing can be saved either, and saving will say why.
        self._lock = lock
        with suppress(OSError):
            self._owner.write_text(_this_process(), encoding="utf-8")

    def _holder(self) -> str:
        try:
            return self._owner.read_text(encoding="utf-8", errors="replace")[:200]
        except OSError:
            return "?"

    def save(self, session: Session) -> None:
        """Raises `BadFile`, and then the file is as it was."""
        if self._lock is None:
            self._take_lock()
        data = self._encoder.encode(session)
        if len(data) > limits.FILE_BYTES:
            raise bad_file(self.path, because("session-too-big", most=limits.FILE_BYTES // 2**20))
        write_atomically(self.path, data, backup=True)

    def close(self) -> None:
        if self._lock:
            with suppress(OSError):
                self._owner.unlink()
            self._lock.release()
            self._lock = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _this_process() -> str:
    user = os.environ.get("USER") or os.environ.get("USERNAME") or ""
    return f"{user}@{platform.node()}, PID {os.getpid()}, {time.strftime('%Y-%m-%d %H:%M')}".lstrip("@")


def refuse_if_in_use(path: Path) -> None:
    """Before writing something else over what may be a session that is being played."""
    if os.path.exists(beside(real(path), "lock")):  # noqa: PTH110
        Store(path).close()
