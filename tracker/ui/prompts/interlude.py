"""In an evening, when there is no fight to start: before the first is brought in, and after `adjourn`."""

from textual.content import Content

from tracker.engine.state import Phase
from tracker.ui.content import CHOSEN, join, link, paragraphs, text
from tracker.ui.keys import Key, KeyCommand
from tracker.ui.prompts.choosing import Choosing
from tracker.ui.session.game import Game
from tracker.ui.widgets.fight.action_bar import BarView


def is_between_scenes(game: Game) -> bool:
    fight = game.fight
    if game.adjourned or fight.phase is not Phase.SETUP:
        return game.adjourned
    party = {c.id for c in fight.party}
    return all(c.id in party or c.has_left for c in fight.combatants.values())


def needs_tending(game: Game) -> bool:
    """Whether someone is still down from the last evening, so that the aftermath's steps are wanted."""
    down = (c for c in game.fight.party if c.incapacitated and not c.offstage)
    return not game.adjourned and any(game.rules.next_steps(game.fight, c) for c in down)


class Interlude(Choosing):
    help_topic = "interlude"

    @property
    def _onwards(self) -> KeyCommand:
        return self.context.commands["home"] if self.game.adjourned else self.context.offers["next"].key

    def press(self, key: Key) -> bool:
        if key.name != "enter":
            return super().press(key)
        self._onwards.run()
        return True

    def _enter(self) -> Content:
        badge = join(text(" Enter ", CHOSEN), text(f" {self._onwards.label}", "bold"))
        return link(badge, "key", "enter")

    def _over(self, width: int) -> list[Content]:
        """Now is the last chance to keep a fight, since opening the campaign again starts the next evening."""
        words, state = self.words, self.context.state
        if self.fight.phase is Phase.FIGHT:
            undo, quit = self.context.offers["undo"].key.shown_key, state.bind("quit", state.quit).shown_key
            warning = [words("bar.adjourned-in-fight"), words("bar.keep-fight", undo=undo, quit=quit)]
            return paragraphs("\n".join(warning), width, "bold $warning")
        return paragraphs(
            words("bar.adjourned-unfought" if self.game.awaits_start else "bar.adjourned"), width, "$accent"
        )

    def view(self, width: int, rows: int) -> BarView:
        if self.game.adjourned:
            return BarView(
                [*self._over(width), self._enter()], hints=self.command_hints("quit", "export", "undo", "menu")
            )
        offers, fight = self.context.offers, self.fight
        back = ["enter"] if any(c.offstage for c in fight.party) else []
        rest = ["rest"] if offers["rest"].fits(fight) else []
        likely = self.command_hints(*([*back, *rest, "update", "absent"] if fight.party else ["add", "add-file"]))
        undo = ["undo"] if self.game.session.history else []
        return BarView(
            [self._enter(), join(*likely, gap="  ")], hints=self.command_hints("menu", "help", *undo, "home")
        )
