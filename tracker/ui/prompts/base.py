"""What every prompt has, and what the prompts of one fight share."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace
from textual.content import Content
from textual.widgets.input import Selection

from tracker.engine.actions import Action, Command, Cost
from tracker.engine.squares import Square
from tracker.engine.state import AnyFight, Phase
from tracker.forecast.odds import Odds
from tracker.text.state import listed
from tracker.text.wording import Words
from tracker.ui.hints import command_hint, key_hint
from tracker.ui.keys import Key, KeyCommand
from tracker.ui.session.game import Game
from tracker.ui.session.log_search import Gists
from tracker.ui.session.odds_board import OddsBoard
from tracker.ui.widgets.field import Field
from tracker.ui.widgets.fight.action_bar import BarView

_STARTS_A_NUMBER = set("0123456789dDtT+-.")


class Offer(NamedTuple):
    """One of the ruleset's actions, or one of its shortcuts."""

    key: KeyCommand
    action: Action
    command: Command
    shown: Callable[[Any], object] | None

    def fits(self, fight: AnyFight) -> bool:
        """Whether it is worth listing just now."""
        needs_actor = self.action.cost is not Cost.GM and fight.phase is Phase.FIGHT
        if fight.phase not in self.action.phases or (needs_actor and fight.active is None):
            return False
        return self.shown is None or bool(self.shown(fight))


class FightContext:
    """What the GM is in the middle of. None of it is saved."""

    field: Field
    """The bar's text field, once the screen is mounted."""
    gists: Gists
    """For searching the log in the language now in force, from the same moment."""
    make_effect: Callable[[str, Sequence[str]], object]
    """Opens the form for a new effect, given its name and the ids of its bearers."""

    def __init__(self, game: Game) -> None:
        self.game, self.state = game, game.state
        self.odds = OddsBoard(game.session)
        self.overruling = self.charting = self.reading_sheets = False
        self.typed_commands: list[str] = []
        self.offers: dict[str, Offer] = {}
        self.commands: dict[str, KeyCommand] = {}
        """The app's own, by name."""
        self.overlay: Prompt | None = None
        """A prompt that the GM has stepped into, such as the command line."""
        self.patient: str | None = None
        """Whose row the aftermath is on."""
        self.mere_label = ""
        """A name that the GM has chosen to mark as a label, though the library has an effect of that name."""
        self._selected: tuple[str | None, object] = None, None

    @property
    def listed(self) -> list[str]:
        return listed(self.game.rules, self.game.fight)

    @property
    def selected(self) -> str | None:
        """Whom the GM has picked out. It lasts until the turn passes."""
        fight, (id, turn) = self.game.fight, self._selected
        if fight.phase is Phase.AFTERMATH:
            return self.patient if self.patient in fight.combatants else None
        return id if id in fight.combatants and turn == (fight.phase, fight.round, fight.active) else None

    def select(self, id: str | None) -> None:
        fight = self.game.fight
        self._selected = id, (fight.phase, fight.round, fight.active)

    def begin(self, command: Command) -> None:
        forced, self.overruling, self.overlay = self.overruling, False, None
        self.game.begin(replace(command, forced=forced))

    def odds_of(self, command: Command, *, first: bool = False, among: tuple[str, ...] = ()) -> Odds | None:
        """None until they are known, while they are hidden, and for a command that rolls nothing."""
        odds = self.odds.get(command, first=first, among=among) if self.state.settings.odds else None
        # A check that cannot fail has only one outcome, but its dice are still rolled.
        return odds if odds and (odds.rolled or command.verb in ("check", "use")) else None


class Prompt:
    help_topic = "choosing"
    has_field = False
    """Whether text is typed here."""
    text = ""
    selection: Selection | None = None
    """The field is given back what was typed, and the caret's place, when this prompt's turn comes again."""
    _digits = ""

    def __init__(self, context: FightContext) -> None:
        self.context, self.game = context, context.game

    @property
    def words(self) -> Words:
        return self.game.words

    @property
    def fight(self) -> AnyFight:
        return self.game.fight

    def view(self, width: int, rows: int) -> BarView:
        """What the bar shows, in that many rows at most."""
        raise NotImplementedError

    def hint(self, keys: str, label: str) -> Content:
        return key_hint(self.words, keys, label)

    def command_hints(self, *names: str) -> list[Content]:
        context = self.context
        found = (context.offers[name].key if name in context.offers else context.commands.get(name) for name in names)
        commands = [
            command or context.state.bind(name, lambda: None) for name, command in zip(names, found, strict=True)
        ]
        return [command_hint(command) for command in commands if command.keys]

    # Keys

    def press(self, key: Key) -> bool:
        raise NotImplementedError

    def commands(self) -> list[KeyCommand]:
        return []

    def numbered(self, key: Key) -> str | None:
        """Whose number the latest digits make. Any other key starts afresh."""
        if not key.digit:
            self._digits = ""
            return None
        numbers = {str(c.number): c.id for c in self.fight.combatants.values()}
        longer = self._digits + key.name
        self._digits = longer if any(number.startswith(longer) for number in numbers) else key.name
        return numbers.get(self._digits)

    # Typing

    def takes_letters(self) -> bool:
        """Where a number is wanted, a letter that cannot start one is still a command."""
        return True

    def edited(self, text: str) -> None:
        self.text = text

    def set_text(self, text: str, *, selected: bool = False) -> None:
        self.text = text
        self.context.field.set(text, selected=selected)

    def type_number(self, key: Key) -> bool:
        """Once a number is begun every character goes in, to be refused whole. Leaving one out would make 1.5 15."""
        field = self.context.field
        if not key.character or (key.name not in _STARTS_A_NUMBER and field.selected_text == field.value):
            return False
        field.enter(" " if key.name == "space" else key.name)
        self.edited(field.value)
        return True

    def pasted(self, text: str) -> str | None:
        """What a paste types in the field, or None if it has no place here."""
        return text.strip() if self.has_field else None

    # What the panels need to know

    @property
    def pointing_at(self) -> str | None:
        return None

    @property
    def caught(self) -> Sequence[str]:
        """Everyone whom the selected answer would hit."""
        return ()

    @property
    def map_cursor(self) -> Square | None:
        return None

    def reaches(self, square: Square) -> bool | None:
        """Whether the map's cursor may stop there, or None if it may stop anywhere."""
        return None

    # The mouse

    def clicked(self, kind: str, value: Any) -> None:
        if kind == "combatant":
            self.context.select(value)
        elif kind == "square" and (
            here := [c for c in self.fight.combatants.values() if c.at == value and not c.offstage]
        ):
            self.clicked("combatant", min(here, key=lambda c: c.incapacitated).id)


def moved(index: int, among: Sequence[object], key: Key, page: int = 4) -> int | None:
    """Where a key takes the selection in a list, or None if it is not one that moves it."""
    if key.name in ("up", "down"):
        return (index + (1 if key.name == "down" else -1)) % max(1, len(among))
    places = {"pageup": index - page, "pagedown": index + page, "home": 0, "end": len(among)}
    return max(0, min(places[key.name], len(among) - 1)) if key.name in places else None
