"""The names of files: where a link leads, what lies beside a file, and a name that is still free."""

import os
import re
from collections.abc import Callable
from pathlib import Path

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


def identity(path: Path) -> tuple[int, int] | None:
    """The device and inode, which differ if another file or folder has taken this name. None if nothing is there."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino


def stamp(path: Path) -> tuple[int, int, int] | None:
    """A value that changes whenever the file is written or replaced. None if nothing is there."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def free_name(folder: Path, stem: str, ending: str = ".toml", taken: Callable[[Path], bool] = lambda _: False) -> Path:
    """A file in the folder that is not there yet, named after `stem` in a way that every system allows."""
    safe = "-".join("".join(c if c.isalnum() else " " for c in stem.lower()).split())[:40] or "untitled"
    safe = f"{safe}-1" if _DEVICES.fullmatch(safe) else safe
    path, count = folder / f"{safe}{ending}", 1
    while os.path.lexists(path) or os.path.lexists(f"{path}.bak") or taken(path):
        count += 1
        path = folder / f"{safe}-{count}{ending}"
    return path
