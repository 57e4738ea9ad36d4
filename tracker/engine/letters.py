"""Telling equal names apart: Guard A, Guard B, … Guard AA. Digits are not used because they select targets."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from tracker.engine import limits
from tracker.engine.words import fold

_LETTERED = re.compile(r"(.+) ([A-Z]{1,2})", re.DOTALL)


def letter(position: int) -> str:
    """A for 1, Z for 26, AA for 27."""
    rest, last = divmod(position - 1, 26)
    return (letter(rest) if rest else "") + chr(ord("A") + last)


def split_letter(name: str) -> tuple[str, int]:
    """A name without its letter, and the letter's position, or 0 if it has none."""
    if not (found := _LETTERED.fullmatch(name)):
        return name, 0
    position = 0
    for character in found[2]:
        position = position * 26 + ord(character) - ord("A") + 1
    return found[1], position


def lettered(names: Sequence[str], taken: Iterable[str] = ()) -> list[str]:
    """The names, made distinct from each other and from `taken`. New letters follow the last one already in use."""
    used: set[str] = set()
    last: dict[str, int] = {}

    def take(name: str) -> str:
        base, position = split_letter(name)
        used.add(fold(name))
        last[fold(base)] = max(last.get(fold(base), 0), position or 1)
        return name

    for name in taken:
        take(name)
    counts = Counter(map(fold, names))
    plain = {name for name in names if counts[fold(name)] == 1 and fold(name) not in used and fold(name) not in last}
    for name in plain:
        take(name)

    def next_of(name: str) -> str:
        base = (split_letter(name)[0] if fold(name) in used else name)[: limits.NAME_LENGTH - 3]
        position = last.get(fold(base), 0) + 1
        while fold(f"{base} {letter(position)}") in used:
            position += 1
        return take(f"{base} {letter(position)}")

    return [name if name in plain else next_of(name) for name in names]


def in_runs(names: Iterable[str]) -> list[str]:
    """The names, with three or more in a row as one: Guard A, Guard B and Guard C are `Guard A–C`."""
    runs: list[list[str]] = []
    for name in names:
        base, position = split_letter(name)
        if runs and position > 1 and split_letter(runs[-1][-1]) == (base, position - 1):
            runs[-1].append(name)
        else:
            runs.append([name])
    return [name for run in runs for name in (run if len(run) < 3 else [f"{run[0]}–{run[-1].rpartition(' ')[2]}"])]
