"""The Textual app. It hands every key straight to the desk, and paints what the desk then shows."""

import asyncio
import signal
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from textual import events
from textual.app import App, ComposeResult, SystemCommand
from textual.message import Message
from textual.screen import Screen
from textual.theme import Theme

from tracker.storage.themes import Palette
from tracker.ui.canvas import Canvas
from tracker.ui.desk import Desk
from tracker.ui.escape import keep_escape_apart
from tracker.ui.keys import Binding, key_from

_PALETTE_SETTLES = 0.3
"""Seconds that the command palette may need to find what was typed, or to close."""
_FRAME_LEAVES = 0.002
"""Seconds left to Textual's writer thread after a paint. Work begun at once would keep the interpreter from it."""


def textual_theme(name: str, palette: Palette) -> Theme:
    return Theme(
        name=name,
        dark=palette.dark,
        primary=palette.party,
        accent=palette.accent,
        foreground=palette.text,
        background=palette.background,
        surface=palette.surface,
        panel=palette.surface,
        variables={"block-cursor-background": palette.selection, "block-cursor-foreground": palette.text},
    )


class Wake(Message):
    """The desk has changed."""


class TrackerApp(App[None]):
    CSS_PATH = "app.tcss"
    TITLE = "tracker"
    AUTO_FOCUS = "Input"

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk
        self.canvas = Canvas(desk)
        self.faulted = False
        self._waking = False
        self._held: list[events.Event] | None = None
        self._last_typed = 0.0
        desk.wake = self._wake
        self._follow_theme()
        keep_escape_apart()

    def compose(self) -> ComposeResult:
        yield self.canvas

    def on_mount(self) -> None:
        for name in ("SIGTERM", "SIGHUP", "SIGINT"):
            # Windows has neither SIGHUP nor signal handlers on the loop.
            with suppress(AttributeError, NotImplementedError, RuntimeError):
                asyncio.get_running_loop().add_signal_handler(getattr(signal, name), self.exit)
        self.call_after_refresh(self._work)

    def save_and_exit(self) -> None:
        """From another thread. It returns once the session is saved, without waiting for a terminal that has gone."""

        def close() -> None:
            self.desk.finished = True
            self.desk.close_all()
            self.exit()

        with suppress(RuntimeError):  # The app has not started yet, or is closing by itself.
            self.call_from_thread(close)

    def _follow_theme(self) -> None:
        name = f"tracker-{self.desk.theme}"
        if self.theme != name:
            self.register_theme(textual_theme(name, self.desk.palette))
            self.theme = name

    # Keys

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key | events.Paste) or event.is_forwarded:
            await super().on_event(event)
        elif self._held is not None:
            self._held.append(event)
        elif len(self.screen_stack) > 1:
            await self._to_palette(event)
        else:
            if isinstance(event, events.Paste):
                self.desk.paste(event.text)
            else:
                self.desk.press(key_from(event.key, event.character))
            if self.desk.palette_wanted:
                await self._open_palette()
            self._wake()

    async def _open_palette(self) -> None:
        from textual.command import CommandPalette

        self.desk.palette_wanted = False
        await self.push_screen(CommandPalette(placeholder=self.desk.words("title.palette"), id="--command-palette"))
        self._hold_keys()

    async def _to_palette(self, event: events.Key | events.Paste) -> None:
        """The palette works at its own pace, so keys typed ahead wait for it to catch up."""
        closing = isinstance(event, events.Key) and event.key in ("enter", "escape")
        if closing and time.monotonic() - self._last_typed < _PALETTE_SETTLES:
            self._hold_keys(event)
            return
        await super().on_event(event)
        if closing:
            self._hold_keys()
        else:
            self._last_typed = time.monotonic()

    def _hold_keys(self, *held: events.Event) -> None:
        self._held = list(held)
        self.set_timer(_PALETTE_SETTLES, self._release_keys)

    async def _release_keys(self) -> None:
        held, self._held = self._held or [], None
        for event in held:
            await self.on_event(event)

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        for binding in self.desk.bindings():
            if binding.usable and binding.name != "palette":
                title = f"{binding.label}  ({binding.shown_key})" if binding.keys else binding.label
                yield SystemCommand(title, binding.name, partial(self._run_command, binding))

    def _run_command(self, binding: Binding) -> None:
        self.desk.attempt(binding.run)
        self._wake()

    async def action_quit(self) -> None:
        """Textual's own Ctrl+Q, as pressed in the palette."""
        if len(self.screen_stack) > 1:
            await self.pop_screen()
        self.desk.attempt(self.desk.quit)
        self._wake()

    # Painting

    def _wake(self) -> None:
        """Repaint once, after whatever keys are already waiting."""
        if not self._waking:
            self._waking = True
            if not self.post_message(Wake()):
                self._waking = False

    async def on_wake(self) -> None:
        self._waking = False
        if self.desk.finished:
            self.exit()
            return
        if self.desk.palette_wanted:
            await self._open_palette()
        self._follow_theme()
        self.canvas.redraw()
        self.canvas.call_after_refresh(asyncio.get_running_loop().call_later, _FRAME_LEAVES, self._work)

    def _work(self) -> None:
        if self.desk.work():
            self._wake()

    def _handle_exception(self, error: Exception) -> None:
        """Textual would print a traceback. The GM gets the terminal back and the name of a report."""
        if not self.faulted:
            self.faulted = True
            self.desk.report(error)
        self._close_messages_no_wait()
