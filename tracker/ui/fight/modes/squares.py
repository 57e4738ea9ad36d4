"""Where? A cursor on the map, moved with the arrow keys."""

from typing import TYPE_CHECKING

from tracker.engine import limits
from tracker.engine.actions import Command
from tracker.engine.squares import DIRECTIONS, Square, distance, square_text
from tracker.engine.state import AnyCombatant
from tracker.play.dialogue import preview
from tracker.text.forecasts import odds_figures
from tracker.ui.fight.modes.asking import Asking
from tracker.ui.fight.modes.mode import Mode
from tracker.ui.keys import Binding, Key, dispatch
from tracker.ui.lines import Line, Span, span, wrap
from tracker.ui.page import offered

if TYPE_CHECKING:
    from tracker.ui.fight.page import FightPage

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


def stepped(square: Square, key: Key) -> Square | None:
    if key.name not in _STEPS:
        return None
    x, y = (max(-limits.NUMBER, min(limits.NUMBER, a + b)) for a, b in zip(square, _STEPS[key.name], strict=True))
    return x, y


class SquarePrompt(Asking):
    help_topic = "map"
    shows_reach = True

    def __init__(self, page: "FightPage") -> None:
        super().__init__(page)
        self.square: Square = self.asked.start or (0, 0)

    @property
    def map_cursor(self) -> Square:
        return self.square

    def can_reach(self, square: Square) -> bool:
        return self.asked.bar(square) is None

    def candidate(self) -> str:
        return "none" if self.square == self.asked.start else square_text(self.square)

    def take(self, key: Key) -> bool:
        if key.name == "enter":
            self.answer(self.candidate())
        elif square := stepped(self.square, key):
            self.square = square
        else:
            return False
        return True

    def click_square(self, square: Square) -> None:
        again, self.square = square == self.square, square
        if again:
            self.answer(self.candidate())

    def draw(self, width: int, rows: int) -> list[Line]:
        words, metres = self.words, distance(self.asked.start or self.square, self.square)
        line = [Span("  "), span(words("bar.square", square=square_text(self.square), n=metres), "bold"), Span("  ")]
        if refusal := preview(self.game.session, self.answered(self.candidate())).refusal:
            line.append(span(words.say(refusal), "warning"))
        elif odds := self.odds(self.candidate(), first=True):
            line.append(span("  ".join(odds_figures(words, odds, self.action.damaging)), "good bold"))
        return [*self.heading(width), *wrap(line, width, 2), *self.toggle_lines(width)]

    def hints(self) -> list[Line]:
        return [self.page.hint("left up down right", "square"), self.page.hint("enter", "go"), self.back_hint()]


class Placing(Mode):
    """The GM puts someone anywhere, or takes them off the map."""

    help_topic = "map"

    def __init__(self, page: "FightPage", combatant: AnyCombatant) -> None:
        super().__init__(page)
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
        waiting = [self.fight.combatants[id] for id in self.page.listed if not self.fight.combatants[id].at]
        laying_out = waiting and not self.combatant.at and fields["at"]
        self.page.detour = Placing(self.page, waiting[0]) if laying_out else None
        if isinstance(self.page.detour, Placing):
            self.page.detour.square = stepped(self.square, Key("right")) or self.square

    def _turn(self) -> None:
        self.facing = DIRECTIONS[(DIRECTIONS.index(self.facing) + 1) % len(DIRECTIONS)]

    def bindings(self) -> list[Binding]:
        label = f"{self.words('key.face')} {self.words(f'facing.{self.facing}')}"
        return [self.page.desk.bind("option-face", self._turn, label, "f")]

    def press(self, key: Key) -> bool:
        if key.name == "enter":
            self._set(at=square_text(self.square), facing=self.facing)
        elif key.name == "delete":
            self._set(at="")
        elif key.name in ("escape", "backspace"):
            self.page.detour = None
        elif square := stepped(self.square, key):
            self.square = square
        else:
            return dispatch(self.bindings(), key)
        return True

    def click_square(self, square: Square) -> None:
        self.square = square
        self._set(at=square_text(square), facing=self.facing)

    def draw(self, width: int, rows: int) -> list[Line]:
        question = span(self.words("ask.place", name=self.combatant.name), "accent bold")
        return [[question], [span(f"  {square_text(self.square)}  ", "bold"), *offered(self.bindings()[0])]]

    def hints(self) -> list[Line]:
        keys = (("left up down right", "square"), ("enter", "place"), ("delete", "off-map"), ("escape", "done"))
        return [self.page.hint(*pair) for pair in keys]
