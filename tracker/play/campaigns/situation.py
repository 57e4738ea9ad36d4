"""The situation: what a GM needs to know on coming back after days. It is for the GM, and has secrets in it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from tracker.engine.events import Entry, Remark
from tracker.engine.message import Message, Refusal
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.state import SURRENDERED, AnyCombatant, AnyFight, Phase
from tracker.history.past import title_before
from tracker.history.session import Session
from tracker.play.campaigns.evenings import load_evening
from tracker.storage.campaign_folder import evening_of
from tracker.storage.errors import BadFile

NOTES = 3
"""How many of the GM's last notes are recalled."""
_MOST_EVENINGS = 3
"""How many earlier evenings are searched for a fight."""


@dataclass
class LastFight:
    title: str
    rounds: int
    standing: list[str]
    """The sides that could still act when it ended."""
    fallen: list[str]
    fled: list[str]
    surrendered: list[str]
    evening: int | None = None
    """Its evening, if that is an earlier one."""


@dataclass
class Situation:
    rules: AnyRuleset
    title: str
    fight: AnyFight
    """The present state. A fight may be under way."""
    evening: int | None = None
    last_fight: LastFight | None = None
    """The last that ended. None while one is under way."""
    notes: list[str] = field(default_factory=list)
    """Oldest first."""
    problems: list[Message] = field(default_factory=list)
    """Why an earlier evening could not be looked into."""
    last_turns: list[Entry] = field(default_factory=list)
    """What happened last in a fight that is under way, oldest first."""
    awaits_start: bool = False

    @property
    def party(self) -> list[AnyCombatant]:
        """Those who are here, player characters first."""
        return sorted((c for c in self.fight.party if not c.has_left), key=lambda c: not c.pc)

    @property
    def away(self) -> list[AnyCombatant]:
        """Everyone who has left the stage, friend or foe."""
        return [c for c in self.fight.combatants.values() if c.has_left]


def situation(session: Session, path: Path | None = None) -> Situation:
    """`path` is the session's file, or the one that it will have. An evening with no fight yet recalls earlier ones."""
    place = evening_of(path) if path else None
    found = Situation(session.rules, session.title, session.fight, place[1] if place else None)
    found.awaits_start = awaits_start(session)
    found.last_turns = _last_turns(session) if session.fight.phase is Phase.FIGHT else []
    try:
        for number, each in _sessions(session, place):
            found.notes = (_last_notes(each) + found.notes)[-NOTES:]
            if session.fight.phase is Phase.FIGHT:
                break
            if last := _last_fight(each):
                found.last_fight, last.evening = last, number
                break
    except Refusal as refusal:
        found.problems = refusal.problems if isinstance(refusal, BadFile) else [refusal.message]
    return found


def awaits_start(session: Session) -> bool:
    """Whether there are foes, none of whom has been fought yet. The phase does not tell, once one fight is over."""
    fight = session.fight
    if fight.phase is Phase.FIGHT:
        return False
    party = {c.id for c in fight.party}
    foes = {c.id for c in fight.combatants.values() if c.id not in party and not c.has_left}
    if not foes or fight.phase is Phase.SETUP:
        return bool(foes)
    for entry in reversed(session.history):
        if entry.verb in ("finish", "next"):
            return entry.verb == "next"
        if entry.verb == "add" and not (foes := foes.difference(entry.targets)):
            return True
    return False


def _last_turns(session: Session) -> list[Entry]:
    """The last two things that happened in the story. Taking something back and closing up the numbers are not such."""
    first = max(0, len(session.history) - 12)
    recent = session.history[first:]
    taken_back = {number for entry in recent for number in (entry.reverses, entry.amends)}
    kept = (entry for number, entry in enumerate(recent, first + 1) if number not in taken_back and not entry.reverses)
    return [entry for entry in kept if entry.verb not in ("end", "renumber")][-2:]


def _sessions(session: Session, place: tuple[Path, int] | None) -> Iterator[tuple[int | None, Session]]:
    yield None, session
    if place:
        folder, own = place
        for number in range(own - 1, 0, -1)[:_MOST_EVENINGS]:
            yield number, load_evening(folder, number)


def _last_notes(session: Session) -> list[str]:
    """The GM's last few notes. Once one is found, the search stops at a fight's start, as older ones are stale."""
    notes: list[str] = []
    for entry in reversed(session.history):
        if len(notes) >= NOTES or (entry.verb == "start" and notes):
            break
        if entry.verb == "note" and not entry.amends:
            notes += [str(e.args["text"]) for e in entry.events if isinstance(e, Remark) and e.kind == "note"]
    return notes[::-1]


def _last_fight(session: Session) -> LastFight | None:
    """The session's last fight. One that was adjourned in the middle counts as having ended there."""
    title, fight = session.title, session.fight
    if fight.phase is Phase.SETUP:
        return None
    if fight.phase is Phase.AFTERMATH:
        for number in range(len(session.history), 0, -1):
            entry = session.history[number - 1]
            if entry.verb == "finish" and not entry.amends:
                fight = session.before(number)
                break
            title = title_before(entry, title)
        else:
            return None
    everyone = fight.combatants.values()
    return LastFight(
        title,
        fight.round,
        fight.standing_sides,
        fallen=[c.name for c in everyone if c.incapacitated and not c.offstage],
        fled=[c.name for c in everyone if c.has_left and c.has("fled") and c.id in _left_in_fight(session)],
        surrendered=[c.name for c in everyone if c.has(SURRENDERED)],
    )


def _left_in_fight(session: Session) -> set[str]:
    """The ids of those who left the stage since the last `start`."""
    ids: set[str] = set()
    for entry in reversed(session.history):
        if entry.verb == "start":
            break
        ids |= {change.who for change in entry.changes if change.field == "offstage" and change.after}
    return ids
