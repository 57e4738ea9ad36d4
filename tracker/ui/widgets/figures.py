"""How a combatant looks, wherever it is shown."""

from textual.content import Content

from tracker.engine.effects import borne
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.state import FOES, LEAVING, NEUTRAL, OFFSTAGE, PARTY, SURRENDERED, WAITING, AnyCombatant, AnyFight
from tracker.text.house import what_it_does
from tracker.text.state import condition_name, worth_telling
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


def standing(words: Words, combatant: AnyCombatant) -> list[Content]:
    """That someone counts for no side."""
    keys = {"side.neutral": combatant.side == NEUTRAL, f"condition.{SURRENDERED}": combatant.has(SURRENDERED)}
    return [text(words(key), "bold $warning") for key, holds in keys.items() if holds]


def effects(words: Words, rules: AnyRuleset, fight: AnyFight, combatant: AnyCombatant) -> list[Content]:
    """Each with how long it has left, and what it does."""
    colon = text(words("punctuation.colon"), DIM)
    return [
        join(text(condition_name(words, combatant, each.name), "$warning"), colon, what_it_does(words, rules, each))
        for each in borne(fight, combatant)
    ]


def conditions(
    words: Words, rules: AnyRuleset, fight: AnyFight, combatant: AnyCombatant, *, with_effects: bool = True
) -> list[Content]:
    """The grave ones first."""
    grave, others = [], [text(words("event.hidden"), f"underline {DIM}")] if combatant.hidden else []
    first = standing(words, combatant)
    for name in worth_telling(rules, rules.listed_conditions(fight, combatant), down=combatant.incapacitated):
        condition = rules.conditions.get(name)
        if name == SURRENDERED or (name in fight.house.effects and not with_effects):
            continue
        if name == OFFSTAGE:  # They are listed apart, so there is only their arrival to tell of.
            first += [text(condition_name(words, combatant, name), "$accent")] if combatant.arrival else []
        elif name in (WAITING, *LEAVING):
            first.append(text(condition_name(words, combatant, name), "bold $accent"))
        elif condition and condition.grave:
            grave.append(text(condition_name(words, combatant, name), "bold $danger"))
        else:
            others.append(text(condition_name(words, combatant, name), "$warning"))
    return grave + first + others
