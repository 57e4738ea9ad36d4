"""Typing in place, as in a spreadsheet: one `Input`, laid over whichever cell of a scrolling view is being typed."""

from collections.abc import Callable, Sequence

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.content import Content
from textual.coordinate import Coordinate
from textual.geometry import NULL_REGION, Region, Spacing
from textual.scroll_view import ScrollView
from textual.widget import Widget
from textual.widgets import DataTable

from tracker.ui.content import BLANK
from tracker.ui.widgets.field import Field
from tracker.ui.widgets.lines import Lines


class InPlace(Widget):
    def __init__(self, view: ScrollView, locate: Callable[[], Region], header: int = 0) -> None:
        """`locate` gives the cell's place in the view, whose first `header` lines do not scroll."""
        super().__init__(classes="panel")
        self.view, self.locate, self.header = view, locate, header
        self._followed = NULL_REGION, ""

    def compose(self) -> ComposeResult:
        yield self.view
        yield Field()

    def on_mount(self) -> None:
        for axis in ("scroll_x", "scroll_y"):
            self.watch(self.view, axis, self._place_field, init=False)

    def on_resize(self) -> None:
        self._reveal_soon()

    def follow(self) -> None:
        """The view stays where the wheel left it, until the cursor moves or something is typed."""
        followed, self._followed = self._followed, (self.locate(), self.query_one(Field).value)
        if followed != self._followed:
            self._reveal_soon()

    def _reveal_soon(self) -> None:
        """Now, and again once the view has been laid out for any new rows."""
        self._reveal()
        self.call_after_refresh(self._reveal)

    def _reveal(self) -> None:
        if cell := self.locate():
            # The line above is the heading of a group, or the table's own header.
            self.view.scroll_to_region(cell.grow(Spacing(1, 1, 0, 1)), animate=False, immediate=True)
        self._place_field()

    def _place_field(self) -> None:
        """It spreads over its neighbours when its text is too long for the cell."""
        field, room = self.query_one(Field), self.view.scrollable_content_region.width
        cell = self.locate().translate(-self.view.scroll_offset)
        width = max(1, min(room, max(cell.width, cell_len(field.value) + 1)))
        field.styles.width = width
        field.styles.offset = max(0, min(cell.x, room - width)), cell.y if cell and cell.y >= self.header else -1


class CellTable(DataTable[Text], can_focus=False):
    """A click on a cell reaches the screen's `clicked("cell", (row, column))`."""

    def __init__(self) -> None:
        super().__init__(cell_padding=0, cursor_foreground_priority="renderable")
        self._look: object = None
        self._shown: list[Sequence[Content]] = []
        self._painted: dict[tuple[object, ...], tuple[Content, list[list[Segment]]]] = {}

    def fill(self, header: Sequence[Content], rows: Sequence[Sequence[Content]]) -> None:
        """Each column is as wide as its header. Only the cells that differ from last time are replaced."""
        look = [label.plain for label in header], self.app.theme
        if look != self._look or len(rows) < len(self._shown):
            self.clear(columns=True)
            self._look, self._shown, self._painted = look, [], {}
            for label in header:
                self.add_column(_rich(label), width=label.cell_length)
        for y, (old, new) in enumerate(zip(self._shown, rows, strict=False)):
            for x in (x for x in range(len(new)) if old is not new and not old[x].is_same(new[x])):
                self.update_cell_at(Coordinate(y, x), _rich(new[x]))
        self.add_rows(map(_rich, row) for row in rows[len(self._shown) :])
        self._shown = list(rows)

    def _render_cell(
        self,
        row_index: int,
        column_index: int,
        base_style: Style,
        width: int,
        cursor: bool = False,
        hover: bool = False,
    ) -> list[list[Segment]]:
        """`DataTable` paints every cell again when one changes, which made Tab several times slower."""
        key = row_index, column_index, base_style, width, cursor, hover
        content = self._shown[row_index][column_index] if min(row_index, column_index) >= 0 else BLANK
        if key not in self._painted or not self._painted[key][0].is_same(content):
            self._painted[key] = content, super()._render_cell(*key)
        return self._painted[key][1]

    def region_of(self, row: int, column: int) -> Region:
        """Without its first character, which is the rule between the columns."""
        widths = [each.width for each in self.ordered_columns]
        return Region(sum(widths[:column]) + 1, row + 1, widths[column] - 1, 1) if widths and row >= 0 else NULL_REGION

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()
        meta = event.style.meta
        if meta.get("row", -1) >= 0 and not meta.get("out_of_bounds"):
            self.app.post_message(Lines.Clicked(self.screen, "cell", (meta["row"], meta["column"])))


def _rich(content: Content) -> Text:
    return Text.assemble(*((part, style.rich_style) for part, style in content.render(end="")), no_wrap=True, end="")
