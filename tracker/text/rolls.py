"""The wording of a roll: its name, its dice and its modifiers."""

from collections.abc import Sequence

from tracker.engine.events import Rolled, Throw
from tracker.engine.trials import Modifier, Trial, plain_key, total
from tracker.text.wording import Words, number


def key_name(words: Words, key: str) -> str:
    """`lead.party` and `knockdown@aya` go by the names of `lead` and `knockdown`."""
    return words(f"key.{plain_key(key)}")


def modifiers_text(words: Words, modifiers: Sequence[Modifier]) -> str:
    def name(key: str) -> str:
        """Lower-case a catalogue name, unless it is an abbreviation. The GM's own words are left as typed."""
        text = words(key)
        return text.lower() if words.has(key) and text == text.capitalize() else text

    return " ".join(f"{number(m.value, signed=True)} {name(m.name)}".rstrip() for m in modifiers if m.value)


def needs_a_number(rolled: Rolled) -> bool:
    """Whether to show "needs N": it is one roll that must reach `against`.

    A lone defence is no such roll. It passes when the verdict is a miss, and its own total is `against`.
    """
    if len(rolled.throws) != 1 or rolled.throws[0].under:
        return False
    return rolled.throws[0].passed is not (rolled.verdict.word in ("miss", "failure"))


def throw_text(words: Words, name: str, throw: Throw) -> str:
    """A roll's dice, its named modifiers and its total."""
    dice = f"[{' '.join(map(str, throw.faces))}]" if throw.faces else f"[{throw.dice}={throw.shown}]"
    modifiers = modifiers_text(words, throw.modifiers)
    if throw.under:
        return words("log.under", name=name, dice=dice, level=modifiers.removeprefix("+") or "0")
    came_to = throw.shown + total(throw.modifiers)
    return f"{name} {dice} {modifiers}".rstrip() + (
        f" = {number(came_to)}" if modifiers or len(throw.faces) > 1 else ""
    )


def number_needed(trial: Trial) -> float | None:
    """What a trial that is not yet rolled must reach, if it is one roll against a fixed number."""
    roll, *others = trial.rolls
    if others or roll.under:
        return None
    verdict = trial.judge.verdict([roll.dice.most], [roll.bonus])
    throw = Throw(roll.key, str(roll.dice), roll.dice.most, passed=trial.judge.passed(verdict)[0])
    return verdict.against if needs_a_number(Rolled(trial.name, (throw,), verdict)) else None
