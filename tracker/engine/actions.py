"""An action is declared once. The grammar, the action bar, help, the palette and refusals all read this."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import StrEnum
from typing import Any

from msgspec import Struct

from tracker.engine.questions import Resolution
from tracker.engine.state import Phase
from tracker.engine.trials import plain_key

ANY_TIME = tuple(Phase)
IN_A_FIGHT = (Phase.FIGHT,)
BETWEEN_FIGHTS = (Phase.SETUP, Phase.AFTERMATH)

ASK = "?"
"""Given as an answer, this makes the app ask a question that it would otherwise skip."""
BY = "by"
"""The key that names the actor of an `any_turn` action."""


class Cost(StrEnum):
    MAIN = "main"
    SUB = "sub"
    WHOLE = "whole"
    """The whole turn."""
    FREE = "free"
    """Done by the actor, but uses up no action."""
    GM = "hand"
    """A command of the GM's, which has no actor and can be given in anyone's turn. The value is kept as released."""
    HAND = GM
    """The released name for `GM`."""


class Shortcut(Struct, frozen=True):
    """A second key for an action, with some answers given."""

    name: str
    key: str
    answers: Mapping[str, str]
    shown: Callable[[Any], object] | None = None


class Action(Struct, frozen=True):
    verb: str
    resolve: Callable[[Any], Resolution[Any] | Any] | None
    """Takes the fight and returns the new one, as a generator if it asks or rolls.

    It is None for commands such as `undo` and `set`, which `play/dispatch.py` carries out.
    """
    cost: Cost = Cost.GM
    key: str = ""
    """Its key in the app."""
    args: tuple[str, ...] = ()
    """The answers that may be given by position."""
    options: Mapping[str, str] = {}
    """The other answers, each with its toggle's key in the app, if it has one."""
    rolls: tuple[str, ...] = ()
    further_keys: Callable[[Any], Iterable[str]] | None = None
    """Gives answer keys that depend on the fight, such as `lead.party`.

    One is a roll if its first part is in `rolls`.
    """
    any_keys: bool = False
    """Whether it also takes keys that are not declared here, such as a sheet's fields."""
    phases: tuple[Phase, ...] = IN_A_FIGHT
    """The phases in which it is allowed. Its cost is charged only during a fight."""
    shown: Callable[[Any], object] | None = None
    """Decides from the fight whether the action bar and the menu list it. By default they always do."""
    shortcuts: tuple[Shortcut, ...] = ()
    damaging: bool = False
    """Whether its odds show the chance to hit, the damage, and the chance that the target goes down."""
    may_harm: bool = False
    """Whether its odds show the damage beside the chance of success, if it can do any."""
    optional_args: tuple[str, ...] = ()
    """Those of `args` that have a default."""
    any_turn: bool = False
    """Whether `by=WHO` may name another actor: outside a fight, or in one if the action is free."""
    passes_turn: bool = False
    """Whether it can start or end a turn, and so takes the ruleset's `turn_rolls`."""
    seen_between_fights: bool = False
    """Whether the players see it done to a foe between fights. All else that is done to foes there is secret."""
    seen_only_by_effect: bool = False
    """Whether it is kept from the players unless it changes something that they can see."""
    repeated_keys: tuple[str, ...] = ()
    """Keys that it can use twice, besides the ruleset's `repeated_rolls`."""
    per_target_keys: tuple[str, ...] = ()
    """Keys that it takes as `KEY@TARGET`, besides the ruleset's `per_target_keys`."""
    known_names: Callable[[Any], Iterable[str]] | None = None
    """Gives the names that an argument may have, other than combatants', so that several words need no quotes."""
    repeats: str = ""
    """The verb of an action that it plays several times over. It takes that one's rolls and options as `KEY@ID`."""
    made_of: tuple[str, ...] = ()
    """The verbs of actions that it plays with their defaults. It takes their rolls, also as `KEY.2` and `KEY@ID`."""
    pays_itself: bool = False
    """Whether its rule calls `turns.paid`, because the cost depends on an answer."""
    gives_way: bool = False
    """Whether a ruleset's own action with the same verb replaces it, and one with the same key takes the key."""
    likely: Callable[[Any], object] | None = None
    """Decides from the fight whether the action bar lists it, ahead of the usual ones. The menu does anyway."""
    likely_options: Callable[[Any], Sequence[str]] | None = None
    """Gives the options to list under the question, the likeliest first. By default it is the first few."""
    rough_odds: Callable[[Any], object] | None = None
    """Decides from the fight whether its odds would take so long that the app shows a small sample's instead."""
    remembered: tuple[str, ...] = ()
    """Options with no default that the app gives again for the same two combatants, until the GM changes them."""

    @property
    def is_attack(self) -> bool:
        return self.damaging or ("hit" in self.rolls and not self.passes_turn)

    def is_roll(self, key: str) -> bool:
        return plain_key(key) in self.rolls


class Command(Struct, frozen=True, omit_defaults=True):
    verb: str
    answers: dict[str, str] = {}
    forced: bool = False
    actor: str | None = None
    """The actor's id, or None for the active combatant. The command is refused if that combatant may not act."""


MOST_CAUGHT = 3
"""How many foes the policy takes to stand close enough together, where there is no map to say."""


class AttackPlan(Struct, frozen=True):
    """A way to do harm in this turn, for the policy to weigh."""

    commands: tuple[Command, ...]
    """The last one does the harm. Any before it make ready, and roll no dice."""
    caught: tuple[str, ...]
    """The ids of all whom it would catch, friends too."""
