"""The end of a session file: `[log]`, with one entry to a line, and `[end]`, with the checksum of those lines.

While the checksum holds the lines are as we wrote them, so each can be left unread until it is wanted.
"""

import io
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import tomli

from tracker.engine.events import Entry
from tracker.engine.files.migrations import Table
from tracker.engine.message import Refusal, because
from tracker.history.entries import Entries, Slot
from tracker.storage.errors import BadFile, bad_file
from tracker.storage.nesting import check_structure
from tracker.storage.sessions.entry_tables import entry_table, read_entry
from tracker.storage.toml.documents import Document
from tracker.storage.toml.formatting import escape_controls, value_text

LOG_HEADER = "\n[log]\n"

_START, _MIDDLE, _STOP = f"{LOG_HEADER}done = [\n".encode(), b"]\nundone = [\n", b"]\n"
_END = re.compile(rb'\n\[end\]\nentries = [0-9]{1,9}\nchecksum = "([0-9a-f]{8})"\n\Z')
_LINES_IN_A_PIECE = 200


class _Unread(Slot):
    """A line of a file whose checksum held."""

    __slots__ = ("line_number", "number", "path")

    def __init__(self, line: bytes, path: Path, number: int, line_number: int) -> None:
        super().__init__(None, line)
        self.path, self.number, self.line_number = path, number, line_number

    def read(self) -> Entry:
        assert self.line is not None
        try:
            (table,) = tomli.loads(f"line = [{self.line.decode()}]")["line"]
            check_structure(table)
            return read_entry(table, self.number)
        except (ValueError, RecursionError, Refusal):
            raise damaged_entry(self.path, self.number, self.line_number) from None


class _Parsed(Slot):
    """An entry from a file that was parsed whole. Its table is kept until it is saved, to preserve unknown keys."""

    __slots__ = ("table",)

    def __init__(self, table: Table, number: int) -> None:
        super().__init__(read_entry(table, number))
        self.table: Table | None = table


class Parts(NamedTuple):
    """A file whose checksum holds. Its entries are given by their places, so that they are copied only if wanted."""

    data: bytes
    done: slice
    undone: slice

    @property
    def without_entries(self) -> bytes:
        return self.data[: self.done.start] + _MIDDLE + self.data[self.undone.stop :]

    def lines(self, place: slice) -> list[bytes]:
        (file := io.BytesIO(self.data)).seek(place.start)  # Unlike a slice, this shares the bytes.
        return file.readlines(place.stop - place.start) if place.stop > place.start else []


def damaged_entry(path: Path, number: int, line: int | None) -> BadFile:
    return bad_file(path, because("bad-entry", n=number), line)


def numbers(log: Any) -> dict[str, range]:
    """The number of each entry of either list. One that is undone goes by the number that `redo` would give it."""
    done, undone = len(log["done"]), len(log["undone"])
    return {"done": range(1, done + 1), "undone": range(done + undone, done, -1)}


class FileBytes:
    """A whole file, which is given in pieces so that a long history is never in memory twice."""

    def __init__(self, head: bytes, done: Entries, undone: Entries) -> None:
        """Raises `Refusal` for a value that TOML cannot hold."""
        self._head, self._count = head, len(done)
        self._log = [_START, *_lines(done), _MIDDLE, *_lines(undone), _STOP]
        self.size = len(head) + sum(map(len, self._log)) + len(self._end(0))

    def _end(self, checksum: int) -> bytes:
        return f'\n[end]\nentries = {self._count}\nchecksum = "{checksum:08x}"\n'.encode()

    def __iter__(self) -> Iterator[bytes]:
        yield self._head
        checksum = 0
        for first in range(0, len(self._log), _LINES_IN_A_PIECE):
            yield (piece := b"".join(self._log[first : first + _LINES_IN_A_PIECE]))
            checksum = zlib.crc32(piece, checksum)
        yield self._end(checksum)


def _lines(entries: Entries) -> list[bytes]:
    return [slot.line or _encode(slot) for slot in entries.slots]


def _encode(slot: Slot) -> bytes:
    table = slot.table if isinstance(slot, _Parsed) else entry_table(slot.entry)
    if table is not None:  # Otherwise another thread has just made the line.
        slot.line = f"{escape_controls(value_text(table))},\n".encode()
    if isinstance(slot, _Parsed):
        slot.table = None
    assert slot.line is not None
    return slot.line


def split(data: bytes) -> Parts | None:
    """None unless the log is just as it was written."""
    # Notes may hold a line that looks like the header, but no entry does, so the last one is the real one.
    start, end = data.rfind(_START), _END.search(data, max(0, len(data) - 100))
    if start < 0 or end is None or zlib.crc32(memoryview(data)[start : end.start()]) != int(end[1], 16):
        return None
    middle = data.rfind(b"\n" + _MIDDLE, start) + 1
    if not middle or not data.endswith(b"\n" + _STOP, middle + len(_MIDDLE) - 1, end.start()):
        return None
    return Parts(data, slice(start + len(_START), middle), slice(middle + len(_MIDDLE), end.start() - len(_STOP)))


def unread_entries(path: Path, parts: Parts) -> tuple[Entries, Entries] | None:
    """The history, and what is undone. None unless there is an entry to a line."""
    done, undone = parts.lines(parts.done), parts.lines(parts.undone)
    if not all(line.startswith(b"{") for line in done):
        return None
    of = numbers({"done": done, "undone": undone})

    def entries(lines: list[bytes], numbers: range, before: int) -> Entries:
        return Entries(_Unread(line, path, numbers[index], before + index + 1) for index, line in enumerate(lines))

    head = parts.data.count(b"\n", 0, parts.done.start)
    return entries(done, of["done"], head), entries(undone, of["undone"], head + len(done) + 2)


def parsed_entries(document: Document) -> tuple[Entries, Entries]:
    """The history and the undone entries of a file that was parsed whole, all checked. Raises `BadFile`."""
    log = document.data["log"]
    found = {"done": Entries(), "undone": Entries()}
    for name, of_list in numbers(log).items():
        for index, number in enumerate(of_list):
            try:
                found[name].slots.append(_Parsed(log[name][index], number))
            except (ValueError, RecursionError):
                raise damaged_entry(document.path, number, document.line_of(("log", name, index))) from None
    return found["done"], found["undone"]
