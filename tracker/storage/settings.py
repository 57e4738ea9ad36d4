"""The settings file: the theme, the language, whether odds show, ASCII glyphs, and remapped keys."""

import os
from dataclasses import dataclass, field

from tracker.engine.fields import Flag, Kind, Name, Word, items, scalar
from tracker.engine.message import Message, Refusal, because, excerpt, say
from tracker.engine.words import match, unknown
from tracker.storage import home
from tracker.storage.disk.locks import EDIT_WAIT, locked
from tracker.storage.disk.writing import write_atomically
from tracker.storage.errors import BadFile, bad_file, located
from tracker.storage.toml.documents import Document, read_document


class _Keys(Kind):
    def read(self, raw: object) -> dict[str, list[str]]:
        if not isinstance(raw, dict):
            raise Refusal("not-table", value=excerpt(raw))
        return {name: [*map(scalar, items(keys) if isinstance(keys, list) else [keys])] for name, keys in raw.items()}


_KINDS = {"theme": Name(), "lang": Word(among={"en": (), "ja": ()}), "odds": Flag(), "ascii": Flag(), "keys": _Keys()}
_OTHER_WORDS = {"lang": ("language",)}


@dataclass
class Settings:
    theme: str = "dark"
    lang: str | None = None
    odds: bool = True
    ascii: bool = False
    keys: dict[str, list[str]] = field(default_factory=dict)
    warning: Message | None = None
    """Set if the file is broken. The defaults then hold, and the file is left alone."""

    def change(self, name: str, value: str | bool) -> None:
        """Raises `BadFile` if the change holds for now but cannot be remembered."""
        setattr(self, name, value)
        path = home.settings_file()
        with locked(path, EDIT_WAIT):
            if load_settings().warning:
                raise bad_file(path, because("settings-left"))
            text = read_document(path).text if path.is_file() else ""
            write_atomically(path, _with_setting(text, name, value).encode())


def _with_setting(text: str, name: str, value: str | bool) -> str:
    """The GM's own comments and layout stay. Lines that are not strict TOML are put right first."""
    import tomlkit

    from tracker.storage.toml.outline import Outline

    document = tomlkit.parse(Outline(text).mended())
    for key in [key for key in document if match(key, _KINDS, _OTHER_WORDS) == name] or [name]:
        document[key] = value
    return tomlkit.dumps(document)


def load_settings() -> Settings:
    path = home.settings_file()
    try:
        return _read(read_document(path)) if os.path.isfile(path) else Settings()  # noqa: PTH113
    except BadFile as bad:
        return Settings(warning=say("warning.settings", cause=bad.message))


def _read(document: Document) -> Settings:
    settings = Settings()
    for typed, raw in document.data.items():
        try:
            if (key := match(typed, _KINDS, _OTHER_WORDS)) is None:
                raise Refusal(unknown("key", typed, _KINDS, {}))
            setattr(settings, key, _KINDS[key].read(raw))
        except Refusal as refusal:
            raise BadFile(
                [located(document.path, refusal.message, document.line_of((typed,)), excerpt(typed))]
            ) from None
    return settings
