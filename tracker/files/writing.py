"""Writing a file so that it is whole at every instant: the old one or the new one, never a part."""

import os
import re
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path

from tracker.engine.message import because
from tracker.files.errors import bad_file, os_cause

_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9]")
"""Names that Windows keeps for itself."""


def real(path: Path) -> Path:
    """With links followed. Unlike `Path.resolve`, it does not raise for a loop of them."""
    return Path(os.path.realpath(path))


def same_file(a: Path, b: Path) -> bool:
    return real(a) == real(b)


def backup_of(path: Path) -> Path:
    return Path(f"{real(path)}.bak")


def beside(path: Path, ending: str) -> Path:
    """A hidden file that belongs to this one."""
    return path.parent / f".{path.name}.{ending}"


def write_atomically(path: Path, data: bytes, *, backup: bool = False) -> None:
    """Raises `BadFile`, and then the old file is as it was."""
    target = real(path)
    temporary = beside(target, "tmp")
    try:
        if target.exists() and not target.is_file():
            target.write_bytes(data)  # A device or a pipe must be written to, not replaced.
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        with temporary.open("wb") as file:
            file.write(data)
            file.flush()
            _sync(file.fileno())
        if target.exists():
            if os.name != "nt":  # There a read-only file could not be replaced again.
                shutil.copymode(target, temporary)
            if backup:
                _back_up(target)
        _replace(temporary, target)
        _sync_folder(target.parent)
    except OSError as error:
        with suppress(OSError):
            temporary.unlink()
        raise bad_file(path, os_cause(error)) from None


def _sync(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":  # There `fsync` leaves the data in the drive's own cache.
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def _replace(source: Path, target: Path) -> None:
    """Windows refuses while another program, such as the players' view, is reading the target."""
    for pause in (0.01, 0.05, 0.2) if os.name == "nt" else ():
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(pause)
    source.replace(target)


def _back_up(path: Path) -> None:
    temporary = beside(path, "old")
    temporary.unlink(missing_ok=True)
    try:
        os.link(path, temporary)
    except OSError:
        shutil.copyfile(path, temporary)  # Not every file system has hard links.
    _replace(temporary, backup_of(path))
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
    write_atomically(path, text.encode())


def free_name(folder: Path, stem: str, ending: str = ".toml") -> Path:
    """A file in the folder that is not there yet, named after `stem` in a way that every system allows."""
    safe = "-".join("".join(c if c.isalnum() else " " for c in stem.lower()).split())[:40] or "untitled"
    safe = f"{safe}-1" if _DEVICES.fullmatch(safe) else safe
    path, count = folder / f"{safe}{ending}", 1
    while os.path.lexists(path) or os.path.lexists(f"{path}.bak"):
        count += 1
        path = folder / f"{safe}-{count}{ending}"
    return path
