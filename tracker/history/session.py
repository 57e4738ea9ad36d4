"""A session: the present state, and the history that leads to it."""

import dataclasses
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tracker.commands.sheet_library import SheetLibrary
from tracker.engine.actions import Command
from tracker.engine.dice import Stream
from tracker.engine.events import Change, Entry, Remark, Role, Rolled
from tracker.engine.message import Message, Refusal
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.state import AnyFight
from tracker.history import changes
from tracker.history.entries import Entries


class DiceMode(StrEnum):
    AUTO = "auto"
    PLAYERS = "players"
    TABLE = "table"


class Draft(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A half-done action: only a command and the answers so far."""

    command: Command
    steps: tuple[dict[str, str], ...] = ()
    """Each answer of the GM's, with the dice that the tracker rolled after it."""
    brief: bool = False
    """Whether choices that have a default take it, as they do for a typed command."""
    autoplayed: int = 0
    """For a command of a turn that the policy is playing, its place in that turn, from 1."""

    @property
    def whole(self) -> Command:
        answers = dict(self.command.answers)
        for step in self.steps:
            answers |= step
        return replace(self.command, answers=answers)


class Reply(Struct, frozen=True):
    """The result of a command: the entries made, undone or redone, each with its number, and any other messages."""

    entries: Sequence[tuple[int, Entry]] = ()
    how: str = "done"
    notes: Sequence[Message] = ()


@dataclass
class Session:
    rules: AnyRuleset
    fight: AnyFight
    seed: int
    title: str = ""
    history: Entries = field(default_factory=Entries)
    undone: Entries = field(default_factory=Entries)
    """What `redo` would bring back. It takes the last first."""
    draft: Draft | None = None
    dice: DiceMode = DiceMode.AUTO
    totals: bool = False
    """Whether a number typed for a player character's roll already includes the modifiers on their sheet."""
    notes: str = ""
    """The encounter's notes, which the GM sees before the fight."""
    seen: tuple[str, ...] | None = None
    """In a campaign's evening, the ids of all who have joined the party. `campaign.toml` never adds them again."""
    library: SheetLibrary | None = field(default=None, compare=False)

    @property
    def stream(self) -> Stream:
        """The next command's dice.

        They depend on the history's length, so a command rolls the same again after undo.
        """
        return Stream(self.seed, len(self.history))

    def copy(self) -> "Session":
        """An independent copy: commands played on one do not affect the other."""
        return dataclasses.replace(self, history=self.history.copy(), undone=self.undone.copy())

    def read_all(self) -> None:
        """Read the entries that opening left unread. Raises `Refusal` if one is damaged."""
        for entries in (self.history, self.undone):
            list(entries)

    def commit(
        self, entry: Entry, after: AnyFight, heading: tuple[str, str] | None = None, by_way_of: AnyFight | None = None
    ) -> Reply:
        """Add an entry to the history, and make `after` the present state.

        `heading` is a new title and new notes. `by_way_of` is a state in between, so that one combatant can be
        recorded as removed and another as added under the same id.
        """
        was = self.title, self.notes
        own = zip((changes.TITLE, changes.NOTES), was, heading or was, strict=True)
        middle = self.fight if by_way_of is None else by_way_of
        changed = (
            *changes.diff(self.fight, middle),
            *changes.diff(middle, after),
            *(Change("", key, old, new) for key, old, new in own if old != new),
        )
        entry = replace(entry, changes=changed, cast=_cast(entry, self.fight, after))
        self.title, self.notes = heading or was
        self.history.append(entry)
        self.undone.clear()
        self.fight, self.draft = after, None
        return Reply([(len(self.history), entry)])

    def undo(self) -> Reply:
        if not self.history:
            raise Refusal("nothing-to-undo")
        first = len(self.history) - 1
        while first and self.history[first].joined:
            first -= 1
        entries, fight = self.history[first:], self.before(first + 1)
        self._set_heading((c, c.before) for entry in reversed(entries) for c in entry.changes)
        self.history.move_last(len(entries), to=self.undone)
        self.fight, self.draft = fight, None
        return Reply(list(enumerate(entries, first + 1)), "undone")

    def redo(self) -> Reply:
        if not self.undone:
            raise Refusal("nothing-to-redo")
        count = 1
        while count < len(self.undone) and self.undone[-count - 1].joined:
            count += 1
        entries, fight = self.undone[-count:][::-1], self.fight
        for entry in entries:
            fight = changes.put_back(self.rules, fight, entry.changes)
        self._set_heading((c, c.after) for entry in entries for c in entry.changes)
        self.undone.move_last(count, to=self.history)
        self.fight, self.draft = fight, None
        return Reply(list(enumerate(entries, len(self.history) - count + 1)), "redone")

    def _set_heading(self, values: Iterable[tuple[Change, Any]]) -> None:
        found = {change.field: value for change, value in values if not change.who}
        title, notes = found.get(changes.TITLE, self.title), found.get(changes.NOTES, self.notes)
        if not (isinstance(title, str) and isinstance(notes, str)):
            raise Refusal("history-unfit")
        self.title, self.notes = title, notes

    def before(self, number: int) -> AnyFight:
        """The state as it was before the entry with that number."""
        undone = [change for entry in reversed(self.history[number - 1 :]) for change in reversed(entry.changes)]
        return changes.take_back(self.rules, self.fight, undone)


def _cast(entry: Entry, before: AnyFight, after: AnyFight) -> dict[str, Role]:
    ids = [entry.actor, *entry.targets, *entry.charged]
    for event in entry.events:
        if isinstance(event, Rolled):
            ids += [throw.who for throw in event.throws]
        elif isinstance(event, Remark):
            ids.append(event.who)
    cast = {}
    for id in filter(None, ids):
        if combatant := after.combatants.get(id) or before.combatants.get(id):
            cast[id] = Role(combatant.name, combatant.pc, combatant.hidden or combatant.offstage)
    return cast
