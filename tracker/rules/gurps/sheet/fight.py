"""An encounter's `[rules]`, and the state of a fight."""

from typing import Annotated

from tracker.engine.fields import Flag, Whole, Word
from tracker.engine.state import Dropped, Rulings
from tracker.rules.common.sheet import Scene
from tracker.rules.gurps.sheet.character import Character
from tracker.rules.gurps.sheet.weapons import GurpsWeapon

RANDOM = "random"


class GurpsRulings(Rulings, frozen=True, kw_only=True):
    criticals: Annotated[bool, Flag("クリティカル表")] = False
    knockback: Annotated[bool, Flag("突き飛ばし")] = False
    arcs: Annotated[bool, Flag("向き")] = False
    location: Annotated[str, Word("命中部位", among={"torso": ("胴体",), RANDOM: ("ランダム",)})] = "torso"
    surprise: Annotated[str, Word("不意打ち", among={"house": ("ハウスルール",), "book": ("ルールブック",)})] = "house"
    tl: Annotated[int, Whole("文明レベル", least=0, most=12)] = 8


class GurpsFight(Scene[Character], frozen=True, kw_only=True):
    rulings: GurpsRulings = GurpsRulings()
    ground: tuple[Dropped[GurpsWeapon], ...] = ()
