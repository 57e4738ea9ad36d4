"""The fight."""

from collections.abc import Callable

from tracker.ui.game import Game
from tracker.ui.screens.base import BaseScreen
from tracker.ui.state import AppState


class FightScreen(BaseScreen):
    def __init__(self, state: AppState, game: Game, go_home: Callable[[], object]) -> None:
        super().__init__(state)
        self.game, self.go_home, self.ruleset = game, go_home, game.rules.name

    def work(self) -> bool:
        self.game.send()
        return False

    def release(self) -> None:
        self.game.close()
