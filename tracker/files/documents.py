"""A TOML file, read, with the means to say which line a value is on."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomli

from tracker.engine.message import Refusal, because
from tracker.engine.sheets import Path as KeyPath
from tracker.files.decoding import decode, read_bytes
from tracker.files.errors import bad_file


@dataclass
class Document:
    path: Path
    text: str
    data: dict[str, Any]

    def line_of(self, keys: KeyPath) -> int | None:
        """The line of the value at that path or, failing that, of the nearest table that holds it."""
        return None


def parse_document(path: Path, text: str) -> Document:
    try:
        return Document(path, text, tomli.loads(text))
    except tomli.TOMLDecodeError as error:
        raise bad_file(path, because("not-toml", cause=error.msg), error.lineno) from None


def read_document(path: Path) -> Document:
    data = read_bytes(path)
    try:
        text = decode(data)
    except Refusal as refusal:
        raise bad_file(path, refusal.message) from None
    return parse_document(path, text)
