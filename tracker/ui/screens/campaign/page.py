"""A campaign's page: the party as it stands, the prepared fights and how each would go, and the past evenings."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content

from tracker.engine.message import Message, Refusal
from tracker.forecast.difficulty import with_count
from tracker.play.campaigns.evenings import load_evening
from tracker.play.campaigns.fight_order import keep_order
from tracker.play.campaigns.overview import PreparedFight
from tracker.storage.encounters import Encounter
from tracker.storage.errors import BadFile
from tracker.ui.background import Background
from tracker.ui.content import BLANK, DIM, KEY, apart, join, paragraphs, text
from tracker.ui.keys import Key, KeyCommand
from tracker.ui.screens.base import Section
from tracker.ui.screens.campaign import details
from tracker.ui.screens.campaign.survey import Survey
from tracker.ui.screens.dialogs.replays import offer_replays
from tracker.ui.screens.forms.campaign_grids import PreparedGrid, save_fight
from tracker.ui.screens.forms.campaign_rules import edit_house_rules, edit_rulings
from tracker.ui.screens.how_many import HowManyScreen
from tracker.ui.screens.listing import ListScreen
from tracker.ui.state import AppState, Report
from tracker.ui.widgets.lines import Lines
from tracker.ui.widgets.lists import MarkedList
from tracker.ui.widgets.preview import Preview
from tracker.ui.widgets.situation import party_lines, story_lines

_NUMBERED = 9


class Row(NamedTuple):
    kind: str
    """`play`, `fight`, `new` or `evening`."""
    place: int = 0
    """A fight's index, or an evening's number."""


class CampaignPage(ListScreen[Row]):
    def __init__(
        self, state: AppState, folder: Path, play: Callable[[Path | None], object], go_home: Callable[[], object]
    ) -> None:
        """`play` opens the evening, with a prepared fight or without."""
        super().__init__(state)
        self.folder, self.play, self.go_home = folder, play, go_home
        self._read()

    def _read(self) -> None:
        self.survey = Survey(self.folder)
        self.ruleset, self.background = self.survey.ruleset, Background(self.state, self.survey.steps())

    def reread(self, selected: Path | None = None) -> None:
        self.background.cancel()
        self._read()
        self.index = next((n for n, each in enumerate(self.survey.fights, 1) if each.path == selected), self.index)
        self.refill()

    def compose_body(self) -> ComposeResult:
        yield Lines(id="trouble")
        yield Lines(id="party", classes="panel")
        with Horizontal():
            yield MarkedList(classes="panel")
            yield Preview()

    def refill(self) -> None:
        fights = (Row("fight", index) for index in range(len(self.survey.fights)))
        past = (Row("evening", number) for number in range(self.survey.evenings.latest, 0, -1))
        self.list_items([Row("play"), *fights, Row("new"), *past], self.index)

    # Keys

    def press(self, key: Key) -> bool:
        self.background.hold()
        if key.digit and (row := Row("fight", int(key.name) - 1)) in self.items:
            self.take(row)
        elif key.name in ("escape", "backspace"):
            self.go_home()
        else:
            return super().press(key)
        return True

    def take(self, item: Row) -> None:
        if item.kind == "play":
            self.play(None)
        elif item.kind == "fight":
            self.play(self._good(item)[0])
        elif item.kind == "new":
            self._prepare()
        else:
            self._replay()

    def _good(self, row: Row | None) -> tuple[Path, Encounter]:
        if row is None or row.kind != "fight":
            raise Refusal("select-fight")
        fight = self.survey.fights[row.place]
        if fight.encounter is None:
            raise BadFile(fight.problems, self.ruleset)
        return fight.path, fight.encounter

    def _to_change(self) -> tuple[Path, Encounter]:
        """The selected fight. If it is another tool's file, the change will be saved as a new fight."""
        path, encounter = self._good(self.current)
        if path.suffix.lower() != ".toml":
            keep_order(self.folder)
        return path, encounter

    def _prepare(self) -> None:
        keep_order(self.folder)
        self.state.open(PreparedGrid(self.state, self.folder, None, self.reread))

    def _edit(self) -> None:
        self.state.open(PreparedGrid(self.state, self.folder, self._to_change()[0], self.reread))

    def _how_many(self) -> None:
        path, encounter = self._to_change()
        if (party := self.survey.party) is None:
            raise BadFile(self.survey.problems, self.ruleset)
        if not party.fight.party:
            raise Refusal("party-empty")

        def take(name: str, count: int) -> None:
            self.reread(save_fight(self.state, self.folder, with_count(party.read(path), name, count), path))

        self.state.open(HowManyScreen(self.state, encounter, party.against, party.seed, take))

    def _replay(self) -> None:
        """Of the selected evening, or else the latest."""
        found, row = self.survey.evenings, self.current
        if not (number := row.place if row and row.kind == "evening" else found.latest):
            raise Refusal("nothing-played")
        offer_replays(self.state, load_evening(self.folder, number), found.file(number))

    def _problems(self) -> list[Message]:
        return [*self.survey.problems, *(each for fight in self.survey.fights for each in fight.problems[:1])]

    def _report(self) -> None:
        if not self._problems():
            raise Refusal("no-problems")
        self.state.reports.append(Report("command.campaign-problems", self._problems(), self.ruleset))

    def commands(self) -> list[KeyCommand]:
        runs: dict[str, Callable[[], object]] = {
            "campaign-prepare": self._prepare,
            "campaign-edit": self._edit,
            "campaign-how-many": self._how_many,
            "campaign-replay": self._replay,
            "house-rules": partial(edit_house_rules, self.state, self.folder, self.reread),
            "rulings": partial(edit_rulings, self.state, self.folder, self.reread),
            "campaign-problems": self._report,
            "home": self.go_home,
        }
        return [self.state.bind(name, run) for name, run in runs.items()]

    def help(self) -> list[Section]:
        words = self.words
        return [(words("home.campaigns"), [words("guide.campaign"), words("page.folder", folder=str(self.folder))])]

    def work(self) -> bool:
        if self.state.screens[-1] is self:
            self.background.go()
        return False

    def release(self) -> None:
        self.background.cancel()

    # Drawing

    def group(self, item: Row) -> str:
        return {"play": "", "evening": self.words("page.evenings")}.get(item.kind, self.words("page.fights"))

    def _play_label(self) -> str:
        if (evening := self.survey.evening) is None:
            return self.words("page.open")
        return self.words("page.start" if evening.is_new else "page.go-on", n=evening.number)

    def line(self, item: Row, width: int) -> Content:
        words, survey = self.words, self.survey
        if item.kind == "evening":
            return details.evening_line(words, item.place, survey.past.get(item.place), width)
        if item.kind == "play":
            return text(self._play_label(), "bold")
        if item.kind == "new":
            return text(f"+ {words('command.campaign-prepare')}", "$accent")
        fight: PreparedFight = survey.fights[item.place]
        key = text(f"{item.place + 1} " if item.place < _NUMBERED else "  ", KEY)
        return apart(join(key, fight.title), join(" ", details.fight_outlook(words, survey, fight), " "), width)

    def _details(self, row: Row, width: int) -> list[Content]:
        words, survey = self.words, self.survey
        if row.kind == "fight":
            return details.fight_details(words, survey, survey.fights[row.place], width)
        if row.kind == "evening":
            return details.evening_details(words, survey, row.place, width)
        if row.kind == "new" or not (survey.situation and survey.evening):
            return paragraphs(words(f"page.about-{row.kind}"), width, DIM)
        story = list(story_lines(words, survey.situation, width))
        notes = survey.evening.session.notes or ("" if story else words("page.about-first"))
        return [*story, *([BLANK] if story else []), *paragraphs(notes, width, DIM)]

    def _party(self, width: int) -> list[Content]:
        if (situation := self.survey.situation) is None:
            return paragraphs(self.words("page.party-unknown"), width, "$danger")
        return [*party_lines(self.words, situation, width)] or paragraphs(self.words("refuse.party-empty"), width, DIM)

    def _trouble(self, width: int) -> list[Content]:
        """The first two, a line each."""
        problems, (more,) = self._problems(), self.command_hints("campaign-problems")
        lines = [text(f"! {details.said(self.words, self.survey, each)}", "$danger") for each in problems[:2]]
        return [*(apart(line, BLANK, width) for line in lines[:-1]), apart(lines[-1], join(" ", more), width)]

    def show(self) -> None:
        if self.background.take_news():
            self.refill()
        trouble, party, row = self.query_one("#trouble", Lines), self.query_one("#party", Lines), self.current
        trouble.set_height(min(2, len(self._problems())))
        if trouble.display:
            trouble.show(self._trouble)
        party.set_titles(text(self.words("situation.party")))
        party.show(self._party)
        assert row
        titles = {"play": self.words("situation.title"), "evening": self.words("campaign.evening", n=row.place)}
        title = self.survey.fights[row.place].title if row.kind == "fight" else titles.get(row.kind, "")
        self.query_one(Preview).show_titled(title, partial(self._details, row))

    def heading(self) -> Content:
        return text(self.survey.title, "bold")

    def status(self) -> Content:
        return text(self.words(f"ruleset.{self.ruleset}"), DIM) if self.ruleset else BLANK

    def hints(self) -> list[Content]:
        kind = self.current.kind if self.current else ""
        labels = {"play": "play", "fight": "play-this", "new": "make", "evening": "replay"}
        numbers = [self.hint("number", "play-fight")] if kind == "play" and self.survey.fights else []
        own = ["campaign-edit", "campaign-how-many"] if kind == "fight" else ["house-rules"]
        return [
            self.hint("enter", labels[kind]),
            *numbers,
            *self.command_hints(*own, "menu"),
            self.hint("escape", "back"),
        ]
