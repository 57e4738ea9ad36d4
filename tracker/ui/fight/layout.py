"""Where the panels go, for the room that there is."""

from typing import TYPE_CHECKING

from tracker.ui.fight.panels import header, keys, map, order, sheet
from tracker.ui.lines import Line, beside, block, inset, toned

if TYPE_CHECKING:
    from tracker.ui.fight.page import FightPage

THREE_COLUMNS = 150
TWO_COLUMNS = 64
LEAST_LOG = 6
LEAST_SHEET = 5
LEAST_KEYS = 9


def draw(page: "FightPage", width: int, height: int) -> list[Line]:
    top = header.draw(page, width)
    bar = _bar(page, width, height)
    room = max(0, height - len(top) - len(bar))
    arrange = _three_columns if width >= THREE_COLUMNS else _two_columns if width >= TWO_COLUMNS else _one_column
    return [*top, *arrange(page, width, room), *bar]


def _bar(page: "FightPage", width: int, height: int) -> list[Line]:
    """Its height stays the same from question to question, so that the panels do not jump about."""
    mode = page.mode
    usual = min(height // 2, max(7, min(len(page.game.fight.combatants) + 2, height // 4)))
    rows = max(usual, min(mode.rows_wanted, height // 2))
    foot = page.desk.notice_lines(width - 2, most=3) or mode.hint_lines(width - 2)
    body = mode.draw(width - 2, max(1, rows - len(foot)))
    rows = min(max(rows, len(body) + len(foot)), height - 1)
    lines = [*block(inset(body), width, rows - len(foot)), *block(inset(foot), width, len(foot))]
    return [toned(line, "bar") for line in lines]


def _one_column(page: "FightPage", width: int, height: int) -> list[Line]:
    upper = min(order.height_wanted(page, width), max(3, height - LEAST_LOG))
    first = map.draw(page, width, upper) if page.mode.map_cursor else order.draw(page, width, upper)
    return [*first, *page.log.draw(page, width, height - upper)]


def _two_columns(page: "FightPage", width: int, height: int) -> list[Line]:
    left = max(32, min(48, width * 2 // 5 - 2))
    right = width - left
    if page.mode.reading_log:
        return beside(_order_column(page, left, height), page.log.draw(page, right, height))
    half = right // 2
    shown = sheet.shown(page)
    map_height = min(map.height_wanted(page), height - LEAST_LOG)
    wanted = max((sheet.height_wanted(page, c, half) for c in shown), default=0)
    sheets_height = min(wanted, height - map_height - LEAST_LOG, max(8, height * 2 // 5))
    if sheets_height < LEAST_SHEET:
        # No room over the log: the sheet that matters most goes under the order.
        sheets: list[Line] = []
        column = _order_column(page, left, height, with_sheet=bool(shown))
    else:
        widths = (half, right - half) if len(shown) > 1 else (right,)
        sheets = beside(*(sheet.draw(page, c, w, sheets_height) for c, w in zip(shown, widths, strict=True)))
        column = _order_column(page, left, height)
    upper = [*sheets, *(map.draw(page, right, map_height) if map_height > 2 else [])]
    return beside(column, [*upper, *page.log.draw(page, right, height - len(upper))])


def _three_columns(page: "FightPage", width: int, height: int) -> list[Line]:
    left = middle = min(56, width * 3 // 10)
    right = width - left - middle
    shown = sheet.shown(page)
    sheets: list[Line] = []
    for index, combatant in enumerate(shown):
        share = (height - len(sheets)) // (len(shown) - index)
        sheets += sheet.draw(page, combatant, middle, min(share, max(12, sheet.height_wanted(page, combatant, middle))))
    rest = height - len(sheets)
    if rest >= LEAST_SHEET or not shown:
        sheets += keys.draw(page, middle, rest)
    elif rest:
        last = height // len(shown)
        sheets = [line for c in shown[:-1] for line in sheet.draw(page, c, middle, height - last)]
        sheets += sheet.draw(page, shown[-1], middle, last)
    map_height = min(map.height_wanted(page, margin=2), height - 2 * LEAST_LOG)
    upper = map.draw(page, right, map_height) if map_height > 2 else []
    return beside(order.draw(page, left, height), sheets, [*upper, *page.log.draw(page, right, height - len(upper))])


def _order_column(page: "FightPage", width: int, height: int, *, with_sheet: bool = False) -> list[Line]:
    """The order, and under it, if there is room to spare, a sheet or the GM's keys."""
    spare = height - order.height_wanted(page, width, roomy=not with_sheet)
    if with_sheet and spare >= LEAST_SHEET:
        under = sheet.draw(page, sheet.shown(page)[-1 if page.mode.pointing_at or page.selected else 0], width, spare)
    else:
        under = keys.draw(page, width, spare) if spare >= LEAST_KEYS else []
    return [*order.draw(page, width, height - len(under)), *under]
