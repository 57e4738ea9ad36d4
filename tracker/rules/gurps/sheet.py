"""The sheet. Each annotated field is one key of an encounter file."""

import re
from typing import Annotated, Any, Literal

from tracker.engine import limits
from tracker.engine.fields import Decimal, Flag, Group, Groups, Levels, Name, Names, Whole, scalar
from tracker.engine.message import Message, Refusal, because
from tracker.engine.state import Dropped, Record, Weapon
from tracker.engine.words import fold, narrow
from tracker.rules.common import sheet as common
from tracker.rules.common.sheet import Fighter, Scene, Shield
from tracker.rules.gurps.damage import HIGHEST_ST, DamageFormulas, read_damage

HIGH_PAIN_THRESHOLD = "high-pain-threshold"
TRAITS = common.TRAITS | {HIGH_PAIN_THRESHOLD: ("我慢強さ",)}
SKILLS = common.SKILLS | {"brawling": ("格闘",), "boxing": ("ボクシング",), "karate": ("空手",)}
GRAVEST_FIRST = ("dead", "mortally-wounded", "unconscious")
_GRAVE = frozenset(GRAVEST_FIRST)
NO_PARRY: Literal["no"] = "no"

_DASHED = re.compile(r"(.*\S)(?:[-−‐‑‒–—―]|(?<![ァ-ヶ])ー| [-−–—] )([0-9]+)")
_RELATIVE = re.compile(r"(?:.* )?(?:ST|DX|IQ|HT|Per|Will)|.*[:=]")
_HIGHEST_PARRY_MODIFIER = 5


class Score(Whole):
    """A number to roll under."""

    def plausible(self, value: int) -> bool:
        return value >= 0


class Scores(Levels):
    """The books write `Broadsword-13`, where the dash is no minus sign. In `Broadsword -1` and `DX-1` it is one."""

    plausible = Score().plausible

    def pair(self, item: object) -> tuple[str, str]:
        text = narrow(scalar(item)).strip()
        found = _DASHED.fullmatch(text) if len(text) <= 2 * limits.NAME_LENGTH else None
        return super().pair(f"{found[1]} {found[2]}" if found and not _RELATIVE.fullmatch(found[1]) else item)


class SkillUsed(Name):
    def plausible(self, value: str) -> bool:
        """`Broadsword-13` or `13` names no skill, so the weapon would be used at the default level."""
        return not re.search("(?:^|[- ])[0-9]+$", narrow(value))


class Parry(Whole):
    """A modifier, or `false` for a weapon that cannot parry."""

    takes_none = True

    def read(self, raw: object) -> Any:
        try:
            return super().read(raw)
        except Refusal:
            if fold(scalar(raw)) in ("false", "no", "none", "なし", "不可", "true", "yes"):
                return 0 if fold(scalar(raw)) in ("true", "yes") else NO_PARRY
            raise

    def plausible(self, value: int | str) -> bool:
        return isinstance(value, str) or value <= _HIGHEST_PARRY_MODIFIER

    def write(self, value: int | str) -> int | str:
        return False if value == NO_PARRY else value


class GurpsWeapon(Weapon, frozen=True, kw_only=True):
    skill: Annotated[str | None, SkillUsed("使用技能", "技能", known=SKILLS)] = None
    level: Annotated[int | None, Score("技能レベル", "レベル").headed("skill level")] = None
    damage: Annotated[tuple[str, ...], DamageFormulas("ダメージ")]
    parry: Annotated[int | Literal["no"], Parry("受け")] = 0
    weight: Annotated[float | None, Decimal("重量")] = None
    acc: Annotated[int, Whole("正確さ", least=0).headed("accuracy")] = 0
    dr: Annotated[int, Whole("防護点", least=0)] = 4
    flat: Annotated[bool, Flag("刃を翻す")] = True
    natural: Annotated[bool, Flag("生得武器")] = False

    @property
    def fixed(self) -> bool:
        return self.natural

    @property
    def ranged(self) -> bool:
        return self.range is not None


class GurpsShield(Shield, frozen=True, kw_only=True):
    db: Annotated[int, Whole("防御ボーナス", least=0)] = 1


class Aim(Record, frozen=True, kw_only=True):
    target: str
    weapon: str
    turns: int = 1


class Character(Fighter[GurpsWeapon], frozen=True, kw_only=True):
    st: Annotated[int, Whole("筋力", "体力", least=1).headed("strength")] = 10
    dx: Annotated[int, Score("敏捷力").headed("dexterity", "敏捷")] = 10
    iq: Annotated[int, Score("知力").headed("intelligence")] = 10
    ht: Annotated[int, Score("生命力").headed("health")] = 10
    speed: Annotated[float, Decimal("基本反応速度").headed("basic speed", "spd", "基本速度", "反応速度")]
    move: Annotated[int, Whole("移動力", least=0).headed("基本移動力")]
    dodge: Annotated[int, Score("よけ")]
    dr: Annotated[int, Whole("防護点", least=0).headed("damage resistance")] = 0
    skills: Annotated[dict[str, int], Scores("技能", known=SKILLS)] = {}
    traits: Annotated[tuple[str, ...], Names("特徴", known=TRAITS)] = ()
    shield: Annotated[GurpsShield | None, Group("盾", struct=GurpsShield)] = None
    weapons: Annotated[tuple[GurpsWeapon, ...], Groups("武器", "weapons", struct=GurpsWeapon, key="weapon")] = ()

    # Since the start of the last turn.
    parries: int = 0
    blocked: bool = False
    retreated: bool = False
    attacked_on_the_move: bool = False
    defending_with: str | None = None
    hp_lost: int = 0

    # In this turn.
    shock: int = 0
    endured: bool = False

    aim: Aim | None = None

    @property
    def incapacitated(self) -> bool:
        return not _GRAVE.isdisjoint(self.marks)

    @property
    def reeling(self) -> bool:
        return 3 * self.hp_now < self.hp

    def halved_if_reeling(self, value: int) -> int:
        return -(-value // 2) if self.reeling else value

    def level(self, skill: str | None) -> int:
        """An absent skill counts as DX − 4."""
        level = self.skill(skill) if skill else None
        return self.dx - 4 if level is None else level

    def level_with(self, weapon: GurpsWeapon | None) -> int:
        if weapon is None:
            return max([self.dx, *(self.skills[s] for s in ("brawling", "boxing", "karate") if s in self.skills)])
        return self.level(weapon.skill) if weapon.level is None else weapon.level


class GurpsFight(Scene[Character], frozen=True, kw_only=True):
    ground: tuple[Dropped[GurpsWeapon], ...] = ()


def derive(values: dict[str, Any]) -> dict[str, Any]:
    speed = values.get("speed", max(0, values.get("dx", 10) + values.get("ht", 10)) / 4)
    dodge = min(int(speed) + 3, limits.NUMBER)
    return {"hp": values.get("st", 10), "speed": speed, "move": int(speed), "dodge": dodge} | values


def review(character: Character) -> Message | None:
    by_strength = any(read_damage(formula).base for weapon in character.weapons for formula in weapon.damage)
    return because("st-too-high", most=HIGHEST_ST) if by_strength and character.st > HIGHEST_ST else None
