"""The sheet and the rulings. Each annotated field is one key of an encounter file."""

import re
from typing import Annotated, Literal

from tracker.engine.fields import Flag, Group, Groups, Kind, Levels, Name, Names, Whole, Word, items
from tracker.engine.message import Refusal, excerpt
from tracker.engine.state import Dropped, Record, Rulings, Weapon
from tracker.engine.words import arithmetic
from tracker.rules.common import sheet as common
from tracker.rules.common.sheet import TRAITS, Fighter, Scene, Shield

SKILLS = common.SKILLS | {
    "dodge": ("回避",),
    "athletics": ("運動",),
    "might": ("怪力",),
    "medicine": ("医学",),
    "brawl": ("格闘",),
    "karate": ("空手",),
    "judo": ("柔道",),
}
KINDS = {"melee": ("白兵武器", "白兵"), "small-arm": ("小火器", "gun"), "thrown": ("投げ武器",), "heavy": ("重火器",)}
TYPES = {"impact": ("衝撃",), "bullet": ("銃弾",), "other": ("その他",)}
_DEFENCE_HEADINGS = ("armor", "armour", "def", "防御")
INCAPACITATING = frozenset(("knocked-out", "near-death", "out", "dead"))


class Adds(Whole):
    """The number added to the damage die. `1d6+4`, the form that the sheet panel shows, is also read as 4."""

    def read(self, raw: object) -> int:
        whole = re.fullmatch(r"1?d6?([-+][0-9]+)?", arithmetic(raw)) if isinstance(raw, str) else None
        try:
            return super().read((whole[1] or 0) if whole else raw)
        except Refusal as refusal:
            if refusal.message.key != "refuse.not-whole":
                raise
            raise Refusal("not-adds", value=excerpt(raw)) from None


class PersonalWeapon(Weapon, frozen=True, kw_only=True):
    kind: Annotated[str, Word("種別", among=KINDS)] = "melee"
    hit: Annotated[int, Whole("命中修正", "命中値", "命中").headed("attack", "attack bonus", "atk", "to hit")] = 0
    skill: Annotated[str | None, Name("使用技能", "技能", known=SKILLS)] = None
    damage: Annotated[int, Adds("ダメージ", "ダメージ修正")] = 0
    type: Annotated[str | None, Word("種類", "武器の種類", among=TYPES)] = None
    critical: Annotated[int, Whole("クリティカル修正", "クリティカル")] = 0
    flat: Annotated[bool, Flag("刃を翻す", "刃を翻せる")] = True
    radius: Annotated[int | None, Whole("効果半径", "半径", least=0)] = None

    @property
    def damage_type(self) -> str:
        return self.type or ("bullet" if self.kind in ("small-arm", "heavy") else "other")


class Defence(Record, frozen=True, kw_only=True):
    impact: Annotated[int, Whole(*TYPES["impact"])] = 0
    bullet: Annotated[int, Whole(*TYPES["bullet"])] = 0
    other: Annotated[int, Whole(*TYPES["other"])] = 0


class Person(Fighter[PersonalWeapon], frozen=True, kw_only=True):
    reaction: Annotated[int, Whole("反応値").headed("react", "反応")] = 0
    hit: Annotated[int, Whole("命中値")] = 0
    evade: Annotated[int, Whole("回避値").headed("evasion", "dodge", "回避")] = 0
    move: Annotated[int, Whole("移動力", least=0)] = 5
    body: Annotated[int, Whole("体力")] = 0
    will: Annotated[int, Whole("意思", "意志")] = 0
    wits: Annotated[int, Whole("知力")] = 0
    guard: Annotated[int, Whole("防御側判定")] = 0
    critical: Annotated[int, Whole("クリティカル修正")] = 0
    unarmed: Annotated[int, Whole("素手ダメージ修正")] = 0
    defence: Annotated[Defence, Group("防御値", struct=Defence, spread=True).headed(*_DEFENCE_HEADINGS)] = Defence()
    sp: Annotated[int, Whole("スーパーポイント", least=0)] = 0
    tough: Annotated[int, Whole("タフ")] = 0
    immortal: Annotated[int, Whole("不死身")] = 0
    sp_max: Annotated[int | None, Whole("最大スーパーポイント", least=0)] = None
    skills: Annotated[dict[str, int], Levels("技能", known=SKILLS)] = {}
    traits: Annotated[tuple[str, ...], Names("特徴", known=TRAITS)] = ()
    shield: Annotated[Shield | None, Group("盾", struct=Shield)] = None
    weapons: Annotated[tuple[PersonalWeapon, ...], Groups("武器", "weapons", struct=PersonalWeapon, key="weapon")] = ()

    # The last round in which each of these happened, in this fight.
    dashed_in: int | None = None
    winded_in: int | None = None
    threw_in: int | None = None
    stood_to_fire_in: int | None = None
    moved_to_attack_in: int | None = None

    aided_today: bool = False
    treated_today: bool = False
    out_on_night: int | None = None

    @property
    def incapacitated(self) -> bool:
        return self.hp_now <= 0 or not INCAPACITATING.isdisjoint(self.marks)

    def level(self, skill: str) -> int:
        return self.skill(skill) or 0


class TargetNumbers(Kind):
    """The target number of each difficulty, rising."""

    def read(self, raw: object) -> tuple[int, ...]:
        targets = tuple(map(Whole().read, items(raw)))
        if not targets or list(targets) != sorted(targets):
            raise Refusal("difficulty")
        return targets

    def write(self, value: tuple[int, ...]) -> list[int]:
        return list(value)


CRITICALS = {"check": ("判定",), "fumble": ("ファンブル",), "ask": ("GM判断",), "always": ("常に",), "never": ("なし",)}
BRACES = {"each-shot": ("毎回",), "until-moved": ("移動まで",)}
WOUNDS = {"when-hurt": ("負傷時のみ",), "always": ("常に",)}
ATTACK_MOVES = {"sub": ("サブアクション",), "included": ("攻撃に含む",)}


class PersonalRulings(Rulings, frozen=True, kw_only=True):
    critical: Annotated[str, Word("クリティカルの条件", "クリティカル", among=CRITICALS)] = "check"
    difficulty: Annotated[tuple[int, ...], TargetNumbers("難易度の目標値", "難易度")] = (12, 15, 18)
    brace: Annotated[str, Word("構えの持続", "構える", "構え", among=BRACES)] = "each-shot"
    tactics: Annotated[bool, Flag("不意打ち・取り押さえ・盾", "戦術")] = True
    wounds: Annotated[str, Word("低いHPを負傷とする", "負傷", "怪我", among=WOUNDS)] = "when-hurt"
    attack_move: Annotated[str, Word("移動攻撃の移動", "移動攻撃", among=ATTACK_MOVES)] = "sub"


class Hold(Record, frozen=True, kw_only=True):
    holder: str
    held: str
    kind: Literal["choke", "pin"]


class PersonalFight(Scene[Person], frozen=True, kw_only=True):
    """A fight under these rules."""

    rulings: PersonalRulings = PersonalRulings()
    ground: tuple[Dropped[PersonalWeapon], ...] = ()
    holds: tuple[Hold, ...] = ()
    night: int = 1

    def hold_of(self, person: Person) -> Hold | None:
        """The hold in which this person is the holder or the held, if there is one."""
        for hold in self.holds:
            if person.id in (hold.holder, hold.held):
                return hold
        return None
