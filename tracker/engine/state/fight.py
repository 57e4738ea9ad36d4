"""The whole fight: who is in it, whose turn it is, and finding combatants by what the GM types."""

from collections.abc import Callable, Collection
from enum import StrEnum
from typing import Any, Generic, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from tracker.engine.fields import Record
from tracker.engine.house.declared import NO_HOUSE_RULES, Ability, HouseRules
from tracker.engine.message import Arg, Refusal, excerpt
from tracker.engine.squares import Square
from tracker.engine.state.combatant import FOES, NEUTRAL, PARTY, SIDES, C, W
from tracker.engine.words import fold, match, narrow, pick, split_names

_GROUP_WORDS = {**SIDES, "all": ("everyone", "全員")}


class Phase(StrEnum):
    SETUP = "setup"
    FIGHT = "fight"
    AFTERMATH = "aftermath"


class Dropped(Record, Generic[W], frozen=True, kw_only=True):
    weapon: W
    owner: str
    at: Square | None = None


class Rulings(Record, frozen=True, kw_only=True):
    """An encounter's `[rules]`."""


class PausedTurn(Record, frozen=True, kw_only=True):
    """A turn that has been interrupted, with what was left of it."""

    id: str
    main: int = 0
    sub: int = 0
    extra: dict[str, int] = {}
    removed: bool = False
    """Whether its owner has been removed. `id` is then the previous combatant in the order, or empty if none."""


class Bearer(Struct, frozen=True):
    """Someone with effects on, as they were when the rule that is running began."""

    hp_now: int
    written: dict[str, Any]
    """The sheet's own values of the fields to which effects have added."""


class Fight(Record, Generic[C], frozen=True, kw_only=True):
    combatants: dict[str, C] = {}
    """By id, in the order of their numbers."""
    rulings: Rulings = Rulings()
    ground: tuple[Dropped[Any], ...] = ()
    house: HouseRules = NO_HOUSE_RULES
    next_number: int = 1

    phase: Phase = Phase.SETUP
    round: int = 0
    order: tuple[str, ...] = ()
    """This round's order. Those after the active one are still to act."""
    active: str | None = None
    main: int = 0
    sub: int = 0
    extra: dict[str, int] = {}
    """By verb, how many more of an action this turn allows at no cost, such as a double attack's second blow."""
    paused: tuple[PausedTurn, ...] = ()
    """The interrupted turns, the latest last. The first is the ordinary turn; the others were interruptions too."""
    delayed: tuple[str, ...] = ()
    """Those who have delayed in this round. Their start-of-turn effects are not applied a second time."""
    left_after_turn: tuple[str, ...] = ()
    """Those who have left the stage after their turn in this round, so that entering gives them no other."""

    # These are set only while an action is being resolved, and are never stored.
    overruled: bool = False
    """Whether it was given with `!`."""
    using_extra: bool = False
    """Whether it is one of the `extra` ones."""
    acting: str | None = None
    """Its actor, if that is not the active one."""
    bearers: dict[str, Bearer] = {}
    """By id. See `effects.affected`."""

    spread_fire: bool = False
    """Whether the policy shares its attacks out. It is set only in a simulation, and is never stored."""

    @property
    def actor(self) -> C:
        if (id := self.acting or self.active) is None:
            raise Refusal("nobody-active")
        return self.combatants[id]

    @property
    def turn_owner(self) -> str | None:
        """Whose turn it is in the order. During an interruption that is not the active one."""
        if not self.paused:
            return self.active
        return None if self.paused[0].removed else self.paused[0].id

    @property
    def place(self) -> int:
        """The index in `order` that the round has reached. It is -1 before the first, and when nobody is up."""
        id = self.paused[0].id if self.paused else self.active
        return self.order.index(id) if id else -1

    @property
    def waiting(self) -> tuple[str, ...]:
        """Who is still to act in this round."""
        return () if self.active is None else self.order[self.place + 1 :]

    @property
    def sides(self) -> list[str]:
        return list(dict.fromkeys(c.side for c in self.combatants.values()))

    @property
    def party(self) -> list[C]:
        """The player characters and everyone on their side, unless that is only a turncoat's side of `foes`."""
        everyone = self.combatants.values()
        theirs = {c.side for c in everyone if c.pc}
        sides = theirs - {FOES, NEUTRAL} or theirs or {PARTY}
        return [c for c in everyone if c.pc or c.side in sides]

    @property
    def standing_sides(self) -> list[str]:
        return list(dict.fromkeys(c.side for c in self.combatants.values() if c.fighting))

    @property
    def decided(self) -> bool:
        """Whether at most one side can still act."""
        side = None
        for combatant in self.combatants.values():
            if combatant.side != side and combatant.fighting:
                if side is not None:
                    return False
                side = combatant.side
        return True

    @property
    def expected_sides(self) -> list[str]:
        """The sides of those who are offstage until a later round."""
        due = (c for c in self.combatants.values() if c.offstage and isinstance(c.arrival, int))
        return list(dict.fromkeys(c.side for c in due if replace(c, offstage=False).fighting))

    @property
    def reinforcements(self) -> tuple[str, int] | None:
        """The side and the round of the next arrival that would give those still standing someone to fight."""
        rivals = set(self.expected_sides) - set(self.standing_sides)
        due = (c for c in self.combatants.values() if c.offstage and isinstance(c.arrival, int) and c.side in rivals)
        return min(((c.side, int(c.arrival or 0)) for c in due), key=lambda each: each[1], default=None)

    @property
    def anyone_offstage(self) -> bool:
        if self.phase is Phase.FIGHT:
            return len(self.order) < len(self.combatants)
        return any(combatant.offstage for combatant in self.combatants.values())

    def put(self, *changed: C) -> Self:
        combatants = self.combatants.copy()
        for combatant in changed:
            combatants[combatant.id] = combatant
        return replace(self, combatants=combatants)

    def bar(self, reason: str, /, **args: Arg) -> None:
        """Refuse the action, unless the GM has overruled the rules."""
        if not self.overruled:
            raise Refusal(reason, **args)

    def find(self, text: str) -> C:
        """The combatant with that number, id or name, or the only one whose id or name starts so."""
        if text in self.combatants and not text.isdecimal():
            return self.combatants[text]
        digits = narrow(text).strip()
        if digits.isdecimal() and len(digits) < 10:
            for combatant in self.combatants.values():
                if combatant.number == int(digits):
                    return combatant
            raise Refusal("no-such-number", value=excerpt(digits))
        return pick("target", text, [((c.name, c.id), c) for c in self.combatants.values()])

    def find_all(self, text: str, group: Callable[[str], list[C]] = lambda _: []) -> list[C]:
        """Several targets joined by commas. `group` gives those for whom a word stands that is nobody's name."""
        names = {fold(name) for c in self.combatants.values() for name in (c.name, c.id)}
        parts = split_names(text, names) or [text]
        found = {c.id: c for part in parts for c in (fold(part) not in names and group(part)) or [self.find(part)]}
        return list(found.values())

    def group(self, text: str) -> list[C]:
        """Everyone in a group or on a side of that name, or with `all` everyone."""
        if narrow(text).strip().isdecimal():
            return []
        wanted = fold(match(text, _GROUP_WORDS, _GROUP_WORDS) or text)
        return [c for c in self.combatants.values() if wanted in map(fold, (*c.groups, c.side, "all"))]

    def abilities_of(self, combatant: C) -> list[Ability]:
        """Those on the sheet, and then those that everyone has."""
        listed = filter(None, map(self.house.ability, combatant.ability_names))
        shared = (ability for ability in self.house.abilities.values() if ability.everyone)
        return list({ability.name: ability for ability in (*listed, *shared)}.values())

    def names(self, ids: Collection[str]) -> tuple[str, ...]:
        return tuple(self.combatants[id].name for id in ids)


AnyFight = Fight[Any]
F = TypeVar("F", bound=AnyFight)
