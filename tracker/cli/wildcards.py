"""Expanding `*.toml`, which the shells of Windows leave to the program."""

import glob
import os
from argparse import Namespace
from pathlib import Path


def expand_wildcards(arguments: Namespace) -> None:
    """Where a subcommand takes one file, a pattern is expanded only if it matches exactly one."""
    if files := getattr(arguments, "files", None):
        arguments.files = [path for pattern in files for path in _matches(pattern)]
    for name in ("file", "session"):
        if (pattern := getattr(arguments, name, None)) and len(paths := _matches(pattern)) == 1:
            setattr(arguments, name, paths[0])


def _matches(pattern: Path) -> list[Path]:
    """A pattern that matches nothing is kept, to be reported as a missing file. Brackets are not wildcards."""
    if os.path.lexists(pattern):
        return [pattern]
    found = glob.glob(str(pattern).replace("[", "[[]"))  # noqa: PTH207 (`Path.glob` takes no absolute pattern)
    return [*map(Path, sorted(found))] or [pattern]
