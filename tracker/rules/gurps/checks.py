"""A check of one attribute or skill, for the GM's own rules."""

from collections.abc import Sequence

from msgspec.structs import replace

from tracker.engine.house.checks import Checks
from tracker.engine.message import say
from tracker.engine.trials import Modifier, Roll, Verdict
from tracker.rules.gurps.sheet import Character, GurpsFight
from tracker.rules.gurps.success_rolls import QuickContest, Under, roll

_UNSHAKEN = ("field.st", "field.ht", "field.will", "field.per")


class WithMargin(Under, frozen=True):
    def verdict(self, dice: Sequence[int], bonuses: Sequence[float]) -> Verdict:
        return replace(super().verdict(dice, bonuses), steps=(say("step.margin", n=bonuses[0] - dice[0]),))


def _roll(fight: GurpsFight, key: str, character: Character, modifiers: Sequence[Modifier]) -> Roll:
    """Shock counts on DX, IQ and skills, and only in one's own turn."""
    shaken = character.id == fight.turn_owner and modifiers[0].name not in _UNSHAKEN
    return roll(key, character, *modifiers, Modifier("condition.shock", -character.shock if shaken else 0))


CHECKS = Checks(
    numbers=("st", "dx", "iq", "ht", "will", "per"),
    roll=_roll,
    judge=lambda *_: WithMargin(),
    contest=QuickContest(),
)
