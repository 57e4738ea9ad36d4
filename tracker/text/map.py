"""The map as text. Each square is three characters wide: a label, and an arrow for its facing."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from tracker.engine.squares import DIRECTIONS, Square

ARROWS = dict(zip(DIRECTIONS, "↑↗→↘↓↙←↖", strict=True))
EMPTY = " · "
CELL = 3


class Token(NamedTuple):
    label: str
    side: str
    facing: str
    down: bool
    active: bool
    pointed: bool = False
    shares: bool = False
    """Whether someone else stands on the same square, unseen."""

    @property
    def text(self) -> str:
        """The `&` of a shared square goes before a short label, and takes the arrow's place after a long one."""
        label, arrow = self.label, "x" if self.down else ARROWS[self.facing]
        if self.shares:
            label, arrow = (f"&{label}", arrow) if len(label) == 1 else (label, "&")
        return f"{label:>2}{arrow}"[-CELL:]


def on_top(tokens: Iterable[tuple[Square, Token]]) -> dict[Square, Token]:
    """The one to draw on each square: whoever is pointed at, or else the actor, or else someone who stands."""
    stacks: dict[Square, list[Token]] = {}
    for square, token in tokens:
        stacks.setdefault(square, []).append(token)
    drawn = {}
    for square, stack in stacks.items():
        *under, top = sorted(stack, key=lambda token: (token.pointed, token.active, not token.down))
        drawn[square] = top._replace(shares=not all(token.down for token in under))
    return drawn


def extent(squares: Iterable[Square]) -> tuple[int, int]:
    """How many columns and rows hold them all."""
    xs, ys = zip(*squares, strict=True)
    return max(xs) - min(xs) + 1, max(ys) - min(ys) + 1


def window(squares: Iterable[Square], focus: Square, columns: int, rows: int) -> tuple[range, range]:
    """The columns and rows to draw: centred on the squares, and moved as far as it takes to show the focus."""

    def axis(values: tuple[int, ...], kept: int, room: int) -> range:
        start = (min(values) + max(values) + 1 - room) // 2
        edge = 0 if max(values) - min(values) < room else min(2, (room - 1) // 2)
        start = max(kept + edge - room + 1, min(start, kept - edge))
        return range(start, start + room)

    xs, ys = zip(*squares, strict=True)
    return axis(xs, focus[0], columns), axis(ys, focus[1], rows)


def plain_map(tokens: Mapping[Square, Token], most: int = 40) -> list[str]:
    columns, rows = (min(most, size + 2) for size in extent(tokens))
    xs, ys = window(tokens, next(iter(tokens)), columns, rows)
    return ["".join(tokens[x, y].text if (x, y) in tokens else EMPTY for x in xs).rstrip() for y in ys]
