"""Adding combatants: find a sheet in the library by a few letters, type new ones, or take a file's."""

import re
from collections.abc import Callable, Sequence
from copy import deepcopy

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content

from tracker.engine import limits
from tracker.engine.house.declared import NO_HOUSE_RULES
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.tables import Table, read_sheet
from tracker.engine.words import fold, narrow, read_whole
from tracker.storage.library import Library
from tracker.ui.content import BADGE, BLANK, DIM, KEY, apart, join, paragraphs, text
from tracker.ui.keys import Key, KeyCommand
from tracker.ui.screens.base import BaseScreen
from tracker.ui.screens.forms.cells import matching
from tracker.ui.screens.forms.grid import AddCombatants, newcomers_grid
from tracker.ui.screens.listing import ListScreen
from tracker.ui.state import AppState
from tracker.ui.widgets.field import Field
from tracker.ui.widgets.lists import MarkedList
from tracker.ui.widgets.preview import Preview


class LibraryScreen(ListScreen[Table | None]):
    """None in the list is a new sheet."""

    topic, guide = "command.add", "guide.library"

    def __init__(
        self,
        state: AppState,
        rules: AnyRuleset,
        library: Library,
        add_combatants: AddCombatants,
        from_file: Callable[[], object],
        at_hand: Sequence[Table] = (),
    ) -> None:
        """The sheets `at_hand` are offered after the library's, unless it has their names."""
        super().__init__(state)
        self.rules, self.ruleset, self.add_combatants, self.from_file = rules, rules.name, add_combatants, from_file
        library.language = state.words.language
        self.sheets, self.listed = library.sheets(rules), library.sheets(rules, every_language=False)
        known = {fold(sheet["name"]) for sheet in self.sheets}
        more = [sheet for sheet in at_hand if fold(sheet["name"]) not in known]
        self.sheets, self.listed = [*self.sheets, *more], [*self.listed, *more]
        state.warn(*library.take_warnings())
        self.hidden = False

    def compose_body(self) -> ComposeResult:
        yield Field(classes="search")
        with Horizontal():
            yield MarkedList(classes="panel")
            yield Preview()

    def _name_and_count(self) -> tuple[str, str]:
        """The name, and the count that may follow it."""
        found = re.fullmatch(r"(.*?)(?:\s*[x×*]?\s+|\s+[x×*]|(?<=\D))(\d+)\s*", self.typed)
        named_so = found and matching(self.sheets, self.typed)
        return (found[1].strip(), narrow(found[2])) if found and not named_so else (self.typed.strip(), "")

    def refill(self) -> None:
        name = self._name_and_count()[0]
        found: list[Table | None] = list(matching(self.sheets, name) if name else self.listed)
        current, items = self.current, [*found, None] if name else [None, *found]
        self.list_items(items, items.index(current) if current in found and self._name_and_count()[1] else 0)

    def take(self, item: Table | None) -> None:
        name, count = self._name_and_count()
        if item is None:
            first = {"name": name, "count": count, "hidden": "yes" if self.hidden else ""}
            self.close()
            self.state.open(newcomers_grid(self.state, self.rules, first, self.add_combatants))
            return
        newcomer = read_sheet(self.rules, item | {"hidden": self.hidden})
        newcomer = replace(newcomer, count=read_whole(count, 1, limits.COMBATANTS)) if count else newcomer
        self.add_combatants([newcomer], NO_HOUSE_RULES)
        self.close()

    def _edit_first(self) -> None:
        """As for reinforcements, who must not be seen on the stage before their `arrives` is set."""
        name, count = self._name_and_count()
        first = deepcopy(self.current or {"name": name}) | ({"count": count} if count else {})
        self.close()
        grid = newcomers_grid(
            self.state, self.rules, first | ({"hidden": "yes"} if self.hidden else {}), self.add_combatants
        )
        grid.changed = True
        self.state.open(grid)
        grid.edit_sheet()

    def press(self, key: Key) -> bool:
        if key.name == "escape" or (key.name == "backspace" and not self.typed):
            self.close()
        elif key.name == "tab":
            self.hidden = not self.hidden
        else:
            return super().press(key)
        return True

    def paste(self, text: str) -> None:
        """A roster or a sheet is for the fight beneath."""
        from tracker.importers.pasted import is_importable

        if is_importable(text) and isinstance(beneath := self.state.screens[-2], BaseScreen):
            self.close()
            beneath.paste(text)
        else:
            super().paste(text)

    def _file(self) -> None:
        self.close()
        self.from_file()

    def commands(self) -> list[KeyCommand]:
        return [self.state.bind("form-file", self._file), self.state.bind("form-sheet", self._edit_first)]

    def line(self, item: Table | None, width: int) -> Content:
        name, count = self._name_and_count()
        times = text(f" ×{count}", KEY) if count and item is self.current else BLANK
        if item is None:
            new = self.words("library.new-named", name=name) if name else self.words("library.new")
            return join(text(new, "$accent"), times)
        return apart(join(item["name"], times), text(f"HP {read_sheet(self.rules, item).combatant.hp:<3}", DIM), width)

    def show(self) -> None:
        words, preview = self.words, self.query_one(Preview)
        self.query_one(Field).placeholder = words("library.find")
        self.query_one(MarkedList).border_title = text(words("topic.library"))
        if self.current is None:
            preview.show_titled("", lambda width: paragraphs(words("guide.library"), width, DIM))
        else:
            preview.show_sheet(words, self.rules, read_sheet(self.rules, self.current).combatant)

    def status(self) -> Content:
        return text(f" {self.words('event.hidden')} ", f"{BADGE} $warning") if self.hidden else BLANK

    def hints(self) -> list[Content]:
        own = [self.hint("enter", "add"), self.hint("tab", "hidden"), *self.command_hints("form-file", "form-sheet")]
        return [*own, self.hint("escape", "cancel")]
