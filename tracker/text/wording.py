"""Putting a `Message` into a language.

Each catalogue entry is `key = { en = "…", ja = "…" }`, and may have `one` for English with `n = 1`. A ruleset's own
catalogue is laid over the common ones.
"""

import locale
import os
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import tomli

from tracker.engine.message import Arg, Message

LANGUAGES = ("en", "ja")
CATALOGUES = Path(__file__).with_name("catalogue")

Translations = Mapping[str, str]


def system_language() -> str:
    names = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    try:
        name = next(filter(None, names), None) or locale.getlocale()[0] or ""
    except ValueError:
        name = ""
    return "ja" if name.lower().startswith("ja") else "en"


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Translations]]:
    for key, value in table.items():
        if "en" in value and isinstance(value["en"], str):
            yield prefix + key, value
        else:
            yield from _flattened(value, f"{prefix}{key}.")


@cache
def catalogue(ruleset: str | None = None, app: bool = True) -> dict[str, Translations]:
    """What only the `app` says is in a folder of its own, which the other calls start sooner without."""
    folders = [CATALOGUES, CATALOGUES / "app"] if app else [CATALOGUES]
    files = [
        file for folder in folders for file in sorted(folder.glob(f"rulesets/{ruleset}.toml" if ruleset else "*.toml"))
    ]
    entries = dict(catalogue(None, app)) if ruleset else {}
    for file in files:
        entries.update(_flattened(tomli.loads(file.read_text(encoding="utf-8"))))
    return entries


def number(value: float, *, signed: bool = False) -> str:
    text = str(int(value)) if value == int(value) else f"{value:g}"
    return f"+{text}" if signed and value >= 0 else text


class _Figure:
    """A number in a blank. `{n:+}` gives it a sign."""

    def __init__(self, value: float) -> None:
        self.value = value

    def __format__(self, spec: str) -> str:
        return number(self.value, signed=spec == "+")


class _Blanks(dict[str, object]):
    def __missing__(self, key: str) -> "_Unknown":
        return _Unknown()


class _Unknown:
    """A blank that a stored event has no value for."""

    def __format__(self, spec: str) -> str:
        return "?"


class Words:
    def __init__(self, language: str = "en", ruleset: str | None = None, *, app: bool = True) -> None:
        self.language, self.ruleset, self._app = language, ruleset, app
        self._entries = catalogue(ruleset, app)

    def of(self, ruleset: str | None) -> "Words":
        return self if ruleset == self.ruleset else Words(self.language, ruleset, app=self._app)

    def has(self, key: str) -> bool:
        return key in self._entries

    def __call__(self, key: str, /, **args: Arg) -> str:
        """The wording of a key. One that no catalogue has, such as a GM's own label or skill, is its own wording."""
        entry = self._entries.get(key)
        if entry is None:
            return key.partition(".")[2]
        template = (
            entry["one"] if "one" in entry and self.language == "en" and args.get("n") == 1 else entry[self.language]
        )
        if "{" not in template:
            return template
        blanks = _Blanks({name: self._blank(value) for name, value in args.items()})
        try:
            return template.format_map(blanks)
        except ValueError:
            return template

    def say(self, message: Message | str) -> str:
        return message if isinstance(message, str) else self(message.key, **message.args)

    def join(self, parts: Any) -> str:
        return self("punctuation.comma").join(map(self.say, parts))

    def _blank(self, value: Arg) -> object:
        if isinstance(value, int | float):
            return _Figure(value)
        return self.join(value) if isinstance(value, tuple) else self.say(value)
