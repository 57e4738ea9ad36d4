"""What each panel of a fight is given to show, and which of them there is room for."""

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.geometry import Size

from tracker.engine.state import AnyCombatant
from tracker.text.map import Token, on_top
from tracker.ui.content import BLANK, join, paragraphs
from tracker.ui.hints import command_hint
from tracker.ui.prompts.base import FightContext, Prompt
from tracker.ui.prompts.log_browser import LogBrowser
from tracker.ui.session.game import Game
from tracker.ui.session.log_index import LogIndex
from tracker.ui.widgets.fight.log import LogPanel, LogView
from tracker.ui.widgets.fight.map import MapPanel, MapView
from tracker.ui.widgets.fight.order import OrderPanel, OrderRows
from tracker.ui.widgets.lines import Lines
from tracker.ui.widgets.sheet import SheetPanel
from tracker.ui.widgets.situation import party_lines, story_lines

NARROW, WIDE = 64, 150
"""Under the first width the panels are in one column, and from the second in three."""
_LEAST_LOG, _LEAST_SHEET = 6, 6


def _worth_a_sheet(context: FightContext, pointed: str | None) -> list[AnyCombatant]:
    """The actor; whoever is pointed at, or else whom the actor would attack; and whoever is up next."""
    fight, ids = context.game.fight, context.listed
    if not ids:
        return []
    first = fight.combatants[fight.active or pointed or ids[0]]
    standing = (id for id in (first.last_target, *ids) if id in fight.combatants)
    foes = (id for id in standing if fight.combatants[id].is_foe_of(first))
    second = pointed if pointed and pointed != first.id else next(foes, None)
    wanted = dict.fromkeys(filter(None, [first.id, second, *context.game.upcoming, *ids[:3]]))
    return [fight.combatants[id] for id in wanted][:3]


def _map_view(context: FightContext, prompt: Prompt, pointed: str | None) -> MapView:
    fight = context.game.fight
    marked = {pointed, *prompt.caught}
    tokens = on_top(
        (c.at, Token(str(c.number), c.side, c.facing, c.incapacitated, c.id == fight.active, c.id in marked))
        for c in fight.combatants.values()
        if c.at and not c.offstage
    )
    return MapView(tokens, {each.at for each in fight.ground}, prompt.map_cursor, prompt.reaches)


class FightPanels(Horizontal):
    def __init__(self) -> None:
        super().__init__(id="panels")
        self.order, self.map, self.log_panel = OrderPanel(), MapPanel(), LogPanel()
        self.sheets = [SheetPanel(f"{place}-sheet") for place in ("first", "second", "third")]
        self.sheet_row = Horizontal(*self.sheets, id="sheets")
        self.lone_sheet = SheetPanel("lone-sheet")
        """Under the order, when the map has the sheets' place."""
        self.situation = Lines(id="situation", classes="panel lit")
        self.entries = LogIndex([])
        self._newest: object = None
        self._height = 0
        self._order_rows = OrderRows()

    def compose(self) -> ComposeResult:
        yield Vertical(self.order, self.lone_sheet, id="left")
        yield Vertical(self.sheet_row, self.map, self.log_panel, self.situation, id="right")

    def show(self, context: FightContext, prompt: Prompt, width: int, height: int) -> None:
        game, pointed = context.game, prompt.pointing_at or context.selected
        words, rules, fight = game.words, game.rules, game.fight
        browser = prompt if isinstance(prompt, LogBrowser) else None
        wide, narrow = width >= WIDE, width < NARROW
        shown, map = _worth_a_sheet(context, pointed), _map_view(context, prompt, pointed)

        whole = bool(context.reading_sheets and shown and not (wide or map.cursor or browser))
        self._share_room(game, shown, map, Size(width, height), whole=whole, browsing=browser is not None)

        self.order.show_order(words, self._order_rows.of(words, rules, fight, self.app.size.height), pointed)
        more = context.commands["sheets"]
        hint = command_hint(more._replace(label=words("hint.back")) if whole else more)
        if wide or browser or prompt.has_field:  # The sheets are whole already, or the key is needed for another thing.
            hint = BLANK
        count = min(len(shown), 3 if wide else 1 if narrow else 2)
        for index, panel in enumerate(self.sheets):
            panel.display = index < count
            if panel.display and self.sheet_row.display:
                panel.show_sheet(words, rules, fight, shown[index], hint if index == count - 1 else BLANK)
        if self.lone_sheet.display:
            self.lone_sheet.show_sheet(words, rules, fight, fight.combatants.get(pointed or "", shown[0]), hint)
        if self.map.display:
            self.map.show_map(words, map)
        entries = browser.index if browser else self._whole_log(game)
        self.log_panel.show_log(LogView(words, rules, entries, browser.place if browser else None, game.session.notes))

    def _share_room(
        self, game: Game, shown: list[AnyCombatant], map: MapView, size: Size, *, whole: bool, browsing: bool
    ) -> None:
        """The newest outcome has the room before the map, and the map before the sheets, unless they are `whole`."""
        wide, narrow, height = size.width >= WIDE, size.width < NARROW, size.height
        if narrow:
            map_rows = min(map.height, height // 2) if map.cursor else 0
        else:
            map_rows = 0 if whole or (browsing and not wide) else min(map.height, height - _LEAST_LOG)
        has_room = not (narrow or browsing) and height - map_rows >= _LEAST_LOG + self._sheet_rows()
        recalling = self._show_situation(game, not (map.cursor or browsing or whole))
        map_rows, has_room = (0, False) if recalling else (map_rows, has_room)
        self.map.set_height(map_rows if map_rows > 2 else 0)
        self.sheet_row.display = bool(shown) and (wide or whole or has_room)
        self.sheet_row.set_class(whole, "whole")
        self.log_panel.display = not (whole or recalling or (narrow and map_rows))
        self.log_panel.set_class(browsing, "lit")

        # Where the sheets have no row of their own, one may fit under the order.
        spare = height - 2 - len(game.fight.combatants) - sum(bool(c.marks) or c.hp_now < c.hp for c in shown) - 2
        lone = shown and not (narrow or self.sheet_row.display) and spare >= _LEAST_SHEET - 1
        self.lone_sheet.set_height(min(spare, 12) if lone else 0)
        if height != self._height:
            self._height, self.order.awaits_layout, self.log_panel.awaits_layout = height, True, self.log_panel.display
            self.refresh(layout=True)

    def _show_situation(self, game: Game, has_room: bool) -> bool:
        """It has the place of the log and the sheets, with the fight's own notes last."""
        words, situation = game.words, game.situation if has_room else None
        self.situation.display = situation is not None
        if situation:
            evening = words("campaign.evening", n=situation.evening) if situation.evening else ""
            self.situation.set_titles(join(words("situation.title"), evening, gap=" · "))
            self.situation.show(
                lambda width: [
                    *party_lines(words, situation, width),
                    BLANK,
                    *story_lines(words, situation, width),
                    BLANK,
                    *paragraphs(game.session.notes, width, "$accent"),
                ]
            )
        return situation is not None

    def _sheet_rows(self) -> int:
        """As the stylesheet has it."""
        return max(_LEAST_SHEET, min(14, self.app.size.height * 33 // 100))

    def _whole_log(self, game: Game) -> LogIndex:
        history = game.session.history
        if (newest := (len(history), history[-1] if history else None)) != self._newest:
            self._newest, self.entries = newest, LogIndex(history)
        return self.entries
