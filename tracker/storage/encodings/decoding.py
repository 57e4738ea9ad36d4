"""From a file's bytes to text, whatever saved it."""

import codecs
import os
import re
from collections.abc import Iterable, Iterator
from io import BufferedReader
from itertools import chain
from pathlib import Path

from tracker.engine import limits
from tracker.engine.message import Message, Refusal, because, excerpt, say
from tracker.storage.encodings.charsets import NAMES, doubtful_word, legacy_encoding, line_encoding, wide_encoding
from tracker.storage.errors import bad_file, os_cause, with_retries

TOO_BIG = because("file-too-big", most=limits.FILE_BYTES // 2**20)

_CHUNK = 65_536
_FENCE = re.compile(r"\s*+```\w*+ *+\n")
_END_OF_FILE = "\x1a"
"""What some Windows programs still put last."""


def read_bytes(path: Path) -> bytes:
    chunks: list[bytes] = []
    try:
        with with_retries(lambda: path.open("rb")) as file:
            size, read = os.fstat(file.fileno()).st_size, 0
            # A pipe or a device has no size, and may have no end.
            while max(size, read) <= limits.FILE_BYTES and (chunk := file.read(max(size - read, _CHUNK))):
                chunks.append(chunk)
                read += len(chunk)
    except OSError as error:
        raise bad_file(path, os_cause(error)) from None
    except ValueError:
        raise bad_file(path, because("no-such-file")) from None
    if max(size, read) > limits.FILE_BYTES:
        raise bad_file(path, TOO_BIG)
    return b"".join(chunks)


def tidy(text: str) -> str:
    """Without a BOM, and with `\\n` for every line end."""
    text = text.lstrip("\ufeff").removesuffix(_END_OF_FILE)
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def unfenced(text: str) -> str:
    """Without the ``` lines that come along when text is copied from a chat. The lines keep their numbers."""
    if not (found := _FENCE.match(text)) or not (inside := text[found.end() :].rstrip()).endswith("\n```"):
        return text
    return "\n" * found[0].count("\n") + inside.removesuffix("```")


def decode(data: bytes, *, guess: bool = True) -> str:
    """The text, cleaned up by `tidy`. Without `guess`, only Unicode encodings are accepted. Raises `Refusal`."""
    wide = wide_encoding(data)
    try:
        return tidy(data.decode(wide or "utf-8"))
    except UnicodeDecodeError:
        if wide or not guess:
            raise Refusal("damaged-text") from None
    if b"\0" in data:
        raise Refusal("binary")
    return tidy(data.decode(legacy_encoding(data)))


def decode_file(path: Path, data: bytes, *, guess: bool = True) -> str:
    """Raises `BadFile`, with the first line that is not UTF-8."""
    try:
        return decode(data, guess=guess)
    except Refusal as refusal:
        raise bad_file(path, refusal.message, None if b"\0" in data else _first_bad_line(data)) from None


def guessed_encoding(data: bytes) -> list[Message]:
    """For bytes that `decode` took, a warning if their encoding was a guess that may be wrong."""
    if data.isascii() or wide_encoding(data) or _first_bad_line(data) is None:
        return []
    encoding = legacy_encoding(data)
    word = doubtful_word(data, encoding)
    return [say("import.encoding", encoding=NAMES[encoding], word=excerpt(word, 20))] if word else []


def _first_bad_line(data: bytes) -> int | None:
    try:
        data.decode()
    except UnicodeDecodeError as error:
        return data.count(b"\n", 0, error.start) + 1
    return None


def script_lines(stream: BufferedReader) -> Iterator[str | Refusal]:
    """Each line as soon as it is complete, or the reason that it cannot be read."""
    chunks, start = iter(lambda: stream.read1(_CHUNK), b""), b""
    for chunk in chunks:
        start += chunk
        if b"\n" in chunk or b"\r" in chunk or len(start) >= _CHUNK:
            break
    wide = wide_encoding(start)
    # Other encodings keep ASCII's line ends, so their bytes pass through Latin-1 and each line is decoded alone.
    decoder = codecs.getincrementaldecoder(wide or "latin-1")("replace")
    legacy = None
    for line in _lines(decoder.decode(chunk, final=not chunk) for chunk in chain([start], chunks, [b""])):
        if line is None:
            yield Refusal("too-long", most=limits.LINE_LENGTH)
        elif wide:
            yield Refusal("damaged-text") if "\ufffd" in line else tidy(line)
        else:
            data = line.encode("latin-1")
            try:
                encoding = "utf-8" if _first_bad_line(data) is None else (legacy := line_encoding(data, legacy))
            except Refusal as refusal:
                yield refusal
            else:
                yield tidy(data.decode(encoding))


def _lines(pieces: Iterable[str]) -> Iterator[str | None]:
    """None stands for a line too long to keep. A CR ends its line at once, without waiting to see if LF follows."""
    most, line, after_cr = 4 * limits.LINE_LENGTH, "", False
    for piece in filter(None, pieces):
        *ended, rest = re.split("\r\n|\r|\n", piece.removeprefix("\n") if after_cr else piece)
        after_cr = piece.endswith("\r")
        for end in ended:
            yield None if len(line) > most else line + end
            line = ""
        if len(line) <= most:
            line += rest
    if line:
        yield None if len(line) > most else line
