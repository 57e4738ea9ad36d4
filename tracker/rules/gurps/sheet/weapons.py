"""A weapon's fields, and how its reach, range and parry are written."""

import re
from typing import Annotated, Any

from tracker.engine.fields import Decimal, Flag, Whole, items, scalar
from tracker.engine.message import Refusal, excerpt
from tracker.engine.state import Weapon
from tracker.engine.words import arithmetic, fold, read_whole
from tracker.rules.gurps.damage import DamageFormula, DamageFormulas
from tracker.rules.gurps.sheet.talents import SKILLS, Score, SkillUsed

NO_PARRY = "no"
LOWEST_PARRY_SCORE = 6
"""A parry this high cannot be a modifier, so it is the score itself."""

_PARRY = re.compile(r"([-+]?[0-9]{1,4}) ?(u|f|uf|fu)")
_REACH = re.compile(r"(?:c|[0-9]{1,4})\*?(?:[-,/](?:c|[0-9]{1,4})\*?)*")


class Parry(Whole):
    """A modifier or a score, with `U` if it is unbalanced and `F` for fencing. `false` if it cannot parry."""

    takes_none = True

    def read(self, raw: object) -> Any:
        if found := _PARRY.fullmatch(arithmetic(scalar(raw))):
            return f"{int(found[1])}{''.join(sorted(found[2].upper()))}"
        try:
            return super().read(raw)
        except Refusal:
            if fold(scalar(raw)) in ("false", "no", "none", "なし", "不可", "true", "yes"):
                return 0 if fold(scalar(raw)) in ("true", "yes") else NO_PARRY
            raise

    def write(self, value: int | str) -> int | str:
        return False if value == NO_PARRY else value


class Reach(Whole):
    """A number N is 1 to N, and 0 is close combat. Any other span is kept as its two ends: `C,1` or `2,3`."""

    def read(self, raw: object) -> Any:
        text = arithmetic(",".join(map(scalar, items(raw))) if isinstance(raw, list) else scalar(raw))
        if not _REACH.fullmatch(text):
            try:
                return super().read(raw)
            except Refusal:
                raise Refusal("not-reach", value=excerpt(text)) from None
        ends = [0 if end == "c" else int(end) for end in re.findall("c|[0-9]+", text)]
        least, most = min(ends), max(ends)
        return most if len(ends) == 1 or least == 1 or most == 0 else f"{least or 'C'},{most}"


class Range(Whole):
    """The greatest range. `150/1850` gives the range of half damage too."""

    def read(self, raw: object) -> int:
        return super().read(arithmetic(raw).rpartition("/")[2] if self.also_sets(raw) and isinstance(raw, str) else raw)

    def also_sets(self, raw: object) -> dict[str, Any]:
        half, slash, _ = arithmetic(scalar(raw)).rpartition("/")
        return {"half": read_whole(half, least=0)} if slash else {}


class GurpsWeapon(Weapon, frozen=True, kw_only=True):
    reach: Annotated[int | str, Reach("間合い", "長さ", least=0)] = 1  # type: ignore[assignment]
    range: Annotated[int | None, Range("射程", least=0)] = None
    skill: Annotated[str | None, SkillUsed("使用技能", "技能", known=SKILLS)] = None
    level: Annotated[int | None, Score("技能レベル", "レベル").headed("skill level")] = None
    damage: Annotated[tuple[str, ...], DamageFormulas("ダメージ")]
    parry: Annotated[int | str, Parry("受け")] = 0
    weight: Annotated[float | None, Decimal("重量", "重量（kg）")] = None
    acc: Annotated[int, Whole("正確さ", least=0).headed("accuracy")] = 0
    dr: Annotated[int, Whole("防護点", least=0)] = 4
    flat: Annotated[bool, Flag("刃を翻す", "刃を翻せる")] = True
    natural: Annotated[bool, Flag("生得武器")] = False
    min_st: Annotated[int | None, Whole("必要筋力", "必要体力", least=0)] = None
    hands: Annotated[int, Whole("使う手の数", least=1, most=2)] = 1
    half: Annotated[int | None, Whole("半致傷距離", "半減", least=0).headed("1/2D")] = None
    rof: Annotated[int, Whole("連射", least=1).headed("rate of fire")] = 1
    pellets: Annotated[int, Whole("散弾数", least=1)] = 1
    recoil: Annotated[int, Whole("反動", least=1).headed("rcl")] = 1
    bulk: Annotated[int, Whole("扱いにくさ", most=0)] = -2
    reload_time: Annotated[int, Whole("装填時間", least=1)] = 1
    thrown: Annotated[bool, Flag("投擲")] = False
    firearm: Annotated[bool | None, Flag("銃器")] = None

    @property
    def fixed(self) -> bool:
        return self.natural

    @property
    def ranged(self) -> bool:
        return self.range is not None or self.thrown

    @property
    def longest_reach(self) -> int:
        return self.reach if isinstance(self.reach, int) else int(self.reach.partition(",")[2])

    @property
    def shortest_reach(self) -> int:
        if isinstance(self.reach, int):
            return min(1, self.reach)
        return 0 if self.reach.startswith("C") else int(self.reach.partition(",")[0])

    @property
    def can_parry(self) -> bool:
        return not self.ranged and self.parry != NO_PARRY

    @property
    def parry_number(self) -> int:
        if isinstance(self.parry, int):
            return self.parry
        return 0 if self.parry == NO_PARRY else int(self.parry.rstrip("FU"))

    @property
    def unbalanced(self) -> bool:
        return isinstance(self.parry, str) and "U" in self.parry

    @property
    def fencing(self) -> bool:
        return isinstance(self.parry, str) and "F" in self.parry

    def is_firearm(self, damage: DamageFormula) -> bool:
        """Unless the sheet says, it is any ranged weapon whose damage is like gunfire."""
        if self.firearm is not None:
            return self.ranged and self.firearm
        return self.ranged and damage.like_gunfire
