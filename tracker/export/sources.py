"""What a replay is made from: the whole session, or what the players may know of it. Nothing else reads the session."""

from msgspec import Struct

from tracker.engine.events import Entry
from tracker.history.past import Member, Members, present, steps_back
from tracker.history.session import Session
from tracker.play.players.public import public


class Moment(Struct, frozen=True):
    entry: Entry
    taken_back: bool
    members: Members
    """Those whom it concerns, as it left them. The start and the finish of a fight concern everyone."""
    number: int | None = None
    """The players get none, since a gap would betray something hidden."""


class Source(Struct, frozen=True):
    title: str
    players: bool
    members: Members
    """Those who are there at the end."""
    moments: list[Moment]
    arrival: str
    """The kind of remark before which a combatant was not there."""


def whole_source(session: Session) -> Source:
    moments = [Moment(step.entry, step.taken_back, step.members, step.number) for step in steps_back(session)]
    return Source(session.title, False, present(session), moments[::-1], "joined")


def players_source(session: Session) -> Source:
    view = public(session)
    members = {c.id: Member(c.id, c.name, c.pc, c.side, hp_now=c.hp[0] if c.hp else None) for c in view.order}
    gone = set(view.taken_back)
    moments = [Moment(entry, index in gone, view.members[index]) for index, entry in enumerate(view.log)]
    return Source(view.title, True, members, moments, "revealed")
