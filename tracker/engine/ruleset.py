"""What a game supplies to the engine. A new game is one subclass of `Ruleset`, and some wording."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, auto
from functools import cached_property
from typing import Any, ClassVar, Generic

from msgspec import Struct
from msgspec.structs import replace

from tracker.engine.actions import Action, Command, Cost
from tracker.engine.message import Message
from tracker.engine.questions import Resolution
from tracker.engine.state import C, F, Rulings
from tracker.engine.words import Glossary


class Lasts(Enum):
    TURN = auto()
    """Until the start of its bearer's next turn."""
    FIGHT = auto()
    LIFTED = auto()
    """Until a rule or the GM lifts it."""
    DERIVED = auto()
    """It follows from something else, such as HP, and cannot be marked."""


class Condition(Struct, frozen=True):
    lasts: Lasts
    grave: bool = False
    """Whether it takes its bearer out of the fight."""


class Ruleset(ABC, Generic[F, C]):
    name: ClassVar[str]
    fight_type: type[F]
    combatant_type: type[C]
    rulings_type: ClassVar[type[Rulings]] = Rulings
    conditions: ClassVar[Mapping[str, Condition]]
    glossary: ClassVar[Glossary]
    """Other words for verbs, answer keys, answers and conditions."""
    damage_types: ClassVar[Sequence[str]]
    injury_rolls: ClassVar[tuple[str, ...]] = ()
    """The keys of the rolls that `hurt` may ask for."""
    derived_fields: ClassVar[tuple[str, ...]] = ()
    """The fields that `derive` fills in."""
    order_field: ClassVar[str]
    """The field that chiefly decides the order."""
    quick_fields: ClassVar[tuple[str, ...]]
    """The columns of the quick-entry grid, after name, count and pc. `weapon.FIELD` is of the first weapon."""
    charge_verb: ClassVar[str | None] = None
    """The action, taking a `target` and an `amount`, that `amend sp=NAME` pays with."""

    # Actions

    @abstractmethod
    def declare_actions(self) -> Iterable[Action]: ...

    @cached_property
    def actions(self) -> dict[str, Action]:
        return {action.verb: action for action in self.declare_actions()}

    @abstractmethod
    def gate(self, fight: F, action: Action) -> None:
        """Bar a turn action that the actor's state rules out."""

    def pay(self, fight: F, action: Action) -> F:
        """Take a turn action's cost, or bar it."""
        main, sub = action.cost in (Cost.MAIN, Cost.WHOLE), action.cost in (Cost.SUB, Cost.WHOLE)
        if fight.main < main or fight.sub < sub:
            fight.bar("needs-whole-turn" if main and sub else "main-spent" if main else "sub-spent")
        return replace(fight, main=fight.main - main, sub=fight.sub - sub)

    def compulsory(self, fight: F) -> str | None:
        """The verb of a roll that the actor must make before the turn can end."""
        return None

    def suggested(self, fight: F) -> str | None:
        """The verb that the actor's turn waits on, which Enter takes."""
        return self.compulsory(fight)

    @abstractmethod
    def policy(self, fight: F, /) -> Command:
        """What a sensible actor does next. It must come to `end`."""

    def next_steps(self, fight: F, patient: C, /) -> list[Command]:
        """What can be done for someone after a fight, the likeliest first."""
        return []

    # The state machine

    @abstractmethod
    def rank(self, combatant: C) -> tuple[float, ...]:
        """The highest acts first."""

    def skips_turn(self, fight: F, combatant: C, /) -> bool:
        return combatant.incapacitated

    def round_starts(self, fight: F, /) -> F:
        return fight

    def turn_starts(self, combatant: C) -> C:
        return combatant

    def turn_ends(self, combatant: C) -> C:
        return combatant

    def fight_ends(self, fight: F) -> F:
        """Forget what only a fight has, beyond marks and weapons on the ground."""
        return fight

    def leaves(self, fight: F, id: str, /) -> F:
        """Undo whatever ties others to someone who is being removed."""
        return fight

    def lasting(self, *spans: Lasts) -> tuple[str, ...]:
        return tuple(name for name, condition in self.conditions.items() if condition.lasts in spans)

    @cached_property
    def turn_marks(self) -> tuple[str, ...]:
        return self.lasting(Lasts.TURN)

    # HP and conditions

    @abstractmethod
    def hurt(self, fight: F, target: C, amount: int, type: str | None) -> Resolution[F]:
        """Deal the GM's damage. With a type, armour counts."""

    @abstractmethod
    def settle(self, fight: F, before: C, after: C, /) -> F:
        """Put a changed combatant into the fight, with all that follows from the change without a roll."""

    @abstractmethod
    def conditions_of(self, fight: F, combatant: C, /) -> list[str]:
        """Marks and derived conditions, as they are listed."""

    @abstractmethod
    def untouchable(self, combatant: C, /) -> Message | None:
        """Why someone can be neither targeted nor healed."""

    def bar_mark(self, combatant: C, mark: str) -> Message | None:
        """Why one of the ruleset's own conditions cannot be put on this combatant."""
        return None

    def points(self, combatant: C) -> int:
        """Super points, in a game that has them."""
        return 0

    def inconsistency(self, fight: F) -> Message | None:
        """What is wrong with the ruleset's own part of a state that the rules did not make."""
        return None

    # Sheets

    def derive(self, values: dict[str, Any], /) -> dict[str, Any]:
        """A sheet's values, with those of `derived_fields` that it lacks."""
        return values

    def review(self, combatant: C, /) -> Message | None:
        """What is wrong with a new sheet's weapons, given the rest of it."""
        return None

    @abstractmethod
    def summary(self, fight: F, combatant: C, /) -> list[list[Message]]:
        """The sheet panel's figures, in groups, the most wanted first."""

    @abstractmethod
    def weapon_summary(self, combatant: C, weapon: Any, /) -> Message:
        """A weapon's figures. None is bare hands."""

    def weapon_summary_in(self, fight: F, combatant: C, weapon: Any, /) -> Message:
        """The same in a fight, for a game whose rulings change them."""
        return self.weapon_summary(combatant, weapon)


AnyRuleset = Ruleset[Any, Any]
