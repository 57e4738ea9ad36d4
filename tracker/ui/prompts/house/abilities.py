"""Which ability? The actor's, and then the free ones that anyone else could use just now."""

from typing import Any, NamedTuple

from rich.cells import cell_len
from textual.content import Content

from tracker.engine.actions import BY, Command, Cost
from tracker.engine.house.declared import Ability
from tracker.engine.message import Message, Refusal
from tracker.engine.questions import Choice
from tracker.engine.state import AnyCombatant
from tracker.engine.turns import actor_of
from tracker.play.dialogue import preview
from tracker.text.forecasts import chance_text
from tracker.text.house import what_it_does
from tracker.ui.content import DIM, KEY, cell, join, link, row, text, wrap
from tracker.ui.keys import Key
from tracker.ui.matching import best_matches
from tracker.ui.prompts.base import FightContext
from tracker.ui.prompts.questions.asking import Asking
from tracker.ui.prompts.questions.suggestions import stepped
from tracker.ui.widgets.fight.action_bar import BarView
from tracker.ui.widgets.lines import LazyLines


class Use(NamedTuple):
    user: AnyCombatant
    ability: Ability
    barred: Message | None


def _uses_of(context: FightContext, user: AnyCombatant, forced: bool) -> list[Use]:
    """As the rule would offer them."""
    game = context.game
    asked = preview(game.session, Command("use", {BY: user.handle}, forced)).asked
    options = asked.options if isinstance(asked, Choice) else ()
    return [Use(user, game.fight.house.abilities[option.value], option.barred) for option in options]


def _out_of_turn(context: FightContext) -> list[Use]:
    """Those of whoever is selected come first, and then the players'."""
    fight = context.game.fight
    others = (c for c in fight.combatants.values() if c.id != fight.active)
    users = [c for c in others if any(ability.cost == Cost.FREE for ability in fight.abilities_of(c))]
    users.sort(key=lambda c: (c.id != context.selected, not c.pc))
    return [use for user in users for use in _uses_of(context, user, False) if not use.barred]


def use_command(context: FightContext) -> Command:
    """An actor with no abilities does not stand in the way of someone else's free one."""
    fight = context.game.fight
    idle = fight.active and not (fight.abilities_of(fight.actor) or context.overruling)
    others = _out_of_turn(context) if idle else []
    return Command("use", {BY: others[0].user.handle} if others else {})


class AbilityPrompt(Asking):
    has_field = True

    def __init__(self, context: FightContext) -> None:
        super().__init__(context)
        fight = self.fight
        named = actor_of(fight, self.action, self.command)
        users = [fight.combatants[id] for id in dict.fromkeys((named, fight.active)) if id]
        self.uses = [use for user in users for use in _uses_of(context, user, self.command.forced)]
        if fight.active:
            self.uses += [use for use in _out_of_turn(context) if use.user.id != named]
            self.uses.sort(key=lambda use: use.user.id != context.selected)
        self._select_first_allowed()

    @property
    def shown(self) -> list[Use]:
        return best_matches(self.text, (((use.ability.name, use.user.name), use) for use in self.uses))

    def _select_first_allowed(self) -> None:
        self.index = next((index for index, use in enumerate(self.shown) if not use.barred), 0)

    @property
    def pointing_at(self) -> str | None:
        return shown[self.index].user.id if (shown := self.shown) else None

    def edited(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self._select_first_allowed()

    def _choose(self, use: Use) -> None:
        if use.barred:
            raise Refusal(use.barred)
        if use.user.id != actor_of(self.fight, self.action, self.command):
            self.game.do(lambda: self.game.controller.declare(BY, use.user.handle))
        self.answer(use.ability.name)

    def take(self, key: Key) -> bool:
        shown = self.shown
        if key.digit and not self.text and 1 <= int(key.name) <= len(shown):
            self._choose(shown[int(key.name) - 1])
        elif key.name == "enter" and shown:
            self._choose(shown[self.index])
        elif key.name == "enter":
            self.answer(self.text)
        elif (index := stepped(self.index, len(shown), key)) is not None:
            self.index = index
        else:
            return False
        return True

    def clicked(self, kind: str, value: Any) -> None:
        if kind == "use":
            self._choose(self.shown[value])
        else:
            super().clicked(kind, value)

    def _label(self, use: Use) -> str:
        own = use.user.id == self.fight.active
        return use.ability.name if own else self.words("bar.whose", name=use.user.name, what=use.ability.name)

    def _row(self, use: Use, index: int, labels: int, width: int) -> Content:
        words, ability = self.words, use.ability
        line = [
            text(f"{index + 1} " if index < 9 and not self.text else "  ", DIM if use.barred else KEY),
            text(cell(self._label(use), labels + 2), DIM if use.barred else "bold"),
        ]
        # One that needs no target has no later question to show its chance on.
        if ability.targets == "self" and ability.check and not use.barred:
            odds = self.context.odds_of(Command("use", {BY: use.user.handle, "ability": ability.name}))
            line.append(text(cell(chance_text(odds, odds.success) if odds else "", 5), "bold $good"))
        line.append(
            text(words.say(use.barred), DIM) if use.barred else text(what_it_does(words, self.game.rules, ability))
        )
        return link(row(join(*line), width, index == self.index), "use", index)

    def view(self, width: int, rows: int) -> BarView:
        shown = self.shown
        labels = min(width // 3, max((cell_len(self._label(use)) for use in shown), default=0))
        about = what_it_does(self.words, self.game.rules, shown[self.index].ability) if shown else ""
        is_cut = cell_len(about) > width - labels - 7
        return BarView(
            self.heading(width),
            placeholder=self.words("bar.number-or-letters"),
            answers=LazyLines(len(shown), lambda index: self._row(shown[index], index, labels, width - 1)),
            selected=self.index,
            most_answers=9,
            below=wrap(text(about, DIM), width)[:2] if is_cut else [],
            hints=[self.hint("enter", "take"), self.hint("up down", "select"), self.back_hint()],
        )
