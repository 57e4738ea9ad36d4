"""Reading the log: scrolling, searching, filtering by combatant, and reversing an entry."""

from typing import TYPE_CHECKING

from tracker.engine.actions import Command
from tracker.engine.message import Refusal
from tracker.engine.words import fold
from tracker.text.log import tell
from tracker.ui.field import TextField, moved
from tracker.ui.fight.modes.mode import Mode
from tracker.ui.keys import Binding, Key, dispatch
from tracker.ui.lines import Line, Span, span
from tracker.ui.page import offered

if TYPE_CHECKING:
    from tracker.ui.fight.page import FightPage


class LogBrowser(Mode):
    help_topic = "log"

    def __init__(self, page: "FightPage", searching: bool) -> None:
        super().__init__(page)
        self.search, self.searching = TextField(), searching
        self.whose: str | None = None
        self.numbers: list[int] = []
        """The entries that are listed."""
        self.index = 0
        self._texts: dict[int, str] = {}
        history = self.game.session.history
        self.superseded = {number for entry in history for number in (entry.amends, entry.reverses)}
        self._filter()

    @property
    def reading_log(self) -> "LogBrowser":
        return self

    @property
    def pointing_at(self) -> str | None:
        return self.whose

    def _text(self, number: int) -> str:
        if number not in self._texts:
            told = tell(self.words, self.game.rules, self.game.session.history[number - 1])
            self._texts[number] = fold(" ".join([told.text, *told.details]))
        return self._texts[number]

    def _filter(self) -> None:
        wanted, plain = fold(self.search.text), not (self.search.text or self.whose)
        self.numbers = [
            number
            for number, entry in enumerate(self.game.session.history, 1)
            if (
                entry.verb != "end"
                or (plain and any(getattr(event, "kind", "") in ("round", "expired") for event in entry.events))
            )
            and (self.whose is None or self.whose in entry.cast)
            and (not wanted or wanted in self._text(number))
        ]
        self._move(len(self.numbers) - 1, -1)

    def _move(self, index: int, onwards: int) -> None:
        """The start of a round is listed, but is no entry to stop on."""
        history, places = self.game.session.history, range(len(self.numbers))
        near = [*places[index::onwards], *places[index::-onwards]] if places else []
        self.index = next((i for i in near if history[self.numbers[i] - 1].verb != "end"), 0)

    def _only(self, id: str | None) -> None:
        self.whose = id
        self._filter()

    def _next_combatant(self) -> None:
        ids = [None, *self.page.listed]
        self._only(ids[(ids.index(self.whose) + 1) % len(ids)])

    def _reverse(self) -> None:
        if not self.numbers or self.game.dialogue.open:
            raise Refusal("answer-first" if self.numbers else "nothing-to-undo")
        self.game.play(Command("reverse", {"entry": str(self.numbers[self.index])}))
        self.page.detour = None

    def bindings(self) -> list[Binding]:
        bind = self.page.desk.bind
        return [
            bind("log-reverse", self._reverse),
            bind("log-search", lambda: setattr(self, "searching", True)),
            bind("log-filter", self._next_combatant),
        ]

    def press(self, key: Key) -> bool:
        numbered = self.numbered(key)
        if self.searching and key.name in ("enter", "escape"):
            self.searching = False
            if key.name == "escape":
                self.search.set("")
                self._filter()
        elif self.searching and self.search.press(key):
            self._filter()
        elif key.name in ("escape", "backspace", "enter"):
            self.page.detour = None
        elif key.digit:
            self._only(numbered)
        elif key.name in ("up", "down") and self.numbers:
            step = 1 if key.name == "down" else -1
            self._move(max(0, min(len(self.numbers) - 1, self.index + step)), step)
        elif (index := moved(self.index, len(self.numbers), key, 6)) is not None:
            self._move(index, 1)
        else:
            return dispatch(self.bindings(), key)
        return True

    def paste(self, text: str) -> None:
        self.searching = True
        self.search.insert(text.strip())
        self._filter()

    def click_combatant(self, id: str) -> None:
        self._only(None if id == self.whose else id)

    def click_entry(self, number: int) -> None:
        self.index = self.numbers.index(number) if number in self.numbers else self.index

    def draw(self, width: int, rows: int) -> list[Line]:
        words = self.words
        reverse, search, only = self.bindings()
        whose = self.fight.combatants[self.whose].name if self.whose else words("bar.everyone")
        typed = self.search.draw(width // 2, "bold") if self.searching else [span(self.search.text, "bold")]
        return [
            [
                span(words("topic.log"), "accent bold"),
                span("" if self.numbers else f"  {words('bar.no-entry')}", "warning"),
            ],
            [Span("  "), *offered(search), Span("  "), *typed],
            [Span("  "), *offered(only), Span("  "), span(whose, "bold")],
            [Span("  "), *offered(reverse), Span(f"  #{self.numbers[self.index]}" if self.numbers else "", "bold")],
        ]

    def hints(self) -> list[Line]:
        if self.searching:
            return [self.page.hint("enter", "done"), self.page.hint("escape", "cancel")]
        return [self.page.hint("up down", "select"), self.page.hint("number", "only"), self.page.hint("escape", "back")]
