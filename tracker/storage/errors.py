"""Problems with files. Each names the file, the place and the cause."""

import errno
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from tracker.engine.message import Message, Refusal, because

T = TypeVar("T")

_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.4, 0.8) if os.name == "nt" else ()
_SHARING_VIOLATIONS = (32, 33)


class BadFile(Refusal):
    """All the problems found in a file. Its `message` is the first of them."""

    def __init__(self, problems: Sequence[Message], ruleset: str | None = None) -> None:
        super().__init__(problems[0])
        self.problems, self.ruleset = list(problems), ruleset

    @property
    def cause(self) -> Message:
        """The first problem, without the file's name."""
        cause = self.message.args.get("cause")
        return cause if isinstance(cause, Message) else self.message


def located(file: Path | str, cause: Message, line: int | None = None, place: str | Message = "") -> Message:
    """`FILE:LINE: PLACE: CAUSE`, without the parts that are not known."""
    cause = because("at", place=place, cause=cause) if place else cause
    return because("at", place=f"{file}:{line}" if line else str(file), cause=cause)


def bad_file(file: Path | str, cause: Message, line: int | None = None) -> BadFile:
    return BadFile([located(file, cause, line)])


@contextmanager
def blaming(file: Path | str) -> Iterator[None]:
    """Turn a refusal into a `BadFile` that names this file, unless it names one already."""
    try:
        yield
    except BadFile:
        raise
    except Refusal as refusal:
        raise bad_file(file, refusal.message) from None


def os_cause(error: OSError) -> Message:
    """The usual failures in our own words, since the system's are not in the GM's language."""
    if getattr(error, "winerror", None) in _SHARING_VIOLATIONS:
        return because("held-open")
    if error.errno == errno.EINVAL and {*"*?"} & {*str(error.filename or "")}:  # No name on Windows has these.
        return because("no-such-file")
    if error.errno == errno.EACCES and os.name == "nt":
        # Windows gives this one error for a folder, a file that is held open and one that is forbidden.
        return because("is-folder" if os.path.isdir(error.filename or "") else "held-or-forbidden")  # noqa: PTH112
    known = {
        errno.ENOENT: "no-such-file",
        errno.ENOTDIR: "no-such-file",
        errno.EISDIR: "is-folder",
        errno.EACCES: "no-permission",
        errno.EPERM: "no-permission",
        errno.EROFS: "read-only",
        errno.ENOSPC: "disk-full",
        errno.EDQUOT: "disk-full",
        errno.EFBIG: "disk-full",
    }
    return because(known[error.errno]) if error.errno in known else because("os", cause=error.strerror or str(error))


def with_retries(action: Callable[[], T]) -> T:
    """Try for two seconds. Windows refuses a file while another program, such as a virus scanner, has it open."""
    for pause in _PAUSES:
        try:
            return action()
        except PermissionError as error:
            if os.path.isdir(error.filename or ""):  # noqa: PTH112
                raise
        time.sleep(pause)
    return action()
