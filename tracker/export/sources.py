"""What a replay is made from: the whole session, or what the players may know of it. Nothing else reads the session."""

from msgspec import Struct

from tracker.engine.events import Entry
from tracker.history.past import Member, Members, entries_backwards, present
from tracker.history.session import Session
from tracker.play.players.public import public


class Moment(Struct, frozen=True):
    entry: Entry
    taken_back: bool
    members: Members
    """The combatants in the entry, as they were after it. For `start` and `finish`, that is everyone."""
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


def whole_source(session: Session) -> Source:
    moments = [Moment(past.entry, past.taken_back, past.members, past.number) for past in entries_backwards(session)]
    return Source(session.title, False, present(session), moments[::-1], "joined")


def players_source(session: Session) -> Source:
    view = public(session)
    members = {c.id: Member(c.id, c.name, c.pc, c.side, hp_now=c.hp[0] if c.hp else None) for c in view.order}
    gone = set(view.taken_back)
    moments = [Moment(entry, index in gone, view.members[index]) for index, entry in enumerate(view.log)]
    return Source(view.title, True, members, moments, "revealed")
