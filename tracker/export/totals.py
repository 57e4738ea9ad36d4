"""The figures of each fight: who was in it, their HP over time, and the damage that they dealt and took."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from tracker.engine.events import Remark
from tracker.export.sources import Moment, Source
from tracker.history.changes import hp_lost
from tracker.history.past import Member, in_fight

Point = tuple[float, int]
"""A point on a chart: the time in rounds, and the HP."""

_CORRECTIONS = ("set", "end", "reverse")
"""HP that these verbs change is not counted as damage. `end` is here because the public log shows edits as `end`."""


class CombatantTotals(Struct):
    """One combatant's totals for one fight."""

    member: Member
    """As they were when last seen in it."""
    hp: list[Point] = []
    """Empty where HP is not known."""
    dealt: int = 0
    taken: int = 0
    friend: bool = False
    """Whether it is on a player character's side."""


class FightTotals(Struct, frozen=True):
    rounds: int
    combatants: list[CombatantTotals]
    """Player characters first, then their friends, then by side and name."""
    unclaimed: dict[str | None, int]
    """Damage that no listed combatant dealt. The GM's is under None, and hidden attackers' under `SOMEONE`."""


def fight_totals(source: Source, chapter: Sequence[Moment]) -> FightTotals:
    """The totals of the fight in this chapter. They are empty if it has no fight."""
    fought = [moment for moment in chapter if in_fight(moment.entry)]
    if not fought:
        return FightTotals(0, [], {})
    rounds, builder = _rounds(fought), _TotalsBuilder(source.arrival)
    for moment, time in zip(fought, _times(fought, source.arrival), strict=True):
        builder.follow(moment, time)
    at_the_end = fought[-1].members if fought[-1].entry.verb == "finish" else source.members
    builder.add_points(at_the_end.values(), rounds)

    combatants = list(builder.combatants.values())
    friendly = {totals.member.side for totals in combatants if totals.member.pc}
    for totals in combatants:
        totals.friend = totals.member.side in friendly
    combatants.sort(key=lambda c: (not c.member.pc, not c.friend, c.member.side, c.member.name))
    return FightTotals(rounds, combatants, {id: n for id, n in builder.unclaimed.items() if n > 0})


def _remarks(moment: Moment) -> Iterator[tuple[Member, Remark]]:
    remarks = (event for event in moment.entry.events if isinstance(event, Remark))
    return ((moment.members[r.who], r) for r in remarks if r.who in moment.members)


def _rounds(fought: Sequence[Moment]) -> int:
    last = fought[-1].entry
    return last.round + any(isinstance(event, Remark) and event.kind == "round" for event in last.events)


def _times(fought: Sequence[Moment], arrival: str) -> list[float]:
    """The time of each moment, in rounds. Those that the chart shows are spread evenly over their round."""
    charted = [any(r.kind in ("hp", "left", "entered", arrival) for _, r in _remarks(moment)) for moment in fought]
    total = Counter(moment.entry.round for moment, shown in zip(fought, charted, strict=True) if shown)
    so_far, times = Counter[int](), []
    for moment, shown in zip(fought, charted, strict=True):
        round = moment.entry.round
        so_far[round] += shown
        times.append(max(0, round - 1 + so_far[round] / (total[round] + 1)))
    return times


class _TotalsBuilder:
    def __init__(self, arrival: str) -> None:
        self.arrival = arrival
        self.combatants: dict[str, CombatantTotals] = {}
        self.unclaimed = Counter[str | None]()

    def totals_of(self, member: Member) -> CombatantTotals:
        totals = self.combatants.setdefault(member.key, CombatantTotals(member))
        totals.member = member
        return totals

    def add_points(self, members: Iterable[Member], time: float) -> None:
        for member in members:
            totals = self.totals_of(member)
            if member.hp_now is not None:
                totals.hp.append((time, member.hp_now))

    def follow(self, moment: Moment, time: float) -> None:
        if moment.entry.verb == "start":
            self.add_points(moment.members.values(), 0)
        for member, remark in _remarks(moment):
            if remark.kind in (self.arrival, "left", "entered"):
                self.add_points([member], time)
            elif remark.kind in ("hp", "hurt"):
                steps = (remark.args.get("before"), remark.args.get("after"))
                self.totals_of(member).hp += [(time, hp) for hp in steps if isinstance(hp, int)]
                self.count_damage(moment, member, hp_lost(remark))
            elif remark.kind == "member-dealt" and not moment.taken_back:
                self.totals_of(member).dealt += hp_lost(remark)
                self.unclaimed[None] -= hp_lost(remark)

    def count_damage(self, moment: Moment, victim: Member, lost: int) -> None:
        ticked = any(r.kind == "ticked" and who.key == victim.key for who, r in _remarks(moment))
        if lost <= 0 or moment.taken_back or (moment.entry.verb in _CORRECTIONS and not ticked):
            return
        self.totals_of(victim).taken += lost
        if ticked or any(r.kind == "member-dealt" for _, r in _remarks(moment)):
            self.unclaimed[None] += lost  # An effect's is the GM's. Each member of a volley claims its own from this.
        elif actor := moment.members.get(moment.entry.actor or ""):
            self.totals_of(actor).dealt += lost
        else:
            self.unclaimed[moment.entry.actor] += lost
