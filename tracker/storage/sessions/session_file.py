"""The layout of a session file, which `docs/reference/session-format.md` describes.

The present state comes first, and the history after it. `[end]` comes last, so a truncated file is known.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from tracker import rules as rulesets
from tracker.commands import grammar
from tracker.engine import limits
from tracker.engine.actions import Command
from tracker.engine.message import Message, Refusal, because, excerpt, say
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.house_tables import KINDS, gathered, listed
from tracker.engine.sheets.tables import KeyPath
from tracker.engine.state import AnyCombatant, AnyFight
from tracker.engine.words import unknown
from tracker.history import validity
from tracker.history.changes import plain
from tracker.history.session import DiceMode, Draft, Session
from tracker.storage.errors import BadFile, bad_file, located
from tracker.storage.sessions import log_lines
from tracker.storage.sessions.upgrading import FORMAT, migrate_format, migrate_ruleset
from tracker.storage.toml.documents import Document, file_text, parse_document
from tracker.storage.toml.formatting import table_text

_WHERE = re.compile(r"(.*?)(?: - at `\$(.*)`)?", re.DOTALL)


class NewerFormat(BadFile):
    """A session from a later tracker, or from a later version of its ruleset. It is not damaged."""


class _Log(Struct, forbid_unknown_fields=True):
    done: list[Any]
    undone: list[Any]


class _End(Struct, forbid_unknown_fields=True):
    entries: int
    checksum: str


class _Layout(Struct, forbid_unknown_fields=True):
    format: int
    ruleset: str
    ruleset_version: Annotated[int, Meta(ge=1)]
    seed: int
    fight: dict[str, Any]
    log: _Log
    end: _End
    title: Annotated[str, Meta(max_length=limits.NAME_LENGTH)] = ""
    notes: Annotated[str, Meta(max_length=limits.NOTES_LENGTH)] = ""
    entries: int = 0
    last: str = ""
    dice: DiceMode = DiceMode.AUTO
    totals: bool = False
    seen: tuple[str, ...] | None = None
    rules: dict[str, Any] = {}
    draft: Draft | None = None
    effect: Annotated[list[dict[str, Any]], Meta(max_length=limits.HOUSE_RULES)] = []
    ability: Annotated[list[dict[str, Any]], Meta(max_length=limits.HOUSE_RULES)] = []
    reminder: Annotated[list[dict[str, Any]], Meta(max_length=limits.HOUSE_RULES)] = []
    combatant: Annotated[list[dict[str, Any]], Meta(max_length=limits.COMBATANTS)] = []


def is_session(document: Document) -> bool:
    return "format" in document.data


def first_lines(session: Session) -> str:
    """A file that starts with these needs no migration."""
    rules = session.rules
    return table_text(
        {"format": FORMAT, "title": session.title, "ruleset": rules.name, "ruleset_version": rules.version}
    )


class Encoder:
    """Encodes a session again and again, doing the work only for what is new since the last time."""

    def __init__(self) -> None:
        self._combatants: dict[str, tuple[AnyCombatant, bytes]] = {}

    def encode(self, session: Session) -> bytes:
        return b"".join(self.in_pieces(session))

    def in_pieces(self, session: Session) -> log_lines.FileBytes:
        """Raises `Refusal` for a value that TOML cannot hold."""
        top = {
            "entries": len(session.history),
            "last": _last_command(session),
            "seed": session.seed,
            "dice": session.dice.value,
            "totals": session.totals,
        } | ({"notes": session.notes} if session.notes else {})
        top |= {} if session.seen is None else {"seen": session.seen}
        fight = msgspec.to_builtins(replace(session.fight, combatants={}))
        fight.pop("rulings", None)
        fight.pop("house", None)
        head = first_lines(session) + table_text(top)
        head += table_text(plain(session.fight.rulings), "rules") + table_text(fight, "fight")
        if session.draft:
            head += table_text(msgspec.to_builtins(session.draft), "draft")
        for kind, rules in listed(session.fight.house).items():
            head += "".join(table_text(msgspec.to_builtins(rule), kind, listed=True) for rule in rules)
        self._combatants = {id: self._combatant(c) for id, c in session.fight.combatants.items()}
        sheets = (encoded for _, encoded in self._combatants.values())
        return log_lines.FileBytes(b"".join([head.encode(), *sheets]), session.history, session.undone)

    def _combatant(self, combatant: AnyCombatant) -> tuple[AnyCombatant, bytes]:
        known = self._combatants.get(combatant.id)
        if known and known[0] is combatant:
            return known
        return combatant, table_text(msgspec.to_builtins(combatant), "combatant", listed=True).encode()


def _last_command(session: Session) -> str:
    entry = session.history[-1] if session.history else None
    if entry is None or entry.verb not in session.rules.actions:
        return ""
    return excerpt(grammar.written(session.rules.actions[entry.verb], Command(entry.verb, entry.answers)), 100)


def read_session(document: Document) -> Session:
    """A file that has been parsed whole, and is checked whole. Its tables are migrated in place. Raises `BadFile`."""
    format = document.data["format"]
    if type(format) is int and format > FORMAT:
        raise NewerFormat([located(document.path, because("newer-format", found=format, known=FORMAT))])
    if type(format) is not int or format < 1:
        raise bad_file(document.path, because("not-a-format", value=excerpt(format)), document.line_of(("format",)))
    if not isinstance(document.data.get("end"), dict) or "entries" not in document.data["end"]:
        raise bad_file(document.path, because("truncated"))
    migrate_format(document)
    layout, rules = _layout(document)
    _check_count(document, layout, len(layout.log.done))
    if format < FORMAT or layout.ruleset_version < rules.version:
        migrate_ruleset(document, rules, format)
        layout, rules = _layout(document)
    session = _session(document, layout, rules)
    session.history, session.undone = log_lines.parsed_entries(document)
    return session


def read_untouched(path: Path, data: bytes) -> Session | None:
    """A session whose entries are left unread. None for a file that has to be parsed whole. Raises `BadFile`."""
    if (found := _head(path, data)) is None:
        return None
    document, parts = found
    layout, rules = _layout(document)
    if layout.ruleset_version < rules.version or (entries := log_lines.unread_entries(path, parts)) is None:
        return None
    _check_count(document, layout, len(entries[0]))
    session = _session(document, layout, rules)
    session.history, session.undone = entries
    return session


def outdated_format(path: Path, data: bytes) -> int | None:
    """The file's format number if it is a session that needs any migration, even only its ruleset's. Otherwise None."""
    with suppress(Refusal):
        found = _head(path, data)
        document = found[0] if found else parse_document(path, file_text(path, data))
        format = document.data.get("format")
        if type(format) is int and 1 <= format < FORMAT:
            return format
        if format == FORMAT:
            layout, rules = _layout(document)
            return FORMAT if layout.ruleset_version < rules.version else None
    return None


def _head(path: Path, data: bytes) -> tuple[Document, log_lines.Parts] | None:
    """Parse everything but the entries. None unless the file is in the current format and its checksum is right."""
    if data.startswith(f"format = {FORMAT}\n".encode()) and (parts := log_lines.split(data)):
        with suppress(BadFile):  # Parsing the whole file finds the same fault, and is sure of its line.
            return parse_document(path, file_text(path, parts.without_entries)), parts
    return None


def _layout(document: Document) -> tuple[_Layout, AnyRuleset]:
    layout: _Layout = _convert(document, (), document.data, _Layout)
    try:
        rules = rulesets.ruleset(layout.ruleset)
    except Refusal as refusal:
        raise bad_file(document.path, refusal.message, document.line_of(("ruleset",))) from None
    if type(version := document.data["ruleset_version"]) is not int:
        cause = because("not-whole", value=excerpt(version))
        raise bad_file(document.path, cause, document.line_of(("ruleset_version",)))
    if version > rules.version:
        cause = because("newer-ruleset", ruleset=rules.name, found=version, known=rules.version)
        raise NewerFormat([located(document.path, cause)])
    return layout, rules


def _check_count(document: Document, layout: _Layout, found: int) -> None:
    if layout.end.entries != found:
        raise bad_file(document.path, because("entries-lost", n=layout.end.entries, found=found))


def _session(document: Document, layout: _Layout, rules: AnyRuleset) -> Session:
    """The session, without its history."""
    return Session(
        rules,
        _fight(document, layout, rules),
        layout.seed,
        layout.title,
        draft=layout.draft,
        dice=layout.dice,
        totals=layout.totals,
        notes=layout.notes,
        seen=layout.seen,
    )


def _fight(document: Document, layout: _Layout, rules: AnyRuleset) -> AnyFight:
    everyone: list[AnyCombatant] = []
    problems: list[Message] = []
    for index, table in enumerate(layout.combatant):
        try:
            everyone.append(_convert(document, ("combatant", index), table, rules.combatant_type))
        except BadFile as bad:
            problems += bad.problems
    ids = [combatant.id for combatant in everyone]
    problems += [located(document.path, because("id-taken", id=id)) for id in set(ids) if ids.count(id) > 1]
    if problems:
        raise BadFile(problems, rules.name)
    # These are stored in their own tables, so a copy in [fight] would be silently ignored.
    for key in {"rulings", "combatants", "house"} & layout.fight.keys():
        raise bad_file(document.path, unknown("key", key, (), {}), document.line_of(("fight", key)))
    fight: AnyFight = _convert(document, ("fight",), layout.fight, rules.fight_type)
    rulings = _convert(document, ("rules",), layout.rules, rules.rulings_type)
    tables = ((kind, index, table) for kind in KINDS for index, table in enumerate(getattr(layout, kind)))
    house = gathered([_convert(document, (kind, index), table, KINDS[kind]) for kind, index, table in tables])
    combatants = {c.id: c for c in sorted(everyone, key=lambda c: c.number)}
    fight = replace(fight, rulings=rulings, house=house, combatants=combatants)
    for problem in validity.problems(rules, fight):
        id, *keys = ("weapons" if key == "weapon" else key for key in problem.path or ("",))
        line = document.line_of(("combatant", ids.index(str(id)), *keys) if problem.path else ("fight",))
        place = _place(fight.combatants[str(id)].name, keys) if problem.path else "fight"
        problems.append(located(document.path, problem.message, line, place))
    if problems:
        raise BadFile(problems, rules.name)
    return fight


def _place(name: str, keys: Sequence[str | int], of: str = "field") -> str | Message:
    if not keys:
        return name
    field = say(f"place.{of}", path=".".join(map(excerpt, keys)))
    return because("at", place=name, cause=field) if name else field


def _convert(document: Document, path: KeyPath, table: object, type: Any) -> Any:
    try:
        return msgspec.convert(table, type, strict=False)
    except msgspec.ValidationError as error:
        found = _WHERE.fullmatch(str(error))
        assert found
        keys = [int(index) if index else key for key, index in re.findall(r"\.(\w+)|\[(\d+)\]", found[2] or "")]
        cause = because("not-as-saved", cause=excerpt(found[1], 120))
        if stray := re.search(r"unknown field `(.*)`", found[1]):
            cause = unknown("key", stray[1], () if keys else type.__struct_encode_fields__, {})
            keys.append(stray[1])
        elif missing := re.search(r"missing required field `(.*)`", found[1]):
            cause = because("missing", key=missing[1])
        name = table.get("name") if isinstance(table, dict) else None
        place = _place(excerpt(name) if name else "", keys, "ruling" if path == ("rules",) else "field")
        raise BadFile([located(document.path, cause, document.line_of((*path, *keys)), place)]) from None
