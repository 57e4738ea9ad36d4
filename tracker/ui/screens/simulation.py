"""Will this kill my party? The fight is played out on another thread, and the figures fill in as it goes."""

import threading
from contextlib import closing
from copy import deepcopy
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content

from tracker.engine.state import Phase
from tracker.forecast.fights import Tally
from tracker.forecast.simulation import need_two_sides, simulate
from tracker.history.session import Session
from tracker.text import forecasts
from tracker.ui.content import DIM, join, paragraphs, text
from tracker.ui.keys import Key, KeyCommand
from tracker.ui.screens.base import BaseScreen
from tracker.ui.screens.how_many import how_many_in
from tracker.ui.session.game import Game
from tracker.ui.state import AppState
from tracker.ui.widgets.lines import Lines

FIGHTS, MOST_FIGHTS = 1000, 100_000
_BLOCKS = "█▉▊▋▌▍▎▏"
_AS_LINE = str.maketrans(_BLOCKS, "━━━╸╸╸╸╸")


def _charted(lines: list[str]) -> list[Content]:
    """Text whose bars are drawn as lines, like those of HP. Blocks would run together from row to row."""
    bars = (line[len(line.rstrip(_BLOCKS)) :] for line in lines)
    pairs = zip(lines, bars, strict=True)
    return [join(line.removesuffix(bar), text(bar.translate(_AS_LINE), "$party")) for line, bar in pairs]


class SimulationScreen(BaseScreen):
    topic, guide = "command.simulate", "guide.simulation"

    def __init__(self, state: AppState, session: Session, game: Game | None = None) -> None:
        """With the `game`, and outside a fight, the number of a foe can be changed from here."""
        super().__init__(state)
        self._game = game if session.fight.party and session.fight.phase is not Phase.FIGHT else None
        need_two_sides(session.fight)
        self.rules, self.ruleset, self.fight, self.seed = session.rules, session.rules.name, session.fight, session.seed
        self._start(FIGHTS)

    def _start(self, fights: int) -> None:
        self.wanted, self.tally = fights, Tally()
        self.cancelled = threading.Event()
        self.thread = threading.Thread(target=self._work, args=(fights, self.cancelled), name="simulation")
        self.thread.start()

    def _work(self, fights: int, cancelled: threading.Event) -> None:
        try:
            with closing(simulate(self.rules, self.fight, fights, self.seed)) as tallies:
                for tally in tallies:
                    if cancelled.is_set():
                        break
                    self.tally = deepcopy(tally)
                    self.state.wake()
        except Exception as fault:
            cancelled.set()
            self.state.report_fault(fault)
            self.state.wake()

    @property
    def running(self) -> bool:
        return self.tally.fights < self.wanted and not self.cancelled.is_set()

    def press(self, key: Key) -> bool:
        if key.name in ("escape", "backspace", "enter"):
            self.close()
        elif key.name == "space":
            self.cancelled.set()
        elif key.name == "+" and not self.running and self.wanted < MOST_FIGHTS:
            self._start(self.wanted * 10)
        elif key.name in ("up", "down"):
            self.query_one("#each", Lines).scroll_relative(y=1 if key.name == "down" else -1, animate=False)
        else:
            return False
        return True

    def commands(self) -> list[KeyCommand]:
        return [self.state.bind("campaign-how-many", partial(self._how_many, self._game))] if self._game else []

    def _how_many(self, game: Game) -> None:
        screen = how_many_in(game)
        self.close()
        self.state.open(screen)

    def release(self) -> None:
        self.cancelled.set()

    def compose_body(self) -> ComposeResult:
        yield Lines(id="outcome", classes="panel")
        with Horizontal():
            yield Lines(id="rounds", classes="panel")
            yield Lines(id="each", classes="panel")
        yield Lines(id="left-out")

    def show(self) -> None:
        words, fight, tally = self.words, self.fight, self.tally
        if not tally.fights:
            return
        outcome, rounds, each = self.query(".panel").results(Lines)
        outcome.set_titles(text(words("sim.heading", n=tally.fights)), text(words("sim.margin")))
        outcome.show(lambda width: _charted(forecasts.outcome_lines(words, fight, tally, max(4, width - 52))))
        rounds.set_titles(text(forecasts.rounds_lines(words, tally)[0]))
        rounds.show(
            lambda width: _charted(forecasts.rounds_lines(words, tally, rounds.size.height, max(2, width - 14))[1:])
        )
        each.set_titles(text(words("sim.each")))
        each.show(self._combatants)
        left_out = "\n".join(forecasts.left_out_lines(words, self.rules, fight))
        self.query_one("#left-out", Lines).show(lambda width: paragraphs(left_out, width, DIM))

    def _combatants(self, width: int) -> list[Content]:
        header, *rows = forecasts.combatant_lines(self.words, self.fight, self.tally, max(4, width - 40))
        return [text(header, DIM), *_charted(rows)]

    def status(self) -> Content:
        done = round(20 * self.tally.fights / self.wanted)
        return join(text("━" * done, "$good"), text("┈" * (20 - done), "$frame"), f" {self.tally.fights}/{self.wanted}")

    def hints(self) -> list[Content]:
        more = [self.hint("+", "more-fights")] if self.wanted < MOST_FIGHTS else []
        how_many = self.command_hints("campaign-how-many") if self._game else []
        return [self.hint("escape", "back"), *how_many, *([self.hint("space", "stop")] if self.running else more)]
