"""Adding combatants: find a sheet in the library by a few letters, type new ones, or take a file's."""

import re
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from tracker.engine import limits
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.tables import NewCombatant, Table, read_sheet
from tracker.engine.words import fold, narrow, read_whole
from tracker.storage.library import Library
from tracker.ui.desk import Desk
from tracker.ui.field import TextField
from tracker.ui.fight.panels.sheet import sheet_lines
from tracker.ui.keys import Binding, Key
from tracker.ui.lines import Line, Span, apart, block, paragraphs, span
from tracker.ui.page import Section, offered
from tracker.ui.pages.lists import ListPage


def matching(sheets: Sequence[Table], text: str) -> list[Table]:
    """Those with the letters in their name, first those that have a word that starts with them."""
    wanted = fold(text)
    found = [sheet for sheet in sheets if wanted in fold(sheet["name"])]
    return sorted(found, key=lambda sheet: f"-{wanted}" not in f"-{fold(sheet['name'])}")


class LibraryPage(ListPage[Table | None]):
    """None in the list is a new sheet."""

    def __init__(
        self,
        desk: Desk,
        rules: AnyRuleset,
        library: Library,
        add_combatants: Callable[[Sequence[NewCombatant]], object],
        from_file: Callable[[], object],
    ) -> None:
        super().__init__(desk)
        self.rules, self.ruleset, self.add_combatants, self.from_file = rules, rules.name, add_combatants, from_file
        library.language = desk.words.language
        self.sheets, self.listed = library.sheets(rules), library.sheets(rules, every_language=False)
        desk.warn(*library.take_warnings())
        self.field, self.hidden = TextField(), False
        self._list()

    def _typed(self) -> tuple[str, str]:
        """The name, and the count that may follow it."""
        found = re.fullmatch(r"(.*?)(?:\s*[x×*]?\s+|\s+[x×*]|(?<=\D))(\d+)\s*", self.field.text)
        named_so = found and matching(self.sheets, self.field.text)
        return (found[1].strip(), narrow(found[2])) if found and not named_so else (self.field.text.strip(), "")

    def _list(self) -> None:
        name = self._typed()[0]
        found: list[Table | None] = list(matching(self.sheets, name) if name else self.listed)
        current, items = self.current, [*found, None] if name else [None, *found]
        self.show(items, items.index(current) if current in found and self._typed()[1] else 0)

    def take(self, item: Table | None) -> None:
        name, count = self._typed()
        if item is None:
            from tracker.ui.pages.grid import newcomers

            first = {"name": name, "count": count, "hidden": "yes" * self.hidden}
            self.desk.close(self)
            self.desk.open(newcomers(self.desk, self.rules, first, self.add_combatants))
            return
        newcomer = read_sheet(self.rules, item | {"hidden": self.hidden})
        self.add_combatants([replace(newcomer, count=read_whole(count, 1, limits.COMBATANTS)) if count else newcomer])
        self.desk.close(self)

    def press(self, key: Key) -> bool:
        if key.name == "escape" or (key.name == "backspace" and not self.field.text):
            self.desk.close(self)
        elif key.name == "tab":
            self.hidden = not self.hidden
        elif self.field.press(key):
            self._list()
        else:
            return super().press(key)
        return True

    def paste(self, text: str) -> None:
        from tracker.importers.pasted import is_importable

        if is_importable(text):
            self.desk.close(self)
            self.desk.page.paste(text)
        else:
            self.field.insert(text.strip())
            self._list()

    def _file(self) -> None:
        self.desk.close(self)
        self.from_file()

    def bindings(self) -> list[Binding]:
        return [self.desk.bind("form-file", self._file)]

    def help(self) -> list[Section]:
        return [(self.words("topic.library"), [self.words("guide.library")])]

    def line(self, item: Table | None, width: int) -> Line:
        name, count = self._typed()
        times = [Span(f" ×{count}", "accent bold")] if count and item is self.current else []
        if item is None:
            return [
                span(self.words("library.new-named", name=name) if name else self.words("library.new"), "accent"),
                *times,
            ]
        return apart(
            [span(item["name"]), *times], [Span(f"HP {read_sheet(self.rules, item).combatant.hp:<3}", "dim")], width
        )

    def _details(self, width: int) -> tuple[Line, list[Line]]:
        if self.current is None:
            return [span(self.words("library.new"), "bold")], paragraphs(self.words("guide.library"), width, "dim")
        combatant = read_sheet(self.rules, self.current).combatant
        return [span(combatant.name, "bold")], sheet_lines(
            self.words, self.rules, self.rules.fight_type(), combatant, width
        )

    def draw(self, width: int, height: int) -> list[Line]:
        words = self.words
        hints = [
            self.hint("enter", "add"),
            self.hint("tab", "hidden"),
            *map(offered, self.bindings()),
            self.hint("escape", "cancel"),
        ]
        footer = self.footer(hints, width)
        prompt = [span(f" {words('library.find')} ", "accent bold"), *self.field.draw(width // 2, "bold")]
        prompt += [span("" if self.field.text else f" {words('library.example')}", "dim")]
        hidden = [span(f" {words('event.hidden')} ", "warning badge")] * self.hidden
        top = [self.header([span(words("command.add"), "bold")], width, hidden), *block([prompt], width, 1)]
        return [
            *top,
            *self.panels([span(words("topic.library"), "bold")], self._details, width, height - 2 - len(footer)),
            *footer,
        ]
