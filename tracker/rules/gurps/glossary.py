"""The Japanese for this ruleset's verbs, keys, answers and conditions."""

from tracker.engine.words import Glossary
from tracker.rules.common import glossary as common
from tracker.rules.gurps.damage import TYPES

GLOSSARY: Glossary = {
    **TYPES,
    **common.GLOSSARY,
    "defend": ("全力防御", "防御判定"),
    "aim": ("狙い",),
    "step": ("踏み出し",),
    "endure": ("意識維持判定",),
    "defence": ("防御",),
    "with": ("防御",),
    "dodge": ("よけ",),
    "parry": ("受け",),
    "block": ("止め",),
    "retreat": ("後退",),
    "style": ("攻撃方法",),
    "plain": ("通常",),
    "determined": ("技能重視",),
    "strong": ("ダメージ重視",),
    "double": ("2回攻撃",),
    "moving": ("移動攻撃",),
    "mode": ("攻撃型",),
    "range": ("距離",),
    "st": ("筋力", "手加減する", "手加減", "手加減（筋力）"),
    "might": ("攻撃側",),
    "resist": ("防御側",),
    "death": ("死亡判定",),
    "knockdown": ("転倒判定",),
    "all-out": ("全力攻撃",),
    "defending": ("全力防御", "全力防御中"),
    "stunned": ("朦朧状態",),
    "shock": ("衝撃",),
    "reeling": ("ふらつき",),
    "mortally-wounded": ("致命傷",),
}
