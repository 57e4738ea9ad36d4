"""From the GM's settings to Textual: the theme's colours as the stylesheet's variables, and ASCII for glyphs."""

from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter
from textual.theme import Theme

from tracker.storage.themes import Palette

# Each of a theme's colours, with the variables that have it. Most are those that Textual's own widgets use.
_VARIABLES = {
    "text": "text foreground block-cursor-foreground block-cursor-blurred-foreground input-selection-foreground",
    "muted": "muted text-muted text-disabled scrollbar-hover",
    "accent": "accent border input-cursor-background scrollbar-active screen-selection-background",
    "border": "frame border-blurred scrollbar",
    "background": "input-cursor-foreground screen-selection-foreground",
    "selection": "selection block-cursor-background block-cursor-blurred-background input-selection-background",
    "surface": "block-hover-background scrollbar-background scrollbar-background-hover scrollbar-background-active",
    **{name: name for name in ("good", "warning", "danger", "party", "foes")},
}


def textual_theme(name: str, palette: Palette) -> Theme:
    """The stylesheet and `Content` name these as `$accent`, `$muted` and so on."""
    variables = {name: getattr(palette, colour) for colour, names in _VARIABLES.items() for name in names.split()}
    return Theme(
        name=name,
        dark=palette.dark,
        primary=palette.party,
        accent=palette.accent,
        foreground=palette.text,
        background=palette.background,
        surface=palette.surface,
        panel=palette.surface,
        success=palette.good,
        error=palette.danger,
        variables=variables,
    )


_ASCII = {
    "+": "±╭╮╰╯┌┐└┘├┤┬┴┼",
    "-": "╸─−–—╴╶▔",
    "|": "▍▋▉│┃▎▏▕▌▐▊",
    "=": "━",
    ".": "┈·",
    "~": "…≈",
    "*": "●•",
    "o": "○",
    "x": "×",
    ">": "▸›→▶",
    "<": "←‹",
    "^": "↑▲",
    "v": "↓▼▾",
    "/": "↗↙",
    "\\": "↖↘",
    "_": "▁▂▃",
    "#": "▄▅▆▇█",
    "'": "‘’",
    '"': "“”",
}


class AsciiGlyphs(LineFilter):
    """For terminals that draw lines and arrows two cells wide, or not at all."""

    _TABLE = str.maketrans({glyph: plain for plain, glyphs in _ASCII.items() for glyph in glyphs})

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(text.translate(self._TABLE), style) for text, style, _ in segments]
