"""The players' view. It only reads the session, and draws only what `play.players.public` lets through."""

import threading
from contextlib import suppress
from pathlib import Path

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content

from tracker.engine.message import Refusal
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.state import NEUTRAL
from tracker.play.players.public import Seen, View, public
from tracker.play.players.started import last_started
from tracker.storage.campaign_folder import latest_file
from tracker.storage.disk.paths import stamp as stamp_of
from tracker.storage.sessions import saved
from tracker.text import players
from tracker.text.state import counters_text
from tracker.ui.content import BLANK, CHOSEN, DIM, KEY, backed, join, name_cell, text, wrap
from tracker.ui.screens.base import BaseScreen
from tracker.ui.state import AppState
from tracker.ui.widgets import figures
from tracker.ui.widgets.fight import log_lines
from tracker.ui.widgets.fight.map import MapPanel, MapView
from tracker.ui.widgets.lines import Lines

_LOOK_EVERY = 0.2


class WatchScreen(BaseScreen):
    topic, guide = "topic.watch", "guide.watch"

    def __init__(self, state: AppState, path: Path | None) -> None:
        """With no path it follows the latest session in which a fight has started."""
        super().__init__(state)
        self.path = path
        self.shown: tuple[AnyRuleset, View] | None = None
        self._stamp: object = None
        self._followed = path
        self._released = threading.Event()
        self.look()
        threading.Thread(target=self._follow, name="watch", daemon=True).start()

    def look(self) -> bool:
        """Whether there is news. An unreadable file leaves the view as it was, since the reason could tell too much."""
        with suppress(Refusal, OSError):
            path = latest_file(self.path) if self.path else last_started(self._followed)
            stamp = path, stamp_of(path)
            if stamp != self._stamp:
                session = saved.load(path)
                self._stamp = stamp  # Only now, so that a read that failed is tried again.
                self._followed = path
                self.shown, self.ruleset = (session.rules, public(session, players.LOG_ENTRIES)), session.rules.name
                return True
        return False

    def _follow(self) -> None:
        while not self._released.wait(_LOOK_EVERY):
            try:
                news = self.look()
            except Exception as fault:
                self.state.report_fault(fault)
                news = True
            if news:
                self.state.wake()

    def release(self) -> None:
        self._released.set()

    def compose_body(self) -> ComposeResult:
        with Horizontal(id="panels"):
            yield Lines(id="seen", classes="panel")
            with Vertical():
                yield MapPanel()
                yield Lines(id="told", classes="panel")

    def heading(self) -> Content:
        if self.shown is None:
            return super().heading()
        title, now, upcoming = players.heading(self.words, self.shown[1])
        return join(text(title, "bold"), text(f" {now} ", CHOSEN), upcoming, gap="  ")

    def hints(self) -> list[Content]:
        return self.command_hints("quit", "language", "menu")

    def show(self) -> None:
        order, log, map = self.query_one("#seen", Lines), self.query_one("#told", Lines), self.query_one(MapPanel)
        order.set_titles(text(self.words("panel.order")))
        log.set_titles(text(self.words("panel.log")))
        if (shown := self.shown) is None:
            map.set_height(0)
            order.show(lambda width: wrap(text(self.words("watch.waiting")), width))
            return
        rules, view = shown
        tokens = MapView(players.map_tokens(view))
        map.set_height(min(tokens.height, self.size.height // 2 + 1))
        map.show_map(self.words, tokens)
        order.show(lambda width: self._order(order, rules, view, width))
        log.show(lambda width: self._log(log, rules, view, width))

    def _order(self, panel: Lines, rules: AnyRuleset, view: View, width: int) -> list[Content]:
        labels = players.map_labels(view)
        names = min(max((cell_len(seen.name) for seen in view.order), default=0), width // 2 - 3)
        rows = [self._row(rules, seen, labels, names, width) for seen in view.order]
        gap = [BLANK] if sum(len(row) + 1 for row in rows) <= panel.size.height else []
        lines: list[Content] = []
        for seen, row in zip(view.order, rows, strict=True):
            if seen.active:
                panel.reveal(len(lines), len(lines) + len(row) + 2)
            lines += [*row, *gap]
        return lines

    def _row(self, rules: AnyRuleset, seen: Seen, labels: dict[str, str], names: int, width: int) -> list[Content]:
        style = DIM if seen.down else KEY if seen.active else figures.side_style(seen.side)
        label = text(f"{labels.get(seen.id, ''):>2}", figures.number_style(seen.side) if seen.at else "")
        name = text(name_cell(seen.name, names), style)
        head = join(text("▸ " if seen.active else "  ", KEY), join(label, " ") if labels else "", name, " ")
        tone = "bold $danger" if seen.down else "$warning" if seen.conditions or seen.hurt else DIM
        neutral = self.words("side.neutral") if seen.side == NEUTRAL else ""
        said = [neutral, players.state_words(self.words, rules, seen)]
        state, indent = text(self.words.join(filter(None, said)), tone), head.cell_length
        if seen.hp:
            hp, most = seen.hp
            numbers = f" {f'{hp}/{most}':>5} {counters_text(self.words, seen.counters):<4}"
            lines = [join(head, figures.hp_bar(hp, most, max(0, width - indent - cell_len(numbers))), numbers)]
            lines += wrap(join(" " * indent, state), width, indent) if state else []
        else:
            lines = wrap(join(head, state), width, indent)
        return [backed(line, width) for line in lines] if seen.active else lines

    def _log(self, panel: Lines, rules: AnyRuleset, view: View, width: int) -> list[Content]:
        lines: list[Content] = []
        for told in players.log_of(self.words, rules, view):
            lines += wrap(log_lines.headline(told.headline), width, 2) if told.headline else []
            lines += log_lines.passing(told, width)
        panel.wanted_top = len(lines)
        return lines
