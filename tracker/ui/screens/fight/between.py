"""Between fights: the next one, and a player's new sheet."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from textual.content import Content

from tracker.engine import turns
from tracker.engine.actions import Command
from tracker.engine.message import Refusal
from tracker.history.session import Reply
from tracker.play.controller import Controller
from tracker.storage.errors import BadFile
from tracker.ui.content import DIM, join, text
from tracker.ui.screens.dialogs.basic import Menu, MenuOption
from tracker.ui.session.game import Game


def bring_next(game: Game, path: Path) -> None:
    """The numbers close up in the same step, so that a foe is still one key after many fights."""

    def steps(controller: Controller) -> Iterator[Reply]:
        yield controller.play(Command("next", {"file": str(path)}))
        everyone = controller.session.fight.combatants.values()
        if max((c.number for c in everyone), default=0) > len(everyone):
            yield controller.play(Command("renumber"))

    game.do(partial(game.controller.as_one_step, steps))


def choose_next(game: Game, from_a_file: Callable[[], object]) -> None:
    """In a campaign its prepared fights are offered by name, and a new one can be typed in."""
    from tracker.play.campaigns.overview import Party, PreparedFight, played_titles, prepared_fights

    turns.check_phase(game.fight, game.rules.actions["next"])
    folder, words = game.campaign, game.words
    if not folder:
        from_a_file()
        return
    fights = prepared_fights(folder, Party.of(game.session, folder))

    def take(fight: PreparedFight) -> None:
        if fight.problems:
            raise BadFile(fight.problems, game.rules.name)
        bring_next(game, fight.path)
        if game.session.notes:
            game.state.say(" ".join(game.session.notes.split()), "news")

    def label(fight: PreparedFight) -> Content:
        remark = "home.unreadable" if fight.problems else "page.played" if fight.title in played else ""
        return join(fight.title, text(words(remark) if remark else "", "$danger" if fight.problems else DIM), gap="  ")

    played = played_titles(folder, game.session, {fight.title for fight in fights})
    options: list[MenuOption] = [(label(fight), partial(take, fight)) for fight in fights]
    options += [(words("page.other-file"), from_a_file), (words("page.type-fight"), partial(_type_next, game, folder))]
    unplayed = (n for n, fight in enumerate(fights) if not (fight.problems or fight.title in played))
    game.state.open(Menu(game.state, words("verb.next"), options, selected=next(unplayed, len(options) - 1)))


def _type_next(game: Game, folder: Path) -> None:
    """It is kept as one of the prepared fights, and brought in at once."""
    from tracker.play.campaigns.fight_order import keep_order
    from tracker.ui.screens.forms.campaign_grids import PreparedGrid

    game.flush()  # The grid reads the evening's file, to offer those who have fled.
    keep_order(folder)
    grid = PreparedGrid(game.state, folder, None, partial(bring_next, game))
    grid.done_label = "page.save-and-bring"
    game.state.open(grid)


def choose_sheet(game: Game) -> None:
    """Whose, and then which file."""
    from tracker.ui.screens.files import FileScreen

    def pick(handle: str) -> None:
        def chosen(path: Path) -> None:
            game.play(Command("update", {"target": handle, "file": str(path.absolute())}))
            game.state.close(picker)

        game.state.open(picker := FileScreen(game.state, "verb.update", chosen, game.library.near))

    turns.check_phase(game.fight, game.rules.actions["update"])
    if not (members := game.fight.party or list(game.fight.combatants.values())):
        raise Refusal("nobody-here", remedy="add")
    game.state.open(
        Menu(game.state, game.words("page.whose-sheet"), [(c.name, partial(pick, c.handle)) for c in members])
    )
