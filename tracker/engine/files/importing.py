"""What a ruleset needs in order to read a format that only its game has. `Ruleset.importers` lists such readers."""

import json
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from msgspec import Struct

from tracker.engine import limits
from tracker.engine.fields import scalar
from tracker.engine.message import Arg, Message, excerpt, say

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

JsonObject = dict[str, Any]


class Content(Struct, frozen=True):
    """A file or a paste, already decoded, parsed and checked against the limits. At most one part is filled in."""

    json: Sequence[Any] = ()
    """The items of a JSON list, or else each JSON value in the text."""
    xml: "Element | None" = None
    text: str = ""
    """Text that is not JSON, XML or a roster, and does not start like an encounter."""


class ImportReport:
    """Collects what the GM must be told about one file: whatever was left out, cut or assumed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.warnings: list[Message] = []

    def warn(self, key: str, /, **args: Arg) -> None:
        """The wording is `import.KEY` in the catalogues."""
        self.warnings.append(say(f"import.{key}", **args))

    def name(self, text: str) -> str:
        """The text as a name. If it is too long it is cut, with a warning."""
        text = scalar(text).strip()
        if len(text) > limits.NAME_LENGTH:
            self.warn("name-cut", name=excerpt(text, 40), most=limits.NAME_LENGTH)
        return text[: limits.NAME_LENGTH].strip()

    def character_name(self, text: str) -> str:
        """The same, but a character with no name is named after the file."""
        return self.name(text) or self.name(self.path.stem) or "?"

    def notes(self, who: str, lines: Iterable[str]) -> str:
        """The lines as a sheet's notes. If they are too long they are cut, with a warning."""
        text = "\n".join(line[: limits.NOTES_LENGTH + 1] for line in lines)
        if len(text) > limits.NOTES_LENGTH:
            self.warn("notes-cut", name=who, most=limits.NOTES_LENGTH)
        return text[: limits.NOTES_LENGTH]


class Importer(ABC):
    """A reader of one format. A file that it recognises always gets its ruleset, whatever `--ruleset` says."""

    name: ClassVar[str | Message]
    """The format's name, for the help and for errors that list the formats."""
    endings: ClassVar[tuple[str, ...]] = ()
    """File endings for the app's file picker to show, in lower case and with the dot. They do not decide the format."""
    json_keys: ClassVar[tuple[str, ...]] = ()
    """For a JSON format: pasted JSON with any of these keys is imported, or else refused with the reason."""
    loose: ClassVar[bool] = False
    """Whether the format is free text, which can be misread. The app shows such sheets before it adds them."""

    @abstractmethod
    def recognises(self, content: Content, /) -> bool:
        """Whether this is the importer's format. Say yes to an unusable version too, so that `read` can explain."""

    @abstractmethod
    def read(self, content: Content, report: ImportReport, /) -> Iterable[dict[str, Any]]:
        """Each sheet, as a `[[combatant]]` table of an encounter. Raise `Refusal` to refuse the whole file."""


def first_few(items: Iterable[str | Message], most: int = limits.LIST_LENGTH) -> tuple[str | Message, ...]:
    """A list for a warning, which ends in "and 3 more" if it is too long."""
    listed = list(items)
    return (*listed[:most], *([say("import.more", n=len(listed) - most)] if len(listed) > most else []))


# Taking values from JSON without trusting its shape. Each follows `keys` down through nested objects.


def dig(value: object, *keys: str) -> Any:
    """What is under those keys, or None."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def objects(value: object, *keys: str) -> list[JsonObject]:
    """The objects in the list that is there, if there is one."""
    found = dig(value, *keys)
    return [item for item in found if isinstance(item, dict)] if isinstance(found, list) else []


def text_at(value: object, *keys: str) -> str:
    """The value as text, or "" if there is none."""
    found = dig(value, *keys)
    if isinstance(found, dict | list):
        return scalar(json.dumps(found, ensure_ascii=False)) if found else ""
    if isinstance(found, float) and found.is_integer() and abs(found) <= limits.NUMBER:
        found = int(found)
    return "" if found is None else scalar(found).strip()


def number_at(value: object, *keys: str) -> float | None:
    """The value as a finite number, even if it is written as text, or else None."""
    try:
        number = float(text_at(value, *keys))
    except ValueError:
        return None
    return number if math.isfinite(number) else None
