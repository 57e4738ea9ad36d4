"""The figures of each fight: who was in it, their HP over time, and the damage that they dealt and took."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from tracker.engine.events import Entry, Remark
from tracker.engine.public import hp_lost
from tracker.engine.state import FOES
from tracker.files.replay.sources import Member, Moment, Source

Point = tuple[float, int]
"""Rounds gone by, and HP."""

_CORRECTIONS = ("set", "end", "reverse")
"""These may move HP, but not by damage. In the public log, the GM's edit of a sheet is an `end`."""


class Record(Struct):
    """One combatant's fight."""

    member: Member
    hp: list[Point] = []
    """Empty where HP is not known."""
    dealt: int = 0
    taken: int = 0
    friend: bool = False
    """Whether it is on a player character's side."""


class Figures(Struct, frozen=True):
    rounds: int
    records: list[Record]
    """Player characters first, then their friends, then by side and name."""
    unclaimed: dict[str | None, int]
    """Damage that none of them dealt: the GM's under None, and that of `SOMEONE`."""


def in_fight(entry: Entry) -> bool:
    return bool(entry.round) or entry.verb == "start"


def figures(source: Source, chapters: Sequence[Sequence[Moment]]) -> list[Figures]:
    """For each chapter, which holds at most one fight. Only the last state is known, so this works back from it."""
    rewind = _Rewind(source)
    return [rewind.chapter(chapter) for chapter in reversed(chapters)][::-1]


def _remarks(entry: Entry) -> Iterator[tuple[str, Remark]]:
    return ((e.who, e) for e in entry.events if isinstance(e, Remark) and e.who and e.who in entry.cast)


def _rounds(fought: Sequence[Moment]) -> int:
    if not fought:
        return 0
    last = fought[-1].entry
    return last.round + any(isinstance(event, Remark) and event.kind == "round" for event in last.events)


def _leaver(entry: Entry, id: str) -> Member:
    """Someone who is gone by the end. A removal stores the sheet, less its defaults; the public log does not."""
    role = entry.cast[id]
    for change in entry.changes:
        if change.who == id and not change.field and isinstance(sheet := change.before, dict):
            hp = sheet.get("hp_now", 0)
            return Member(role.name, role.pc, str(sheet.get("side", FOES)), hp if isinstance(hp, int) else None)
    return Member(role.name, role.pc)


class _Rewind:
    def __init__(self, source: Source) -> None:
        self.arrival = source.arrival
        self.here = dict(source.members)
        self.records: dict[str, Record] = {}

    def chapter(self, moments: Sequence[Moment]) -> Figures:
        fought = [moment for moment in moments if in_fight(moment.entry)]
        before = moments.index(fought[0]) if fought else 0
        for moment in reversed(moments[before + len(fought) :]):
            self.step_back(moment.entry)

        rounds, self.records = _rounds(fought), {}
        if fought:
            self.note_everyone(rounds)
            for moment, time in zip(reversed(fought), reversed(self.times(fought)), strict=True):
                self.step_back(moment.entry, time)
            self.note_everyone(0)
        unclaimed = self.count_damage(fought)
        records = list(self.records.values())
        friendly = {record.member.side for record in records if record.member.pc} - {""}
        for record in records:
            record.hp.reverse()
            record.friend = record.member.pc or record.member.side in friendly
        records.sort(key=lambda r: (not r.member.pc, not r.friend, r.member.side, r.member.name))

        for moment in reversed(moments[:before]):
            self.step_back(moment.entry)
        return Figures(rounds, records, unclaimed)

    def times(self, fought: Sequence[Moment]) -> list[float]:
        """When each happened. Those that the chart shows are spread evenly over their round."""
        charted = [any(r.kind in ("hp", "left", self.arrival) for _, r in _remarks(m.entry)) for m in fought]
        total = Counter(moment.entry.round for moment, shown in zip(fought, charted, strict=True) if shown)
        so_far, times = Counter[int](), []
        for moment, shown in zip(fought, charted, strict=True):
            round = moment.entry.round
            so_far[round] += shown
            times.append(max(0, round - 1 + so_far[round] / (total[round] + 1)))
        return times

    def step_back(self, entry: Entry, time: float | None = None) -> None:
        for id, role in entry.cast.items():
            if id not in self.here:
                self.here[id] = _leaver(entry, id)
                self.note(id, time)
            self.here[id] = replace(self.here[id], name=role.name)
        for id, remark in _remarks(entry):
            before, after = remark.args.get("before"), remark.args.get("after")
            if remark.kind == "hp" and id in self.here and isinstance(before, int) and isinstance(after, int):
                for hp in (after, before):
                    self.here[id] = replace(self.here[id], hp=hp)
                    self.note(id, time)
            elif remark.kind == self.arrival and id in self.here:
                self.note(id, time)
                del self.here[id]

    def note(self, id: str, time: float | None) -> None:
        if time is not None:
            member = self.here[id]
            record = self.records.setdefault(id, Record(member))
            if member.hp is not None:
                record.hp.append((time, member.hp))

    def note_everyone(self, time: float) -> None:
        for id in self.here:
            self.note(id, time)

    def count_damage(self, fought: Sequence[Moment]) -> dict[str | None, int]:
        unclaimed = Counter[str | None]()
        for entry in (m.entry for m in fought if not m.taken_back and m.entry.verb not in _CORRECTIONS):
            for id, remark in _remarks(entry):
                if remark.kind in ("hp", "hurt") and (lost := hp_lost(remark)) > 0:
                    self.records[id].taken += lost
                    if entry.actor is not None and entry.actor in self.records:
                        self.records[entry.actor].dealt += lost
                    else:
                        unclaimed[entry.actor] += lost
        return dict(unclaimed)
