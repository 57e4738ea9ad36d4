"""Which entries the log lists. A long history is slow to read, so it is read from its end, only as far as needed."""

import time
from collections.abc import Sequence

from tracker.engine.events import Entry

MOMENT = 0.004
_WHILE_PAINTING = 200
"""The most entries that are read while the GM waits. `work` reads on from there."""


class LogIndex:
    def __init__(self, history: Sequence[Entry]) -> None:
        self.history = history
        self.numbers: list[int] = []
        """Those found so far, the newest first."""
        self.struck: set[int] = set()
        """Those that were amended or reversed."""
        self._unread = len(history)
        self._needed = 0

    @property
    def complete(self) -> bool:
        return not self._unread

    @property
    def busy(self) -> bool:
        return not self.complete and len(self.numbers) < self._needed

    @property
    def percent(self) -> int:
        """How much of the history has been looked through. It is 100 only at the very end."""
        return 100 * (len(self.history) - self._unread) // len(self.history) if self._unread else 100

    def _read_one(self) -> None:
        entry = self.history[self._unread - 1]
        self._pass(entry.amends, entry.reverses, listed=True)

    def _pass(self, amends: int, reverses: int, *, listed: bool) -> None:
        """Take in the newest entry that is unread."""
        if amends in self.struck:
            self.struck.add(self._unread)
        if amends or reverses:
            self.struck |= {amends, reverses} - {0}
        if listed:
            self.numbers.append(self._unread)
        self._unread -= 1

    def ask_for(self, count: int) -> None:
        """Find that many, now if they are near and otherwise by and by."""
        self._needed = max(self._needed, count)
        self._find_near(count)

    def _find_near(self, count: int) -> None:
        self.find(min(count, len(self.numbers) + _WHILE_PAINTING))

    def find(self, count: int) -> None:
        """Find that many now, for a key that acts on one of them."""
        while self._unread and len(self.numbers) < count:
            self._read_one()

    def work(self) -> bool:
        """True if there is something new to show."""
        deadline, before = time.perf_counter() + MOMENT, (len(self.numbers), self.percent // 5)
        while self.busy and time.perf_counter() < deadline:
            self._read_one()
        return (len(self.numbers), self.percent // 5) != before
