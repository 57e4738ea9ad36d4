"""Effects, abilities and reminders, as an encounter declares them. Each annotated field is one key of a file."""

from typing import Annotated, Self

from msgspec.structs import replace

from tracker.engine.fields import Flag, Levels, Name, Notes, Record, Whole, Word
from tracker.engine.house.kinds import AmountField, CheckField, Stats
from tracker.engine.words import fold

ALL = "all"
"""Among an effect's `rolls`, every roll that passes or fails."""

UNTIL = {"roll": ("判定", "次の判定"), "hurt": ("負傷", "ダメージ")}
COSTS = {"main": ("メイン",), "sub": ("サブ",), "whole": ("手番全体",), "free": ("消費なし", "フリー")}
TARGETS = {"one": ("単体",), "several": ("複数",), "self": ("自身", "自分")}


class Check(Record, frozen=True, kw_only=True):
    check: Annotated[str, Name("判定")]
    """What is rolled: a number of the sheet or a skill, or several joined by `+` where the ruleset adds them up."""
    difficulty: Annotated[int | None, Whole("難易度", least=1)] = None


class Effect(Record, frozen=True, kw_only=True):
    """What a label does while it is on."""

    name: Annotated[str, Name("名前", "名称")]
    rolls: Annotated[dict[str, int], Levels("判定修正")] = {}
    against: Annotated[dict[str, int], Levels("攻撃側への修正")] = {}
    stats: Annotated[dict[str, int], Stats("能力値修正")] = {}
    damage: Annotated[str | None, AmountField("ダメージ")] = None
    type: Annotated[str | None, Name("種類")] = None
    heal: Annotated[str | None, AmountField("回復")] = None
    skip: Annotated[bool, Flag("手番を飛ばす")] = False
    until: Annotated[str | None, Word("終了条件", among=UNTIL)] = None
    ends: Annotated[Check | None, CheckField("解除判定", struct=Check)] = None
    note: Annotated[str, Notes("メモ", "notes")] = ""
    secret: Annotated[bool, Flag("非公開")] = False


class Consequences(Record, frozen=True, kw_only=True):
    """What an ability does to its targets. A ruleset's own powers, such as spells, can extend this."""

    name: Annotated[str, Name("名前", "名称")]
    damage: Annotated[str | None, AmountField("ダメージ")] = None
    type: Annotated[str | None, Name("種類")] = None
    heal: Annotated[str | None, AmountField("回復")] = None
    resist: Annotated[Check | None, CheckField("抵抗", struct=Check)] = None
    half: Annotated[bool, Flag("半減")] = False
    effect: Annotated[str | None, Name("効果")] = None
    rounds: Annotated[int | None, Whole("ラウンド数", "効果ラウンド数", least=1)] = None


class Ability(Consequences, frozen=True, kw_only=True):
    cost: Annotated[str, Word("行動", among=COSTS)] = "main"
    targets: Annotated[str, Word("対象", among=TARGETS)] = "one"
    range: Annotated[int | None, Whole("射程", least=0)] = None
    spend: Annotated[dict[str, int], Levels("消費")] = {}
    recharge: Annotated[int | None, Whole("再使用", least=1)] = None
    check: Annotated[Check | None, CheckField("判定", struct=Check)] = None
    everyone: Annotated[bool, Flag("全員")] = False


class Reminder(Record, frozen=True, kw_only=True):
    note: Annotated[str, Notes("メモ", "内容", "notes")]
    round: Annotated[int, Whole("ラウンド", least=1)]
    every: Annotated[int | None, Whole("間隔", least=1)] = None
    public: Annotated[bool, Flag("公開")] = False

    def is_due(self, round: int) -> bool:
        later = round - self.round
        return later == 0 or (later > 0 and self.every is not None and later % self.every == 0)


class HouseRules(Record, frozen=True, kw_only=True):
    effects: dict[str, Effect] = {}
    """By name."""
    abilities: dict[str, Ability] = {}
    """By name."""
    reminders: tuple[Reminder, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.effects or self.abilities or self.reminders)

    def effect(self, name: str) -> Effect | None:
        """The effect of that name, however the name is spelt."""
        return self.effects.get(name) or next((e for e in self.effects.values() if fold(e.name) == fold(name)), None)

    def ability(self, name: str) -> Ability | None:
        found = (each for each in self.abilities.values() if fold(each.name) == fold(name))
        return self.abilities.get(name) or next(found, None)

    def with_rules(self, *rules: Effect | Ability) -> Self:
        """Add rules. One replaces any rule of the same name, and keeps that one's spelling."""
        effects, abilities = self.effects.copy(), self.abilities.copy()
        for rule in rules:
            if isinstance(rule, Effect):
                name = (self.effect(rule.name) or rule).name
                effects[name] = replace(rule, name=name)
            else:
                name = (self.ability(rule.name) or rule).name
                abilities[name] = replace(rule, name=name)
        return replace(self, effects=effects, abilities=abilities)

    def over(self, other: "HouseRules") -> Self:
        """These rules, and the other's effects and abilities whose names these do not have."""
        effects = (effect for effect in other.effects.values() if not self.effect(effect.name))
        return self.with_rules(*effects, *(each for each in other.abilities.values() if not self.ability(each.name)))


NO_HOUSE_RULES = HouseRules()
