"""One combatant: the sheet that every ruleset has, and what has happened to them."""

from typing import Annotated, Any, Generic, Self, TypeVar

from msgspec.structs import replace

from tracker.engine.fields import Flag, Name, Names, Notes, Place, Record, Whole, Word
from tracker.engine.house.kinds import Arrival, Counters
from tracker.engine.letters import lettered, split_letter
from tracker.engine.squares import Square
from tracker.engine.words import fold

PARTY, FOES, NEUTRAL = "party", "foes", "neutral"
SIDES = {PARTY: ("味方", "パーティ", "パーティー"), FOES: ("敵",), NEUTRAL: ("中立",)}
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

    # These attributes differ from their keys in files, so that a ruleset can have its own `group` or `effects`.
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

    def is_foe_of(self, other: "Combatant[Any]") -> bool:
        """Whether they are still fighting, and on another side."""
        return self.side != other.side and self.fighting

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
