"""The house rules and the library's, each with what it does: to make, edit, bring in, keep or delete."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.content import Content

from tracker.commands.house_commands import named
from tracker.engine.house.declared import HouseRules, Reminder
from tracker.engine.message import Refusal
from tracker.engine.sheets.house_tables import KINDS, HouseRule, listed
from tracker.text.house import rule_name, what_it_does
from tracker.ui.content import DIM, cell, join, paragraphs, text
from tracker.ui.keys import Key, KeyCommand
from tracker.ui.matching import best_matches
from tracker.ui.screens.forms.house.books import RuleBook
from tracker.ui.screens.forms.house.rule_editor import open_rule_editor
from tracker.ui.screens.listing import ListScreen
from tracker.ui.widgets.field import Field
from tracker.ui.widgets.lines import Lines
from tracker.ui.widgets.lists import MarkedList


class Listed(NamedTuple):
    kind: str
    rule: HouseRule | None = None
    """None is a new one."""
    own: bool = False


class RuleList(ListScreen[Listed]):
    topic, guide = "command.house-rules", "guide.house-rules"

    def __init__(self, book: RuleBook, selected: Sequence[str] = ()) -> None:
        """`selected` are the ids of those whom a new rule is likely to be for."""
        super().__init__(book.state)
        self.book, self.ruleset, self.selected = book, book.rules.name, selected
        self._stock = book.library.house(book.rules, every_language=False)
        self._listed: HouseRules | None = None
        self._searched: str | None = None

    def compose_body(self) -> ComposeResult:
        yield Field(classes="search")
        yield MarkedList(classes="panel")
        yield Lines(id="explanation")

    def refill(self) -> None:
        house, typed = self.book.house, self.typed.strip()
        own = [Listed(kind, rule, own=True) for kind, rules in listed(house).items() for rule in rules]
        library = [
            Listed(kind, rule)
            for kind, rules in listed(self.book.offered if typed else self._stock).items()
            for rule in rules
            if not isinstance(rule, Reminder) and not named(house, kind, rule.name)
        ]
        found = [item for items in (own, library) for item in best_matches(typed, ((self._names(i), i) for i in items))]
        new = [Listed(kind) for kind in self.book.kinds]
        # After a change the selection stays where it was, and after typing it is on the best match.
        index = self.index if self._listed and self._searched == self.typed else 0
        self._listed, self._searched = house, self.typed
        self.list_items([*found, *new] if typed else [*new, *found], index)

    def _names(self, item: Listed) -> list[str]:
        return [item.rule.note if isinstance(item.rule, Reminder) else getattr(item.rule, "name", "")]

    def settle(self) -> None:
        if self._listed is not self.book.house:
            self.refill()

    def take(self, item: Listed) -> None:
        to = () if item.own else self.selected
        editor = open_rule_editor(self.book, item.kind, item.rule, name=self.typed.strip(), to=to)
        if self.book.fight:  # In a session the players are waiting, so go straight back to it.
            editor.done = self.close

    def press(self, key: Key) -> bool:
        if key.name != "escape" and (key.name != "backspace" or self.typed):
            return super().press(key)
        self.close()
        return True

    def _own(self) -> HouseRule:
        if not (self.current and self.current.own and self.current.rule):
            raise Refusal("not-own-rule", heading=self.words(self.book.heading))
        return self.current.rule

    def _keep(self) -> None:
        if isinstance(rule := self._own(), Reminder):
            raise Refusal("reminder-not-kept")
        self.book.keep(rule)

    def commands(self) -> list[KeyCommand]:
        bind, words = self.state.bind, self.words
        return [
            bind("form-save", self._keep, words("rule-field.keep")),
            bind("form-remove", lambda: self.book.forget(self._own()), words("command.home-delete")),
        ]

    # Drawing

    def group(self, item: Listed) -> str:
        return self.words(self.book.heading if item.own else "topic.library") if item.rule else ""

    def line(self, item: Listed, width: int) -> Content:
        words = self.words
        if item.rule is None:
            return join(text(words(f"house.new-{item.kind}"), "$accent"), self.typed.strip(), gap="  ")
        kinds = max(cell_len(words(f"what.{kind}")) for kind in KINDS) + 1
        name = text(cell(rule_name(words, item.rule), min(22, width // 4)), "bold")
        kind = text(cell(words(f"what.{item.kind}"), kinds), DIM)
        return join(name, " ", kind, what_it_does(words, self.book.rules, item.rule))

    def show(self) -> None:
        words, item = self.words, self.current
        assert item
        self.query_one(Field).placeholder = words("house.find")
        about = what_it_does(words, self.book.rules, item.rule) if item.rule else words(f"house.about-{item.kind}")
        self.query_one("#explanation", Lines).show(lambda width: paragraphs(about, width, "" if item.rule else DIM))

    def hints(self) -> list[Content]:
        item = self.current
        if item and item.own:
            names = ["form-remove"] if item.kind == "reminder" else ["form-save", "form-remove"]
            return [self.hint("enter", "edit"), *self.command_hints(*names), self.hint("escape", "back")]
        return [self.hint("enter", "bring-in" if item and item.rule else "make"), self.hint("escape", "back")]
