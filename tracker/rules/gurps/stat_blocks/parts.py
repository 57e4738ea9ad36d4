"""The parts of one stat block. Its lines may be wrapped anywhere, or all be run together."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from tracker.rules.gurps.converting.weapons import DAMAGE
from tracker.rules.gurps.stat_blocks.scores import (
    SCORE,
    WrittenScore,
    is_in_sentence,
    is_label,
    keys_of,
    line_before,
    runs,
    scores_in,
    unread_scores,
)

HEADINGS = {
    "traits": r"(?:Advantages|Disadvantages|Traits|Perks|Quirks|Features|Disads|Ads)(?: ?(?:/|and|&) ?\w{3,14}){0,3}"
    r"|(?:有利な|不利な)?特徴|癖",
    "skills": r"(?:Combat )?Skills|Techniques|技能",
    "spells": r"Spells|呪文",
    "attacks": r"(?:(?:Melee|Ranged) )?(?:Attacks?|Weapons)|Melee|武器|攻撃",
    "scores": r"(?:Primary )?Attributes|Secondary(?: Characteristics| Attributes)?|Stats|Defen[cs]es|能力値|副能力値",
    "notes": r"Notes?|Class|Equipment|Gear|Armou?r|Languages|Description|メモ|備考|装備",
}
_LISTS = ("traits", "skills", "spells")
# In the middle of a line, only the capital tells a heading from the end of a sentence.
_HEADING = re.compile(
    "|".join(rf"(?P<{kind}>^(?i:{words})(?: ?:|$)|(?<= )(?:{words}) ?:)" for kind, words in HEADINGS.items()),
    re.MULTILINE,
)
_NAME = r"(?P<name>(?:[^\W_a-z]|\.[0-9])(?:[^\n:;.()]|\.(?=\w)|\([^\n()0-9][^\n()]{0,30}\)){0,60}?)"
_IN_BRACKETS = r" ?\((?:[A-Za-z/ ]{3,24}[- ])?(?P<level>[0-9]{1,2})(?P<choice> or [0-9]{1,2}|/[0-9]{1,2})?\*?\)"
_THEN = r"(?: ?:| -(?= )|,?(?= \(?(?:[0-9]{1,3}d|sw\b|thr\b)))"
_ATTACK = re.compile(rf"(?:^|(?<=[.;:] )){_NAME}(?:{_IN_BRACKETS}|[- ](?P<dashed>[0-9]{{1,2}})){_THEN}", re.MULTILINE)
_LABELLED = re.compile(r"^(?P<name>[^\W_a-z][^\n:;.,()]{0,40}):(?![0-9])", re.MULTILINE)
_FIGURE = re.compile(r"(?:Reach|Range|Acc|Max|RoF|Shots|Bulk|Rcl|Recoil|1/2D)\b(?::? [C0-9][-,/0-9*]*)?", re.IGNORECASE)
_NEXT_WEAPON = re.compile(r"[;.] (?=[^:;.]{1,40}: ?(?:[0-9]+ ?d|sw|thr))")
_NAME_CUT_SHORT = re.compile(r"; [A-Z][a-z]+$")


@dataclass
class Attack:
    name: str
    level: int | None
    text: str
    """All that follows the name and the level."""
    other_level: str = ""


@dataclass
class Block:
    name: str = ""
    scores: dict[str, WrittenScore] = field(default_factory=dict)
    attacks: list[Attack] = field(default_factory=list)
    lists: dict[str, list[str]] = field(default_factory=dict)
    """The text after each heading of `traits`, `skills` and `spells`."""
    prose: list[str] = field(default_factory=list)
    unplaced: list[str] = field(default_factory=list)
    """Scores that were given again or stand in a sentence, and damage that belongs to no attack."""


class _Part(NamedTuple):
    start: int
    text_start: int
    kind: str
    """A key of `HEADINGS`, an `attack`, a `labelled` paragraph, or a `break` between paragraphs."""
    attack: Attack | None = None


def one_line(text: str) -> str:
    return " ".join(text.split()).strip(" ;,、")


def starts_part(line: str) -> bool:
    return bool(_HEADING.match(line) or _ATTACK.match(line) or SCORE.fullmatch(line))


def _attack_starts(text: str) -> Iterator[_Part]:
    for found in _ATTACK.finditer(text):
        name = found["name"]  # Where lines were run together, it starts with the end of the attack before.
        cut = max((each.end() for pattern in (DAMAGE, _FIGURE) for each in pattern.finditer(name)), default=0)
        cut = cut if line_before(text, found.start()) else 0
        if own := name[cut:].strip(" ,"):
            attack = Attack(own, int(found["level"] or found["dashed"]), "", (found["choice"] or "").strip())
            yield _Part(found.start() + cut, found.end(), "attack", attack)
    for found in _LABELLED.finditer(text):
        is_figure = _FIGURE.match(found[0]) or is_label(found["name"])
        if not is_figure and not _NAME_CUT_SHORT.search(line_before(text, max(0, found.start() - 1))):
            yield _Part(found.start(), found.start(), "labelled")


def _possible_starts(body: str) -> Iterator[_Part]:
    first, *later = runs(body)
    end = first[-1].end()
    text = " " * (end - 1) + "\n" + re.sub("^ ", "\n", body[end:])
    for run in later:
        start = run[0].start()
        before, after = body[start - 2 : start], body[run[-1].end() : run[-1].end() + 2]
        apart = re.fullmatch(r"[^,]\n|\. ", before) and re.match(r"[.;]?(?:\n|\Z)|\. ", after)
        of_attack = set(keys_of(run)) <= {"st", "damage"} or (before == ". " and set(keys_of(run)) <= {"st", "parry"})
        if apart and not of_attack and not is_in_sentence(body, run):
            yield _Part(start, start, "scores")
    for found in _HEADING.finditer(text):
        kind = found.lastgroup or ""
        if kind in _LISTS or not re.search(r"[^\W\d] $", line_before(text, found.start())):
            yield _Part(found.start(), found.start() if kind == "notes" else found.end(), kind)
    yield from _attack_starts(text)
    yield from (_Part(found.start(), found.end(), "break") for found in re.finditer(r"\n\n+|\n(?=\*)", body))


def _parts(body: str) -> list[_Part]:
    """Where each part starts. Of two that overlap, the first counts. In a list, `Knife-12 (1d imp)` is no attack."""
    parts = [_Part(0, 0, "scores")]
    for part in sorted(_possible_starts(body), key=lambda part: part.start):
        last = parts[-1]
        goes_on = body[max(last.start, part.start - 4) : part.start].rstrip().endswith((";", ",", ":"))
        in_list = last.kind in _LISTS and goes_on and part.kind in ("attack", "labelled", "scores")
        if part.start > last.start and part.start >= last.text_start and not in_list:
            parts.append(part)
    return parts


def read_block(body: str) -> Block:
    """`body` starts with the block's first scores."""
    block, parts = Block(), _parts(body)
    last_kind, last_text = "", ""
    for part, end in zip(parts, [*(later.start for later in parts[1:]), len(body)], strict=True):
        kind, text = part.kind, body[part.text_start : end]
        if kind == "break":  # A list goes on after an empty line if it was cut short there.
            cut_short = last_kind in (*_LISTS, "attacks") and last_text.strip()[-1:] in ";,:"
            kind = last_kind if cut_short or last_kind == "scores" else "prose"
        if kind == "scores":
            _read_scores(block, text)
        elif part.attack:
            part.attack.text = one_line(text)
            block.attacks.append(part.attack)
        elif kind == "attacks" or (kind == "labelled" and last_kind != "notes"):
            block.attacks += _without_levels(one_line(text))
        elif kind in _LISTS:
            block.lists.setdefault(kind, []).append(text)
        else:
            block.prose += filter(None, [one_line(body[part.start : end])])
            block.unplaced += [found[0] for found in DAMAGE.finditer(text) if kind == "prose"]
        last_kind, last_text = ("notes" if last_kind == "notes" and kind == "labelled" else kind), text
    return block


def _without_levels(text: str) -> Iterator[Attack]:
    """`Broadsword: 2d cut; Knife: 1d imp`, whose levels are in the list of skills."""
    for part in filter(None, _NEXT_WEAPON.split(text)):
        name, colon, rest = part.partition(":")
        yield Attack(name.strip(), None, rest.strip()) if colon else Attack("", None, part)


def _read_scores(block: Block, text: str) -> None:
    rest, at = [], 0
    for run in runs(text):
        scores = [score for found in run for score in scores_in(found)]
        if block.scores and is_in_sentence(text, run):
            block.unplaced += [score.text for score in scores if score.key not in block.scores]
            continue
        rest.append(text[at : run[0].start()])
        at = run[-1].end()
        for score in scores:
            if score.key == "other":
                rest.append(score.text)
            elif block.scores.setdefault(score.key, score).value != score.value:
                block.unplaced.append(score.text)
    words = "; ".join(filter(None, (one_line(part.lstrip(".;,、/ \n")) for part in [*rest, text[at:]])))
    block.prose += filter(None, [words])
    block.unplaced += [found[0] for found in DAMAGE.finditer(words)] + unread_scores(words)
