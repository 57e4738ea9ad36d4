"""The sheets: the actor's, and that of the target or whoever is selected."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from tracker.engine.fields import Levels, Names, fields_of
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.state import AnyCombatant, AnyFight, Weapon
from tracker.text.wording import Words
from tracker.ui import figures
from tracker.ui.lines import Line, Span, box, flow, inset, name_cell, paragraphs, span, width_of

if TYPE_CHECKING:
    from tracker.ui.fight.page import FightPage

_MOST_NOTES = 1500


def shown(page: "FightPage") -> list[AnyCombatant]:
    """Two if there are two. With nobody pointed at, the second is whom the actor would attack."""
    fight, ids = page.game.fight, page.listed
    if not ids:
        return []
    pointed = page.mode.pointing_at or page.selected
    first = fight.combatants[fight.active or pointed or ids[0]]
    others = sorted((fight.combatants[id] for id in ids), key=lambda c: (c.side == first.side, c.incapacitated))
    last = fight.combatants.get(first.last_target or "")
    likely = [pointed, last.id if last and not last.incapacitated else None, *(c.id for c in others[:2])]
    second = next((fight.combatants[id] for id in likely if id in fight.combatants and id != first.id), None)
    return [first, second] if second else [first]


def _weapon(
    words: Words, rules: AnyRuleset, fight: AnyFight, combatant: AnyCombatant, weapon: Weapon | None, width: int
) -> list[Line]:
    held = (weapon.name if weapon else None) == combatant.holding
    parts = [words.say(rules.weapon_summary_in(fight, combatant, weapon))]
    if weapon and weapon.broken:
        parts = [words("sheet.broken")]
    elif weapon:
        parts += [words("sheet.ammo", n=weapon.ammo)] if weapon.ammo is not None else []
        parts += [f"{weapon.range}m"] if weapon.range is not None and (width > 30 or combatant.at) else []
    name = [
        Span("● " if held else "  ", "accent"),
        span(weapon.name if weapon else words("weapon.unarmed"), "bold" * held),
    ]
    return flow([name, *([span(part, "" if held else "dim")] for part in parts)], width, " ", 4)


def sheet_lines(words: Words, rules: AnyRuleset, fight: AnyFight, c: AnyCombatant, width: int) -> list[Line]:
    """The most wanted first, since a small window shows only the top."""
    groups = [[[span(words.say(figure))] for figure in group] for group in rules.summary(fight, c)]
    hp = [Span("HP ", "dim"), Span(f"{c.hp_now}/{c.hp}", f"{figures.hp_tone(c.hp_now, c.hp)} bold")]
    bar = [figures.hp_bar(c.hp_now, c.hp, min(24, width - width_of(hp) - 2))] if width > 30 else []
    lines = flow([hp, *bar, *figures.conditions(words, rules, fight, c)], width)
    lines += flow([figure for group in groups[:2] for figure in group], width)
    for weapon in [c.weapon, *(w for w in c.weapons if w is not c.weapon)]:
        lines += _weapon(words, rules, fight, c, weapon, width)
    lines += paragraphs(c.notes[:_MOST_NOTES], width, "dim italic") if c.notes else []
    lines += flow([figure for group in groups[2:] for figure in group], width)
    return lines + flow(([span(ability, "dim")] for ability in _abilities(words, c)), width)


def _abilities(words: Words, combatant: AnyCombatant) -> Iterator[str]:
    for field in fields_of(type(combatant)).values():
        value = getattr(combatant, field.attribute)
        if isinstance(field.kind, Levels):
            yield from (f"{words(f'skill.{name}')} {level}" for name, level in value.items())
        elif isinstance(field.kind, Names):
            yield from (words(f"trait.{name}") for name in value)


def _lines(page: "FightPage", combatant: AnyCombatant, width: int) -> list[Line]:
    lines = sheet_lines(page.words, page.game.rules, page.game.fight, combatant, width - (4 if width > 26 else 2))
    return inset(lines) if width > 26 else lines


def height_wanted(page: "FightPage", combatant: AnyCombatant, width: int) -> int:
    return len(_lines(page, combatant, width)) + 2


def draw(page: "FightPage", combatant: AnyCombatant, width: int, height: int) -> list[Line]:
    lines = _lines(page, combatant, width)
    active = combatant.id == page.game.fight.active
    number = figures.number(combatant, 1)
    name = name_cell(combatant.name, max(1, width - 7 - len(number.text))).rstrip()
    title = [number, Span(" "), Span(name, "accent bold" if active else f"{figures.side_tone(combatant.side)} bold")]
    foot = f"{page.binding('sheets').shown_key} +{len(lines) - height + 2}" if len(lines) > height - 2 else ""
    foot = page.binding("sheets").shown_key if page.reading_sheets else foot
    return box(title, lines, width, height, foot=foot, lit=active)
