"""Themes: one TOML file of colours each. The GM's own are laid over the shipped ones."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from msgspec import Struct

from tracker.engine.fields import Flag, Kind, scalar
from tracker.engine.message import Message, Refusal, excerpt, say
from tracker.engine.sheets.tables import BadSheet, read_table, write_table
from tracker.storage import home
from tracker.storage.errors import BadFile, located
from tracker.storage.toml.documents import read_document

DEFAULT = "dark"


class Colour(Kind):
    def read(self, raw: object) -> str:
        text = scalar(raw).strip().lower()
        if not re.fullmatch(r"#([0-9a-f]{3}){1,2}", text):
            raise Refusal("not-colour", value=excerpt(text))
        return text if len(text) == 7 else "#" + "".join(digit * 2 for digit in text[1:])


class Palette(Struct, frozen=True, kw_only=True):
    dark: Annotated[bool, Flag()]
    background: Annotated[str, Colour()]
    surface: Annotated[str, Colour()]
    selection: Annotated[str, Colour()]
    border: Annotated[str, Colour()]
    text: Annotated[str, Colour()]
    muted: Annotated[str, Colour()]
    accent: Annotated[str, Colour()]
    good: Annotated[str, Colour()]
    warning: Annotated[str, Colour()]
    danger: Annotated[str, Colour()]
    party: Annotated[str, Colour()]
    foes: Annotated[str, Colour()]


def _read(path: Path, known: dict[str, Palette]) -> Palette:
    """What a theme leaves out, it takes from the dark theme, or with `dark = false` from the light one."""
    document = read_document(path)
    base = known.get("light" if document.data.get("dark") is False else DEFAULT)
    given = {key.lower(): value for key, value in document.data.items()}
    try:
        return read_table(Palette, (write_table(base) if base else {}) | given)
    except BadSheet as bad:
        problem = bad.problems[0]
        place = ".".join(map(excerpt, problem.path))
        raise BadFile([located(path, problem.message, document.line_of(problem.path), place)]) from None


def load_themes() -> tuple[dict[str, Palette], list[Message]]:
    """Every theme that can be read, and a warning for each that cannot."""
    themes: dict[str, Palette] = {}
    warnings = []
    paths = sorted(home.shipped("themes").glob("*.toml"))
    with suppress(OSError):
        paths += sorted(home.themes_folder().glob("*.toml"))
    for path in paths:
        try:
            themes[path.stem.lower()] = _read(path, themes)
        except BadFile as bad:
            warnings.append(say("warning.theme", cause=bad.message))
    return themes, warnings
