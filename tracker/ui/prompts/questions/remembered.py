"""Answers that hold between two combatants until the GM gives another, such as the range off the map."""

from msgspec.structs import replace

from tracker.engine.actions import Command
from tracker.history.session import Session
from tracker.play.dialogue import preview

_MOST_ENTRIES = 400


class Remembered:
    """They are read from this fight's history, so they follow undo and are there on resuming."""

    def __init__(self, session: Session, keys: tuple[str, ...]) -> None:
        self._session = session
        self._by_target: dict[str, dict[str, str]] = {}
        actor, history = session.fight.active, session.history
        for slot in history.slots[: -_MOST_ENTRIES - 1 : -1] if keys else ():
            entry = slot.entry
            if entry.verb in ("start", "finish"):
                break
            if len(entry.targets) != 1 or actor not in (entry.actor, entry.targets[0]):
                continue
            if (other := entry.targets[0] if entry.actor == actor else entry.actor) and other != actor:
                given = {key: entry.answers[key] for key in keys if key in entry.answers}
                self._by_target[other] = given | self._by_target.get(other, {})

    def completing(self, command: Command, target: str) -> dict[str, str]:
        """Those that the command would ask for, and that neither the GM nor the map has answered."""
        known = {key: text for key, text in self._by_target.get(target, {}).items() if key not in command.answers}
        if not known:
            return {}
        asked = preview(self._session, replace(command, answers=command.answers | known)).declared
        return {q.key: known[q.key] for q in asked if q.key in known and q.default is None and not q.barred}
