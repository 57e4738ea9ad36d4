"""Reading the log: scrolling, searching, filtering by combatant, and copying or reversing an entry."""

from bisect import bisect_left
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from tracker.engine.actions import Command
from tracker.engine.message import Refusal
from tracker.history.amend import last_action
from tracker.ui.content import BLANK, DIM, KEY, join, text
from tracker.ui.hints import command_hint
from tracker.ui.keys import Key, KeyCommand
from tracker.ui.prompts.base import FightContext, Prompt
from tracker.ui.session.log_search import LogSearch, entry_text
from tracker.ui.widgets.fight.action_bar import BarView

_STEPS = {"up": 1, "down": -1, "pageup": 6, "pagedown": -6, "left": 6, "right": -6}


class LogBrowser(Prompt):
    help_topic = "log"

    def __init__(self, context: FightContext, copy: Callable[[str], object], *, searching: bool = False) -> None:
        super().__init__(context)
        self.has_field, self._copy = searching, copy
        self.whose: str | None = None
        self.search()

    @property
    def pointing_at(self) -> str | None:
        return self.whose

    # Which entries

    def search(self) -> None:
        self.index = LogSearch(self.game, self.context.gists, self.text, self.whose)
        self._select(0)

    def _select(self, stop: int) -> None:
        self._stop = stop
        """Which of the index's `stops` is selected."""
        self._steps = deque([0])
        """Moves from there that wait for the search to get further, so that their keys need not."""

    def _take_steps(self, read: Callable[[int], None]) -> int | None:
        """As far as `read` gets. It gives the selected entry's place among those listed."""
        index = self.index
        while self._steps:
            if (missing := self._stop + self._steps[0] + 1 - len(index.stops)) > 0 and not index.complete:
                read(count := len(index.numbers) + missing)
                if len(index.numbers) < count and not index.complete:
                    break
            else:
                self._stop = max(0, min(self._stop + self._steps.popleft(), len(index.stops) - 1))
        return index.stops[self._stop] if index.stops else None

    @property
    def place(self) -> int | None:
        """Of the selected entry, as far as the history has been read."""
        return self._take_steps(self.index.ask_for)

    def _only(self, id: str | None) -> None:
        self.whose = id
        self.search()

    def _next_combatant(self) -> None:
        ids = [None, *self.context.listed]
        self._only(ids[(ids.index(self.whose) + 1) % len(ids)])

    # Keys

    def _number(self) -> int:
        """A key that acts on an entry must not depend on how fast it was typed, so this does wait for the search."""
        if (place := self._take_steps(self.index.find)) is None:
            raise Refusal("no-entry-selected")
        return self.index.numbers[place]

    def _leave_amending(self) -> None:
        """The GM may have come here from `amend`'s first question. Any other must be answered first."""
        if draft := self.game.session.draft:
            if draft.command.verb != "amend" or draft.steps:
                raise Refusal("answer-first")
            self.game.do(self.game.dialogue.cancel)

    def _reverse(self) -> None:
        number = self._number()
        self._leave_amending()
        self.game.play(Command("reverse", {"entry": str(number)}))
        self.context.overlay = None

    def _can_amend(self, number: int) -> bool:
        with suppress(Refusal):
            return self.game.session.history[number - 1] is last_action(self.game.session)[1]
        return False

    def _amend(self) -> None:
        if not self._can_amend(self._number()):
            raise Refusal("amend-earlier", key=self.commands()[0].shown_key)
        self._leave_amending()
        self.context.begin(Command("amend"))

    def commands(self) -> list[KeyCommand]:
        runs = {
            "log-reverse": self._reverse,
            "log-copy": lambda: self._copy(entry_text(self.game, self.index.history[self._number() - 1])),
            "log-search": lambda: setattr(self, "has_field", True),
            "log-filter": self._next_combatant,
        }
        own = [self.context.state.bind(name, run, group="log") for name, run in runs.items()]
        amend = self.context.offers.get("amend")
        return [*own, amend.key._replace(run=self._amend, group="log")] if amend else own

    def press(self, key: Key) -> bool:
        numbered = self.numbered(key)
        if self.has_field and key.name in ("enter", "escape"):
            self.has_field = False
            if key.name == "escape":
                self.edited("")
        elif self.has_field and key.name not in ("up", "down", "pageup", "pagedown"):
            return False
        elif key.name in ("escape", "backspace", "enter"):
            self.context.overlay = None
        elif key.digit:
            self._only(numbered)
        elif key.name in _STEPS:
            self._steps.append(_STEPS[key.name])
        elif key.name == "home":
            self._steps.append(len(self.index.history))
        elif key.name == "end":
            self._select(0)
        else:
            return False
        return True

    def edited(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.search()

    def pasted(self, text: str) -> str:
        self.has_field = True
        return text.strip()

    def clicked(self, kind: str, value: Any) -> None:
        if kind == "combatant":
            self._only(None if value == self.whose else value)
        elif kind == "entry":
            while not self.index.complete and value < next(reversed(self.index.numbers), value + 1):
                self.index.find(len(self.index.numbers) + 1)
            if value in self.index.numbers:
                self._select(bisect_left(self.index.stops, self.index.numbers.index(value)))

    def view(self, width: int, rows: int) -> BarView:
        words, place = self.words, self.place
        reverse, copy, search, only, *amend = map(command_hint, self.commands())
        if place is None or not self._can_amend(self.index.numbers[place]):
            amend = []
        found = BLANK if place is None else text(f"#{self.index.numbers[place]}", "bold")
        if self._steps:
            found = join(found, text(f"… {self.index.percent}%", DIM), gap=" ")
        elif place is None:
            found = text(words("bar.no-entry"), "$warning")
        if self.has_field:
            hints = [self.hint("enter", "done"), self.hint("escape", "cancel")]
            return BarView([join(text(words("command.search"), KEY), "  ", found)], placeholder="", hints=hints)
        whose = self.fight.combatants[self.whose].name if self.whose else words("bar.everyone")
        return BarView(
            [join(text(words("topic.log"), KEY), "  ", found)],
            below=[
                join(*amend, reverse, copy, gap="  ") if place is not None else BLANK,
                join(
                    join(only, text(whose, "bold"), gap=" "), join(search, text(self.text, "bold"), gap=" "), gap="  "
                ),
            ],
            hints=[self.hint("up down", "select"), self.hint("left right", "turn-page"), self.hint("escape", "back")],
        )
