"""Whom? A row for each, with the odds. A number acts at once, unless it could be the start of a longer one."""

from functools import partial
from typing import TYPE_CHECKING

from rich.cells import cell_len

from tracker.commands.driver import typed_roll_for
from tracker.engine.actions import Command
from tracker.engine.message import Refusal
from tracker.engine.squares import distance
from tracker.engine.state import AnyCombatant
from tracker.engine.trials import Trial, total
from tracker.play.dialogue import preview
from tracker.text.forecasts import odds_figures
from tracker.text.log import modifiers_text
from tracker.text.state import counters_text
from tracker.text.wording import number
from tracker.ui import figures
from tracker.ui.field import moved
from tracker.ui.fight.modes.asking import Asking
from tracker.ui.fight.modes.chart import chart
from tracker.ui.keys import Binding, Key
from tracker.ui.lines import Line, Span, apart, beyond, cell, flow, name_cell, row, span, window
from tracker.ui.page import offered

if TYPE_CHECKING:
    from tracker.ui.fight.page import FightPage

NOBODY = "none"


class TargetPrompt(Asking):
    def __init__(self, page: "FightPage") -> None:
        super().__init__(page)
        question, fight = self.asked, self.fight
        self.digits = ""
        self.picked: list[str] | None = None
        """Those picked so far, once the GM has asked for several."""
        able = [c for c in fight.combatants.values() if not (question.bar and question.bar(c))]
        likely = (question.likely() if question.likely else None) or fight.active
        side = fight.combatants[likely].side if likely and question.likely else None
        self.rows: list[AnyCombatant | None] = [None] if question.optional else []
        # On a map, those out of reach come last, and the likely one gives way to a comrade who is in reach.
        on_map = side and fight.active and fight.actor.at
        far = {c.id for c in able if preview(self.game.session, self.answered(c.handle)).refusal} if on_map else set()

        def place(c: AnyCombatant) -> tuple[bool, bool, int]:
            return c.side != side, c.incapacitated, distance(fight.actor.at, c.at) if c.id in far and c.at else 0

        self.rows += sorted(able, key=place) if side else able
        first = None if likely in far else likely if question.likely else page.selected or likely
        ids = [c.id if c else None for c in self.rows]
        self.index = ids.index(first) if first in ids and not question.optional else 0

    @property
    def current(self) -> AnyCombatant | None:
        return self.rows[self.index] if self.rows else None

    @property
    def pointing_at(self) -> str | None:
        return self.current.id if self.current else None

    def candidate(self) -> str | None:
        return self.current.handle if self.current else NOBODY if self.rows else None

    # Keys

    def take(self, key: Key) -> bool:
        if key.digit:
            self._type(key.name)
        elif key.name == "backspace" and self.digits:
            self.digits = self.digits[:-1]
        elif key.name == "space" and self.picked is not None:
            self._choose(self._typed() or self.current)
        elif key.name == "space" and self.digits:
            self._choose(self._typed())
            if not self.game.dialogue.open and self.fight.active:
                self.page.begin(Command("end"))
        elif key.name == "enter":
            self._enter()
        elif (index := moved(self.index, len(self.rows), key, 4)) is not None:
            self.index, self.digits = index, ""
        else:
            return False
        return True

    def _type(self, digit: str) -> None:
        self.digits += digit
        numbers = [str(c.number) for c in self.fight.combatants.values()]
        if not any(n.startswith(self.digits) and n != self.digits for n in numbers):
            self._choose(self._typed())
        else:
            self.index = next((i for i, c in enumerate(self.rows) if c and str(c.number) == self.digits), self.index)

    def _typed(self) -> AnyCombatant | None:
        digits, self.digits = self.digits, ""
        return self.fight.find(digits) if digits else None

    def _enter(self) -> None:
        typed = self._typed()
        if self.picked is not None and typed:
            self._choose(typed)
        if self.picked:
            self.answer(",".join(self.fight.combatants[id].handle for id in self.picked))
        elif chosen := typed or self.current:
            self.answer(chosen.handle)
        elif self.rows:
            self.answer(NOBODY)
        else:
            raise Refusal("no-target")

    def _choose(self, combatant: AnyCombatant | None) -> None:
        if combatant is None or self.picked is None:
            self.answer(combatant.handle if combatant else NOBODY)
            return
        self.asked.answer(combatant.handle, self.game.rules.glossary)
        self.index = self.rows.index(combatant)
        if combatant.id in self.picked:
            self.picked.remove(combatant.id)
        else:
            self.picked.append(combatant.id)

    def _several(self) -> None:
        """With a number half typed, the key closes it, as the comma does in a command."""
        typed = self._typed()
        self.picked = None if self.picked == [] and not typed else self.picked or []
        if typed:
            self._choose(typed)

    def bindings(self) -> list[Binding]:
        several = [self.page.desk.bind("option-several", self._several)] if self.asked.several else []
        return [*several, *super().bindings()]

    def click_combatant(self, id: str) -> None:
        combatant = self.fight.combatants[id]
        if combatant in self.rows and combatant is not self.current and self.picked is None:
            self.index = self.rows.index(combatant)
        else:
            self._choose(combatant)

    # Drawing

    def rows_wanted(self, height: int) -> int:
        return max(10, height // 3) if self._charting else min(len(self.rows) + 3, height // 4)

    @property
    def _charting(self) -> bool:
        return self.page.charting and self.action.damaging and self.page.desk.settings.odds

    def draw(self, width: int, rows: int) -> list[Line]:
        head, toggles = self.heading(width - 10), self.toggle_lines(width)
        if self.digits:
            head[-1] += [Span(f" {self.digits}", "bold"), Span(" ", "caret")]
        if not self.rows:
            return [*head, [span(f"  {self.words('refuse.no-target')}", "dim")]]
        odds = self.odds(self.candidate(), first=True) if self.current and self._charting else None
        room = max(1, rows - len(head) - len(toggles))
        drawn = chart(odds, width, room - 1) if odds else []
        shown = window(len(self.rows), self.index, room - len(drawn))
        head[0] = apart(head[0], [Span(beyond(shown, len(self.rows)), "dim")], width)
        names = min(max(cell_len(c.name) if c else 0 for c in self.rows), max(12, width // 5))
        lines = [self._row(index, names, width) for index in shown]
        return [*head, *lines, *drawn, *[[]] * (room - len(lines) - len(drawn)), *toggles]

    def _row(self, index: int, names: int, width: int) -> Line:
        c, selected = self.rows[index], index == self.index
        if c is None:
            return row([span(self.words("bar.nobody"))], width, selected, partial(self.answer, NOBODY))
        box = [] if self.picked is None else [Span("[x] " if c.id in self.picked else "[ ] ", "key")]
        name = Span(f" {name_cell(c.name, names)}  ", "dim" if c.incapacitated else figures.side_tone(c.side))
        line = [*box, figures.number(c), name, *self._prospects(c, selected)]
        return row(line, width, selected, partial(self._choose, c))

    def _prospects(self, c: AnyCombatant, selected: bool) -> Line:
        words, fight = self.words, self.fight
        tried = preview(self.game.session, self.answered(c.handle))
        if tried.refusal:
            return [span(words.say(tried.refusal), "dim")]
        state = [[Span(f"{c.hp_now}/{c.hp}")], *figures.conditions(words, self.game.rules, fight, c)]
        if self.asked.several or self.asked.minor or not self.action.rolls:
            counters = counters_text(words, self.game.rules.counters_of(c))
            return flow([*state[:1], *([[span(counters)]] if counters else []), *state[1:]], 500)[0]
        line: Line = []
        if self.page.desk.settings.odds:
            odds, damaging = self.odds(c.handle, first=selected), self.action.damaging
            widths = [
                cell_len(words(f"odds.{key}", chance="100%", n="10.0")) + 1
                for key in (("hit", "mean", "down") if damaging else ("success",))
            ]
            texts = odds_figures(words, odds, damaging) if odds else [""] * len(widths)
            line += [
                Span(cell(text, cells), "good bold" if not i else "")
                for i, (text, cells) in enumerate(zip(texts, widths, strict=True))
            ]
        if fight.active and fight.actor.at and c.at:
            line.append(Span(f"{distance(fight.actor.at, c.at):>2}m ", "accent"))
        if tried.trial and tried.trial.rolls[0].key == self.action.rolls[0]:
            line += [Span(" "), span(self._why(tried.trial), "dim")]
        return line

    def _why(self, trial: Trial) -> str:
        """Each side's own value, and what the situation adds to it."""
        sides = []
        for roll in trial.rolls[:2]:
            own = total(modifier for modifier in roll.modifiers if modifier.sheet)
            gm = typed_roll_for(self.command.answers, roll.key).modifier
            others = modifiers_text(self.words, [modifier for modifier in roll.modifiers if not modifier.sheet])
            parts = [
                self.words("bar.level", n=own) if roll.under else number(own, signed=True),
                others,
                f"{gm:+} {self.words('modifier.gm')}" if gm else "",
            ]
            level = [f"= {number(roll.bonus + (gm or 0))}"] if roll.under and any(parts[1:]) else []
            sides.append(" ".join(filter(None, [*parts, *level])))
        return self.words("bar.versus").join(sides)

    def hints(self) -> list[Line]:
        page = self.page
        if self.picked is not None:
            return [
                page.hint("number", "pick"),
                page.hint("space", "pick"),
                page.hint("enter", "done"),
                self.back_hint(),
            ]
        more = [offered(self.bindings()[0])] if self.asked.several else []
        if self.action.damaging and page.desk.settings.odds:
            more.append(offered(page.binding("chart")))
        return [
            page.hint("number", "choose"),
            page.hint("enter", "take"),
            self.back_hint(),
            *more,
            offered(page.binding("help")),
        ]
