"""The one writer of a session file. It holds the lock, and never writes over a version that it has not seen."""

import zlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Self, TypeVar

from tracker.engine import limits
from tracker.engine.message import Refusal, because
from tracker.history.session import Session
from tracker.storage.disk.locks import Lock
from tracker.storage.disk.paths import identity, real, stamp
from tracker.storage.disk.writing import is_read_only, write_atomically
from tracker.storage.errors import BadFile, bad_file, located, os_cause, with_retries
from tracker.storage.sessions.originals import keep_original
from tracker.storage.sessions.session_file import Encoder, first_lines

T = TypeVar("T")
Checksum = tuple[int, int]

_PIECE = 2**18


class Displaced(BadFile):
    """The session's file or folder is no longer the one that was opened."""

    def __init__(self, path: Path, reason: str) -> None:
        super().__init__([located(path, because(reason))])
        self.folder_gone = reason == "folder-gone"


class Store:
    """Raises `BadFile` if another tracker has the session.

    The file is recognised by its content, so saving goes on if a USB stick is put back or a sync client rewrites it.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._file = real(path)
        self._encoder = Encoder()
        self._written = False
        self._lock = Lock(path)
        self._lock.take()
        self._folder = identity(self._file.parent)
        self._stamp = stamp(self._file)
        try:
            self._expected = self._on_disk()
        except BadFile:
            self.close()
            raise

    def save(self, session: Session) -> None:
        """Raises `BadFile`, and then the file is as it was."""
        try:
            data = self._encoder.in_pieces(session)
        except Refusal as refusal:
            raise bad_file(self.path, refusal.message) from None
        if data.size > limits.FILE_BYTES:
            raise bad_file(self.path, because("session-too-big", most=limits.FILE_BYTES // 2**20))
        self.check()
        if not self._lock.held:
            self._lock.take()
            self._folder = identity(self._file.parent)
        try:
            self._keep_original(first_lines(session).encode())
            # Syncing can take long, so the file is checked once more just before it is replaced.
            write_atomically(self._file, data, backup=True, check=self._check_content)
        except BadFile as bad:
            self._check_content()  # A file that went away during the save is the better explanation.
            raise bad_file(self.path, bad.cause) from None
        self._stamp, self._expected = stamp(self._file), _checksum(data) if self._file.is_file() else None
        self._written = True

    def _keep_original(self, up_to_date: bytes) -> None:
        """Copy an outdated session before its first save replaces it, so that a crash cannot lose the original."""
        if self._written or is_read_only(self._file) or self._read(lambda file: _starts_with(file, up_to_date)):
            return
        if data := self._read(Path.read_bytes):
            keep_original(self._file, data, self._check_content)

    def check(self) -> None:
        """Raises `Displaced` if the file is not as we left it. It is read only if it looks different."""
        now = stamp(self._file)
        if now is None or now != self._stamp:
            self._check_content()
            self._stamp = now

    def _check_content(self) -> None:
        found = self._on_disk()
        if found is None and self._folder and identity(self._file.parent) != self._folder:
            raise Displaced(self.path, "folder-gone")
        if found != self._expected:
            raise Displaced(self.path, "file-replaced" if found else "file-gone")

    def _on_disk(self) -> Checksum | None:
        return self._read(_checksum_of_file)

    def _read(self, read: Callable[[Path], T]) -> T | None:
        try:
            return with_retries(lambda: read(self._file)) if self._file.is_file() else None
        except (FileNotFoundError, ValueError):
            return None
        except OSError as error:
            raise bad_file(self.path, os_cause(error)) from None

    def close(self) -> None:
        self._lock.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _starts_with(path: Path, start: bytes) -> bool:
    with path.open("rb") as file:
        return file.read(len(start)) == start


def _checksum(pieces: Iterable[bytes]) -> Checksum:
    length = checksum = 0
    for piece in pieces:
        length, checksum = length + len(piece), zlib.crc32(piece, checksum)
    return length, checksum


def _checksum_of_file(path: Path) -> Checksum:
    with path.open("rb") as file:
        return _checksum(iter(lambda: file.read(_PIECE), b""))
