"""The map as text. Each square is three characters wide: a label, and an arrow for its facing."""

from collections.abc import Iterable, Mapping

from tracker.engine.squares import DIRECTIONS, Square

ARROWS = dict(zip(DIRECTIONS, "↑↗→↘↓↙←↖", strict=True))
EMPTY = " · "
CELL = 3


def token(label: str, facing: str, down: bool) -> str:
    return f"{label:>2}{'x' if down else ARROWS[facing]}"[-CELL:]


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


def plain_map(tokens: Mapping[Square, str], most: int = 40) -> list[str]:
    columns, rows = (min(most, size + 2) for size in extent(tokens))
    xs, ys = window(tokens, next(iter(tokens)), columns, rows)
    return ["".join(tokens.get((x, y), EMPTY) for x in xs).rstrip() for y in ys]
