"""What a target question says beside each name: the odds and the reasons for them, or else how they stand."""

from msgspec.structs import replace
from rich.cells import cell_len
from textual.content import Content

from tracker.commands.driver import GM_MODIFIER, typed_roll_for
from tracker.engine.actions import Command, Cost
from tracker.engine.house.declared import Ability
from tracker.engine.sheets.counters import counter_values
from tracker.engine.squares import distance
from tracker.engine.state import NEUTRAL, AnyCombatant
from tracker.engine.trials import Modifier, Trial, plain_key, total
from tracker.forecast.odds import Odds
from tracker.play.dialogue import preview
from tracker.text.forecasts import chance_text, odds_figures
from tracker.text.rolls import modifiers_text
from tracker.text.state import counters_text
from tracker.text.wording import number
from tracker.ui.content import BADGE, BLANK, DIM, cell, flow, join, text
from tracker.ui.prompts.questions.asking import Asking
from tracker.ui.widgets import figures

_MOST_LINES, _MOST_NAMED = 3, 12
"""Of those who are caught in an area."""


class Prospects:
    def __init__(self, prompt: Asking) -> None:
        self.prompt, self.context, self.words, self.fight = prompt, prompt.context, prompt.words, prompt.fight
        self.command, self.session, self.rules = prompt.command, prompt.game.session, prompt.game.rules
        self.action = self.rules.actions.get(prompt.action.repeats, prompt.action)
        self.area = bool(self.action.damaging and prompt.asked.several and not prompt.action.repeats)

    def aimed_at(self, c: AnyCombatant) -> Command:
        """A volley's odds are those of its first attack."""
        if not self.prompt.action.repeats:
            return self.prompt.answered(c.handle)
        own = {
            key: text for key, text in self.command.answers.items() if key in (*self.action.options, *self.action.rolls)
        }
        return replace(self.command, verb=self.action.verb, answers=own | {self.action.args[0]: c.handle})

    def _odds(self, aim: AnyCombatant, c: AnyCombatant, *, first: bool) -> Odds | None:
        """One target's own."""
        odds = self.context.odds_of(self.aimed_at(aim), first=first, among=self._among(aim, c))
        return odds and odds.targets.get(c.id, odds)

    def _among(self, aim: AnyCombatant, c: AnyCombatant) -> tuple[str, ...]:
        return (aim.id, c.id) if self.area else ()

    def of(self, c: AnyCombatant, selected: bool, width: int) -> Content:
        words, fight, rules, asked = self.words, self.fight, self.rules, self.prompt.asked
        command = self.aimed_at(c)
        plain = asked.minor or not self.prompt.first_roll or (asked.several and self.action.cost is Cost.GM)
        line = self._odds_cells(c, selected) if self.context.state.settings.odds and not plain else []
        if line and not selected and self.context.odds.awaited(command, self._among(c, c)):
            return BLANK  # Trying the action on everyone would hold up the key, so the rest comes with the odds.
        if (tried := preview(self.session, command)).refusal:
            return text(words.say(tried.refusal), DIM)
        if plain or (self.action.may_harm and not self._is_doubtful()):
            counters = counters_text(words, counter_values(rules, c))
            return join(f"{c.hp_now}/{c.hp}".rjust(5), counters, *figures.conditions(words, rules, fight, c), gap="  ")
        if fight.active and fight.actor.at and c.at:
            line.append(text(f"{distance(fight.actor.at, c.at):>2}m ", "$accent"))
        line += [join(" ", each) for each in figures.standing(words, c)]
        caught = tried.targets if self.area else [*rules.caught_with(fight, c)] if self.action.verb == "attack" else []
        if len(caught) > 1:
            spared = any(self._is_no_foe(fight.combatants[id]) for id in caught)
            said = words("bar.catches-friend" if spared else "bar.catches", n=len(caught))
            line.append(text(f" {said}", "bold $warning" if spared else "bold"))
        elif tried.trial and plain_key(tried.trial.rolls[0].key) == self.prompt.first_roll:
            why, room = self._why(tried.trial), width - join(*line).cell_length - 1
            line.append(text(f" {why if cell_len(why) <= room else self._why(tried.trial, summed=True)}", DIM))
        return join(*line)

    def _ability(self) -> Ability | None:
        return self.fight.house.ability(self.command.answers.get("ability", ""))

    def _is_doubtful(self) -> bool:
        """A potion has no odds to show, and the patient's HP is more use."""
        ability = self._ability()
        return ability is None or bool(ability.check or ability.resist or ability.damage)

    def _odds_cells(self, c: AnyCombatant, selected: bool) -> list[Content]:
        """They keep their room while they are worked out, so that nothing moves when they come."""
        words, damaging, ability = self.words, self.action.damaging, self._ability()
        odds = self._odds(c, c, first=selected)
        harmful = damaging or bool(ability and ability.damage) or bool(odds and odds.harmful)
        keys = ["hit" if damaging else "success", *(["mean", "down"] if harmful else [])]
        shown = odds_figures(words, replace(odds, harmful=harmful), damaging) if odds else [""] * len(keys)
        cells = [cell_len(words(f"odds.{key}", chance="100%", n="10.0")) + 1 for key in keys]
        return [
            text(cell(figure, max(room, cell_len(figure) + 1)), "" if index else "bold $good")
            for index, (figure, room) in enumerate(zip(shown, cells, strict=True))
        ]

    def _why(self, trial: Trial, *, summed: bool = False) -> str:
        """Each side's own value and what the situation adds to it, or just the sum of those."""
        sides = []
        for roll in trial.rolls[:2]:
            gm = Modifier(GM_MODIFIER, typed_roll_for(self.command.answers, roll.key).modifier or 0)
            added = [] if summed else [each for each in (*roll.modifiers, gm) if not each.sheet]
            whole = roll.bonus + gm.value
            own, named = whole - total(added), modifiers_text(self.words, added)
            start = self.words("bar.level", n=own) if roll.under else number(own, signed=True)
            end = f"= {number(whole)}" if roll.under and named else ""
            sides.append(" ".join(filter(None, [start, named, end])))
        return self.words("bar.versus").join(sides)

    # An area on the map

    def caught(self, aim: AnyCombatant) -> list[str]:
        return preview(self.session, self.aimed_at(aim)).targets if self.area else []

    def _is_no_foe(self, c: AnyCombatant) -> bool:
        return c.side in (self.fight.actor.side, NEUTRAL)

    def caught_lines(self, aim: AnyCombatant, width: int) -> list[Content]:
        """Friends and bystanders first, each with the chance that they are hit."""
        caught = sorted(map(self.fight.combatants.__getitem__, self.caught(aim)), key=lambda c: not self._is_no_foe(c))
        pieces = [text(self.words("bar.caught", n=len(caught)), DIM)]
        for c in caught[:_MOST_NAMED]:
            odds = self._odds(aim, c, first=True)
            name = (
                text(f"!{c.name}", f"{BADGE} $warning")
                if self._is_no_foe(c)
                else text(c.name, figures.side_style(c.side))
            )
            pieces.append(join(name, " ", text(cell(chance_text(odds, odds.success) if odds else "", 4), "$good")))
        return flow([*pieces, text("…" if len(caught) > _MOST_NAMED else "")], width, " ")[:_MOST_LINES]
