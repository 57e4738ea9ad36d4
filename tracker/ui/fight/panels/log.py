"""The log. Only the entries in view are ever worded, so its cost does not grow with the history."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from tracker.engine.events import Entry
from tracker.text.log import LogLine, tell
from tracker.ui.fight.game import Game
from tracker.ui.lines import Line, Span, box, fit, flow, inset, paragraphs, span, toned, width_of, wrap

if TYPE_CHECKING:
    from tracker.ui.fight.modes.log_browser import LogBrowser
    from tracker.ui.fight.page import FightPage

_TONES = {
    "name": "bold",
    "strong": "bold",
    "hit": "good badge",
    "critical": "accent badge",
    "fall": "danger badge",
    "miss": "dim bold",
}
_REMEMBERED = 400
_DETAILED = 12
"""In fewer rows than this, only the newest entry shows its dice."""


def headline(told: LogLine) -> Line:
    """A badge has a margin of its own, and needs no comma after it."""
    line: Line = []
    for text, tone in told.headline:
        after_badge = bool(line) and "badge" in line[-1].tone
        tone = _TONES.get(tone, tone)
        line.append(
            span(f" {text} " if "badge" in tone else " " if after_badge and text.strip() in ",、" else text, tone)
        )
    return line


def passing(told: LogLine, width: int) -> list[Line]:
    """What followed as the turn moved on. Whose turn it is, the header says."""
    lines: list[Line] = []
    for kind, text in told.then:
        if kind == "round":
            label = span(f" {text} ", "dim")
            lines.append([Span("──", "border"), label, Span("─" * (width - 3 - width_of([label])), "border")])
        elif kind not in ("turn", "skipped"):
            lines += wrap([span(text, "accent bold")], width)
    return lines


class _Drawn(NamedTuple):
    entry: Entry
    look: object
    headline: list[Line]
    details: list[Line]
    after: list[Line]


class LogPanel:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._known: dict[int, _Drawn] = {}

    def _drawn(self, number: int, width: int) -> _Drawn:
        entry, look = self._game.session.history[number - 1], (width, self._game.words.language)
        known = self._known.get(number)
        if known is None or known.entry is not entry or known.look != look:
            if len(self._known) > _REMEMBERED:
                self._known.clear()
            told = tell(self._game.words, self._game.rules, entry)
            head = wrap(headline(told), width, 1) if told.headline else []
            details = inset(flow(([span(detail, "dim")] for detail in told.details), width - 1, " · "))
            known = self._known[number] = _Drawn(entry, look, head, details, passing(told, width))
        return known

    def draw(self, page: "FightPage", width: int, height: int) -> list[Line]:
        history, words, browser = self._game.session.history, page.words, page.mode.reading_log
        title, room = [span(words("panel.log"), "bold")], height - 2
        if not history:
            notes = self._game.session.notes
            text = (
                paragraphs(notes, width - 4, "accent")
                if notes
                else paragraphs(words("panel.log-empty"), width - 4, "dim")
            )
            return box(title, inset(text), width, height)
        if browser is None:
            return box(title, self._latest(page, width, room), width, height)
        foot = f"{browser.index + 1 if browser.numbers else 0}/{len(browser.numbers)}"
        return box(title, self._around(page, browser, width, room), width, height, foot=foot, lit=True)

    def _latest(self, page: "FightPage", width: int, room: int) -> list[Line]:
        """The newest entry is marked. If it is too tall it loses its end, and not its outcome."""
        lines: list[Line] = []
        newest, detailed, superseded = True, room >= _DETAILED, set[int]()
        for number in range(len(self._game.session.history), 0, -1):
            entry = self._game.session.history[number - 1]
            struck = number in superseded or entry.amends in superseded
            superseded |= {entry.amends, entry.reverses} - {0}
            own, after = self._entry(page, number, width, "▎" if newest else " ", struck, newest or detailed)
            outcome = len(self._drawn(number, self._text_width(width)).headline)
            if newest:
                lines = (after + lines)[: max(0, room - outcome)] if own else (after + lines)[-room:]
                lines = own[: room - len(lines)] + lines
            else:
                detailed = detailed and len(own + after + lines) <= room
                if len(more := (own if detailed else own[:outcome]) + after + lines) > room:
                    break
                lines = more
            newest = newest and not own
            if len(lines) >= room:
                break
        return lines

    def height_wanted(self, width: int) -> int:
        """Enough for the newest entry with all its dice."""
        numbers = range(len(self._game.session.history), 0, -1)[:_REMEMBERED]
        drawn = (self._drawn(number, self._text_width(width)) for number in numbers)
        return 2 + next((len(each.headline + each.details) for each in drawn if each.headline), 0)

    def _text_width(self, width: int) -> int:
        return width - 4 - len(str(len(self._game.session.history)))

    def _around(self, page: "FightPage", browser: "LogBrowser", width: int, room: int) -> list[Line]:
        """The chosen entry, with a few later ones under it and earlier ones above."""

        def lines_of(index: int) -> list[Line]:
            number, chosen = browser.numbers[index], index == browser.index
            own, after = self._entry(page, number, width, "▸" if chosen else " ", number in browser.superseded, True)
            return [toned(line, "selected") for line in own] + after if chosen else own + after

        if not browser.numbers:
            return []
        lines, later = lines_of(browser.index)[:room], list[Line]()
        earlier: list[Line] = []
        for index in range(browser.index - 1, max(-1, browser.index - room - 1), -1):
            earlier = lines_of(index) + earlier if len(earlier) < room else earlier
        for index in range(browser.index + 1, min(len(browser.numbers), browser.index + room)):
            later += lines_of(index) if len(later) < room else []
        spare = room - len(lines)
        later = later[: max(spare // 3, spare - len(earlier))]
        return earlier[len(earlier) - min(len(earlier), spare - len(later)) :] + lines + later

    def _entry(
        self, page: "FightPage", number: int, width: int, mark: str, struck: bool, detailed: bool
    ) -> tuple[list[Line], list[Line]]:
        """An entry's own lines, and those that follow it. One that was amended or reversed is struck out."""
        gutter = len(str(len(self._game.session.history)))
        drawn = self._drawn(number, self._text_width(width))
        own = []
        for index, line in enumerate(drawn.headline + drawn.details * (detailed and not struck)):
            if struck:
                line = [Span(each.text, "dim struck" if each.text.strip() else "") for each in line]
            margin = [
                Span(" " if index and mark == "▸" else mark, "key"),
                Span(f"{'' if index else number:>{gutter}} ", "dim"),
            ]
            own.append(toned(fit([*margin, *line], width - 2), "", partial(page.mode.click_entry, number)))
        return own, [[Span(" " * (gutter + 2)), *line] for line in drawn.after]
