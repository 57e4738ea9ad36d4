"""Making Textual's `Content` from plain text, and fitting it to a width. No text is ever read as markup."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import Any

from rich.cells import cell_len, set_cell_size
from textual.content import Content, Span
from textual.style import Style

from tracker.text.terminal import inert

# Styles, in the stylesheet's own notation. A badge is reversed, so that it stands out with no colour at all.
DIM = "$muted"
KEY = "bold $accent"
BADGE = "bold reverse"
SELECTED = "on $selection"
CHOSEN = f"{BADGE} $accent"
"""A badge for the key to press, the answer in force, or whose turn it is."""

BLANK = Content("")

# A line may break after a space, and between wide characters unless the second is a closing mark.
_CLOSING = ",:、。：）」？！"
_NARROW, _WIDE = r"[\x00-\x1f!-\u2e7f]", r"[^\x00-\u2e7f]"
"""Either side of where CJK begins. Both name the smaller range, which compiles several times faster."""
_KEPT_WHOLE = (
    r"= -?[0-9]+",  # A total.
    r"[+-][0-9]+ [^ +=,、-]{1,9}(?: [a-z]{1,8})?(?= [+=-]|[,、]|$)",  # A modifier with its name.
    r"[a-z]+ [0-9]+[:,]",  # An option with its level.
    r"[（「][^（）「」]{1,8}[）」]",  # A short remark in brackets.
    rf"(?<=[、 ]){_WIDE}{{1,6}}?[0-9]*(?=[、：/ ]|$)",  # A short word that stands alone, as in a list.
    rf"第?[0-9]+(?:[ァ-ヶー]{{2,9}}|{_WIDE})",  # A number with what it counts.
    r"[ァ-ヶー]{2,9}",  # A word in katakana.
    rf"{_WIDE}{{1,3}}。",  # The end of a sentence.
    rf"{_NARROW}+",
    rf"[（「]?{_WIDE}[ーっゃゅょッャュョ]*",
)
_WORD = rf"(?:{'|'.join(_KEPT_WHOLE)})[、。）」：？！]* *| +"


def text(plain: str, style: str = "") -> Content:
    """One line of anyone's text, with control characters made harmless."""
    plain = inert(plain)
    return Content(plain, [Span(0, len(plain), style)] if style and plain else None, strip_control_codes=False)


def join(*parts: Content | str, gap: str = "") -> Content:
    """Side by side. Empty parts get no gap."""
    plain, spans = "", []
    for part in filter(None, parts):
        plain += gap if plain else ""
        if isinstance(part, str):
            plain += inert(part)
        else:
            at = len(plain)
            spans += [Span(start + at, end + at, style) for start, end, style in part.spans]
            plain += part.plain
    return Content(plain, spans, strip_control_codes=False)


@lru_cache(maxsize=4096)
def _link_style(kind: str, value: Any) -> Style:
    return Style.from_meta({"link": (kind, value)})


def link(content: Content, kind: str, value: Any = None) -> Content:
    """In a `Lines` widget this lights up under the pointer, and a click reaches the screen's `clicked(kind, value)`."""
    return content.stylize_before(_link_style(kind, value))


def cell(plain: str, width: int, *, right: bool = False) -> str:
    """Text in exactly that many cells."""
    plain = inert(plain)
    if (spare := width - cell_len(plain)) < 0:
        return set_cell_size(plain, width - 1) + "…" if width > 0 else ""
    return " " * spare + plain if right else plain + " " * spare


def name_cell(name: str, width: int) -> str:
    """A name cut in the middle if need be, since its last letter may be all that tells it from another."""
    name = inert(name)
    if cell_len(name) <= width or width < 6:
        return cell(name, width)
    tail = name[-2:] if cell_len(name[-2:]) <= 3 else name[-1]
    return cell(set_cell_size(name, width - 1 - cell_len(tail)).rstrip() + "…" + tail, width)


def fit(content: Content, width: int) -> Content:
    """Exactly that many cells: padded, or cut with an ellipsis."""
    return content.truncate(width, ellipsis=True, pad=True) if width > 0 else BLANK


def backed(content: Content, width: int, style: str = SELECTED) -> Content:
    """On a background that runs the whole width."""
    return fit(content, width).stylize_before(style)


def apart(left: Content, right: Content, width: int) -> Content:
    """One part at each end. The left one gives way."""
    return join(fit(left, width - right.cell_length), right)


def ruled(label: Content, width: int, lead: int = 2) -> Content:
    """A heading, set in a line that runs the whole width."""
    rest = width - lead - label.cell_length - 2
    return join(text("─" * lead, "$frame"), " ", label, " ", text("─" * rest, "$frame"))


def wrap(content: Content, width: int, indent: int = 0) -> list[Content]:
    """Textual breaks lines only at spaces, which Japanese does not have. Lines after the first are indented."""
    if content.cell_length <= width or width < indent + 4:
        return [content]
    plain = content.plain
    starts = {found.start() for found in re.finditer(_WORD, plain)}
    for start, end, style in content.spans:
        # A badge, or something as short as `5 damage`, stays whole. Only a badge takes its first space along.
        is_badge = BADGE in str(style)
        if end - start <= (30 if is_badge else 14):
            first = start + 1 if plain[start : start + 1] == " " and not is_badge else start
            starts -= set(range(first + 1, end))
            starts |= {start} if is_badge else set()
    places = [0, *(place for place in sorted(starts - {0}) if plain[place] not in _CLOSING), len(plain)]
    words = [(start, plain[start:end]) for start, end in pairwise(places)]
    breaks, used = [], 0
    for start, word in words:
        for place, part in enumerate(word if cell_len(word) > width - indent else [word], start):
            if used > indent and used + cell_len(part.rstrip()) > width:
                breaks.append(place)
                used = indent
            used += cell_len(part)
    top, *rest = content.divide(breaks)
    lines = [top, *(join(" " * indent, line) for line in rest)]
    return [line.rstrip() if line.cell_length > width else line for line in lines]


def paragraphs(plain: str, width: int, style: str = "") -> list[Content]:
    return [line for part in plain.split("\n") for line in wrap(text(part, style), width)]


def flow(pieces: Iterable[Content], width: int, gap: str = "  ", indent: int = 0, hanging: int = 0) -> list[Content]:
    """Pieces side by side, on as many lines as they need. A piece is split only if it is longer than a line.

    With `hanging`, such a piece has its lines to itself, and the later ones are indented by that much.
    """
    lines: list[list[Content]] = []
    used = 0
    for piece in filter(None, pieces):
        if lines and used + len(gap) + piece.cell_length <= width:
            lines[-1] += [text(gap, DIM if gap.strip() else ""), piece]
            used += len(gap) + piece.cell_length
        else:
            parts = wrap(join(" " * indent, piece) if lines else piece, width, indent or hanging)
            lines += [[line] for line in parts]
            used = parts[0].cell_length if len(parts) == 1 or not hanging else width
    return [join(*line) for line in lines]


def row(content: Content, width: int, selected: bool) -> Content:
    """One of a list's rows. The selected one has a mark as well as a colour."""
    return backed(join(text("▸ " if selected else "  ", KEY), content), width, SELECTED if selected else "")
