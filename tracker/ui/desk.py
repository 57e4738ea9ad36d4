"""The whole app without the terminal: the stack of pages, the settings, and the keys that work everywhere."""

from collections.abc import Callable
from contextlib import suppress

from tracker.engine.message import Message, Refusal, say
from tracker.engine.words import unknown
from tracker.storage.errors import BadFile, os_cause
from tracker.storage.settings import load_settings
from tracker.storage.themes import DEFAULT, Palette, load_themes
from tracker.text.wording import LANGUAGES, Words
from tracker.ui.keys import Binding, Key, Keymap, dispatch, key_label
from tracker.ui.lines import Line, block, span, wrap
from tracker.ui.page import Page

SMALLEST = 30, 8
_MARKS = {"danger": "! ", "warning": "! "}


class Desk:
    def __init__(self, language: str, theme: str | None = None, *, only_reads: bool = False) -> None:
        self.only_reads = only_reads
        self.words = Words(language)
        self.settings = load_settings()
        self.keymap = Keymap(self.settings.keys)
        self.themes, theme_warnings = load_themes()
        self.pages: list[Page] = []
        self.notices: list[tuple[str, str]] = []
        """What to tell the GM until the next key, each with its tone."""
        self.parting: list[Message] = []
        """What to print once the terminal is restored."""
        self.finished = False
        self.palette_wanted = False
        self.wake: Callable[[], object] = lambda: None
        """Asks for a repaint. Any thread may call it."""

        self.theme = (theme or self.settings.theme).lower()
        if self.theme not in self.themes:
            theme_warnings.append(say("warning.theme-unknown", cause=unknown("theme", self.theme, self.themes, {})))
            self.theme = DEFAULT
        self.warn(*filter(None, [self.settings.warning]), *theme_warnings, *self.keymap.warnings)

    @property
    def page(self) -> Page:
        return self.pages[-1]

    @property
    def palette(self) -> Palette:
        return self.themes[self.theme]

    # Pages

    def open(self, page: Page) -> None:
        self.pages.append(page)

    def close(self, page: Page) -> None:
        """Close a page and any above it."""
        while page in self.pages:
            self.pages.pop().close()
        self.finished = self.finished or not self.pages

    def replace_all(self, page: Page) -> None:
        self.close_all()
        self.open(page)

    def close_all(self) -> None:
        while self.pages:
            self.pages.pop().close()

    def leave_all(self, then: Callable[[], object]) -> None:
        """Give each page, from the top, its chance to save."""

        def leave(pages: list[Page]) -> None:
            if pages:
                pages[-1].before_leaving(lambda: leave(pages[:-1]))
            else:
                then()

        leave(self.pages.copy())

    def quit(self) -> None:
        if not self.page.asks_before_leaving:
            self.leave_all(lambda: setattr(self, "finished", True))

    # Input

    def press(self, key: Key) -> None:
        def take() -> None:
            if not (self.page.press(key) or dispatch(self.bindings(), key)):
                help = self.keymap.keys("help")
                self.say(
                    self.words("notice.no-key", key=key_label(key.name), help=key_label(help[0] if help else "")),
                    "warning",
                )

        self.attempt(take)

    def paste(self, text: str) -> None:
        self.attempt(lambda: self.page.paste(text.replace("\r\n", "\n").replace("\r", "\n")))

    def attempt(self, act: Callable[[], object]) -> None:
        """Do what the GM asked. A refusal, or a fault of our own, is shown and changes nothing."""
        if self.finished:
            return
        self.notices = []
        try:
            act()
        except Refusal as refusal:
            self.refuse(refusal)
        except OSError as error:
            self.refuse(Refusal(os_cause(error)))
        except Exception as fault:
            self.report(fault)

    def report(self, fault: Exception) -> None:
        from tracker.storage.fault_reports import report

        message = report(fault)
        self.parting.append(message)
        self.say(self.words.say(message), "danger")

    def bind(self, name: str, run: Callable[[], object], label: str = "", default: str | None = None) -> Binding:
        return Binding(name, self.keymap.keys(name, default), label or self.words(f"command.{name}"), run)

    def bindings(self) -> list[Binding]:
        return [*self.page.bindings(), *self.own_bindings()]

    def own_bindings(self) -> list[Binding]:
        return [
            self.bind("help", self.show_help),
            self.bind("quit", self.quit),
            self.bind("palette", lambda: setattr(self, "palette_wanted", True)),
            self.bind("language", self.next_language),
            self.bind("theme", self.next_theme),
        ]

    def show_help(self) -> None:
        from tracker.ui.pages.reading import help_page

        self.open(help_page(self))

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
            if not self.only_reads:
                self.settings.change(name, value)
        except BadFile as bad:
            self.warn(bad.message)

    # Output

    def work(self) -> bool:
        """What waits until the screen is painted. A page that is covered still has its saving to do."""
        return any([page.work() for page in self.pages])  # noqa: C419 (every page must have its turn)

    def say(self, text: str, tone: str = "good") -> None:
        self.notices.append((text, tone))

    def warn(self, *messages: Message) -> None:
        words = self.page.words if self.pages else self.words
        self.notices += [(words.say(message), "warning") for message in messages]

    def refuse(self, refusal: Refusal) -> None:
        if isinstance(refusal, BadFile) and len(refusal.problems) > 1:
            from tracker.ui.pages.reading import problems_page

            self.open(problems_page(self, "title.problems", refusal.problems, refusal.ruleset))
            return
        text = self.page.words.of(getattr(refusal, "ruleset", None) or self.page.ruleset).say(refusal.message)
        with suppress(StopIteration):
            remedy = self.page.binding(str(refusal.message.args.get("remedy")))
            text += f"  [{remedy.shown_key} {remedy.label}]" * bool(remedy.keys)
        self.say(text, "danger")

    def notice_lines(self, width: int, most: int = 4) -> list[Line]:
        texts = [span(_MARKS.get(tone, "") + text, f"{tone} bold") for text, tone in self.notices]
        return [line for text in texts for line in wrap([text], width, 2)][:most]

    def draw(self, width: int, height: int) -> list[Line]:
        if width < SMALLEST[0] or height < SMALLEST[1]:
            return block(wrap([span(self.words("notice.too-small"))], width), width, height)
        return block(self.page.draw(width, height) if self.pages else [], width, height)
