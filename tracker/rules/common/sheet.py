"""What the rulesets' sheets share: traits, the leader, the shield, and the state of a surprise."""

from typing import Annotated, Any, Generic, Literal, TypeVar

from tracker.engine.fields import Flag, Whole, Word
from tracker.engine.state import Combatant, Fight, Record, W
from tracker.engine.trials import Modifier
from tracker.engine.words import fold

COMBAT_REFLEXES = "combat-reflexes"
TRAITS = {COMBAT_REFLEXES: ("反射神経",)}
SKILLS = {"shield": ("盾",), "tactics": ("戦術",)}


class Shield(Record, frozen=True, kw_only=True):
    hand: Annotated[str, Word("持ち手", among={"left": ("左",), "right": ("右",)})] = "left"
    spikes: Annotated[int, Whole("スパイク", least=0)] = 0
    long_spikes: Annotated[bool, Flag("長いスパイク")] = False


class Fighter(Combatant[W], frozen=True, kw_only=True):
    """A ruleset declares `skills`, `traits` and `shield` again, with the words that it knows."""

    leader: Annotated[bool, Flag("リーダー")] = False
    skills: dict[str, int] = {}
    traits: tuple[str, ...] = ()
    shield: Shield | None = None

    def skill(self, name: str) -> int | None:
        """The level on the sheet, however the name is spelt there."""
        if (level := self.skills.get(name)) is not None or not self.skills:
            return level
        wanted = fold(name)
        return next((level for skill, level in self.skills.items() if fold(skill) == wanted), None)


AnyFighter = Fighter[Any]
T = TypeVar("T", bound=AnyFighter)


def value(fighter: AnyFighter, field: str) -> Modifier:
    return Modifier(f"field.{field}", getattr(fighter, field), True)


class Surprise(Record, frozen=True, kw_only=True):
    kind: Literal["total", "partial"]
    freeze: int = 0


class Scene(Fight[T], Generic[T], frozen=True, kw_only=True):
    surprise: Surprise | None = None


AnyScene = Scene[Any]
S = TypeVar("S", bound=AnyScene)
