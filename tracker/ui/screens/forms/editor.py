"""The editor for every field of a sheet, or of the rulings."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from functools import partial
from typing import Any

from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.content import Content
from textual.geometry import NULL_REGION, Region
from textual.widget import Widget
from textual.widgets import TextArea

from tracker.engine.actions import Command
from tracker.engine.fields import Field, Groups, fields_of
from tracker.engine.message import Refusal
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.tables import Table, read_sheet, read_table, rewrite, sheet_fields, whole_sheet, write_table
from tracker.engine.state import UNARMED, AnyCombatant
from tracker.storage.unfinished import Unfinished
from tracker.ui import editing
from tracker.ui.content import BLANK, DIM, KEY, cell, fit, join, link, paragraphs, text
from tracker.ui.keys import Key, KeyCommand
from tracker.ui.screens.base import Section
from tracker.ui.screens.forms.cells import Cell, every_cell, problem_at, problems_of
from tracker.ui.screens.forms.field_groups import NOTES, arrange, group_name, in_groups
from tracker.ui.screens.forms.form import Form, value_cell
from tracker.ui.screens.listing import Choice, SearchMenu
from tracker.ui.state import AppState
from tracker.ui.widgets import field
from tracker.ui.widgets.in_place import InPlace
from tracker.ui.widgets.lines import Lines
from tracker.ui.widgets.preview import Preview

Apply = Callable[[Table], object]


def sheet_editor(
    state: AppState, rules: AnyRuleset, table: Table, apply: Apply, joined: AnyCombatant | None = None
) -> "Editor":
    return SheetEditor(state, rules, table, apply, joined)


def rulings_editor(state: AppState, rules: AnyRuleset, table: Table, apply: Apply) -> "Editor":
    if not (fields := fields_of(rules.rulings_type)):
        raise Refusal("no-rulings")
    return RulingsEditor(state, rules, fields, table, apply)


def rulings_command(rules: AnyRuleset, table: Table) -> Command:
    rulings = read_table(rules.rulings_type, table)
    fields = fields_of(rules.rulings_type).values()
    return Command("rule", {each.key: each.kind.text(getattr(rulings, each.attribute)) for each in fields})


def _with_changes(now: Any, typed: Any, before: Any) -> Any:
    """Only what was typed is laid over the table, since the fight may have gone on since the editor was opened."""
    if all(isinstance(each, dict) for each in (now, typed, before)):
        return {key: _with_changes(now.get(key), typed.get(key), before.get(key)) for key in now | typed}
    if all(isinstance(each, list) for each in (now, typed, before)) and len(now) == len(typed) == len(before):
        return list(map(_with_changes, now, typed, before))
    return now if typed == before else typed


class Editor(Form):
    label_style = DIM

    def __init__(self, state: AppState, rules: AnyRuleset, fields: Mapping[str, Field], table: Table, apply: Apply):
        super().__init__(state, rules)
        self.fields, self.apply, self.table, self.index = fields, apply, deepcopy(table), 0
        self.cells = list(every_cell(fields, self.table))
        self.original = deepcopy(self.table)
        self.implied: Table = {}
        """What the empty cells came to, the last time that the table was good."""
        self.regions: list[Region] = []
        """Where each cell's value was last drawn."""

    def read(self, table: Table) -> Table:
        """The table with its defaults filled in. Raises `BadSheet`."""
        raise NotImplementedError

    def lines(self, width: int) -> list[Content]:
        raise NotImplementedError

    def label(self, each: Cell) -> str:
        raise NotImplementedError

    @property
    def here(self) -> tuple[Table, Cell]:
        return self.table, self.cells[self.index]

    @property
    def input(self) -> field.Field | TextArea:
        return self.query_one(TextArea) if self.here[1].path == NOTES else self.query_one(field.Field)

    def restore(self, contents: Unfinished) -> None:
        self.table = _with_changes(self.original, contents.tables[0], contents.tables[-1])
        self.cells = list(every_cell(self.fields, self.table))
        self.index = contents.cursor[0] % len(self.cells)

    def go(self, index: int) -> None:
        self.cells = list(every_cell(self.fields, self.table))
        self.index = index % len(self.cells)
        self.enter_cell()

    def press(self, key: Key) -> bool:
        self.cells = list(every_cell(self.fields, self.table))  # A shield that was switched on has brought its own.
        steps = {"tab": 1, "down": 1, "shift+tab": -1, "up": -1}
        if key.name in steps:
            self.go(self.index + steps[key.name])
        elif key.name in ("pagedown", "pageup"):
            self.go(max(0, min(len(self.cells) - 1, self.index + (18 if key.name == "pagedown" else -18))))
        elif key.name == "enter":
            self._finish()
        else:
            return super().press(key)
        return True

    def clicked(self, kind: str, value: Any) -> None:
        self.go(value)

    def _finish(self, then: Callable[[], object] = lambda: None) -> None:
        if problems := problems_of(self.read, self.table):
            self.go(next((i for i, each in enumerate(self.cells) if problem_at(problems, each)), self.index))
            raise Refusal(problem_at(problems, self.here[1]) or next(iter(problems.values())))
        if self.changed:
            self.apply(self.table)
        self.close()
        then()

    def ways_to_save(self, then: Callable[[], object]) -> list[tuple[str, Callable[[], object]]]:
        return [(self.words("menu.apply"), partial(self._finish, then))]

    def commands(self) -> list[KeyCommand]:
        bind = self.state.bind
        return [bind("form-undo", self.undo), bind("form-save", self._finish, self.words("menu.apply"))]

    # Drawing

    def fields_view(self) -> InPlace:
        return InPlace(Lines(id="fields"), lambda: next(iter(self.regions[self.index :]), NULL_REGION))

    def draw_cell(self, index: int, labels: int, width: int) -> Content:
        """A cell's label in `labels` columns, and its value in `width`."""
        each, current = self.cells[index], index == self.index
        bad, words = bool(problem_at(self.problems, each)), self.words
        mark = text("! ", "bold $danger") if bad and current else text("▸ " if current else "  ", KEY)
        value = value_cell(each.text(self.table, words), each.text(self.implied, words), width, bad=bad)
        return link(
            join(mark, text(cell(self.label(each), labels - 2), KEY if current else self.label_style), value),
            "cell",
            index,
        )

    def repaint(self) -> None:
        self.cells = list(every_cell(self.fields, self.table))
        self.problems = problems_of(self.read, self.table)
        self.implied = self.implied if self.problems else self.read(self.table)
        super().repaint()

    def show(self) -> None:
        here, problem = self.here[1], problem_at(self.problems, self.here[1])
        self.query_one("#fields", Lines).show(self.lines)
        self.show_cell(here.text(self.implied, self.words), problem)
        self.query_one(InPlace).follow()
        explain = partial(self.explain, self.label(here), self.about_cell("about-field"), problem)
        self.query_one("#explanation", Lines).show(explain)

    def status(self) -> Content:
        bad = tuple(self.label(each) for each in self.cells if problem_at(self.problems, each))
        said = (
            self.words("form.problems-in", fields=bad[:3]) if bad else self.words("form.problems", n=len(self.problems))
        )
        return text(said, "bold $danger") if self.problems else BLANK

    def hints(self) -> list[Content]:
        return [self.hint("enter", "apply"), self.hint("tab", "next"), self.hint("escape", "cancel")]

    def help(self) -> list[Section]:
        return [(self.words("topic.editor"), [self.words("guide.editor")])]


class RulingsEditor(Editor):
    """Rulings are few and seldom changed, so each is explained beneath it."""

    label_style = "bold"

    def compose_body(self) -> ComposeResult:
        yield self.fields_view()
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
        labels = max(text(self.label(each)).cell_length for each in self.cells) + 4
        lines, self.regions = list[Content](), []
        for index, each in enumerate(self.cells):
            self.regions.append(Region(labels, len(lines), 24, 1))
            about = self.words(key) if self.words.has(key := f"ruling-help.{each.field.key}") else ""
            lines += [self.draw_cell(index, labels, 24)]
            lines += [join("    ", line) for line in paragraphs(about, width - 4, DIM)]
            lines += [BLANK] if width > 100 else []
        return lines

    def heading(self) -> Content:
        return text(self.words("command.rulings"), "bold")


class SheetEditor(Editor):
    def __init__(self, state: AppState, rules: AnyRuleset, table: Table, apply: Apply, joined: AnyCombatant | None):
        """Someone who has `joined` a fight keeps their id, and is one person."""
        fields = {key: each for key, each in sheet_fields(rules).items() if not (joined and key in ("id", "count"))}
        super().__init__(state, rules, in_groups(fields), table, apply)
        self.joined = joined

    def compose_body(self) -> ComposeResult:
        with Container(id="sheet"):
            yield self.fields_view()
            with Vertical(id="beside"):
                notes = TextArea(classes="panel", highlight_cursor_line=False)
                notes.cursor_blink = False
                yield notes
                yield Preview()
        yield Lines(id="explanation")

    def _combatant(self, table: Table) -> AnyCombatant:
        return rewrite(self.rules, self.joined, table) if self.joined else read_sheet(self.rules, table).combatant

    def read(self, table: Table) -> Table:
        return whole_sheet(self._combatant(table)) | {"count": 1}

    def contents(self) -> Unfinished:
        name, id = str(self.table.get("name") or ""), self.joined.id if self.joined else ""
        return Unfinished("sheet", self.rules.name, name, [self.table, self.original], (self.index, 0), combatant=id)

    def follow_focus(self, widget: Widget) -> None:
        self.go(-1 if isinstance(widget, TextArea) else 0)

    def put(self, typed: str) -> None:
        """The hand follows its weapon through a renaming."""
        here = self.here[1]
        if len(here.path) == 3 and here.path[2] == "name" and here.raw(self.table) == self.table.get("holding", ""):
            self.table["holding"] = typed
        super().put(typed)

    def press(self, key: Key) -> bool:
        """Once the caret is in the notes, the arrows move it as far as their first and last lines."""
        if isinstance(notes := self.input, TextArea) and key.name in ("up", "down") and not self.replacing:
            at_edge = (
                notes.navigator.is_first_wrapped_line if key.name == "up" else notes.navigator.is_last_wrapped_line
            )
            if not at_edge(notes.cursor_location):
                return False
        return super().press(key)

    def _new_line(self) -> None:
        """Enter applies the sheet, here as in every other field."""
        if self.here[1].path != NOTES:
            self.go(-1)
        notes = self.query_one(TextArea)
        if self.replacing:
            notes.move_cursor(notes.document.end)
        editing.insert(notes, "\n" if notes.text else "")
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
        return self.words(f"field.{each.field.key}")

    def lines(self, width: int) -> list[Content]:
        cells = self.cells[:-1]  # The notes have a panel of their own.
        labels = min(20, max(text(self.label(each)).cell_length for each in cells) + 1) + 2
        headings, self.regions = arrange(cells, labels, width)
        lines = [BLANK] * (max(region.y for region in self.regions) + 1)
        for y, first in headings.items():
            name = text(f" {group_name(self.words, self.table, first)} ", "bold")
            lines[y] = fit(join(name, text("─" * (width - name.cell_length), "$frame")), width)
        for index, (x, y, room, _) in enumerate(self.regions):
            lines[y] = join(fit(lines[y], x - labels), self.draw_cell(index, labels, room))
        return lines

    def show(self) -> None:
        super().show()
        notes, written = self.query_one(TextArea), editing.inert_lines(self.cells[-1].text(self.table, self.words))
        in_notes, bad = self.input is notes, problem_at(self.problems, self.cells[-1])
        notes.border_title = join(text("! " if bad else "▸ " if in_notes else "", KEY), self.words("field.notes"))
        if not in_notes and (notes.text != written or notes.selected_text):
            notes.load_text(written)
        self.query_one(Preview).show_sheet(
            self.words, self.rules, self._combatant(self.implied) if self.implied else None
        )

    def heading(self) -> Content:
        return join(text(self.words("topic.editor"), "bold"), str(self.table.get("name") or ""), gap=" · ")

    def hints(self) -> list[Content]:
        weapons = ["form-add"] if any(command.name == "form-add" for command in self.commands()) else []
        names = ["form-jump", *(["form-new-line"] if self.here[1].path == NOTES else weapons), "menu"]
        return [self.hint("enter", "apply"), *self.command_hints(*names), self.hint("escape", "cancel")]
