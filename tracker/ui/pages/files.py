"""Picking a file: type a few letters or a path, and Enter."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from tracker.engine.words import fold
from tracker.importers.ruleset_formats import file_endings
from tracker.storage import home
from tracker.storage.disk.paths import real
from tracker.ui.desk import Desk
from tracker.ui.field import TextField
from tracker.ui.keys import Key
from tracker.ui.lines import Line, block, span
from tracker.ui.page import Section
from tracker.ui.pages.lists import ListPage

_ENDINGS = (".toml", ".csv", ".tsv", ".txt", ".json", ".xml", ".zip", ".xlsx", ".ods")
_MOST = 2000


def _entries(folder: Path) -> list[Path]:
    """Files that the tracker may take, then folders."""
    found, endings = [], _ENDINGS + file_endings()
    with suppress(OSError, ValueError), os.scandir(folder) as entries:
        for entry, _ in zip(entries, range(_MOST), strict=False):
            with suppress(OSError):
                if not entry.name.startswith(".") and (entry.is_dir() or entry.name.lower().endswith(endings)):
                    found.append((entry.is_dir(), entry.name.lower(), folder / entry.name))
    return [path for *_, path in sorted(found)]


class FilePage(ListPage[Path]):
    def __init__(self, desk: Desk, title: str, chosen: Callable[[Path], object], near: Path | None = None) -> None:
        super().__init__(desk)
        self.title, self.chosen = title, chosen
        self.near = [
            real(folder) for folder in (near, home.shipped("saves")) if folder and folder != home.sessions_folder()
        ]
        self.field = TextField()
        self._list()

    def _list(self) -> None:
        folder, typed = os.path.split(self.field.text.strip("'\" "))
        folders = (
            [home.typed_path(folder)]
            if folder
            else [Path(), *(f for f in dict.fromkeys(self.near) if f != home.working_folder())]
        )
        found = [path for each in folders for path in _entries(each) if fold(typed) in fold(path.name)]
        self.show([*found, *[folders[0] / ".."] * (not typed)])

    def take(self, item: Path) -> None:
        if os.path.isdir(item):  # noqa: PTH112 (`Path.is_dir` raises for a name that is too long)
            self.field.set(os.path.join(os.path.normpath(item), ""))  # noqa: PTH118 (`Path` drops a final separator)
            self._list()
        else:
            self.chosen(item)

    def press(self, key: Key) -> bool:
        typed = home.typed_path(self.field.text)
        if key.name == "escape":
            self.desk.close(self)
        elif key.name == "enter" and self.field.text and (not self.items or (not self.index and os.path.isfile(typed))):  # noqa: PTH113
            self.take(typed)
        elif key.name == "tab" and self.current:
            self.field.set(str(self.current) + os.sep * self.current.is_dir())
            self._list()
        elif self.field.press(key):
            self._list()
        else:
            return super().press(key)
        return True

    def paste(self, text: str) -> None:
        self.field.insert(text.strip())
        self._list()

    def help(self) -> list[Section]:
        return [(self.title, [self.words("guide.files")])]

    def heading(self, index: int) -> Line | None:
        folder = self.items[index].parent
        if index and (folder == self.items[index - 1].parent or self.items[index].name == ".."):
            return None
        name = self.words("home.examples") if folder == home.shipped("saves") else str(real(folder))
        return [span(f" {name}", "dim bold")]

    def line(self, item: Path, width: int) -> Line:
        return [span(item.name + os.sep, "party")] if item.is_dir() else [span(item.name)]

    def draw(self, width: int, height: int) -> list[Line]:
        footer = self.footer(
            [self.hint("enter", "open"), self.hint("tab", "complete"), self.hint("escape", "cancel")], width
        )
        prompt = [span(f" {self.words('files.name')} ", "accent bold"), *self.field.draw(width - 16, "bold")]
        top = [self.header([span(self.title, "bold")], width), *block([prompt], width, 1)]
        return [
            *top,
            *self.panels([span(self.words("files.found", n=len(self.items)))], None, width, height - 2 - len(footer)),
            *footer,
        ]
