"""What to roll in a check. A few letters find it, and each candidate shows its chance."""

from msgspec.structs import replace
from textual.content import Content

from tracker.commands.driver import typed_roll_for
from tracker.commands.typed_rolls import TypedRoll
from tracker.engine.actions import Command
from tracker.engine.sheets.house_words import HouseWords
from tracker.engine.state import AnyCombatant
from tracker.engine.words import narrow
from tracker.forecast.odds import Odds
from tracker.play.dialogue import preview
from tracker.text.forecasts import chance_text
from tracker.text.house import rollable_name
from tracker.text.rolls import key_name, modifiers_text, number_needed
from tracker.ui.content import CHOSEN, DIM, cell, flow, join, text, wrap
from tracker.ui.keys import Key
from tracker.ui.matching import best_matches
from tracker.ui.prompts.base import FightContext
from tracker.ui.prompts.questions.asking import Asking
from tracker.ui.prompts.questions.suggestions import stepped, suggestion_lines
from tracker.ui.widgets.fight.action_bar import BarView

_MOST_ROLLERS = 12
"""Whose chances are shown."""


class SkillPrompt(Asking):
    has_field = True

    def __init__(self, context: FightContext) -> None:
        super().__init__(context)
        self.index = 0
        self._spellings = HouseWords.of(self.game.rules, self.fight).rollable

    def _name(self, what: str) -> str:
        return rollable_name(self.words, self.game.rules, what)

    def _matches(self, typed: str) -> list[str]:
        checks = self.game.rules.checks
        unlisted = checks.seldom if checks and not typed.strip() else ()
        offered = (option.value for option in self.asked.suggestions if option.value not in unlisted)
        return best_matches(typed, (((self._name(n), n, *self._spellings.get(n, ())), n) for n in offered))

    @property
    def candidates(self) -> list[str]:
        """Where things add up, `wi+el` finds `wits+electronics`."""
        checks = self.game.rules.checks
        *earlier, last = narrow(self.text).split("+") if checks and checks.adds_up else [self.text]
        found = [self._matches(part)[:1] if part.strip() else [] for part in earlier]
        head = [name for each in found for name in each]
        return ["+".join([*head, name]) for name in self._matches(last) if name not in head] if all(found) else []

    @property
    def _dial(self) -> str:
        """What the left and right arrows change."""
        difficulty = next((q for q in self.open.driver.declared if q.key == "difficulty"), None)
        return (
            "difficulty"
            if difficulty and not difficulty.barred and "target" not in self.command.answers
            else "modifier"
        )

    def _turn_dial(self, step: int) -> None:
        answers = self.command.answers
        if self._dial == "difficulty":
            key, answer = "difficulty", str(max(1, self._difficulty() + step))
        else:
            modifier = (typed_roll_for(answers, "check").modifier or 0) + step
            key, answer = "check", str(TypedRoll(modifier=modifier)) if modifier else ""
        self.game.do(lambda: self.game.controller.declare(key, answer or None))

    def _difficulty(self) -> int:
        question = next(q for q in self.open.driver.declared if q.key == "difficulty")
        return int(question.answer(self.command.answers.get("difficulty"), {}) or 1)

    def edited(self, text: str) -> None:
        if text != self.text:
            self.text, self.index = text, 0

    def take(self, key: Key) -> bool:
        candidates = self.candidates
        if key.name == "enter":
            self.answer(candidates[self.index] if candidates else self.text)
        elif key.name in ("left", "right"):
            self._turn_dial(1 if key.name == "right" else -1)
        elif (index := stepped(self.index, len(candidates), key)) is not None:
            self.index = index
        else:
            return False
        return True

    # What the bar shows

    @property
    def _rollers(self) -> list[AnyCombatant]:
        return [self.fight.combatants[id] for id in self.open.driver.targets]

    def _odds_of(self, roller: AnyCombatant, what: str, *, first: bool = False) -> Odds | None:
        answers = self.command.answers | {"who": roller.handle, "skill": what}
        return self.context.odds_of(Command(self.command.verb, answers), first=first)

    def _label(self, what: str) -> str:
        """With the chance or, for several, the lowest and the highest."""
        rollers, name = self._rollers, self._name(what)
        if len(rollers) > _MOST_ROLLERS or not self.context.state.settings.odds:
            return name
        known = [odds for roller in rollers if (odds := self._odds_of(roller, what))]
        known.sort(key=lambda odds: odds.success)
        ends = [chance_text(odds, odds.success) for odds in (known[0], known[-1])] if len(known) == len(rollers) else []
        return f"{name} {cell('-'.join(dict.fromkeys(ends)).replace('%-', '-'), 4 if len(rollers) == 1 else 8)}"

    def _each_roller(self, what: str, width: int) -> list[Content]:
        chances = ((c.name, self._odds_of(c, what, first=True)) for c in self._rollers[:_MOST_ROLLERS])
        pieces = (
            join(name, " ", text(cell(chance_text(o, o.success) if o else "", 4), "bold $good")) for name, o in chances
        )
        return flow(pieces, width, " ")

    def _settings(self) -> list[Content]:
        """What the arrows change, and whatever was set on the question before."""
        words, answers = self.words, self.command.answers
        modifier = typed_roll_for(answers, "check").modifier or 0
        values = {
            "difficulty": str(self._difficulty()) if self._dial == "difficulty" else "",
            "modifier": f"{modifier:+}" if modifier or self._dial == "modifier" else "",
        }
        dial = join(self.hint("left right", self._dial), text(f" {values.pop(self._dial)} ", CHOSEN), gap=" ")
        others = [f"{words('bar.modifier')} {values['modifier']}"] if values.get("modifier") else []
        for question in self.open.driver.declared:
            if question.key != "difficulty" and (value := question.answer(answers.get(question.key), {})):
                name = words.say(question.label) if question.label else key_name(words, question.key)
                others.append(
                    name if value is True else f"{name} {getattr(value, 'name', None) or self._name(str(value))}"
                )
        return [dial, *(text(each, "$accent") for each in others)]

    def _what_is_rolled(self, what: str) -> list[Content]:
        """Such as `3d6 +3 wits, needs 12`. Several rollers have only the number to reach in common."""
        words, answers = self.words, self.command.answers | {"skill": what}
        trial = preview(self.game.session, replace(self.command, answers=answers)).trial
        if trial is None or (needed := number_needed(trial)) is None:
            return []
        roll = trial.rolls[0]
        own = [f"{roll.dice} {modifiers_text(words, roll.modifiers)}".strip()] if len(self._rollers) == 1 else []
        return [text(words.join([*own, words("echo.needs", n=needed)]), DIM)]

    def view(self, width: int, rows: int) -> BarView:
        candidates = self.candidates
        lines, selected = suggestion_lines([(self._label(what), what) for what in candidates], self.index, width)
        lines = lines or wrap(text(self.words("bar.no-such-skill"), DIM), width - 1)
        several = candidates and len(self._rollers) > 1 and self.context.state.settings.odds
        return BarView(
            self.heading(width),
            placeholder=self.words("bar.few-letters"),
            answers=lines,
            selected=selected,
            most_answers=4,
            below=[
                *(self._each_roller(candidates[self.index], width) if several else []),
                *flow(
                    [*self._settings(), *(self._what_is_rolled(candidates[self.index]) if candidates else [])], width
                ),
            ],
            hints=[self.hint("enter", "roll"), self.hint("tab", "suggestions"), self.back_hint()],
        )
