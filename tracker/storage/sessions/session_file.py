"""The layout of a session file.

The present state is plain TOML. Each entry of the history is one line of JSON in a TOML string: it is encoded once,
and thousands of them load several times faster than as tables. `[end]` comes last, so a truncated file is known.
"""

import re
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from tracker import rules as rulesets
from tracker.commands import grammar
from tracker.engine import limits
from tracker.engine.actions import Command
from tracker.engine.events import Entry
from tracker.engine.message import Message, Refusal, because, excerpt
from tracker.engine.sheets.tables import Path
from tracker.engine.state import AnyCombatant, AnyFight
from tracker.engine.words import escaped, unknown
from tracker.history import validity
from tracker.history.session import DiceMode, Draft, Session
from tracker.storage.errors import BadFile, bad_file, located
from tracker.storage.toml.documents import Document
from tracker.storage.toml.formatting import table_text

FORMAT = 1
LOG_HEADER = "\n[log]\n"

_NOT_LITERAL = re.compile("['\x7f-\x9f\u2028\u2029]")
_WHERE = re.compile(r"(.*?)(?: - at `\$(.*)`)?", re.DOTALL)


class NewerFormat(BadFile):
    pass


class _Log(Struct, forbid_unknown_fields=True):
    done: list[str]
    undone: list[str]


class _End(Struct, forbid_unknown_fields=True):
    entries: int


class _Layout(Struct, forbid_unknown_fields=True):
    format: int
    ruleset: str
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
    draft: Draft | None = None
    combatant: Annotated[list[dict[str, Any]], Meta(max_length=limits.COMBATANTS)] = []


def is_session(document: Document) -> bool:
    return "format" in document.data


def _entry_line(entry: Entry) -> bytes:
    text = escaped(_NOT_LITERAL, msgspec.json.encode(entry).decode())
    return f"'{text}',\n".encode()


class Encoder:
    """Encodes a session again and again, doing the work only for what is new since the last time."""

    def __init__(self) -> None:
        self._combatants: dict[str, tuple[AnyCombatant, bytes]] = {}
        self._lists: dict[str, tuple[list[Entry], list[bytes]]] = {"done": ([], []), "undone": ([], [])}

    def encode(self, session: Session) -> bytes:
        top = {
            "format": FORMAT,
            "title": session.title,
            "ruleset": session.rules.name,
            "entries": len(session.history),
            "last": _last_command(session),
            "seed": session.seed,
            "dice": session.dice.value,
            "totals": session.totals,
        } | ({"notes": session.notes} if session.notes else {})
        head = table_text(top) + table_text(msgspec.to_builtins(replace(session.fight, combatants={})), "fight")
        if session.draft:
            head += table_text(msgspec.to_builtins(session.draft), "draft")
        self._combatants = {id: self._combatant(c) for id, c in session.fight.combatants.items()}
        return b"".join(
            [
                head.encode(),
                *(encoded for _, encoded in self._combatants.values()),
                f"{LOG_HEADER}done = [\n".encode(),
                *self._lines("done", session.history),
                b"]\nundone = [\n",
                *self._lines("undone", session.undone),
                b"]\n",
                table_text({"entries": len(session.history)}, "end").encode(),
            ]
        )

    def _combatant(self, combatant: AnyCombatant) -> tuple[AnyCombatant, bytes]:
        known = self._combatants.get(combatant.id)
        if known and known[0] is combatant:
            return known
        return combatant, table_text(msgspec.to_builtins(combatant), "combatant", listed=True).encode()

    def _lines(self, name: str, entries: list[Entry]) -> list[bytes]:
        known, lines = self._lists[name]
        # Entries only ever come and go at the end, so what comes before the last shared one is shared too.
        shared = min(len(known), len(entries))
        while shared and known[shared - 1] is not entries[shared - 1]:
            shared -= 1
        known[shared:], lines[shared:] = entries[shared:], map(_entry_line, entries[shared:])
        return lines


def _last_command(session: Session) -> str:
    entry = session.history[-1] if session.history else None
    if entry is None or entry.verb not in session.rules.actions:
        return ""
    return excerpt(grammar.written(session.rules.actions[entry.verb], Command(entry.verb, entry.answers)), 100)


def read_session(document: Document) -> Session:
    """Raises `BadFile`. A session that was edited by hand is checked like any other file."""
    version = document.data["format"]
    if type(version) is int and version > FORMAT:
        raise NewerFormat([located(document.path, because("newer-format", found=version, known=FORMAT))])
    if type(version) is not int or version < 1:
        raise bad_file(document.path, because("not-a-format", value=excerpt(version)), document.line_of(("format",)))
    if not isinstance(document.data.get("end"), dict) or "entries" not in document.data["end"]:
        raise bad_file(document.path, because("truncated"))
    layout: _Layout = _convert(document, (), document.data, _Layout)
    if layout.end.entries != len(layout.log.done):
        raise bad_file(document.path, because("entries-lost", n=layout.end.entries, found=len(layout.log.done)))
    try:
        rules = rulesets.ruleset(layout.ruleset)
    except Refusal as refusal:
        raise bad_file(document.path, refusal.message, document.line_of(("ruleset",))) from None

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
    fight: AnyFight = _convert(document, ("fight",), layout.fight, rules.fight_type)
    fight = replace(fight, combatants={c.id: c for c in sorted(everyone, key=lambda c: c.number)})
    for problem in validity.problems(rules, fight):
        id, *keys = ("weapons" if key == "weapon" else key for key in problem.path or ("",))
        line = document.line_of(("combatant", ids.index(str(id)), *keys) if problem.path else ("fight",))
        place = ": ".join([fight.combatants[str(id)].name, ".".join(map(str, keys))]) if problem.path else "fight"
        problems.append(located(document.path, problem.message, line, place))
    if problems:
        raise BadFile(problems, rules.name)
    history, undone = (_entries(document, name, getattr(layout.log, name)) for name in ("done", "undone"))
    for n, entry in enumerate(history, 1):
        if entry.verb not in rules.actions or not (0 <= entry.amends < n and 0 <= entry.reverses < n):
            raise bad_file(document.path, because("bad-entry", n=n), document.line_of(("log", "done", n - 1)))
    return Session(
        rules, fight, layout.seed, layout.title, history, undone, layout.draft, layout.dice, layout.totals, layout.notes
    )


def _convert(document: Document, path: Path, table: object, type: Any) -> Any:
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
        place = ": ".join(filter(None, [excerpt(name) if name else "", ".".join(map(excerpt, keys))]))
        raise BadFile([located(document.path, cause, document.line_of((*path, *keys)), place)]) from None


def _entries(document: Document, name: str, lines: list[str]) -> list[Entry]:
    decode, entries = msgspec.json.Decoder(Entry).decode, list[Entry]()
    try:
        for line in lines:
            entries.append(decode(line))
    except (msgspec.DecodeError, RecursionError):
        index = len(entries)
        raise bad_file(
            document.path, because("bad-entry", n=index + 1), document.line_of(("log", name, index))
        ) from None
    return entries
