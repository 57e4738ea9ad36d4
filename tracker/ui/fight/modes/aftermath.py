"""After a fight: the hurt, each with its next step and the odds; then reloading, and on to the next fight."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace
from rich.cells import cell_len

from tracker.commands import sheet_commands
from tracker.engine.actions import Command
from tracker.engine.state import AnyCombatant
from tracker.text.forecasts import chance_text
from tracker.ui import figures
from tracker.ui.fight import paperwork
from tracker.ui.fight.modes.choosing import Choosing
from tracker.ui.keys import Key
from tracker.ui.lines import Line, Span, apart, beyond, fit, flow, name_cell, row, span, toned, width_of, window
from tracker.ui.page import offered

ONWARDS = "onwards"


class Step(NamedTuple):
    label: str
    run: Callable[[], object]
    command: Command | None = None


class Item(NamedTuple):
    name: str
    """A combatant's id after `@`, or the name of a row of steps for everyone."""
    steps: list[Step]
    patient: AnyCombatant | None = None
    urgent: bool = True
    """Whether the GM is led to it. A foe's steps are there only for those who go to them."""


class Aftermath(Choosing):
    help_topic = "aftermath"
    _at: str | None = None
    """The item that the GM has moved to. Otherwise the first that has something to do is selected."""
    _step = 0
    _leading = False
    """Whether the last key took a step, so that the selection moves on from a patient who has none left."""

    # The list

    def _command_step(self, command: Command) -> Step:
        names = (f"step-name.{value}" for value in command.answers.values())
        label = self.words(next(filter(self.words.has, names), f"verb.{command.verb}"))
        return Step(label, partial(self.page.begin, command), command)

    def _patients(self, foes: list[str]) -> Iterator[Item]:
        """The party before the foes, and the worst hurt first."""
        for c in sorted(self.fight.combatants.values(), key=lambda c: (c.handle in foes, c.hp_now / c.hp)):
            hurt, own_side = c.hp_now < c.hp or c.incapacitated, c.handle not in foes
            steps = list(map(self._command_step, self.game.rules.next_steps(self.fight, c))) if hurt else []
            if steps or (hurt and own_side) or self._at == f"@{c.id}":
                yield Item(f"@{c.id}", steps, c, own_side)

    def _for_everyone(self, foes: list[str]) -> Iterator[Step]:
        """The ruleset's actions that have become of use to the party, and that need nobody picked out."""
        party = {id: c for id, c in self.fight.combatants.items() if c.handle not in foes}
        everyone = ",".join(c.handle for c in party.values())
        for offer in sorted(self.page.offers, key=lambda offer: not offer.action.args):
            action = offer.action
            if action.shown and action.args in ((), ("targets",)) and offer.fits(replace(self.fight, combatants=party)):
                yield self._command_step(Command(action.verb, dict.fromkeys(action.args, everyone)))

    def _onwards(self, foes: list[str]) -> Iterator[Step]:
        page, words = self.page, self.words
        if not self.fight.decided:
            yield Step(words("bar.next-fight"), partial(page.begin, Command("start")))
        yield Step(words("bar.next-file"), partial(paperwork.add_file, page, clearing=True))
        if foes:
            yield Step(words("bar.clear-foes"), partial(page.begin, Command("remove", {"targets": ",".join(foes)})))
        else:
            yield Step(words("command.add"), partial(paperwork.add, page))

    def items(self) -> list[Item]:
        foes = sheet_commands.foes(self.fight)
        rows = [Item("everyone", list(self._for_everyone(foes))), Item(ONWARDS, list(self._onwards(foes)))]
        return [*self._patients(foes), *(item for item in rows if item.steps)]

    def _place(self, items: list[Item]) -> tuple[int, int]:
        """The selected item and step."""
        index = next((i for i, item in enumerate(items) if item.name == self._at), None)
        if index is None or (self._leading and not items[index].steps):
            index = next(i for i, item in enumerate(items) if item.steps and item.urgent)
        return index, min(self._step, max(0, len(items[index].steps) - 1))

    @property
    def patient(self) -> str | None:
        items = self.items()
        patient = items[self._place(items)[0]].patient
        return patient.id if patient else None

    def go_to(self, name: str | None, step: int = 0) -> None:
        self._at, self._step, self._leading = name, step, False

    # Keys

    def press(self, key: Key) -> bool:
        items = self.items()
        index, step = self._place(items)
        item = items[index]
        if key.name == "enter" and item.steps:
            self._take(item, step)
        elif key.name in ("left", "right") and item.steps:
            self.go_to(item.name, (step + (-1 if key.name == "left" else 1)) % len(item.steps))
        elif key.name in ("up", "down", "enter"):
            self.go_to(items[(index + (-1 if key.name == "up" else 1)) % len(items)].name)
        else:
            return super().press(key)
        return True

    def _take(self, item: Item, step: int) -> None:
        """The selection stays with a patient until nothing more can be done for them."""
        self.go_to(item.name if item.patient or item.name == ONWARDS else None)
        self._leading = True
        item.steps[step].run()

    # Drawing

    def rows_wanted(self, height: int) -> int:
        return len(self.items()) + 2

    def draw(self, width: int, rows: int) -> list[Line]:
        items = self.items()
        index, step = self._place(items)
        patients = sum(item.patient is not None for item in items)
        names = min(14, max((cell_len(item.patient.name) for item in items if item.patient), default=0))

        def lines(at: int) -> list[Line]:
            """The selected row wraps, so that all its steps show."""
            head, *pieces = self._pieces(items[at], step if at == index else None, names)
            first, *rest = flow(
                [head, *pieces] if head else pieces, width - 2 if at == index else 999, " ", width_of(head) + 1
            )
            more = [toned(fit([Span("  "), *line], width), "selected") for line in rest]
            return [row(first, width, at == index), *more]

        for_everyone = [line for at in range(patients, len(items)) for line in lines(at)]
        room = rows - 1 - len(for_everyone) - (len(lines(index)) - 1 if index < patients else 0)
        shown = window(patients, index if index < patients else 0, max(1, room))
        title = [span(self.words("bar.aftermath"), "accent bold")]
        head = apart(title, [Span(beyond(shown, patients), "dim")], width)
        return [head, *(line for at in shown for line in lines(at)), *for_everyone]

    def _pieces(self, item: Item, chosen: int | None, names: int) -> Iterator[Line]:
        """Who it is, and then each step."""
        c = item.patient
        name = Span(f" {name_cell(c.name, names)}", figures.side_tone(c.side)) if c else Span("")
        yield [figures.number(c), name, Span(f"{c.hp_now}/{c.hp}".rjust(7))] if c else []
        if not item.steps:
            yield [span(f" {self.words('bar.nothing-more')}", "dim")]
        for index, step in enumerate(item.steps):
            odds = self.page.odds.get(step.command) if step.command and self.page.desk.settings.odds else None
            label = step.label + (f" {chance_text(odds, odds.success)}" if odds and odds.rolled else "")
            tone = "accent badge" if index == chosen else "dim" if index or not item.urgent else ""
            yield [span(f" {label} ", tone, partial(self._take, item, index))]

    def hints(self) -> list[Line]:
        keys = (("enter", "do-step"), ("left right", "other-step"), ("up down", "select"))
        more = (offered(self.page.binding(name)) for name in ("undo", "help"))
        return [*(self.page.hint(*pair) for pair in keys), *more, *self.ways_to_start()]
