"""The map's geometry: squares of one metre, x to the east and y to the south."""

import math
from functools import lru_cache

from tracker.engine.message import Refusal, excerpt
from tracker.engine.words import arithmetic, read_whole

Square = tuple[int, int]

DIRECTIONS = ("n", "ne", "e", "se", "s", "sw", "w", "nw")
ARCS = ("front", "left", "right", "rear")
_ARC_BY_EIGHTHS = ("front", "front", "right", "rear", "rear", "rear", "left", "front")


def distance(a: Square, b: Square) -> int:
    across, down = abs(a[0] - b[0]), abs(a[1] - b[1])
    return across if across > down else down


@lru_cache(maxsize=1024)
def direction(start: Square, end: Square) -> str | None:
    """The nearest of the eight directions, or None within one square."""
    if start == end:
        return None
    return DIRECTIONS[round(math.atan2(end[0] - start[0], start[1] - end[1]) / (math.pi / 4)) % 8]


def arc(start: Square, facing: str, end: Square) -> str:
    way = direction(start, end) or facing
    return _ARC_BY_EIGHTHS[(DIRECTIONS.index(way) - DIRECTIONS.index(facing)) % 8]


@lru_cache(maxsize=1024)
def read_square(text: str) -> Square:
    parts = arithmetic(text).strip("[]() ").split(",")
    if len(parts) != 2:
        raise Refusal("not-square", value=excerpt(text))
    return read_whole(parts[0]), read_whole(parts[1])


def square_text(square: Square) -> str:
    return f"{square[0]},{square[1]}"
