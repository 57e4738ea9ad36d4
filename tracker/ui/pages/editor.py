"""The editor for every field of a sheet, or of the rulings."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from functools import partial
from typing import Any

from rich.cells import cell_len

from tracker.engine.fields import Field, Groups, fields_of
from tracker.engine.message import Refusal
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.tables import Table, read_sheet, read_table, rewrite, sheet_fields, whole_sheet, write_table
from tracker.engine.state import UNARMED, AnyCombatant
from tracker.ui.desk import Desk
from tracker.ui.keys import Binding, Key
from tracker.ui.lines import Line, Span, beside, block, box, cell, span, toned, wrap
from tracker.ui.page import Section, offered
from tracker.ui.pages.cells import Cell, every_cell, problem_at, problems_of
from tracker.ui.pages.form import Form

_NARROWEST_COLUMN = 38


def sheet_editor(
    desk: Desk, rules: AnyRuleset, table: Table, apply: Callable[[Table], object], joined: AnyCombatant | None = None
) -> "Editor":
    """Someone who has `joined` a fight keeps their id, and is one person."""
    fields = {key: field for key, field in sheet_fields(rules).items() if not (joined and key in ("id", "count"))}

    def read(table: Table) -> Table:
        combatant = rewrite(rules, joined, table) if joined else read_sheet(rules, table).combatant
        return whole_sheet(combatant) | {"count": 1}

    return Editor(desk, rules.name, "field", fields, table, read, apply)


def rulings_editor(desk: Desk, rules: AnyRuleset, table: Table, apply: Callable[[Table], object]) -> "Editor":
    if not (fields := fields_of(rules.rulings_type)):
        raise Refusal("no-rulings")

    def read(table: Table) -> Table:
        return write_table(read_table(rules.rulings_type, table), whole=True)

    return Editor(desk, rules.name, "ruling", fields, table, read, apply)


class Editor(Form):
    def __init__(
        self,
        desk: Desk,
        ruleset: str,
        group: str,
        fields: Mapping[str, Field],
        table: Table,
        read: Callable[[Table], Table],
        apply: Callable[[Table], object],
    ) -> None:
        """`group` is where the catalogues keep the fields' names. `read` checks a table and fills in its defaults."""
        super().__init__(desk)
        self.ruleset, self.group, self.read, self.apply = ruleset, group, read, apply
        self.fields = dict(sorted(fields.items(), key=lambda item: isinstance(item[1].kind, Groups)))
        self.table = deepcopy(table)
        self.implied: Table = {}
        """What the empty cells came to, the last time that the table was good."""
        self.index, self.rows = 0, 20
        self.enter_cell()

    @property
    def cells(self) -> list[Cell]:
        return list(every_cell(self.fields, self.table))

    @property
    def here(self) -> tuple[Table, Cell]:
        return self.table, self.cells[self.index]

    @property
    def _list_key(self) -> str | None:
        return next((key for key, field in self.fields.items() if isinstance(field.kind, Groups)), None)

    def contents(self) -> Any:
        return self.table, self.index

    def restore(self, contents: Any) -> None:
        self.table, self.index = contents

    def _go(self, index: int) -> None:
        self.index = index % len(self.cells)
        self.enter_cell()

    def typed(self) -> None:
        """The hand follows its weapon through a renaming."""
        here = self.here[1]
        held = len(here.path) == 3 and here.path[2] == "name" and here.raw(self.table) == self.table.get("holding", "")
        super().typed()
        if held:
            self.table["holding"] = self.field.text

    def press(self, key: Key) -> bool:
        steps = {"tab": 1, "down": 1, "shift+tab": -1, "up": -1}
        if key.name in steps:
            self._go(self.index + steps[key.name])
        elif key.name in ("pagedown", "pageup"):
            self._go(
                max(0, min(len(self.cells) - 1, self.index + (self.rows if key.name == "pagedown" else -self.rows)))
            )
        elif key.name == "enter":
            self._finish()
        elif key.name == "escape":
            self.before_leaving(partial(self.desk.close, self))
        else:
            return self.type(key)
        return True

    def _finish(self, then: Callable[[], object] = lambda: None) -> None:
        problems = problems_of(self.read, self.table)
        if problems:
            self._go(next((i for i, each in enumerate(self.cells) if problem_at(problems, each)), self.index))
            raise Refusal(problem_at(problems, self.here[1]) or next(iter(problems.values())))
        if self.changed:
            self.apply(self.table)
        self.desk.close(self)
        then()

    def ways_to_save(self, then: Callable[[], object]) -> list[tuple[str, Callable[[], object]]]:
        return [(self.words("menu.apply"), partial(self._finish, then))]

    def _add(self, key: str) -> None:
        self.enter_cell()
        self.will_change()
        self.table.setdefault(key, []).append({"name": self.words(f"field.{key}")})
        self._go(next(i for i, each in enumerate(self.cells) if each.path[:2] == (key, len(self.table[key]) - 1)))

    def _remove(self, key: str) -> None:
        path = self.here[1].path
        if path[0] != key:
            raise Refusal("not-on-weapon")
        self.enter_cell()
        self.will_change()
        if self.table[key].pop(int(path[1])).get("name") == self.table.get("holding"):
            self.table["holding"] = UNARMED
        self._go(min(self.index, len(self.cells) - 1))

    def bindings(self) -> list[Binding]:
        bind, key = self.desk.bind, self._list_key
        lists = (
            [bind("form-add", partial(self._add, key)), bind("form-remove", partial(self._remove, key))] if key else []
        )
        return [*lists, bind("form-undo", self.undo), bind("form-save", self._finish, self.words("menu.apply"))]

    def help(self) -> list[Section]:
        return [(self.words("topic.editor"), [self.words("guide.editor")])]

    # Drawing

    def _label(self, each: Cell) -> str:
        names = [self.words(f"{self.group}.{step}") for step in each.path if isinstance(step, str)]
        return names[-1] if len(each.path) == 3 else " ".join(names)

    def draw(self, width: int, height: int) -> list[Line]:
        words, cells, problems = self.words, self.cells, problems_of(self.read, self.table)
        self.implied = self.implied if problems else self.read(self.table)
        problem = problem_at(problems, cells[self.index])
        key = cells[self.index].field.key
        about = words(f"ruling-help.{key}") if self.group == "ruling" else ""
        status = (
            span(words.say(problem), "danger bold") if problem else span(f"{self.about_cell()} {about}".strip(), "dim")
        )
        hints = [
            self.hint("enter", "apply"),
            self.hint("tab", "next"),
            *map(offered, self.bindings()[:-2]),
            self.hint("escape", "cancel"),
        ]
        footer = self.footer(hints, width)
        status_lines = block(
            wrap([Span(" "), status], width, 1) if not self.desk.notices else [], width, 3 if about else 2
        )
        room = max(1, height - 1 - len(footer) - len(status_lines) - 2)

        places: list[int | str] = []
        for index, each in enumerate(cells):
            if len(each.path) == 3 and each.path[:2] != cells[index - 1].path[:2]:
                places.append(f"{words(f'field.{each.path[0]}')} {int(each.path[1]) + 1}")
            places.append(index)
        across = max(1, min((width - 2) // _NARROWEST_COLUMN, -(-len(places) // room)))
        self.rows = rows = min(room, -(-len(places) // across))
        first = max(0, places.index(self.index) // rows - across + 1)
        wide = (width - 2) // across
        labels = min(wide // 2 + 4, max(cell_len(self._label(each)) for each in cells) + 1)

        def line(place: int | str) -> Line:
            if isinstance(place, str):
                return [span(f" ── {place} ", "accent bold")]
            each, current = cells[place], place == self.index
            implied = each.text(self.implied, words)
            value = self.draw_cell(
                self.table,
                each,
                wide - labels - 3,
                current=current,
                bad=bool(problem_at(problems, each)),
                implied=implied,
            )
            label = Span(("▸ " if current else "  ") + cell(self._label(each), labels), "key" if current else "dim")
            return toned([label, *value], "", partial(self._go, place))

        columns = [
            block([*map(line, places[n * rows : (n + 1) * rows])], wide, rows) for n in range(first, first + across)
        ]
        hidden = len(places) - (first + across) * rows
        foot = " ".join([f"←{first * rows}"] * bool(first) + [f"{hidden}→"] * (hidden > 0))
        title = words("command.rulings") if self.group == "ruling" else words("topic.editor")
        count = [span(words("form.problems", n=len(problems)), "danger bold")] if problems else []
        body = box([span(str(self.table.get("name") or title), "bold")], beside(*columns), width, room + 2, foot=foot)
        return [self.header([span(title, "bold")], width, count), *body, *status_lines, *footer]
