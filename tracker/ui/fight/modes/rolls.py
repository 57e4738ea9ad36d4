"""A roll made with real dice. The reading is echoed before Enter: a total taken for dice spoils a fight unseen."""

from typing import TYPE_CHECKING

from tracker.commands.driver import GM_MODIFIER
from tracker.commands.typed_rolls import TypedRoll
from tracker.engine.events import Throw
from tracker.engine.message import Refusal
from tracker.engine.trials import Modifier, Roll, total
from tracker.engine.words import arithmetic
from tracker.text.log import key_name, modifiers_text
from tracker.text.wording import number
from tracker.ui.field import TextField, type_number
from tracker.ui.fight.modes.asking import Asking
from tracker.ui.keys import Key
from tracker.ui.lines import Line, Span, span, wrap
from tracker.ui.page import offered

if TYPE_CHECKING:
    from tracker.ui.fight.page import FightPage


def _came_to(throw: Throw) -> float:
    return throw.shown + (0 if throw.under else total(throw.modifiers))


class RollPrompt(Asking):
    help_topic = "rolling"

    def __init__(self, page: "FightPage") -> None:
        super().__init__(page)
        self.field = TextField()

    def take(self, key: Key) -> bool:
        if key.name == "enter":
            try:
                self.answer(self.field.text)
            except Refusal:
                self.field.replacing = True
                raise
            return True
        if key.character:
            return type_number(self.field, key)
        return bool(self.field.text) and self.field.press(key)

    def paste(self, text: str) -> None:
        self.field.insert(arithmetic(text))

    def question(self) -> str:
        roll: Roll = self.asked
        roller = self.fight.combatants.get(roll.who or "")
        name = roller.name if roller else self.words("log.gm")
        return self.words("ask.roll-dice", name=name, what=key_name(self.words, roll.key), dice=str(roll.dice))

    def draw(self, width: int, rows: int) -> list[Line]:
        earlier = [
            span(f"  {key_name(self.words, t.key)} {number(_came_to(t))}", "dim") for t in self.open.driver.throws
        ]
        entry = [Span("  "), *self.field.draw(16, "bold"), *earlier]
        return [*self.heading(width), entry, *wrap([Span("  "), self._echo()], width, 2)]

    def _echo(self) -> Span:
        roll, words = self.asked, self.words
        try:
            call = self.game.dialogue.reading(self.field.text)
            return span(self._reading(roll, call), "good bold" if call.numbers else "dim")
        except Refusal as refusal:
            return span("" if self.page.desk.notices else words.say(refusal.message), "warning")

    def _reading(self, roll: Roll, call: TypedRoll) -> str:
        words = self.words
        modifiers = [*roll.modifiers, Modifier(GM_MODIFIER, call.modifier or 0)]
        bonus, named = total(modifiers), modifiers_text(words, modifiers)
        if not call.numbers:
            with_sheet = self.game.dialogue.reading("1").with_sheet and not roll.under
            wanted = words("echo.type-total" if with_sheet else "echo.type-dice")
            if roll.under:
                return words("echo.level", wanted=wanted, modifiers=named.removeprefix("+"), level=bonus)
            return words("echo.empty", wanted=wanted, modifiers=named) if named else wanted
        shown = call.shown(roll)
        if roll.under:
            return words("echo.under", dice=shown, level=bonus, modifiers=named.removeprefix("+"))
        if call.with_sheet:
            rest = modifiers_text(words, [modifier for modifier in modifiers if not modifier.sheet])
            called = words("echo.called", called=call.numbers[0], dice=shown, sheet=roll.sheet_bonus)
            return f"{words.join(filter(None, [called, rest]))} → {number(shown + bonus)}"
        return f"{words.join(filter(None, [words('echo.dice', dice=shown), named]))} → {number(shown + bonus)}"

    def hints(self) -> list[Line]:
        enter = self.page.hint("enter", "ok" if self.field.text else "roll-for-me")
        return [enter, self.back_hint(), offered(self.page.binding("totals")), offered(self.page.binding("dice"))]
