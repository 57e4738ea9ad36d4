"""The state of a fight. It is immutable: a command makes a new one. A ruleset adds its own fields by subclassing."""

from collections.abc import Callable, Collection
from enum import StrEnum
from typing import Annotated, Any, Generic, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from tracker.engine.fields import Flag, Name, Names, Notes, Place, Whole, Word
from tracker.engine.fields import Record as Record
from tracker.engine.house.declared import NO_HOUSE_RULES, Ability, HouseRules
from tracker.engine.house.kinds import Arrival, Counters
from tracker.engine.letters import lettered, split_letter
from tracker.engine.message import Arg, Refusal, excerpt
from tracker.engine.squares import Square
from tracker.engine.words import fold, match, narrow, pick, split_names

PARTY, FOES, NEUTRAL = "party", "foes", "neutral"
SIDES = {PARTY: ("味方", "パーティ", "パーティー"), FOES: ("敵",), NEUTRAL: ("中立",)}
_GROUP_WORDS = {**SIDES, "all": ("everyone", "全員")}
OFFSTAGE, SURRENDERED, WAITING = "offstage", "surrendered", "waiting"
"""The conditions that every ruleset has."""
LEAVING = ("fled", "absent")
"""The labels that say why someone is offstage."""
FACINGS = {
    "n": ("north", "北"),
    "ne": ("northeast", "北東"),
    "e": ("east", "東"),
    "se": ("southeast", "南東"),
    "s": ("south", "南"),
    "sw": ("southwest", "南西"),
    "w": ("west", "西"),
    "nw": ("northwest", "北西"),
}
UNARMED = "unarmed"
UNARMED_WORDS = {UNARMED: ("素手",)}


class Phase(StrEnum):
    SETUP = "setup"
    FIGHT = "fight"
    AFTERMATH = "aftermath"


class Weapon(Record, frozen=True, kw_only=True):
    name: Annotated[str, Name("名前", "名称")]
    reach: Annotated[int, Whole("間合い", "長さ", least=0)] = 1
    range: Annotated[int | None, Whole("射程", least=0)] = None
    ammo: Annotated[int | None, Whole("弾数", least=0)] = None
    capacity: Annotated[int | None, Whole("装弾数", least=0)] = None
    hp: Annotated[int, Whole("耐久力", least=0)] = 10
    inflicts_mark: Annotated[str | None, Name("追加効果").keyed("inflicts", imported=False)] = None
    inflicts_rounds: Annotated[int | None, Whole("効果ラウンド数", least=1).keyed("rounds", imported=False)] = None

    @property
    def broken(self) -> bool:
        return self.hp <= 0

    @property
    def fixed(self) -> bool:
        """Whether it is part of the body, like a claw, and so cannot be dropped or knocked away."""
        return False


W = TypeVar("W", bound=Weapon)


class Combatant(Record, Generic[W], frozen=True, kw_only=True):
    name: Annotated[str, Name("名前", "キャラクター名")]
    id: Annotated[str, Name()] = ""
    pc: Annotated[bool, Flag("プレイヤー")] = False
    side: Annotated[str, Name("陣営", known=SIDES)] = FOES
    hp: Annotated[int, Whole("最大HP", "max_hp", least=1)]
    hp_now: Annotated[int, Whole("現在HP")] = 0
    holding: Annotated[str | None, Name("装備中の武器")] = None
    hidden: Annotated[bool, Flag("非公開")] = False
    at: Annotated[Square | None, Place("位置")] = None
    facing: Annotated[str, Word("向き", among=FACINGS)] = "n"
    notes: Annotated[str, Notes("メモ", "備考")] = ""
    weapons: tuple[W, ...] = ()

    # These are named apart from their keys, so that a ruleset can have a field of its own with such a key.
    group_name: Annotated[str | None, Name("グループ").keyed("group")] = None
    arrival: Annotated[int | str | None, Arrival("登場").keyed("arrives", imported=False)] = None
    own_counters: Annotated[dict[str, tuple[int, int]], Counters("カウンター").keyed("counters", imported=False)] = {}
    ability_names: Annotated[tuple[str, ...], Names("アビリティ").keyed("abilities", imported=False)] = ()
    effect_names: Annotated[tuple[str, ...], Names("効果").keyed("effects", imported=False)] = ()

    number: int = 0
    marks: dict[str, int] = {}
    """Conditions and labels, each with the rounds that it has left, or 0 if it is not timed."""
    fresh_marks: tuple[str, ...] = ()
    """Marks from during the bearer's own turn. Its end neither counts them down nor rolls to end them."""
    last_target: str | None = None
    offstage: bool = False
    ready_in: dict[str, int] = {}
    """For each ability that is recharging, the round in which it can be used again."""

    @property
    def incapacitated(self) -> bool:
        raise NotImplementedError

    @property
    def fighting(self) -> bool:
        """Whether they count for their side."""
        return not (self.incapacitated or self.offstage or self.side == NEUTRAL or SURRENDERED in self.marks)

    @property
    def has_left(self) -> bool:
        """Whether they have left the stage. Someone who is yet to arrive has not."""
        return self.offstage and self.arrival is None

    @property
    def handle(self) -> str:
        """The text that selects this combatant in a command. It is the id or, if the id is all digits, the number."""
        return str(self.number) if self.id.isdecimal() else self.id

    @property
    def weapon(self) -> W | None:
        """The weapon in hand."""
        for weapon in self.weapons:
            if weapon.name == self.holding:
                return weapon
        return None

    def has(self, *marks: str) -> bool:
        return not self.marks.keys().isdisjoint(marks) if self.marks else False

    def mark(self, *marks: str) -> Self:
        return replace(self, marks=self.marks | dict.fromkeys(marks, 0))

    def unmark(self, *marks: str) -> Self:
        if not self.has(*marks):
            return self
        return replace(self, marks={mark: left for mark, left in self.marks.items() if mark not in marks})

    @property
    def groups(self) -> list[str]:
        """The names of the groups that they may be in: the sheet's own, and their name without its letter."""
        return [*filter(None, [self.group_name]), split_letter(self.name)[0]]

    def in_group_with(self, other: "AnyCombatant") -> bool:
        return not set(map(fold, self.groups)).isdisjoint(map(fold, other.groups))

    def on_the_stage(self) -> Self:
        return replace(self.unmark(*LEAVING), offstage=False, arrival=None)

    def with_weapon(self, changed: W) -> Self:
        return replace(self, weapons=tuple(changed if w.name == changed.name else w for w in self.weapons))

    def carrying(self, weapon: W) -> Self:
        """With one more weapon, last in the list, and lettered if there is one of that name already."""
        taken = [carried.name for carried in self.weapons]
        if fold(weapon.name) in map(fold, taken):
            weapon = replace(weapon, name=lettered([weapon.name], taken)[0])
        return replace(self, weapons=(*self.weapons, weapon))


AnyCombatant = Combatant[Any]
C = TypeVar("C", bound=AnyCombatant)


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
        """The player characters and everyone on their side. One who has gone over to the foes does not bring them."""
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
