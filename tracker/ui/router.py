"""The one way in for keys.

Textual posts a key to whatever has the focus at that instant, so keys typed ahead of a new screen go astray. Here each
key is dealt with whole, and any screen that it opens is mounted, before the next is looked at.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from textual import events
from textual.app import App
from textual.screen import Screen

from tracker.engine.message import Refusal
from tracker.storage.errors import BadFile, os_cause
from tracker.ui import editing
from tracker.ui.keys import Key, KeyCommand, dispatch, key_from, key_label
from tracker.ui.screens.base import BaseScreen
from tracker.ui.state import AppState, Report
from tracker.ui.widgets.field import TextWidget


class KeyRouter:
    def __init__(self, app: App[None], state: AppState) -> None:
        self.app, self.state = app, state
        self._mounted: list[BaseScreen] = []
        self._dialog_click: tuple[events.MouseEvent, Screen[object]] | None = None
        self.settled = True
        """False while screens are being mounted, when some of them have no widgets yet."""

    @property
    def screen(self) -> BaseScreen:
        top = self.state.screens[-1]
        assert isinstance(top, BaseScreen)
        return top

    # What the GM does

    async def press(self, key: Key) -> None:
        self._dialog_click = None
        if key.name in editing.OPTION_KEYS and not isinstance(self.app.focused, TextWidget):
            # Outside a field this is Escape, with the next key typed just behind it.
            await self.press(Key("escape"))
            key = key_from(key.name.removeprefix("alt+"))
        await self.perform(partial(self._press, key))

    async def paste(self, text: str) -> None:
        await self.perform(lambda: self.screen.paste(text.replace("\r\n", "\n").replace("\r", "\n")))

    async def click(self, kind: str, value: Any) -> None:
        if kind == "key":
            await self.press(key_from(value))
        elif kind != "command":
            await self.perform(lambda: self.screen.clicked(kind, value))
        elif command := self._command(value):
            await self.perform(command.run)

    def is_stray(self, event: events.MouseDown | events.MouseUp) -> bool:
        """Whether it is the rest of a double click, whose first half has closed a dialog."""
        if self._dialog_click:
            first, dialog = self._dialog_click
            soon = event.time - first.time <= self.app.CLICK_CHAIN_TIME_THRESHOLD
            if soon and event.screen_offset == first.screen_offset and dialog is not self.app.screen:
                return True
        self._dialog_click = (event, self.app.screen) if self.app.screen.is_modal else None
        return False

    async def perform(self, act: Callable[[], object]) -> None:
        """A refusal, or a fault of our own, is shown and changes nothing."""
        if self.state.finished:
            return
        self.state.notices, self.state.ahead_of_screen = [], True
        try:
            act()
        except Refusal as refusal:
            self._refuse(refusal)
        except OSError as error:
            self._refuse(Refusal(os_cause(error)))
        except Exception as fault:
            self.state.report_fault(fault)
        await self.follow_screens()
        if not self.state.finished:
            self.screen.settle()
        self.state.wake()

    def _press(self, key: Key) -> None:
        screen = self.screen
        if screen.press(key):
            return
        widget, typed = screen.focused, screen.types(key)
        if not typed and dispatch(self.commands(), key):
            return
        if widget and (typed or not key.character) and editing.feed(widget, key):
            screen.edited(widget)
            return
        help = next(map(key_label, self.state.keymap.keys("help")), "")
        self.state.say(self.state.words("notice.no-key", key=key_label(key.name), help=help), "warning")

    def _refuse(self, refusal: Refusal) -> None:
        state = self.state
        if isinstance(refusal, BadFile) and len(refusal.problems) > 1:
            state.reports.append(Report("title.problems", refusal.problems, refusal.ruleset))
            return
        text = state.words_of(getattr(refusal, "ruleset", None) or state.ruleset).say(refusal.message)
        remedy = self._command(str(refusal.message.args.get("remedy")))
        state.say(f"{text}  [{remedy.shown_key} {remedy.label}]" if remedy and remedy.keys else text, "danger")

    # Commands

    def commands(self) -> list[KeyCommand]:
        """The screen's own, and then those that work everywhere."""
        state = self.state
        runs = {
            "help": self._open_help,
            "menu": self._open_menu,
            "palette": self._open_palette,
            "language": state.next_language,
            "theme": state.next_theme,
            "glyphs": lambda: state.remember("ascii", not state.settings.ascii),
            "quit": state.quit,
        }
        everywhere = [state.bind(name, run, group="app") for name, run in runs.items()]
        return [*self.screen.commands(), *everywhere] if state.screens else []

    def _command(self, name: str) -> KeyCommand | None:
        return next((command for command in self.commands() if command.name == name), None)

    def _usable(self, *but: str) -> list[KeyCommand]:
        return [command for command in self.commands() if self.screen.lists(command) and command.name not in but]

    def _open_help(self) -> None:
        from tracker.ui.screens.help import HelpScreen

        screen = self.screen
        self.state.open(HelpScreen(self.state, screen.help, self._usable()))

    def _open_menu(self) -> None:
        from tracker.ui.screens.dialogs.command_menu import CommandMenu

        self.state.open(CommandMenu(self.state, self._usable("menu"), self.screen.allows))

    def _open_palette(self) -> None:
        from tracker.ui.screens.dialogs.search_menus import CommandPalette

        self.state.open(CommandPalette(self.state, self._usable("menu", "palette")))

    # Screens

    async def follow_screens(self) -> None:
        """Make Textual's stack of screens the same as the state's."""
        state = self.state
        while state.reports:
            from tracker.ui.screens.reading import ReportScreen

            state.open(ReportScreen(state, state.reports.pop(0)))
        state.finished = state.finished or not state.screens
        if state.finished or self._mounted == state.screens:
            return
        self.settled = False
        with self.app.batch_update():
            while self._mounted != state.screens[: len(self._mounted)]:
                self._mounted.pop()
                await self.app.pop_screen()
            for screen in state.screens[len(self._mounted) :]:
                assert isinstance(screen, BaseScreen)
                self._mounted.append(screen)
                await self.app.push_screen(screen)
                screen.prepare()
                screen.repaint()
        self.settled = True
