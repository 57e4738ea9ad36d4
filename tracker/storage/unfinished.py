"""Half-typed grids and editors, kept on disk until they are finished or thrown away.

Each has a file of its own, which its tracker keeps locked. So a file that can be locked was left by one that has ended.
"""

import json
import os
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from tracker.engine.message import Message, say
from tracker.engine.sheets.tables import Table
from tracker.storage import home
from tracker.storage.disk.locks import Lock, locked
from tracker.storage.disk.paths import beside, stamp
from tracker.storage.disk.writing import write_atomically
from tracker.storage.errors import BadFile, bad_file

FormKind = Literal["encounter", "newcomers", "sheet", "rulings", "rule", "party", "prepared"]


class Unfinished(Struct):
    """A half-typed form. Its tables hold what was typed, whether or not that is valid."""

    kind: FormKind
    ruleset: str
    label: str
    tables: list[Table]
    """A grid's rows. For an editor, its table as typed and then as it was opened."""
    cursor: tuple[int, int] = (0, 0)
    head: Table = {}
    rulings: Table = {}
    session: str = ""
    """The file of the session that the form was opened in, if any."""
    combatant: str = ""
    """The id of the one in that session whose sheet it is."""
    editor: "Unfinished | None" = None
    """The editor that was open over a grid."""
    house: dict[str, list[Table]] = {}
    """A grid's own house rules, by their kind."""
    prepared: tuple[str, str] = ("", "")
    """A prepared fight's campaign folder, and the name of its file if it has one yet."""


def _folder() -> Path:
    return home.data_folder() / "unfinished"


def _read(path: Path) -> Unfinished:
    try:
        form = msgspec.convert(json.loads(path.read_bytes()), Unfinished)
    except (OSError, ValueError, RecursionError, msgspec.ValidationError):
        form = None
    if form is None or not form.tables:
        raise bad_file(path, say("unfinished.unreadable"))
    return form


def left_behind() -> tuple[dict[Path, Unfinished], list[Message]]:
    """The forms that no running tracker has open, newest first, and a warning for each that cannot be read."""
    forms, warnings = {}, []
    for path in sorted(_folder().glob("*.json"), key=lambda path: stamp(path) or (), reverse=True):
        with suppress(BadFile), locked(path):
            try:
                forms[path] = _read(path)
            except BadFile as bad:
                warnings += [bad.message] if path.exists() else []
    return forms, warnings


class UnfinishedFile:
    """Writing is done on a thread, so that a slow disk does not hold up the next key."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or _folder() / f"{os.urandom(6).hex()}.json"
        self.failure: Message | None = None
        self._lock = Lock(self.path)
        self._writer = ThreadPoolExecutor(1, "unfinished")
        self._writing: Future[None] | None = None
        self._data = b""

    def claim(self) -> Unfinished:
        """Take over a file that was left behind. Raises `BadFile` if another tracker has done so first."""
        self._lock.take()
        try:
            return _read(self.path)
        except BadFile:
            self._lock.release()
            raise

    def save(self, form: Unfinished) -> None:
        data = json.dumps(form, default=lambda v: msgspec.structs.asdict(v) if isinstance(v, Struct) else str(v))
        if data.encode() != self._data:
            self._data = data.encode()
            if self._writing:
                self._writing.cancel()
            self._writing = self._writer.submit(self._write, self._data)

    def _write(self, data: bytes) -> None:
        try:
            if not self._lock.held:
                self._lock.take()
            write_atomically(self.path, data)
            self.failure = None
        except BadFile as bad:
            self.failure = bad.message

    def close(self) -> None:
        """Finish writing, and leave the file for the next start."""
        if self._writing:
            self._writing.result()
        self._lock.release()

    def remove(self) -> None:
        if self._writing:
            self._writing.result()
        with suppress(OSError):
            self.path.unlink()
        self._lock.release()
        with suppress(OSError):
            beside(self.path, "lock").unlink()
        self._writing, self._data, self.failure = None, b"", None
