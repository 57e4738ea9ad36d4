"""Whom the players can see at each point of the history, and under what name.

In a fight they see everyone who is neither hidden nor offstage. Between fights they see the party, and the foes as
the last fight left them. Other changes to foes between fights are the GM's preparation, and stay secret.
"""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tracker.engine.events import Change, Entry
from tracker.engine.message import Refusal
from tracker.engine.state import AnyCombatant, Phase
from tracker.history.changes import plain
from tracker.history.past import Member, Members, PastEntry, entries_backwards, in_fight, is_next, present, title_before
from tracker.history.session import Session

SHEET_EDITS = {"set", "add", "remove", "enter", "update"}
"""The players see the effects of these commands, but not the commands themselves."""


class Sighting(Struct, frozen=True):
    past: PastEntry
    seen: Members
    """Those of the entry's members whom the players saw, as the players know them."""
    newcomers: tuple[str, ...] = ()
    """Who came into view by joining the party."""


class _BetweenFights:
    """The entries from a `finish`, or from the beginning, to the next `start`, or to the present."""

    def __init__(self, session: Session, entries: list[PastEntry], at_finish: Members) -> None:
        """The entries come latest first."""
        self.session, self.entries = session, entries
        self.at_finish = {member.key: member for member in at_finish.values()}
        self.at_end = {member.key: member for past in reversed(entries) for member in past.left}
        self.at_end |= {member.key: member for member in (entries[0].after if entries else at_finish).values()}
        nexts = (past for past in entries if is_next(past.entry))
        self.brought = {p.after[id].key: p.number for p in nexts for id in p.entry.targets if id in p.after}
        """Those whom `next` brought in or back, with its number. Even a friend is a secret until the fight starts."""

    def of_party(self, member: Member) -> bool:
        """Someone who is a foe by the end counts as a foe throughout, even if the GM first added them to the party."""
        return member.of_party and self.at_end[member.key].of_party

    def was_fought(self, member: Member) -> bool:
        return member.key in self.at_finish and not self.at_finish[member.key].unseen

    def shows(self, past: PastEntry, member: Member) -> bool:
        if member.key in self.brought and past.number >= self.brought[member.key]:
            return False
        if self.of_party(member):
            return True
        # Stop showing a player character who is made a foe, or their visible HP would follow the secret new sheet.
        return self.was_fought(member) and member.pc == self.at_finish[member.key].pc and self.is_open(past.entry)

    def is_open(self, entry: Entry) -> bool:
        """Whether the players see this command between fights. A `reverse` is seen if what it takes back was seen."""
        while entry.reverses:
            entry = self.session.history[entry.reverses - 1]
        action = self.session.rules.actions.get(entry.verb)
        return bool(action and action.seen_between_fights) or (in_fight(entry) and entry.verb not in SHEET_EDITS)

    def newcomers(self, past: PastEntry) -> tuple[str, ...]:
        was_foe = (id for id in past.members if id in past.before and not past.before[id].of_party)
        return tuple(id for id in was_foe if not self.was_fought(past.before[id]))


class _LastKnown:
    """Each combatant as the players last knew them. That name is also used in all earlier entries of their log."""

    def __init__(self) -> None:
        self.last: dict[str, Member] = {}
        self.concealed: set[str] = set()
        """Those who are hidden now, or were when removed. They are left out even of entries from before they hid."""

    def note(self, members: Iterable[Member]) -> None:
        for member in members:
            if member.offstage and not member.hidden:
                continue  # They are known as they were when they left, which an earlier entry will tell.
            if self.last.setdefault(member.key, member) is member and member.hidden:
                self.concealed.add(member.key)

    def enter(self, period: _BetweenFights, fought_next: set[str]) -> None:
        """Go back past a time between fights.

        A foe's new name is forgotten here, since using it in the earlier fight would reveal a disguise.
        """
        self.note(period.at_end.values())
        for key, end in period.at_end.items():
            then = period.at_finish.get(key)
            unchanged = then is not None and (then.name, then.pc) == (end.name, end.pc)
            if not end.of_party and not (unchanged and key in fought_next):
                self.last.pop(key, None)
        for key in period.brought.keys() & period.at_finish.keys():  # One who returns hidden stays in the old log.
            self.concealed.discard(key)
            self.last.pop(key, None)
        self.note(period.at_finish.values())

    def seen(self, past: PastEntry, members: Members) -> Members:
        """Someone who leaves the stage is seen to leave."""
        shown = {id: past.before.get(id, m) if m.offstage else m for id, m in members.items() if not m.hidden}
        return {id: self._known(m) for id, m in shown.items() if not m.unseen and m.key not in self.concealed}

    def _known(self, member: Member) -> Member:
        last = self.last.setdefault(member.key, member)
        pc = member.pc and last.pc
        return replace(member, name=last.name, pc=pc, hp_now=member.hp_now if pc else None)


def sightings(session: Session) -> Iterator[Sighting]:
    """Each entry with whom the players saw, latest first.

    Entries are read only as needed, but all those between two fights are read together.
    """
    known, entries, fought_next = _LastKnown(), entries_backwards(session), set[str]()
    known.note(present(session).values())
    while True:
        between, past = _back_to_a_fight(entries)
        if between or (past and past.entry.verb == "finish"):
            period = _BetweenFights(session, between, past.after if past else {})
            known.enter(period, fought_next)
            for each in between:
                seen = known.seen(each, {id: m for id, m in each.members.items() if period.shows(each, m)})
                yield Sighting(each, seen, tuple(id for id in period.newcomers(each) if id in seen))
        if past is None:
            return
        known.note(past.left)
        yield Sighting(past, known.seen(past, past.members))
        if past.entry.verb == "start":
            fought_next = {member.key for member in past.after.values()}


def _back_to_a_fight(entries: Iterator[PastEntry]) -> tuple[list[PastEntry], PastEntry | None]:
    """Read backwards to the previous fight. Returns the entries passed over, and that fight's entry if there is one."""
    between: list[PastEntry] = []
    for past in entries:
        if in_fight(past.entry):
            return between, past
        between.append(past)
    return between, None


def in_view(session: Session) -> dict[str, AnyCombatant]:
    """Whom the players see now, by key, each with the sheet that their view is drawn from."""
    fight = session.fight
    between = takewhile(lambda entry: not in_fight(entry), reversed(session.history))
    brought = _brought(session) if fight.phase is not Phase.FIGHT and any(map(is_next, between)) else set()
    shown = {
        member.key: fight.combatants[id]
        for id, member in present(session).items()
        if not member.unseen and member.key not in brought and (member.of_party or fight.phase is Phase.FIGHT)
    }
    return shown | _foes_as_left(session) if fight.phase is Phase.AFTERMATH else shown


def _brought(session: Session) -> set[str]:
    between, finish = _back_to_a_fight(entries_backwards(session))
    return set(_BetweenFights(session, between, finish.after if finish else {}).brought)


def known_title(session: Session) -> str:
    """The title without any that `next` has given since the last fight."""
    title = session.title
    if session.fight.phase is not Phase.FIGHT:
        for entry in takewhile(lambda entry: not in_fight(entry), reversed(session.history)):
            title = title_before(entry, title)
    return title


def _foes_as_left(session: Session) -> dict[str, AnyCombatant]:
    """The foes as the last fight left them, with only the changes that the players have seen since."""
    between, finish = _back_to_a_fight(entries_backwards(session))
    if finish is None:
        return {}
    period, sheets = _BetweenFights(session, between, finish.after), session.before(finish.number + 1).combatants
    foes = {}
    for id, member in finish.after.items():
        end = period.at_end[member.key]
        if not (member.unseen or end.unseen or end.of_party or member.key in period.brought):
            entries = (s for s in reversed(between) if id in s.after and s.after[id].key == member.key)
            changes = [c for s in entries if period.shows(s, s.after[id]) for c in s.changes if c.who == id]
            foes[member.key] = _changed(sheets[id], changes)
    return foes


def _changed(combatant: AnyCombatant, changes: list[Change]) -> AnyCombatant:
    if not changes:
        return combatant
    sheet = plain(combatant)
    try:
        for change in changes:
            sheet[change.field] = _marks(sheet.get("marks", {}), change) if change.field == "marks" else change.after
        return msgspec.convert(sheet, type(combatant))
    except (TypeError, AttributeError, msgspec.ValidationError):
        raise Refusal("history-unfit") from None


def _marks(shown: dict[str, int], change: Change) -> dict[str, Any]:
    """Apply only the marks that the change added or removed, since its full list includes secret ones."""
    kept = {mark: rounds for mark, rounds in shown.items() if mark in change.after or mark not in change.before}
    return kept | {mark: rounds for mark, rounds in change.after.items() if mark not in change.before}
