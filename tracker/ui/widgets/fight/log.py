"""The log. It holds the lines of a few screenfuls, and takes in more as it is scrolled to either end of them."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace
from rich.segment import Segment
from textual import events
from textual.content import Content
from textual.selection import Selection
from textual.strip import Strip

from tracker.engine.events import Entry
from tracker.engine.ruleset import AnyRuleset
from tracker.text.log import summary, tell, with_outcome_only
from tracker.text.wording import Words
from tracker.ui.content import DIM, KEY, backed, join, link, paragraphs, text
from tracker.ui.session.log_index import LogIndex
from tracker.ui.widgets.fight import log_lines
from tracker.ui.widgets.lines import Lines

_REMEMBERED = 200
_MARGIN = 6
"""How many lines are kept ready beyond those in view."""
_TALLEST_HEADLINE = 8
_NEWEST, _CHOSEN = "▎", "▸"


class LogView(NamedTuple):
    words: Words
    rules: AnyRuleset
    entries: LogIndex
    selected: int | None = None
    """A place in `entries`, while the GM is reading the log."""
    notes: str = ""
    """What to show before anything has happened."""


class LogPanel(Lines):
    ALLOW_SELECT = True
    view: LogView | None = None

    def __init__(self) -> None:
        super().__init__(classes="panel")
        self._known: dict[tuple[object, ...], tuple[Entry, list[Content], list[Content]]] = {}
        self._earlier = self._later = 0
        """How many more lines the wheel has asked for, before and after the opened entry."""
        self._opened_at = 0
        self._following = True

    def show_log(self, view: LogView) -> None:
        if not self.view or (self.view.entries, self.view.selected) != (view.entries, view.selected):
            self._earlier, self._later, self._following = 0, 0, True
            if self.text_selection:
                self.screen.clear_selection()
        self.view = view
        self.set_titles(text(view.words("panel.log")))
        self.redraw()

    def draw(self, width: int) -> Sequence[Content]:
        if (view := self.view) is None:
            return []
        if not view.entries.history:
            return paragraphs(view.notes or view.words("panel.log-empty"), width, "$accent" if view.notes else DIM)
        room, place = self.size.height, view.selected or 0
        later: list[Content] = []
        if view.selected is None:
            # The newest outcome is opened, and ends of turns may have come since.
            while self._listed(place) and not self._entry(place, width, _NEWEST)[0]:
                later, place = self._entry(place, width)[1] + later, place + 1
        else:
            for newer in range(place - 1, -1, -1):
                later += [line for part in self._entry(newer, width) for line in part]
                if len(later) > room + _MARGIN + self._later:
                    break
        mark = _NEWEST if view.selected is None else _CHOSEN
        own, after = self._entry(place, width, mark) if self._listed(place) else ([], [])
        if view.selected is None and self._following and len(after) + len(later) > 1:
            # More than a round's heading has followed, such as a reminder, and the last dice give way to it.
            own = own[: max(2, room - len(after) - len(later))]
        earlier: list[Content] = []
        while len(earlier) < room + _MARGIN + self._earlier and self._listed(place := place + 1):
            earlier[:0] = [line for part in self._entry(place, width) for line in part]
        lines = [*earlier, *own, *after, *later]
        # If the opened entry is too tall, it loses its last dice and not its outcome.
        bottom = len(lines) if view.selected is None else min(len(lines), len(earlier) + len(own) + room // 3)
        top = min(len(earlier), bottom - room) if self._following else self.top + len(earlier) - self._opened_at
        self._opened_at, self.wanted_top = len(earlier), top
        return lines

    def _listed(self, place: int) -> bool:
        assert self.view
        self.view.entries.ask_for(place + 1)
        return place < len(self.view.entries.numbers)

    def _entry(self, place: int, width: int, mark: str = " ") -> tuple[list[Content], list[Content]]:
        """An entry's own lines, and those that follow it. With a mark it is opened."""
        assert self.view
        words, rules, entries, *_ = self.view
        number, digits = entries.numbers[place], len(str(len(entries.history)))
        entry, struck = entries.history[number - 1], number in entries.struck
        height = max(2, min(self.size.height, _TALLEST_HEADLINE)) if mark != " " else 1
        key = number, width, height, digits, mark, struck, words.language
        if key not in self._known or self._known[key][0] is not entry:
            if len(self._known) > _REMEMBERED:
                self._known.clear()
            told = with_outcome_only(words, tell(words, rules, entry))
            if told.details and not told.headline:  # The end of a turn is listed only if it rolled something.
                told = replace(told, headline=[(summary(words, rules, entry), "")])
            room, action = width - digits - 2, rules.actions.get(entry.verb)
            blow = bool(action and action.damaging)
            if not told.headline:
                lines = []
            elif mark == " ":
                lines = [log_lines.one_line(words, told, room, blow=blow)]
            else:
                lines = log_lines.opened(words, told, room, height, blow=blow, every_die=mark == _CHOSEN)
            own = []
            for index, line in enumerate(lines):
                margin = text(" " if index and mark == _CHOSEN else mark, KEY)
                label = text(f"{'' if index else number:>{digits}} ", DIM)
                line = join(margin, label, text(line.plain, f"strike {DIM}") if struck else line)
                own.append(link(backed(line, width) if mark == _CHOSEN else line, "entry", number))
            after = [join(" " * (digits + 2), line) for line in log_lines.passing(told, room)]
            self._known[key] = entry, own, after
        return self._known[key][1:]

    # Scrolling

    def scrolled(self) -> None:
        super().scrolled()
        self._following = False
        if self.top < _MARGIN:
            self._earlier += self.size.height
        if self.view and self.view.selected and self.top > self.max_scroll_y - _MARGIN:
            self._later += self.size.height
        self.redraw()

    # Selecting text

    def on_mouse_down(self, _: events.MouseDown) -> None:
        self._following = False

    def render_line(self, y: int) -> Strip:
        """Textual asks for this to learn which character is under the pointer."""
        return Strip([Segment(super().line_at(y).plain, self.rich_style)]).apply_offsets(0, y + self.top)

    def line_at(self, y: int) -> Content:
        line, selection = super().line_at(y), self.text_selection
        if selection and (span := selection.get_span(y + self.top)):
            start, end = span[0], len(line) if span[1] == -1 else min(span[1], len(line))
            return line.stylize("not reverse $background on $accent", start, end) if start < end else line
        return line

    def get_selection(self, selection: Selection) -> tuple[str, str]:
        spans = ((line.plain, selection.get_span(y)) for y, line in enumerate(self.lines))
        parts = [plain[span[0] : None if span[1] == -1 else span[1]] for plain, span in spans if span]
        return "\n".join(part.lstrip(_NEWEST + _CHOSEN).rstrip() for part in parts), "\n"
