"""Styled lines, and arranging them by cell width. Users' text is only ever a span's text, never markup."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

from tracker.text.terminal import inert

Click = Callable[[], object]


class Span(NamedTuple):
    text: str
    tone: str = ""
    """Names from `canvas.tones`, separated by spaces."""
    click: Click | None = None


Line = list[Span]

# A line may break after a space, and between wide characters unless the second is a closing mark.
_CLOSING = ",.:、。：）」"
_WORD = re.compile(r"[^ \u2e80-\uffff]+[、。）」：]* *|[（「]?[\u2e80-\uffff][、。）」：ーっゃゅょッャュョ]* *| +")


def span(text: str, tone: str = "", click: Click | None = None) -> Span:
    return Span(inert(text), tone, click)


def width_of(line: Iterable[Span]) -> int:
    return sum([len(text) if text.isascii() else cell_len(text) for text, _, _ in line])


def cell(text: str, width: int, *, right: bool = False) -> str:
    """Text in exactly that many cells."""
    text = inert(text)
    if (spare := width - cell_len(text)) < 0:
        return set_cell_size(text, width - 1) + "…" if width > 0 else ""
    return " " * spare + text if right else text + " " * spare


def name_cell(name: str, width: int) -> str:
    """A name cut in the middle if need be, since its last letter may be all that tells it from another."""
    name = inert(name)
    if cell_len(name) <= width or width < 6:
        return cell(name, width)
    tail = name[-2:] if cell_len(name[-2:]) <= 3 else name[-1]
    return cell(set_cell_size(name, width - 1 - cell_len(tail)).rstrip() + "…" + tail, width)


def fit(line: Sequence[Span], width: int) -> Line:
    """A line of exactly that many cells: padded, or cut with an ellipsis."""
    spare = width - width_of(line)
    if spare >= 0:
        return [*line, Span(" " * spare)] if spare else list(line)
    fitted: Line = []
    for each in line:
        if (cells := cell_len(each.text)) >= width:
            return [*fitted, each._replace(text=cell(each.text + " ", width))]
        fitted.append(each)
        width -= cells
    return fitted


def toned(line: Iterable[Span], tone: str, click: Click | None = None) -> Line:
    """The line with a tone under its own ones, and a click where it has none."""
    return [Span(each.text, f"{tone} {each.tone}", each.click or click) for each in line]


def row(line: Sequence[Span], width: int, selected: bool, click: Click | None = None) -> Line:
    """One of a list's rows. The selected one has a mark as well as a colour."""
    marked = fit([Span("▸ " if selected else "  ", "key"), *line], width)
    return toned(marked, "selected" if selected else "", click)


def apart(left: Sequence[Span], right: Sequence[Span], width: int) -> Line:
    """One part at each end. The left one gives way."""
    return fit([*fit(left, max(0, width - width_of(right))), *right], width)


def flow(pieces: Iterable[Sequence[Span]], width: int, gap: str = "  ", indent: int = 0) -> list[Line]:
    """Pieces side by side, on as many lines as they need. A piece is split only if it is longer than a line."""
    lines: list[Line] = []
    used = 0
    for piece in pieces:
        cells = width_of(piece)
        if lines and used + len(gap) + cells <= width:
            lines[-1] += [Span(gap, "dim"), *piece]
            used += len(gap) + cells
        else:
            lines += wrap([Span(" " * (indent if lines else 0)), *piece], width, indent)
            used = width_of(lines[-1])
    return lines


def _stays_whole(each: Span) -> bool:
    """A badge, or something as short as `5 damage`."""
    return "badge" in each.tone or cell_len(each.text) <= 12


def _words(line: Sequence[Span], widest: int) -> list[Span]:
    """The line cut at each place where it may break. A word that is too long for any line may break anywhere."""
    words = [
        (word, each) for each in line for word in ([each.text] if _stays_whole(each) else _WORD.findall(each.text))
    ]
    return [Span(part, *each[1:]) for word, each in words for part in (word if cell_len(word) > widest else [word])]


def wrap(line: Sequence[Span], width: int, indent: int = 0) -> list[Line]:
    if width_of(line) <= width or width < indent + 4:
        return [list(line)]
    lines: list[Line] = [[]]
    used, words = 0, _words(line, width - indent)
    for word, following in zip(words, [*words[1:], Span("")], strict=True):
        text, badge = word.text, "badge" in word.tone
        clinging = following.text[:1] if following.text[:1] in _CLOSING and following.text[1:2] in " " else ""
        if used > indent and used + cell_len(text + clinging if clinging or badge else text.rstrip()) > width:
            lines.append([Span(" " * indent)])
            used, text = indent, text if badge else text.lstrip()
        used += cell_len(text)
        text = text if used <= width else text.rstrip()
        if lines[-1] and lines[-1][-1][1:] == word[1:]:
            text = lines[-1].pop().text + text
        lines[-1].append(Span(text, *word[1:]))
    return lines


def paragraphs(text: str, width: int, tone: str = "") -> list[Line]:
    return [line for part in text.split("\n") for line in wrap([span(part, tone)], width)]


def block(lines: Sequence[Sequence[Span]], width: int, height: int) -> list[Line]:
    """Exactly that many lines of that many cells."""
    height = max(0, height)
    return [fit(line, width) for line in lines[:height]] + [[Span(" " * width)]] * (height - len(lines))


def box(
    title: Sequence[Span],
    lines: Sequence[Sequence[Span]],
    width: int,
    height: int,
    *,
    foot: str = "",
    lit: bool = False,
) -> list[Line]:
    """Lines in a frame. They have `width - 2` cells."""
    if width < 8 or height < 2:
        return block([], width, height)
    tone = "accent" if lit else "border"

    def edge(left: str, label: Sequence[Span], right: str, *, flush_right: bool = False) -> Line:
        label = [Span(" "), *fit(label, min(width_of(label), width - 6)), Span(" ")] if label else []
        rule = "─" * (width - 3 - width_of(label))
        before, after = (rule, "─") if flush_right else ("─", rule)
        return [Span(left + before, tone), *label, Span(after + right, tone)]

    side = Span("│", tone)
    inside = [[side, *line, side] for line in block(lines, width - 2, height - 2)]
    return [edge("╭", title, "╮"), *inside, edge("╰", [span(foot, "dim")] if foot else [], "╯", flush_right=True)]


def beside(*blocks: Sequence[Line]) -> list[Line]:
    return [[each for line in lines for each in line] for lines in zip(*blocks, strict=True)]


def inset(lines: Iterable[Sequence[Span]]) -> list[Line]:
    return [[Span(" "), *line] for line in lines]


def window(count: int, kept: int, room: int) -> range:
    """Which of `count` rows to show so that one of them is in view, near the middle."""
    start = max(0, min(kept - (room - 1) // 2, count - room))
    return range(start, min(count, start + max(0, room)))


def beyond(shown: range, count: int) -> str:
    """How many rows are out of view on each side."""
    return " ".join([f"↑{shown.start}"] * bool(shown.start) + [f"↓{count - shown.stop}"] * (shown.stop < count))
