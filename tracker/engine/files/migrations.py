"""Helpers with which a migration walks a stored session. `docs/reference/session-format.md` describes the tables.

They return the session's own tables, not copies, so a migration can change them in place.
"""

from collections.abc import Callable, Collection, Iterator
from typing import Any

Table = dict[str, Any]


def entries(session: Table) -> list[Table]:
    """Every entry in the order of play: the history, and then those that `redo` would bring back."""
    return [*session["log"]["done"], *reversed(session["log"]["undone"])]


def events(session: Table) -> Iterator[Table]:
    return (event for entry in entries(session) for event in entry.get("events", ()))


def changes(session: Table) -> Iterator[Table]:
    return (change for entry in entries(session) for change in entry.get("changes", ()))


def values(change: Table) -> list[Any]:
    """A change's `before` and `after`, where it has them."""
    return [change[side] for side in ("before", "after") if side in change]


def sheets(session: Table) -> Iterator[Table]:
    """Every whole sheet: the present ones, and those of whoever was added or removed."""
    yield from session.get("combatant", ())
    for change in changes(session):
        if "field" not in change:
            yield from values(change)


def rulings(session: Table) -> Iterator[Table]:
    """The present rulings, and those before and after each change of them."""
    yield session.setdefault("rules", {})
    for change in changes(session):
        if "who" not in change and change.get("field") == "rulings":
            yield from values(change)


def add_rulings(session: Table, missing: Table) -> None:
    """Add each of these rulings wherever the session's rulings lack it, in the history too."""
    for table in rulings(session):
        table.update({key: value for key, value in missing.items() if key not in table})


def change_field(session: Table, field: str, change: Callable[[Any], Any]) -> None:
    """Change each stored value of a combatant's field: on every sheet, and before and after each change of it."""
    for sheet in sheets(session):
        if field in sheet:
            sheet[field] = change(sheet[field])
    for each in changes(session):
        if "who" in each and each.get("field") == field:
            each.update({side: change(each[side]) for side in ("before", "after") if side in each})


def keep_as_labels(session: Table, conditions: Collection[str]) -> None:
    """For conditions that are new in this version. A GM's label with such a name must stay a mere label.

    It gets a space at its end. That is never shown, and `unmark` still finds it.
    """

    def kept(mark: str) -> str:
        return f"{mark} " if mark in conditions else mark

    change_field(session, "marks", lambda marks: {kept(mark): rounds for mark, rounds in marks.items()})
    change_field(session, "fresh_marks", lambda marks: list(map(kept, marks)))
