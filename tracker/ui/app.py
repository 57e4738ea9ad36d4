"""The Textual app. It hands every key to the router, repaints, and only then does the work that can wait."""

import asyncio
import signal
from collections.abc import Callable, Sequence
from contextlib import suppress

from textual import events
from textual.app import App
from textual.filter import LineFilter
from textual.geometry import Offset
from textual.message import Message

from tracker.ui.keys import key_from
from tracker.ui.looks import AsciiGlyphs, textual_theme
from tracker.ui.router import KeyRouter
from tracker.ui.screens.base import BaseScreen
from tracker.ui.state import AppState
from tracker.ui.terminal.input import keep_escape_apart
from tracker.ui.terminal.output import outlive_the_terminal
from tracker.ui.widgets.field import TextWidget
from tracker.ui.widgets.lines import Lines
from tracker.ui.widgets.painting import remember_cursor_moves

_FRAME_LEAVES = 0.002
"""Seconds left to Textual's writer thread after a paint. Work begun at once would keep the interpreter from it."""
_ASCII_GLYPHS = AsciiGlyphs()


class Wake(Message):
    """The state has changed."""


class TrackerApp(App[None], inherit_bindings=False):
    CSS_PATH = "app.tcss"
    TITLE = "tracker"
    AUTO_FOCUS = None
    ENABLE_COMMAND_PALETTE = False  # It searches in the background, so keys typed ahead would outrun it.

    def __init__(self, state: AppState) -> None:
        self.state = state
        super().__init__()
        self.router = KeyRouter(self, state)
        self.faulted = False
        self.after_frame: Callable[[], object] = lambda: None
        self.animation_level = "none"
        self._disable_tooltips = self._disable_notifications = True  # Or every screen mounts a widget for each.
        self._waking = False
        self._next_work: asyncio.TimerHandle | None = None
        self._ascii = state.settings.ascii
        state.wake = self._wake
        self._start_in_theme()
        keep_escape_apart()
        outlive_the_terminal()
        remember_cursor_moves()

    async def on_mount(self) -> None:
        for name in () if self.is_headless else ("SIGTERM", "SIGHUP", "SIGINT"):
            # Windows has neither SIGHUP nor signal handlers on the loop.
            with suppress(AttributeError, NotImplementedError, RuntimeError):
                asyncio.get_running_loop().add_signal_handler(getattr(signal, name), self.exit)
        await self.router.follow_screens()
        self._wake()

    def save_and_exit(self) -> None:
        """From another thread. It returns once the session is saved, without waiting for a terminal that has gone."""

        def close() -> None:
            self.state.finished = True
            self.state.close_all()
            self.exit()

        with suppress(RuntimeError):  # The app has not started yet, or is closing by itself.
            self.call_from_thread(close)

    # Input

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.MouseDown | events.MouseUp) and self.router.is_stray(event):
            return
        if not isinstance(event, events.Key | events.Paste):
            await super().on_event(event)
            return
        self.app_focus = True  # This gives the focus back to the field that had it when the window lost it.
        if isinstance(event, events.Paste):
            await self.router.paste(event.text)
        else:
            await self.router.press(key_from(event.key, event.character))

    # The second of two quick clicks may be for a screen that the first has closed.

    async def on_lines_clicked(self, click: Lines.Clicked) -> None:
        if click.screen is self.screen:
            await self.router.click(click.kind, click.value)

    async def on_base_screen_perform(self, message: BaseScreen.Perform) -> None:
        if message.screen is self.screen:
            await self.router.perform(message.act)

    @property
    def cursor_position(self) -> Offset:
        """An input method shows what is being composed here. Textual's own note of it goes stale as a field moves."""
        return self.focused.cursor_screen_offset if isinstance(self.focused, TextWidget) else Offset(0, 0)

    @cursor_position.setter
    def cursor_position(self, _: Offset) -> None:
        pass

    # Painting

    def _wake(self) -> None:
        """Repaint once, after whatever keys are already waiting."""
        if not self._waking:
            self._waking = True
            if not self.post_message(Wake()):
                self._waking = False

    def on_wake(self) -> None:
        self._waking = self.state.ahead_of_screen = False
        if self.state.finished:
            self.exit()
            return
        if not self.router.settled:  # It wakes the app again once the screens are mounted.
            return
        self._put_off_work()
        self._follow_settings()
        for screen in reversed(self.screen_stack):
            if isinstance(screen, BaseScreen):
                screen.repaint()
            if not screen.is_modal:  # It hides the rest.
                break
        self.screen.call_after_refresh(self._work_in, _FRAME_LEAVES)

    def _work_in(self, seconds: float) -> None:
        self._put_off_work()
        self._next_work = asyncio.get_running_loop().call_later(seconds, self._work)

    def _put_off_work(self) -> None:
        if self._next_work:
            self._next_work.cancel()

    def _work(self) -> None:
        self.after_frame()
        if self.router.settled and self.state.work():
            self._wake()
        elif self.state.more_work:
            self._work_in(_FRAME_LEAVES)

    @property
    def _theme_name(self) -> str:
        return f"tracker-{self.state.theme}"

    def _start_in_theme(self) -> None:
        """Assigning to `theme` would have the stylesheet parsed twice before the first frame."""
        self.register_theme(theme := textual_theme(self._theme_name, self.state.palette))
        self.set_reactive(App.theme, theme.name)
        self.update_classes({"-dark-mode": theme.dark, "-light-mode": not theme.dark}, update=False)
        self.stylesheet.set_variables(self.get_css_variables())

    def _follow_settings(self) -> None:
        if self.theme != self._theme_name:
            self.register_theme(textual_theme(self._theme_name, self.state.palette))
            self.theme = self._theme_name
        if self._ascii != self.state.settings.ascii:
            self._ascii = self.state.settings.ascii
            self.refresh_css(animate=False)

    def get_line_filters(self) -> Sequence[LineFilter]:
        """Themes give true colours, so of Textual's own filters only that for `NO_COLOR` has anything to do."""
        return [*(super().get_line_filters() if self.no_color else ()), *([_ASCII_GLYPHS] if self._ascii else ())]

    def _handle_exception(self, error: Exception) -> None:
        """Textual would print a traceback. The GM gets the terminal back and the name of a report."""
        if not self.faulted:
            self.faulted = True
            self.state.report_fault(error)
        self._close_messages_no_wait()
