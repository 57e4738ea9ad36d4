"""The fight page: which mode has the keys, and who is selected."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tracker.engine.actions import Command
from tracker.engine.message import Refusal
from tracker.engine.state import AnyCombatant, Phase
from tracker.text.state import listed
from tracker.ui.desk import Desk
from tracker.ui.fight import commands, layout, paperwork
from tracker.ui.fight.game import Game
from tracker.ui.fight.modes.aftermath import Aftermath
from tracker.ui.fight.modes.asking import Asking, prompt_for
from tracker.ui.fight.modes.choosing import Choosing
from tracker.ui.fight.modes.command_line import CommandLine
from tracker.ui.fight.modes.log_browser import LogBrowser
from tracker.ui.fight.modes.mode import Mode
from tracker.ui.fight.modes.squares import Placing
from tracker.ui.fight.odds_board import OddsBoard
from tracker.ui.fight.panels.log import LogPanel
from tracker.ui.keys import Binding, Key
from tracker.ui.lines import Line
from tracker.ui.page import Page, Section
from tracker.ui.pages.dialogs import UnsavedMenu

if TYPE_CHECKING:
    from tracker.ui.opening import Opener


class FightPage(Page):
    def __init__(self, desk: Desk, game: Game, opener: "Opener") -> None:
        super().__init__(desk)
        self.game, self.opener, self.ruleset = game, opener, game.rules.name
        self.odds = OddsBoard(game.session)
        self.log = LogPanel(game)
        self.overruling = self.charting = self.reading_sheets = False
        self.typed_commands: list[str] = []
        self.detour: Mode | None = None
        """A mode that the GM has stepped into, such as the command line."""
        self._choosing, self._aftermath = Choosing(self), Aftermath(self)
        self._asking: tuple[object, Asking] | None = None
        self._selected: tuple[str, object] | None = None
        self._offers: tuple[object, list[commands.Offer], list[Binding]] | None = None

    @property
    def mode(self) -> Mode:
        if self.detour:
            return self.detour
        draft, stop = self.game.session.draft, self.game.dialogue.open
        if draft and stop:
            question = (len(self.game.session.history), draft.command.verb, len(draft.steps), stop.asked.key)
            if self._asking is None or self._asking[0] != question:
                self._asking = question, prompt_for(self, stop.asked)
            return self._asking[1]
        self._asking = None
        if self.game.fight.phase is Phase.AFTERMATH:
            return self._aftermath
        self._aftermath.go_to(None)
        return self._choosing

    @property
    def listed(self) -> list[str]:
        return listed(self.game.rules, self.game.fight)

    @property
    def selected(self) -> str | None:
        """Whom the GM has picked out. It lasts until the turn passes."""
        fight = self.game.fight
        if fight.phase is Phase.AFTERMATH:
            return self._aftermath.patient
        id, turn = self._selected or (None, None)
        return id if id in fight.combatants and turn == (fight.phase, fight.round, fight.active) else None

    def select(self, id: str | None) -> None:
        fight = self.game.fight
        self._aftermath.go_to(id and f"@{id}")
        self._selected = (id, (fight.phase, fight.round, fight.active)) if id else None

    # Commands

    def _commands(self) -> tuple[object, list[commands.Offer], list[Binding]]:
        if self._offers is None or self._offers[0] is not self.desk.words:
            self._offers = self.desk.words, commands.offers(self), commands.own_bindings(self)
        return self._offers

    @property
    def offers(self) -> list[commands.Offer]:
        return self._commands()[1]

    def bindings(self) -> list[Binding]:
        return [*self.mode.bindings(), *self.standing_bindings()]

    def standing_bindings(self) -> list[Binding]:
        """Those that are not one mode's own. Most wait while a question is open."""
        phase = self.game.fight.phase
        every = [o.binding if phase in o.action.phases else o.binding._replace(usable=False) for o in self.offers]
        every += self._commands()[2]
        if self.detour or self.game.dialogue.open:
            return [
                b if b.name in commands.WHILE_ASKING else b._replace(run=_answer_first, usable=False) for b in every
            ]
        return every

    def begin(self, command: Command) -> None:
        forced, self.overruling, self.detour = self.overruling, False, None
        self.game.begin(replace(command, forced=forced))

    def open_command_line(self, text: str = "") -> None:
        self.detour = CommandLine(self, text)

    def open_log(self, *, searching: bool = False) -> None:
        self.detour = LogBrowser(self, searching)

    def open_placing(self, combatant: AnyCombatant) -> None:
        self.detour = Placing(self, combatant)

    # As a page

    def press(self, key: Key) -> bool:
        return self.mode.press(key)

    def paste(self, text: str) -> None:
        self.mode.paste(text)

    def scroll(self, down: bool) -> None:
        if isinstance(self.detour, CommandLine):
            return
        if self.detour or self.game.dialogue.open:
            super().scroll(down)
        elif not down:
            self.open_log()

    def draw(self, width: int, height: int) -> list[Line]:
        self.odds.new_frame()
        return layout.draw(self, width, height)

    def help(self) -> list[Section]:
        from tracker.ui.fight.help import sections

        return sections(self)

    def work(self) -> bool:
        self.game.send()
        try:
            return self.odds.work() or self.odds.busy
        except Exception as fault:
            self.desk.report(fault)
            return True

    def before_leaving(self, leave: Callable[[], object]) -> None:
        if self.game.flush():
            leave()
            return

        words, autosave = self.words, self.game.autosave
        options = [
            (words("menu.save-elsewhere"), lambda: paperwork.save_elsewhere(self, leave)),
            (words("menu.stay"), lambda: None),
            (words("menu.leave-with-copy" if autosave.rescued else "menu.leave-unsaved"), leave),
        ]
        copy = [words("backup.rescued", file=str(autosave.rescued))] if autosave.rescued else []
        text = "\n".join([words.say(autosave.failure or ""), *copy])
        self.desk.open(UnsavedMenu(self.desk, words("title.not-saved"), options, text))

    def close(self) -> None:
        self.game.close()


def _answer_first() -> None:
    raise Refusal("answer-first")
