"""The order: a row for each combatant, with its conditions under it."""

from functools import partial
from typing import TYPE_CHECKING

from rich.cells import cell_len

from tracker.engine.state import AnyCombatant
from tracker.text.words import number as figure
from tracker.ui.fight.panels import figures
from tracker.ui.lines import Line, Span, beyond, box, cell, fit, flow, name_cell, span, toned

if TYPE_CHECKING:
    from tracker.ui.fight.page import FightPage

_INDENT = 5
_ROOMY = 42
"""From this width a row also has the figure that orders it, and, if the height allows, the weapon in hand."""


def _under(page: "FightPage", combatant: AnyCombatant, width: int, roomy: bool) -> list[Line]:
    game, words, room = page.game, page.words, width - 2 - _INDENT
    found = figures.conditions(words, game.rules, game.fight, combatant)
    lines = flow(found, room, " · ")
    if len(lines) > 2:
        shown = next(n for n in range(len(found), -1, -1) if len(flow([*found[:n], [Span("+99")]], room, " · ")) <= 2)
        lines = flow([*found[:shown], [Span(f"+{len(found) - shown}", "warning")]], room, " · ")
    if roomy and not combatant.incapacitated:
        weapon = words.say(game.rules.weapon_summary(combatant, combatant.weapon))
        lines.append([span(f"{combatant.holding or words('weapon.unarmed')} {weapon}", "dim")])
    return [[Span(" " * _INDENT), *line] for line in lines]


def height_wanted(page: "FightPage", width: int, *, roomy: bool = False) -> int:
    everyone = page.game.fight.combatants.values()
    if len(everyone) > 60:
        return len(everyone) + 2
    return 2 + max(1, sum(1 + len(_under(page, c, width, roomy and width >= _ROOMY)) for c in everyone))


def draw(page: "FightPage", width: int, height: int) -> list[Line]:
    fight, words, ids = page.game.fight, page.words, page.listed
    title, room = [span(words("panel.order"), "bold")], height - 2
    if not ids:
        return box(title, [[span(" " + words("refuse.nobody-here"), "dim")]], width, height)
    roomy = width >= _ROOMY and height_wanted(page, width, roomy=True) <= height
    pointed = page.mode.pointing_at or page.selected
    draw_row = _Rows(page, width, roomy, pointed)

    # Grow outwards from whoever matters most, one before and then all that fit after.
    first = last = ids.index(pointed or fight.active or ids[0])
    lines = draw_row(ids[first])
    for backwards, most in ((True, 1), (False, len(ids)), (True, len(ids))):
        for _ in range(most):
            index = first - 1 if backwards else last + 1
            if not 0 <= index < len(ids) or len(lines) + len(more := draw_row(ids[index])) > room:
                break
            lines, first, last = (more + lines, index, last) if backwards else (lines + more, first, index)
    return box(title, lines, width, height, foot=beyond(range(first, last + 1), len(ids)))


class _Rows:
    def __init__(self, page: "FightPage", width: int, roomy: bool, pointed: str | None) -> None:
        self.page, self.width, self.roomy, self.pointed = page, width, roomy, pointed
        everyone = page.game.fight.combatants.values()
        self.digits = max(2, len(str(page.game.fight.next_number - 1)))
        self.hp = max(len(f"{c.hp_now}/{c.hp}") for c in everyone)
        self.rank = 5 if width >= _ROOMY else 0
        spare = width - 2 - (2 + self.digits + 1) - self.rank - (self.hp + 3)
        self.name = max(0, min(max(cell_len(c.name) for c in everyone), spare - 4))
        self.bar = max(0, spare - self.name)

    def __call__(self, id: str) -> list[Line]:
        page, fight = self.page, self.page.game.fight
        c, active = fight.combatants[id], id == fight.active
        tone = "dim struck" if c.incapacitated else "accent bold" if active else figures.side_tone(c.side)
        name = name_cell(c.name, self.name)
        head = [
            Span("▸ " if active else "› " if id == self.pointed else "  ", "key"),
            figures.number(c, self.digits),
            Span(" "),
            Span(name.rstrip(), tone),
            Span(" " * (len(name) - len(name.rstrip()))),
            Span(cell(figure(getattr(c, page.game.rules.order_field)), self.rank, right=True), "dim"),
            Span(" "),
            *figures.hp_bar(c.hp_now, c.hp, self.bar),
            Span(cell(f"{c.hp_now}/{c.hp}", self.hp + 1, right=True), "danger" if c.hp_now <= 0 else ""),
        ]
        lines = [fit(line, self.width - 2) for line in (head, *_under(page, c, self.width, self.roomy))]
        click = partial(page.mode.click_combatant, id)
        return [toned(line, "selected" if id == self.pointed else "bar" if active else "", click) for line in lines]
