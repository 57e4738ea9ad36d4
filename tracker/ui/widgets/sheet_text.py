"""A sheet as lines of text."""

from collections.abc import Iterator

from textual.content import Content

from tracker.engine.fields import Levels, Names, fields_of
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.state import AnyCombatant, AnyFight
from tracker.text.wording import Words
from tracker.ui.content import DIM, flow, join, paragraphs, text
from tracker.ui.widgets import figures


def sheet_lines(words: Words, rules: AnyRuleset, fight: AnyFight, c: AnyCombatant, width: int) -> list[Content]:
    lines = [join(text("HP ", DIM), text(f"{c.hp_now}/{c.hp}", f"bold {figures.hp_style(c.hp_now, c.hp)}"))]
    lines += flow([text(words.say(figure)) for group in rules.summary(fight, c) for figure in group], width)
    for weapon in c.weapons:
        lines += flow([text(weapon.name, "bold"), text(words.say(rules.weapon_summary_in(fight, c, weapon)))], width)
    lines += paragraphs(c.notes[:1500], width, DIM) if c.notes else []
    return lines + flow((text(ability, DIM) for ability in _abilities(words, c)), width)


def _abilities(words: Words, combatant: AnyCombatant) -> Iterator[str]:
    for field in fields_of(type(combatant)).values():
        value = getattr(combatant, field.attribute)
        if isinstance(field.kind, Levels):
            yield from (f"{words(f'skill.{name}')} {level}" for name, level in value.items())
        elif isinstance(field.kind, Names):
            yield from (words(f"trait.{name}") for name in value)
