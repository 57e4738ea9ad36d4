"""Picking a file: type a few letters or a path, and Enter."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from textual.app import ComposeResult
from textual.content import Content

from tracker.engine.words import fold
from tracker.importers.listing import endings
from tracker.storage import home
from tracker.storage.campaign_folder import is_campaign
from tracker.storage.disk.paths import real
from tracker.ui.content import DIM, text
from tracker.ui.keys import Key
from tracker.ui.screens.listing import ListScreen
from tracker.ui.state import AppState
from tracker.ui.widgets.field import Field
from tracker.ui.widgets.lists import MarkedList

_MOST = 2000


def _entries(folder: Path) -> list[Path]:
    """Files that the tracker may take, then folders."""
    found, known = [], endings()
    with suppress(OSError, ValueError), os.scandir(folder) as entries:
        for entry, _ in zip(entries, range(_MOST), strict=False):
            with suppress(OSError):
                if not entry.name.startswith(".") and (entry.is_dir() or entry.name.lower().endswith(known)):
                    found.append((entry.is_dir(), entry.name.lower(), folder / entry.name))
    return [path for *_, path in sorted(found)]


class FileScreen(ListScreen[Path]):
    guide = "guide.files"

    def __init__(
        self,
        state: AppState,
        topic: str,
        chosen: Callable[[Path], object],
        near: Path | None = None,
        *,
        campaigns: bool = False,
    ) -> None:
        """With `campaigns`, Enter takes a campaign's folder, and Tab goes into it."""
        super().__init__(state)
        self.campaigns = campaigns
        self.topic, self.chosen = topic, chosen
        self.near = [
            real(folder) for folder in (near, home.shipped("saves")) if folder and folder != home.sessions_folder()
        ]
        self._headings: dict[Path, str] = {}

    def compose_body(self) -> ComposeResult:
        yield Field(classes="search")
        yield MarkedList(classes="panel")

    def refill(self) -> None:
        folder, typed = os.path.split(self.typed.strip("'\" "))
        others = (each for each in dict.fromkeys(self.near) if each != home.working_folder())
        folders = [home.typed_path(folder)] if folder else [Path(), *others]
        self._headings = {each: str(real(each)) for each in folders}
        first, *rest = ([path for path in _entries(each) if fold(typed) in fold(path.name)] for each in folders)
        items = [*first, *([] if typed else [folders[0] / ".."]), *(path for more in rest for path in more)]
        self.list_items(items, 0 if first or typed else 1)  # Enter opens the first file, even one beneath "..".

    def _type(self, path: str) -> None:
        self.query_one(Field).set(path)
        self.refill()

    def take(self, item: Path) -> None:
        if self.campaigns and item.name != ".." and is_campaign(item):
            self.chosen(item)
        elif os.path.isdir(item):  # noqa: PTH112 (`Path.is_dir` raises for a name that is too long)
            self._type(os.path.join(os.path.normpath(item), ""))  # noqa: PTH118 (`Path` drops a final separator)
        else:
            self.chosen(item)

    def press(self, key: Key) -> bool:
        typed = home.typed_path(self.typed)
        if key.name == "escape":
            self.close()
        elif key.name == "enter" and self.typed and (not self.items or (not self.index and os.path.isfile(typed))):  # noqa: PTH113
            self.take(typed)
        elif key.name == "tab" and self.current:
            self._type(str(self.current) + (os.sep if self.current.is_dir() else ""))
        else:
            return super().press(key)
        return True

    def group(self, item: Path) -> str:
        return self.words("home.examples") if item.parent == home.shipped("saves") else self._headings[item.parent]

    def line(self, item: Path, width: int) -> Content:
        return text(item.name + os.sep, "$party") if item.is_dir() else text(item.name)

    def show(self) -> None:
        self.query_one(Field).placeholder = self.words("files.name")

    def status(self) -> Content:
        return text(self.words("files.found", n=sum(item.name != ".." for item in self.items)), DIM)

    def hints(self) -> list[Content]:
        return [self.hint("enter", "open"), self.hint("tab", "complete"), self.hint("escape", "cancel")]
