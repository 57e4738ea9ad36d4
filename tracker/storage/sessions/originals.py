"""The file that a session was before it was migrated, kept beside it as `NAME.toml.format-1`."""

import os
import re
import shutil
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path

from tracker.storage.disk.paths import real
from tracker.storage.disk.writing import write_atomically
from tracker.storage.sessions.session_file import outdated_format


def _originals(path: Path) -> list[tuple[Path, int]]:
    """Each one, with its format."""
    name = re.compile(re.escape(path.name) + r"\.format-([0-9]+)(-[0-9]+)?")
    with suppress(OSError):
        return sorted((file, int(found[1])) for file in path.parent.iterdir() if (found := name.fullmatch(file.name)))
    return []


def _free_name(path: Path, format: int) -> Path:
    names = (Path(f"{path}.format-{format}" + (f"-{n}" if n > 1 else "")) for n in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _holds(file: Path, data: bytes) -> bool:
    with suppress(OSError):
        return file.stat().st_size == len(data) and file.read_bytes() == data
    return False


def keep_original(path: Path, data: bytes, check: Callable[[], object]) -> None:
    """Copy what the file holds, if that is an outdated session and has no copy yet. Raises `BadFile`."""
    format = outdated_format(path, data)
    if format and not any(_holds(file, data) for file, _ in _originals(path)):
        write_atomically(copy := _free_name(path, format), data, check=check)
        with suppress(OSError):
            shutil.copymode(path, copy)


def move_originals(path: Path, to: Path) -> None:
    """Move the originals along with their session. One that cannot be moved is left where it is."""
    for file, format in _originals(real(path)):
        with suppress(OSError):
            shutil.move(file, _free_name(real(to), format))
