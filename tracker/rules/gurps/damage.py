"""Damage: how it is written, and what ST makes of it."""

import re
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from tracker.engine.dice import read_dice
from tracker.engine.fields import Kind, items, scalar
from tracker.engine.message import Message, Refusal, excerpt, say
from tracker.engine.words import arithmetic, match, read_whole

TYPES = {
    "cr": ("crushing", "叩き", "打撃"),
    "cut": ("cutting", "切り"),
    "imp": ("impaling", "刺し"),
    "pi-": ("貫通-",),
    "pi": ("piercing", "貫通"),
    "pi+": ("貫通+",),
    "pi++": ("貫通++",),
    "burn": ("burning", "焼き"),
    "tox": ("toxic", "毒"),
    "cor": ("corrosion", "腐食"),
    "fat": ("fatigue", "疲労"),
}
PIERCING = ("pi-", "pi", "pi+", "pi++")
BASES = {"thr": ("thrust", "突き"), "sw": ("swing", "振り")}

# Thrust and swing damage, as dice and adds. Each row is for any ST up to its key.
BY_ST = {
    2: ((1, -6), (1, -5)),
    4: ((1, -5), (1, -4)),
    6: ((1, -4), (1, -3)),
    8: ((1, -3), (1, -2)),
    9: ((1, -2), (1, -1)),
    10: ((1, -2), (1, 0)),
    11: ((1, -1), (1, 1)),
    12: ((1, -1), (1, 2)),
    13: ((1, 0), (2, -1)),
    14: ((1, 0), (2, 0)),
    15: ((1, 1), (2, 1)),
    16: ((1, 1), (2, 2)),
    17: ((1, 2), (3, -1)),
    18: ((1, 2), (3, 0)),
    19: ((2, -1), (3, 1)),
    20: ((2, -1), (3, 2)),
    21: ((2, 0), (4, -1)),
    22: ((2, 0), (4, 0)),
    23: ((2, 1), (4, 1)),
    24: ((2, 1), (4, 2)),
    25: ((2, 2), (5, -1)),
    26: ((2, 2), (5, 0)),
    28: ((3, -1), (5, 1)),
    30: ((3, 0), (5, 2)),
    32: ((3, 1), (6, -1)),
    34: ((3, 2), (6, 0)),
    36: ((4, -1), (6, 1)),
    38: ((4, 0), (6, 2)),
    40: ((4, 1), (7, -1)),
}
HIGHEST_ST = max(BY_ST)

_FRAGMENTS = r"\[([0-9]+d)6?([-+][0-9]+)?(?: ?cut)?\]"
_DAMAGE = re.compile(
    r"(?:(?P<base>thrust|thr|swing|sw|突き|振り)|(?P<dice>[0-9]+d6?)|(?P<flat>[0-9]+))(?P<adds>[-+][0-9]+)?"
    r"(?: ?[x×*] ?(?P<times>[1-9][0-9]{0,2}))?"
    r" ?(?:\((?P<divisor>[0-9]{1,4}(?:\.[0-9]{1,2})?|\.[0-9]{1,2})\))? ?(?P<type>[^ 0-9/]+?)"
    r"(?P<explosive> ?(?:exp?|爆発))?(?P<per_point>/(?:point|点))?"
)


def _dice_text(dice: int, adds: int) -> str:
    return f"{dice}d{adds:+}" if adds else f"{dice}d"


class DamageFormula(Struct, frozen=True):
    """A damage as it is written: `sw+1 cut`, `thr+1(0.5) pi`, `2 burn`, `6dx2 cr ex [3d]`, `1d burn/point`."""

    base: str | None
    dice: int
    adds: int
    type: str
    divisor: float = 1
    times: int = 1
    explosive: bool = False
    fragments: tuple[int, int] | None = None
    """The dice and adds of an explosion's fragments."""
    per_point: bool = False
    """Whether the dice and adds are for each point of energy."""

    @property
    def amount(self) -> str:
        """All that is written before the type."""
        start = self.base or (f"{self.dice}d" if self.dice else "")
        adds = f"{self.adds:+}" if self.adds else ""
        times = f"x{self.times}" if self.times != 1 else ""
        divisor = f"({self.divisor:g})" if self.divisor != 1 else ""
        return f"{start + adds if start else self.adds}{times}{divisor}"

    @property
    def ending(self) -> str:
        """All that is written after the type."""
        fragments = f" [{_dice_text(*self.fragments)}]" if self.fragments else ""
        return (" ex" if self.explosive else "") + ("/point" if self.per_point else "") + fragments

    @property
    def like_gunfire(self) -> bool:
        """Whether it is piercing or burning, in plain dice."""
        return self.base is None and self.type.startswith(("pi", "burn"))

    def __str__(self) -> str:
        return f"{self.amount} {self.type}{self.ending}"

    def said(self) -> Message:
        """As it is written, with its words in the GM's language."""
        amount: Message | str = self.amount
        if self.base:
            amount = say("sheet.by-st", base=say(f"damage-base.{self.base}"), rest=self.amount.removeprefix(self.base))
        return say("sheet.damage", dice=amount, type=say(f"short-type.{self.type}"), more=self.ending)

    def at(self, st: int) -> "DamageFormula":
        """The damage with `thr` or `sw` turned into dice for that ST."""
        if self.base is None:
            return self
        dice, adds = by_st(self.base, st)
        return replace(self, base=None, dice=dice, adds=adds + self.adds)


@lru_cache(maxsize=128)
def by_st(base: str, st: int) -> tuple[int, int]:
    if st > HIGHEST_ST:
        raise Refusal("st-too-high", most=HIGHEST_ST)
    thrust, swing = next(row for limit, row in BY_ST.items() if st <= limit)
    return swing if base == "sw" else thrust


@lru_cache(maxsize=1024)
def read_damage(text: str) -> DamageFormula:
    plain = arithmetic(text) if len(text) < 60 else ""
    pieces = re.search(_FRAGMENTS, plain)
    found = _DAMAGE.fullmatch(arithmetic(plain.replace(pieces[0], " ", 1)) if pieces else plain)
    type = found and match(found["type"], TYPES, TYPES)
    if not found or not type or float(found["divisor"] or 1) == 0 or (pieces and not found["explosive"]):
        raise Refusal("not-damage", value=excerpt(text))
    adds = read_whole(str(read_whole(found["flat"] or "0") + read_whole(found["adds"] or "0")))
    if found["flat"] and adds < 0:
        raise Refusal("not-damage", value=excerpt(text))
    return DamageFormula(
        base=match(found["base"] or "", BASES, BASES),
        dice=_count(found["dice"]) if found["dice"] else 0,
        adds=adds,
        type=type,
        divisor=float(found["divisor"] or 1),
        times=int(found["times"] or 1),
        explosive=bool(found["explosive"]),
        fragments=(_count(pieces[1]), read_whole(pieces[2] or "0")) if pieces else None,
        per_point=bool(found["per_point"]),
    )


def _count(dice: str) -> int:
    return len(read_dice(dice)[0].sides)


class DamageFormulas(Kind):
    """One damage or a list of them, kept as text in its plain spelling."""

    def read(self, raw: object) -> tuple[str, ...]:
        return tuple(str(read_damage(scalar(item))) for item in items(raw) or [""])

    def write(self, value: tuple[str, ...]) -> str | list[str]:
        return value[0] if len(value) == 1 else list(value)
