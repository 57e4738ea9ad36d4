"""The labelled numbers of a stat block: `ST 11`, `Parry/Block: 9`, `DR: 4/2* (torso only)`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

LABELS = {
    "st": ("ST", "Strength", "体力", "筋力"),
    "dx": ("DX", "Dexterity", "敏捷力"),
    "iq": ("IQ", "Intelligence", "知力"),
    "ht": ("HT", "Health", "生命力"),
    "hp": ("HP", "Hit Points", "ヒットポイント"),
    "fp": ("FP", "Fatigue Points", "Fatigue", "疲労点"),
    "will": ("Will", "意志力"),
    "per": ("Per", "Perception", "知覚力"),
    "speed": ("Basic Speed", "Speed", "Spd", "BS", "基本反応速度", "反応速度", "基本速度"),
    "basic-move": ("Basic Move", "BM", "基本移動力"),
    "move": ("Move", "Ground Move", "移動力"),
    "sm": ("SM", "Size Modifier", "サイズ修正"),
    "dodge": ("Dodge", "よけ"),
    "parry": ("Parry", "受け"),
    "block": ("Block", "止め"),
    "dr": ("DR", "Damage Resistance", "防護点"),
    "db": ("DB", "防御ボーナス"),
    "pd": ("PD", "受動防御"),
    "damage": ("Damage", "Dmg", "基本ダメージ"),
    "lift": ("BL", "Basic Lift", "基本荷重"),
    "other": ("Air Move", "Water Move", "Weight", "Height", "Fright Check"),
}
_KEYS = {label.lower(): key for key, labels in LABELS.items() for label in labels}
_LABEL = "|".join(label.replace(" ", r"\s") for label in sorted(_KEYS, key=len, reverse=True))
_NUMBER = r"[-+]?[0-9]{1,6}(?:\.[0-9]{1,3})?"
_DICE = r"[0-9]{1,3}d6?(?:[-+][0-9]{1,3})?"
SCORE = re.compile(
    rf"(?<![A-Za-z0-9])(?P<labels>(?:{_LABEL})(?:/(?:{_LABEL}))?)(?![A-Za-z]) ?:?\s?"
    rf"(?P<value>{_DICE} ?/ ?{_DICE}|{_NUMBER}[UF]?\*?(?:(?:[-/,]| / ){_NUMBER}[UF]?\*?){{0,5}}(?![0-9]|d(?![a-z]))"
    r"|(?:N/?A|None|No|なし|不可)\b|-(?![\w-]))"
    r"[*†‡]{0,2}(?: lbs?\b\.?)?(?:\s\[-?[0-9]{1,4}\])?(?:\s?\((?P<remark>[^()]{1,200})\))?",
    re.IGNORECASE,
)
_UNREAD = re.compile(rf"(?<![A-Za-z])({_LABEL}) ?: ?[^\s;]{{1,20}}", re.IGNORECASE)
_LEADS_IN = re.compile(r"\b(?:has|have|with|and|or|to|gets?|are|is|of|at|use|but) ?$")
_GAP = re.compile(r"[\s;,.、/]{0,40}")


@dataclass
class WrittenScore:
    key: str
    value: str
    remark: str
    """What stands in brackets after it."""
    text: str


def is_label(word: str) -> bool:
    return word.lower().rstrip(":") in _KEYS


def runs(text: str) -> Iterator[list[re.Match[str]]]:
    """The scores in the text, grouped where only punctuation stands between them."""
    run: list[re.Match[str]] = []
    for found in SCORE.finditer(text):
        if run and not _GAP.fullmatch(text, run[-1].end(), found.start()):
            yield run
            run = []
        run.append(found)
    if run:
        yield run


def scores_in(found: re.Match[str]) -> list[WrittenScore]:
    """`Parry/Block: 9` is two scores, and so is `Move/Dodge: 6/9`."""
    keys = [_KEYS[" ".join(label.casefold().split())] for label in found["labels"].split("/")]
    value = found["value"].replace(" ", "")
    values = value.split("/")
    if len(keys) == 1 or len(values) != len(keys) or value.upper() == "N/A":
        values = [value] * len(keys)
    remark, text = " ".join((found["remark"] or "").split()), " ".join(found[0].split())
    return [WrittenScore(key, each, remark, text) for key, each in zip(keys, values, strict=True)]


def keys_of(run: list[re.Match[str]]) -> list[str]:
    return [score.key for found in run for score in scores_in(found)]


def unread_scores(text: str) -> list[str]:
    """Labels with a value that is no number, such as `HP: varies`."""
    return [found[0] for found in _UNREAD.finditer(text) if _KEYS.get(found[1].lower()) != "other"]


def line_before(text: str, at: int) -> str:
    """What stands before that place on its line, as far as matters."""
    return text[max(0, at - 300) : at].rpartition("\n")[2]


def is_in_sentence(text: str, run: list[re.Match[str]]) -> bool:
    """As in "A leader has ST 13, DX 12 and better gear"."""
    start, end = run[0].start(), run[-1].end()
    before = line_before(text, start) or line_before(text, max(0, start - 1))
    return bool(_LEADS_IN.search(before) or re.match(r",? (?!lbs?\b)[a-z]", text[end : end + 8]))
