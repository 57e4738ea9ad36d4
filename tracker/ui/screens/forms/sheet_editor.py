"""The editor for every field of a sheet: in groups, with the notes in a text area."""

from functools import partial

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.content import Content
from textual.widget import Widget

from tracker.engine.fields import Group, Groups
from tracker.engine.message import Refusal
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.tables import Table, read_sheet, rewrite, sheet_fields, whole_sheet
from tracker.engine.state import UNARMED, AnyCombatant
from tracker.storage.unfinished import Unfinished
from tracker.ui.content import BLANK, KEY, fit, join, text
from tracker.ui.game import Game
from tracker.ui.keys import Key, KeyCommand
from tracker.ui.screens.forms.cells import Cell, every_cell, problem_at
from tracker.ui.screens.forms.editor import Apply, Editor
from tracker.ui.screens.forms.field_groups import NOTES, arrange, group_name, in_groups
from tracker.ui.screens.search_menus import Choice, SearchMenu
from tracker.ui.state import AppState
from tracker.ui.widgets.field import Notes
from tracker.ui.widgets.lines import LazyLines, Lines
from tracker.ui.widgets.preview import Preview

_TABBED_LATE = ("group", "arrives", "counters", "abilities", "effects")
"""Fields of every sheet that the first release lacked. Tab takes them after a ruleset's own, so that habits hold."""


def sheet_editor_in(game: Game, who: AnyCombatant) -> "SheetEditor":
    def apply(table: Table) -> None:
        game.do(partial(game.controller.change_sheet, who.id, table))

    return SheetEditor(game.state, game.rules, whole_sheet(who), apply, joined=who)


class SheetEditor(Editor):
    def __init__(
        self, state: AppState, rules: AnyRuleset, table: Table, apply: Apply, joined: AnyCombatant | None = None
    ):
        """Someone who has `joined` a fight keeps their id, and is one person."""
        fields = {key: each for key, each in sheet_fields(rules).items() if not (joined and key in ("id", "count"))}
        super().__init__(state, rules, in_groups(fields), table, apply)
        self.joined, self._notes_title = joined, BLANK
        self._previewed: AnyCombatant | None = None
        """Who the sheet came to, the last time that it was good."""
        # Tab is typed blind, so it keeps to the order of declaration however the fields are grouped on the screen.
        keys = sorted(fields, key=lambda key: (isinstance(fields[key].kind, Groups), key in _TABBED_LATE))
        self.tab_order = {key: fields[key] for key in keys}

    def compose_body(self) -> ComposeResult:
        with Container(id="body"):
            yield self.fields_view()
            with Vertical(id="beside"):
                yield Notes()
                yield Preview()
        yield Lines(id="explanation")

    def read(self, table: Table) -> Table:
        absent = {key: False for key, each in self.fields.items() if isinstance(each.kind, Group)}
        rules, joined = self.rules, self.joined
        self._previewed = who = rewrite(rules, joined, table) if joined else read_sheet(rules, table).combatant
        return absent | whole_sheet(who) | {"count": 1}

    def contents(self) -> Unfinished:
        name, id = str(self.table.get("name") or ""), self.joined.id if self.joined else ""
        return Unfinished("sheet", self.rules.name, name, [self.table, self.original], (self.index, 0), combatant=id)

    def follow_focus(self, widget: Widget) -> None:
        self.go(-1 if isinstance(widget, Notes) else 0)

    def put(self, typed: str) -> None:
        """The hand follows its weapon through a renaming."""
        here = self.here[1]
        if len(here.path) == 3 and here.path[2] == "name" and here.raw(self.table) == self.table.get("holding", ""):
            self.table["holding"] = typed
        super().put(typed)

    def navigate(self, key: Key) -> bool:
        """Once the caret is in the notes, the arrows move it as far as their first and last lines."""
        if isinstance(notes := self.input, Notes) and key.name in ("up", "down") and not notes.all_selected:
            at_edge = (
                notes.navigator.is_first_wrapped_line if key.name == "up" else notes.navigator.is_last_wrapped_line
            )
            if not at_edge(notes.cursor_location):
                return False
        return super().navigate(key)

    def _new_line(self) -> None:
        """Enter applies the sheet, here as in every other field."""
        if self.here[1].path != NOTES:
            self.go(-1)
        notes = self.query_one(Notes)
        if notes.all_selected:
            notes.action_end()
        notes.enter("\n" if notes.text else "")
        self.edited(notes)

    def _jump(self) -> None:
        choices = [
            Choice(
                n, self.label(each), group_name(self.words, self.table, each), (each.field.key, *each.field.kind.also)
            )
            for n, each in enumerate(self.cells)
        ]
        self.state.open(SearchMenu(self.state, self.words("command.form-jump"), choices, self.go))

    def _add(self, key: str) -> None:
        self.enter_cell()
        self.will_change()
        self.table[key] = [*(self.table.get(key) or ()), {"name": self.words(f"field.{key}")}]
        paths = [each.path[:2] for each in every_cell(self.fields, self.table)]
        self.go(paths.index((key, len(self.table[key]) - 1)))

    def _remove(self, key: str) -> None:
        path = self.here[1].path
        if path[0] != key:
            raise Refusal("not-on-weapon")
        self.enter_cell()
        self.will_change()
        if self.table[key].pop(int(path[1])).get("name") == self.table.get("holding"):
            self.table["holding"] = UNARMED
        self.go(min(self.index, len(list(every_cell(self.fields, self.table))) - 2))

    def commands(self) -> list[KeyCommand]:
        bind, lists = self.state.bind, [key for key, each in self.fields.items() if isinstance(each.kind, Groups)]
        runs = {"form-add": self._add, "form-remove": self._remove} if lists else {}
        own = [bind(name, partial(run, lists[0])) for name, run in runs.items()]
        return [bind("form-jump", self._jump), *own, bind("form-new-line", self._new_line), *super().commands()]

    # Drawing

    def label(self, each: Cell) -> str:
        return self.words("field.weapon-hp" if each.keys == ["weapon", "hp"] else f"field.{each.field.key}")

    def lines(self, width: int) -> LazyLines:
        cells = self.cells[:-1]  # The notes have a panel of their own.
        labels = min(20, max(cell_len(self.label(each)) for each in cells) + 1) + 2
        headings, self.regions = arrange(cells, labels, width)

        def draw(y: int) -> Content:
            if y in headings:
                name = text(f" {group_name(self.words, self.table, headings[y])} ", "bold")
                return fit(join(name, text("─" * (width - name.cell_length), "$frame")), width)
            in_line = ((index, region.width) for index, region in enumerate(self.regions) if region.y == y)
            return join(*(self.draw_cell(index, labels, room) for index, room in in_line), gap=" ")

        return LazyLines(max(region.y for region in self.regions) + 1, draw)

    def show(self) -> None:
        super().show()
        notes, bad = self.query_one(Notes), problem_at(self.problems, self.cells[-1])
        title = join(text("! " if bad else "▸ " if self.input is notes else "", KEY), self.words("field.notes"))
        if title != self._notes_title:  # Setting it repaints the whole text area.
            notes.border_title = self._notes_title = title
        if self.input is not notes:
            notes.set(self.cells[-1].text(self.table, self.words))
        self.query_one(Preview).show_sheet(self.words, self.rules, self._previewed)

    def heading(self) -> Content:
        return join(super().heading(), str(self.table.get("name") or ""), gap=" · ")

    def hints(self) -> list[Content]:
        weapons = ["form-add"] if any(command.name == "form-add" for command in self.commands()) else []
        names = ["form-jump", *(["form-new-line"] if self.here[1].path == NOTES else weapons), "menu"]
        return [self.hint("enter", "apply"), *self.command_hints(*names), self.hint("escape", "cancel")]
