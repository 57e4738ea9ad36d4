"""Which session the players are shown when none is named. One that the GM has only opened is still a secret."""

from functools import lru_cache
from pathlib import Path

from tracker.engine.message import Refusal
from tracker.engine.session import Session
from tracker.engine.state import Phase
from tracker.files import saved
from tracker.files.errors import bad_file, os_cause
from tracker.files.playing import opened

Stamp = tuple[int, int, int]


def stamp_of(path: Path) -> Stamp:
    """It differs after each save."""
    try:
        status = path.stat()
    except OSError as error:
        raise bad_file(path, os_cause(error)) from None
    return status.st_mtime_ns, status.st_size, status.st_ino


def last_started(on_show: Path | None = None) -> Path:
    """The latest session in which a fight has started. The one on show counts even if its `start` has been undone."""
    for _, path in saved.newest_first():
        if path == on_show or _has_started(path, stamp_of(path)):
            return path
    raise Refusal("no-fight-yet")


@lru_cache(maxsize=1024)
def _has_started(path: Path, _: Stamp) -> bool:
    """A file that cannot be read is refused, so it is neither passed over for an older fight nor remembered."""
    if phase := saved.summary(path).phase:
        return phase != Phase.SETUP
    found = opened(path)
    return isinstance(found, Session) and found.fight.phase is not Phase.SETUP
