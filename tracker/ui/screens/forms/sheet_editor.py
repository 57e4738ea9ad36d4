"""The editor for every field of a sheet: in groups, with the notes in a text area."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.content import Content
from textual.widget import Widget

from tracker.engine.fields import Group, Groups, items
from tracker.engine.house.declared import Ability, HouseRules
from tracker.engine.message import Refusal
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.house_tables import sheet_problems
from tracker.engine.sheets.house_words import HouseWords
from tracker.engine.sheets.tables import BadSheet, Table, read_sheet, rewrite, sheet_fields, whole_sheet
from tracker.engine.state import SIDES, UNARMED, AnyCombatant
from tracker.engine.words import fold
from tracker.storage.unfinished import Unfinished
from tracker.ui.content import BLANK, KEY, join, text
from tracker.ui.keys import Key, KeyCommand
from tracker.ui.screens.dialogs.search_menus import Choice, SearchMenu
from tracker.ui.screens.forms.cells import Cell, every_cell, is_of_house_rules, problem_at
from tracker.ui.screens.forms.editor import Apply, Editor
from tracker.ui.screens.forms.field_groups import NOTES, group_name, group_of, in_groups
from tracker.ui.screens.forms.house import vocabulary
from tracker.ui.screens.forms.house.counters import offer_counters
from tracker.ui.session.game import Game, library_for
from tracker.ui.state import AppState
from tracker.ui.widgets.lines import LazyLines, Lines
from tracker.ui.widgets.notes import Notes
from tracker.ui.widgets.preview import Preview


def sheet_editor_in(game: Game, who: AnyCombatant) -> "SheetEditor":
    def apply(table: Table) -> None:
        game.do(partial(game.controller.change_sheet, who.id, table))

    return SheetEditor(game.state, game.rules, whole_sheet(who), apply, game.fight.house, joined=who)


class SheetEditor(Editor):
    def __init__(
        self,
        state: AppState,
        rules: AnyRuleset,
        table: Table,
        apply: Apply,
        house: HouseRules,
        joined: AnyCombatant | None = None,
    ):
        """Someone who has `joined` a fight keeps their id, and is one person.

        The sheet may name the rules in `house`, and those in the library.
        """
        fields = {key: each for key, each in sheet_fields(rules).items() if not (joined and key in ("id", "count"))}
        super().__init__(state, rules, in_groups(fields), table, apply)
        self.house, self.joined, self._notes_title = house, joined, BLANK
        self._previewed: AnyCombatant | None = None
        """Who the sheet came to, the last time that it was good."""
        self._tab_order = dict(sorted(fields.items(), key=lambda item: isinstance(item[1].kind, Groups)))

    def tab_stops(self) -> list[Cell]:
        """Tab is typed blind, so it keeps to the order of declaration, and comes to the house rules' fields last."""
        return sorted(every_cell(self._tab_order, self.table), key=lambda each: is_of_house_rules(each.field))

    @cached_property
    def _with_library(self) -> HouseRules:
        return self.house.over(library_for(self.state).house(self.rules))

    @cached_property
    def _names(self) -> HouseWords:
        listed = library_for(self.state).house(self.rules, every_language=False)
        return HouseWords(self.rules, self.house.over(listed), None)

    def offered(self, each: Cell) -> Sequence[str]:
        attribute = each.field.attribute
        others = self.game_beneath.fight.combatants.values() if self.game_beneath else ()
        if attribute in ("effect_names", "inflicts_mark"):
            return list(vocabulary.marks(self.words, self._names).values())
        if attribute == "ability_names":
            return list(self._names.house.abilities)
        if attribute == "own_counters":
            spent = (name for ability in self._abilities(self._previewed) for name in ability.spend)
            names = (*spent, *(name for other in others for name in other.own_counters))
            return [name for name in dict.fromkeys(names) if name not in self._names.counters]
        if attribute == "group_name":
            return list(dict.fromkeys(other.group_name for other in others if other.group_name))
        if attribute == "side":
            return [self.words(f"side.{side}") for side in dict.fromkeys((*SIDES, *(other.side for other in others)))]
        return [self.words("house.cue")] if attribute == "arrival" else []

    def _abilities(self, who: AnyCombatant | None) -> list[Ability]:
        names = who.ability_names if who else ()
        return [ability for name in names if (ability := self._with_library.ability(name))]

    def before_applying(self, go_on: Callable[[], object]) -> None:
        """An ability that is new on the sheet may spend a counter that is not there."""
        who = self._previewed
        assert who

        def add(counters: dict[str, int]) -> None:
            if counters:
                self.table["counters"] = (whole_sheet(who).get("counters") or {}) | counters
            go_on()

        had = {fold(name) for name in items(self.original.get("abilities") or ())}
        new = [ability for ability in self._abilities(who) if fold(ability.name) not in had]
        offer_counters(self.state, self.rules, [who], new, add)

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
        if sheet_problems(rules, self.house, who) and (problems := sheet_problems(rules, self._with_library, who)):
            raise BadSheet(problems)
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
            lines = notes.navigator
            at_edge = lines.is_first_wrapped_line if key.name == "up" else lines.is_last_wrapped_line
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
        choices = []
        for n, each in enumerate(self.cells):
            group = group_name(self.words, self.table, each)
            choices.append(Choice(n, self.label(each), group, (each.field.key, *each.field.kind.also)))
        self.state.open(SearchMenu(self.state, self.words("command.form-jump"), choices, self.go))

    def _add(self, key: str) -> None:
        self.new_undo_step()
        self.table[key] = [*(self.table.get(key) or ()), {"name": self.words(f"field.{key}")}]
        paths = [each.path[:2] for each in every_cell(self.fields, self.table)]
        self.go(paths.index((key, len(self.table[key]) - 1)))

    @property
    def _lists(self) -> list[str]:
        """Weapons, and any other things that a sheet can have several of, such as spells."""
        return [key for key, each in self.fields.items() if isinstance(each.kind, Groups)]

    def _remove(self) -> None:
        path = self.here[1].path
        if (key := str(path[0])) not in self._lists:
            raise Refusal("not-on-weapon")
        self.new_undo_step()
        if self.table[key].pop(int(path[1])).get("name") == self.table.get("holding") and key == self._lists[0]:
            self.table["holding"] = UNARMED
        cells = list(every_cell(self.fields, self.table))
        self.go(min(self.index, max(n for n, each in enumerate(cells[:-1]) if group_of(each) != "house")))

    def commands(self) -> list[KeyCommand]:
        """The keys add and remove the kind of thing that the cursor is on, or else a weapon. The menu adds any."""
        bind, own = self.state.bind, []

        def label(verb: str, key: str) -> str:
            plain, what = key == self._lists[0], self.words(f"field.{key}").lower()
            return self.words(f"command.form-{verb}" if plain else f"command.form-{verb}-other", what=what)

        here = self.here[1].path[0]
        for key in self._lists:
            add = partial(self._add, key)
            if key == (here if here in self._lists else self._lists[0]):
                own.append(bind("form-add", add, label("add", key)))
                own.append(bind("form-remove", self._remove, label("remove", key)))
            else:
                own.append(KeyCommand(f"form-add-{key}", (), label("add", key), add))
        return [bind("form-jump", self._jump), *own, bind("form-new-line", self._new_line), *super().commands()]

    # Drawing

    def label(self, each: Cell) -> str:
        return self.words("field.weapon-hp" if each.keys == ["weapon", "hp"] else f"field.{each.field.key}")

    def lines(self, width: int) -> LazyLines:
        cells = self.cells[:-1]  # The notes have a panel of their own.
        labels = min(22, max(cell_len(self.label(each)) for each in cells) + 1) + 2
        return self.in_columns(cells, labels, width, group_of, partial(group_name, self.words, self.table))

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
