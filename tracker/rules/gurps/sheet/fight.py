"""An encounter's `[rules]`, and the state of a fight."""

from typing import Annotated, Self

from msgspec.structs import replace

from tracker.engine.fields import Flag, Whole, Word
from tracker.engine.state import Dropped, Record, Rulings
from tracker.rules.common.sheet import Scene
from tracker.rules.gurps.sheet.character import Character, Focus
from tracker.rules.gurps.sheet.weapons import GurpsWeapon

RANDOM = "random"

_UNAIMED = {"torso": ("胴体",), RANDOM: ("ランダム",)}
_SURPRISES = {"house": ("ハウスルール",), "book": ("ルールブック",)}


class GurpsRulings(Rulings, frozen=True, kw_only=True):
    criticals: Annotated[bool, Flag("クリティカル表")] = False
    knockback: Annotated[bool, Flag("突き飛ばし")] = False
    arcs: Annotated[bool, Flag("向きの影響", "向き")] = False
    location: Annotated[str, Word("通常の命中部位", "命中部位", among=_UNAIMED)] = "torso"
    surprise: Annotated[str, Word("不意打ちのルール", "不意打ち", among=_SURPRISES)] = "house"
    tl: Annotated[int, Whole("文明レベル", least=0, most=12)] = 8


class Hold(Record, frozen=True, kw_only=True):
    holder: str
    held: str
    neck: bool = False
    pinned: bool = False


class GurpsFight(Scene[Character], frozen=True, kw_only=True):
    rulings: GurpsRulings = GurpsRulings()
    ground: tuple[Dropped[GurpsWeapon], ...] = ()
    holds: tuple[Hold, ...] = ()

    def hold_by(self, character: Character) -> Hold | None:
        return next((hold for hold in self.holds if hold.holder == character.id), None) if self.holds else None

    def hold_on(self, character: Character) -> Hold | None:
        return next((hold for hold in self.holds if hold.held == character.id), None) if self.holds else None

    def without(self, *ended: Hold | None) -> Self:
        return replace(self, holds=tuple(hold for hold in self.holds if hold not in ended)) if any(ended) else self

    def focus(self, on: str, count: int) -> Focus:
        """The actor's. One made in an interruption ends with their coming turn, like one from their last."""
        return Focus(on=on, count=count, fresh=self.actor.id == self.turn_owner)
