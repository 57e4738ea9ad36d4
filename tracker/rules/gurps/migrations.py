"""Bringing this ruleset's older sessions up to date."""

from collections.abc import Iterable

from tracker.engine.files.migrations import Table, sheets

_SECOND = "second_attack"


def move_the_second_blow_to_the_turn(session: Table) -> None:
    """Version 1 kept a double attack's second blow on the attacker's sheet. It is now the turn's `extra`."""
    fight, log = session["fight"], session["log"]
    active = fight.get("active")
    owed = {sheet["id"] for sheet in session.get("combatant", ()) if sheet.get(_SECOND)}
    if active in owed:
        fight["extra"] = _extra(active, owed)
    # In both lists the last entry is the one nearest the present, so each is walked from its end.
    _follow(reversed(log["done"]), "after", "before", active, owed.copy())
    _follow(reversed(log["undone"]), "before", "after", active, owed.copy())
    for sheet in sheets(session):
        sheet.pop(_SECOND, None)


def _extra(active: str | None, owed: set[str]) -> dict[str, int]:
    return {"attack": 1} if active in owed else {}


def _follow(entries: Iterable[Table], near: str, far: str, active: str | None, owed: set[str]) -> None:
    """Step through entries from the `near` side of their changes to the `far` one, noting where `extra` changes."""
    for entry in entries:
        extra, changes = _extra(active, owed), entry.get("changes", [])
        for change in changes:
            who, field, value = change.get("who"), change.get("field"), change.get(far)
            if who is None:
                active = value if field == "active" else active
            elif field in (None, _SECOND):
                has_it = value if field else value and value.get(_SECOND)
                owed = owed | {who} if has_it else owed - {who}
        changes[:] = [change for change in changes if change.get("field") != _SECOND]
        if _extra(active, owed) != extra:
            changes.append({"field": "extra", near: extra, far: _extra(active, owed)})


MIGRATIONS = (move_the_second_blow_to_the_turn,)
