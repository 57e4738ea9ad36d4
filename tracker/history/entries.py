"""A list of entries in which those that came from a file are read only when they are asked for."""

from collections.abc import Iterable, Iterator, MutableSequence
from typing import Any, Self, overload

from tracker.engine.events import Entry


class Slot:
    """One entry of the history. `line` is its text in the file, kept so that unknown keys are saved again unchanged."""

    __slots__ = ("_entry", "line")

    def __init__(self, entry: Entry | None = None, line: bytes | None = None) -> None:
        self._entry, self.line = entry, line

    @property
    def entry(self) -> Entry:
        if self._entry is None:
            self._entry = self.read()
        return self._entry

    def peek(self) -> Entry:
        """The entry, which is not kept if it has to be read. It takes several times the memory of its line."""
        return self.read() if self._entry is None else self._entry

    def read(self) -> Entry:
        """A subclass that is created without its entry must override this to load it."""
        raise NotImplementedError


class Entries(MutableSequence[Entry]):
    """A list of entries. Iterating, slicing and comparing parse the entries involved; `len` and `copy` do not."""

    def __init__(self, slots: Iterable[Slot] = ()) -> None:
        self.slots = list(slots)

    def __len__(self) -> int:
        return len(self.slots)

    def __iter__(self) -> Iterator[Entry]:
        return (slot.entry for slot in self.slots)

    @overload
    def __getitem__(self, index: int) -> Entry: ...
    @overload
    def __getitem__(self, index: slice) -> list[Entry]: ...
    def __getitem__(self, index: int | slice) -> Entry | list[Entry]:
        return [slot.entry for slot in self.slots[index]] if isinstance(index, slice) else self.slots[index].entry

    def __setitem__(self, index: int | slice, value: Any) -> None:
        if isinstance(index, slice):
            self.slots[index] = map(Slot, value)
        else:
            self.slots[index] = Slot(value)

    def __delitem__(self, index: int | slice) -> None:
        del self.slots[index]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Entries | list) and list(self) == list(other)

    __hash__ = None  # type: ignore[assignment]

    def __repr__(self) -> str:
        return f"Entries({list(self)!r})"

    def insert(self, index: int, value: Entry) -> None:
        self.slots.insert(index, Slot(value))

    def clear(self) -> None:
        self.slots.clear()

    def copy(self) -> Self:
        return type(self)(self.slots)

    def move_last(self, count: int, to: "Entries") -> None:
        """Pop `count` entries and append each to `to`, keeping their stored lines."""
        to.slots += [self.slots.pop() for _ in range(count)]
