"""The situation, in lines that fit a panel."""

from collections.abc import Iterator

from rich.cells import cell_len
from textual.content import Content

from tracker.play.campaigns.situation import Situation
from tracker.text.log import summary
from tracker.text.situation import member_row, sections
from tracker.text.wording import Words
from tracker.ui.content import DIM, flow, join, name_cell, text, wrap
from tracker.ui.widgets import figures


def party_lines(words: Words, situation: Situation, width: int) -> Iterator[Content]:
    """A line each, if it fits: those who are here, and then those who are away."""
    everyone = [*situation.party, *situation.away]
    names = min(14, max((cell_len(c.name) for c in everyone), default=0))
    for c in everyone:
        name, hp, stock, conditions = member_row(words, situation.rules, situation.fight, c)
        if c is next(iter(situation.away), None):
            yield text(words("situation.away"), f"bold {DIM}")
        bar = [figures.hp_bar(c.hp_now, c.hp, 10)] if width > 60 else []
        head = join(text(name_cell(name, names), figures.side_style(c.side)), *bar, hp.rjust(5), gap=" ")
        yield from flow([head, text(conditions, "$warning"), text(stock)], width, indent=2)


def story_lines(words: Words, situation: Situation, width: int) -> Iterator[Content]:
    """The last turns or the last fight, the GM's last notes, and any evening that could not be looked into."""
    told = [summary(words, situation.rules, entry) for entry in situation.last_turns]
    last_turns = [(words("situation.last-turns"), told)] if told else []
    for title, lines in (*last_turns, *sections(words, situation, members=False)):
        yield text(title, f"bold {DIM}")
        yield from (line for each in lines for line in wrap(text(each), width, 2))
