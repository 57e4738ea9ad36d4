"""The command line: the grammar of `tracker run`, with completion and history."""

from typing import TYPE_CHECKING

from tracker.commands import grammar
from tracker.engine.message import Refusal
from tracker.play.completion import completions
from tracker.ui.field import TextField
from tracker.ui.fight.modes.mode import Mode
from tracker.ui.keys import Key
from tracker.ui.lines import Line, Span, flow, span

if TYPE_CHECKING:
    from tracker.ui.fight.page import FightPage


class CommandLine(Mode):
    help_topic = "command"

    def __init__(self, page: "FightPage", text: str = "") -> None:
        super().__init__(page)
        self.field = TextField(text)
        self.recalled = len(page.typed_commands)
        self.cycle: tuple[str, list[str], int] | None = None
        """While Tab is being pressed: what comes before the word, the candidates, and which is in place."""

    def press(self, key: Key) -> bool:
        if key.name in ("tab", "shift+tab"):
            self._complete(1 if key.name == "tab" else -1)
            return True
        self.cycle = None
        if key.name == "enter":
            self._run()
        elif key.name == "escape" or (key.name == "backspace" and not self.field.text):
            self.page.detour = None
        elif key.name in ("up", "down"):
            earlier = [*self.page.typed_commands, ""]
            self.recalled = max(0, min(len(earlier) - 1, self.recalled + (1 if key.name == "down" else -1)))
            self.field.set(earlier[self.recalled])
        else:
            return self.field.press(key)
        return True

    def paste(self, text: str) -> None:
        if "\n" in text.strip():
            raise Refusal("paste-lines")
        self.field.insert(text.strip("\n"))

    def _candidates(self) -> tuple[str, list[str]]:
        def library() -> list[str]:
            return [sheet["name"] for sheet in self.game.library.sheets(self.game.rules)]

        return completions(self.game.session, self.field.text, library)

    def _complete(self, step: int) -> None:
        before, found, index = self.cycle or (*self._candidates(), -1 if step > 0 else 0)
        if found:
            word = found[(index + step) % len(found)]
            only = len(found) == 1
            self.field.set(before + word + " " * (only and not word.endswith(("=", "."))))
            self.cycle = None if only else (before, found, (index + step) % len(found))

    def _run(self) -> None:
        """The line closes even if it is refused, so that keys typed ahead are keys again. Up brings it back."""
        line, self.page.detour = self.field.text, None
        if line.strip() and line not in self.page.typed_commands[-1:]:
            self.page.typed_commands.append(line)
        if command := grammar.parse(self.game.rules, line, self.fight):
            self.game.begin(command, brief=True)

    def draw(self, width: int, rows: int) -> list[Line]:
        _, found, index = self.cycle or (*self._candidates(), -1)
        start = max(0, index - 10)
        pieces = [
            [span(word, "selected key" if i == index else "dim")]
            for i, word in enumerate(found[start : start + 80], start)
        ]
        return [[Span(": ", "key"), *self.field.draw(width - 2, "bold")], *flow(pieces, width)[: rows - 1]]

    def hints(self) -> list[Line]:
        keys = (("enter", "run"), ("tab", "complete"), ("up down", "history"), ("escape", "cancel"))
        return [self.page.hint(*pair) for pair in keys]
