"""A roll as the GM types it: `12`, `3,2,4`, `3 2 4`, `t17`, `12-2` or just `+2`."""

import re

from msgspec import Struct
from msgspec.structs import replace

from tracker.engine.message import Refusal, excerpt
from tracker.engine.trials import Roll
from tracker.engine.words import arithmetic, read_whole

_TYPED_ROLL = re.compile(r"(?:t(-?[0-9]{1,6})|([0-9]{1,6}(?:[, ][0-9]{1,6})*))?((?:[-+][0-9]+)*)")


class TypedRoll(Struct, frozen=True):
    numbers: tuple[int, ...] = ()
    """The dice's total alone, or their faces. Empty when the tracker is to roll."""
    with_sheet: bool = False
    modifier: int | None = None

    def __str__(self) -> str:
        modifier = "" if self.modifier is None else f"{self.modifier:+}"
        return ("t" if self.with_sheet else "") + ",".join(map(str, self.numbers)) + modifier

    def over(self, earlier: "TypedRoll") -> "TypedRoll":
        """This roll, with any missing dice or modifier taken from `earlier`."""
        modifier = earlier.modifier if self.modifier is None else self.modifier
        return replace(self if self.numbers else earlier, modifier=modifier)

    def shown(self, roll: Roll) -> int:
        """The total on the dice, without modifiers. Refuses a total or faces that these dice cannot show."""
        dice, numbers = roll.dice, self.numbers
        if len(numbers) > 1 or (dice.sides[0] < 0 and len(dice.sides) == 1 and not self.with_sheet):
            fits = len(numbers) == len(dice.sides)
            if not fits or not all(1 <= face <= abs(side) for face, side in zip(numbers, dice.sides, strict=True)):
                raise Refusal("bad-faces", key=roll.key, dice=str(dice), value=excerpt(self))
            return dice.total(numbers)
        sheet = roll.sheet_bonus if self.with_sheet else 0
        total = numbers[0] - sheet
        if total % 1 or not dice.can_show(int(total)):
            raise Refusal(
                "bad-called-total" if sheet else "bad-total",
                key=roll.key,
                dice=str(dice),
                value=numbers[0],
                least=dice.least + sheet,
                most=dice.most + sheet,
            )
        return int(total)


def read_typed_roll(text: str) -> TypedRoll:
    found = _TYPED_ROLL.fullmatch(arithmetic(text))
    if not found:
        raise Refusal("not-roll", value=excerpt(text))
    total, numbers, signed = found.groups()
    modifier = read_whole(str(sum(map(read_whole, re.findall(r"[-+][0-9]+", signed))))) if signed else None
    if total:
        return TypedRoll((int(total),), True, modifier)
    return TypedRoll(tuple(map(int, re.split("[, ]", numbers))) if numbers else (), False, modifier)
