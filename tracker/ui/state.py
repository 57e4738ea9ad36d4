"""What every screen shares: the settings, the wording, the keys in force, the notices, and which screens are open."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, Protocol

from tracker.engine.message import Message, say
from tracker.engine.words import unknown
from tracker.storage.errors import BadFile
from tracker.storage.settings import load_settings
from tracker.storage.themes import DEFAULT, Palette, load_themes
from tracker.text.wording import LANGUAGES, Words
from tracker.ui.keys import KeyCommand, Keymap

Tone = Literal["good", "news", "warning", "danger"]


class Notice(NamedTuple):
    text: str
    tone: Tone


class Report(NamedTuple):
    """More than a notice can hold, to be shown on a screen of its own. The title is a catalogue key."""

    title: str
    messages: Sequence[Message]
    ruleset: str | None


class OpenScreen(Protocol):
    """As much of `screens.base.BaseScreen` as is needed here."""

    ruleset: str | None
    asks_before_leaving: bool

    def before_leaving(self, leave: Callable[[], object]) -> None: ...
    def release(self) -> None: ...
    def work(self) -> bool: ...


class AppState:
    def __init__(self, language: str, theme: str | None = None, *, only_reads: bool = False) -> None:
        self.only_reads = only_reads
        self.words = Words(language)
        self._worded: dict[tuple[str, str | None], Words] = {}
        self.settings = load_settings()
        self.keymap = Keymap(self.settings.keys)
        self.themes, theme_warnings = load_themes()
        self.screens: list[OpenScreen] = []
        """Changed at once by a key. The router makes Textual's stack the same before it takes the next."""
        self.reports: list[Report] = []
        self.notices: list[Notice] = []
        """What to tell the GM until the next key."""
        self.exit_messages: list[Message] = []
        """What to print once the terminal is restored."""
        self.finished = False
        self.ahead_of_screen = False
        """From a key until the widgets have been given what it changed."""
        self.more_work = False
        """Set by a screen's `work` that has more to do, but nothing new to show yet."""
        self.wake: Callable[[], object] = lambda: None
        """Asks for a repaint. Any thread may call it."""

        self.theme = (theme or self.settings.theme).lower()
        if self.theme not in self.themes:
            theme_warnings.append(say("warning.theme-unknown", cause=unknown("theme", self.theme, self.themes, {})))
            self.theme = DEFAULT
        self.warn(*filter(None, [self.settings.warning]), *theme_warnings, *self.keymap.warnings)

    @property
    def palette(self) -> Palette:
        return self.themes[self.theme]

    @property
    def ruleset(self) -> str | None:
        """That of the screen on top."""
        return self.screens[-1].ruleset if self.screens else None

    def words_of(self, ruleset: str | None) -> Words:
        if (key := (self.words.language, ruleset)) not in self._worded:
            self._worded[key] = self.words.of(ruleset)
        return self._worded[key]

    def bind(
        self, name: str, run: Callable[[], object], label: str = "", default: str | None = None, group: str = "screen"
    ) -> KeyCommand:
        """A command with the keys that the settings give its name, or else `default`, or else `keys.DEFAULTS`."""
        label = label or self.words(f"command.{name}")
        return KeyCommand(name, self.keymap.keys(name, default), label, run, group=group)

    # Screens

    def open(self, screen: OpenScreen) -> None:
        self.screens.append(screen)

    def close(self, screen: OpenScreen) -> None:
        """Close a screen and any above it. One that is closed already stays so."""
        while screen in self.screens:
            self.screens.pop().release()

    def replace_all(self, screen: OpenScreen) -> None:
        self.close_all()
        self.open(screen)

    def close_all(self) -> None:
        while self.screens:
            self.screens.pop().release()

    def leave_all(self, then: Callable[[], object]) -> None:
        """Give each screen, from the top, its chance to save."""

        def leave(screens: list[OpenScreen]) -> None:
            if screens:
                screens[-1].before_leaving(lambda: leave(screens[:-1]))
            else:
                then()

        leave(self.screens.copy())

    def quit(self) -> None:
        if not self.screens[-1].asks_before_leaving:
            self.leave_all(lambda: setattr(self, "finished", True))

    def work(self) -> bool:
        """What waits until the screen is painted. A screen that is covered still has its saving to do."""
        self.more_work = False
        return any([screen.work() for screen in self.screens])  # noqa: C419 (every screen must have its turn)

    # Settings

    def next_language(self) -> None:
        self.words = Words(LANGUAGES[(LANGUAGES.index(self.words.language) + 1) % len(LANGUAGES)])
        self.remember("lang", self.words.language)

    def next_theme(self) -> None:
        names = list(self.themes)
        self.theme = names[(names.index(self.theme) + 1) % len(names)]
        self.say(self.words("notice.theme", name=self.words(f"theme.{self.theme}")))
        self.remember("theme", self.theme)

    def remember(self, name: str, value: str | bool) -> None:
        try:
            if self.only_reads:
                setattr(self.settings, name, value)
            else:
                self.settings.change(name, value)
        except BadFile as bad:
            self.warn(bad.message)

    # Telling the GM

    def say(self, text: str, tone: Tone = "good") -> None:
        self.notices.append(Notice(text, tone))

    def warn(self, *messages: Message) -> None:
        words = self.words_of(self.ruleset)
        self.notices += [Notice(words.say(message), "warning") for message in messages]

    def tell_left_out(self, warnings: Sequence[Message], ruleset: str | None) -> None:
        """How a file was read, and what was not carried over. One or two things need no screen of their own."""
        if len(warnings) > 2 or sum(len(self.words_of(ruleset).say(warning)) for warning in warnings) > 140:
            self.reports.append(Report("import.title", warnings, ruleset))
        else:
            self.notices += [Notice(self.words_of(ruleset).say(warning), "warning") for warning in warnings]

    def report_fault(self, fault: Exception) -> None:
        from tracker.storage.fault_reports import report

        message = report(fault)
        self.exit_messages.append(message)
        self.say(self.words.say(message), "danger")
