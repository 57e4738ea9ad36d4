"""What a game supplies to the engine. A new game is one subclass of `Ruleset`, and some wording."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum, auto
from functools import cached_property
from typing import Any, ClassVar, Generic

from msgspec import Struct
from msgspec.structs import replace

from tracker.engine.actions import Action, AttackPlan, Command, Cost
from tracker.engine.files.importing import Importer
from tracker.engine.house.checks import Checks
from tracker.engine.house.declared import Consequences
from tracker.engine.message import Message
from tracker.engine.questions import Resolution
from tracker.engine.released import POINTS, ReleasedHooks
from tracker.engine.rolls import RollContext
from tracker.engine.state import OFFSTAGE, SURRENDERED, WAITING, C, F, Rulings
from tracker.engine.trials import Modifier, Roll
from tracker.engine.words import Glossary, fold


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
    stuns: bool = False
    """Whether its bearer is stunned or surprised, and so can neither wait nor use an ability."""
    cripples: bool = False
    """Whether it is the loss of a limb or the like. The odds count it with being stunned or down."""


COMMON_CONDITIONS = {
    OFFSTAGE: Condition(Lasts.DERIVED),
    SURRENDERED: Condition(Lasts.FIGHT),
    WAITING: Condition(Lasts.TURN),
}
"""Added to every ruleset's own."""


class Budget(Struct, frozen=True):
    """How many main and sub actions a turn has."""

    main: int = 1
    sub: int = 1


class Counter(Struct, frozen=True):
    """A number on the sheet that is spent and regained, such as fatigue. Its name is `counter.KEY` in the catalogue.

    Its changes are logged, it has its key in JSON, and the players see a player character's.
    """

    key: str
    """Its name in commands and JSON and, as a rule, the sheet's field that holds it."""
    most: str | None = None
    """The field that holds its maximum, if it has one. JSON gives that as `max_KEY`."""
    spend_verb: str | None = None
    """The verb that `amend KEY=NAME` runs to charge a point. Its action must take a `target` and an `amount`."""
    now: str | None = None
    """The field that holds it, if that is not `key`. Like HP, it then starts at its maximum and cannot go above it."""
    refill_to: str | None = None
    """For a counter with no maximum, the field with the value to which `refill` raises it."""

    @property
    def field(self) -> str:
        """The sheet's field that holds its current value."""
        return self.now or self.key


Migration = Callable[[dict[str, Any]], None]
"""Changes a stored session, given as plain tables, from one version of a ruleset to the next."""


class Ruleset(ReleasedHooks[C], ABC, Generic[F, C]):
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
    budget: ClassVar[Budget] = Budget()
    counters: ClassVar[Sequence[Counter]] = ()
    turn_rolls: ClassVar[tuple[str, ...]] = ()
    """The keys of the rolls that `on_turn_start` and `on_turn_end` may ask for."""
    turn_questions: ClassVar[tuple[str, ...]] = ()
    """The keys of the questions that `on_turn_start` and `on_turn_end` may ask."""
    repeated_rolls: ClassVar[tuple[str, ...] | None] = None
    """The only keys that one command can use twice, so that `KEY.2` is refused for others. None allows any."""
    per_target_keys: ClassVar[tuple[str, ...] | None] = None
    """The only keys that can be given as `KEY@TARGET` to a command with several targets. None allows any."""
    secret_modifiers: ClassVar[tuple[str, ...]] = ()
    """The names of modifiers that come from the sheet of someone other than the roller. The players see none."""
    checks: ClassVar[Checks | None] = None
    """How it rolls a check. Without this, `check`, an effect's `ends` and an ability's `resist` are refused."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if hasattr(cls, "conditions"):
            cls.conditions = {
                **cls.conditions,
                **{k: c for k, c in COMMON_CONDITIONS.items() if k not in cls.conditions},
            }

    # Files

    migrations: ClassVar[Sequence[Migration]] = ()
    """The first migrates version 1 to 2, and so on. Add one whenever a stored field, verb or default changes."""
    own_labels: ClassVar[tuple[str, ...]] = ()
    """An imported sheet that has all these fields is taken to be for this ruleset, unless another is asked for."""

    @property
    def version(self) -> int:
        return len(self.migrations) + 1

    def new_rulings(self) -> Rulings:
        """The rulings of an encounter that is made in the app, or read by one of `importers`.

        They can differ from the fields' defaults, which must stay what old files were played with.
        """
        return self.rulings_type()

    def importers(self) -> Iterable[Importer]:
        """Readers of formats that only this game has. This is a method so that their modules can be imported late."""
        return ()

    # Actions

    @abstractmethod
    def declare_actions(self) -> Iterable[Action]: ...

    @cached_property
    def actions(self) -> dict[str, Action]:
        declared = list(self.declare_actions())
        own = {action.verb: action for action in declared if not action.gives_way}
        keys = {key for a in own.values() for key in (*a.key.split(), *(shortcut.key for shortcut in a.shortcuts))}

        def complete(action: Action) -> Action:
            action = replace(action, key="") if action.gives_way and action.key in keys else action
            if inner := own.get(action.repeats):
                keys_of_inner = (*inner.rolls, *inner.options)
                action = replace(action, rolls=inner.rolls, options=inner.options, per_target_keys=keys_of_inner)
                action = replace(action, repeated_keys=inner.repeated_keys, likely_options=inner.likely_options)
            if parts := tuple(dict.fromkeys(key for verb in action.made_of if verb in own for key in own[verb].rolls)):
                action = replace(action, rolls=parts, repeated_keys=parts, per_target_keys=parts)
            if not action.passes_turn and action.verb != "start":
                return action
            rolls = (*self.turn_rolls, "tick", "shake", *self.injury_rolls)
            return replace(
                action,
                passes_turn=True,
                rolls=tuple(dict.fromkeys((*action.rolls, *rolls))),
                options={**action.options, **dict.fromkeys(self.turn_questions, "")},
                repeated_keys=(*action.repeated_keys, *rolls, *self.turn_questions),
                per_target_keys=(*action.per_target_keys, *rolls, *self.turn_questions),
            )

        # A volley needs an attack on a target to repeat.
        aimed = {"", *(verb for verb, action in own.items() if action.args)}
        playable = (action for action in declared if action.repeats in aimed)
        return {action.verb: complete(own.get(action.verb, action)) for action in playable}

    @abstractmethod
    def gate(self, fight: F, action: Action) -> None:
        """Call `fight.bar` if the actor's state forbids this action."""

    def pay(self, fight: F, action: Action) -> F:
        """Take the action's cost from what is left of the turn, or call `fight.bar` if too little is left."""
        if action.cost is Cost.WHOLE:
            if not self.has_whole_turn(fight):
                fight.bar("needs-whole-turn")
            return replace(fight, main=0, sub=0)
        main, sub = action.cost is Cost.MAIN, action.cost is Cost.SUB
        if fight.main < main or fight.sub < sub:
            fight.bar("main-spent" if main else "sub-spent")
        return replace(fight, main=fight.main - main, sub=fight.sub - sub)

    def has_whole_turn(self, fight: F) -> bool:
        """Whether the actor has spent nothing yet."""
        return fight.main >= self.budget.main and fight.sub >= self.budget.sub

    def outside_modifiers(self, fight: F, roll: Roll, context: RollContext, /) -> Iterable[Modifier]:
        """Modifiers that apply to a roll whichever rule makes it. The GM's effects need no help from this.

        `fight` is from before the command.
        """
        return ()

    def compulsory(self, fight: F) -> str | None:
        """The verb of a roll that the actor must make before the turn can end."""
        return None

    def suggested(self, fight: F) -> str | None:
        """The verb that the actor should do first, if there is one. In the app, Enter chooses it."""
        return self.compulsory(fight)

    @abstractmethod
    def policy(self, fight: F, /) -> Command:
        """What a sensible actor does next. Called again and again, it must eventually return `end`."""

    def has_area(self, combatant: C, /) -> bool:
        """Whether their plain `attack` would catch everyone in an area. A volley stops at such an attacker."""
        return False

    def caught_with(self, fight: F, target: C, /) -> Iterable[str]:
        """The ids of all whom the actor's `attack` on one target would catch if it landed, for the app to warn of."""
        return ()

    def area_attacks(self, fight: F, /) -> Iterable[AttackPlan]:
        """The actor's attacks on an area. The policy takes one if it is better than what `policy` would do."""
        return ()

    def next_steps(self, fight: F, patient: C, /) -> list[Command]:
        """What can be done for someone after a fight, the likeliest first."""
        return []

    def aided_at_rest(self, patient: C, /) -> bool:
        """Whether `rest` gives them `aid` by itself. Return False where aid is a risk that the GM should choose."""
        return True

    def bar_rest(self, patient: C, /) -> Message | None:
        """What the GM must decide about one of the party before `rest` goes on, besides what `day` refuses."""
        return None

    # The state machine

    @abstractmethod
    def rank(self, combatant: C) -> tuple[float, ...]:
        """The sort key for the turn order. The highest acts first."""

    def skips_turn(self, fight: F, combatant: C, /) -> bool:
        return combatant.incapacitated

    def round_starts(self, fight: F, /) -> F:
        return fight

    def on_turn_start(self, fight: F, combatant: C, /) -> Resolution[F] | F:
        """Runs as a turn starts, before it is decided whether to skip the turn. Make it a generator to roll dice."""
        after = self.turn_starts(combatant)
        return fight if after is combatant else fight.put(after)

    def on_turn_end(self, fight: F, combatant: C, /) -> Resolution[F] | F:
        """Runs as a turn ends, even a skipped one, before timed marks count down. Make it a generator to roll dice."""
        after = self.turn_ends(combatant)
        return fight if after is combatant else fight.put(after)

    def fight_ends(self, fight: F) -> F:
        """Clear the ruleset's own state when a fight ends. The engine deals with marks and dropped weapons."""
        return fight

    def leaves(self, fight: F, id: str, /) -> F:
        """Called before a combatant is removed, to end anything that refers to them, such as a hold."""
        return fight

    def declares(self, condition: str) -> bool:
        """Whether the ruleset declares one of the common conditions itself. The engine then leaves it to its rules."""
        return self.conditions[condition] is not COMMON_CONDITIONS[condition]

    def lasting(self, *spans: Lasts) -> tuple[str, ...]:
        return tuple(name for name, condition in self.conditions.items() if condition.lasts in spans)

    @cached_property
    def turn_marks(self) -> tuple[str, ...]:
        return self.lasting(Lasts.TURN)

    # HP, conditions and counters

    @abstractmethod
    def hurt(self, fight: F, target: C, amount: int, type: str | None) -> Resolution[F]:
        """Deal the GM's damage. With a type, armour counts."""

    def heal(self, fight: F, target: C, amount: int) -> F:
        return self.settle(fight, target, replace(target, hp_now=min(target.hp_now + amount, target.hp)))

    @abstractmethod
    def settle(self, fight: F, before: C, after: C, /) -> F:
        """Put a changed combatant into the fight, with all that follows from the change without a roll."""

    @abstractmethod
    def conditions_of(self, fight: F, combatant: C, /) -> list[str]:
        """Marks and derived conditions, as they are listed."""

    @abstractmethod
    def untouchable(self, combatant: C, /) -> Message | None:
        """Why someone can be neither targeted nor healed."""

    def listed_conditions(self, fight: F, combatant: C) -> list[str]:
        """The conditions that the app, the log and JSON show: the ruleset's, and `offstage`."""
        conditions = self.conditions_of(fight, combatant)
        return [*conditions, OFFSTAGE] if combatant.offstage else conditions

    @cached_property
    def stunning_marks(self) -> tuple[str, ...]:
        return tuple(name for name, condition in self.conditions.items() if condition.stuns)

    def bar_mark(self, combatant: C, mark: str) -> Message | None:
        """Why one of the ruleset's own conditions cannot be put on this combatant."""
        return None

    @cached_property
    def all_counters(self) -> Sequence[Counter]:
        """The declared counters or, for a ruleset that still uses the old `points` hook, one that stands for it."""
        has_points = type(self).points is not ReleasedHooks.points
        return self.counters or ([Counter(POINTS, spend_verb=self.charge_verb)] if has_points else [])

    @cached_property
    def amend_counter(self) -> Counter | None:
        """The counter that `amend` can charge, if there is one."""
        return next((counter for counter in self.all_counters if counter.spend_verb), None)

    @cached_property
    def gauges(self) -> Sequence[tuple[str, str]]:
        """The fields of the current value and the maximum, for HP and for each counter that is kept like it."""
        return [("hp_now", "hp"), *((c.now, c.most) for c in self.counters if c.now and c.most)]

    def counters_of(self, combatant: C) -> dict[str, int]:
        if not self.counters:
            return {counter.key: self.points(combatant) for counter in self.all_counters}
        return {counter.key: getattr(combatant, counter.field) for counter in self.counters}

    def set_counter(self, fight: F, combatant: C, counter: Counter, value: int) -> F:
        """Give a declared counter a new value, with all that follows from that without a roll."""
        return self.settle(fight, combatant, replace(combatant, **{counter.field: value}))

    def inconsistency(self, fight: F) -> Message | None:
        """Check the ruleset's own fields in a state that was loaded or restored. Returns the problem, or None."""
        return None

    # Sheets

    def derive(self, values: dict[str, Any], /) -> dict[str, Any]:
        """A sheet's values, with any missing `derived_fields` filled in."""
        return values

    def skill_level(self, combatant: C, skill: str, /) -> int:
        """The level that a check rolls, also of a skill that the sheet lacks."""
        skills: Mapping[str, int] = getattr(combatant, "skills", {})
        return next((level for name, level in skills.items() if fold(name) == fold(skill)), 0)

    def powers_of(self, combatant: C, /) -> Iterable[Consequences]:
        """The ruleset's own powers on a sheet, such as spells, so that they are checked as abilities are."""
        return ()

    def review(self, combatant: C, /) -> Message | None:
        """Check a new sheet's weapons against the rest of the sheet. Returns the problem, or None."""
        return None

    @abstractmethod
    def summary(self, fight: F, combatant: C, /) -> list[list[Message]]:
        """The sheet panel's figures, in groups, the most important first."""

    @abstractmethod
    def weapon_summary(self, combatant: C, weapon: Any, /) -> Message:
        """A weapon's figures. None is bare hands."""

    def trait_name(self, trait: str, /) -> Message:
        """A trait as the sheet panel shows it."""
        return Message(f"trait.{trait}")

    def weapon_summary_in(self, fight: F, combatant: C, weapon: Any, /) -> Message:
        """Override this instead of `weapon_summary` if the fight's rulings change a weapon's figures."""
        return self.weapon_summary(combatant, weapon)


AnyRuleset = Ruleset[Any, Any]
