"""The log, as data. It is worded when shown, so that it follows the language and can be filtered for players."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from tracker.engine.message import Arg
from tracker.engine.trials import Modifier, Verdict


class Remark(Struct, frozen=True, omit_defaults=True, tag="remark"):
    """Something that happened, other than a roll. Its wording is `event.KIND` in the catalogues."""

    kind: str
    who: str | None = None
    args: dict[str, Arg] = {}


def remark(kind: str, who: str | None = None, /, **args: Arg | None) -> Remark:
    """An argument that is None is left out, since a session could not store it."""
    return Remark(kind, who, {name: value for name, value in args.items() if value is not None})


FAILED = Remark("failed")
"""Yielded by a rule whose intended effect did not come about. Odds count it; the log leaves it out."""

UNRECOGNISED = "unrecognised"
"""The kind of remark that stands for a part of a stored entry that this version does not know."""


class Throw(Struct, frozen=True, omit_defaults=True):
    """The result of one roll."""

    key: str
    dice: str
    shown: int
    who: str | None = None
    faces: tuple[int, ...] = ()
    modifiers: tuple[Modifier, ...] = ()
    under: bool = False
    passed: bool | None = None
    """None for a roll that cannot pass or fail, such as damage."""


class Rolled(Struct, frozen=True, tag="rolled"):
    """A trial after its dice have been rolled and judged."""

    name: str
    throws: tuple[Throw, ...]
    verdict: Verdict


Event = Remark | Rolled


class Change(Struct, frozen=True):
    """One field before and after a command.

    `who` is empty for a field of the fight itself, and `field` is empty when a whole combatant was added or removed.
    """

    who: str
    field: str
    before: Any
    after: Any


class Role(Struct, frozen=True):
    """Who a combatant was when an entry was made, since it may since have been renamed, revealed or removed."""

    name: str
    pc: bool
    hidden: bool


class Entry(Struct, frozen=True, omit_defaults=True):
    """One command in the history. Its number in the log is its position there, from 1."""

    verb: str
    round: int = 0
    """The round in which it was given, or 0 outside a fight."""
    actor: str | None = None
    targets: tuple[str, ...] = ()
    forced: bool = False
    answers: dict[str, str] = {}
    events: tuple[Event, ...] = ()
    changes: tuple[Change, ...] = ()
    cast: dict[str, Role] = {}
    joined: bool = False
    """Whether the app added it to the entry before, so that the two are undone together."""
    amends: int = 0
    """The number of the entry that this one plays again. Its verb, answers and events are then that action's."""
    charged: tuple[str, ...] = ()
    """The ids of those who have so far paid a point to amend that entry."""
    reverses: int = 0


def blow_by_blow(events: Sequence[Event]) -> set[int]:
    """The places of the events from a remark `blow-by-blow` up to its `in-all`. They are no part of the headline."""
    found, opened = set[int](), None
    for index, event in enumerate(events):
        if isinstance(event, Remark) and event.kind == "blow-by-blow":
            opened = index
        elif isinstance(event, Remark) and event.kind == "in-all" and opened is not None:
            found.update(range(opened, index))
    return found
