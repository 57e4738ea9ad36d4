"""After a fight: the hurt, each with its next step and the odds; then reloading, and on to the next fight."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from msgspec.structs import replace
from rich.cells import cell_len
from textual.content import Content

from tracker.commands import sheet_commands
from tracker.engine.actions import Command
from tracker.engine.questions import Target
from tracker.engine.state import AnyCombatant, Phase
from tracker.engine.trials import Trial
from tracker.play.dialogue import Preview, preview
from tracker.text.forecasts import chance_text
from tracker.text.rolls import modifiers_text, number_needed
from tracker.text.wording import Words, number
from tracker.ui.content import (
    BLANK,
    CHOSEN,
    DIM,
    KEY,
    apart,
    backed,
    flow,
    join,
    link,
    name_cell,
    row,
    text,
)
from tracker.ui.keys import Key
from tracker.ui.prompts.choosing import Choosing
from tracker.ui.widgets import figures
from tracker.ui.widgets.fight.action_bar import BarView

ONWARDS = "onwards"
HELPER = "by"
"""The option that names who gives a patient care."""


class Step(NamedTuple):
    label: str
    run: Callable[[], object]
    command: Command | None = None
    about: str = ""
    """What is said of it while it is selected, in place of a roll and its odds."""


class Item(NamedTuple):
    name: str
    """A combatant's id after `@`, or the name of a row of steps for everyone."""
    steps: list[Step]
    patient: AnyCombatant | None = None
    urgent: bool = True
    """Whether the GM is led to it. A foe's steps are there only for those who go to them."""


def _roll_text(words: Words, name: str, trial: Trial) -> str:
    """What a step's chance comes from: who rolls, with which modifiers, and against what."""
    roll = trial.rolls[0]
    modifiers = modifiers_text(words, roll.modifiers)
    if roll.under:
        level, modifiers = number(roll.bonus), modifiers.removeprefix("+")
        return words("step.roll-under", name=name, dice=str(roll.dice), level=level, modifiers=modifiers)
    needs = number_needed(trial)
    said = words("step.roll", name=name, dice=f"{roll.dice} {modifiers}".rstrip())
    return said if needs is None else said + words("log.needs", n=needs)


class Aftermath(Choosing):
    help_topic = "aftermath"
    _at: str | None = None
    """The item that the GM has moved to. Otherwise the first that has something to do is selected."""
    _step = 0
    _leading = False
    """Whether the last key took a step, so that the selection moves on from a patient who has none left."""

    _known: object = None
    """The newest entry, when that was last looked at."""

    _previews: tuple[object, dict[object, Preview]] = None, {}

    def follow_history(self) -> None:
        """Once the next fight has been brought in, the likely step is to start it."""
        recent = self.game.session.history[-2:]
        if recent and recent[-1] is not self._known:
            self._known = recent[-1]
            if recent[0 if recent[-1].joined else -1].verb == "next":
                self.go_to(ONWARDS)

    # The list

    def _step_of(self, verb: str, run: Callable[[], object], command: Command | None = None) -> Step:
        words, answers = self.words, command.answers.values() if command else ()
        names = (*(f"step-name.{value}" for value in answers), f"step.{verb}")
        about = words(key) if words.has(key := f"step-about.{verb}") else ""
        return Step(words(next(filter(words.has, names), f"verb.{verb}")), run, command, about)

    def _command_step(self, command: Command) -> Step:
        return self._step_of(command.verb, partial(self.context.begin, command), command)

    def _patients(self, foes: list[str]) -> Iterator[Item]:
        """The party before the foes, and the worst hurt first."""
        onstage = (c for c in self.fight.combatants.values() if not c.offstage)
        for c in sorted(onstage, key=lambda c: (c.handle in foes, c.hp_now / c.hp)):
            hurt, own_side = c.hp_now < c.hp or c.incapacitated, c.handle not in foes
            steps = list(map(self._command_step, self.game.rules.next_steps(self.fight, c))) if hurt else []
            if steps or (hurt and own_side) or self._at == f"@{c.id}":
                yield Item(f"@{c.id}", steps, c, own_side)

    def _for_everyone(self, foes: list[str]) -> Iterator[Step]:
        """The ruleset's actions that have become of use to the party, and that need nobody picked out."""
        party = {id: c for id, c in self.fight.combatants.items() if c.handle not in foes and not c.offstage}
        everyone = ",".join(c.handle for c in party.values())
        for offer in sorted(self.context.offers.values(), key=lambda offer: not offer.action.args):
            action = offer.action
            if action.shown and action.args in ((), ("targets",)) and offer.fits(replace(self.fight, combatants=party)):
                yield self._command_step(Command(action.verb, dict.fromkeys(action.args, everyone)))

    def _onwards(self, foes: list[str]) -> Iterator[Step]:
        context, words = self.context, self.words
        if not self.fight.decided:
            start = self._step_of("start", partial(context.begin, Command("start")))
            yield start if self.game.awaits_start else start._replace(label=words("step.start-again"))
        if self.game.campaign:
            offers = (context.offers[verb] for verb in ("next", "rest", "adjourn"))
            yield from (
                self._step_of(offer.action.verb, offer.key.run)
                for offer in offers
                if offer.action.verb == "adjourn" or offer.fits(self.fight)
            )
            return
        yield Step(words("command.next-file"), context.commands["next-file"].run)
        if foes:
            yield Step(words("bar.clear-foes"), partial(context.begin, Command("remove", {"targets": ",".join(foes)})))
        else:
            yield Step(words("command.add"), context.commands["add"].run)

    def items(self) -> list[Item]:
        foes = sheet_commands.foes(self.fight)
        rows = [Item("everyone", list(self._for_everyone(foes))), Item(ONWARDS, list(self._onwards(foes)))]
        return [*self._patients(foes), *(item for item in rows if item.steps)]

    def _place(self, items: list[Item]) -> tuple[int, int]:
        """The selected item and step."""
        index = next((i for i, item in enumerate(items) if item.name == self._at), None)
        if index is None and self.fight.phase is Phase.SETUP:  # A new evening leads to its first fight.
            index = len(items) - 1
        elif index is None or (self._leading and not items[index].steps):
            index = next(i for i, item in enumerate(items) if item.steps and item.urgent)
        return index, min(self._step, max(0, len(items[index].steps) - 1))

    @property
    def pointing_at(self) -> str | None:
        items = self.items()
        patient = items[self._place(items)[0]].patient
        return patient.id if patient else None

    def go_to(self, name: str | None, step: int = 0) -> None:
        self._at, self._step, self._leading = name, step, False

    def select(self, id: str | None) -> None:
        self.go_to(id and f"@{id}")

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

    def clicked(self, kind: str, value: Any) -> None:
        if kind == "step":
            item = next((item for item in self.items() if item.name == value[0]), None)
            if item and value[1] < len(item.steps):
                self._take(item, value[1])
        elif kind == "combatant":
            self.select(value)
        else:
            super().clicked(kind, value)

    # What the bar shows

    def view(self, width: int, rows: int) -> BarView:
        items = self.items()
        index, step = self._place(items)
        names = min(14, max((cell_len(item.patient.name) for item in items if item.patient), default=0))
        patients: list[Content] = []
        for_everyone: list[Content] = []
        selected = 0
        for at, item in enumerate(items):
            # The selected row wraps, so that all its steps show. Another has those that fit whole.
            who, steps = self._who(item, names), self._steps(item, step if at == index else None)
            first, *rest = flow([who, *steps], width - 4, " ", who.cell_length + 1)
            if rest and at != index:
                first, rest = join(first, text("…", DIM)), []
            selected = len(patients) if at == index and item.patient else selected
            more = [backed(join("  ", line), width - 1) for line in rest]
            (patients if item.patient else for_everyone).extend([row(first, width - 1, at == index), *more])
        keys = (("enter", "do-step"), ("left right", "other-step"), ("up down", "select"))
        most = max(3, rows // 2 - 1)
        shown = min(most, max(1, rows - len(for_everyone) - 2))
        hidden = max(0, min(len(patients) - shown, sum(bool(item.patient) for item in items) - 1))
        about = self._about(items[index].steps[step]) if items[index].steps else ""
        head = join(text(self.words("bar.aftermath"), KEY), text(about, DIM), gap="  ")
        starts = [] if self.fight.decided else self.ways_to_start()
        return BarView(
            [apart(head, text(f" {self.words('step.more', n=hidden)}" if hidden else "", "bold $warning"), width)],
            answers=patients,
            selected=selected,
            most_answers=most,
            below=for_everyone,
            hints=[*(self.hint(*pair) for pair in keys), *self.command_hints("menu", "undo"), *starts],
        )

    def _tried(self, command: Command) -> Preview:
        """Kept while the state is the same, since every step is asked about at each paint."""
        if self._previews[0] is not self.fight:
            self._previews = self.fight, {}
        known, key = self._previews[1], (command.verb, *command.answers.items())
        if key not in known:
            known[key] = preview(self.game.session, command)
        return known[key]

    def _roller(self, tried: Preview) -> AnyCombatant | None:
        lone = tried.trial and len(tried.trial.rolls) == 1
        return self.fight.combatants.get(tried.trial.rolls[0].who or "") if tried.trial and lone else None

    def _about(self, step: Step) -> str:
        tried = self._tried(step.command) if step.command and not step.about else None
        roller = self._roller(tried) if tried else None
        return _roll_text(self.words, roller.name, tried.trial) if tried and tried.trial and roller else step.about

    def _label(self, step: Step) -> str:
        """A step that a helper takes says who that is, or else that nobody need roll."""
        if not step.command or step.about:
            return step.label
        words, tried, label = self.words, self._tried(step.command), step.label
        if any(isinstance(question, Target) and question.key == HELPER for question in tried.declared):
            if roller := self._roller(tried):
                label = words("step.by", step=label, name=name_cell(roller.name, 12).rstrip())
            elif not (tried.refusal or tried.asked):
                label = words("step.no-roll", step=label)
        odds = self.context.odds_of(step.command)
        return f"{label} {chance_text(odds, odds.success)}" if odds and not odds.targets else label

    def _who(self, item: Item, names: int) -> Content:
        if (c := item.patient) is None:
            return BLANK
        name = text(f" {name_cell(c.name, names)}", figures.side_style(c.side))
        return link(join(figures.number(c), name, f"{c.hp_now}/{c.hp}".rjust(7)), "combatant", c.id)

    def _steps(self, item: Item, chosen: int | None) -> Iterator[Content]:
        if not item.steps:
            yield text(f" {self.words('bar.nothing-more')}", DIM)
        for index, step in enumerate(item.steps):
            style = CHOSEN if index == chosen else DIM if index or not item.urgent else ""
            yield link(text(f" {self._label(step)} ", style), "step", (item.name, index))
