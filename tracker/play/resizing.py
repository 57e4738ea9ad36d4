"""Changing how many there are of one foe in a session, and trying that without changing it."""

from tracker.engine.actions import Command
from tracker.engine.letters import split_letter
from tracker.engine.sheets.tables import NewCombatant, read_sheet, write_sheet
from tracker.engine.state import AnyCombatant, AnyFight
from tracker.forecast.difficulty import foe_counts
from tracker.history.session import Reply, Session
from tracker.play.controller import Controller
from tracker.storage.encounters import Encounter


def _foes(fight: AnyFight) -> dict[str, list[AnyCombatant]]:
    """The foes, grouped by their name without its letter. Those who have fallen or left are not counted."""
    party, found = {c.id for c in fight.party}, dict[str, list[AnyCombatant]]()
    for c in fight.combatants.values():
        if not (c.id in party or c.has_left or c.incapacitated):
            found.setdefault(split_letter(c.name)[0], []).append(c)
    return found


def _copies(session: Session, name: str, count: int) -> NewCombatant:
    sheet = write_sheet(session.rules, _foes(session.fight)[name][-1])
    return read_sheet(session.rules, {k: v for k, v in sheet.items() if k != "id"} | {"name": name, "count": count})


def varied_foes(session: Session) -> Encounter:
    """The session's foes as an encounter, which is what `vary` takes."""
    foes = [_copies(session, name, len(alike)) for name, alike in _foes(session.fight).items()]
    return Encounter(session.rules, session.title, foes)


def resize(controller: Controller, name: str, count: int) -> Reply | None:
    """Make there be `count` of a foe, by removing the last ones or copying the last one."""
    alike = _foes(controller.session.fight)[name]
    if count > len(alike):
        return controller.add_combatants([_copies(controller.session, name, count - len(alike))])
    leaving = ",".join(c.handle for c in alike[count:])
    return controller.play(Command("remove", {"targets": leaving})) if leaving else None


def resized(session: Session, foes: Encounter) -> AnyFight:
    """The state that the session would have with those numbers."""
    controller = Controller(session.copy())
    for name, count in foe_counts(foes).items():
        resize(controller, name, count)
    return controller.session.fight
