"""Questions that dice answer. A rule says what is rolled and how it is judged, and sees only the outcome."""

from collections.abc import Hashable, Iterable, Sequence

from msgspec import Struct

from tracker.engine.dice import Dice
from tracker.engine.message import Message


class Modifier(Struct, frozen=True, array_like=True):
    name: str
    """A catalogue key."""
    value: float
    sheet: bool = False
    """Whether it comes from the roller's own sheet, and so is already included in a total typed as `t17`."""


def total(modifiers: Iterable[Modifier]) -> float:
    value: float = 0
    for modifier in modifiers:
        value += modifier.value
    return value


def plain_key(key: str) -> str:
    """`damage.2@orc` and `lead.party` without their endings: `damage` and `lead`."""
    return without_target(key).partition(".")[0]


def without_target(key: str) -> str:
    """`damage.2@orc` without its target: `damage.2`."""
    return key.partition("@")[0]


def target_in(key: str) -> str | None:
    """The id in `damage@orc`."""
    return key.partition("@")[2] or None


class Roll(Struct, frozen=True):
    key: str
    """A rule gives the same key each time. The second use in one command becomes `KEY.2` before it is rolled."""
    who: str | None
    dice: Dice
    modifiers: Sequence[Modifier] = ()
    under: bool = False
    """Whether the modifiers make up a level to roll under, instead of adding to the dice."""
    lone_target: str | None = None
    """Set on a target's own roll when there is only one target. Its key stays plain, and `KEY@ID` answers it too."""
    shared: bool = False
    """Whether it is made once for several targets. The rule then adds each one's `effects.against` for it alone."""

    @property
    def bonus(self) -> float:
        return total(self.modifiers)

    @property
    def sheet_bonus(self) -> float:
        return 0 if self.under else total(modifier for modifier in self.modifiers if modifier.sheet)


class Verdict(Struct, frozen=True, omit_defaults=True):
    """An outcome for the log: a code word, the figures compared, and any steps applied after the dice."""

    word: str = ""
    score: float | None = None
    against: float | None = None
    steps: tuple[Message, ...] = ()


_PASSED = dict.fromkeys(("hit", "critical-hit", "success", "critical-success"), True)
_PASSED |= dict.fromkeys(("miss", "fumble", "failure", "critical-failure"), False)


class Judge(Struct, frozen=True):
    """Turns dice into an outcome. It is plain data, so that odds can be cached by the numbers involved.

    `dice` and `bonuses` hold, for each roll of the trial, what the dice show and the sum of its modifiers.
    """

    def outcome(self, dice: Sequence[int], bonuses: Sequence[float]) -> Hashable:
        raise NotImplementedError

    def verdict(self, dice: Sequence[int], bonuses: Sequence[float]) -> Verdict:
        raise NotImplementedError

    def level(self, bonus: float) -> float:
        """What a roll's modifiers count for, where a rule limits them."""
        return bonus

    def passed(self, verdict: Verdict) -> Sequence[bool | None]:
        """Whether each roll passed, in order. By default only the first has a result, taken from the verdict's word."""
        return (_PASSED.get(verdict.word),)

    def decides(self, rolls: Sequence[Roll]) -> bool:
        """Whether these rolls pass or fail, and so get what an effect adds to `all`."""
        verdict = self.verdict([roll.dice.least for roll in rolls], [roll.bonus for roll in rolls])
        return any(passed is not None for passed in self.passed(verdict))

    def refusal(self, bonuses: Sequence[float]) -> Message | None:
        """Why the dice may not be rolled at all, once the GM's modifiers are known."""
        return None


class Trial(Struct, frozen=True):
    name: str
    rolls: tuple[Roll, ...]
    judge: Judge
    modified: bool = False
    """Whether its rolls have their modifiers from outside the rule already."""


class Total(Judge, frozen=True):
    """The outcome is the sum of everything rolled."""

    def outcome(self, dice: Sequence[int], bonuses: Sequence[float]) -> float:
        return sum(dice) + sum(bonuses)

    def verdict(self, dice: Sequence[int], bonuses: Sequence[float]) -> Verdict:
        return Verdict(score=self.outcome(dice, bonuses))


def amount(key: str, who: str | None, dice: Dice, *modifiers: Modifier) -> Trial:
    return Trial(plain_key(key), (Roll(key, who, dice, modifiers),), Total())
