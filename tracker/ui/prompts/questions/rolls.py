"""A roll made with real dice. The reading is echoed before Enter: a total taken for dice spoils a fight unseen."""

from textual.content import Content

from tracker.commands.driver import GM_MODIFIER
from tracker.commands.typed_rolls import TypedRoll
from tracker.engine.effects import borne
from tracker.engine.events import Throw
from tracker.engine.message import Refusal
from tracker.engine.state import AnyCombatant
from tracker.engine.trials import Modifier, Roll, plain_key, total
from tracker.engine.words import arithmetic
from tracker.text.rolls import key_name, modifiers_text, number_needed
from tracker.text.wording import number
from tracker.ui.content import BLANK, DIM, flow, text
from tracker.ui.keys import Key
from tracker.ui.prompts.questions.asking import Asking
from tracker.ui.widgets.fight.action_bar import BarView


def _came_to(throw: Throw) -> float:
    return throw.shown + (0 if throw.under else total(throw.modifiers))


class RollPrompt(Asking):
    help_topic = "rolling"
    has_field = True

    def takes_letters(self) -> bool:
        return False

    def take(self, key: Key) -> bool:
        if key.name != "enter":
            return self.type_number(key)
        try:
            self.answer(self.text)
        except Refusal:
            self.set_text(self.text, selected=True)
            raise
        return True

    def pasted(self, text: str) -> str:
        return arithmetic(text)

    def _name(self, key: str) -> str:
        said_once = self.member_attack and key != self.asked.key
        return key_name(self.words, key) + ("" if said_once else self.which(key))

    def question(self) -> str:
        roll: Roll = self.asked
        roller = self.fight.combatants.get(roll.who or "")
        name = roller.name if roller else self.words("log.gm")
        what = self._name(roll.key) + (self._for_effects(roller) if roller else "")
        return self.words("ask.roll-dice", name=name, what=what, dice=str(roll.dice))

    def view(self, width: int, rows: int) -> BarView:
        earlier = [text(f"{self._name(t.key)} {number(_came_to(t))}", DIM) for t in self.open.driver.throws]
        enter = self.hint("enter", "ok" if self.text else "roll-for-me")
        return BarView(
            self.heading(width),
            placeholder="",
            below=flow([self._echo(), *self._at_stake(), *earlier], width, " · ") or [BLANK],
            hints=[enter, self.back_hint(), *self.command_hints(*([] if self.asked.under else ["totals"]), "dice")],
        )

    def _at_stake(self) -> list[Content]:
        """What to tell the player: the number to reach, and why, where the roll's name does not say."""
        if (trial := self.open.trial) is None:
            return []
        needed, own = number_needed(trial), f"needs.{trial.name}"
        if self.words.has(own):
            return [text(self.words(own, n=needed or 0), "$accent")]
        return [] if needed is None else [text(self.words("echo.needs", n=needed), "$accent")]

    def _for_effects(self, roller: AnyCombatant) -> str:
        """The names of the effects that such a roll is made for, in brackets."""
        effects = borne(self.fight, roller)
        having = {"tick": [e for e in effects if e.damage or e.heal], "shake": [e for e in effects if e.ends]}
        names = [effect.name for effect in having.get(plain_key(self.asked.key), ())]
        return self.words("ask.which", which=self.words.join(names)) if names else ""

    def _echo(self) -> Content:
        try:
            typed = self.game.dialogue.reading(self.text)
            return text(self._reading(self.asked, typed), "bold $good" if typed.numbers else DIM)
        except Refusal as refusal:
            return text("" if self.context.state.notices else self.words.say(refusal.message), "$warning")

    def _reading(self, roll: Roll, typed: TypedRoll) -> str:
        words = self.words
        modifiers = [*roll.modifiers, Modifier(GM_MODIFIER, typed.modifier or 0)]
        bonus, named = total(modifiers), modifiers_text(words, modifiers)
        if not typed.numbers:
            with_sheet = self.game.dialogue.reading("1").with_sheet and not roll.under
            wanted = words("echo.type-total" if with_sheet else "echo.type-dice")
            if roll.under:
                return words("echo.level", wanted=wanted, modifiers=named.removeprefix("+"), level=bonus)
            return words("echo.empty", wanted=wanted, modifiers=named) if named else wanted
        shown = typed.shown(roll)
        if roll.under:
            return words("echo.under", dice=shown, level=bonus, modifiers=named.removeprefix("+"))
        if typed.with_sheet:
            rest = modifiers_text(words, [modifier for modifier in modifiers if not modifier.sheet])
            called = words("echo.called", called=typed.numbers[0], dice=shown, sheet=roll.sheet_bonus)
            return f"{words.join(filter(None, [called, rest]))} → {number(shown + bonus)}"
        return f"{words.join(filter(None, [words('echo.dice', dice=shown), named]))} → {number(shown + bonus)}"
