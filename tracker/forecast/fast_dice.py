"""Dice for forecasts: quick, and the same for one seed on every system. A session's dice are in `engine.dice`."""

import random
from collections.abc import Callable
from functools import lru_cache
from hashlib import blake2b
from math import prod

from tracker.engine.dice import Dice, ways

Rng = Callable[[], float]
"""Gives a random number from 0 up to 1."""


def seeded(seed: str) -> Rng:
    # Of the `random` module, only `random()` after an integer seed is promised never to change.
    return random.Random(int.from_bytes(blake2b(seed.encode(), digest_size=8).digest())).random


@lru_cache(maxsize=64)
def _totals(sides: tuple[int, ...]) -> list[int] | None:
    """The total of every way that a few dice can fall, so that one random number rolls them all. None for many dice."""
    if abs(prod(sides)) > 6**4:
        return None
    return [total for total, count in ways(Dice(sides)).items() for _ in range(count)]


def roll_total(dice: Dice, rng: Rng) -> int:
    if totals := _totals(dice.sides):
        return totals[int(rng() * len(totals))]
    return dice.total(tuple(int(rng() * abs(side)) + 1 for side in dice.sides))
