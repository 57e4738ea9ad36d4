"""Which session the players are shown when none is named. One whose fight has not started is never chosen."""

from functools import lru_cache
from pathlib import Path

from tracker.engine.message import Refusal
from tracker.engine.state import Phase
from tracker.history.session import Session
from tracker.play.opening import opened
from tracker.storage.campaign_folder import evening_of
from tracker.storage.disk.paths import stamp
from tracker.storage.sessions import saved


def last_started(on_show: Path | None = None) -> Path:
    """The latest session in which a fight has started. `on_show` still counts if its `start` has been undone.

    A campaign's later evening counts too: before its first fight it shows only the party, whom the players know.
    """
    for _, path in saved.newest_first():
        later_evening = (place := evening_of(path)) is not None and place[1] > 1
        if path == on_show or later_evening or _has_started(path, stamp(path)):
            return path
    raise Refusal("no-fight-yet")


@lru_cache(maxsize=1024)
def _has_started(path: Path, _stamp: object) -> bool:
    """Raises for an unreadable file, so that the failure is not cached and an older fight is not shown instead."""
    if phase := saved.summary(path).phase:
        return phase != Phase.SETUP
    found = opened(path)
    return isinstance(found, Session) and found.fight.phase is not Phase.SETUP
