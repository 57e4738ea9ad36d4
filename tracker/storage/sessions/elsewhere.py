"""`elsewhere.txt`: the sessions that were lately played outside the usual folder, the latest first."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from tracker.storage import home
from tracker.storage.campaign_folder import EVENINGS, evening_of
from tracker.storage.disk.locks import EDIT_WAIT, locked
from tracker.storage.disk.paths import real
from tracker.storage.disk.writing import write_atomically
from tracker.storage.errors import BadFile

MOST = 20


def _list_file() -> Path:
    return home.data_folder() / "elsewhere.txt"


def paths() -> list[Path]:
    try:
        return [Path(line) for line in _list_file().read_text(encoding="utf-8").splitlines() if line]
    except (OSError, ValueError):
        return []


def _change(changed: Callable[[list[Path]], list[Path]]) -> None:
    """The list is only a convenience, so a failure to write it is ignored."""
    if changed(listed := paths()) != listed:
        with suppress(BadFile, ValueError), locked(_list_file(), EDIT_WAIT):
            # Read it again, since another tracker may have changed it before we had the lock.
            write_atomically(_list_file(), "".join(f"{each}\n" for each in changed(paths())).encode())


def remember(path: Path) -> None:
    """Have the start screen list a session, if it is saved outside the usual folder."""
    path = real(path)

    def is_replaced(other: Path) -> bool:
        # A campaign has one place in the list, or its evenings would push everything else out.
        return other == path or (other.parent == path.parent and evening_of(path) is not None)

    if path.parent != real(home.sessions_folder()):
        _change(lambda listed: [path, *(other for other in listed if not is_replaced(other))][:MOST])


def last_evening(campaign: Path) -> int:
    """The number of the campaign's evening that was last opened on this computer, or 0. Its file may be gone."""
    folder = real(campaign / EVENINGS)
    return next((found[1] for path in paths() if path.parent == folder and (found := evening_of(path))), 0)


def forget_campaign(campaign: Path) -> None:
    """For a new campaign, whose folder may have the name of one that was deleted."""
    folder = real(campaign / EVENINGS)
    _change(lambda listed: [path for path in listed if path.parent != folder])
