"""A TOML file, read as people type it, with the means to say which line a value is on."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import tomli

from tracker.engine import limits
from tracker.engine.message import Message, Refusal, because, excerpt
from tracker.engine.sheets.tables import KeyPath
from tracker.storage.encodings.decoding import decode_file, read_bytes, tidy
from tracker.storage.errors import BadFile, bad_file, located
from tracker.storage.nesting import HUGE_NUMBER, TOO_DEEP, check_structure
from tracker.storage.toml.headers import has_mixed_headers, is_session_text, starts_as_session

if TYPE_CHECKING:
    from tracker.storage.toml.outline import Outline

_LARGE = 200_000
"""A typed file of more characters than this is checked against the limits before anything is built from it."""

# Words in tomli's messages, and our own for each.
_CAUSES = {
    "Cannot": "toml-clash",
    "Duplicate": "toml-clash",
    "Unescaped": "toml-escape",
    "hex value": "toml-escape",
    "Escaped": "toml-escape",
    "Illegal character": "toml-control",
    "invalid character": "toml-control",
}


@dataclass
class Document:
    path: Path
    text: str
    data: dict[str, Any]
    lines: dict[KeyPath, int] | None = field(default=None, repr=False)
    """The line of every path. It is found when first wanted, which for a good file is never."""
    moved: dict[str | int, KeyPath] = field(default_factory=dict, repr=False)
    """Where the text has each top-level table that a migration has moved."""

    def line_of(self, keys: KeyPath) -> int | None:
        """The line of the value at that path or, failing that, of the nearest table that holds it."""
        if self.lines is None:
            self.lines = _outline(self.text, bounded=False).lines
        known: KeyPath = ()
        for key in (*self.moved[keys[0]], *keys[1:]) if keys and keys[0] in self.moved else keys:
            if (*known, key) in self.lines:
                known = (*known, key)
            elif key != 0:  # A lone table may stand for a list of one.
                break
        return self.lines.get(known)


class BadToml(BadFile):
    """Some lines cannot be read. `rest` is the document without them, in which to look for other problems."""

    def __init__(self, path: Path, faults: list[tuple[int, Message]], rest: Document | None) -> None:
        super().__init__([located(path, cause, line) for line, cause in faults])
        self.faults, self.rest = faults, rest


def _outline(text: str, *, bounded: bool) -> "Outline":
    from tracker.storage.toml.outline import Outline

    return Outline(text, bounded=bounded)


def _load(path: Path, text: str) -> dict[str, Any]:
    """Raises `TOMLDecodeError`, or `BadFile` past a limit."""
    try:
        data = tomli.loads(text)
        check_structure(data)
    except tomli.TOMLDecodeError:
        raise
    except (Refusal, RecursionError, ValueError) as error:
        cause = error.message if isinstance(error, Refusal) else HUGE_NUMBER if type(error) is ValueError else TOO_DEEP
        lines = [line for line, fault in _outline(text, bounded=False).faults if fault == cause]
        raise bad_file(path, cause, lines[0] if lines else None) from None
    return data


def _cause(error: tomli.TOMLDecodeError) -> Message:
    line = error.doc[error.pos - error.colno + 1 : error.pos + 80].partition("\n")[0]
    key = next((key for words, key in _CAUSES.items() if words in error.msg), "toml-statement")
    return because(key, value=excerpt(line.strip(), 40))


def _saved(path: Path, text: str) -> Document:
    """Parse a session strictly. We wrote it, so a syntax error means damage, and a repair could change its meaning."""
    if text.count("\n[[combatant]]\n") > limits.COMBATANTS:
        for line, cause in _outline(text, bounded=False).faults:
            if cause == limits.TOO_MANY:
                raise bad_file(path, cause, line)
    try:
        return Document(path, text, _load(path, text))
    except tomli.TOMLDecodeError as error:
        cause = because("damaged-session", cause=_cause(error)) if "\n[end]\n" in text else because("truncated")
        raise bad_file(path, cause, error.lineno) from None


def _repaired(path: Path, text: str) -> Document:
    outline = _outline(text, bounded=True)
    if not outline.whole:
        raise BadToml(path, outline.faults, None)
    try:
        document = Document(path, text, _load(path, outline.strict), outline.lines)
    except tomli.TOMLDecodeError as error:
        faults = sorted([*outline.faults, (error.lineno, _cause(error))], key=lambda fault: fault[0])
        raise BadToml(path, faults, None) from None
    if outline.faults:
        raise BadToml(path, outline.faults, document)
    return _saved(path, text) if "format" in document.data else document


def parse_document(path: Path, text: str) -> Document:
    """Raises `BadFile`."""
    text = tidy(text)
    if is_session_text(text):
        return _saved(path, text)
    if len(text) > _LARGE or has_mixed_headers(text):
        return _repaired(path, text)
    try:
        return Document(path, text, _load(path, text))
    except tomli.TOMLDecodeError:
        return _repaired(path, text)


def file_text(path: Path, data: bytes) -> str:
    """Decode a file. In a session, a byte that is not UTF-8 is damage and not another encoding. Raises `BadFile`."""
    return decode_file(path, data, guess=not starts_as_session(data))


def read_document(path: Path) -> Document:
    return parse_document(path, file_text(path, read_bytes(path)))
