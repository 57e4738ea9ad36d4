"""How the quick-entry grid is drawn."""

from functools import partial
from typing import TYPE_CHECKING

from rich.cells import cell_len

from tracker.engine.fields import Group, Whole
from tracker.engine.message import because
from tracker.engine.sheets.tables import Table, is_blank, read_sheet
from tracker.ui.lines import Line, Span, beyond, block, box, cell, flow, span, toned, window, wrap
from tracker.ui.page import offered
from tracker.ui.pages.cells import Cell, choice_label, problem_at

if TYPE_CHECKING:
    from tracker.ui.pages.grid import Grid


def _label(grid: "Grid", each: Cell) -> str:
    short = "grid-column." + "-".join(step for step in each.path if isinstance(step, str))
    return grid.words(short if grid.words.has(short) else f"field.{each.field.key}")


def _widths(grid: "Grid", width: int) -> list[int]:
    """The name takes what the others leave, up to a point, and then all grow alike."""

    def needs(each: Cell) -> int:
        labels = [cell_len(choice_label(grid.words, word)) + 1 for word in each.kind.choices]
        least = (
            6
            if each.field.key == "hp" or isinstance(each.kind, Group)
            else 3
            if labels or isinstance(each.kind, Whole)
            else 10
        )
        return max(cell_len(_label(grid, each)), *labels, least)

    others = [needs(each) for each in grid.columns[1:]]
    spare = width - sum(others) - len(grid.columns) - 1
    extra = max(0, spare - 28) // len(grid.columns)
    return [max(6, spare - extra * len(others)), *(cells + extra for cells in others)]


def _implied(grid: "Grid", row: Table) -> dict[str | int, str]:
    """What the derived fields of a good row come to while their cells are empty."""
    fields = [each.field for each in grid.columns if each.path[0] in grid.rules.derived_fields]
    if not fields or is_blank(row.get("name")):
        return {}
    combatant = read_sheet(grid.rules, grid.sheet(row)).combatant
    return {field.key: field.kind.text(getattr(combatant, field.attribute)) for field in fields}


def _row(grid: "Grid", index: int, widths: list[int]) -> Line:
    row = grid.rows[index]
    problems = grid.problems(row)
    implied = {} if problems else _implied(grid, row)
    elsewhere = problems and not any(problem_at(problems, each) for each in grid.columns)
    line = [Span("▸" if index == grid.row else "!" if elsewhere else " ", "danger bold" if elsewhere else "key")]
    for column, (each, width) in enumerate(zip(grid.columns, widths, strict=True)):
        current = (index, column) == (grid.row, grid.column)
        # What is still to be typed in the row in hand is no mistake yet.
        to_come = index == grid.row and column >= grid.column and not each.text(row, grid.words)
        bad = bool(problem_at(problems, each)) and not to_come
        drawn = grid.draw_cell(row, each, width, current=current, bad=bad, implied=implied.get(each.path[0], ""))
        line += [
            *toned(drawn, "", partial(grid.go, index, column)),
            Span("│" if column < len(widths) - 1 else "", "border"),
        ]
    return line


def _status(grid: "Grid", width: int) -> list[Line]:
    words, (table, here) = grid.words, grid.here
    if suggestions := grid.suggestions:
        start = max(0, grid.suggestion - 3)
        names = [
            [
                span(
                    f" {sheet['name']} ",
                    "accent badge" if i == grid.suggestion else "dim",
                    partial(grid.complete, sheet),
                )
            ]
            for i, sheet in enumerate(suggestions[start : start + 12], start)
        ]
        return flow([[Span(" →", "key"), span(f" {words('grid.from-library')}")], *names], width, " ", 1)
    problems = grid.problems(table) if grid.row >= 0 else {}
    problem = problem_at(problems, here) if here.text(table, words) else None
    problem = problem or next(
        (m for p, m in problems.items() if not any(problem_at({p: m}, c) for c in grid.columns)), None
    )
    others = ((row, found) for row in grid.rows if row is not table for found in grid.problems(row).values())
    if not problem and (other := next(others, None)):
        problem = because("at", place=str(other[0].get("name") or "?"), cause=other[1])
    if problem:
        return wrap([span(f" {words.say(problem)}", "danger bold")], width, 1)
    empty_last = grid.row == len(grid.rows) - 1 and grid.row > 0 and not table.get("name")
    name = " ".join(words(f"field.{step}") for step in here.path if isinstance(step, str) and grid.row >= 0)
    naming = grid.row >= 0 and grid.column == 0
    about = words("grid.enter-again") if empty_last else words("grid.naming") if naming else grid.about_cell()
    return wrap([span(f" {name}  " if name and not empty_last else " ", "accent"), span(about, "dim")], width, 1)


def draw(grid: "Grid", width: int, height: int) -> list[Line]:
    words = grid.words
    hints = [
        grid.hint("tab", "next"),
        grid.hint("enter", "next-row"),
        *map(offered, grid.bindings()),
        grid.hint("escape", "cancel"),
    ]
    footer = grid.footer(hints, width)
    top = [
        grid.header(
            [
                span(words("topic.grid" if grid.whole else "command.add"), "bold"),
                span(f" · {words(f'ruleset.{grid.ruleset}')}", "dim"),
            ],
            width,
        )
    ]
    if grid.whole:
        from tracker.ui.pages.grid import TITLE, TITLE_ROW

        title = grid.draw_cell(
            grid.head,
            TITLE,
            min(50, width - 14),
            current=grid.row == TITLE_ROW,
            bad=False,
            implied=words("grid.untitled"),
        )
        top += block(
            [toned([span(f" ↑ {words('grid.title')} ", "dim"), *title], "", partial(grid.go, TITLE_ROW, 0))], width, 1
        )
    status = block([] if grid.desk.notices else _status(grid, width), width, 2)
    room = height - len(top) - len(footer) - len(status)
    widths = _widths(grid, width - 2)
    labels = [
        Span(" " + cell(_label(grid, each), cells), "accent bold")
        for each, cells in zip(grid.columns, widths, strict=True)
    ]
    shown = window(len(grid.rows), max(0, grid.row), room - 3)
    blank = [Span(" " + "│".join(" " * cells for cells in widths), "border")]
    lines = [labels, *(_row(grid, index, widths) for index in shown), *[blank] * room]
    return [*top, *box([], lines, width, room, foot=beyond(shown, len(grid.rows))), *status, *footer]
