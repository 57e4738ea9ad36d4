"""Writing a file so that it is whole at every instant: the old one or the new one, never a part."""

import os
import shutil
import stat
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from tracker.engine.message import because
from tracker.storage.disk.locks import refuse_if_in_use
from tracker.storage.disk.paths import backup_of, beside, real
from tracker.storage.errors import bad_file, os_cause, with_retries


def write_atomically(
    path: Path, data: bytes | Iterable[bytes], *, backup: bool = False, check: Callable[[], object] | None = None
) -> None:
    """Raises `BadFile`, and then the old file is as it was.

    `check` runs just before the file is replaced, and may raise. With it, a missing folder is not created, since
    the caller expects the folder that it saw before.
    """
    target = real(path)
    temporary = beside(target, "tmp")
    pieces = [data] if isinstance(data, bytes) else data
    try:
        if target.exists() and not target.is_file():
            target.write_bytes(b"".join(pieces))  # A device or a pipe must be written to, not replaced.
            return
        if is_read_only(target):
            raise bad_file(path, because("read-only-file"))
        if check is None:
            target.parent.mkdir(parents=True, exist_ok=True)
        with with_retries(lambda: temporary.open("wb")) as file:
            file.writelines(pieces)
            file.flush()
            _sync(file.fileno())
        with_retries(lambda: _put_in_place(temporary, target, backup, check))
        _sync_folder(target.parent)
    except OSError as error:
        raise bad_file(path, os_cause(error)) from None
    finally:
        with suppress(OSError):
            temporary.unlink()


def is_read_only(path: Path) -> bool:
    """Check the file's own permission, since renaming a new file over a read-only one would succeed."""
    try:
        return not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK))
    except OSError:
        return False


def _put_in_place(temporary: Path, target: Path, backup: bool, check: Callable[[], object] | None) -> None:
    if check:
        check()
    if target.exists():
        with suppress(PermissionError):  # A USB stick's file system may not support permissions.
            shutil.copymode(target, temporary)
        if backup:
            _back_up(target)
    temporary.replace(target)


def _sync(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":  # There `fsync` leaves the data in the drive's own cache.
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def _back_up(path: Path) -> None:
    temporary = beside(path, "old")
    temporary.unlink(missing_ok=True)
    try:
        os.link(path, temporary)
    except OSError:
        shutil.copyfile(path, temporary)  # Not every file system has hard links.
    temporary.replace(backup_of(path))
    temporary.unlink(missing_ok=True)  # Renaming one link onto another of the same file leaves both.


def _sync_folder(folder: Path) -> None:
    """Make the rename itself survive a power cut, where folders can be synced."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def refuse_if_there(path: Path) -> None:
    if os.path.isfile(path):  # noqa: PTH113 (`Path.is_file` raises for a name that is too long)
        raise bad_file(path, because("exists"))


def write_new(path: Path, text: str, *, force: bool = False) -> None:
    if not force:
        refuse_if_there(path)
    refuse_if_in_use(path)
    write_atomically(path, text.encode())
