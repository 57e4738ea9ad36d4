"""The menu: every command that works just now, under its key."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.content import Content

from tracker.text.wording import Words
from tracker.ui.content import DIM, KEY, backed, cell, fit, join, link, text
from tracker.ui.keys import GROUPS, Key, KeyCommand
from tracker.ui.screens.dialogs.basic import Dialog
from tracker.ui.state import AppState
from tracker.ui.widgets.lines import Lines

_LAST_PAGES = (("house",), ("house", "session"), ("house", "session", "view"))
_SHARE_OF_HEIGHT = 0.88
"""As the stylesheet has it."""
_LEAST_ROWS = 9
_COLUMN = 19
"""The least width of a column."""

Cell = KeyCommand | str | None
"""A command, a heading or a gap."""


def _poured(groups: list[list[Cell]], rows: int, tidy: bool) -> list[list[Cell]]:
    """A `tidy` group shares a column only if it fits there whole, and goes on beside its heading."""
    columns: list[list[Cell]] = []
    for group in groups:
        if columns and len(columns[-1]) + 1 + (len(group) if tidy else 3) <= rows:
            columns[-1].append(None)
        else:
            columns.append([])
        for each in group:
            if len(columns[-1]) == rows:
                columns.append([None] if tidy else [])
            columns[-1].append(each)
    return columns


def in_columns(words: Words, commands: Sequence[KeyCommand], count: int, tall: int) -> list[list[Cell]]:
    """The groups under their headings, in at most that many columns: tidily, unless that would be too tall."""
    members = {name: [command for command in commands if command.group == name] for name in GROUPS}
    groups: list[list[Cell]] = [[words(f"group.{name}"), *group] for name, group in members.items() if group]
    ways = itertools.chain(
        (_poured(groups, rows, True) for rows in range(_LEAST_ROWS, tall + 1)),
        (_poured(groups, rows, False) for rows in itertools.count(_LEAST_ROWS)),
    )
    return next(columns for columns in ways if len(columns) <= count)


def _key(command: KeyCommand, dimmed: Sequence[str]) -> str:
    shown = command.shown_key.replace("Ctrl+", "^")
    return f"({shown})" if shown and command.name in dimmed else shown


def _widths(columns: list[list[Cell]], dimmed: Sequence[str]) -> tuple[list[int], list[int]]:
    """What each column needs for its keys, and in all."""
    commands = [[each for each in column if isinstance(each, KeyCommand)] for column in columns]
    # A long key, such as Space, pushes only its own label aside.
    keys = [max((len(_key(c, dimmed)) for c in column if len(_key(c, ())) < 3), default=1) for column in commands]
    widths = [
        3 + max((max(n, len(_key(command, dimmed))) + cell_len(command.label) for command in column), default=9)
        for n, column in zip(keys, commands, strict=True)
    ]
    return keys, widths


def column_lines(
    columns: list[list[Cell]], width: int, dimmed: Sequence[str] = (), selected: KeyCommand | None = None
) -> list[Content]:
    """A column takes the width that it needs, as far as there is room."""

    keys, widths = _widths(columns, dimmed)
    while sum(widths) > width:
        widths[widths.index(max(widths))] -= 1
    gap = " " * min(4, (width - sum(widths)) // len(widths))

    def drawn(each: Cell, keys: int, width: int) -> Content:
        if not isinstance(each, KeyCommand):
            return join(" ", text(cell(each or "", width - 1), f"bold {DIM}"))
        mark, style = text("▸" if each is selected else " ", KEY), DIM if each.name in dimmed else ""
        line = fit(join(mark, text(_key(each, dimmed).rjust(keys), style or KEY), " ", text(each.label, style)), width)
        return link(backed(line, width) if each is selected else line, "listed", each.name)

    return [
        join(
            *(drawn(c[y] if y < len(c) else None, k, w) for c, k, w in zip(columns, keys, widths, strict=True)), gap=gap
        )
        for y in range(max(map(len, columns)))
    ]


class CommandMenu(Dialog):
    """A command's own key works here too, so the menu teaches the keys.

    If the window is too small for them all, the last groups are on a second page.
    """

    def __init__(self, state: AppState, listed: Sequence[KeyCommand], allows: Callable[[KeyCommand], bool]) -> None:
        super().__init__(state, state.words("command.menu"))
        self.listed = listed
        self.dimmed = [command.name for command in listed if not allows(command)]
        self.chosen = min(listed, key=lambda command: GROUPS.index(command.group))
        self.page = 0
        self._turners = [
            KeyCommand("turn-page", (",", "pagedown"), self.words(label), self._turn_page, group="pages")
            for label in ("menu.more", "menu.first-page")
        ]

    def compose_body(self) -> ComposeResult:
        yield Lines(id="commands")

    def _is_whole(self, columns: list[list[Cell]]) -> bool:
        width, height = self.app.size
        wide_enough = sum(_widths(columns, self.dimmed)[1]) <= width - 2
        return wide_enough and max(map(len, columns)) <= height * _SHARE_OF_HEIGHT

    def _laid_out(self, commands: Sequence[KeyCommand]) -> list[list[Cell]]:
        """In the first way that cuts no label and needs no scrolling, if there is one."""
        width, height = self.app.size
        most, talls = max(1, min(7, (width - 2) // _COLUMN)), (max(16, height // 2), int(height * _SHARE_OF_HEIGHT))
        ways = (in_columns(self.words, commands, count, tall) for count in (most, max(1, most - 1)) for tall in talls)
        return next(filter(self._is_whole, ways), None) or in_columns(self.words, commands, most, talls[0])

    def _pages(self) -> list[list[KeyCommand]]:
        def fits(commands: Sequence[KeyCommand]) -> bool:
            return self._is_whole(self._laid_out(commands))

        for last in () if fits(self.listed) else _LAST_PAGES:
            first = [*(command for command in self.listed if command.group not in last), self._turners[0]]
            if fits(first):
                return [first, [*(command for command in self.listed if command.group in last), self._turners[1]]]
        return [list(self.listed)]

    def _turn_page(self) -> None:
        self.page += 1

    def _columns(self) -> list[list[Cell]]:
        pages = self._pages()
        shown = pages[self.page % len(pages)]
        if self.chosen not in shown:
            self.chosen = min(shown, key=lambda command: GROUPS.index(command.group))
        return self._laid_out(shown)

    def _place(self, columns: list[list[Cell]]) -> tuple[int, int]:
        return next((x, y) for x, column in enumerate(columns) for y, each in enumerate(column) if each is self.chosen)

    def show(self) -> None:
        view = self.query_one("#commands", Lines)
        view.show(lambda width: column_lines(self._columns(), width, self.dimmed, self.chosen))

    def _run(self, command: KeyCommand) -> None:
        if command not in self._turners:
            self.close()
        command.run()

    def _move(self, key: Key) -> None:
        columns = self._columns()
        x, y = self._place(columns)
        step = -1 if key.name in ("up", "left") else 1
        if key.name in ("up", "down"):
            listed = [each for column in columns for each in column if isinstance(each, KeyCommand)]
            self.chosen = listed[(listed.index(self.chosen) + step) % len(listed)]
        else:
            beside = enumerate(columns[(x + step) % len(columns)])
            near = [(abs(row - y), row, each) for row, each in beside if isinstance(each, KeyCommand)]
            self.chosen = min(near)[2] if near else self.chosen
        y = self._place(columns)[1]
        self.query_one("#commands", Lines).reveal(max(0, y - 1), y)

    def press(self, key: Key) -> bool:
        if key.name == "enter":
            self._columns()  # The page may have been turned since it was last drawn.
            self._run(self.chosen)
        elif key.name in ("up", "down", "left", "right"):
            self._move(key)
        elif key.name in ("escape", "backspace", *self.state.keymap.keys("menu")):
            self.close()
        elif command := next((each for each in (*self.listed, *self._turners) if key.name in each.keys), None):
            self._run(command)
        else:
            return False
        return True

    def clicked(self, kind: str, value: Any) -> None:
        self._run(next(command for command in (*self.listed, *self._turners) if command.name == value))

    def clicked_outside(self) -> None:
        self.perform(self.close)

    def hints(self) -> list[Content]:
        keys = (("left up down right", "select"), ("enter", "key-or-enter"), ("escape", "close"))
        return [*(self.hint(*pair) for pair in keys), text("^ = Ctrl", DIM)]
