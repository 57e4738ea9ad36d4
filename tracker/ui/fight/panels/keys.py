"""The GM's keys, where there is room to spare for them."""

from typing import TYPE_CHECKING

from tracker.engine.actions import Cost
from tracker.ui.keys import Binding
from tracker.ui.lines import Line, Span, box, cell, span, toned, width_of

if TYPE_CHECKING:
    from tracker.ui.fight.page import FightPage

_FIRST = ("damage", "heal", "undo", "amend", "play-turn", "mark", "add", "edit", "log", "finish", "command")
_LEAST_LABEL = 14
_NEXT = ("hide", "simulate", "overrule", "dice")


def gm_bindings(page: "FightPage") -> list[Binding]:
    """Those that are of use just now, the commonest first."""
    fight = page.game.fight
    idle = {o.binding.name for o in page.offers if o.action.cost is not Cost.GM or not o.fits(fight)}
    idle |= {"start", "surprise", *([] if fight.active else ["play-turn", "overrule"])}
    idle |= set() if page.game.session.history else {"undo", "redo", "amend", "log", "search"}
    found = [b for b in page.standing_bindings() if b.keys and b.name not in idle]
    order = {name: place for place, name in enumerate((*_FIRST, *_NEXT))}
    return sorted(found, key=lambda binding: order.get(binding.name, len(order)))


def draw(page: "FightPage", width: int, height: int) -> list[Line]:
    """The commonest are in the action bar, so here they come last. Keys of one letter make narrow columns."""
    bindings = sorted(
        [*gm_bindings(page), *page.desk.own_bindings()], key=lambda b: (b.name in _FIRST, len(b.shown_key) > 1)
    )
    rows = max(1, height - 2)
    lines: list[Line] = [[] for _ in range(rows)]
    for start in range(0, len(bindings), rows):
        column = bindings[start : start + rows]
        keys = max(len(binding.shown_key) for binding in column)
        labels = max(width_of([span(binding.label)]) for binding in column)
        room = width - 2 - width_of(lines[0]) - keys - 2
        if room < min(labels, _LEAST_LABEL):
            break
        for line, b in zip(lines, column, strict=False):
            parts = [Span(f" {b.shown_key:>{keys}} ", "key"), Span(cell(b.label, min(labels + 1, room)), "dim")]
            line += toned(parts, "", b.run)
    return box([span(page.words("panel.keys"), "bold")], lines, width, height)
