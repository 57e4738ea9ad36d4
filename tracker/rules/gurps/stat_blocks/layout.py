"""Finding the stat blocks in a text. Each is known by its ST and DX, and its name is looked for above them."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from tracker.rules.gurps.stat_blocks.parts import HEADINGS, Block, one_line, read_block, starts_part
from tracker.rules.gurps.stat_blocks.scores import is_in_sentence, keys_of, runs

_MAIN = {"st", "dx", "iq", "ht"}
_NEEDED = {"st", "dx"}
_POINTS = re.compile(r"[(\[]?-?[0-9]{1,4}[- ](?:points?|pts\.?|CP)[)\]]?$", re.IGNORECASE)
_NO_NAME = re.compile(r"[;.,!?]$|[;:].|(?:[^\W\d]|\))-[0-9]{1,2}$")
"""The end of a sentence, or of a list of skills."""
_LONGEST_NAME = 60
_MOST_WORDS = 8


class _Between(NamedTuple):
    """The text between the attributes of one block and those of the next."""

    earlier: str
    name: str = ""
    description: str = ""


def heads(text: str) -> Iterator[int]:
    """Where the attributes of each block start."""
    for run in runs(text):
        if _MAIN.isdisjoint(keys_of(run)) or is_in_sentence(text, run):
            continue
        start, seen = run[0].start(), set[str]()
        for found in run:
            keys = _MAIN.intersection(keys_of([found]))
            if keys & seen and seen >= _NEEDED:
                yield start
                start, seen = found.start(), set()
            seen |= keys
        if seen >= _NEEDED:
            yield start


def _could_be_name(line: str) -> bool:
    line = _POINTS.sub("", line).strip() if len(line) <= 2 * _LONGEST_NAME else ""
    short = len(line) <= _LONGEST_NAME and len(line.split()) <= _MOST_WORDS
    return bool(short and re.search(r"[^\W\d]", line) and not _NO_NAME.search(line) and not starts_part(line))


def _name_line(lines: list[str], *, first: bool) -> int | None:
    """The nearest short line that follows the end of something else or, failing that, the last line if it is short."""
    last = max((index for index, line in enumerate(lines) if line), default=0)
    for index in reversed(range(len(lines))):
        line, above = lines[index], lines[index - 1] if index else ""
        if starts_part(line) and not first:
            break
        apart = not above or above[-1] in '.!?)]"' or starts_part(above) or not _could_be_name(above)
        if _could_be_name(line) and (index == last or not line[0].islower()) and apart:
            in_paragraph = index != last and above[-1:].islower() and not starts_part(above)
            if not in_paragraph:
                return index
    return last if _could_be_name(lines[last]) else None


def _divide(text: str, *, first: bool) -> _Between:
    *lines, same_line = text.split("\n")
    same_line = re.sub(rf"(?:{HEADINGS['scores']}) ?: ?$", "", same_line)
    rest, _, name = same_line.strip(" :.,-(").rpartition(". ")
    if 0 < len(name) <= _LONGEST_NAME:
        return _Between("\n".join([*lines, rest]), re.sub("^(?:Name|名前) ?: ?", "", name))
    lines.append(same_line)
    labelled = [index for index, line in enumerate(lines) if re.match("(?:Name|名前) ?:", line)]
    index = labelled[-1] if labelled else _name_line(lines, first=first)
    if index is None:
        return _Between(text)
    name = lines[index].partition(":")[2] if labelled else lines[index]
    return _Between("\n".join(lines[:index]), name, "\n".join(lines[index + 1 :]))


def blocks(text: str) -> Iterator[Block]:
    starts = list(heads(text))
    above = _divide(text[: starts[0]], first=True)
    above = above._replace(description=f"{above.earlier}\n{above.description}")
    for start, end in pairwise([*starts, None]):
        body = text[start:end]
        own = next(runs(body))[-1].end()
        below = _Between(body[own:]) if end is None else _divide(body[own:], first=False)
        block = read_block(body[:own] + below.earlier)
        block.name = _POINTS.sub("", above.name).strip(" :,-")
        block.prose[:0] = filter(None, [one_line(above.description)])
        yield block
        above = below
