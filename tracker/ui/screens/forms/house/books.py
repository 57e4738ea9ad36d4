"""Where the list and the form get their rules, and put them: a plain `HouseRules` value, or a session."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from msgspec.structs import replace

from tracker.commands import house_commands
from tracker.engine.actions import Command
from tracker.engine.house.declared import Ability, Effect, HouseRules, Reminder
from tracker.engine.message import say
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.counters import counter_on
from tracker.engine.sheets.house_tables import KINDS, HouseRule, kind_of, needed_by
from tracker.engine.sheets.tables import whole_sheet, write_table
from tracker.engine.state import AnyCombatant, AnyFight
from tracker.engine.words import fold
from tracker.history.session import Reply
from tracker.play.controller import Controller
from tracker.ui.screens.forms.editor import Editor
from tracker.ui.session.game import Game, library_for
from tracker.ui.state import AppState


class Handout(NamedTuple):
    """Who gets an effect or an ability at once."""

    to: Sequence[AnyCombatant] = ()
    rounds: int | None = None
    counters: Mapping[str, int] = {}
    """To add to the sheets that lack them."""


class RuleBook:
    """House rules with no session, such as those of a file. `changed` gets each new value, and may refuse it."""

    heading = "house.own"
    """The catalogue's key for what the list calls them."""
    kinds: Sequence[str] = tuple(KINDS)
    """Those of which a new one can be made."""

    def __init__(
        self, state: AppState, rules: AnyRuleset, house: HouseRules, changed: Callable[[HouseRules], object]
    ) -> None:
        self.state, self.rules, self._house, self._changed = state, rules, house, changed
        self.library = library_for(state)

    @property
    def house(self) -> HouseRules:
        return self._house

    @property
    def fight(self) -> AnyFight | None:
        """Without one there is nobody to give a rule to, and a skill or a counter may have any name."""
        return None

    @cached_property
    def offered(self) -> HouseRules:
        """The library's, in every language."""
        offered = self.library.house(self.rules)
        self.state.warn(*self.library.take_warnings())
        return offered

    def open_form(self, form: Editor) -> None:
        """A half-typed one could not be brought back without its session, so it is not kept on disk."""
        form.keeps_itself = False
        self.state.open(form)

    def _set(self, house: HouseRules) -> None:
        self._changed(house)
        self._house = house

    def put(self, rule: HouseRule, model: HouseRule | None, handout: Handout) -> None:
        """`model` is the rule that it was edited from."""
        self._set(house_commands.with_rule(self.rules, self.house, rule, self.offered, model))

    def forget(self, rule: HouseRule) -> None:
        self._set(house_commands.without_rule(self.rules, self.rules.fight_type(house=self.house), rule))

    def keep(self, rule: Effect | Ability) -> None:
        """In the library, with any effect that it needs."""
        kept = needed_by(self.rules, self.house, (), [rule] if isinstance(rule, Ability) else []).with_rules(rule)
        self.library.keep(self.rules, [], kept)
        vars(self).pop("offered", None)
        self.state.say(self.state.words.say(say("reply.kept", names=(*kept.abilities, *kept.effects))), "news")


class SessionBook(RuleBook):
    """Each change is an entry in the log, and one step to undo."""

    heading = "house.session"

    def __init__(self, game: Game) -> None:
        super().__init__(game.state, game.rules, game.fight.house, lambda _: None)
        self.game = game

    @property
    def house(self) -> HouseRules:
        return self.game.fight.house

    @property
    def fight(self) -> AnyFight:
        return self.game.fight

    def open_form(self, form: Editor) -> None:
        self.state.open(form)

    def put(self, rule: HouseRule, model: HouseRule | None, handout: Handout) -> None:
        def steps(controller: Controller) -> Iterator[Reply]:
            if isinstance(rule, Reminder) or house_commands.named(self.house, kind_of(rule), rule.name) != rule:
                # The form has checked its skills and counters, so it may stand as its own model.
                accepted = model if isinstance(rule, Reminder) else rule
                yield controller.put_rule(kind_of(rule), write_table(rule), accepted)
            if isinstance(rule, Effect) and handout.to:
                answers = {"targets": ",".join(c.handle for c in handout.to), "mark": rule.name}
                yield controller.play(Command("mark", answers | {"rounds": str(handout.rounds or "")}))
            elif isinstance(rule, Ability):
                for c in handout.to:
                    if (given := self._given(c, rule, handout.counters)) != c:
                        yield controller.change_sheet(c.id, whole_sheet(given))

        self.game.do(partial(self.game.controller.as_one_step, steps))

    def _given(self, c: AnyCombatant, ability: Ability, counters: Mapping[str, int]) -> AnyCombatant:
        new = {name: (n, n) for name, n in counters.items() if not counter_on(self.rules, c, name)}
        listed = fold(ability.name) in map(fold, c.ability_names)
        names = c.ability_names if listed else (*c.ability_names, ability.name)
        return replace(c, ability_names=names, own_counters=c.own_counters | new)

    def forget(self, rule: HouseRule) -> None:
        word = next(word for word, each in house_commands.forgettable(self.house).items() if each is rule)
        self.game.play(Command("forget", {"name": word}))
