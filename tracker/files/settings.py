"""The settings file: the theme, the language, whether odds show, and remapped keys."""

import os
from dataclasses import dataclass, field

from tracker.engine.fields import Flag, Kind, Name, Word, items, scalar
from tracker.engine.message import Message, Refusal, because, excerpt, say
from tracker.engine.words import match, unknown
from tracker.files import home
from tracker.files.documents import Document, read_document
from tracker.files.errors import BadFile, bad_file, located
from tracker.files.toml_writing import table_text
from tracker.files.writing import write_atomically


class _Keys(Kind):
    def read(self, raw: object) -> dict[str, list[str]]:
        if not isinstance(raw, dict):
            raise Refusal("not-table", value=excerpt(raw))
        return {name: [*map(scalar, items(keys) if isinstance(keys, list) else [keys])] for name, keys in raw.items()}


_KINDS = {"theme": Name(), "lang": Word(among={"en": (), "ja": ()}), "odds": Flag(), "keys": _Keys()}
_OTHER_WORDS = {"lang": ("language",)}


@dataclass
class Settings:
    theme: str = "dark"
    lang: str | None = None
    odds: bool = True
    keys: dict[str, list[str]] = field(default_factory=dict)
    warning: Message | None = None
    """Set if the file is broken. The defaults then hold, and the file is left alone."""

    def change(self, name: str, value: str | bool) -> None:
        """Raises `BadFile` if the change holds for now but cannot be remembered."""
        setattr(self, name, value)
        if load_settings().warning:
            raise bad_file(home.settings_file(), because("settings-left"))
        path = home.settings_file()
        lines = read_document(path).text.splitlines(keepends=True) if path.is_file() else []
        # Only the one line changes, so that the GM's own comments and layout stay.
        top = next((i for i, line in enumerate(lines) if line.lstrip().startswith("[")), len(lines))
        keys = [match(line.partition("=")[0].strip("\"' "), _KINDS, _OTHER_WORDS) for line in lines[:top]]
        if name in keys:
            lines[keys.index(name)] = table_text({name: value})
        else:
            lines.insert(0, table_text({name: value}))
        write_atomically(path, "".join(lines).encode())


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
