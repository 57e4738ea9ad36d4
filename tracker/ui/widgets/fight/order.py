"""The order, and under it those who are offstage.

Short of room, conditions replace the bars, effects keep only their names, copies fold, and then it scrolls.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from rich.cells import cell_len
from textual.content import Content

from tracker.engine.effects import affected
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.state import AnyCombatant, AnyFight
from tracker.text.state import listed
from tracker.text.wording import Words, number
from tracker.ui.content import DIM, KEY, SELECTED, backed, fit, flow, join, link, name_cell, ruled, text, wrap
from tracker.ui.widgets import figures
from tracker.ui.widgets.lines import Lines

_INDENT = 4
_LETTERED = re.compile(r"(.+?)(?: [A-Z]{1,3}|(?<=[^ -~])[A-Z]{1,3})")


class OrderRow(NamedTuple):
    id: str
    number: str
    name: str
    side: str
    hp: int
    most: int
    rank: str
    down: bool
    conditions: tuple[Content, ...]
    mark: str = ""
    """▸ for the actor, and › for whoever is pointed at."""
    offstage: bool = False
    effects: tuple[Content, ...] = ()
    """Each with what it does, for when there is room."""
    besides_effects: tuple[Content, ...] = ()


class OrderRows:
    """Makes the rows, and keeps each for as long as what it shows is the same."""

    def __init__(self) -> None:
        self._known: dict[str, tuple[AnyCombatant, object, OrderRow]] = {}
        self._fight: AnyFight | None = None
        self._settings: object = None

    def of(self, words: Words, rules: AnyRuleset, fight: AnyFight, most_lines: int) -> list[OrderRow]:
        if fight is not self._fight or (words, most_lines) != self._settings:
            self._update(words, rules, fight, most_lines)
            self._fight, self._settings = fight, (words, most_lines)
        return [row for _, _, row in self._known.values()]

    def _update(self, words: Words, rules: AnyRuleset, fight: AnyFight, most_lines: int) -> None:
        """Effects are not explained where the screen could not have the room."""
        explained = sum(not c.offstage for c in fight.combatants.values()) <= most_lines
        paused, sheets = {turn.id for turn in fight.paused if not turn.removed}, affected(rules, fight).combatants
        before, self._known = self._known, {}
        for id in listed(rules, fight):
            c, known = sheets[id], before.get(id)
            besides = words, fight.house, explained, id == fight.active, id in paused, rules.listed_conditions(fight, c)
            if not (known and known[0] is c and known[1] == besides):
                known = c, besides, _row(words, rules, fight, c, paused=id in paused, explained=explained)
            self._known[id] = known


def _row(
    words: Words, rules: AnyRuleset, fight: AnyFight, c: AnyCombatant, *, paused: bool, explained: bool
) -> OrderRow:
    on_hold = [text(words("panel.interrupted"), "$accent")] if paused else []
    conditions = *figures.conditions(words, rules, fight, c), *on_hold
    rank, mark = number(getattr(c, rules.order_field)), "▸" if c.id == fight.active else ""
    row = OrderRow(
        c.id, str(c.number), c.name, c.side, c.hp_now, c.hp, rank, c.incapacitated, conditions, mark, c.offstage
    )
    if explained and not c.incapacitated and (effects := figures.effects(words, rules, fight, c)):
        others = *figures.conditions(words, rules, fight, c, with_effects=False), *on_hold
        row = row._replace(effects=tuple(effects), besides_effects=others)
    return row


@lru_cache(maxsize=1024)
def _stem(name: str) -> str:
    """`Docker` for `Docker B`. Names that the GM has lettered count too, such as `オークA`."""
    return found[1] if (found := _LETTERED.fullmatch(name)) else name


@lru_cache(maxsize=32)
def _as_one(copies: tuple[OrderRow, ...]) -> OrderRow:
    """It keeps their numbers, which are what the GM types, and counts how many have each condition."""
    numbers = sorted(int(row.number) for row in copies)
    unbroken = len(numbers) > 2 and numbers[-1] - numbers[0] == len(numbers) - 1
    which = f"{numbers[0]}-{numbers[-1]}" if unbroken else ",".join(map(str, numbers))
    counts = Counter(condition for row in copies for condition in row.conditions)
    all_due = {condition for condition, n in counts.items() if copies[0].offstage and n == len(copies)}
    conditions = [join(each, text("" if each in all_due else f"×{n}", DIM)) for each, n in counts.items()]
    return copies[0]._replace(
        number="+",
        name=f"{_stem(copies[0].name)} {which}",
        hp=sum(max(0, row.hp) for row in copies),
        most=sum(row.most for row in copies),
        down=all(row.down for row in copies),
        conditions=tuple(conditions),
    )


def _folded(rows: Sequence[OrderRow], *, whole_groups: bool) -> Iterator[OrderRow]:
    """A group with someone marked opens, whole or else only for them."""
    for _, group in groupby(rows, lambda row: (_stem(row.name), row.side, row.offstage, whole_groups or row.mark)):
        copies = tuple(group)
        # A pair in different states would hide which is which, and may need two lines all the same.
        odd_pair = len(copies) == 2 and copies[0].conditions != copies[1].conditions
        yield from copies if len(copies) == 1 or odd_pair or any(row.mark for row in copies) else [_as_one(copies)]


class _Columns(NamedTuple):
    width: int
    digits: int
    name: int
    hp: int
    rank: int


def _columns(rows: Sequence[OrderRow], width: int) -> _Columns:
    digits = max(2, *(len(row.number) for row in rows))
    hp = max(len(f"{row.hp}/{row.most}") for row in rows)
    spare = width - digits - hp - 3
    name = max(0, min(max(cell_len(row.name) for row in rows), spare - 4))
    rank = 1 + max(len(row.rank) for row in rows)
    return _Columns(width, digits, name, hp, rank if spare - name - rank >= 6 else 0)


@lru_cache(maxsize=512)
def _lines(row: OrderRow, columns: _Columns, tight: bool, bare_hp: bool, explained: bool) -> list[Content]:
    effects = row.effects if explained else ()
    style = f"strike {DIM}" if row.down else KEY if row.mark == "▸" else figures.side_style(row.side)
    name = name_cell(row.name, columns.name)
    head = join(
        text(f"{row.mark:1}", KEY),
        text(row.number.rjust(columns.digits), figures.number_style(row.side)),
        " ",
        text(name.rstrip(), style),
        name[len(name.rstrip()) :],
    )
    hp, conditions = (
        f"{row.hp}/{row.most}".rjust(columns.hp + 1),
        list(row.besides_effects if effects else row.conditions),
    )
    room = columns.width - head.cell_length - len(hp) - 1
    # The maximum gives way to a condition that then fits, but late, since `2 serious wound` reads like a count.
    may_be_bare = bare_hp or (tight and row.hp <= 0)
    if may_be_bare and conditions and 0 < conditions[0].cell_length - room <= (freed := len(f"/{row.most}")):
        hp, room = hp[:-freed], room + freed
    head = join(head, text(hp, f"bold {figures.hp_style(row.hp, row.most)}"))
    if tight and conditions and conditions[0].cell_length <= room:
        beside = [conditions.pop(0)]
        while conditions and join(*beside, conditions[0], gap=" · ").cell_length <= room:
            beside.append(conditions.pop(0))
        gauge = join(*beside, gap=" · ")
    else:
        gauge = join(figures.hp_bar(row.hp, row.most, room - columns.rank), text(row.rank.rjust(columns.rank), DIM))
        gauge = gauge if columns.rank else figures.hp_bar(row.hp, row.most, max(0, room))
    beneath = _beneath(conditions, columns.width, 2 if tight else 4)
    beneath += [line for effect in effects for line in _explained(effect, columns.width)]
    lines = [join(head, " ", gauge), *(join(" " * _INDENT, line) for line in beneath)]
    backing = {"›": SELECTED, "▸": "on $surface"}.get(row.mark)
    lines = [backed(line, columns.width, backing) for line in lines] if backing else lines
    return [link(line, "combatant", row.id) for line in lines]


def _explained(effect: Content, width: int) -> list[Content]:
    """As many of its clauses as fit on two lines. The sheet has it whole."""
    commas = [found.start() for found in re.finditer("[,、]", effect.plain)]
    for shown in (effect, *(join(effect[:end], "…") for end in reversed(commas))):
        if len(lines := wrap(shown, width - _INDENT, 1)) <= 2:
            return lines
    return [lines[0], fit(join(lines[1].rstrip(), "…"), width - _INDENT)]


def _beneath(conditions: list[Content], width: int, most: int) -> list[Content]:
    """Whole words on `most` lines at most, and a count of those left for the sheet to show."""
    for shown in range(len(conditions), 0, -1):
        more = text(f"+{len(conditions) - shown}" if shown < len(conditions) else "", "$warning")
        if len(lines := flow([*conditions[:shown], more], width - _INDENT, " · ")) <= most or shown == 1:
            return lines[:most]
    return []


class OrderPanel(Lines):
    def __init__(self) -> None:
        super().__init__(classes="panel")
        self._rows: Sequence[OrderRow] = []
        self._empty = self._offstage = ""
        self._marked: object = None

    def show_order(self, words: Words, rows: Sequence[OrderRow], pointed: str | None) -> None:
        self._rows = [row._replace(mark="›") if row.id == pointed and not row.mark else row for row in rows]
        self._empty, self._offstage = words("refuse.nobody-here"), words("panel.offstage")
        self.set_titles(text(words("panel.order")))
        self.redraw()

    def _ways(self) -> Iterator[tuple[Sequence[OrderRow], int, bool]]:
        """The rows to try, how tightly to draw them, and whether effects are explained. The roomiest comes first."""
        onstage = [row for row in self._rows if not row.offstage]
        offstage = [row for row in self._rows if row.offstage]
        ways_offstage = [offstage, list(_folded(offstage, whole_groups=True))] if offstage else [offstage]
        if any(row.effects for row in self._rows):
            yield from ((onstage + rows, tightness, True) for rows in ways_offstage for tightness in (0, 1))
        yield from ((onstage + rows, tightness, False) for rows in ways_offstage for tightness in (0, 1, 2))
        for whole_groups in (True, False):
            yield list(_folded(self._rows, whole_groups=whole_groups)), 2, False

    def _drawn(self, rows: Sequence[OrderRow], width: int, tightness: int, explained: bool) -> list[list[Content]]:
        columns = _columns(rows, width)
        drawn = [_lines(row, columns, tightness > 0, tightness > 1, explained) for row in rows]
        if (first := next((index for index, row in enumerate(rows) if row.offstage), None)) is not None:
            drawn[first] = [ruled(text(self._offstage, DIM), width), *drawn[first]]
        return drawn

    def draw(self, width: int) -> Sequence[Content]:
        if not self._rows:
            return flow([text(self._empty, DIM)], width)
        room = self.size.height
        for rows, tightness, explained in self._ways():
            if len(rows) <= room and sum(map(len, drawn := self._drawn(rows, width, tightness, explained))) <= room:
                break
        else:
            drawn = self._drawn(rows, width, tightness, explained)
        marked = {row.mark: index for index, row in enumerate(rows) if row.mark}
        if self._marked != (now := (marked, room, len(rows))):
            self._marked = now
            # The actor, with whoever comes next; and if both cannot be in view, whoever is pointed at.
            for index, more in ((marked.get("▸"), 3), (marked.get("›"), 1)):
                if index is not None:
                    self.reveal(sum(map(len, drawn[:index])), sum(map(len, drawn[: index + more])) - 1)
        return [line for lines in drawn for line in lines]
