"""What a replay is made from: the whole session, or what the players may know of it. Nothing else reads the session."""

from msgspec import Struct

from tracker.engine.events import Entry
from tracker.engine.public import public, standing_entries, taken_back
from tracker.engine.session import Session


class Member(Struct, frozen=True):
    """A combatant, as far as it is known."""

    name: str
    pc: bool
    side: str = ""
    hp: int | None = None


class Moment(Struct, frozen=True):
    entry: Entry
    taken_back: bool
    number: int | None = None
    """The players get none, since a gap would betray something hidden."""


class Source(Struct, frozen=True):
    title: str
    players: bool
    members: dict[str, Member]
    """Those who are there at the end, by id."""
    moments: list[Moment]
    arrival: str
    """The kind of remark before which a combatant was not there."""


def whole_source(session: Session) -> Source:
    members = {id: Member(c.name, c.pc, c.side, c.hp_now) for id, c in session.fight.combatants.items()}
    gone = taken_back(session.history)
    moments = [Moment(entry, number in gone, number) for number, entry in standing_entries(session.history).items()]
    return Source(session.title, False, members, moments, "joined")


def players_source(session: Session) -> Source:
    view = public(session)
    members = {c.id: Member(c.name, c.pc, c.side, c.figures[0] if c.figures else None) for c in view.order}
    gone = set(view.taken_back)
    moments = [Moment(entry, index in gone) for index, entry in enumerate(view.log)]
    return Source(view.title, True, members, moments, "revealed")
