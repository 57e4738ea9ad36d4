"""The start screen: resume a session or a campaign, open an example or a file, or make something new."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace
from rich.cells import cell_len
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content

from tracker import __version__
from tracker import rules as rulesets
from tracker.engine import limits
from tracker.engine.message import Refusal
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.state import PARTY, Phase
from tracker.history.session import Session
from tracker.importers.any_file import open_file
from tracker.play.campaigns.situation import awaits_start
from tracker.storage import home
from tracker.storage.campaign_folder import campaign_at
from tracker.storage.campaigns import making
from tracker.storage.campaigns.summary import campaign_summary
from tracker.storage.encounters import Encounter
from tracker.storage.errors import BadFile
from tracker.storage.sessions import saved
from tracker.text.state import moment
from tracker.ui.content import BLANK, CHOSEN, DIM, apart, cell, join, name_cell, paragraphs, text
from tracker.ui.hints import command_hint
from tracker.ui.keys import KeyCommand
from tracker.ui.screens.base import BaseScreen, Section
from tracker.ui.screens.dialogs.basic import AskText, Menu
from tracker.ui.screens.listing import ListScreen
from tracker.ui.state import AppState
from tracker.ui.widgets import figures
from tracker.ui.widgets.lists import MarkedList
from tracker.ui.widgets.preview import Preview

FIRST_EXAMPLE = {"en": "warehouse", "ja": "jinja"}
EXAMPLE_LANGUAGE = {"jinja": "ja", "touge": "ja", "yakousen": "ja"}
"""The other examples are in English."""


def _examples(language: str) -> list[Path]:
    """Those in the reader's language and then the rest: the one for a first fight, other fights, and campaigns."""

    def place(path: Path) -> tuple[bool, bool, bool, str]:
        foreign = EXAMPLE_LANGUAGE.get(path.stem, "en") != language
        return foreign, path.stem != FIRST_EXAMPLE[language], path.is_dir(), path.stem

    return sorted([*home.shipped("saves").glob("*.toml"), *making.example_campaigns()], key=place)


def _as_it_will_open(summary: saved.Summary) -> saved.Summary:
    """Once the next fight's foes are in, a session is at its set-up, though it is stored as an aftermath.

    Only its history tells, so that is looked at only if a foe is standing.
    """
    if summary.phase == Phase.AFTERMATH and any(side != PARTY and hp > 0 for _, side, hp, _ in summary.combatants):
        with suppress(BadFile):
            if awaits_start(saved.load(summary.path)):
                return replace(summary, phase=Phase.SETUP)
    return summary


class Item(NamedTuple):
    path: Path
    played: float | None
    """None for an example."""
    campaign: bool = False


class HomeScreen(ListScreen[Item]):
    def __init__(
        self,
        state: AppState,
        open_file: Callable[[Path], object],
        begin: Callable[[Encounter, bool], object],
        open_page: Callable[[Path], object],
    ) -> None:
        super().__init__(state)
        self.open_file, self.begin, self.open_page = open_file, begin, open_page
        self._binned: list[tuple[Path, Path]] = []
        self._summaries: dict[Item, saved.Summary] = {}

    def compose_body(self) -> ComposeResult:
        with Horizontal():
            yield MarkedList(classes="panel")
            yield Preview()

    def refill(self) -> None:
        self._summaries.clear()
        sessions = [Item(path, at) for at, path in saved.newest_first(with_missing=True) if not campaign_at(path)]
        campaigns = [Item(path, making.played_at(path), True) for path in making.campaigns()]
        # Whatever was played last is first, so that Enter resumes it.
        own = sorted(filter(None, [sessions, campaigns]), key=lambda items: -(items[0].played or 0))
        shipped = [Item(path, None, path.is_dir()) for path in _examples(self.words.language)]
        self.list_items([*(item for items in own for item in items), *shipped], self.index)

    def _summary(self, item: Item) -> saved.Summary:
        """Read only when its row comes into view."""
        if item.campaign and item not in self._summaries:
            self._summaries[item] = campaign_summary(item.path)
        elif item not in self._summaries:
            found = saved.summary(item.path)
            if item.played is None and not found.phase:
                with suppress(BadFile):
                    example = open_file(item.path)
                    found = saved.summary_of(item.path, example if isinstance(example, Session) else example.session())
            self._summaries[item] = _as_it_will_open(found)
        return self._summaries[item]

    def take(self, item: Item) -> None:
        self.open_file(item.path)

    def commands(self) -> list[KeyCommand]:
        runs = {
            "new": self._new,
            "campaign": self._new_campaign,
            "page": self._page,
            "open": self._open,
            "rename": self._rename,
            "copy": self._copy,
            "delete": self._delete,
        }
        return [self.state.bind(f"home-{name}", run) for name, run in (runs | {"restore": self._restore}).items()]

    def allows(self, command: KeyCommand) -> bool:
        item = self.current
        if command.name in ("home-rename", "home-copy", "home-delete"):
            return bool(item and item.played and not item.campaign)
        return {"home-page": bool(item and item.campaign), "home-restore": bool(self._binned)}.get(command.name, True)

    def paste(self, text: str) -> None:
        """Another tool's sheet, or the name of a file that was dropped on the terminal."""
        from tracker.importers.pasted import import_text, is_importable
        from tracker.ui.screens.import_review import bring_in

        if is_importable(text) or "\n" in text.strip():
            bring_in(self.state, partial(import_text, text, None), self.begin)
        elif text.strip():
            self.open_file(home.typed_path(text))

    def _new(self) -> None:
        from tracker.ui.screens.forms.grid import encounter_grid

        self._ask_rules(lambda rules: encounter_grid(self.state, rules, lambda made: self.begin(made, False)))

    def _new_campaign(self) -> None:
        """From nothing or, if a session is selected, from that."""
        from tracker.ui.screens.forms.campaign_grids import PartyGrid

        def from_session(title: str) -> None:
            self.open_page(making.campaign_from(saved.load(session.path, whole=True), title))

        words, item = self.words, self.current
        from_nothing = partial(self._ask_rules, lambda rules: PartyGrid(self.state, rules, self.open_page))
        if item is None or item.played is None or item.campaign:
            from_nothing()
            return
        session = self._session()
        ask = AskText(self.state, words("home.campaign-title"), session.title, from_session, words("home.copied-in"))
        options: list[tuple[str, Callable[[], object]]] = [
            (words("home.from-nothing"), from_nothing),
            (words("home.from-session", title=session.title or session.path.name), partial(self.state.open, ask)),
        ]
        self.state.open(Menu(self.state, words("command.home-campaign"), options))

    def _page(self) -> None:
        if not (self.current and self.current.campaign):
            raise Refusal("only-campaigns")
        (self.open_file if self.current.played is None else self.open_page)(self.current.path)

    def _ask_rules(self, grid: Callable[[AnyRuleset], BaseScreen]) -> None:
        def choose(name: str) -> None:
            self.state.open(grid(rulesets.ruleset(name)))

        options = [(self.words(f"ruleset.{name}"), partial(choose, name)) for name in rulesets.names()]
        self.state.open(Menu(self.state, self.words("title.which-ruleset"), options))

    def _open(self) -> None:
        from tracker.ui.screens.files import FileScreen

        self.state.open(FileScreen(self.state, "command.home-open", self.open_file, campaigns=True))

    def _session(self) -> saved.Summary:
        if self.current is None or self.current.played is None:
            raise Refusal("only-sessions")
        if self.current.campaign:
            raise Refusal("campaign-is-folder", folder=str(self.current.path))
        return self._summary(self.current)

    def _rename(self) -> None:
        session = self._session()

        def rename(title: str) -> None:
            saved.rename(session.path, title)
            self.refill()

        self.state.open(AskText(self.state, self.words("command.home-rename"), session.title, rename))

    def _copy(self) -> None:
        session = self._session()
        saved.copy(session.path, self.words("home.copy", title=session.title[: limits.NAME_LENGTH - 10]))
        self.index = 0
        self.refill()

    def _delete(self) -> None:
        path = self._session().path
        self._binned.append((saved.move_to_bin(path), path))
        key = self.state.bind("home-restore", self._restore).shown_key
        self.state.say(self.words("notice.binned", file=str(self._binned[-1][0]), key=key), "news")
        self.refill()

    def _restore(self) -> None:
        if not self._binned:
            raise Refusal("nothing-to-undo")
        saved.restore_from_bin(*self._binned.pop())
        self.refill()

    def help(self) -> list[Section]:
        from tracker.importers.ruleset_formats import list_formats

        folder = self.words("home.folder", folder=str(home.data_folder()))
        return [(self.words("topic.home"), [self.words("guide.home", formats=list_formats("list")), folder])]

    # Drawing

    def group(self, item: Item) -> str:
        return self.words(
            "home.examples" if item.played is None else "home.campaigns" if item.campaign else "home.resume"
        )

    def _moment(self, summary: saved.Summary) -> str:
        if summary.evening is not None and summary.phase:
            return (
                self.words("campaign.evening", n=summary.evening) if summary.evening else self.words("home.not-begun")
            )
        return (
            moment(self.words, summary.phase, summary.round, summary.active)
            if summary.phase
            else self.words("home.unreadable" if summary.path.exists() else "home.only-backup")
        )

    def _when(self, played: float) -> str:
        then = time.localtime(played)
        today = then[:3] == time.localtime()[:3]
        return self.words("home.today", time=time.strftime("%H:%M", then)) if today else time.strftime("%Y-%m-%d", then)

    def line(self, item: Item, width: int) -> Content:
        summary = self._summary(item)
        title = summary.title or item.path.name
        if item.played is None:
            kind = self.words("home.a-campaign" if item.campaign else f"ruleset.{summary.ruleset}")
            return apart(text(title), text(f" {kind} ", DIM), width)
        if not summary.phase:
            return apart(text(title), text(f" {self._moment(summary)} ", "$danger"), width)
        # In a narrow list the title needs the room, and the preview tells where the fight stands.
        left = join(cell(title, 36), text(self._moment(summary), DIM)) if width > 76 else text(title)
        return apart(left, text(f" {self._when(item.played)} ", DIM), width)

    def _details(self, summary: saved.Summary, width: int) -> list[Content]:
        ruleset = summary.ruleset and self.words(f"ruleset.{summary.ruleset}")
        lines = [*paragraphs(self._moment(summary), width, "$accent"), BLANK]
        names = min(width - 14, max((cell_len(name) for name, *_ in summary.combatants), default=0))
        for name, side, hp, most in summary.combatants:
            who = text(f"{name_cell(name, names)} ", figures.side_style(side))
            lines.append(join(who, figures.hp_bar(hp, most, min(24, width - names - 9)), f"{hp}/{most}".rjust(8)))
        about = f"{summary.notes}\n\n{' · '.join(filter(None, [ruleset, summary.path.name]))}".strip()
        return [*lines, *([BLANK] if summary.combatants else []), *paragraphs(about, width, DIM)]

    def show(self) -> None:
        if self.current:
            summary = self._summary(self.current)
            self.query_one(Preview).show_titled(summary.title or summary.path.name, partial(self._details, summary))

    def heading(self) -> Content:
        return join(text(" tracker ", CHOSEN), self.words("home.tagline"), gap="  ")

    def status(self) -> Content:
        return text(__version__, DIM)

    def hints(self) -> list[Content]:
        enter = self.hint("enter", "resume" if self.current and self.current.played else "play")
        if self.current and self.current.campaign:
            return [enter, *self.command_hints("home-page", "home-campaign", "menu", "quit")]
        # These three have shorter names here than in the menu, so that the hints fit on one row.
        own = {command.name: command for command in self.commands()}
        short = (own[f"home-{n}"]._replace(label=self.words(f"home-hint.{n}")) for n in ("new", "campaign", "open"))
        return [enter, *map(command_hint, short), *self.command_hints("menu", "language", "quit")]
