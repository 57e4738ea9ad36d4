"""From a file's bytes to text, whatever saved it."""

import codecs
from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path

from tracker.engine import limits
from tracker.engine.message import Refusal, because
from tracker.files.errors import bad_file, os_cause


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = b"" if path.stat().st_size > limits.FILE_BYTES else file.read(limits.FILE_BYTES + 1)
            too_big = len(data) > limits.FILE_BYTES or path.stat().st_size > limits.FILE_BYTES
    except OSError as error:
        raise bad_file(path, os_cause(error)) from None
    except ValueError:
        raise bad_file(path, because("no-such-file")) from None
    if too_big:
        raise bad_file(path, because("file-too-big", most=limits.FILE_BYTES // 2**20))
    return data


def _wide_encoding(start: bytes) -> str | None:
    return "utf-16" if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else None


def decode(data: bytes) -> str:
    """The text, without a BOM and with `\\n` for every line end. Raises `Refusal`."""
    for encoding in filter(None, (_wide_encoding(data), "utf-8", "cp932")):
        try:
            return data.decode(encoding).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        except UnicodeDecodeError:
            continue
    raise Refusal("not-text")


def script_lines(stream: BufferedReader) -> Iterator[str | Refusal]:
    """Each line as soon as it is complete, or the reason that it cannot be read."""
    if _wide_encoding(stream.peek(2)):
        yield from decode(stream.read()).split("\n")
        return
    for line in stream:
        try:
            yield decode(line).rstrip("\n")
        except Refusal as refusal:
            yield refusal
