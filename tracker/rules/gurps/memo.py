"""Remembering results that a forecast asks for again and again."""

from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Memo(Generic[T]):
    """Like `lru_cache`, for arguments that cannot be hashed, such as sheets. The caller makes the key."""

    def __init__(self, work: Callable[..., T], most: int) -> None:
        self._work, self._most = work, most
        self._known: dict[Hashable, T] = {}

    def get(self, key: Hashable, *arguments: Any) -> T:
        if (found := self._known.get(key)) is None:
            if len(self._known) >= self._most:
                self._known.clear()
            found = self._known[key] = self._work(*arguments)
        return found
