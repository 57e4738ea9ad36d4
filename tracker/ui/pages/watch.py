"""The players' view. It only reads the session, and draws only what `engine.public` lets through."""

import threading
from contextlib import suppress
from pathlib import Path

from rich.cells import cell_len

from tracker.engine.message import Refusal
from tracker.engine.ruleset import AnyRuleset
from tracker.play.players.public import Seen, View, public
from tracker.play.players.started import last_started
from tracker.storage.disk.paths import stamp as stamp_of
from tracker.storage.sessions import saved
from tracker.text import players
from tracker.text.map import CELL, EMPTY, extent, token, window
from tracker.text.state import counters_text
from tracker.ui import figures
from tracker.ui import lines as layout
from tracker.ui.desk import Desk
from tracker.ui.fight.panels import log
from tracker.ui.keys import Key
from tracker.ui.lines import Line, Span, beside, block, box, fit, inset, name_cell, span, toned, wrap
from tracker.ui.page import Page, Section, offered

_LOOK_EVERY = 0.2


class WatchPage(Page):
    def __init__(self, desk: Desk, path: Path | None) -> None:
        """With no path it follows the latest session in which a fight has started."""
        super().__init__(desk)
        self.path = path
        self.shown: tuple[AnyRuleset, View] | None = None
        self._stamp: object = None
        self._following = path
        self._closed = threading.Event()
        self.look()
        threading.Thread(target=self._follow, name="watch", daemon=True).start()

    def look(self) -> bool:
        """Whether there is news. An unreadable file leaves the view as it was, since the reason could tell too much."""
        with suppress(Refusal, OSError):
            path = self.path or last_started(self._following)
            stamp = path, stamp_of(path)
            if stamp != self._stamp:
                session = saved.load(path)
                self._stamp = stamp  # Only now, so that a read that failed is tried again.
                self._following = path
                self.shown, self.ruleset = (session.rules, public(session, players.LOG_ENTRIES)), session.rules.name
                return True
        return False

    def _follow(self) -> None:
        while not self._closed.wait(_LOOK_EVERY):
            try:
                news = self.look()
            except Exception as fault:
                self.desk.report(fault)
                news = True
            if news:
                self.desk.wake()

    def close(self) -> None:
        self._closed.set()

    def press(self, key: Key) -> bool:
        return False

    def scroll(self, down: bool) -> None:
        """The log always shows its end."""

    def help(self) -> list[Section]:
        return [(self.words("topic.watch"), [self.words("guide.watch")])]

    def draw(self, width: int, height: int) -> list[Line]:
        words = self.words
        footer = self.footer(
            [offered(b) for b in self.desk.own_bindings() if b.name in ("quit", "language", "theme")], width
        )
        room = height - 1 - len(footer)
        if self.shown is None:
            return [
                self.header([span(words("topic.watch"), "bold")], width),
                *block([[span(f" {words('watch.waiting')}")]], width, room),
                *footer,
            ]
        rules, view = self.shown
        title, now, upcoming = players.heading(words, view)
        head = [span(f"{title}  " if title else "", "bold"), span(f" {now} ", "accent badge"), span(f"  {upcoming}")]
        left = width * 9 // 20
        upper = self._map(view, width - left, room // 2 + 2)
        right = [*upper, *self._log(rules, view, width - left, room - len(upper))]
        return [self.header(head, width), *beside(self._order(view, left, room), right), *footer]

    def _order(self, view: View, width: int, height: int) -> list[Line]:
        labels = players.map_labels(view)
        names = min(max((cell_len(seen.name) for seen in view.order), default=0), width // 2 - 4)
        rows = [self._row(seen, labels, names, width - 2) for seen in view.order]
        spaced = sum(len(row) + 1 for row in rows) <= height - 2
        lines = [line for row in rows for line in [*row, *[[]] * spaced]]
        active = next((sum(map(len, rows[:i])) for i, seen in enumerate(view.order) if seen.active), 0)
        shown = layout.window(len(lines), active, height - 2)
        return box(
            [span(self.words("panel.order"), "bold")],
            lines[shown.start :],
            width,
            height,
            foot=layout.beyond(shown, len(lines)),
        )

    def _row(self, seen: Seen, labels: dict[str, str], names: int, width: int) -> list[Line]:
        tone = "dim" if seen.down else "accent bold" if seen.active else figures.side_tone(seen.side)
        label = (
            [Span(f"{labels.get(seen.id, ''):>2}", figures.number_tone(seen.side) if seen.at else ""), Span(" ")]
            if labels
            else []
        )
        head = [Span("▸ " if seen.active else "  ", "key"), *label, Span(name_cell(seen.name, names), tone), Span(" ")]
        state = span(
            players.state_words(self.words, seen),
            "danger bold" if seen.down else "warning" if seen.conditions or seen.hurt else "dim",
        )
        indent = layout.width_of(head)
        if seen.hp:
            hp, most = seen.hp
            figures_text = f" {f'{hp}/{most}':>5}" + f" {counters_text(self.words, seen.counters):<4}"
            lines = [
                [*head, *figures.hp_bar(hp, most, max(0, width - indent - len(figures_text) - 1)), Span(figures_text)]
            ]
            lines += wrap([Span(" " * indent), state], width, indent) if state.text else []
        else:
            lines = wrap([*head, state], width, indent)
        return [toned(fit(line, width), "selected" if seen.active else "") for line in lines]

    def _map(self, view: View, width: int, most: int) -> list[Line]:
        standing = {seen.at: seen for seen in sorted(view.order, key=lambda seen: not seen.down) if seen.at}
        if not standing:
            return []
        labels, height = players.map_labels(view), min(most, extent(standing)[1] + 4)
        focus = next((at for at, seen in standing.items() if seen.active), next(iter(standing)))
        xs, ys = window(standing, focus, (width - 2) // CELL, height - 2)

        def square(seen: Seen | None) -> Span:
            if seen is None:
                return Span(EMPTY, "border")
            tone = "dim" if seen.down else "accent badge" if seen.active else figures.number_tone(seen.side)
            return Span(token(labels[seen.id], seen.facing, seen.down), tone)

        return box(
            [span(self.words("panel.map"), "bold")],
            [[square(standing.get((x, y))) for x in xs] for y in ys],
            width,
            height,
        )

    def _log(self, rules: AnyRuleset, view: View, width: int, height: int) -> list[Line]:
        lines: list[Line] = []
        for told in players.log_of(self.words, rules, view):
            lines += [*(wrap(log.headline(told), width - 4, 2) if told.headline else []), *log.passing(told, width - 4)]
        return box([span(self.words("panel.log"), "bold")], inset(lines[-max(1, height - 2) :]), width, height)
