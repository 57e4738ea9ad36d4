"""How a combatant looks, wherever it is shown."""

from tracker.engine.ruleset import AnyRuleset, Lasts
from tracker.engine.state import FOES, PARTY, AnyCombatant, AnyFight
from tracker.text.state import condition_name
from tracker.text.wording import Words
from tracker.ui.lines import Line, Span, span


def side_tone(side: str) -> str:
    return "party" if side == PARTY else "foes" if side == FOES else "warning"


def number_tone(side: str) -> str:
    """Sides differ by more than colour: the party's numbers are reversed, and a third side's underlined."""
    return side_tone(side) + (" badge" if side == PARTY else " bold" if side == FOES else " bold underline")


def number(combatant: AnyCombatant, cells: int = 2) -> Span:
    return Span(f"{combatant.number:>{cells}}", number_tone(combatant.side))


def hp_tone(now: int, most: int) -> str:
    return "good" if 3 * now > 2 * most else "warning" if 3 * now > most else "danger"


def hp_bar(now: int, most: int, cells: int) -> Line:
    """It is empty only at 0 or less, and full only when unhurt."""
    filled = 0 if now <= 0 else cells if now >= most else max(1, min(cells - 1, round(cells * now / most)))
    return [Span("━" * filled, hp_tone(now, most)), Span("┈" * (cells - filled), "border")]


def conditions(words: Words, rules: AnyRuleset, fight: AnyFight, combatant: AnyCombatant) -> list[Line]:
    found = [[span(words("event.hidden"), "dim underline")]] if combatant.hidden else []
    for name in rules.conditions_of(fight, combatant):
        condition = rules.conditions.get(name)
        grave = condition is not None and condition.grave
        if combatant.incapacitated and condition and not grave and condition.lasts is not Lasts.LIFTED:
            continue  # That the dead are also prone is nothing to the GM.
        found.append([span(condition_name(words, combatant, name), "danger bold" if grave else "warning")])
    return found
