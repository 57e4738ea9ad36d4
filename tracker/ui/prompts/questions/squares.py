"""Where? A cursor on the map, moved with the arrow keys."""

from typing import Any

from tracker.engine import limits
from tracker.engine.actions import Command
from tracker.engine.squares import DIRECTIONS, Square, distance, square_text
from tracker.engine.state import AnyCombatant
from tracker.play.dialogue import preview
from tracker.text.forecasts import odds_figures
from tracker.ui.content import KEY, join, text, wrap
from tracker.ui.hints import command_hint
from tracker.ui.keys import Key, KeyCommand
from tracker.ui.prompts.base import FightContext, Prompt
from tracker.ui.prompts.questions.toggles import Toggles, WithOptions
from tracker.ui.widgets.fight.action_bar import BarView

_STEPS = {
    "up": (0, -1),
    "down": (0, 1),
    "left": (-1, 0),
    "right": (1, 0),
    "home": (-1, -1),
    "pageup": (1, -1),
    "end": (-1, 1),
    "pagedown": (1, 1),
}


def next_square(square: Square, key: Key) -> Square | None:
    if key.name not in _STEPS:
        return None
    x, y = (max(-limits.NUMBER, min(limits.NUMBER, a + b)) for a, b in zip(square, _STEPS[key.name], strict=True))
    return x, y


class SquarePrompt(WithOptions):
    help_topic = "map"

    def __init__(self, context: FightContext) -> None:
        super().__init__(context)
        self.square: Square = self.asked.start or self.asked.likely or (0, 0)

    @property
    def map_cursor(self) -> Square:
        return self.square

    def reaches(self, square: Square) -> bool | None:
        return self.asked.bar(square) is None if self.asked.start else None

    def candidate(self) -> str:
        return "none" if self.square == self.asked.start else square_text(self.square)

    def take(self, key: Key) -> bool:
        if key.name == "enter":
            self.answer(self.candidate())
        elif square := next_square(self.square, key):
            self.square = square
        else:
            return False
        return True

    def clicked(self, kind: str, value: Any) -> None:
        if kind == "square":
            again, self.square = value == self.square, value
            if again:
                self.answer(self.candidate())

    def view(self, width: int, rows: int) -> BarView:
        words, metres = self.words, distance(self.asked.start or self.square, self.square)
        square = square_text(self.square)
        line = [text(words("bar.square", square=square, n=metres) if self.asked.start else square, "bold")]
        if refusal := preview(self.game.session, self.answered(self.candidate())).refusal:
            line.append(text(words.say(refusal), "$warning"))
        elif odds := self.odds(self.candidate(), first=True):
            line.append(text("  ".join(odds_figures(words, odds, self.action.damaging)), "bold $good"))
        return BarView(
            self.heading(width),
            below=[*wrap(join(*line, gap="  "), width), *Toggles(self).lines(width)],
            hints=[self.hint("left up down right", "square"), self.hint("enter", "go"), self.back_hint()],
        )


class Placing(Prompt):
    """The GM puts someone anywhere, or takes them off the map."""

    help_topic = "map"

    def __init__(self, context: FightContext, combatant: AnyCombatant) -> None:
        super().__init__(context)
        self.combatant, self.facing = combatant, combatant.facing
        placed = [c.at for c in self.fight.combatants.values() if c.at]
        self.square: Square = combatant.at or ((placed[-1][0] + 1, placed[-1][1]) if placed else (5, 5))

    @property
    def map_cursor(self) -> Square:
        return self.square

    @property
    def pointing_at(self) -> str:
        return self.combatant.id

    def _set(self, **fields: str) -> None:
        self.game.play(Command("set", {"targets": self.combatant.handle, **fields}))
        # While the GM is laying out a map, the next one who has no square follows at once.
        listed = map(self.fight.combatants.__getitem__, self.context.listed)
        waiting = [c for c in listed if not (c.at or c.offstage)]
        laying_out = waiting and not self.combatant.at and fields["at"]
        self.context.overlay = Placing(self.context, waiting[0]) if laying_out else None
        if isinstance(self.context.overlay, Placing):
            self.context.overlay.square = next_square(self.square, Key("right")) or self.square

    def _turn(self) -> None:
        self.facing = DIRECTIONS[(DIRECTIONS.index(self.facing) + 1) % len(DIRECTIONS)]

    def commands(self) -> list[KeyCommand]:
        label = f"{self.words('key.face')} {self.words(f'facing.{self.facing}')}"
        return [self.context.state.bind("option-face", self._turn, label, "f", "options")]

    def press(self, key: Key) -> bool:
        if key.name == "enter":
            self._set(at=square_text(self.square), facing=self.facing)
        elif key.name == "delete":
            self._set(at="")
        elif key.name in ("escape", "backspace"):
            self.context.overlay = None
        elif square := next_square(self.square, key):
            self.square = square
        else:
            return False
        return True

    def clicked(self, kind: str, value: Any) -> None:
        if kind == "square":
            self.square = value
            self._set(at=square_text(value), facing=self.facing)

    def view(self, width: int, rows: int) -> BarView:
        keys = (("left up down right", "square"), ("enter", "place"), ("delete", "off-map"), ("escape", "done"))
        return BarView(
            [text(self.words("ask.place", name=self.combatant.name), KEY)],
            below=[join(text(square_text(self.square), "bold"), "  ", command_hint(self.commands()[0]))],
            hints=[self.hint(*pair) for pair in keys],
        )
