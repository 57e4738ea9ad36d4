"""The start screen: resume a session, open an example or a file, or make an encounter."""

import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from rich.cells import cell_len

from tracker import __version__
from tracker import rules as rulesets
from tracker.engine import limits
from tracker.engine.message import Refusal
from tracker.history.session import Session
from tracker.importers.any_file import open_file
from tracker.storage import home
from tracker.storage.errors import BadFile
from tracker.storage.sessions import saved
from tracker.text.state import moment
from tracker.ui import figures
from tracker.ui.desk import Desk
from tracker.ui.keys import Binding
from tracker.ui.lines import Line, Span, apart, cell, name_cell, paragraphs, span
from tracker.ui.page import Section, offered
from tracker.ui.pages.dialogs import AskText, Menu
from tracker.ui.pages.lists import ListPage

if TYPE_CHECKING:
    from tracker.ui.opening import Opener

FIRST_EXAMPLE = {"en": "warehouse", "ja": "jinja"}


class Item(NamedTuple):
    path: Path
    played: float | None
    """None for an example."""


class HomePage(ListPage[Item]):
    def __init__(self, desk: Desk, opener: "Opener") -> None:
        super().__init__(desk)
        self.opener = opener
        self._binned: list[tuple[Path, Path]] = []
        self._summaries: dict[Item, saved.Summary] = {}
        self._list()

    def _list(self) -> None:
        first = FIRST_EXAMPLE[self.words.language]
        examples = sorted(home.shipped("saves").glob("*.toml"), key=lambda path: (path.stem != first, path.stem))
        self._summaries.clear()
        sessions = [Item(path, played) for played, path in saved.newest_first(with_missing=True)]
        self.show([*sessions, *(Item(path, None) for path in examples)], self.index)

    def _summary(self, item: Item) -> saved.Summary:
        """Read only when its row comes into view."""
        if item not in self._summaries:
            found = saved.summary(item.path)
            if item.played is None and not found.phase:
                with suppress(BadFile):
                    example = open_file(item.path)
                    found = saved.summary_of(item.path, example if isinstance(example, Session) else example.session())
            self._summaries[item] = found
        return self._summaries[item]

    def take(self, item: Item) -> None:
        self.opener.open(item.path)

    def bindings(self) -> list[Binding]:
        runs = {
            "new": self._new,
            "open": self._open,
            "rename": self._rename,
            "copy": self._copy,
            "delete": self._delete,
        }
        return [self.desk.bind(f"home-{name}", run) for name, run in (runs | {"restore": self._restore}).items()]

    def paste(self, text: str) -> None:
        """Another tool's sheet, or the name of a file that was dropped on the terminal."""
        from tracker.importers.pasted import import_text, is_importable

        if is_importable(text) or "\n" in text.strip():
            self.opener.begin(import_text(text))
        elif text.strip():
            self.opener.open(home.typed_path(text))

    def _new(self) -> None:
        from tracker.ui.pages.grid import new_encounter

        def choose(name: str) -> None:
            self.desk.open(new_encounter(self.desk, rulesets.ruleset(name), self.opener.begin))

        options = [(self.words(f"ruleset.{name}"), partial(choose, name)) for name in rulesets.names()]
        self.desk.open(Menu(self.desk, self.words("title.which-ruleset"), options))

    def _open(self) -> None:
        from tracker.ui.pages.files import FilePage

        self.desk.open(FilePage(self.desk, self.words("command.home-open"), self.opener.open))

    def _session(self) -> saved.Summary:
        if self.current is None or self.current.played is None:
            raise Refusal("only-sessions")
        return self._summary(self.current)

    def _rename(self) -> None:
        session = self._session()

        def rename(title: str) -> None:
            saved.rename(session.path, title)
            self._list()

        self.desk.open(AskText(self.desk, self.words("command.home-rename"), session.title, rename))

    def _copy(self) -> None:
        session = self._session()
        saved.copy(session.path, self.words("home.copy", title=session.title[: limits.NAME_LENGTH - 10]))
        self.index = 0
        self._list()

    def _delete(self) -> None:
        path = self._session().path
        self._binned.append((saved.move_to_bin(path), path))
        key = self.binding("home-restore").shown_key
        self.desk.say(self.words("notice.binned", file=str(self._binned[-1][0]), key=key), "accent")
        self._list()

    def _restore(self) -> None:
        if not self._binned:
            raise Refusal("nothing-to-undo")
        saved.restore_from_bin(*self._binned.pop())
        self._list()

    def help(self) -> list[Section]:
        from tracker.importers.ruleset_formats import list_formats

        guide = self.words("guide.home", formats=list_formats("list"))
        return [
            (
                self.words("topic.home"),
                [guide, self.words("home.folder", folder=str(home.data_folder()))],
            )
        ]

    # Drawing

    def heading(self, index: int) -> Line | None:
        example = self.items[index].played is None
        if index and example == (self.items[index - 1].played is None):
            return None
        return [span(f" {self.words('home.examples' if example else 'home.resume')}", "dim bold")]

    def _moment(self, summary: saved.Summary) -> str:
        return (
            moment(self.words, summary.phase, summary.round, summary.active)
            if summary.phase
            else self.words("home.unreadable" if summary.path.exists() else "home.only-backup")
        )

    def _when(self, played: float) -> str:
        then = time.localtime(played)
        today = then[:3] == time.localtime()[:3]
        return self.words("home.today", time=time.strftime("%H:%M", then)) if today else time.strftime("%Y-%m-%d", then)

    def line(self, item: Item, width: int) -> Line:
        summary = self._summary(item)
        title = summary.title or item.path.name
        if item.played is None:
            about = self.words(f"ruleset.{summary.ruleset}")
            return [Span(cell(title, min(34, width - 10)), "bold"), span(f" {about}", "dim")]
        titles = min(34, width // 3)
        left = [Span(cell(title, titles), "bold"), span(f" {self._moment(summary)}", "" if summary.phase else "danger")]
        return apart(left, [span(f" {self._when(item.played)}", "dim")], width)

    def _details(self, width: int) -> tuple[Line, list[Line]]:
        if self.current is None:
            return [], []
        summary, words = self._summary(self.current), self.words
        lines = paragraphs(
            " · ".join(filter(None, [summary.ruleset and words(f"ruleset.{summary.ruleset}"), self._moment(summary)])),
            width,
            "accent",
        )
        lines.append([])
        names = min(width - 14, max((cell_len(name) for name, *_ in summary.combatants), default=0))
        for name, side, hp, most in summary.combatants[:80]:
            who = Span(f"{name_cell(name, names)} ", figures.side_tone(side))
            lines.append([who, *figures.hp_bar(hp, most, min(24, width - names - 9)), Span(f"{hp}/{most}".rjust(8))])
        about = f"{summary.notes}\n\n{summary.path.name}".strip()
        return [span(summary.title or summary.path.name, "bold")], [*lines, [], *paragraphs(about, width, "dim")]

    def draw(self, width: int, height: int) -> list[Line]:
        words, is_session = self.words, self.current is not None and self.current.played is not None
        own = self.bindings()[: 5 if is_session else 2]
        hints = [self.hint("enter", "resume" if is_session else "play"), *map(offered, own)]
        footer = self.footer([*hints, *(offered(b) for b in self.desk.own_bindings() if b.name != "palette")], width)
        header = self.header(
            [Span(" tracker ", "accent badge"), span(f"  {words('home.tagline')}")], width, [Span(__version__, "dim")]
        )
        return [
            header,
            *self.panels(
                [span(words("topic.home"), "bold")],
                self._details if width >= 100 or self.items[0].played is None else None,
                width,
                height - 1 - len(footer),
            ),
            *footer,
        ]
