"""Bringing this ruleset's older sessions up to date. The values are literals, since today's defaults may change."""

from tracker.engine.files.migrations import Table, add_rulings, entries


def write_out_the_rulings(session: Table) -> None:
    """Version 1 left out the rulings that had these values."""
    defaults = {
        "critical": "check",
        "difficulty": [12, 15, 18],
        "brace": "each-shot",
        "tactics": True,
        "wounds": "when-hurt",
        "attack_move": "sub",
    }
    add_rulings(session, defaults)


def add_house_rules(session: Table) -> None:
    """Version 3 adds fields, whose defaults change nothing, and its log says that a throw was one."""
    _name_the_throws(session)


def _name_the_throws(session: Table) -> None:
    """Only a throw sets `threw_in` to the present round. Amending one leaves it so, and uses the same weapon."""
    thrown = {"type": "remark", "kind": "with", "args": {"what": {"key": "means.thrown"}}}
    weapons: dict[int, Table] = {}
    for number, entry in enumerate(entries(session), 1):
        events = entry.get("events", [])
        using = next((event for event in events if event.get("kind") == "using"), None)
        rounds = [change.get("after") for change in entry.get("changes", ()) if change.get("field") == "threw_in"]
        if using and (entry.get("round", 0) in rounds or weapons.get(entry.get("amends", 0)) == using):
            weapons[number] = using
            if thrown not in events:
                events.insert(events.index(using) + 1, thrown)


MIGRATIONS = (write_out_the_rulings, add_house_rules)
