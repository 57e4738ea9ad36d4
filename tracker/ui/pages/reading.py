"""Pages that are only read: the help, and a list of problems."""

from collections.abc import Callable, Sequence

from rich.cells import cell_len

from tracker.engine.message import Message
from tracker.ui.desk import Desk
from tracker.ui.keys import Key, key_label
from tracker.ui.lines import Line, Span, beside, beyond, block, box, cell, flow, inset, paragraphs, span, wrap
from tracker.ui.page import Page, Section

_WIDEST_TEXT = 100


class ReadingPage(Page):
    def __init__(self, desk: Desk, title: str, lines: Callable[[int], list[Line]], ruleset: str | None) -> None:
        """`title` is a catalogue key, and `lines` gives the text for a width."""
        super().__init__(desk)
        self.title, self.lines, self.ruleset = title, lines, ruleset
        self.top, self.room, self.last_top = 0, 10, 10**6

    def press(self, key: Key) -> bool:
        steps = {"up": -1, "down": 1, "pageup": -self.room, "pagedown": self.room, "space": self.room}
        steps |= {"home": -self.top, "end": self.last_top}
        if key.name in steps:
            self.top = max(0, min(self.last_top, self.top + steps[key.name]))
        elif key.name in ("escape", "backspace", "enter", "q", *self.desk.keymap.keys("help")):
            self.desk.close(self)
        else:
            return False
        return True

    def draw(self, width: int, height: int) -> list[Line]:
        footer = self.footer(
            [self.hint("escape", "close"), self.hint("up down", "scroll"), self.hint("space", "page")], width
        )
        lines = self.lines(width - 4)
        self.room = max(1, height - len(footer) - 2)
        self.last_top = max(0, len(lines) - self.room)
        self.top = min(self.top, self.last_top)
        shown = range(self.top, min(len(lines), self.top + self.room))
        title = [span(self.words(self.title), "accent bold")]
        return [
            *box(
                title,
                inset(lines[self.top :][: self.room]),
                width,
                height - len(footer),
                foot=beyond(shown, len(lines)),
            ),
            *footer,
        ]


def problems_page(desk: Desk, title: str, problems: Sequence[Message], ruleset: str | None) -> ReadingPage:
    def lines(width: int) -> list[Line]:
        words = desk.words.of(ruleset)
        return [
            line
            for problem in problems[:500]
            for line in wrap([Span("• ", "warning"), span(words.say(problem))], width, 2)
        ]

    return ReadingPage(desk, title, lines, ruleset)


def tell_left_out(desk: Desk, warnings: Sequence[Message], ruleset: str | None) -> None:
    """How a file was read, and what was not carried over. One or two things need no page of their own."""
    if len(warnings) > 2 or sum(len(desk.words.of(ruleset).say(warning)) for warning in warnings) > 140:
        desk.open(problems_page(desk, "import.title", warnings, ruleset))
    else:
        desk.warn(*warnings)


def _section(section: Section, width: int) -> list[Line]:
    title, parts = section
    lines = [[span(title, "accent bold")]]
    for part in parts:
        if isinstance(part, str):
            lines += paragraphs(part, width)
        else:
            lines += wrap([span(f"{part[0]} ", "key"), span(part[1], "dim")], width, 2)
    return [*lines, []]


def _in_columns(sections: list[Section], width: int) -> list[Line]:
    """On a wide screen the sections run down two columns, each of a width that is easy to read."""
    if width < 1.5 * _WIDEST_TEXT:
        return [line for section in sections for line in _section(section, width)]
    half, lines = width // 2, list[Line]()
    for index in range(0, len(sections), 2):
        pair = [_section(section, half - 3) for section in sections[index : index + 2]]
        lines += beside(*(block(each, half, max(map(len, pair))) for each in pair))
    return lines


def help_page(desk: Desk) -> ReadingPage:
    """For the page that is showing: what it is, the keys in force, and the rules."""
    page = desk.page

    def lines(width: int) -> list[Line]:
        sections = page.help()
        keys = [
            (" ".join(map(key_label, b.keys)), b.label)
            for b in [*page.bindings(), *desk.own_bindings()]
            if b.keys and b.usable
        ]
        keys_wide = min(7, max(cell_len(key) for key, _ in keys))
        column = min(width, max(keys_wide + 1 + cell_len(label) for _, label in keys))
        columns = max(1, (width + 2) // (column + 2))
        pieces = []
        for key, label in keys:
            key = f"{key:>{keys_wide}} "
            pieces.append(
                [Span(key, "key"), Span(cell(label, max(cell_len(label), (width + 2) // columns - 2 - len(key))))]
            )
        first = [line for section in sections[:1] for line in _section(section, min(width, 2 * _WIDEST_TEXT))]
        return [
            *first,
            [span(page.words("panel.keys"), "accent bold")],
            *flow(pieces, width),
            [],
            *_in_columns(sections[1:], width),
        ]

    return ReadingPage(desk, "command.help", lines, page.ruleset)
