"""Will this kill my party? The fight is played out on another thread, and the figures fill in as it goes."""

import threading
from contextlib import closing
from copy import deepcopy

from tracker.forecast.fights import Tally
from tracker.forecast.simulation import need_two_sides, simulate
from tracker.history.session import Session
from tracker.text import forecasts
from tracker.ui.desk import Desk
from tracker.ui.keys import Key
from tracker.ui.lines import Line, Span, beside, beyond, block, box, inset, span
from tracker.ui.page import Page, Section

FIGHTS, MOST_FIGHTS = 1000, 100_000


def _charted(lines: list[str]) -> list[Line]:
    """Text whose bars are set in a colour of their own."""
    bare = (line.rstrip("█▉▊▋▌▍▎▏") for line in lines)
    return inset([span(text), Span(line[len(text) :], "party")] for text, line in zip(bare, lines, strict=True))


class SimulationPage(Page):
    def __init__(self, desk: Desk, session: Session) -> None:
        super().__init__(desk)
        need_two_sides(session.fight)
        self.rules, self.ruleset, self.fight, self.seed = session.rules, session.rules.name, session.fight, session.seed
        self.top = 0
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
                    self.desk.wake()
        except Exception as fault:
            cancelled.set()
            self.desk.report(fault)
            self.desk.wake()

    @property
    def running(self) -> bool:
        return self.tally.fights < self.wanted and not self.cancelled.is_set()

    def press(self, key: Key) -> bool:
        if key.name in ("escape", "backspace", "enter"):
            self.desk.close(self)
        elif key.name == "space":
            self.cancelled.set()
        elif key.name == "+" and not self.running and self.wanted < MOST_FIGHTS:
            self._start(self.wanted * 10)
        elif key.name in ("up", "down"):
            self.top = max(0, min(len(self.fight.combatants) - 1, self.top + (1 if key.name == "down" else -1)))
        else:
            return False
        return True

    def close(self) -> None:
        self.cancelled.set()

    def help(self) -> list[Section]:
        return [(self.words("command.simulate"), [self.words("guide.simulation")])]

    def draw(self, width: int, height: int) -> list[Line]:
        words, tally = self.words, self.tally
        more = [self.hint("+", "more-fights")] * (self.wanted < MOST_FIGHTS)
        footer = self.footer(
            [self.hint("escape", "back"), *([self.hint("space", "stop")] if self.running else more)], width
        )
        done = round(20 * tally.fights / self.wanted)
        progress = [Span("━" * done, "good"), Span("┈" * (20 - done), "border"), Span(f" {tally.fights}/{self.wanted}")]
        header, room = self.header([span(words("command.simulate"), "bold")], width, progress), height - 1 - len(footer)
        if not tally.fights:
            return [header, *block([], width, room), *footer]

        outcome = _charted(forecasts.outcome_lines(words, self.fight, tally, max(4, width - 56)))
        upper = box(
            [span(words("sim.heading", n=tally.fights), "bold")],
            outcome,
            width,
            len(outcome) + 2,
            foot=words("sim.margin"),
        )
        room, left = room - len(upper), width * 2 // 5
        heading, *rounds = forecasts.rounds_lines(words, tally, max(1, room - 2), max(2, left - 18))
        names, *rows = forecasts.combatant_lines(words, self.fight, tally, max(4, width - left - 44))
        shown = range(top := max(0, min(self.top, len(rows) - room + 3)), min(len(rows), top + room - 3))
        table = [[span(f" {names}", "dim")], *_charted(rows[shown.start : shown.stop])]
        lower = beside(
            box([span(heading, "bold")], _charted(rounds), left, room),
            box([span(words("sim.each"), "bold")], table, width - left, room, foot=beyond(shown, len(rows))),
        )
        return [header, *upper, *lower, *footer]
