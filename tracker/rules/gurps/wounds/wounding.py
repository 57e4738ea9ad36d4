"""From a damage roll to injury: armour, the wounding multipliers, and the most that a limb or a diffuse body takes."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from tracker.engine.message import Message, say
from tracker.engine.trials import Judge, Verdict
from tracker.rules.gurps.damage import PIERCING, TYPES
from tracker.rules.gurps.sheet import Character
from tracker.rules.gurps.sheet.anatomy import TORSO, Location

FATIGUE = "fat"
POINTED = ("imp", *PIERCING)

# The multipliers. A type that is not listed has ×1, or, for a location or a body, keeps its usual one.
BY_TYPE = {"pi-": "1/2", "cut": "3/2", "pi+": "3/2", "imp": "2", "pi++": "2"}
_BRAIN = {type: "4" for type in TYPES if type not in ("tox", FATIGUE)}
BY_LOCATION = {
    "skull": _BRAIN,
    "eye": _BRAIN,
    "face": {"cor": "3/2"},
    "neck": {"cr": "3/2", "cor": "3/2", "cut": "2"},
    "vitals": dict.fromkeys(POINTED, "3") | {"burn": "2"},
    **{limb: {"imp": "1", "pi+": "1", "pi++": "1"} for limb in ("arm", "leg", "limb", "hand", "foot", "extremity")},
}
BY_BODY = {
    "unliving": {"imp": "1", "pi++": "1", "pi+": "1/2", "pi": "1/3", "pi-": "1/5"},
    "homogenous": {"imp": "1/2", "pi++": "1/2", "pi+": "1/3", "pi": "1/5", "pi-": "1/10"},
}
LACKING = {
    "skull": ("no-brain", "face"),
    "eye": ("no-brain", "face"),
    "vitals": ("no-vitals", TORSO),
    "groin": ("no-vitals", TORSO),
    "neck": ("no-neck", TORSO),
}
"""For a location, the trait that takes its weakness away, and what it then wounds as."""
CRIPPLED_OVER = {"arm": 2, "leg": 2, "limb": 2, "hand": 3, "foot": 3, "extremity": 3, "eye": 10}
"""Injury of more than HP divided by this cripples it."""
BLUNT_TRAUMA = {"cr": 5, "cut": 10, **dict.fromkeys(POINTED, 10)}
"""Each full this much that flexible armour stops is a point of injury."""


def wounds_as(target: Character, kind: str) -> str:
    """The location whose multipliers and knockdown count."""
    if target.body in ("homogenous", "diffuse"):
        return TORSO
    return LACKING[kind][1] if kind in LACKING and target.trait(LACKING[kind][0]) else kind


@lru_cache(maxsize=1024)
def multiplier(type: str, kind: str, body: str, vulnerable: float = 1) -> tuple[int, int]:
    """As a numerator and a denominator, so that the injury is rounded only once."""
    by_body = None if kind in ("skull", "eye", "vitals") else BY_BODY.get(body, {}).get(type)
    found = by_body or BY_LOCATION.get(kind, {}).get(type) or BY_TYPE.get(type, "1")
    return (Fraction(found) * Fraction(str(vulnerable))).as_integer_ratio()


def least_crippling(target: Character, kind: str) -> int | None:
    if kind not in CRIPPLED_OVER or target.body == "diffuse" or (kind == "eye" and target.body == "homogenous"):
        return None
    return target.hp // CRIPPLED_OVER[kind] + 1


def divided(dr: int, divisor: float) -> int:
    """Against a divisor under 1, a DR of 0 counts as 1."""
    if dr == 0:
        return 1 if divisor < 1 else 0
    return 100 * dr // round(100 * divisor)  # In hundredths, as 7 / 0.07 falls just short of 100.


class Harm(NamedTuple):
    injury: int
    penetrated: bool = False
    knockback: int = 0
    """In metres."""


class Wounding(Struct, frozen=True):
    """What becomes of basic damage of one type at one place."""

    type: str
    dr: int
    flexible: bool = False
    times: tuple[int, int] = (1, 1)
    most: int | None = None
    knockback_per: int | None = None
    """The basic damage for each metre of knockback, if there is any."""

    def harm(self, damage: int) -> Harm:
        if penetrated := damage > self.dr:
            injury = max(1, (damage - self.dr) * self.times[0] // self.times[1]) if self.times[0] else 0
        else:
            injury = damage // BLUNT_TRAUMA[self.type] if self.flexible and self.type in BLUNT_TRAUMA else 0
        pushes = self.type == "cr" or (self.type == "cut" and not penetrated)
        metres = damage // self.knockback_per if pushes and self.knockback_per else 0
        return Harm(injury if self.most is None else min(injury, self.most), penetrated, metres)

    @property
    def factor(self) -> float | str:
        above, below = self.times
        return above / below if 10 % below == 0 else f"{above}/{below}"

    def steps(self, damage: int) -> tuple[Message, ...]:
        steps = [say("step.dr", n=-self.dr)] if self.dr else []
        harm = self.harm(damage)
        if harm.injury and not harm.penetrated:
            steps.append(say("step.blunt-trauma"))
        elif self.factor != 1:
            steps.append(say("step.type", n=self.factor, type=say(f"type.{self.type}")))
        return (*steps, say("step.most", n=harm.injury)) if harm.injury == self.most else tuple(steps)


def wounding(
    target: Character, location: Location, type: str, divisor: float = 1, *, explosion: bool = False
) -> Wounding:
    armour, kind = target.dr_at(location), location.kind
    times = multiplier(type, wounds_as(target, kind), target.body, target.vulnerable.get(type, 1))
    most = None if type == FATIGUE or kind == "eye" else least_crippling(target, kind)
    if target.body == "diffuse" and not explosion:
        most = 1 if type in POINTED else 2
    return Wounding(type, divided(armour.against(type), divisor), armour.flexible, times, most)


class BasicDamage(Judge, frozen=True):
    """The roll, at least 0 if crushing and otherwise at least 1, then a critical's multiplier, then halving."""

    type: str
    times: int = 1
    critical_times: int = 1
    halved: bool = False

    def of(self, rolled: float) -> int:
        damage = max(int(rolled) * self.times, 0 if self.type == "cr" else 1) * self.critical_times
        return damage // 2 if self.halved else damage

    def steps(self, rolled: float) -> tuple[Message, ...]:
        steps = [say("step.times", n=self.times)] if self.times != 1 else []
        steps += [say("step.critical-times", n=self.critical_times)] if self.critical_times != 1 else []
        steps += [say("step.halved")] if self.halved else []
        return (*steps, say("step.damage", n=self.of(rolled))) if self.of(rolled) != rolled else ()

    def outcome(self, dice: Sequence[int], bonuses: Sequence[float]) -> int:
        return self.of(dice[0] + bonuses[0])

    def verdict(self, dice: Sequence[int], bonuses: Sequence[float]) -> Verdict:
        return Verdict(score=self.outcome(dice, bonuses), steps=self.steps(dice[0] + bonuses[0]))


class Injury(Judge, frozen=True):
    """A damage roll all the way to its harm, so that the odds need follow only the rolls that differ in that."""

    basic: BasicDamage
    wounding: Wounding

    def outcome(self, dice: Sequence[int], bonuses: Sequence[float]) -> Harm:
        return self.wounding.harm(self.basic.outcome(dice, bonuses))

    def verdict(self, dice: Sequence[int], bonuses: Sequence[float]) -> Verdict:
        steps = *self.basic.steps(dice[0] + bonuses[0]), *self.wounding.steps(self.basic.outcome(dice, bonuses))
        return Verdict("damage", self.outcome(dice, bonuses).injury, steps=steps)
