"""After a fight: the hurt, each with its next step and the odds; then reloading, and on to the next fight."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace
from rich.cells import cell_len

from tracker.engine.actions import Command
from tracker.engine.state import AnyCombatant
from tracker.forecast.report import percent
from tracker.ui.field import moved
from tracker.ui.fight import paperwork
from tracker.ui.fight.modes.choosing import Choosing
from tracker.ui.fight.panels import figures
from tracker.ui.fight.panels.keys import gm_bindings
from tracker.ui.keys import Key
from tracker.ui.lines import Line, Span, apart, beyond, flow, name_cell, row, span, window
from tracker.ui.page import offered


class Step(NamedTuple):
    label: str
    run: Callable[[], object]
    command: Command | None = None


class Item(NamedTuple):
    name: str
    """A combatant's id after `@`, or the name of a step for everyone."""
    steps: list[Step]
    patient: AnyCombatant | None = None


class Aftermath(Choosing):
    _at: str | None = None
    """The item that the GM has moved to. Otherwise the first that has something to do is selected."""
    _step = 0
    _leading = False
    """Whether the last key took a step, so that the selection moves on from a patient who has none left."""

    @property
    def help_topic(self) -> str:  # type: ignore[override]
        return "aftermath"

    def _command_step(self, command: Command) -> Step:
        extra = (
            self.words(f"step-name.{value}")
            for value in command.answers.values()
            if self.words.has(f"step-name.{value}")
        )
        return Step(next(extra, self.words(f"verb.{command.verb}")), partial(self.page.begin, command), command)

    def _for_everyone(self) -> Iterator[Command]:
        """The ruleset's actions that have just become of use, and that need nobody picked out."""
        foes = paperwork.foes(self.fight)
        party = replace(
            self.fight, combatants={id: c for id, c in self.fight.combatants.items() if c.handle not in foes}
        )
        everyone = ",".join(c.handle for c in party.combatants.values())
        for offer in sorted(self.page.offers, key=lambda offer: not offer.action.args):
            if offer.action.shown and offer.action.args in ((), ("targets",)) and offer.fits(party):
                yield Command(offer.action.verb, dict.fromkeys(offer.action.args, everyone))

    def items(self) -> list[Item]:
        rules, fight, page, words = self.game.rules, self.fight, self.page, self.words
        foes = paperwork.foes(fight)
        own_side, others = list[Item](), list[Item]()
        for c in fight.combatants.values():
            if c.hp_now < c.hp or c.incapacitated:
                item = Item(f"@{c.id}", list(map(self._command_step, rules.next_steps(fight, c))), c)
                (others if c.handle in foes else own_side).append(item)
        for_all = [Item(command.verb, [self._command_step(command)]) for command in self._for_everyone()]
        onwards = [Step(words("verb.start"), partial(page.begin, Command("start")))] * (len(fight.standing_sides) > 1)
        onwards.append(Step(words("bar.next-file"), partial(paperwork.add_file, page, clearing=True)))
        if foes:
            onwards.append(
                Step(words("bar.clear-foes"), partial(page.begin, Command("remove", {"targets": ",".join(foes)})))
            )
        else:
            onwards.append(Step(words("command.add"), partial(paperwork.add, page)))
        return [*own_side, *for_all, Item("onwards", onwards), *others]

    def _place(self, items: list[Item]) -> tuple[int, int]:
        """The selected item and step."""
        index = next((i for i, item in enumerate(items) if item.name == self._at), None)
        if index is None or (self._leading and not items[index].steps):
            index = next(i for i, item in enumerate(items) if item.steps)
        return index, min(self._step, max(0, len(items[index].steps) - 1))

    @property
    def patient(self) -> str | None:
        items = self.items()
        patient = items[self._place(items)[0]].patient
        return patient.id if patient else None

    def press(self, key: Key) -> bool:
        items = self.items()
        index, step = self._place(items)
        steps = items[index].steps
        if key.name == "enter" and steps:
            self._take(items[index], step)
        elif key.name in ("left", "right", "tab") and steps:
            self._at, self._step = items[index].name, (step + (-1 if key.name == "left" else 1)) % len(steps)
        elif key.name in ("up", "down", "enter"):
            self._at, self._step = (
                items[moved(index, len(items), Key("up" if key.name == "up" else "down")) or 0].name,
                0,
            )
            self._leading = False
            self.page.select(None)
        else:
            return super().press(key)
        return True

    def _take(self, item: Item, step: int) -> None:
        """The selection stays with a patient until nothing more can be done for them."""
        self._at, self._step, self._leading = item.name if item.patient else None, 0, True
        self.page.select(None)
        item.steps[step].run()

    def rows_wanted(self, height: int) -> int:
        return len(self.items()) + 3

    def draw(self, width: int, rows: int) -> list[Line]:
        items = self.items()
        index, step = self._place(items)
        shown = window(len(items), index, max(1, rows - 2))
        names = min(14, max((cell_len(item.patient.name) for item in items if item.patient), default=0))
        head = apart(
            [span(self.words("bar.aftermath"), "accent bold")], [Span(beyond(shown, len(items)), "dim")], width
        )
        lines = [
            row(self._line(items[i], step if i == index else None, names, width), width, i == index) for i in shown
        ]
        return [head, *lines, *[[]] * (rows - 2 - len(lines)), *flow(map(offered, gm_bindings(self.page)), width)[:1]]

    def _line(self, item: Item, chosen: int | None, names: int, width: int) -> Line:
        line: Line = []
        if c := item.patient:
            line = [
                figures.number(c),
                Span(f" {name_cell(c.name, names)}", figures.side_tone(c.side)),
                Span(f"{f'{c.hp_now}/{c.hp}':>7}  "),
            ]
            if not item.steps:
                state = figures.conditions(self.words, self.game.rules, self.fight, c)
                return [*line, *flow([*state, [span(self.words("bar.nothing-more"), "dim")]], 500)[0]]
        # Those before the chosen one give way if the line is too short for all.
        first = max(0, (chosen or 0) - 1) if width < 110 else 0
        line += [Span("… ", "dim")] * bool(first)
        for index, step in list(enumerate(item.steps))[first:]:
            odds = self.page.odds.get(step.command) if step.command and self.page.desk.settings.odds else None
            label = step.label + (f" {percent(odds.success)}" if odds and odds.rolled else "")
            tone = "accent badge" if index == chosen else "dim" if index else ""
            line += [span(f" {label} ", tone, partial(self._take, item, index)), Span(" ")]
        return line

    def hints(self) -> list[Line]:
        keys = (("enter", "do-step"), ("left right", "other-step"), ("up down", "select"))
        more = [
            offered(o.binding)
            for o in self.page.offers
            if o.action.verb == "start" and o.command.answers and o.fits(self.fight)
        ]
        return [*(self.page.hint(*pair) for pair in keys), offered(self.page.binding("help")), *more]
