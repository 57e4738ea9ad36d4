"""Informal headings, such as `Current HP`, `PC?` and `Init`, and the field that each one means.

These are the words for fields that any ruleset may have. A ruleset adds its own with `Kind.headed`, and those win.
"""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import cache

from msgspec import Struct

from tracker.engine.fields import Field, Groups, Levels, fields_of
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.tables import importable, sheet_fields
from tracker.engine.words import fold, narrow

_COMMON = {
    "name": "character, character name, char, char name, pc name, npc name, monster, monster name, creature, "
    "creature name, combatant, enemy name, キャラ, キャラ名, キャラクター, PC名, NPC名, 氏名, 名称, なまえ, "
    "モンスター, モンスター名, エネミー, エネミー名, 敵名",
    "count": "qty, quantity, how many, number, no, 数, 数量, 体数, 個数, 出現数",
    "pc": "is pc, player character, is player, プレイヤーキャラクター",
    "side": "team, チーム",
    "hp": "hit points, hit pts, health, health points, ヒットポイント, 耐久値",
    "hidden": "is hidden, hide, secret, 隠す, 非表示",
    "notes": "note, memo, comment, comments, remarks, コメント, ノート",
    "move": "movement, basic move, 移動",
    "traits": "trait, advantages, 有利な特徴",
    "skills": "スキル",
    "weapon": "weapon name, 武器名",
    "weapon.damage": "dmg",
    "weapon.ammo": "ammunition, 残弾",
}
_INITIATIVE = "initiative, init, ini, イニシアチブ, イニシアティブ, イニシアチブ値, イニシアティブ値, 行動値"
_PLAYER = ("player", "player name", "プレイヤー名", "PL名")
_MAXIMUM = re.compile("(?:max|maximum|total|full|最大)(.+)|(.+?)(?:max|maximum|total|最大値?|上限)")
_CURRENT = re.compile("(?:current|curr?|remaining|現在の?|残り?)(.+)|(.+?)(?:current|curr?|now|left|remaining|現在値?)")
_MARKS = re.compile(r"[?:*!()\[\]{}<>【】〔〕「」『』〈〉《》\u200b\ufeff]")
_BRACKETED = re.compile(r"(.+?)[(\[【〔](.*)[)\]】〕][ ?:*]*")
_HARMLESS = re.compile(
    r"[\W\d]*|\d*d\d+|y/n|yes/no|true/false|optional|required|任意|必須|m|yds?|yards|met(?:re|er)s|kg|pts|s"
    r"|(?:cur|curr|current|now|現在値?)/(?:max|最大値?)"
)
"""Text in brackets that leaves a heading's meaning alone. `Range (m)` is the range, but `HP (lost)` is not HP."""


class Confidence(IntEnum):
    """When two headings mean the same field, the one with the higher confidence is used."""

    PLAYER = 0
    """The player's name serves only if the character has none."""
    COMMON = 1
    OWN = 2


class Meaning(Struct, frozen=True):
    label: str
    """The field's key, such as `hp_now` or `weapon.damage`."""
    confidence: Confidence
    initiative: bool = False
    maximum: bool = False
    """Whether it says that it is the maximum HP, and not just HP."""


def bare_label(label: str) -> str:
    """The label without punctuation, brackets or spaces, for comparing."""
    return fold(_MARKS.sub(" ", narrow(label))).replace("-", "").strip(".")


def _places(rules: AnyRuleset) -> Iterator[tuple[str, Field]]:
    fields = importable(sheet_fields(rules))
    fields = {key: field for key, field in fields.items() if key == "weapon" or not isinstance(field.kind, Groups)}
    yield from fields.items()
    for field in fields.values():
        if isinstance(field.kind, Groups):
            yield from (
                (f"{field.key}.{key}", inner) for key, inner in importable(fields_of(field.kind.struct)).items()
            )


@cache
def _meanings(rules: AnyRuleset) -> dict[str, Meaning]:
    places, found = dict(_places(rules)), dict[str, Meaning]()

    def add(meaning: Meaning, *words: str) -> None:
        for word in words:
            found.setdefault(bare_label(word), meaning)

    for label, field in places.items():
        add(Meaning(label, Confidence.OWN), label.replace(".", " "), field.key, *field.kind.also)
    skills = places["skills"].kind if "skills" in places else None
    for skill, words in skills.known.items() if isinstance(skills, Levels) else ():
        add(Meaning(f"skills.{skill}", Confidence.OWN), skill, *words)
    for label, field in places.items():
        add(Meaning(label, Confidence.OWN), *field.kind.headings)
    for label in places.keys() & _COMMON.keys():
        add(Meaning(label, Confidence.COMMON), *_COMMON[label].split(", "))
    add(Meaning(rules.order_field, Confidence.COMMON, initiative=True), *_INITIATIVE.split(", "))
    add(Meaning("name", Confidence.PLAYER), *_PLAYER)
    return found | ({"weaponname": found["weapon"]} if "weapon" in found else {})


def _plain_meaning(rules: AnyRuleset, label: str) -> Meaning | None:
    words, word = _meanings(rules), bare_label(label)
    for pattern, key in ((_MAXIMUM, "hp"), (_CURRENT, "hp_now")):
        parts = pattern.fullmatch(word.replace(".", ""))
        if parts and (base := words.get(parts[1] or parts[2])) and base.label == "hp":
            return Meaning(key, base.confidence, maximum=key == "hp")
    found = words.get(word) or words.get(word.removesuffix("s"))
    if found and found.confidence is Confidence.PLAYER and narrow(label).strip().endswith("?"):
        return Meaning("pc", Confidence.COMMON)
    # A plural is accepted only for the name column: `Monsters` is `name`, but `Hits` is not `hit`.
    return found if word in words or (found and found.label == "name") else None


def meaning(rules: AnyRuleset, label: str) -> Meaning | None:
    if found := _plain_meaning(rules, label):
        return found
    parts = _BRACKETED.fullmatch(narrow(label).strip())
    if not parts or not (found := _plain_meaning(rules, parts[1])):
        return None
    remark = _plain_meaning(rules, parts[2])
    harmless = _HARMLESS.fullmatch("".join(parts[2].lower().split()))
    return found if harmless or (remark and remark.label == found.label) else None


def field_headed(rules: AnyRuleset, label: str) -> str | None:
    """The field of the sheet that has this among its informal headings, whatever else the word means."""
    word = bare_label(label)
    return next((key for key, field in _places(rules) if word in map(bare_label, field.kind.headings)), None)


def words_of(label: str) -> list[str]:
    """The label, and its parts outside and inside brackets, each without punctuation."""
    parts = _BRACKETED.fullmatch(narrow(label).strip())
    return [bare_label(part) for part in (label, *(parts.groups() if parts else ()))]


def field_word(rules: AnyRuleset, label: str, like: str) -> str:
    """A field's word in the language of the heading `like`."""
    field = dict(_places(rules)).get(label)
    return label if like.isascii() or not field else next((w for w in field.kind.also if not w.isascii()), label)


def nearest(rules: AnyRuleset, label: str) -> str | None:
    """The field that a label with none may have been meant for."""
    from difflib import get_close_matches

    words = _meanings(rules)
    if found := meaning(rules, label):
        return "pc" if found.confidence is Confidence.PLAYER else found.label
    close = get_close_matches(bare_label(label), words, n=1, cutoff=0.78)
    parts = [part for part in re.findall("[a-z]+|[^\\Wa-z]+", narrow(label).lower()) if part in words]
    return next((words[word].label for word in (*close, *parts)), None)
