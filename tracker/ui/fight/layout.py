"""Where the panels go, for the room that there is."""

from typing import TYPE_CHECKING

from tracker.engine import turns
from tracker.ui.fight.panels import header, keys, map, order, sheet
from tracker.ui.lines import Line, beside, block, box, inset, toned

if TYPE_CHECKING:
    from tracker.ui.fight.page import FightPage

THREE_COLUMNS = 150
TWO_COLUMNS = 64
BAR_ROWS = 7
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
    """It grows only for a long list, so that the panels do not jump about from question to question."""
    mode = page.mode
    rows = min(height // 2, max(BAR_ROWS, mode.rows_wanted(height)))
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
    if page.reading_sheets and shown and not page.mode.map_cursor:
        return beside(_order_column(page, left, height), _sheets_beside(page, right, height))
    wanted = max((sheet.height_wanted(page, c, half) for c in shown), default=0)
    sheets_height = min(wanted, height - map_height - LEAST_LOG, max(8, height * 2 // 5))
    # The sheets give up their last lines, so that the newest entry shows every die.
    sheets_height = min(sheets_height, max(LEAST_SHEET + 1, height - map_height - page.log.height_wanted(right)))
    if sheets_height < LEAST_SHEET:
        # No room over the log: the sheet that matters most goes under the order.
        sheets: list[Line] = []
        column = _order_column(page, left, height, with_sheet=bool(shown))
    else:
        sheets = _sheets_beside(page, right, sheets_height)
        column = _order_column(page, left, height)
    upper = [*sheets, *(map.draw(page, right, map_height) if map_height > 2 else [])]
    return beside(column, [*upper, *page.log.draw(page, right, height - len(upper))])


def _sheets_beside(page: "FightPage", width: int, height: int) -> list[Line]:
    shown = sheet.shown(page)
    widths = (width // 2, width - width // 2) if len(shown) > 1 else (width,)
    return beside(*(sheet.draw(page, c, w, height) for c, w in zip(shown, widths, strict=True)))


def _three_columns(page: "FightPage", width: int, height: int) -> list[Line]:
    left = middle = min(56, width * 3 // 10)
    right = width - left - middle
    map_height = min(map.height_wanted(page, margin=2), height - 2 * LEAST_LOG)
    upper = map.draw(page, right, map_height) if map_height > 2 else []
    return beside(
        _order_column(page, left, height),
        _sheet_column(page, middle, height),
        [*upper, *page.log.draw(page, right, height - len(upper))],
    )


def _sheet_column(page: "FightPage", width: int, height: int) -> list[Line]:
    """The two sheets, and under them, while there is room, those of whoever is up next."""
    fight, shown = page.game.fight, sheet.shown(page)
    if not shown:
        return box([], [], width, height)
    heights = [min(height // len(shown), sheet.height_wanted(page, c, width)) for c in shown]
    for id in turns.upcoming(page.game.rules, fight) or page.listed:
        if all(id != c.id for c in shown):
            if sum(heights) + (wanted := sheet.height_wanted(page, fight.combatants[id], width)) > height:
                break
            shown, heights = [*shown, fight.combatants[id]], [*heights, wanted]
    each, more = divmod(height - sum(heights), len(shown))
    return [line for i, c in enumerate(shown) for line in sheet.draw(page, c, width, heights[i] + each + (i < more))]


def _order_column(page: "FightPage", width: int, height: int, *, with_sheet: bool = False) -> list[Line]:
    """The order, and under it, if there is room to spare, a sheet or the GM's keys."""
    spare = height - order.height_wanted(page, width, roomy=not with_sheet)
    if with_sheet and height - order.least_height(page) >= LEAST_SHEET:
        spare = max(spare, LEAST_SHEET)
        under = sheet.draw(page, sheet.shown(page)[-1 if page.mode.pointing_at or page.selected else 0], width, spare)
    else:
        under = keys.draw(page, width, spare) if spare >= LEAST_KEYS else []
    return [*order.draw(page, width, height - len(under)), *under]
