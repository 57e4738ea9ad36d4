"""The fights in a session's history: where the account of each begins, and what it was called."""

from bisect import bisect_right

from msgspec import Struct

from tracker.history.past import in_fight, is_next, title_before
from tracker.history.session import Session


class Fights(Struct, frozen=True):
    titles: list[str]
    """For each fight, the session's title when it started."""
    openings: list[int]
    """For each fight but the first, the number of the `next` that brought it in, or else of its `start`."""

    def place_of(self, number: int) -> int:
        """The index of the fight to which an entry belongs."""
        return bisect_right(self.openings, number)


def fights_of(session: Session) -> Fights:
    titles, openings, title, preparing = list[str](), list[int](), session.title, False
    for number in range(len(session.history), 0, -1):
        if (entry := session.history[number - 1]).amends:
            continue
        if entry.verb == "start":
            titles.append(title)
            openings.append(number)
        elif preparing and is_next(entry):
            openings[-1] = number
        preparing = entry.verb == "start" or (preparing and not in_fight(entry))
        title = title_before(entry, title)
    return Fights(titles[::-1], openings[::-1][1:])
