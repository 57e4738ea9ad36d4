"""What the players may know. `public` alone decides it: their view and their replay are made from its result."""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from tracker.engine import turns
from tracker.engine.events import Entry, Event, Remark, Role, Rolled, remark
from tracker.engine.letters import split_letter
from tracker.engine.message import Message, say
from tracker.engine.session import Session
from tracker.engine.squares import Square
from tracker.engine.state import AnyCombatant, AnyFight
from tracker.engine.trials import Verdict
from tracker.engine.words import fold

SOMEONE = ""
"""The id that a hidden attacker has in the public log."""

# What is let through is listed, so a new kind of remark stays secret until it is added here.
_OF_ANYONE_SEEN = {"gained", "lost", "expired", "holds", "empty-handed", "broke", "moved", "left", "by", "on"}
_OF_PLAYERS = {"hp", "points"}
_OF_THE_ACTION = {"using", "with"}
_ALWAYS = {"round", "dealt", "helpless"}
_ARRIVALS = {"joined", "revealed"}

_SILENT = {"end", "note", "roll", "rule", "renumber"}
_PAPERWORK = {"set", "add", "remove"}
"""The players see what came of these, and not that the GM did them."""
_SILENT_UNLESS_SEEN = _PAPERWORK | {"mark", "unmark", "reverse", "spend", "give"}


class Seen(Struct, frozen=True):
    """A combatant as the players see it. It has no number, since a gap would betray a hidden one."""

    name: str
    side: str
    pc: bool
    conditions: tuple[str, ...]
    hurt: bool
    down: bool
    active: bool
    at: Square | None
    facing: str
    figures: tuple[int, int, int] | None
    """HP, its maximum and super points, for a player character."""
    id: str = ""
    """What this view's log calls it. Its real id is secret, since that keeps the name it had before a disguise."""


class View(Struct, frozen=True):
    title: str
    phase: str
    round: int
    order: list[Seen]
    gm_turn: bool
    next: str | None
    log: list[Entry]
    taken_back: tuple[int, ...] = ()
    """The indexes in `log` of the entries that have been reversed."""


class _Aliases(dict[str, str]):
    """Ids that tell nothing but the order in which the view mentions their owners."""

    def __missing__(self, id: str) -> str:
        alias = self[id] = f"@{len(self)}"
        return alias


def public(session: Session, last: int | None = None) -> View:
    """With `last`, the log has only that many of its latest entries."""
    rules, fight, aliases = session.rules, session.fight, _Aliases()
    hidden = {id for id, combatant in fight.combatants.items() if combatant.hidden}
    listed = (id for id in fight.order or turns.ordinary_order(rules, fight) if id not in hidden)
    order = [_seen(session, fight.combatants[id], aliases[id]) for id in listed]
    upcoming = next((id for id in turns.upcoming(rules, fight) if id not in hidden), None)
    log = [(n, _aliased(entry, aliases)) for n, entry in islice(_log_backwards(session, hidden), last or None)][::-1]
    gone = taken_back(session.history)
    return View(
        title=session.title,
        phase=fight.phase.value,
        round=fight.round,
        order=order,
        gm_turn=fight.active in hidden,
        next=fight.combatants[upcoming].name if upcoming else None,
        log=[entry for _, entry in log],
        taken_back=tuple(index for index, (n, entry) in enumerate(log) if n in gone and entry.verb != "end"),
    )


def standing_entries(history: list[Entry]) -> dict[int, Entry]:
    """The history as it finally went, by number: an amended action stands in the place of the original."""
    return {entry.amends or number: entry for number, entry in enumerate(history, 1)}


def taken_back(history: list[Entry]) -> set[int]:
    """The numbers of the entries that have been reversed, by a reversal that still stands."""
    numbers: set[int] = set()
    for number in range(len(history), 0, -1):
        if history[number - 1].reverses and number not in numbers:
            numbers.add(history[number - 1].reverses)
    return numbers


def _seen(session: Session, c: AnyCombatant, alias: str) -> Seen:
    return Seen(
        name=c.name,
        side=c.side,
        pc=c.pc,
        conditions=tuple(session.rules.conditions_of(session.fight, c)),
        hurt=c.hp_now < c.hp,
        down=c.incapacitated,
        active=c.id == session.fight.active,
        at=c.at,
        facing=c.facing,
        figures=(c.hp_now, c.hp, session.rules.points(c)) if c.pc else None,
        id=alias,
    )


def _log_backwards(session: Session, hidden_now: set[str]) -> Iterator[tuple[int, Entry]]:
    """Whoever is hidden now, or was on being removed, is kept out of the whole log, even from before they hid."""
    history, standing, hidden = session.history, standing_entries(session.history), set(hidden_now)
    for number in range(len(history), 0, -1):
        given = history[number - 1]
        hidden |= {c.who for c in given.changes if not c.field and c.who in given.cast and given.cast[c.who].hidden}
        if (entry := standing.get(number)) and (told := _Censor(session, entry, hidden).entry()):
            yield number, told
        if given.verb == "add":
            hidden -= set(given.targets)  # Before this, the id was free or someone else's.


class _Censor:
    """What the players may know of one entry."""

    def __init__(self, session: Session, whole: Entry, hidden: set[str]) -> None:
        self.session, self.whole = session, whole
        self.remarks = [event for event in whole.events if isinstance(event, Remark)]
        self.seen = {id: role for id, role in whole.cast.items() if not role.hidden and id not in hidden}
        self.targets = tuple(id for id in whole.targets if id in self.seen)
        self.unseen_actor = whole.actor is not None and whole.actor not in self.seen
        self.arriving = {r.who for r in self.remarks if r.kind in _ARRIVALS}

    def entry(self) -> Entry | None:
        whole = self.whole
        events = [told for event in whole.events for told in self.event(event)]
        if not self.in_plain_sight(events):
            return self.unattributed(self.passing())
        if whole.verb in _PAPERWORK:
            return self.unattributed([e for e in events if isinstance(e, Remark) and e.kind != "lost"])
        action = self.session.rules.actions.get(whole.verb)
        verb = "attack" if self.unseen_actor and action and action.damaging else whole.verb  # A bash tells of a shield.
        actor = SOMEONE if self.unseen_actor else whole.actor
        cast = self.cast(events, whole.actor, *self.targets)
        return Entry(verb, whole.round, actor, self.targets, events=tuple(events), cast=cast)

    def in_plain_sight(self, events: list[Event]) -> bool:
        """Whether the command itself shows. What someone hidden does shows only when it is felt."""
        aimed_at = [*self.whole.targets, *(r.who for r in self.remarks if r.kind == "on")]
        if self.whole.verb in _SILENT or (aimed_at and self.seen.keys().isdisjoint(aimed_at)):
            return False
        passing = self.passing()
        felt = [event for event in events if event not in passing]
        if self.unseen_actor:
            return any(aimed_at if isinstance(event, Rolled) else event.kind != "on" for event in felt)
        return bool(felt) or self.whole.verb not in _SILENT_UNLESS_SEEN

    def passing(self) -> list[Event]:
        """What anyone could see as the turn moved on."""
        kinds = ("expired", "gained") if any(r.kind == "round" for r in self.remarks) else ("expired",)
        return [r for r in self.remarks if r.kind == "round" or (r.kind in kinds and r.who in self.seen)]

    def unattributed(self, events: list[Event]) -> Entry | None:
        """An entry that is worded as its effects alone, as the end of a turn is."""
        return Entry("end", self.whole.round, events=tuple(events), cast=self.cast(events)) if events else None

    def cast(self, events: list[Event], *more: str | None) -> dict[str, Role]:
        named = (*more, *(event.who for event in events if isinstance(event, Remark)))
        return {id: self.seen[id] for id in named if id in self.seen}

    def event(self, event: Event) -> Iterator[Event]:
        if isinstance(event, Rolled):
            yield from self.outcome(event)
        elif event.who is None:
            if event.kind in _ALWAYS or (event.kind in _OF_THE_ACTION and self.means_show(event)):
                yield event
        elif event.who in self.seen:
            yield from self.effect(event, event.who)

    def outcome(self, rolled: Rolled) -> Iterator[Rolled]:
        """The outcome alone: any total would show what a foe's sheet adds to it."""
        word, actor = rolled.verdict.word, self.whole.actor
        # With several targets it would not say whose roll it was, and their conditions tell the same.
        if word and len(self.targets) < 2 and any(t.who in self.seen or t.who == actor for t in rolled.throws):
            yield Rolled(rolled.name, (), Verdict(word, rolled.verdict.score if word == "damage" else None))

    def means_show(self, means: Remark) -> bool:
        """Whether the weapon or the manner of an action shows. A foe's does not if it holds a figure."""
        role = self.seen.get(self.whole.actor or "")
        figures = any(isinstance(value, Message) and value.args for value in means.args.values())
        return not self.unseen_actor and (not figures or (role is not None and role.pc))

    def effect(self, effect: Remark, who: str) -> Iterator[Remark]:
        if who in self.arriving:
            # Whatever else changed as it came into view would tell of the time before.
            if effect.kind in _ARRIVALS:
                yield Remark("revealed", who)
        elif effect.kind in _OF_ANYONE_SEEN or (effect.kind in _OF_PLAYERS and self.seen[who].pc):
            yield effect
        elif effect.kind == "hp" and self.hp_shows(who):
            # How much a foe was healed by could tell how far it was from its maximum, and so could taking that back.
            if hp_lost(effect) < 0:
                yield Remark("healed", who)
            elif not self.whole.reverses:
                yield remark("hurt", who, n=hp_lost(effect))

    def hp_shows(self, foe: str) -> bool:
        """Whether a change of a foe's HP, or the one that it takes back, happened where the players could see it."""
        cause = self.session.history[self.whole.reverses - 1] if self.whole.reverses else self.whole
        return cause.verb not in (*_PAPERWORK, "reverse") and foe in cause.cast and not cause.cast[foe].hidden


def _aliased(entry: Entry, aliases: _Aliases) -> Entry:
    return replace(
        entry,
        cast={aliases[id]: role for id, role in entry.cast.items()},
        actor=entry.actor and aliases[entry.actor],
        targets=tuple(aliases[id] for id in entry.targets),
        events=tuple(replace(e, who=aliases[e.who]) if isinstance(e, Remark) and e.who else e for e in entry.events),
    )


def hp_lost(event: Remark) -> int:
    """What an `hp` or a `hurt` remark cost its subject. Healing is negative."""
    before, after = event.args.get("before", event.args.get("n")), event.args.get("after", 0)
    return before - after if isinstance(before, int) and isinstance(after, int) else 0


def giveaways(fight: AnyFight) -> list[Message]:
    """A warning for each visible copy whose letter tells the players that there is another."""
    hidden = [split_letter(c.name) for c in fight.combatants.values() if c.hidden]
    visible = [(c.name, *split_letter(c.name)) for c in fight.combatants.values() if not c.hidden] if hidden else []
    warnings = []
    for base in dict.fromkeys(fold(base) for base, _ in hidden):
        copies = [(position, name) for name, other, position in visible if fold(other) == base]
        first_hidden = min(position or 1 for other, position in hidden if fold(other) == base)
        position, name = max(copies, default=(0, ""))
        if position > first_hidden or (position and len(copies) == 1):
            warnings.append(say("warning.letter", name=name))
    return warnings
