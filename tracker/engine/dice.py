"""Dice: reading them, rolling them repeatably, and counting the ways they can fall."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from itertools import accumulate, product
from math import prod

from msgspec import Struct

from tracker.engine import limits
from tracker.engine.message import Refusal, excerpt
from tracker.engine.words import arithmetic, read_whole

_MOST_FALLS = 50_000
_TERM = re.compile(r"([-+]?)(?:([0-9]*)d([0-9]*)|([0-9]+))")
_EXPRESSION = re.compile(r"[-+]?(?:[0-9]*d[0-9]*|[0-9]+)(?:[-+](?:[0-9]*d[0-9]*|[0-9]+))*")


class Dice(Struct, frozen=True):
    """Some dice, listed by their numbers of sides. A negative number is a die that is subtracted."""

    sides: tuple[int, ...]
    keep: int = 0
    """How many of the highest count or, if it is negative, of the lowest. With 0 they all do."""
    digits: bool = False
    """Whether two dice are read as tens and units."""

    def __str__(self) -> str:
        if self.digits:
            return "D66"
        groups = (
            f"{'-' if side < 0 else '+'}{self.sides.count(side)}d{abs(side)}" for side in dict.fromkeys(self.sides)
        )
        kept = f"k{'h' if self.keep > 0 else 'l'}{abs(self.keep)}" if self.keep else ""
        return "".join(groups).removeprefix("+") + kept

    @property
    def plain(self) -> bool:
        """Whether the faces are simply added up."""
        return not (self.keep or self.digits)

    @property
    def countable(self) -> bool:
        """Whether `ways` is quick for these dice."""
        return self.plain or prod(self.sides) <= _MOST_FALLS

    @property
    def least(self) -> int:
        return self.total(tuple(1 if side > 0 else -side for side in self.sides))

    @property
    def most(self) -> int:
        return self.total(tuple(max(side, 1) for side in self.sides))

    def can_show(self, total: int) -> bool:
        return self.least <= total <= self.most and (not self.digits or total in ways(self))

    def total(self, faces: tuple[int, ...]) -> int:
        if self.digits:
            return 10 * faces[0] + faces[1]
        if self.keep:
            return sum(sorted(faces, reverse=self.keep > 0)[: abs(self.keep)])
        return sum(face if side > 0 else -face for face, side in zip(faces, self.sides, strict=True))


@lru_cache(maxsize=128)
def d6(count: int) -> Dice:
    return Dice((6,) * count)


def read_dice(text: str) -> tuple[Dice, int]:
    """The dice and the constant of an expression such as `2d6+1`, `d20`, `3d` or `5`."""
    expression = arithmetic(text)
    if not _EXPRESSION.fullmatch(expression):
        raise Refusal("not-dice", value=excerpt(text))
    sides: list[int] = []
    constant = 0
    for sign, count, faces, number in _TERM.findall(expression):
        if number:
            constant += read_whole(sign + number)
            continue
        if len(count) > 9 or len(sides) + int(count or 1) > limits.DICE:
            raise Refusal("too-many-dice", most=limits.DICE)
        if len(faces) > 9 or int(faces or 6) > limits.SIDES:
            raise Refusal("too-many-sides", most=limits.SIDES)
        if int(count or 1) == 0 or int(faces or 6) == 0:
            raise Refusal("not-dice", value=excerpt(text))
        sides += [int(sign + (faces or "6"))] * int(count or 1)
    return Dice(tuple(sides)), read_whole(str(constant))


class Stream(Struct, frozen=True):
    """The dice of one command. Each roll is a hash of its key, so typing or amending one roll changes no other."""

    seed: int
    counter: int
    again: Mapping[str, int] = {}
    """For each key that `amend` rolls again, the counter to use instead of `counter`."""

    def roll(self, key: str, dice: Dice) -> tuple[int, ...]:
        return tuple(self._number(key, index) % abs(side) + 1 for index, side in enumerate(dice.sides))

    def _number(self, key: str, index: int) -> int:
        from hashlib import blake2b  # Imported late because it loads OpenSSL, which slows every start-up.

        text = f"{self.seed}/{self.again.get(key, self.counter)}/{key}/{index}"
        return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), "big")


@lru_cache(maxsize=128)
def ways(dice: Dice) -> dict[int, int]:
    """For each total, how many ways the dice can show it."""
    if not dice.plain:
        return dict(sorted(Counter(map(dice.total, product(*(range(1, side + 1) for side in dice.sides)))).items()))
    counts = [1]
    for side in map(abs, dice.sides):
        sums = [0, *accumulate(counts)]
        counts = [sums[min(i + 1, len(counts))] - sums[max(i + 1 - side, 0)] for i in range(len(counts) + side - 1)]
    return dict(enumerate(counts, dice.least))
