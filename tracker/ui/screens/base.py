"""What every screen has: a title row, a hint row, and the methods that the router calls."""

import time
from collections.abc import Callable
from typing import Any

from textual import events
from textual.app import ComposeResult
from textual.content import Content
from textual.message import Message
from textual.screen import Screen
from textual.widget import Widget

from tracker.text.wording import Words
from tracker.ui import editing
from tracker.ui.content import BLANK, text
from tracker.ui.hints import command_hint, key_hint
from tracker.ui.keys import Key, KeyCommand, key_from
from tracker.ui.state import AppState, Notice
from tracker.ui.widgets.bars import HintBar, TitleBar
from tracker.ui.widgets.field import TextWidget

Section = tuple[str, list[str | tuple[str, str]]]
"""A heading in the help, over paragraphs and (key, meaning) pairs."""


class BaseScreen(Screen[None], inherit_bindings=False):
    ruleset: str | None = None
    """Whose wording the screen uses."""

    topic = guide = ""
    """The catalogue's keys for its title, and for what the help says of it."""

    asks_before_leaving = False
    """Whether the screen is itself the question of what to do with something unsaved."""

    class Perform(Message):
        def __init__(self, screen: "BaseScreen", act: Callable[[], object]) -> None:
            super().__init__()
            self.screen, self.act = screen, act

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self.state = state

    @property
    def words(self) -> Words:
        return self.state.words_of(self.ruleset)

    @property
    def notices(self) -> list[Notice]:
        """They are shown by the screen on top."""
        return self.state.notices if self.state.screens[-1:] == [self] else []

    def close(self) -> None:
        self.state.close(self)

    # Widgets

    def compose(self) -> ComposeResult:
        yield TitleBar()
        yield from self.compose_body()
        yield HintBar()

    async def on_event(self, event: events.Event) -> None:
        """Textual would style every widget three times: as it mounts, as the screen shows, and for its width."""
        if isinstance(event, events.Compose):
            self.add_class(*self._get_breakpoint_classes(self.app.size.width, self.HORIZONTAL_BREAKPOINTS or []))
        elif isinstance(event, events.ScreenResume) and not self.stack_updates:
            event.refresh_styles = False
        await super().on_event(event)

    def compose_body(self) -> ComposeResult:
        yield from ()

    def prepare(self) -> None:
        """Fill the widgets and set the focus. They are mounted, and no key has arrived yet."""

    def repaint(self) -> None:
        for bar in self.query_children(TitleBar):
            bar.show_title(self.heading(), self.status())
        self.query_one(HintBar).show_hints(self.notices, self.hints())
        self.show()

    def show(self) -> None:
        """Give the widgets what they show, in the language now in force. It is called once after a run of keys."""

    def _on_timer_update(self) -> None:
        """Some lines are made only as they are painted, and cannot be once a key has answered their question."""
        if self.state.ahead_of_screen:
            return
        if self._layout_required:  # A widget that is about to appear would have Textual lay the screen out twice.
            self._dirty_widgets &= self._compositor.visible_widgets.keys()
        super()._on_timer_update()

    def _compositor_refresh(self) -> None:
        """Where a repainted region ends within a widget, Textual blanks any wide character that straddles its edge."""
        if self.app._batch_count:  # The screen is still being mounted, and Textual would throw this frame away.
            self.refresh()
            return
        dirty, cuts, (width, height) = self._compositor._dirty_regions, self._compositor.cuts, self._compositor.size
        for region in list(dirty):
            if any(region.right not in cuts[y] for y in region.line_range if 0 <= y < height):
                dirty.add(region._replace(width=width - region.x))
        super()._compositor_refresh()
        time.sleep(0)  # Textual's writer thread can now send the frame, ahead of the messages that follow a layout.

    def heading(self) -> Content:
        return text(self.words(self.topic), "bold")

    def status(self) -> Content:
        """At the right of the title row."""
        return BLANK

    def hints(self) -> list[Content]:
        return []

    def hint(self, keys: str, label: str) -> Content:
        return key_hint(self.words, keys, label)

    def command_hints(self, *names: str) -> list[Content]:
        """For the screen's own commands, or those that work everywhere, such as `help`."""
        own = {command.name: command for command in self.commands()}
        commands = (own.get(name) or self.state.bind(name, lambda: None) for name in names)
        # A key that a field would type, such as the menu's `.`, is no use as a hint.
        usable = (c._replace(keys=tuple(key for key in c.keys if not self.types(key_from(key)))) for c in commands)
        return list(map(command_hint, usable))

    # Input

    def press(self, key: Key) -> bool:
        """Whether the key was taken. One that is not goes to `commands`, or to the widget that has the focus."""
        return False

    def types(self, key: Key) -> bool:
        """Whether the field in focus has the key, even if a command has it too."""
        return editing.belongs_to_text(self.focused, key)

    def settle(self) -> None:
        """Called on the screen that is on top after each key or click, before the next."""

    def commands(self) -> list[KeyCommand]:
        return []

    def lists(self, command: KeyCommand) -> bool:
        """Whether the menu, the palette and the help have the command just now. Its key works either way."""
        return command.usable

    def allows(self, command: KeyCommand) -> bool:
        """The menu dims a command that would be refused."""
        return True

    def edited(self, widget: Widget) -> None:
        """The router has just fed a key or a paste to the widget, whose text or cursor may have changed."""

    def paste(self, text: str) -> None:
        if isinstance(widget := self.focused, TextWidget):
            widget.enter(text.strip())
            self.edited(widget)
        else:
            self.state.say(self.words("notice.no-paste"), "warning")

    def clicked(self, kind: str, value: Any) -> None:
        """A click on a `content.link`."""

    def perform(self, act: Callable[[], object]) -> None:
        """For a handler of a stock widget's mouse message: have the router do this, as it would for a key."""
        self.app.post_message(self.Perform(self, act))

    def help(self) -> list[Section]:
        return [(self.words(self.topic), [self.words(self.guide)])] if self.guide else []

    # Its life

    def work(self) -> bool:
        """Do a moment of whatever can wait until the screen is painted. True if there is more, or news to show."""
        return False

    def before_leaving(self, leave: Callable[[], object]) -> None:
        """Call `leave`, now or once the GM has dealt with what is unsaved."""
        leave()

    def release(self) -> None:
        """Let go of files and threads. The widgets may be gone already."""
