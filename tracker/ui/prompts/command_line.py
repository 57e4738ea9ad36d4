"""The command line: the grammar of `tracker run`, with completion and history."""

from tracker.commands import grammar
from tracker.engine.message import Refusal
from tracker.play.completion import completions
from tracker.ui.content import BLANK, DIM, KEY, SELECTED, flow, text
from tracker.ui.keys import Key
from tracker.ui.prompts.base import FightContext, Prompt
from tracker.ui.widgets.fight.action_bar import BarView


class CommandLine(Prompt):
    help_topic = "command"
    has_field = True

    def __init__(self, context: FightContext, typed: str = "") -> None:
        super().__init__(context)
        self.text = typed
        self.recalled = len(context.typed_commands)
        self.cycle: tuple[str, list[str], int] | None = None
        """While Tab is being pressed: what comes before the word, the candidates, and which is in place."""

    def press(self, key: Key) -> bool:
        if key.name in ("tab", "shift+tab"):
            self._complete(1 if key.name == "tab" else -1)
            return True
        self.cycle = None
        if key.name == "enter":
            self._run()
        elif key.name == "escape" or (key.name == "backspace" and not self.text):
            self.context.overlay = None
        elif key.name in ("up", "down"):
            earlier = [*self.context.typed_commands, ""]
            self.recalled = max(0, min(len(earlier) - 1, self.recalled + (1 if key.name == "down" else -1)))
            self.set_text(earlier[self.recalled])
        else:
            return False
        return True

    def pasted(self, text: str) -> str:
        if "\n" in text.strip():
            raise Refusal("paste-lines")
        self.cycle = None
        return text.strip("\n")

    def _candidates(self) -> tuple[str, list[str]]:
        def library() -> list[str]:
            return [sheet["name"] for sheet in self.game.library.sheets(self.game.rules)]

        return completions(self.game.session, self.text, library)

    def _complete(self, step: int) -> None:
        before, found, index = self.cycle or (*self._candidates(), -1 if step > 0 else 0)
        if found:
            word = found[(index + step) % len(found)]
            only = len(found) == 1
            self.set_text(before + word + (" " if only and not word.endswith(("=", ".")) else ""))
            self.cycle = None if only else (before, found, (index + step) % len(found))

    def _run(self) -> None:
        """The line closes even if it is refused, so that keys typed ahead are keys again. Up brings it back."""
        line, self.context.overlay = self.text, None
        if line.strip() and line not in self.context.typed_commands[-1:]:
            self.context.typed_commands.append(line)
        if command := grammar.parse(self.game.rules, line, self.fight):
            self.game.begin(command, brief=True)

    def view(self, width: int, rows: int) -> BarView:
        _, found, index = self.cycle or (*self._candidates(), -1)
        start = max(0, index - 3)
        pieces = [
            text(word, f"{KEY} underline {SELECTED}" if place == index else DIM)
            for place, word in enumerate(found[start : start + 40], start)
        ]
        keys = (("enter", "run"), ("tab", "complete"), ("up down", "history"), ("escape", "cancel"))
        return BarView(
            [text(self.words("command.command"), KEY)],
            placeholder=self.words("bar.command-example"),
            below=flow(pieces, width)[:1] or [BLANK],
            hints=[self.hint(*pair) for pair in keys],
        )
