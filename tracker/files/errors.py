"""Problems with files. Each names the file, the place and the cause."""

import errno
from collections.abc import Sequence
from pathlib import Path

from tracker.engine.message import Message, Refusal, because


class BadFile(Refusal):
    """Every problem found in one go. As a refusal, it gives the first."""

    def __init__(self, problems: Sequence[Message], ruleset: str | None = None) -> None:
        super().__init__(problems[0])
        self.problems, self.ruleset = list(problems), ruleset


def located(file: Path | str, cause: Message, line: int | None = None, place: str | Message = "") -> Message:
    """`FILE:LINE: PLACE: CAUSE`, without the parts that are not known."""
    cause = because("at", place=place, cause=cause) if place else cause
    return because("at", place=f"{file}:{line}" if line else str(file), cause=cause)


def bad_file(file: Path | str, cause: Message, line: int | None = None) -> BadFile:
    return BadFile([located(file, cause, line)])


def os_cause(error: OSError) -> Message:
    """The usual failures in our own words, since the system's are not in the GM's language."""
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
