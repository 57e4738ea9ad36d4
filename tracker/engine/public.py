"""What the players may know. `public` alone decides it: their view and their replay are made from its result."""

from collections.abc import Iterator

from msgspec import Struct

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

_OF_ANYONE_SEEN = {
    "gained",
    "lost",
    "holds",
    "empty-handed",
    "moved",
    "left",
    "revealed",
    "broke",
    "expired",
    "by",
    "on",
}
_OF_PLAYERS = {"hp", "points"}
_OF_THE_ACTION = {"using", "with"}
_ALWAYS = {"round", "dealt", "helpless"}
_SILENT_VERBS = {"note", "roll", "rule", "renumber"}
_SILENT_UNLESS_SEEN = {"set", "add", "remove", "mark", "unmark", "reverse", "spend", "give"}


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


class View(Struct, frozen=True):
    title: str
    phase: str
    round: int
    order: list[Seen]
    gm_turn: bool
    next: str | None
    log: list[Entry]


def public(session: Session, last: int | None = None) -> View:
    """With `last`, the log is made from only that many of the latest entries."""
    rules, fight = session.rules, session.fight
    hidden = {id for id, combatant in fight.combatants.items() if combatant.hidden}
    order = [fight.combatants[id] for id in fight.order or turns.ordinary_order(rules, fight) if id not in hidden]
    upcoming = next((id for id in turns.upcoming(rules, fight) if id not in hidden), None)
    entries = standing_entries(session.history)
    log = (_entry(entry, hidden) for entry in (entries[-last:] if last else entries))
    return View(
        title=session.title,
        phase=fight.phase.value,
        round=fight.round,
        order=[_seen(session, combatant) for combatant in order],
        gm_turn=fight.active in hidden,
        next=fight.combatants[upcoming].name if upcoming else None,
        log=[entry for entry in log if entry],
    )


def standing_entries(history: list[Entry]) -> list[Entry]:
    """The history as it finally went: an amended action stands in the place of the original."""
    latest = {entry.amends: entry for entry in history if entry.amends}
    return [latest.get(number, entry) for number, entry in enumerate(history, 1) if not entry.amends]


def _seen(session: Session, c: AnyCombatant) -> Seen:
    conditions = tuple(session.rules.conditions_of(session.fight, c))
    figures = (c.hp_now, c.hp, session.rules.points(c)) if c.pc else None
    active = c.id == session.fight.active
    return Seen(c.name, c.side, c.pc, conditions, c.hp_now < c.hp, c.incapacitated, active, c.at, c.facing, figures)


def _entry(entry: Entry, hidden_now: set[str]) -> Entry | None:
    """What is let through is listed; anything new stays secret until it is."""
    seen = {id: role for id, role in entry.cast.items() if not role.hidden and id not in hidden_now}
    targets = tuple(id for id in entry.targets if id in seen)
    unseen_actor = entry.actor is not None and entry.actor not in seen
    touched = targets or any(isinstance(e, Remark) and e.kind == "hp" and e.who in seen for e in entry.events)
    if entry.verb in _SILENT_VERBS or ((unseen_actor or entry.targets) and not touched) or entry.verb == "end":
        # Nothing of the command itself shows, but the turn may have moved on in plain sight.
        remarks = [e for e in entry.events if isinstance(e, Remark) and e.kind in ("round", "expired", "gained")]
        moved_on = tuple(e for e in remarks if e.who is None or (e.who in seen and entry.verb == "end"))
        return Entry("end", entry.round, events=moved_on, cast=_only_named(seen, moved_on)) if moved_on else None
    events = tuple(event for each in entry.events for event in _event(each, entry, seen, unseen_actor))
    if not events and entry.verb in _SILENT_UNLESS_SEEN:
        return None
    actor = SOMEONE if unseen_actor else entry.actor
    cast = _only_named(seen, events, entry.actor, *targets)
    return Entry(entry.verb, entry.round, actor, targets, events=events, cast=cast)


def _only_named(seen: dict[str, Role], events: tuple[Event, ...], *more: str | None) -> dict[str, Role]:
    named = {*more, *(event.who for event in events if isinstance(event, Remark))}
    return {id: role for id, role in seen.items() if id in named}


def _event(event: Event, entry: Entry, seen: dict[str, Role], unseen_actor: bool) -> Iterator[Event]:
    if isinstance(event, Rolled):
        # The outcome alone: any total would show what a foe's sheet adds to it.
        verdict, rollers = event.verdict, {throw.who for throw in event.throws}
        if verdict.word and rollers & {*seen, entry.actor}:
            yield Rolled(event.name, (), Verdict(verdict.word, verdict.score if verdict.word == "damage" else None))
        return
    role = seen.get(event.who or "")
    if event.who is None:
        if event.kind in _ALWAYS or (event.kind in _OF_THE_ACTION and not unseen_actor):
            yield event
    elif role is None:
        return
    elif event.kind in _OF_ANYONE_SEEN or (event.kind in _OF_PLAYERS and role.pc):
        yield event
    elif event.kind == "joined":
        yield Remark("revealed", event.who)
    elif event.kind == "hp" and entry.verb != "set":
        # How much a foe was healed by could tell how far it was from its maximum.
        lost = hp_lost(event)
        yield remark("hurt", event.who, n=lost) if lost > 0 else Remark("healed", event.who)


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
