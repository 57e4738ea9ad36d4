"""Bringing this ruleset's older sessions up to date."""

from collections.abc import Iterable
from typing import Any

from tracker.engine.files.migrations import Table, add_rulings, changes, entries, keep_as_labels, sheets, values
from tracker.engine.words import match
from tracker.rules.gurps.sheet.talents import SKILLS, plain_trait

_SECOND = "second_attack"
_NEW_IN_VERSION_3 = (
    *("crouching", "kneeling", "sitting", "partial-cover", "deep-cover", "grappled", "pinned", "holding-on"),
    *("off-balance", "unready", "shield-unready", "staggered", "tired", "concentrating"),
    *("crippled-eye", "crippled-limb"),
)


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


def add_the_full_rules(session: Table) -> None:
    """Version 3 has settings, Will, Perception and FP, and reads more traits and skills."""
    off = {"criticals": False, "knockback": False, "arcs": False}
    add_rulings(session, off | {"location": "torso", "surprise": "house", "tl": 8})
    _add_secondary_attributes(session)
    _respell_talents(session)
    crippled = [f"crippled-{side}-{part}" for side in ("right", "left") for part in ("arm", "leg", "hand", "foot")]
    keep_as_labels(session, {*_NEW_IN_VERSION_3, *crippled})


def _secondary(attribute: str, value: int) -> dict[str, int]:
    return {"will": value, "per": value} if attribute == "iq" else {"fp": max(0, value), "fp_now": max(0, value)}


def _add_secondary_attributes(session: Table) -> None:
    """They follow IQ and HT through the history too, so that undo and redo come back to the same sheet."""
    for sheet in sheets(session):
        sheet |= _secondary("iq", sheet.get("iq", 10)) | _secondary("ht", sheet.get("ht", 10))
    for entry in entries(session):
        for change in [c for c in entry.get("changes", ()) if "who" in c and c.get("field") in ("iq", "ht")]:
            before, after = (_secondary(change["field"], change[side]) for side in ("before", "after"))
            entry["changes"] += [change | {"field": key, "before": before[key], "after": after[key]} for key in before]


def _respell_talents(session: Table) -> None:
    """A skill or trait that the rules now read is stored as its code word."""
    weapons = [dropped["weapon"] for dropped in session["fight"].get("ground", ())]
    for sheet in sheets(session):
        sheet |= {field: _respelt(field, sheet[field]) for field in ("skills", "traits") if field in sheet}
        weapons += sheet.get("weapons", ())
    for change in changes(session):
        field = change.get("field")
        if field in ("skills", "traits"):
            change |= {side: _respelt(field, change[side]) for side in ("before", "after") if side in change}
        elif field in ("weapons", "ground"):
            weapons += [item["weapon"] if field == "ground" else item for held in values(change) for item in held]
    for weapon in weapons:
        if "skill" in weapon:
            weapon["skill"] = _skill(weapon["skill"])


def _skill(name: str) -> str:
    return match(name, SKILLS, SKILLS) or name


def _respelt(field: str, held: Any) -> Any:
    if field == "traits":
        return list(dict.fromkeys(map(plain_trait, held)))
    levels: dict[str, int] = {}
    for name, level in held.items():
        levels[_skill(name)] = max(level, levels.get(_skill(name), level))
    return levels


MIGRATIONS = (move_the_second_blow_to_the_turn, add_the_full_rules)
