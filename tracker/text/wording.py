"""Putting a `Message` into a language.

Each catalogue entry is `key = { en = "…", ja = "…" }`, and may have `one` for English with `n = 1`. An entry with no
`ja` is shown in English. The catalogues in a ruleset's folder are laid over the common ones, which are here.

A blank that holds a file's key can name groups of the catalogue: `{key:field}` shows `reaction` as 反応値（reaction）.
"""

import locale
import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from tracker import rules as rulesets
from tracker.engine.files.folders import WORDED_BY, Catalogue, own_wording, read_catalogue
from tracker.engine.message import Arg, Message, Refusal
from tracker.engine.released import POINTS_WORDING
from tracker.engine.ruleset import AnyRuleset

LANGUAGES = ("en", "ja")
CATALOGUES = Path(__file__).with_name("catalogue")


def system_language() -> str:
    names = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    try:
        name = next(filter(None, names), None) or locale.getlocale()[0] or ""
    except ValueError:
        name = ""
    return "ja" if name.lower().startswith("ja") else "en"


@cache
def _common(app: bool) -> Catalogue:
    files = [*sorted(CATALOGUES.glob("*.toml")), *(sorted(CATALOGUES.glob("app/*.toml")) if app else [])]
    return {key: entry for file in files for key, entry in read_catalogue(file).items()}


@cache
def _with_own(rules: AnyRuleset, app: bool) -> Catalogue:
    return _common(app) | (POINTS_WORDING if rules.uses_points else {}) | own_wording(rules, app=app)


def catalogue(ruleset: str | None = None, app: bool = True) -> Catalogue:
    """Every entry by its key. Subcommands start sooner with `app` off, which leaves out what only the app says.

    A ruleset that cannot be loaded has only the common wording, which is enough to say what is wrong with it.
    """
    try:
        rules = rulesets.ruleset(ruleset) if ruleset else None
    except Refusal:
        rules = None
    return _with_own(rules, app) if rules else _common(app)


def number(value: float, *, signed: bool = False) -> str:
    text = str(int(value)) if value == int(value) else f"{value:g}"
    return f"+{text}" if signed and value >= 0 else text


class _Figure:
    """A number in a blank. `{n:+}` gives it a sign."""

    def __init__(self, value: float) -> None:
        self.value = value

    def __format__(self, spec: str) -> str:
        return number(self.value, signed=spec == "+")


class _Text:
    """Text, or a list of texts, in a blank.

    With `{key:field}`, each gets its translated name (`field.KEY`) in front.
    """

    def __init__(self, words: "Words", parts: Sequence[Message | str]) -> None:
        self.words, self.parts = words, parts

    def __format__(self, spec: str) -> str:
        if not spec[:1].isalpha() or len(spec) == 1:  # One of Python's own, such as a width.
            return format(self.words.join(self.parts), spec)
        return self.words.join(self._named(p, spec.split()) if isinstance(p, str) else p for p in self.parts)

    def _named(self, path: str, groups: list[str]) -> str:
        """A path such as `weapon.1.kind`, with its parts' translated names in front.

        One typed in Japanese is left as is.
        """
        steps = path.lower().replace("weapons", "weapon").split(".")
        names = []
        for step in steps if steps[-1].isascii() else []:
            keys = (f"{group}.{key}" for group in groups for key in (f"{steps[0]}-{step}", step))
            if key := next(filter(self.words.has, keys), None):
                names.append(self.words(key))
        name = self.words("punctuation.of").join(names)
        return path if name.lower() in ("", path.lower()) else self.words("place.named", name=name, key=path)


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
            group, _, name = key.partition(".")
            # Each ruleset's name is in its own catalogue, and the start screen shows them all.
            if group != "ruleset" or (entry := catalogue(name, False).get(key)) is None:
                return name.rstrip()
        language = self.language if self.language in entry else "en"
        template = entry["one"] if "one" in entry and language == "en" and args.get("n") == 1 else entry[language]
        if "{" not in template:
            return template
        blanks = _Blanks({name: self._blank(value) for name, value in args.items()})
        try:
            return template.format_map(blanks)
        except ValueError:
            return template

    def say(self, message: Message | str) -> str:
        if isinstance(message, str):
            return message
        if message.key == WORDED_BY and isinstance(inner := message.args.get("message"), Message):
            return self.of(str(message.args.get("ruleset"))).say(inner)
        return self(message.key, **message.args)

    def join(self, parts: Any) -> str:
        return self("punctuation.comma").join(map(self.say, parts))

    def _blank(self, value: Arg) -> object:
        if isinstance(value, int | float):
            return _Figure(value)
        return _Text(self, value if isinstance(value, tuple) else (value,))
