"""How a session file holds one entry of the history.

The structs here are the file's layout, apart from the engine's own, so that renaming a field there changes no file.
"""

from typing import Any

import msgspec
from msgspec import Struct

from tracker.engine.events import UNRECOGNISED, Change, Entry, Event, Remark, Role, Rolled, Throw, remark
from tracker.engine.files.migrations import Table
from tracker.engine.message import Arg, Message, excerpt
from tracker.engine.trials import Modifier, Verdict

_SHOWN = 200
"""How many characters of something unknown the log shows."""


class _Stored(Struct, omit_defaults=True):
    """Unknown keys are ignored here. They are not lost, since an entry is saved as the line that it was read from."""


class _Modifier(_Stored):
    name: str
    value: float
    sheet: bool = False


class _Throw(_Stored):
    key: str
    dice: str
    shown: int
    who: str | None = None
    faces: list[int] = []
    modifiers: list[_Modifier] = []
    under: bool = False
    passed: bool | None = None


class _Verdict(_Stored):
    word: str = ""
    score: float | None = None
    against: float | None = None
    steps: list[Message] = []


class _Rolled(_Stored, tag="rolled"):
    name: str
    throws: list[_Throw]
    verdict: _Verdict


class _Remark(_Stored, tag="remark"):
    kind: str
    who: str | None = None
    args: dict[str, Arg] = {}


class _Change(_Stored):
    who: str = ""
    field: str = ""
    before: Any = None
    after: Any = None


class _Role(_Stored):
    name: str
    pc: bool = False
    hidden: bool = False


class _Entry(_Stored):
    verb: str
    round: int = 0
    actor: str | None = None
    targets: list[str] = []
    forced: bool = False
    joined: bool = False
    amends: int = 0
    charged: list[str] = []
    reverses: int = 0
    answers: dict[str, str] = {}
    events: list[Any] = []
    changes: list[_Change] = []
    cast: dict[str, _Role] = {}


_KEYS = frozenset(_Entry.__struct_fields__)


def entry_table(entry: Entry) -> Table:
    stored = _Entry(
        verb=entry.verb,
        round=entry.round,
        actor=entry.actor,
        targets=list(entry.targets),
        forced=entry.forced,
        joined=entry.joined,
        amends=entry.amends,
        charged=list(entry.charged),
        reverses=entry.reverses,
        answers=entry.answers,
        events=[_stored_event(event) for event in entry.events],
        changes=[_Change(c.who, c.field, c.before, c.after) for c in entry.changes],
        cast={id: _Role(role.name, role.pc, role.hidden) for id, role in entry.cast.items()},
    )
    table: Table = msgspec.to_builtins(stored)
    return table


def _stored_event(event: Event) -> _Remark | _Rolled:
    if isinstance(event, Remark):
        return _Remark(event.kind, event.who, event.args)
    verdict = _Verdict(event.verdict.word, event.verdict.score, event.verdict.against, list(event.verdict.steps))
    return _Rolled(event.name, [_stored_throw(throw) for throw in event.throws], verdict)


def _stored_throw(t: Throw) -> _Throw:
    modifiers = [_Modifier(m.name, m.value, m.sheet) for m in t.modifiers]
    return _Throw(t.key, t.dice, t.shown, t.who, list(t.faces), modifiers, t.under, t.passed)


def read_entry(table: Any, number: int) -> Entry:
    """Raises `ValueError`. A key or a type of event that is unknown becomes a remark, which only the GM sees."""
    stored = msgspec.convert(table, _Entry)
    if not (0 <= stored.amends < number and 0 <= stored.reverses < number):
        raise ValueError("It refers to an entry that does not come before it.")
    if not all(change.who or change.field for change in stored.changes):
        raise ValueError("A change does not say what changed.")
    unknown = [_unrecognised(key, value) for key, value in table.items() if key not in _KEYS]
    return Entry(
        verb=stored.verb,
        round=stored.round,
        actor=stored.actor,
        targets=tuple(stored.targets),
        forced=stored.forced,
        joined=stored.joined,
        amends=stored.amends,
        charged=tuple(stored.charged),
        reverses=stored.reverses,
        answers=stored.answers,
        events=(*map(_event, stored.events), *unknown),
        changes=tuple([Change(c.who, c.field, c.before, c.after) for c in stored.changes]),
        cast={id: Role(role.name, role.pc, role.hidden) for id, role in stored.cast.items()},
    )


def _event(table: Any) -> Event:
    type = table.get("type") if isinstance(table, dict) else None
    if not isinstance(type, str):
        raise ValueError("An event does not say what it is.")
    if type == "remark":
        said = msgspec.convert(table, _Remark)
        return Remark(said.kind, said.who, said.args)
    if type == "rolled":
        rolled = msgspec.convert(table, _Rolled)
        verdict = Verdict(rolled.verdict.word, rolled.verdict.score, rolled.verdict.against, (*rolled.verdict.steps,))
        return Rolled(rolled.name, tuple(map(_throw, rolled.throws)), verdict)
    return _unrecognised(type, {key: value for key, value in table.items() if key != "type"})


def _throw(t: _Throw) -> Throw:
    modifiers = tuple([Modifier(m.name, m.value, m.sheet) for m in t.modifiers])
    return Throw(t.key, t.dice, t.shown, t.who, tuple(t.faces), modifiers, t.under, t.passed)


def _unrecognised(name: str, value: object) -> Remark:
    return remark(UNRECOGNISED, what=excerpt(f"{name} {_plainly(value)}", _SHOWN))


def _plainly(value: object) -> str:
    if isinstance(value, dict):
        return "(" + ", ".join(f"{key}={_plainly(each)}" for key, each in value.items()) + ")"
    if isinstance(value, list):
        return "[" + ", ".join(map(_plainly, value)) + "]"
    return excerpt(value, _SHOWN)
