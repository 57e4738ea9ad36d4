"""An open question. This is what all kinds share; each kind of answer has its own prompt."""

from typing import Any

from msgspec.structs import replace
from textual.content import Content

from tracker.commands.driver import Open
from tracker.engine import turns
from tracker.engine.actions import Action, Command, Cost
from tracker.engine.events import Entry, Remark, Role, Rolled
from tracker.engine.message import Refusal
from tracker.engine.trials import plain_key, target_in
from tracker.forecast.odds import Odds
from tracker.text.entries import LogLine
from tracker.text.log import tell
from tracker.text.rolls import key_name
from tracker.ui.content import DIM, KEY, flow, join, text, wrap
from tracker.ui.keys import Key
from tracker.ui.prompts.base import Prompt
from tracker.ui.prompts.choosing import pips
from tracker.ui.widgets.fight.log_lines import latest, one_line


class Asking(Prompt):
    help_topic = "asking"

    @property
    def open(self) -> Open:
        assert self.game.dialogue.open
        return self.game.dialogue.open

    @property
    def asked(self) -> Any:
        return self.open.asked

    @property
    def command(self) -> Command:
        assert self.game.session.draft
        return self.game.session.draft.whole

    @property
    def action(self) -> Action:
        return self.game.rules.actions[self.command.verb]

    @property
    def first_roll(self) -> str | None:
        """The action's own, and not one that it sets off by passing the turn."""
        rules, action = self.game.rules, self.action
        passing = (*rules.turn_rolls, "tick", "shake", *rules.injury_rolls) if action.passes_turn else rules.turn_rolls
        return next((key for key in action.rolls if key not in passing), None)

    @property
    def member_attack(self) -> tuple[str, str] | None:
        """In a volley, the ids of the attacker and the target of the attack that is under way."""
        remarks = [e for e in self.open.driver.events if isinstance(e, Remark) and e.kind.startswith("member")]
        under_way = remarks and remarks[-1].kind == "member-target"
        return (remarks[-2].who or "", remarks[-1].who or "") if under_way else None

    @property
    def after_dice(self) -> bool:
        return any(isinstance(event, Rolled) for event in self.open.driver.events)

    def candidate(self) -> str | None:
        """The answer that Enter would give, where the options depend on it."""
        return None

    def answered(self, answer: str | None) -> Command:
        command = self.command
        return command if answer is None else replace(command, answers=command.answers | {self.asked.key: answer})

    def odds(self, answer: str | None, *, first: bool = False) -> Odds | None:
        return self.context.odds_of(self.answered(answer), first=first) if self.first_roll else None

    def answer(self, answer: str) -> None:
        self.game.do(lambda: self.game.controller.answer(answer))

    def press(self, key: Key) -> bool:
        if self.take(key):
            return True
        if key.name == "escape" or (key.name == "backspace" and not self.text):
            self.game.do(self.game.controller.back)
            return True
        if key.name == "space" and not (self.has_field and self.takes_letters()):
            raise Refusal("answer-first")
        return False

    def take(self, key: Key) -> bool:
        """Whether the prompt itself had a use for the key."""
        raise NotImplementedError

    def clicked(self, kind: str, value: Any) -> None:
        if kind == "answer":
            self.answer(value)
        else:
            super().clicked(kind, value)

    @property
    def pointing_at(self) -> str | None:
        if attack := self.member_attack:
            return attack[1]
        whom = target_in(self.asked.key) or next(reversed(self.open.driver.targets), None)
        return whom if whom in self.fight.combatants else None

    # What the bar shows

    def which(self, key: str) -> str:
        """What tells `damage.2@orc` from the command's other rolls of that name."""
        repeat = key.partition("@")[0].rpartition(".")[2]
        target = self.fight.combatants.get(target_in(key) or "")
        parts = [self.words("ask.repeat", n=int(repeat))] if repeat.isdecimal() else []
        if attack := self.member_attack:
            if getattr(self.asked, "who", None) != attack[0]:
                parts.append(self.words("ask.whose-attack", name=self.fight.combatants[attack[0]].name))
        elif target and target.id != getattr(self.asked, "who", None):
            parts.append(self.words("ask.for-target", name=target.name))
        return self.words("ask.which", which=tuple(parts)) if parts else ""

    def question(self) -> str:
        words, key = self.words, plain_key(self.asked.key)
        own = next(filter(words.has, (f"ask.{self.command.verb}-{key}", f"ask.{key}")), None)
        return (words(own) if own else words("ask.any", what=key_name(words, key))) + self.which(self.asked.key)

    def heading(self, width: int) -> list[Content]:
        """The action so far, and the question."""
        own_turn = self.action.cost is not Cost.GM and self.fight.active is not None
        told = self._told() if self.open.driver.targets or self.after_dice else None
        question = join(text("› ", DIM), text(self.question(), KEY))
        attacks = told.attacks if told and self.member_attack else []
        so_far = latest(self.words, attacks[-1] if attacks else told, width) if told else self._opening(own_turn)
        lines = flow([so_far, question], width, " ")[-2:]
        if len(attacks) > 1:  # The log has none of a volley until all of it is done.
            lines.insert(0, text(one_line(self.words, attacks[-2], width, blow=True).plain, DIM))
        about = getattr(self.asked, "about", None)
        return lines + (wrap(text(self.words.say(about), DIM), width) if about else [])

    def _told(self) -> LogLine:
        command, driver = self.command, self.open.driver
        entry = Entry(
            command.verb,
            targets=tuple(driver.targets),
            actor=turns.actor_of(self.fight, self.action, command),
            forced=command.forced,
            events=tuple(driver.events),
            cast={c.id: Role(c.name, c.pc, c.hidden) for c in self.fight.combatants.values()},
        )
        return tell(self.words, self.game.rules, entry)

    def _opening(self, own_turn: bool) -> Content:
        words, command = self.words, self.command
        label = words(f"verb.{command.verb}")
        if weapon := next((q for q in self.open.driver.declared if q.key == "weapon"), None):
            name = command.answers.get("weapon", weapon.default)
            option = next((o.label for o in getattr(weapon, "options", ()) if o.value == name), name)
            label = words("bar.with", verb=label, weapon=option)
        if self.action.repeats and self.fight.active:
            members = map(self.fight.combatants.__getitem__, turns.group_in_a_row(self.fight)[1:])
            others = sum(not turns.misses_turn(self.game.rules, self.fight, member) for member in members)
            label = words("bar.volley-of", verb=label, n=1 + others)
        if self.action.known_names and (named := command.answers.get(self.action.args[0])):
            label += f" {named}"
        if ability := command.answers.get("ability"):
            label = ability
        if (actor := turns.actor_of(self.fight, self.action, command)) not in (None, self.fight.active) and ability:
            label, own_turn = words("bar.whose", name=self.fight.combatants[actor or ""].name, what=label), False
        if "amount" in command.answers:
            label += f" {command.answers['amount']}"
        overruled = text(words("log.overruled") if command.forced else "", "$warning")
        return join(*(pips(self.game) if own_turn else []), join(overruled, text(label, "bold")), gap="  ")

    def back_hint(self) -> Content:
        assert self.game.session.draft
        return self.hint("backspace", "back" if self.game.session.draft.steps else "cancel")
