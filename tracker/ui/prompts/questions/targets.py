"""Whom? A row for each, with the odds. A number acts at once, unless it could be the start of a longer one."""

from functools import cached_property
from typing import Any

from msgspec.structs import replace
from rich.cells import cell_len
from textual.content import Content

from tracker.engine.actions import Command, Cost
from tracker.engine.message import Refusal
from tracker.engine.squares import distance
from tracker.engine.state import SURRENDERED, AnyCombatant
from tracker.play.dialogue import preview
from tracker.ui.content import BLANK, DIM, KEY, join, link, name_cell, row, text
from tracker.ui.hints import command_hint
from tracker.ui.keys import Key, KeyCommand
from tracker.ui.prompts.base import FightContext, moved
from tracker.ui.prompts.questions.chart import chart
from tracker.ui.prompts.questions.groups import TargetGroup, group_line, groups_among
from tracker.ui.prompts.questions.prospects import Prospects
from tracker.ui.prompts.questions.remembered import Remembered
from tracker.ui.prompts.questions.toggles import Toggles, WithOptions
from tracker.ui.widgets import figures
from tracker.ui.widgets.fight.action_bar import BarView
from tracker.ui.widgets.lines import LazyLines

NOBODY = "none"
_OF_A_CROWD = 6
"""How many rows show where the foes could not all fit anyway."""


def _is_out(c: AnyCombatant) -> bool:
    return c.incapacitated or c.has(SURRENDERED)


class TargetPrompt(WithOptions):
    def __init__(self, context: FightContext) -> None:
        super().__init__(context)
        question, fight = self.asked, self.fight
        self.digits = ""
        self.rows: list[AnyCombatant | None] = [None] if question.optional else []
        able = [c for c in fight.combatants.values() if not (question.bar and question.bar(c))]
        self._list(able)
        self.groups = self._groups(able)
        self.group = 0 if self._enters_with_group() else None
        """The one of `groups` that Enter would give."""
        self.picked: list[str] | None = [] if self._always_picks else None
        """Those picked so far, once the GM has asked for several."""

    def _list(self, able: list[AnyCombatant]) -> None:
        """On a map, those out of reach come last, and the likely one gives way to a comrade who is in reach."""
        question, fight = self.asked, self.fight
        likely = (question.likely() if question.likely else None) or fight.active
        side = fight.combatants[likely].side if likely and question.likely else None
        on_map = side and fight.active and fight.actor.at
        far = {c.id for c in able if preview(self.game.session, self.answered(c.handle)).refusal} if on_map else set()

        def place(c: AnyCombatant) -> tuple[bool, bool, int]:
            return c.side != side, _is_out(c), distance(fight.actor.at, c.at) if c.id in far and c.at else 0

        self.rows += sorted(able, key=place) if side else able
        self.foes = sum(c.side == side and not _is_out(c) for c in able) if side else len(self.rows)
        """How many rows come first as likely answers. The bar makes room for them all, and the rest scroll."""
        first = None if likely in far else likely if question.likely else self.context.selected or likely
        ids = [c.id if c else None for c in self.rows]
        self.index = ids.index(first) if first in ids and not question.optional else 0

    def _groups(self, able: list[AnyCombatant]) -> list[TargetGroup]:
        """A volley is offered only groups of its foes."""
        if not self.asked.groups:
            return []
        groups = groups_among(self.words, self.fight, able, self.current if self.asked.likely else None)
        if self.action.repeats:
            return [group for group in groups if all(c.side != self.fight.actor.side for c in group.members)]
        return groups

    def _enters_with_group(self) -> bool:
        """Those who wait together come on together."""
        first = next(iter(self.groups), None)
        return bool(self.command.verb == "enter" and first and first.named and self.current in first.members)

    @property
    def _always_picks(self) -> bool:
        """What is made for several starts by picking them, unless the map will say who is caught."""
        question, action, fight = self.asked, self.action, self.fight
        by_map = action.damaging and fight.active and fight.actor.at
        return (
            question.several and action.cost is not Cost.GM and not (action.repeats or by_map or question.usually_one)
        )

    @property
    def current(self) -> AnyCombatant | None:
        return self.rows[self.index] if self.rows else None

    @property
    def pointing_at(self) -> str | None:
        return self.current.id if self.current else None

    @property
    def caught(self) -> list[str]:
        return self._prospects.caught(self.current) if self.current and self.picked is None else []

    @property
    def _prospects(self) -> Prospects:
        return Prospects(self)

    @property
    def _ticked(self) -> list[str] | None:
        return self.picked if self.group is None else [c.id for c in self.groups[self.group].members]

    def candidate(self) -> str | None:
        return self.current.handle if self.current else NOBODY if self.rows else None

    def _recalled(self, answer: str | None) -> dict[str, str]:
        target = next((c for c in self.rows if c and c.handle == answer), None) if self.action.remembered else None
        return self._remembered.completing(super().answered(answer), target.id) if target else {}

    @cached_property
    def _remembered(self) -> Remembered:
        return Remembered(self.game.session, self.action.remembered)

    def answered(self, answer: str | None) -> Command:
        command = super().answered(answer)
        return replace(command, answers=command.answers | self._recalled(answer))

    def answer(self, answer: str) -> None:
        self.game.do(lambda: self.game.controller.answer(answer, self._recalled(answer)))

    # Keys

    def take(self, key: Key) -> bool:
        if key.digit:
            self._type(key.name)
        elif key.name == "backspace" and self.digits:
            self.digits = self.digits[:-1]
        elif key.name == "space" and self.picked is not None:
            self._choose(self._typed() or self.current)
        elif key.name == "space" and self.digits:
            turn = self.fight.round, self.fight.active
            self._choose(self._typed())
            # An action that has passed the turn on itself leaves Space nothing to end.
            if not self.game.dialogue.open and self.fight.active and turn == (self.fight.round, self.fight.active):
                self.context.begin(Command("end"))
        elif key.name == "enter":
            self._enter()
        elif (index := moved(self.index, self.rows, key)) is not None:
            self.index, self.digits, self.group = index, "", None
        else:
            return False
        return True

    def _type(self, digit: str) -> None:
        self.digits += digit
        self._leave_group()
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
        if ticked := self._ticked:
            self.answer(",".join(self.fight.combatants[id].handle for id in ticked))
        elif chosen := typed or self.current:
            self.answer(chosen.handle)
        elif self.rows:
            self.answer(NOBODY)
        else:
            raise Refusal("no-target")

    def _leave_group(self) -> None:
        """While several are being picked, its members stay ticked."""
        self.picked, self.group = None if self.picked is None else self._ticked, None

    def _next_group(self) -> None:
        following = 0 if self.group is None else self.group + 1
        self.group, self.digits = following if following < len(self.groups) else None, ""

    def _choose(self, combatant: AnyCombatant | None) -> None:
        self._leave_group()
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
        stops = self._ticked == [] and not (typed or self._always_picks)
        self.picked, self.group = None if stops else self._ticked or [], None
        if typed:
            self._choose(typed)

    def commands(self) -> list[KeyCommand]:
        several = (
            [self.context.state.bind("option-several", self._several, group="options")] if self.asked.several else []
        )
        group = [self.context.state.bind("option-group", self._next_group, group="options")] if self.groups else []
        return [*several, *group, *super().commands()]

    def clicked(self, kind: str, value: Any) -> None:
        """In the bar a click answers. In the order or on the map it points, and a second one answers."""
        if kind == "group":
            self.group = value
            self._enter()
            return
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
        if self.groups:
            options.insert(0, group_line(self.commands()[1], self.groups, self.group, width))
        if self.current and len(self.caught) > 1:
            options[:0] = self._prospects.caught_lines(self.current, width)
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
        box = text("" if (ticked := self._ticked) is None else "[x] " if c.id in ticked else "[ ] ", KEY)
        name = text(f" {name_cell(c.name, names)}  ", DIM if c.incapacitated else figures.side_style(c.side))
        who = join(box, figures.number(c), name)
        outlook = self._prospects.of(c, selected, width - 2 - who.cell_length)
        return link(row(join(who, outlook), width, selected), "target", c.id)

    def _hints(self) -> list[Content]:
        if self.picked is not None:
            return [self.hint("number", "pick"), self.hint("enter", "done"), self.back_hint()]
        several = [command_hint(self.commands()[0])] if self.asked.several else []
        more = command_hint(self.context.state.bind("menu", lambda: None, self.words("bar.more")))
        return [self.hint("number", "choose"), self.hint("enter", "take"), self.back_hint(), *several, more]
