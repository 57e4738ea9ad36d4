"""One combatant's sheet. The most wanted comes first, since a small window shows only the top."""

from collections.abc import Iterator, Sequence

from textual.content import Content

from tracker.engine.effects import affected
from tracker.engine.fields import Levels, Names, fields_of
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.state import OFFSTAGE, AnyCombatant, AnyFight, Weapon
from tracker.text.house import recharge_text, what_it_does
from tracker.text.state import notes_text
from tracker.text.wording import Words
from tracker.ui.content import BLANK, DIM, KEY, flow, join, name_cell, paragraphs, text, wrap
from tracker.ui.widgets import figures
from tracker.ui.widgets.lines import Lines

_MOST_NOTES = 1500
_ROOMY = 30
_FEW_LINES = 5


def _talents(words: Words, rules: AnyRuleset, combatant: AnyCombatant) -> Iterator[str]:
    for field in fields_of(type(combatant)).values():
        if field.attribute in ("own_counters", "ability_names", "effect_names"):
            continue
        value = getattr(combatant, field.attribute)
        if isinstance(field.kind, Levels):
            yield from (f"{words(f'skill.{name}')} {level}" for name, level in value.items())
        elif isinstance(field.kind, Names):
            yield from (words.say(rules.trait_name(name)) for name in value)


def _abilities(words: Words, rules: AnyRuleset, fight: AnyFight, c: AnyCombatant) -> Iterator[Content]:
    """Only those on the sheet are explained. Everyone's would fill every sheet alike."""
    own = {name: fight.house.ability(name) for name in c.ability_names}
    for name, ability in own.items():
        waits = recharge_text(words, fight, c, ability.name) if ability else ""
        does = what_it_does(words, rules, ability) if ability else ""
        yield join(text(name, "$accent"), text(waits, "$warning"), text(does, DIM), gap=" ")
    for ability in fight.abilities_of(c):
        if ability not in own.values() and (waits := recharge_text(words, fight, c, ability.name)):
            yield join(text(ability.name, "$accent"), text(waits, "$warning"), gap=" ")


def _weapon(
    words: Words, rules: AnyRuleset, fight: AnyFight, c: AnyCombatant, weapon: Weapon | None, width: int
) -> list[Content]:
    held = weapon is c.weapon
    parts = [words.say(rules.weapon_summary_in(fight, c, weapon))]
    if weapon and weapon.broken:
        parts = [words("sheet.broken")]
    elif weapon:
        parts += [f"{weapon.range}m"] if weapon.range is not None and (width > _ROOMY or c.at) else []
        parts += [words("sheet.ammo", n=weapon.ammo)] if weapon.ammo is not None else []
        parts += [words("sheet.radius", n=radius)] if (radius := getattr(weapon, "radius", None)) is not None else []
        parts += [f"→ {words(f'condition.{weapon.inflicts_mark}')}"] if weapon.inflicts_mark else []
    name = text(weapon.name if weapon else words("weapon.unarmed"), "bold" if held else "")
    name = join(text("● " if held else "  ", "$accent"), name)
    return flow([name, *(text(part, "" if held else DIM) for part in parts)], width, " ", 2)


def _notes(notes: str, width: int) -> list[Content]:
    return paragraphs(notes, width, f"italic {DIM}") if notes else []


def sheet_lines(words: Words, rules: AnyRuleset, fight: AnyFight, c: AnyCombatant, width: int) -> list[Content]:
    fight = affected(rules, fight)
    c = fight.combatants.get(c.id, c)
    groups = [[words.say(figure) for figure in group] for group in rules.summary(fight, c)]
    summary = " ".join(figure for group in groups for figure in group)
    named = {words(f"counter.{key}"): n for key, n in rules.counters_of(c).items() if n}
    counters = [f"{name} {n}" for name, n in named.items() if name not in summary]
    counters += [f"{name} {now}/{most}" for name, (now, most) in c.own_counters.items()]
    hp = join(text("HP ", DIM), text(f"{c.hp_now}/{c.hp}", f"bold {figures.hp_style(c.hp_now, c.hp)}"))
    bar = figures.hp_bar(c.hp_now, c.hp, min(24, width - hp.cell_length - 2)) if width > _ROOMY else BLANK
    offstage = text(words(f"condition.{OFFSTAGE}") if c.offstage and not c.arrival else "", "$accent")
    to_come = [] if c.number else [text(name, "$warning") for name in c.effect_names]  # They have not joined yet.
    lines = flow([hp, bar, offstage, *figures.conditions(words, rules, fight, c, with_effects=False), *to_come], width)
    lines += [line for effect in figures.effects(words, rules, fight, c) for line in wrap(effect, width, 2)]
    lines += _weapon(words, rules, fight, c, c.weapon, width)
    lines += flow(map(text, [*counters, *(figure for group in groups[:2] for figure in group)]), width)
    lines += [
        line
        for weapon in c.weapons
        if weapon is not c.weapon
        for line in _weapon(words, rules, fight, c, weapon, width)
    ]
    lines += [line for ability in _abilities(words, rules, fight, c) for line in wrap(ability, width, 2)]
    lines += flow((text(figure) for group in groups[2:] for figure in group), width)
    talents = flow((text(talent, DIM) for talent in _talents(words, rules, c)), width)
    # A long list of skills must not bury the first line of the notes, where an import says what is left to the GM.
    notes = notes_text(words, c.notes[:_MOST_NOTES])
    above, _, below = notes.partition("\n") if len(talents) > _FEW_LINES else ("", "", notes)
    return lines + _notes(above, width) + talents + _notes(below, width)


class SheetPanel(Lines):
    def __init__(self, id: str) -> None:
        super().__init__(id=id, classes="panel")
        self._shown: tuple[Words, AnyRuleset, AnyFight, AnyCombatant] | None = None

    def show_sheet(
        self, words: Words, rules: AnyRuleset, fight: AnyFight, c: AnyCombatant, key_hint: Content = BLANK
    ) -> None:
        before, self._shown = self._shown, (words, rules, fight, c)
        style = KEY if c.id == fight.active else f"bold {figures.side_style(c.side)}"
        name = name_cell(c.name, max(12, self.size.width - 7)).rstrip()
        self.set_titles(join(figures.number(c, 1), " ", text(name, style)), key_hint)
        if before and before[3].id != c.id:
            self.wanted_top = 0
        if not (before and before[0].language == words.language and before[2] is fight and before[3] is c):
            self.redraw()

    def draw(self, width: int) -> Sequence[Content]:
        return sheet_lines(*self._shown, width) if self._shown else []
