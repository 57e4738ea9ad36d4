"""The map: numbers, sides and facing, and the squares that a move can reach."""

from functools import partial
from typing import TYPE_CHECKING

from tracker.engine.squares import Square, square_text
from tracker.text.map import CELL, EMPTY, extent, token, window
from tracker.ui import figures
from tracker.ui.lines import Line, Span, box, span

if TYPE_CHECKING:
    from tracker.ui.fight.page import FightPage

_REACHABLE, _DROPPED = " + ", " / "


def _squares(page: "FightPage") -> list[Square]:
    placed = [combatant.at for combatant in page.game.fight.combatants.values() if combatant.at]
    return placed or [*filter(None, [page.mode.map_cursor])]


def height_wanted(page: "FightPage", margin: int = 1) -> int:
    """0 where nobody has a square."""
    return max(7, extent(squares)[1] + 2 * margin) + 2 if (squares := _squares(page)) else 0


def draw(page: "FightPage", width: int, height: int) -> list[Line]:
    fight, mode, squares = page.game.fight, page.mode, _squares(page)
    cursor, pointed = mode.map_cursor, mode.pointing_at or page.selected
    standing = {c.at: c for c in sorted(fight.combatants.values(), key=lambda c: not c.incapacitated) if c.at}
    dropped = {each.at for each in fight.ground}
    focused = (fight.combatants[id].at for id in (pointed, fight.active) if id)
    xs, ys = window(squares, next(filter(None, [cursor, *focused, *squares])), (width - 2) // CELL, height - 2)

    def square(at: Square) -> Span:
        click = partial(mode.click_square, at)
        if c := standing.get(at):
            text = token(str(c.number), c.facing, c.incapacitated)
            tone = "dim" if c.incapacitated else "accent badge" if c.id == fight.active else figures.number_tone(c.side)
            if at == cursor or (c.id == pointed and not cursor):
                text, tone = text.replace(" ", "›", 1), f"selected {tone} underline"
            return Span(text, tone, click)
        if at == cursor:
            return Span("[ ]" if mode.can_reach(at) else "[x]", "selected key", click)
        if cursor and mode.shows_reach and mode.can_reach(at):
            return Span(_REACHABLE, "bar good", click)
        return Span(_DROPPED, "warning", click) if at in dropped else Span(EMPTY, "border", click)

    outside = sum(x not in xs or y not in ys for x, y in standing)
    foot = square_text(cursor) if cursor else page.words("panel.off-map", n=outside) if outside else ""
    lines = [[square((x, y)) for x in xs] for y in ys]
    return box([span(page.words("panel.map"), "bold")], lines, width, height, foot=foot, lit=bool(cursor))
