"""How a combatant looks, wherever it is shown."""

from textual.content import Content

from tracker.engine.ruleset import AnyRuleset, Lasts
from tracker.engine.state import FOES, PARTY, AnyCombatant, AnyFight
from tracker.text.state import condition_name
from tracker.text.wording import Words
from tracker.ui.content import BADGE, DIM, join, text


def side_style(side: str) -> str:
    return "$party" if side == PARTY else "$foes" if side == FOES else "$warning"


def number_style(side: str) -> str:
    """Sides differ by more than colour: the party's numbers are reversed, and a third side's underlined."""
    return f"{BADGE if side == PARTY else 'bold' if side == FOES else 'bold underline'} {side_style(side)}"


def number(combatant: AnyCombatant, cells: int = 2) -> Content:
    return text(f"{combatant.number:>{cells}}", number_style(combatant.side))


def hp_style(now: int, most: int) -> str:
    return "$good" if 3 * now > 2 * most else "$warning" if 3 * now > most else "$danger"


def hp_bar(now: int, most: int, cells: int) -> Content:
    """It is empty only at 0 or less, and full only when unhurt."""
    filled = 0 if now <= 0 else cells if now >= most else max(1, min(cells - 1, round(cells * now / most)))
    return join(text("━" * min(filled, cells), hp_style(now, most)), text("┈" * (cells - filled), "$frame"))


def conditions(words: Words, rules: AnyRuleset, fight: AnyFight, combatant: AnyCombatant) -> list[Content]:
    """The grave ones first."""
    grave, others = [], [text(words("event.hidden"), f"underline {DIM}")] if combatant.hidden else []
    for name in rules.listed_conditions(fight, combatant):
        condition = rules.conditions.get(name)
        if condition and condition.grave:
            grave.append(text(condition_name(words, combatant, name), "bold $danger"))
        # That the dead are also prone is nothing to the GM.
        elif not (combatant.incapacitated and condition and condition.lasts is not Lasts.LIFTED):
            others.append(text(condition_name(words, combatant, name), "$warning"))
    return grave + others
