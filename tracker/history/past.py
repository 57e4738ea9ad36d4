"""Reading the history backwards, with amendments applied and with the combatants present at each entry."""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from tracker.engine.events import Change, Entry, Remark
from tracker.engine.message import Refusal
from tracker.engine.state import FOES, PARTY
from tracker.history.changes import TITLE
from tracker.history.session import Session


class Member(Struct, frozen=True):
    """What a log needs of a combatant. The fields and their defaults are those of a stored sheet."""

    key: str
    """Unique over the whole history. An id is not, because it can be reused after a removal."""
    name: str
    pc: bool = False
    side: str = FOES
    hidden: bool = False
    hp_now: int | None = 0
    """None where the reader may not know it."""
    offstage: bool = False

    @property
    def unseen(self) -> bool:
        return self.hidden or self.offstage

    @property
    def of_party(self) -> bool:
        return self.pc or self.side == PARTY


Members = dict[str, Member]
"""By id."""


class PastEntry(Struct, frozen=True):
    """One entry. An amended action stands in the place of the original."""

    number: int
    entry: Entry
    changes: tuple[Change, ...]
    """The original's, and then those of each amendment."""
    taken_back: bool
    """Whether it has been reversed by an entry that has not itself been reversed."""
    before: Members
    after: Members

    @property
    def left(self) -> list[Member]:
        if self.before is self.after:
            return []
        return [m for id, m in self.before.items() if id not in self.after or self.after[id].key != m.key]

    @property
    def members(self) -> Members:
        """The combatants in the entry, as they were after it. For `start` and `finish`, that is everyone."""
        if self.entry.verb in ("start", "finish"):
            return self.after
        return {id: member for id in self.entry.cast if (member := self.after.get(id) or self.before.get(id))}


def in_fight(entry: Entry) -> bool:
    return bool(entry.round) or entry.verb == "start"


def is_next(entry: Entry) -> bool:
    """Whether it brought in the next fight. The verb alone does not say, since a ruleset may have a `next` too."""
    return any(isinstance(event, Remark) and event.kind == "next-fight" for event in entry.events[:1])


def title_before(entry: Entry, title: str) -> str:
    """The session's title before an entry, given its title after."""
    return next((str(c.before) for c in entry.changes if not c.who and c.field == TITLE), title)


def present(session: Session) -> Members:
    everyone = session.fight.combatants.items()
    return {id: Member(f"0:{id}", c.name, c.pc, c.side, c.hidden, c.hp_now, c.offstage) for id, c in everyone}


def entries_backwards(session: Session) -> Iterator[PastEntry]:
    """Latest first. No entry is read before it is asked for."""
    history, after = session.history, present(session)
    amendments: dict[int, list[Entry]] = {}
    reversed_numbers: set[int] = set()
    brought_back: dict[int, Members] = {}
    for number in range(len(history), 0, -1):
        entry = history[number - 1]
        if entry.amends:
            amendments.setdefault(entry.amends, []).insert(0, entry)
            continue
        versions = [entry, *amendments.pop(number, ())]
        changes = tuple(change for version in versions for change in version.changes)
        before = _before(number, changes, after, brought_back.pop(number, {}))
        if entry.reverses:
            brought_back.setdefault(entry.reverses, {}).update({id: after[id] for id in after.keys() - before.keys()})
            if number not in reversed_numbers:
                reversed_numbers.add(entry.reverses)
        yield PastEntry(number, versions[-1], changes, number in reversed_numbers, before, after)
        after = before


def _before(number: int, changes: tuple[Change, ...], after: Members, brought_back: Members) -> Members:
    relevant = [c for c in changes if c.who and (not c.field or c.field in Member.__struct_fields__)]
    if not relevant:
        return after
    members = after.copy()
    for change in reversed(relevant):
        id = change.who
        if change.field:
            if id in members:
                members[id] = _member(asdict(members[id]) | {change.field: change.before}, members[id].key)
        elif change.before is None:
            members.pop(id, None)
        else:
            same = members.get(id) or brought_back.get(id)
            members[id] = _member(change.before, same.key if same else f"{number}:{id}")
    return members


def _member(sheet: Any, key: str) -> Member:
    try:
        return msgspec.convert(sheet | {"key": key}, Member)
    except (TypeError, msgspec.ValidationError):
        raise Refusal("history-unfit") from None
