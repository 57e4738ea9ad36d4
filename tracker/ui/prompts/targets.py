"""Whom? A row for each, with the odds. A number acts at once, unless it could be the start of a longer one."""

from typing import Any

from rich.cells import cell_len
from textual.content import Content

from tracker.commands.driver import typed_roll_for
from tracker.engine.actions import Command, Cost
from tracker.engine.message import Refusal
from tracker.engine.squares import distance
from tracker.engine.state import AnyCombatant
from tracker.engine.trials import Trial, plain_key, total
from tracker.play.dialogue import preview
from tracker.text.forecasts import odds_figures
from tracker.text.log import modifiers_text
from tracker.text.state import counters_text
from tracker.text.wording import number
from tracker.ui.content import BLANK, DIM, KEY, cell, join, link, name_cell, row, text
from tracker.ui.hints import command_hint
from tracker.ui.keys import Key, KeyCommand
from tracker.ui.prompts.base import FightContext, moved
from tracker.ui.prompts.chart import chart
from tracker.ui.prompts.toggles import Toggles, WithOptions
from tracker.ui.widgets import figures
from tracker.ui.widgets.action_bar import BarView
from tracker.ui.widgets.lines import LazyLines

NOBODY = "none"
_OF_A_CROWD = 6
"""How many rows show where the foes could not all fit anyway."""


class TargetPrompt(WithOptions):
    def __init__(self, context: FightContext) -> None:
        super().__init__(context)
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
        self.foes = sum(c.side == side and not c.incapacitated for c in able) if side else len(self.rows)
        """How many rows come first as likely answers. The bar makes room for them all, and the rest scroll."""
        first = None if likely in far else likely if question.likely else context.selected or likely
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
                self.context.begin(Command("end"))
        elif key.name == "enter":
            self._enter()
        elif (index := moved(self.index, self.rows, key)) is not None:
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

    def commands(self) -> list[KeyCommand]:
        several = (
            [self.context.state.bind("option-several", self._several, group="options")] if self.asked.several else []
        )
        return [*several, *super().commands()]

    def clicked(self, kind: str, value: Any) -> None:
        """In the bar a click answers. In the order or on the map it points, and a second one answers."""
        if kind not in ("target", "combatant"):
            super().clicked(kind, value)
            return
        combatant = self.fight.combatants[value]
        if kind == "combatant" and combatant in self.rows and combatant is not self.current and self.picked is None:
            self.index = self.rows.index(combatant)
        else:
            self._choose(combatant)

    # What the bar shows

    def view(self, width: int, rows: int) -> BarView:
        head, options = self.heading(width - 4), Toggles(self).lines(width)
        if self.digits:
            head[-1] = join(head[-1], text(f" {self.digits}_", "bold"))
        if not self.rows:
            return BarView(head, below=[text(self.words("refuse.no-target"), DIM)], hints=[self.back_hint()])
        charting = self.context.charting and self.action.damaging and self.context.state.settings.odds
        room = rows - len(head) - len(options) - 1
        chart_rows = min(7, room - 2) if charting else 0
        odds = self.odds(self.candidate(), first=True) if charting and self.current else None
        drawn = [*(chart(odds, width, chart_rows) if odds else []), *[BLANK] * chart_rows][: max(0, chart_rows)]
        names = min(max(cell_len(c.name) if c else 0 for c in self.rows), max(12, width // 5))
        return BarView(
            head,
            answers=LazyLines(len(self.rows), lambda index: self._row(index, names, width - 1)),
            selected=self.index,
            most_answers=max(3, self.foes) if self.foes <= room else _OF_A_CROWD,
            below=[*drawn, *options],
            hints=self._hints(),
        )

    def _row(self, index: int, names: int, width: int) -> Content:
        c, selected = self.rows[index], index == self.index
        if c is None:
            return link(row(text(self.words("bar.nobody")), width, selected), "answer", NOBODY)
        box = text("" if self.picked is None else "[x] " if c.id in self.picked else "[ ] ", KEY)
        name = text(f" {name_cell(c.name, names)}  ", DIM if c.incapacitated else figures.side_style(c.side))
        return link(
            row(join(box, figures.number(c), name, self._prospects(c, selected)), width, selected), "target", c.id
        )

    def _prospects(self, c: AnyCombatant, selected: bool) -> Content:
        words, fight, rules = self.words, self.fight, self.game.rules
        command = self.answered(c.handle)
        plain = self.asked.minor or not self.first_roll or (self.asked.several and self.action.cost is Cost.GM)
        line = self._odds_cells(c, selected) if self.context.state.settings.odds and not plain else []
        if line and not selected and self.context.odds.awaited(command):
            return BLANK  # Trying the action on everyone would hold up the key, so the rest comes with the odds.
        if (tried := preview(self.game.session, command)).refusal:
            return text(words.say(tried.refusal), DIM)
        if plain:
            counters = counters_text(words, rules.counters_of(c))
            return join(f"{c.hp_now}/{c.hp}", counters, *figures.conditions(words, rules, fight, c), gap="  ")
        if fight.active and fight.actor.at and c.at:
            line.append(text(f"{distance(fight.actor.at, c.at):>2}m ", "$accent"))
        if tried.trial and plain_key(tried.trial.rolls[0].key) == self.first_roll:
            line.append(text(f" {self._why(tried.trial)}", DIM))
        return join(*line)

    def _odds_cells(self, c: AnyCombatant, selected: bool) -> list[Content]:
        """They keep their room while they are worked out, so that nothing moves when they come."""
        words, damaging = self.words, self.action.damaging
        keys = ("hit", "mean", "down") if damaging else ("success",)
        odds = self.odds(c.handle, first=selected)
        shown = odds_figures(words, odds.targets.get(c.id, odds), damaging) if odds else [""] * len(keys)
        cells = [cell_len(words(f"odds.{key}", chance="100%", n="10.0")) + 1 for key in keys]
        return [
            text(cell(figure, max(room, cell_len(figure) + 1)), "" if index else "bold $good")
            for index, (figure, room) in enumerate(zip(shown, cells, strict=True))
        ]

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

    def _hints(self) -> list[Content]:
        if self.picked is not None:
            return [self.hint("number", "pick"), self.hint("enter", "done"), self.back_hint()]
        several = [command_hint(self.commands()[0])] if self.asked.several else []
        more = command_hint(self.context.state.bind("menu", lambda: None, self.words("bar.more")))
        return [self.hint("number", "choose"), self.hint("enter", "take"), self.back_hint(), *several, more]
