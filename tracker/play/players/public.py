"""What the players may know. `public` alone decides it: their view and their replay are made from its result."""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from tracker.engine import turns
from tracker.engine.events import Entry, Event, Remark
from tracker.engine.letters import split_letter
from tracker.engine.message import Message, say
from tracker.engine.sheets.counters import counter_values
from tracker.engine.squares import Square
from tracker.engine.state import PARTY, AnyCombatant, AnyFight
from tracker.engine.words import fold
from tracker.history.fights import fights_of
from tracker.history.past import Member, Members, in_fight
from tracker.history.session import Session
from tracker.play.players.censor import censored
from tracker.play.players.own_dice import with_own_dice
from tracker.play.players.sight import Sighting, in_view, known_title, sightings


class Seen(Struct, frozen=True):
    """A combatant as the players see it. It has no number, since a gap in the numbers would reveal a hidden one."""

    name: str
    side: str
    pc: bool
    conditions: tuple[str, ...]
    hurt: bool
    down: bool
    active: bool
    at: Square | None
    facing: str
    hp: tuple[int, int] | None
    """The current and the maximum, for a player character."""
    counters: dict[str, int]
    """A player character's."""
    id: str = ""
    """The alias that this view's log uses. The real id is secret, since it may hold the name from before a disguise."""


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
    members: tuple[Members, ...] = ()
    """For each entry of `log` that is in a fight, those whom it concerns."""
    fights: tuple[int, ...] = ()
    """In a replay, for each entry of `log`, the index of the fight to which it belongs."""
    titles: tuple[str, ...] = ()
    """In a replay, the title of each fight that has started."""


class _Aliases(dict[tuple[str, str], str]):
    """Public ids, numbered in the order of first mention so that they reveal nothing. A new name gets a new id."""

    def __missing__(self, key_and_name: tuple[str, str]) -> str:
        alias = self[key_and_name] = f"@{len(self)}"
        return alias

    def of(self, member: Member) -> str:
        return self[member.key, member.name]


def public(session: Session, last: int | None = None, *, replay: bool = False) -> View:
    """With `last`, the log has only that many of its latest entries, and the history is read no further back.

    For a `replay` it also has the player characters' own dice.
    """
    fight, aliases = session.fight, _Aliases()
    order = [_seen(session, c, aliases[key, c.name]) for key, c in _in_order(session)]
    upcoming = (fight.combatants[id] for id in turns.upcoming(session.rules, _without_secrets(fight)))
    shown = list(islice(_log_backwards(session, replay), last or None))
    log = [
        (_aliased(entry, sighting.seen, aliases), _members(entry, sighting, aliases), sighting.past.taken_back)
        for entry, sighting in shown
    ][::-1]
    fights = fights_of(session) if replay else None
    return View(
        title=known_title(session),
        phase=fight.phase.value,
        round=fight.round,
        order=order,
        gm_turn=fight.active is not None and fight.actor.hidden,
        next=next((c.name for c in upcoming if not (c.hidden or c.offstage)), None),
        log=[entry for entry, _, _ in log],
        taken_back=tuple(index for index, (entry, _, gone) in enumerate(log) if gone and entry.verb != "end"),
        members=tuple(members for _, members, _ in log),
        fights=tuple(fights.place_of(sighting.past.number) for _, sighting in reversed(shown)) if fights else (),
        titles=tuple(fights.titles) if fights else (),
    )


def _without_secrets(fight: AnyFight) -> AnyFight:
    """The fight without its secret effects, which could otherwise be guessed from who is shown as next."""
    effects = {name: effect for name, effect in fight.house.effects.items() if not effect.secret}
    return replace(fight, house=replace(fight.house, effects=effects))


def _in_order(session: Session) -> list[tuple[str, AnyCombatant]]:
    shown = in_view(session).items()
    if places := {id: place for place, id in enumerate(session.fight.order)}:
        return sorted(shown, key=lambda pair: places[pair[1].id])

    def precedence(c: AnyCombatant) -> tuple[float, ...]:
        # Break a tie by side before number: foes still have their numbers from the last fight, but allies may not.
        *rank, number = turns.precedence(session.rules, c)
        return *rank, c.side == PARTY, number

    return sorted(shown, key=lambda pair: precedence(pair[1]), reverse=True)


def _seen(session: Session, c: AnyCombatant, alias: str) -> Seen:
    secret = [name for name, effect in session.fight.house.effects.items() if effect.secret]
    return Seen(
        name=c.name,
        side=c.side,
        pc=c.pc,
        conditions=tuple(name for name in session.rules.conditions_of(session.fight, c) if name not in secret),
        hurt=c.hp_now < c.hp,
        down=c.incapacitated,
        active=c.id == session.fight.active,
        at=c.at,
        facing=c.facing,
        hp=(c.hp_now, c.hp) if c.pc else None,
        counters=counter_values(session.rules, c) if c.pc else {},
        id=alias,
    )


def _log_backwards(session: Session, own_dice: bool) -> Iterator[tuple[Entry, Sighting]]:
    for sighting in sightings(session):
        if entry := censored(session, sighting):
            yield with_own_dice(session, sighting, entry) if own_dice else entry, sighting


def _aliased(entry: Entry, seen: Members, aliases: _Aliases) -> Entry:
    alias = {id: aliases.of(seen[id]) for id in entry.cast}

    def event(e: Event) -> Event:
        if isinstance(e, Remark):
            return replace(e, who=alias[e.who]) if e.who else e
        return replace(e, throws=tuple(replace(throw, who=throw.who and alias[throw.who]) for throw in e.throws))

    return replace(
        entry,
        cast={alias[id]: role for id, role in entry.cast.items()},
        actor=entry.actor and alias[entry.actor],
        targets=tuple(alias[id] for id in entry.targets),
        events=tuple(map(event, entry.events)),
    )


def _members(entry: Entry, sighting: Sighting, aliases: _Aliases) -> Members:
    if not in_fight(entry):
        return {}
    shown = [m for id, m in sighting.seen.items() if id in entry.cast or entry.verb in ("start", "finish")]
    # They are sorted by name so as not to reveal the order in which they were added.
    return {aliases.of(m): replace(m, key=aliases.of(m)) for m in sorted(shown, key=lambda m: m.name)}


def giveaways(fight: AnyFight) -> list[Message]:
    """A warning for each visible copy whose letter tells the players that there is another."""
    everyone = fight.combatants.values()
    hidden = [split_letter(c.name) for c in everyone if c.hidden or c.arrival is not None]
    visible = [(c.name, *split_letter(c.name)) for c in everyone if not (c.hidden or c.offstage)] if hidden else []
    warnings = []
    for base in dict.fromkeys(fold(base) for base, _ in hidden):
        copies = [(position, name) for name, other, position in visible if fold(other) == base]
        first_hidden = min(position or 1 for other, position in hidden if fold(other) == base)
        position, name = max(copies, default=(0, ""))
        if position > first_hidden or (position and len(copies) == 1):
            warnings.append(say("warning.letter", name=name))
    return warnings
