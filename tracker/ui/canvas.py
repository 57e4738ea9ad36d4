"""The one widget. It shows the desk's lines through Textual's Line API, and repaints only those that changed."""

from itertools import groupby
from operator import itemgetter

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Offset, Region
from textual.strip import Strip
from textual.widget import Widget

from tracker.storage.themes import Palette
from tracker.ui.desk import Desk
from tracker.ui.lines import Line


def tones(palette: Palette) -> dict[str, Style]:
    """A badge is reversed, so that it stands out with no colour at all."""
    colours = ("accent", "good", "warning", "danger", "party", "foes", "border")
    return {name: Style(color=getattr(palette, name)) for name in colours} | {
        "plain": Style(color=palette.text, bgcolor=palette.background),
        "bar": Style(bgcolor=palette.surface),
        "selected": Style(bgcolor=palette.selection),
        "dim": Style(color=palette.muted),
        "key": Style(color=palette.accent, bold=True),
        "bold": Style(bold=True),
        "italic": Style(italic=True),
        "underline": Style(underline=True),
        "struck": Style(strike=True),
        "badge": Style(reverse=True, bold=True),
        "caret": Style(color=palette.accent, reverse=True),
    }


class Canvas(Widget):
    ALLOW_SELECT = False

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk
        self._width = 0
        self._lines: list[Line] = []
        self._looks: list[list[tuple[str, str]]] = []
        self._palette: Palette | None = None
        self._tones: dict[str, Style] = {}
        self._styles: dict[str, Style] = {}

    def redraw(self) -> None:
        width, height = self.size
        self._width = width
        if self._palette is not self.desk.palette:
            self._palette, self._styles, self._looks = self.desk.palette, {}, []
            self._tones = tones(self._palette)
        self._lines = self.desk.draw(width, height)
        old, self._looks = self._looks, [[(each.text, each.tone) for each in line if each.text] for line in self._lines]
        changed = [y for y, looks in enumerate(self._looks) if y >= len(old) or old[y] != looks]
        for y in changed:
            self._place_caret(self._looks[y], y)
        # Textual pays for each region, so neighbouring lines go as one.
        for _, run in groupby(enumerate(changed), key=lambda place: place[1] - place[0]):
            rows = [y for _, y in run]
            self.refresh(Region(0, rows[0], width, len(rows)))

    def _place_caret(self, looks: list[tuple[str, str]], y: int) -> None:
        """An input method shows what is being composed at the terminal's own cursor."""
        for index, (_, tone) in enumerate(looks):
            if tone.endswith("caret"):
                self.app.cursor_position = Offset(sum(cell_len(text) for text, _ in looks[:index]), y)

    def _style(self, tone: str) -> Style:
        if tone not in self._styles:
            self._styles[tone] = Style.combine(self._tones[name] for name in ("plain", *tone.split()))
        return self._styles[tone]

    def render_lines(self, crop: Region) -> list[Strip]:
        """There is no border, padding or tint to add, so Textual's styling of each line is passed by."""
        if not self._lines:
            self.redraw()
        strips = [self._strip(y).crop_extend(crop.x, crop.right, self._style("")) for y in crop.line_range]
        for each in self.get_line_filters() if self.app.no_color else ():
            strips = [strip.apply_filter(each, self.background_colors[1]) for strip in strips]
        return strips

    def _strip(self, y: int) -> Strip:
        if y >= len(self._looks):
            return Strip([], 0)
        runs = groupby(self._looks[y], key=itemgetter(1))
        return Strip(
            [Segment("".join([text for text, _ in run]), self._style(tone)) for tone, run in runs], self._width
        )

    def on_resize(self) -> None:
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        x = event.x
        for each in self._lines[event.y] if event.y < len(self._lines) else ():
            if (x := x - cell_len(each.text)) < 0:
                if each.click:
                    self.desk.attempt(each.click)
                break
        self.desk.wake()

    def on_mouse_scroll_down(self) -> None:
        self._scroll_page(down=True)

    def on_mouse_scroll_up(self) -> None:
        self._scroll_page(down=False)

    def _scroll_page(self, down: bool) -> None:
        self.desk.attempt(lambda: self.desk.page.scroll(down))
        self.desk.wake()
