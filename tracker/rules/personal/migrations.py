"""Bringing this ruleset's older sessions up to date. The values are literals, since today's defaults may change."""

from tracker.engine.files.migrations import Table, add_rulings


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
    """Version 3 only adds fields, whose defaults change nothing."""


MIGRATIONS = (write_out_the_rulings, add_house_rules)
