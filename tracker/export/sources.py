"""What a replay is made from: the whole session, or what the players may know of it. Nothing else reads the session."""

from collections.abc import Sequence

from msgspec import Struct

from tracker.engine.events import Entry
from tracker.history.fights import fights_of
from tracker.history.past import Member, Members, entries_backwards, present
from tracker.history.session import Session
from tracker.play.players.public import public


class Moment(Struct, frozen=True):
    entry: Entry
    taken_back: bool
    members: Members
    """The combatants in the entry, as they were after it. For `start` and `finish`, that is everyone."""
    fight: int
    """The index of the fight to which it belongs. So does what follows a fight, until the next is brought in."""
    number: int | None = None
    """The entry's number. It is None in the players' replay, where a gap would reveal a hidden command."""


class Source(Struct, frozen=True):
    title: str
    players: bool
    members: Members
    """Those who are there at the end."""
    moments: list[Moment]
    arrival: str
    """The kind of remark that marks a combatant's arrival: `joined` for the GM, and `revealed` for the players."""
    titles: Sequence[str]
    """The title of each fight that has started."""


def whole_source(session: Session) -> Source:
    fights, entries = fights_of(session), entries_backwards(session)
    moments = [Moment(p.entry, p.taken_back, p.members, fights.place_of(p.number), p.number) for p in entries]
    return Source(session.title, False, present(session), moments[::-1], "joined", fights.titles)


def players_source(session: Session) -> Source:
    view = public(session, replay=True)
    members = {c.id: Member(c.id, c.name, c.pc, c.side, hp_now=c.hp[0] if c.hp else None) for c in view.order}
    gone = set(view.taken_back)
    moments = [
        Moment(entry, index in gone, view.members[index], view.fights[index]) for index, entry in enumerate(view.log)
    ]
    return Source(view.title, True, members, moments, "revealed", view.titles)
