"""The files that a ruleset keeps beside the module of its class. Each of them is optional.

wording.toml    its name, and all that it says in the log and in refusals
help.toml       what only the app says: help, questions and column headings
stock/en.toml   stock opponents, as an encounter file for each language
stock/house/en.toml   stock effects and abilities, in the same way
"""

import sys
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

import tomli

from tracker.engine.message import Message, Refusal, because

Catalogue = dict[str, dict[str, str]]
"""For each dotted key, its text in each language."""

WORDED_BY = "worded-by"


def _files(rules: object, pattern: str) -> list[Path]:
    module = getattr(sys.modules.get(type(rules).__module__), "__file__", None)
    return sorted(Path(module).parent.glob(pattern)) if module else []


def _wording_files(rules: object, *, app: bool) -> list[Path]:
    return _files(rules, "wording.toml") + (_files(rules, "help.toml") if app else [])


def worded_by(ruleset: str | None, message: Message) -> Message:
    """A message that is looked up in that ruleset's wording, whichever ruleset is in use when it is shown."""
    return Message(WORDED_BY, {"ruleset": ruleset, "message": message}) if ruleset else message


def stock_files(rules: object) -> list[Path]:
    return _files(rules, "stock/**/*.toml")


def own_wording(rules: object, *, app: bool) -> Catalogue:
    """Raises `Refusal` if a file is broken."""
    return {key: entry for file in _wording_files(rules, app=app) for key, entry in read_catalogue(file).items()}


def check_wording(rules: object) -> None:
    """Raise `Refusal` now for a fault that would otherwise show only when its entry was used, in mid-fight."""
    for file in _wording_files(rules, app=True):
        for key, entry in read_catalogue(file).items():
            if not all(isinstance(text, str) for text in entry.values()):
                raise _bad_entry(file, key)
            if not all(map(_has_good_blanks, entry.values())):
                raise _broken(file, because("wording-blank", key=key))


@cache
def read_catalogue(file: Path) -> Catalogue:
    """Raises `Refusal`, naming the file."""
    try:
        return dict(_entries(file, tomli.loads(file.read_text(encoding="utf-8-sig"))))
    except (OSError, ValueError, RecursionError) as error:
        raise _broken(file, because("wording-unreadable", error=str(error))) from None


def _entries(file: Path, table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, dict[str, str]]]:
    for key, value in table.items():
        if not isinstance(value, dict):
            raise _bad_entry(file, prefix[:-1] if key in ("en", "ja", "one") and prefix else prefix + key)
        if isinstance(value.get("en"), str):
            yield prefix + key, value
        else:
            yield from _entries(file, value, f"{prefix}{key}.")


def _has_good_blanks(text: str) -> bool:
    try:
        return all(name is None or name.isidentifier() for _, name, _, _ in Formatter().parse(text))
    except ValueError:
        return False


def _bad_entry(file: Path, key: str) -> Refusal:
    return _broken(file, because("wording-entry", key=key, example='{ en = "…", ja = "…" }'))


def _broken(file: Path, cause: Message) -> Refusal:
    return Refusal("at", place=str(file), cause=cause)
