"""Remakes the manual's pictures from the real app, run in a pseudo-terminal: `python -m tests.pictures`."""

import tempfile
from html import escape
from itertools import groupby

from rich.cells import cell_len

from tests.support import PROGRAM, ROOT
from tests.terminal.terminal import Terminal

CELL_WIDTH, CELL_HEIGHT, MARGIN = 9, 19, 10
FONTS = "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', 'Noto Sans Mono CJK JP', monospace"
PICTURES = {
    "fight": ("warehouse", "en", (100, 28), "\r" + "P" * 7 + "a"),
    "fight.ja": ("jinja", "ja", (100, 28), "\r" + "P" * 10 + "a"),
    "map": ("courtyard", "en", (120, 40), "\r" + "P" * 9 + "m\x1b[C\x1b[C"),
}


def look(cell):
    ink, paper = (cell.bg, cell.fg) if cell.reverse else (cell.fg, cell.bg)
    return ink, paper, cell.bold, cell.strikethrough


def svg(screen):
    """Each character is placed on its own cell, so that columns line up whatever font the reader has."""
    width, height = screen.columns * CELL_WIDTH, screen.lines * CELL_HEIGHT
    background = screen.buffer[1][0].bg
    papers, texts = [], []
    for y in range(screen.lines):
        x = 0
        cells = (screen.buffer[y][column] for column in range(screen.columns))
        for (ink, paper, bold, struck), run in groupby((cell for cell in cells if cell.data), key=look):
            text = "".join(cell.data for cell in run).replace(" ", "\u00a0")  # SVG would fold plain spaces.
            length = cell_len(text) * CELL_WIDTH
            if paper != background:
                papers.append(
                    f'<rect x="{x}" y="{y * CELL_HEIGHT}" width="{length}" height="{CELL_HEIGHT}" fill="#{paper}"/>'
                )
            if text.strip():
                places = " ".join(str(x + cell_len(text[:i]) * CELL_WIDTH) for i in range(len(text)))
                style = (' font-weight="bold"' if bold else "") + (' text-decoration="line-through"' if struck else "")
                texts.append(
                    f'<text x="{places}" y="{y * CELL_HEIGHT + 14}" fill="#{ink}"{style}>{escape(text)}</text>'
                )
            x += length
    frame = f"{-MARGIN} {-MARGIN} {width + 2 * MARGIN} {height + 2 * MARGIN}"
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" xml:space="preserve" viewBox="{frame}"',
            f' font-family="{FONTS}" font-size="15">',
            f'<rect x="{-MARGIN}" y="{-MARGIN}" width="100%" height="100%" rx="8" fill="#{background}"/>',
            '<g shape-rendering="crispEdges">',
            *papers,
            "</g>",
            *texts,
            "</svg>\n",
        ]
    )


if __name__ == "__main__":
    for name, (example, language, size, keys) in PICTURES.items():
        command = [*PROGRAM, ROOT / "saves" / f"{example}.toml", "--seed", 4, "--lang", language]
        with tempfile.TemporaryDirectory() as home, Terminal(command, size, TRACKER_HOME=home) as terminal:
            terminal.wait_for("Enter").send(keys)
            while terminal.read(1):
                pass
            terminal.wait_for("Backspace", "saved" if language == "en" else "保存済")
            (ROOT / "docs" / "pictures" / f"{name}.svg").write_text(svg(terminal.screen), encoding="utf-8")
