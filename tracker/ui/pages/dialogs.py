"""Small questions about files, asked at the foot of whatever page is showing."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from tracker.engine.message import Refusal
from tracker.storage import home
from tracker.storage.disk.locks import refuse_if_in_use
from tracker.storage.disk.paths import real
from tracker.ui.desk import Desk
from tracker.ui.field import TextField, moved
from tracker.ui.keys import Key
from tracker.ui.lines import Line, Span, block, box, inset, paragraphs, row, span
from tracker.ui.page import Page


class Dialog(Page):
    def __init__(self, desk: Desk, title: str, text: str = "") -> None:
        super().__init__(desk)
        self.title, self.text = title, text
        self.under = desk.page
        self.ruleset = self.under.ruleset

    def body(self, width: int) -> list[Line]:
        raise NotImplementedError

    def hints(self) -> list[Line]:
        return [self.hint("enter", "ok"), self.hint("escape", "cancel")]

    def draw(self, width: int, height: int) -> list[Line]:
        footer = self.footer(self.hints(), width)
        text = inset(paragraphs(self.text, width - 4)) if self.text else []
        lines = [*text, *[[]] * bool(text), *self.body(width - 2)][-max(1, height - len(footer) - 2) :]
        dialog = [*box([span(self.title, "accent bold")], lines, width, len(lines) + 2, lit=True), *footer]
        notices, self.desk.notices = self.desk.notices, []
        behind = [[Span(each.text, "dim") for each in line] for line in self.under.draw(width, height)]
        self.desk.notices = notices
        return [*block(behind, width, height - len(dialog)), *dialog]


class Menu(Dialog):
    def __init__(
        self, desk: Desk, title: str, options: Sequence[tuple[str, Callable[[], object]]], text: str = ""
    ) -> None:
        super().__init__(desk, title, text)
        self.options, self.index = options, 0

    def _take(self, index: int) -> None:
        self.desk.close(self)
        self.options[index][1]()

    def press(self, key: Key) -> bool:
        if key.name == "enter":
            self._take(self.index)
        elif key.digit and 1 <= int(key.name) <= len(self.options):
            self._take(int(key.name) - 1)
        elif key.name in ("escape", "backspace"):
            self.desk.close(self)
        elif (index := moved(self.index, len(self.options), key)) is not None:
            self.index = index
        else:
            return False
        return True

    def body(self, width: int) -> list[Line]:
        return [
            row([Span(f"{index + 1} ", "key"), span(label)], width, index == self.index, partial(self._take, index))
            for index, (label, _) in enumerate(self.options)
        ]

    def hints(self) -> list[Line]:
        return [self.hint("number", "choose"), *super().hints()]


class UnsavedMenu(Menu):
    asks_before_leaving = True


class AskText(Dialog):
    """If `submit` refuses the text, the dialog stays, with the text in it."""

    def __init__(self, desk: Desk, title: str, initial: str, submit: Callable[[str], object], text: str = "") -> None:
        super().__init__(desk, title, text)
        self.field, self.submit = TextField(initial, replacing=True), submit

    def press(self, key: Key) -> bool:
        if key.name == "enter":
            self.desk.close(self)
            try:
                self.submit(self.field.text)
            except Refusal:
                self.desk.open(self)
                raise
        elif key.name == "escape":
            self.desk.close(self)
        else:
            return self.field.press(key)
        return True

    def paste(self, text: str) -> None:
        self.field.insert(text.strip())

    def body(self, width: int) -> list[Line]:
        return [[Span(" "), *self.field.draw(width - 2, "bold")]]


def ask_where_to_save(
    desk: Desk, title: str, suggested: Path, write: Callable[[Path], object], then: Callable[[], object] = lambda: None
) -> None:
    """Ask for a file's name, and before replacing one that is there."""
    words = desk.words

    def save(path: Path) -> None:
        if os.path.lexists(path):
            refuse_if_in_use(path)  # It may have been opened while the question stood.
        write(path)
        desk.say(words("notice.saved-as", file=str(real(path))))
        then()

    def submit(text: str) -> None:
        if not text.strip():
            raise Refusal("empty")
        path = home.typed_path(text)
        if os.path.isdir(path):  # noqa: PTH112 (`Path.is_dir` raises for a name that is too long)
            path /= suggested.name
        elif not path.suffix:
            path = path.with_name(path.name + suggested.suffix)
        if not os.path.lexists(path):
            save(path)
            return
        refuse_if_in_use(path)
        again = partial(ask_where_to_save, desk, title, suggested, write, then)
        options = [(words("menu.other-name"), again), (words("menu.replace"), partial(save, path))]
        desk.open(Menu(desk, title, options, words("menu.exists", file=str(path))))

    desk.open(AskText(desk, title, str(suggested), submit, words("menu.folder", folder=str(home.working_folder()))))
