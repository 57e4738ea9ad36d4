"""The GM's saved sessions: listing, renaming, copying and binning them, and recovering a damaged one."""

import os
import re
import shutil
import time
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

import tomli
from msgspec import Struct

from tracker.engine.fields import Name
from tracker.engine.message import Message, Refusal, because, say
from tracker.engine.state import FOES
from tracker.history.session import Session
from tracker.storage import home
from tracker.storage.disk.locks import is_in_use, locked
from tracker.storage.disk.paths import backup_of, free_name, real
from tracker.storage.disk.writing import write_atomically
from tracker.storage.encodings.decoding import read_bytes
from tracker.storage.errors import BadFile, bad_file, os_cause
from tracker.storage.sessions import elsewhere
from tracker.storage.sessions.log_lines import LOG_HEADER
from tracker.storage.sessions.originals import move_originals
from tracker.storage.sessions.session_file import is_session, read_session, read_untouched
from tracker.storage.sessions.store import Store
from tracker.storage.toml.documents import file_text, parse_document


class Summary(Struct, frozen=True):
    path: Path
    title: str = ""
    ruleset: str = ""
    phase: str = ""
    """Empty if the file cannot be read."""
    round: int = 0
    active: str | None = None
    combatants: tuple[tuple[str, str, int, int], ...] = ()
    """Each one's name, side, HP and maximum."""
    notes: str = ""
    evening: int | None = None
    """For a campaign, the number of its latest, or 0."""


def load(path: Path, *, whole: bool = False) -> Session:
    """With `whole`, every entry of the history is read and checked now. Raises `BadFile`."""
    data = read_bytes(path)
    if (session := read_untouched(path, data)) is None:
        document = parse_document(path, file_text(path, data))
        if not is_session(document):
            raise bad_file(path, because("not-a-session"))
        session = read_session(document)
    if whole:
        session.read_all()
    return session


def new_path(title: str) -> Path:
    """A name is taken once another tracker has locked it, even before that one's first save."""
    return free_name(home.sessions_folder(), f"{time.strftime('%Y-%m-%d')} {title}", taken=is_in_use)


def mark_played(path: Path) -> None:
    with suppress(OSError):
        os.utime(path)


def newest_first(*, with_missing: bool = False) -> list[tuple[float, Path]]:
    """Each session and when it was last played. `with_missing` adds those of which only the backup is left."""
    found = []
    with suppress(OSError):
        folder = home.sessions_folder()
        for path in {
            *folder.glob("*.toml"),
            *(p.with_suffix("") for p in folder.glob("*.toml.bak")),
            *elsewhere.paths(),
        }:
            with suppress(OSError, ValueError):
                found.append(((backup_of(path) if with_missing and not path.exists() else path).stat().st_mtime, path))
    return sorted(found, reverse=True)


def last_played(*, with_missing: bool = False) -> Path:
    if not (found := newest_first(with_missing=with_missing)):
        raise Refusal("no-session-yet")
    return found[0][1]


def summary(path: Path) -> Summary:
    """A session's summary.

    Only the part before the history is read, if possible, so that long sessions list quickly.
    """
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError):
        with path.open(encoding="utf-8-sig") as file:
            data = tomli.loads("".join(takewhile(lambda line: line != LOG_HEADER.lstrip(), file)))
        fight, tables = data["fight"], data.get("combatant", ())
        everyone = {
            c["id"]: (str(c["name"]), str(c.get("side", FOES)), int(c.get("hp_now", 0)), int(c["hp"])) for c in tables
        }
        phase, active = str(fight.get("phase", "setup")), everyone[fight["active"]][0] if "active" in fight else None
        title, ruleset = str(data.get("title", "")), str(data["ruleset"])
        return Summary(path, title, ruleset, phase, int(fight.get("round", 0)), active, (*everyone.values(),))
    try:
        return summary_of(path, load(path))
    except BadFile:
        return Summary(path)


def summary_of(path: Path, session: Session) -> Summary:
    fight = session.fight
    everyone = tuple((c.name, c.side, c.hp_now, c.hp) for c in fight.combatants.values())
    active = fight.actor.name if fight.active else None
    return Summary(path, session.title, session.rules.name, fight.phase, fight.round, active, everyone, session.notes)


def rename(path: Path, title: str) -> None:
    with Store(path) as store:
        session, played = load(path), path.stat().st_mtime
        session.title = Name().read(title)
        store.save(session)
        with suppress(OSError):
            os.utime(path, (played, played))


def copy(path: Path, title: str) -> Path:
    session = load(path)
    session.title = Name().read(title)
    with Store(new_path(session.title)) as store:
        store.save(session)
    return store.path


def _move(path: Path, to: Path) -> Path:
    try:
        to.parent.mkdir(parents=True, exist_ok=True)
        return Path(shutil.move(path, to))
    except OSError as error:
        raise bad_file(path, os_cause(error)) from None


def move_to_bin(path: Path) -> Path:
    with locked(path):
        kept = path if os.path.lexists(path) else backup_of(path)
        binned = _move(kept, free_name(home.data_folder() / "bin", path.stem))
        with suppress(OSError):
            backup_of(path).replace(backup_of(binned))
        move_originals(path, binned)
    return binned


def bin_lone_backup(path: Path) -> None:
    """Call before a new session takes a missing one's name, since its second save would overwrite the old backup."""
    if os.path.lexists(backup_of(path)) and not os.path.lexists(path):
        _move(backup_of(path), free_name(home.data_folder() / "bin", path.stem))


def restore_from_bin(binned: Path, origin: Path) -> Path:
    restored = _move(binned, free_name(origin.parent, origin.stem) if os.path.lexists(origin) else origin)
    with suppress(OSError):
        backup_of(binned).replace(backup_of(restored))
    move_originals(binned, restored)
    return restored


def backup_offer(path: Path) -> Message | None:
    """For a session that is missing or will not open: what its backup holds and lacks, if that does open."""
    try:
        backup = load(backup_of(path), whole=True)
        head = ""
        with suppress(FileNotFoundError), path.open("rb") as file:
            head = file.read(2000).decode(errors="replace")
    except (BadFile, OSError, ValueError):
        return None
    entries, last = re.search(r"^entries = (\d{1,9})\n", head, re.M), re.search(r'^last = "(.*)"$', head, re.M)
    if entries is None:
        lacks = say("backup.lacks-unknown")
    elif (count := int(entries[1]) - len(backup.history)) > 0:
        lacks = say("backup.lacks", n=count, last=last[1] if last else "?")
    else:
        lacks = say("backup.lacks-no-command")
    saved = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(backup_of(path).stat().st_mtime))
    return say("backup.offer", file=backup_of(path).name, saved=saved, n=len(backup.history), lacks=lacks)


def recover(path: Path) -> Message:
    """Put a session's backup in its place, with the damaged file, if there is one, set aside. Says what was done."""
    path = real(path)
    with locked(path):
        load(backup_of(path), whole=True)
        aside = free_name(path.parent, path.stem, ".toml.damaged") if os.path.lexists(path) else None
        try:
            if aside:
                path.rename(aside)
            write_atomically(path, backup_of(path).read_bytes())
        except OSError as error:
            raise bad_file(path, os_cause(error)) from None
    return say("backup.recovered", file=str(aside)) if aside else say("backup.restored")
