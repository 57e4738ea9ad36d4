"""Searching the log. Parsing and wording a long history takes seconds, so that is done once, between keys."""

import time

from msgspec import Struct

from tracker.engine.events import Entry, Rolled
from tracker.engine.words import fold
from tracker.history.entries import Slot
from tracker.text.log import tell
from tracker.ui.session.game import Game
from tracker.ui.session.log_index import MOMENT, LogIndex

_WORDED_WHILE_PAINTING = 10


def entry_text(game: Game, entry: Entry) -> str:
    """What is searched, and what is copied."""
    told = tell(game.words, game.rules, entry)
    return "\n".join([told.text, *told.details])


class Gist(Struct, frozen=True, gc=False):
    """What a search needs of an entry, in a small part of its memory."""

    folded_text: str
    cast: frozenset[str]
    has_outcome: bool
    """The end of a turn is listed for the round that it starts, but unless it rolled it is no entry to stop on."""
    amends: int
    reverses: int


class Gists(dict[Slot, Gist]):
    """Those of one session in one language, each made when it is first wanted or by `read_ahead`."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._casts: dict[frozenset[str], frozenset[str]] = {}
        """One of each, for the entries to share."""
        self.waiting = game.session.history.slots.copy()

    def __missing__(self, slot: Slot) -> Gist:
        entry = slot.peek()
        cast = frozenset(entry.cast)
        unlisted = entry.verb == "end" or (entry.verb == "renumber" and entry.joined)
        has_outcome = not unlisted or any(isinstance(event, Rolled) for event in entry.events)
        text = fold.__wrapped__(entry_text(self._game, entry))  # Its cache is for words, and would only be flooded.
        self[slot] = Gist(text, self._casts.setdefault(cast, cast), has_outcome, entry.amends, entry.reverses)
        return self[slot]

    def read_ahead(self) -> None:
        """A moment's worth, the newest first."""
        deadline = time.perf_counter() + MOMENT / 2
        try:
            while self.waiting and time.perf_counter() < deadline:
                _ = self[self.waiting.pop()]
        except Exception:  # Nobody has asked for that entry yet. Whatever does will meet the fault, and report it.
            self.waiting.clear()


class LogSearch(LogIndex):
    """The entries that have some text in them and are about someone. With neither, it is the whole log."""

    def __init__(self, game: Game, gists: Gists, sought: str, whose: str | None) -> None:
        super().__init__(game.session.history)
        self._slots, self._gists, self._sought, self._whose = game.session.history.slots, gists, fold(sought), whose
        self.stops: list[int] = []
        """The places in `numbers` of the entries that can be selected."""

    def _read_one(self) -> None:
        gist = self._gists[self._slots[self._unread - 1]]
        about = self._whose is None or self._whose in gist.cast
        if found := gist.has_outcome and about and self._sought in gist.folded_text:
            self.stops.append(len(self.numbers))
        self._pass(gist.amends, gist.reverses, listed=found or not (self._sought or self._whose))

    def _find_near(self, count: int) -> None:
        """An entry whose gist is known takes no time to speak of."""
        most = len(self._gists) + _WORDED_WHILE_PAINTING
        while self._unread and len(self.numbers) < count and len(self._gists) < most:
            self._read_one()
