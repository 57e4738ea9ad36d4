"""Which entries the log lists. A long history is slow to read, so it is read from its end, only as far as needed."""

import time
from collections.abc import Callable, Sequence

from tracker.engine.events import Entry

_MOMENT = 0.004
_WHILE_PAINTING = 200
"""The most entries that are read while the GM waits. `work` reads on from there."""


class LogIndex:
    def __init__(self, history: Sequence[Entry], wanted: Callable[[int, Entry], bool] = lambda *_: True) -> None:
        self.history, self._wanted = history, wanted
        self.numbers: list[int] = []
        """Those found so far, the newest first."""
        self.struck: set[int] = set()
        """Those that were amended or reversed."""
        self._unread = len(history)
        self._needed = 0

    @property
    def complete(self) -> bool:
        return not self._unread

    def _read_one(self) -> None:
        number, entry = self._unread, self.history[self._unread - 1]
        if entry.amends in self.struck:
            self.struck.add(number)
        self.struck |= {entry.amends, entry.reverses} - {0}
        if self._wanted(number, entry):
            self.numbers.append(number)
        self._unread -= 1

    def ask_for(self, count: int) -> None:
        """Find that many, now if they are near and otherwise by and by."""
        self._needed = max(self._needed, count)
        stop = max(0, self._unread - _WHILE_PAINTING)
        while self._unread > stop and len(self.numbers) < count:
            self._read_one()

    def find(self, count: int) -> None:
        """Find that many now, for a key that acts on one of them."""
        while self._unread and len(self.numbers) < count:
            self._read_one()

    def work(self) -> bool:
        deadline, before = time.perf_counter() + _MOMENT, self._unread
        while self._unread and len(self.numbers) < self._needed and time.perf_counter() < deadline:
            self._read_one()
        return self._unread < before
