"""Finding something by a few letters of its name."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from tracker.engine.words import fold

T = TypeVar("T")


def best_matches(typed: str, named: Iterable[tuple[Sequence[str], T]]) -> list[T]:
    """Those with a name that is what was typed, then that starts with it, then that has it anywhere."""
    wanted, found = fold(typed), []
    for names, item in named:
        folded = [fold(name) for name in names]
        tests = wanted in folded, any(n.startswith(wanted) for n in folded), any(wanted in n for n in folded)
        if any(tests):
            found.append((tests.index(True), item))
    return [item for _, item in sorted(found, key=lambda each: each[0])]
