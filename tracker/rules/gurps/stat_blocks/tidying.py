"""Pasted text without what the page, the forum or the PDF added to it."""

import html
import re

from tracker.engine.words import narrow
from tracker.rules.gurps.stat_blocks.scores import is_label

# Some PDFs draw their multiplication sign with the code of ¥.
_SIGNS = str.maketrans(dict.fromkeys("−‐‑‒–—―", "-") | {"⁄": "/", "¥": "×", "’": "'", "。": ". ", "\t": " "})
_REPLACEMENTS = [
    (re.compile(pattern, re.MULTILINE | re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"\u00ad\n?|[\u200b\u2060\ufeff]", ""),
        (r"\r\n?|[\f\v\u2028\u2029]|<br ?/?>|</(?:p|div|li|tr|h[1-6])>", "\n"),
        (r"</?t[dh]\b[^<>\n]{0,200}>|\|", " "),
        (r"</?(?:[biup]|em|strong|span|div|h[1-6]|[uo]l|li|table|tbody|tr)\b[^<>\n]{0,200}>", ""),
        (r"\[/?(?:[biu*]|code|quote|size|color|font|list|indent|center|spoiler)(?:=[^\]\n]{0,80})?\]", ""),
        (r"(?<![0-9*])\*{2,3}|\*\*(?!\*)|__|`", ""),
        (r"(?<![\w*)])[*_]([^\W\d][^*_\n]{0,80})[*_](?!\w)", r"\1"),
        (r" {2,}", " "),
        (r"^ ?(?:(?:[>#]{1,6} ?|[-+•・●■◆] |[•・●■◆])){1,4}", ""),
        (r"^[-=_:* ]+$", ""),
        (r"^ | $", ""),
        (r"(?<=[0-9d)])ー(?=[0-9])", "-"),
        (r"(?<=[^\W\d])-\n(?=[0-9])|(?<=[)0-9d])-\n(?=[0-9])", "-"),
    )
]
_BROKEN_WORD = re.compile(r"(?<=[a-z])-\n(?=[a-z])")
_BROKEN_NAME = re.compile(r"(?<=[a-z][-/])\n(?=[A-Z])")


def tidied(text: str) -> str:
    text = narrow(html.unescape(text)).translate(_SIGNS)
    for pattern, replacement in _REPLACEMENTS:
        text = pattern.sub(replacement, text)
    return _tables_unfolded(_BROKEN_NAME.sub("", _BROKEN_WORD.sub("", text)))


def _tables_unfolded(text: str) -> str:
    """A row of labels over a row of numbers becomes `ST 11; DX 12`."""
    lines: list[str] = []
    labels_at = None
    for line in text.split("\n"):
        cells = line.split()
        labels = list[str]() if labels_at is None else lines[labels_at].split()
        if labels and len(cells) == len(labels) and cells[0][0].isdigit():
            lines[labels_at:] = ["; ".join(f"{label} {cell}" for label, cell in zip(labels, cells, strict=True))]
            labels_at = None
            continue
        if cells:
            labels_at = len(lines) if len(cells) > 2 and all(map(is_label, cells)) else None
        lines.append(line)
    return "\n".join(lines)
