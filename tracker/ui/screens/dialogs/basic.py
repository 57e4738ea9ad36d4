"""Small questions, asked at the foot of whatever screen is showing."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen

from tracker.engine.message import Refusal
from tracker.storage import home
from tracker.storage.disk.locks import refuse_if_in_use
from tracker.storage.disk.paths import real
from tracker.ui.content import KEY, join, paragraphs, text
from tracker.ui.keys import Key
from tracker.ui.screens.base import BaseScreen
from tracker.ui.screens.listing import ListScreen
from tracker.ui.state import AppState
from tracker.ui.widgets.bars import HintBar
from tracker.ui.widgets.field import Field
from tracker.ui.widgets.lines import Lines
from tracker.ui.widgets.lists import MarkedList

MenuOption = tuple[Content | str, Callable[[], object]]
"""A label, and what taking it does."""


class Dialog(BaseScreen, ModalScreen[None]):
    def __init__(self, state: AppState, caption: str, about: str = "") -> None:
        super().__init__(state)
        self.caption, self.about, self.ruleset = caption, about, state.ruleset

    def compose(self) -> ComposeResult:
        with Vertical(id="dialog") as box:
            box.border_title = text(self.caption)
            if self.about:
                yield Lines(id="about")
            yield from self.compose_body()
        yield HintBar()

    def show(self) -> None:
        for about in self.query("#about").results(Lines):
            about.show(partial(paragraphs, self.about))

    def press(self, key: Key) -> bool:
        if key.name != "escape":
            return super().press(key)
        self.close()
        return True

    def hints(self) -> list[Content]:
        return [self.hint("enter", "ok"), self.hint("escape", "cancel")]

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.clicked_outside()

    def clicked_outside(self) -> None:
        """A question stays until it is answered."""


class Menu(Dialog, ListScreen[int]):
    def __init__(
        self, state: AppState, caption: str, options: Sequence[MenuOption], about: str = "", selected: int = 0
    ) -> None:
        super().__init__(state, caption, about)
        self.options, self.index = options, selected

    def compose_body(self) -> ComposeResult:
        yield MarkedList()

    def refill(self) -> None:
        self.list_items(range(len(self.options)), self.index)

    def line(self, item: int, width: int) -> Content:
        return join(text(f"{item + 1} ", KEY), self.options[item][0])

    def take(self, item: int) -> None:
        self.close()
        self.options[item][1]()

    def press(self, key: Key) -> bool:
        if key.digit and int(key.name) - 1 in self.items:
            self.take(int(key.name) - 1)
        elif key.name == "backspace":
            self.close()
        else:
            return super().press(key)
        return True

    def hints(self) -> list[Content]:
        return [self.hint("number", "choose"), *super().hints()]


class UnsavedMenu(Menu):
    asks_before_leaving = True


class AskText(Dialog):
    """If `submit` refuses the text, the dialog stays, with the text in it."""

    def __init__(
        self, state: AppState, caption: str, initial: str, submit: Callable[[str], object], about: str = ""
    ) -> None:
        super().__init__(state, caption, about)
        self.initial, self.submit = initial, submit

    def compose_body(self) -> ComposeResult:
        yield Field()

    def prepare(self) -> None:
        self.query_one(Field).set(self.initial, selected=True)
        self.set_focus(self.query_one(Field))

    def press(self, key: Key) -> bool:
        if key.name != "enter":
            return super().press(key)
        self.close()
        try:
            self.submit(self.query_one(Field).value)
        except Refusal:
            self.state.open(self)
            raise
        return True


def ask_where_to_save(
    state: AppState,
    title: str,
    suggested: Path,
    write: Callable[[Path], object],
    then: Callable[[], object] = lambda: None,
) -> None:
    """Ask for a file's name, and before replacing one that is there."""
    words = state.words

    def save(path: Path) -> None:
        if os.path.lexists(path):
            refuse_if_in_use(path)  # It may have been opened while the question stood.
        write(path)
        state.say(words("notice.saved-as", file=str(real(path))))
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
        again = partial(ask_where_to_save, state, title, suggested, write, then)
        options = [(words("menu.other-name"), again), (words("menu.replace"), partial(save, path))]
        state.open(Menu(state, title, options, words("menu.exists", file=str(path))))

    state.open(AskText(state, title, str(suggested), submit, words("menu.folder", folder=str(home.working_folder()))))
