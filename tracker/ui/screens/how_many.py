"""How many orcs? A chart of the party's chances against each number of one foe, from which a number is taken."""

from collections.abc import Callable, Iterator

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.content import Content

from tracker.engine.message import Message, Refusal
from tracker.engine.state import AnyFight
from tracker.forecast.difficulty import GRADES, Forecast, foe_counts, vary
from tracker.play.resizing import resize, resized, varied_foes
from tracker.storage.encounters import Encounter
from tracker.text.difficulty import fallen
from tracker.text.forecasts import percent
from tracker.ui.background import Background
from tracker.ui.content import BLANK, DIM, KEY, cell, join, paragraphs, text
from tracker.ui.keys import Key
from tracker.ui.screens.listing import ListScreen
from tracker.ui.session.game import Game
from tracker.ui.state import AppState
from tracker.ui.widgets.lines import Lines
from tracker.ui.widgets.lists import MarkedList

FIGHTS = 200
"""For each forecast that is one of many."""
GRADE_STYLES = {"easy": "$good", "fair": "$party", "hard": "$warning", "deadly": "$danger"}


def how_many_in(game: Game) -> "HowManyScreen":
    """For the foes of a session that is between fights."""
    session = game.session.copy()

    def take(name: str, count: int) -> None:
        game.do(lambda: resize(game.controller, name, count))

    return HowManyScreen(game.state, varied_foes(session), lambda foes: resized(session, foes), session.seed, take)


class HowManyScreen(ListScreen[int]):
    topic, guide = "command.campaign-how-many", "guide.how-many"

    def __init__(
        self,
        state: AppState,
        encounter: Encounter,
        staged: Callable[[Encounter], AnyFight],
        seed: int,
        taken: Callable[[str, int], object],
    ) -> None:
        super().__init__(state)
        self.encounter, self.staged, self.seed, self.taken = encounter, staged, seed, taken
        self.ruleset, self.counts = encounter.rules.name, foe_counts(encounter)
        if not self.counts:
            raise Refusal("one-side")
        self._start(max(self.counts, key=self.counts.__getitem__))

    def _start(self, foe: str) -> None:
        self.foe, self.index, self._digits = foe, self.counts[foe] - 1, ""
        self.found: list[Forecast] = []
        self.ended: list[Message | None] = []
        """Once no more will come, this has why, or None if the chart is whole."""
        self.background = Background(self.state, self._steps(foe, self.found, self.ended))

    def _steps(self, foe: str, found: list[Forecast], ended: list[Message | None]) -> Iterator[bool]:
        try:
            for step in vary(self.encounter, foe, FIGHTS, self.seed, staged=self.staged, singly=True):
                found += [step] if step.done else []
                yield step.done
            ended.append(None)
        except Refusal as refusal:
            ended.append(refusal.message)
        yield True

    def compose_body(self) -> ComposeResult:
        yield MarkedList(classes="panel")
        yield Lines(id="explanation")

    def refill(self) -> None:
        """A number can be taken before its forecast is in."""
        most = max(len(self.found) + (not self.ended), self.counts[self.foe], self.index + 1)
        self.list_items(range(1, most + 1), self.index)

    def take(self, item: int) -> None:
        if item != self.counts[self.foe]:
            self.taken(self.foe, item)
        self.close()

    def press(self, key: Key) -> bool:
        self.background.hold()
        typed, self._digits = self._digits + key.name, ""
        if key.name in ("escape", "backspace"):
            self.close()
        elif key.name == "tab":
            names = list(self.counts)
            self.background.cancel()
            self._start(names[(names.index(self.foe) + 1) % len(names)])
            self.refill()
        elif key.digit:
            self._digits = typed if len(typed) == 2 else key.name
            self.index = max(1, int(self._digits)) - 1
            self.refill()
        else:
            return super().press(key)
        return True

    def work(self) -> bool:
        self.background.go()
        return False

    def release(self) -> None:
        self.background.cancel()

    # Drawing

    def group(self, item: int) -> str:
        return self.words("how-many.heading", name=self.foe)

    def line(self, item: int, width: int) -> Content:
        words = self.words
        now = cell(words("how-many.now") if item == self.counts[self.foe] else "", cell_len(words("how-many.now")))
        head = join(text(f"{item:>2}", KEY), text(now, DIM), gap=" ")
        if item > len(self.found):
            return join(head, text("" if self.ended else " …", DIM))
        each = self.found[item - 1]
        style, grades = GRADE_STYLES[each.grade], max(cell_len(words(f"difficulty.{grade}")) for grade in GRADES)
        grade = text(cell(words(f"difficulty.{each.grade}"), grades), style)
        wins = words("page.win", chance=percent(each.party_wins).rjust(4))
        falls = text(words("how-many.fall", n=fallen(each)), DIM)
        cells = max(4, min(60, width - head.cell_length - grades - cell_len(wins) - falls.cell_length - 10))
        filled = round(cells * each.party_wins)
        bar = join(text("━" * filled, style), text("┈" * (cells - filled), "$frame"))
        return join(head, grade, bar, wins, falls, gap="  ")

    def show(self) -> None:
        if self.background.take_news():
            self.refill()
        problem = self.ended[0] if self.ended else None
        about = self.words.say(problem) if problem else self.words("difficulty.each", n=FIGHTS)
        self.query_one("#explanation", Lines).show(lambda w: paragraphs(about, w, "$danger" if problem else DIM))

    def status(self) -> Content:
        return text(self.encounter.title, DIM) if self.encounter.title else BLANK

    def hints(self) -> list[Content]:
        other = [self.hint("tab", "other-foe")] if len(self.counts) > 1 else []
        return [self.hint("enter", "take-number"), self.hint("up down", "select"), *other, self.hint("escape", "back")]
