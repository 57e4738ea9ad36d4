"""Reading the log: scrolling, searching, filtering by combatant, and copying or reversing an entry."""

from collections.abc import Callable
from typing import Any

from tracker.engine.actions import Command
from tracker.engine.events import Entry
from tracker.engine.message import Refusal
from tracker.engine.words import fold
from tracker.text.log import tell
from tracker.ui.content import BLANK, DIM, KEY, join, text
from tracker.ui.hints import command_hint
from tracker.ui.keys import Key, KeyCommand
from tracker.ui.prompts.base import FightContext, Prompt
from tracker.ui.session.log_index import LogIndex
from tracker.ui.widgets.fight.action_bar import BarView

_STEPS = {"up": 1, "down": -1, "pageup": 6, "pagedown": -6, "left": 6, "right": -6}


def _has_outcome(entry: Entry) -> bool:
    """The end of a turn is listed for the round that it starts, but unless it rolled it is no entry to stop on."""
    return entry.verb != "end" or any(hasattr(event, "throws") for event in entry.events)


class LogBrowser(Prompt):
    help_topic = "log"

    def __init__(self, context: FightContext, copy: Callable[[str], object], *, searching: bool = False) -> None:
        super().__init__(context)
        self.has_field, self._copy = searching, copy
        self.whose: str | None = None
        self._texts: dict[int, str] = {}
        self._filter()

    @property
    def pointing_at(self) -> str | None:
        return self.whose

    # Which entries

    def _text(self, number: int) -> str:
        if number not in self._texts:
            told = tell(self.words, self.game.rules, self.game.session.history[number - 1])
            self._texts[number] = "\n".join([told.text, *told.details])
        return self._texts[number]

    def _filter(self) -> None:
        sought, whose = fold(self.text), self.whose

        def wanted(number: int, entry: Entry) -> bool:
            if not (sought or whose):
                return True
            about = _has_outcome(entry) and (whose is None or whose in entry.cast)
            return about and (not sought or sought in fold(self._text(number)))

        self.index = LogIndex(self.game.session.history, wanted)
        self._place = 0
        """Among those listed, counting from the newest. It may be beyond those that have been found so far."""

    def _stop_near(self, place: int, step: int) -> int | None:
        numbers, history = self.index.numbers, self.index.history
        place = max(0, min(place, len(numbers) - 1))
        near = (each for way in (step, -step) for each in range(len(numbers))[place::way])
        return next((each for each in near if _has_outcome(history[numbers[each] - 1])), None)

    @property
    def place(self) -> int | None:
        """Of the selected entry, as far as the history has been read."""
        self.index.ask_for(self._place + 20)
        return self._stop_near(self._place, 1)

    def _chosen(self) -> int | None:
        """The same for a key that acts on it, which must not depend on how fast it was typed."""
        place = self._place
        while True:
            self.index.find(place + 1)
            if place >= len(self.index.numbers) or _has_outcome(self.index.history[self.index.numbers[place] - 1]):
                return self._stop_near(place, 1)
            place += 1

    def _move(self, step: int) -> None:
        self._place = max(0, (self._chosen() or 0) + step)
        self._place = (self._chosen() if step > 0 else self._stop_near(self._place, -1)) or 0

    def _only(self, id: str | None) -> None:
        self.whose = id
        self._filter()

    def _next_combatant(self) -> None:
        ids = [None, *self.context.listed]
        self._only(ids[(ids.index(self.whose) + 1) % len(ids)])

    # Keys

    def _number(self) -> int:
        if (place := self._chosen()) is None:
            raise Refusal("no-entry-selected")
        return self.index.numbers[place]

    def _reverse(self) -> None:
        if self.game.dialogue.open:
            raise Refusal("answer-first")
        self.game.play(Command("reverse", {"entry": str(self._number())}))
        self.context.overlay = None

    def commands(self) -> list[KeyCommand]:
        runs = {
            "log-reverse": self._reverse,
            "log-copy": lambda: self._copy(self._text(self._number())),
            "log-search": lambda: setattr(self, "has_field", True),
            "log-filter": self._next_combatant,
        }
        return [self.context.state.bind(name, run, group="log") for name, run in runs.items()]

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
            for _ in range(abs(step := _STEPS[key.name])):  # One at a time, since the ends of turns do not count.
                self._move(1 if step > 0 else -1)
        elif key.name in ("home", "end"):
            self._place = len(self.index.history) if key.name == "home" else 0
        else:
            return False
        return True

    def edited(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self._filter()

    def pasted(self, text: str) -> str:
        self.has_field = True
        return text.strip()

    def clicked(self, kind: str, value: Any) -> None:
        if kind == "combatant":
            self._only(None if value == self.whose else value)
        elif kind == "entry":
            while not self.index.complete and value < next(reversed(self.index.numbers), value + 1):
                self.index.find(len(self.index.numbers) + 1)
            self._place = self.index.numbers.index(value) if value in self.index.numbers else self._place

    def view(self, width: int, rows: int) -> BarView:
        words, place = self.words, self.place
        reverse, copy, search, only = map(command_hint, self.commands())
        if place is None:
            found = text(words("bar.no-entry"), "$warning") if self.index.complete else text("…", DIM)
        else:
            found = text(f"#{self.index.numbers[place]}", "bold")
        if self.has_field:
            hints = [self.hint("enter", "done"), self.hint("escape", "cancel")]
            return BarView([join(text(words("command.search"), KEY), "  ", found)], placeholder="", hints=hints)
        whose = self.fight.combatants[self.whose].name if self.whose else words("bar.everyone")
        return BarView(
            [join(text(words("topic.log"), KEY), "  ", found)],
            below=[
                join(reverse, copy, gap="  ") if place is not None else BLANK,
                join(
                    join(only, text(whose, "bold"), gap=" "), join(search, text(self.text, "bold"), gap=" "), gap="  "
                ),
            ],
            hints=[self.hint("up down", "select"), self.hint("left right", "turn-page"), self.hint("escape", "back")],
        )
