"""The order: a row for each combatant, with its conditions under it or, in a crowd, in place of its bar."""

from functools import partial
from typing import TYPE_CHECKING

from rich.cells import cell_len

from tracker.engine.state import AnyCombatant
from tracker.text.wording import number as figure
from tracker.ui import figures
from tracker.ui.lines import Line, Span, beyond, box, cell, fit, flow, name_cell, span, toned, width_of

if TYPE_CHECKING:
    from tracker.ui.fight.page import FightPage

_INDENT = 5
_ROOMY = 42
"""From this width a row also has the weapon in hand, if the height allows."""
_CROWD = 60


def _under(page: "FightPage", combatant: AnyCombatant, width: int, roomy: bool = False) -> list[Line]:
    game, words, room = page.game, page.words, width - 2 - _INDENT
    found = figures.conditions(words, game.rules, game.fight, combatant)
    lines = flow(found, room, " · ")
    if len(lines) > 2:
        shown = next(n for n in range(len(found), -1, -1) if len(flow([*found[:n], [Span("+99")]], room, " · ")) <= 2)
        lines = flow([*found[:shown], [Span(f"+{len(found) - shown}", "warning")]], room, " · ")
    if roomy and not combatant.incapacitated:
        weapon = words.say(game.rules.weapon_summary_in(game.fight, combatant, combatant.weapon))
        lines.append([span(f"{combatant.holding or words('weapon.unarmed')} {weapon}", "dim")])
    return [[Span(" " * _INDENT), *line] for line in lines]


def least_height(page: "FightPage") -> int:
    return 2 + max(1, len(page.game.fight.combatants))


def height_wanted(page: "FightPage", width: int, *, roomy: bool = False) -> int:
    everyone = page.game.fight.combatants.values()
    under = (
        1 if len(everyone) > _CROWD else sum(len(_under(page, c, width, roomy and width >= _ROOMY)) for c in everyone)
    )
    return least_height(page) + under


def draw(page: "FightPage", width: int, height: int) -> list[Line]:
    fight, words, ids = page.game.fight, page.words, page.listed
    title, room = [span(words("panel.order"), "bold")], height - 2
    if not ids:
        return box(title, [[span(" " + words("refuse.nobody-here"), "dim")]], width, height)
    pointed = page.mode.pointing_at or page.selected
    rows = _Rows(page, width, pointed)
    if height_wanted(page, width) <= height:
        roomy = width >= _ROOMY and height_wanted(page, width, roomy=True) <= height
        return box(title, [line for id in ids for line in rows.whole(id, roomy)], width, height)

    # The actor stays in view with those who come next. Someone pointed at who is out of view takes the last row.
    start = max(0, min(ids.index(fight.active or pointed or ids[0]) - 1, len(ids) - room))
    shown = ids[start : start + max(0, room)]
    if pointed and pointed not in shown and len(shown) > 2:
        given_up = shown[0] if shown[-1] == fight.active else shown[-1]
        shown = [id for id in ids if id == pointed or (id in shown and id != given_up)]
    above = ids.index(shown[0]) if shown else 0
    foot = beyond(range(above, above + len(shown)), len(ids))
    return box(title, list(map(rows.brief, shown)), width, height, foot=foot)


class _Rows:
    def __init__(self, page: "FightPage", width: int, pointed: str | None) -> None:
        self.page, self.width, self.pointed = page, width, pointed
        everyone, field = page.game.fight.combatants.values(), page.game.rules.order_field
        self.digits = max(2, len(str(page.game.fight.next_number - 1)))
        self.hp = max(len(f"{c.hp_now}/{c.hp}") for c in everyone)
        spare = width - 2 - (2 + self.digits + 1) - (self.hp + 3)
        self.name = max(0, min(max(cell_len(c.name) for c in everyone), spare - 4))
        rank = 1 + max(len(figure(getattr(c, field))) for c in everyone)
        self.rank = rank if spare - self.name - rank >= 5 else 0
        self.gauge = max(0, spare - self.name)

    def whole(self, id: str, roomy: bool) -> list[Line]:
        combatant = self.page.game.fight.combatants[id]
        lines = [self._head(combatant, self._gauge(combatant)), *_under(self.page, combatant, self.width, roomy)]
        return [self._dressed(id, line) for line in lines]

    def brief(self, id: str) -> Line:
        game, combatant = self.page.game, self.page.game.fight.combatants[id]
        found = flow(figures.conditions(self.page.words, game.rules, game.fight, combatant), 999, " ")
        # That someone is down shows in the name, and needs no word that would be cut short.
        worth_it = found and (width_of(found[0]) <= self.gauge or not combatant.incapacitated)
        gauge = fit([Span(" "), *found[0]], self.gauge + 1) if worth_it else self._gauge(combatant)
        return self._dressed(id, self._head(combatant, gauge))

    def _gauge(self, c: AnyCombatant) -> Line:
        rank = cell(figure(getattr(c, self.page.game.rules.order_field)), self.rank, right=True)
        return [Span(rank + " ", "dim"), *figures.hp_bar(c.hp_now, c.hp, self.gauge - self.rank)]

    def _head(self, c: AnyCombatant, gauge: Line) -> Line:
        active = c.id == self.page.game.fight.active
        tone = "dim struck" if c.incapacitated else "accent bold" if active else figures.side_tone(c.side)
        name = name_cell(c.name, self.name)
        return [
            Span("▸ " if active else "› " if c.id == self.pointed else "  ", "key"),
            figures.number(c, self.digits),
            Span(" "),
            Span(name.rstrip(), tone),
            Span(" " * (len(name) - len(name.rstrip()))),
            *gauge,
            Span(cell(f"{c.hp_now}/{c.hp}", self.hp + 1, right=True), "danger" if c.hp_now <= 0 else ""),
        ]

    def _dressed(self, id: str, line: Line) -> Line:
        tone = "selected" if id == self.pointed else "bar" if id == self.page.game.fight.active else ""
        return toned(fit(line, self.width - 2), tone, partial(self.page.mode.click_combatant, id))
