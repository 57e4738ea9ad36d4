"""Marking someone. The library's effects are offered too, and so is making one up."""

from textual.content import Content

from tracker.engine.actions import Command
from tracker.engine.house.declared import Effect, HouseRules
from tracker.engine.questions import Option
from tracker.engine.words import fold, match
from tracker.text.house import what_it_does
from tracker.ui.content import DIM, join, text, wrap
from tracker.ui.prompts.base import FightContext
from tracker.ui.prompts.questions.typed import TypingPrompt
from tracker.ui.session.game import library_for
from tracker.ui.widgets.fight.action_bar import BarView

_NEW, _LABEL = "\0new", "\0label"
"""Answers that no name can be."""


class _Marking(TypingPrompt):
    def __init__(self, context: FightContext) -> None:
        library, rules = library_for(context.state), context.game.rules
        self.library: HouseRules = library.house(rules)
        self.listed: HouseRules = library.house(rules, every_language=False)
        super().__init__(context)

    def from_library(self, name: str) -> Effect | None:
        """The effect that marking would bring in. A label that someone has already stays a label."""
        in_use = any(fold(mark) == fold(name) for c in self.fight.combatants.values() for mark in c.marks)
        return None if in_use or self.fight.house.effect(name) else self.library.effect(name)

    def explained(self, effect: Effect | None, width: int) -> list[Content]:
        if effect is None:
            return []
        source = "" if self.fight.house.effect(effect.name) else f"({self.words('bar.from-library')})"
        does = what_it_does(self.words, self.game.rules, effect)
        return wrap(join(text(effect.name, "$warning"), text(source, DIM), does, gap=" "), width, 2)[:2]


class MarkPrompt(_Marking):
    @property
    def suggestions(self) -> list[Option]:
        typed, rules = self.text.strip(), self.game.rules
        names = (self.library if typed else self.listed).effects
        offered = [Option(name, name) for name in names if fold(typed) in fold(name) and self.from_library(name)]
        found = [*super().suggestions, *offered]
        if self.from_library(typed):
            found.append(Option(_LABEL, self.words("bar.mere-label")))
        elif not (self.fight.house.effect(typed) or match(typed, rules.conditions, rules.glossary)):
            found.append(Option(_NEW, self.words("bar.new-effect")))
        return found

    def answer(self, answer: str) -> None:
        self.context.mere_label = self.text.strip() if answer == _LABEL else ""
        if answer == _NEW:
            bearers = self.open.driver.targets
            self.game.do(self.game.dialogue.cancel)
            self.context.make_effect(self.text.strip(), bearers)
        else:
            super().answer(self.context.mere_label or answer)

    def view(self, width: int, rows: int) -> BarView:
        name = self.text.strip() if self.index is None else self.suggestions[self.index].value
        if name == _NEW:
            below = [text(self.words("bar.new-effect-about"), DIM)]
        elif name and self.index is None and [option.value for option in self.suggestions] == [_NEW]:
            below = wrap(text(self.words("bar.only-a-label"), DIM), width)
        else:
            below = self.explained(self.fight.house.effect(name) or self.from_library(name), width)
        return super().view(width, rows)._replace(below=below)


class MarkRoundsPrompt(_Marking):
    """The last question, after which an effect is brought in and put on as one step to undo."""

    @property
    def _to_bring(self) -> Effect | None:
        name = self.command.answers["mark"]
        return None if name == self.context.mere_label else self.from_library(name)

    def answer(self, answer: str) -> None:
        if effect := self._to_bring:
            commands = [Command("effect", {"name": effect.name}), self.answered(answer)]
            self.game.do(lambda: self.game.controller.play_together(commands))
        else:
            super().answer(answer)

    def view(self, width: int, rows: int) -> BarView:
        effect = self.fight.house.effect(self.command.answers["mark"]) or self._to_bring
        return super().view(width, rows)._replace(below=self.explained(effect, width))
