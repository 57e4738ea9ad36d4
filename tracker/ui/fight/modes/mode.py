"""What every mode of the action bar has."""

from typing import TYPE_CHECKING

from tracker.engine.squares import Square
from tracker.engine.state import AnyFight
from tracker.text.wording import Words
from tracker.ui.keys import Binding, Key
from tracker.ui.lines import Line, flow

if TYPE_CHECKING:
    from tracker.ui.fight.modes.log_browser import LogBrowser
    from tracker.ui.fight.page import FightPage


class Mode:
    help_topic = "choosing"
    shows_reach = False
    _digits = ""

    def __init__(self, page: "FightPage") -> None:
        self.page, self.game = page, page.game

    @property
    def words(self) -> Words:
        return self.page.words

    @property
    def fight(self) -> AnyFight:
        return self.game.fight

    def press(self, key: Key) -> bool:
        raise NotImplementedError

    def draw(self, width: int, rows: int) -> list[Line]:
        raise NotImplementedError

    def numbered(self, key: Key) -> str | None:
        """Whose number the latest digits make. Any other key starts afresh."""
        numbers = {str(c.number): c.id for c in self.fight.combatants.values()}
        longer = self._digits + key.name
        self._digits = "" if not key.digit else longer if any(n.startswith(longer) for n in numbers) else key.name
        return numbers.get(self._digits)

    def hints(self) -> list[Line]:
        return []

    def hint_lines(self, width: int) -> list[Line]:
        """As many hints as fit on one line, the first being the most needed."""
        return flow(self.hints(), width)[:1]

    def bindings(self) -> list[Binding]:
        return []

    def paste(self, text: str) -> None:
        self.page.desk.say(self.words("notice.no-paste"), "warning")

    # What the panels need to know

    def rows_wanted(self, height: int) -> int:
        """For the bar, in a window of that height."""
        return 0

    @property
    def pointing_at(self) -> str | None:
        return None

    @property
    def map_cursor(self) -> Square | None:
        return None

    @property
    def reading_log(self) -> "LogBrowser | None":
        return None

    def can_reach(self, square: Square) -> bool:
        return True

    # The mouse

    def click_combatant(self, id: str) -> None:
        self.page.select(id)

    def click_square(self, square: Square) -> None:
        here = [c for c in self.fight.combatants.values() if c.at == square]
        if here:
            self.click_combatant(min(here, key=lambda c: c.incapacitated).id)

    def click_entry(self, number: int) -> None:
        self.page.open_log()
        self.page.mode.click_entry(number)
