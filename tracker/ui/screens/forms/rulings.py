"""The editor for the rulings."""

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.containers import Container
from textual.content import Content
from textual.geometry import Region

from tracker.engine.actions import Command
from tracker.engine.fields import fields_of
from tracker.engine.message import Refusal
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.tables import Table, read_table, write_table
from tracker.storage.unfinished import Unfinished
from tracker.ui.content import BLANK, DIM, join, paragraphs
from tracker.ui.screens.forms.cells import Cell
from tracker.ui.screens.forms.editor import Apply, Editor
from tracker.ui.session.game import Game
from tracker.ui.state import AppState
from tracker.ui.widgets.lines import Lines


def rulings_editor(state: AppState, rules: AnyRuleset, table: Table, apply: Apply) -> Editor:
    if not (fields := fields_of(rules.rulings_type)):
        raise Refusal("no-rulings")
    return RulingsEditor(state, rules, fields, table, apply)


def rulings_editor_in(game: Game) -> Editor:
    def apply(table: Table) -> None:
        rulings, fields = read_table(game.rules.rulings_type, table), fields_of(game.rules.rulings_type).values()
        game.play(Command("rule", {each.key: each.kind.text(getattr(rulings, each.attribute)) for each in fields}))

    return rulings_editor(game.state, game.rules, write_table(game.fight.rulings, whole=True), apply)


class RulingsEditor(Editor):
    """Rulings are few and seldom changed, so each is explained beneath it."""

    topic, label_style = "command.rulings", "bold"

    def compose_body(self) -> ComposeResult:
        yield Container(self.fields_view(), id="body")
        yield Lines(id="explanation")

    def read(self, table: Table) -> Table:
        return write_table(read_table(self.rules.rulings_type, table), whole=True)

    def contents(self) -> Unfinished:
        return Unfinished("rulings", self.rules.name, "", [self.table, self.original], (self.index, 0))

    def label(self, each: Cell) -> str:
        return " ".join(self.words(f"ruling.{key}") for key in each.keys)

    def about_cell(self, *groups: str) -> str:
        return super().about_cell()

    def lines(self, width: int) -> list[Content]:
        labels = max(cell_len(self.label(each)) for each in self.cells) + 4
        lines, self.regions = list[Content](), []
        for index, each in enumerate(self.cells):
            self.regions.append(Region(labels, len(lines), 24, 1))
            about = self.words(key) if self.words.has(key := f"ruling-help.{each.field.key}") else ""
            lines += [self.draw_cell(index, labels, 24)]
            lines += [join("    ", line) for line in paragraphs(about, width - 4, DIM)]
            lines += [BLANK] if width > 100 else []
        return lines
