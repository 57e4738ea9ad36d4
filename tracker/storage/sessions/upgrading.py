"""Bringing an older session up to date, as plain tables: first its format, and then its ruleset's version."""

from collections.abc import Callable, Sequence
from typing import Any

import msgspec

from tracker.engine.files.migrations import Table, add_rulings, change_field, keep_as_labels
from tracker.engine.message import because
from tracker.engine.ruleset import COMMON_CONDITIONS, AnyRuleset
from tracker.engine.state import NEUTRAL, SIDES
from tracker.engine.words import match, unknown
from tracker.history.changes import plain
from tracker.storage.errors import bad_file
from tracker.storage.sessions.log_lines import damaged_entry, numbers, parsed_entries
from tracker.storage.toml.documents import Document

_MISSHAPEN = (LookupError, TypeError, ValueError, AttributeError, RecursionError)
"""What a migration raises when the file does not hold what that version wrote."""


def _from_format_1(document: Document) -> None:
    """Its entries were JSON in strings, and its rulings were a part of `[fight]`.

    What is missing or misshapen outside the entries is left for the reader to name.
    """
    data = document.data
    for key in {"rules", "ruleset_version"} & data.keys():
        raise bad_file(document.path, unknown("key", key, (), {}), document.line_of((key,)))
    data["ruleset_version"] = 1
    data["end"]["checksum"] = ""
    if isinstance(fight := data.get("fight"), dict):
        data["rules"] = fight.pop("rulings", {})
        document.moved["rules"] = ("fight", "rulings")
    log = data.get("log")
    if isinstance(log, dict) and all(isinstance(log.get(name), list) for name in ("done", "undone")):
        for name, of_list in numbers(log).items():
            for index, number in enumerate(of_list):
                try:
                    log[name][index] = _entry_of_format_1(msgspec.json.decode(log[name][index]))
                except _MISSHAPEN:
                    raise damaged_entry(document.path, number, document.line_of(("log", name, index))) from None


def _entry_of_format_1(entry: Table) -> Table:
    for event in entry.get("events", ()):
        if event["type"] == "remark" and event["kind"] == "points":
            event["kind"], event["args"] = "counter", {"counter": {"key": "counter.sp"}} | event.get("args", {})
        for throw in event["throws"] if event["type"] == "rolled" else ():
            if "modifiers" in throw:
                throw["modifiers"] = [_modifier(*modifier) for modifier in throw["modifiers"]]
    if "changes" in entry:
        entry["changes"] = [_change(*change) for change in entry["changes"]]
    if "cast" in entry:
        entry["cast"] = {id: _role(*role) for id, role in entry["cast"].items()}
    return _without(None, entry)


def _modifier(name: Any, value: Any, sheet: Any = False) -> Table:
    return {"name": name, "value": value} | _without(False, {"sheet": sheet})


def _change(who: Any, field: Any, before: Any, after: Any) -> Table:
    where = {key: text for key, text in (("who", who), ("field", field)) if text != ""}
    return where | _without(None, {"before": before, "after": after})


def _role(name: Any, pc: Any, hidden: Any) -> Table:
    return {"name": name} | _without(False, {"pc": pc, "hidden": hidden})


def _without(unwritten: bool | None, table: Table) -> Table:
    return {key: value for key, value in table.items() if value is not unwritten}


_FORMATS: Sequence[Callable[[Document], None]] = (_from_format_1,)
"""The first migrates format 1 to 2, and so on."""

FORMAT = len(_FORMATS) + 1


def migrate_format(document: Document) -> None:
    """Changes the document's tables. Raises `BadFile`."""
    for migration in _FORMATS[document.data["format"] - 1 :]:
        migration(document)
    document.data["format"] = FORMAT


def migrate_ruleset(document: Document, rules: AnyRuleset, format: int) -> None:
    """Changes the document's tables, which were in `format` and are now in today's. Raises `BadFile`."""
    version = document.data["ruleset_version"]
    try:
        if format == 1:  # It knew neither the conditions that every ruleset has, nor the neutral side.
            keep_as_labels(document.data, [name for name in COMMON_CONDITIONS if not rules.declares(name)])
            change_field(document.data, "side", lambda side: match(side, [NEUTRAL], SIDES) or side)
        for migration in rules.migrations[version - 1 :]:
            migration(document.data)
        # Format 1 omitted rulings at their defaults. If no migration has added one, its default has not changed.
        add_rulings(document.data, plain(rules.rulings_type()))
    except _MISSHAPEN as error:
        parsed_entries(document)  # A damaged entry is the better explanation, as it has a line.
        cause = because("not-migrated", ruleset=rules.name, found=version, cause=repr(error))
        raise bad_file(document.path, cause) from None
    document.data["ruleset_version"] = rules.version
