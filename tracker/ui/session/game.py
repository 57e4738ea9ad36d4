"""A session in play: every change goes through here, and is saved."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

from tracker.engine import turns
from tracker.engine.actions import Command
from tracker.engine.house.declared import NO_HOUSE_RULES, HouseRules
from tracker.engine.message import Refusal, say
from tracker.engine.sheets.tables import NewCombatant
from tracker.engine.state import AnyFight, Phase
from tracker.history.session import DiceMode, Reply, Session
from tracker.play.campaigns.situation import Situation, awaits_start, situation
from tracker.play.controller import Controller
from tracker.play.sheet_sources import SheetSources
from tracker.storage.campaign_folder import campaign_at
from tracker.storage.campaigns.carrying import is_adjourned
from tracker.storage.disk.paths import same_file, stamp
from tracker.storage.disk.writing import is_read_only
from tracker.storage.errors import BadFile
from tracker.storage.library import Library
from tracker.storage.sessions import elsewhere, saved
from tracker.storage.sessions.autosave import Autosave
from tracker.storage.sessions.store import Store
from tracker.text.log import summary
from tracker.text.wording import Words
from tracker.ui.state import AppState

_ANOTHER_DAY = 12 * 3600
"""After this many seconds a GM needs the situation, and not just the last turns."""


def _is_stale(path: Path) -> bool:
    return (when := stamp(path)) is not None and time.time() - when[0] / 1e9 > _ANOTHER_DAY


class Game:
    def __init__(self, state: AppState, session: Session, store: Store, near: Path | None) -> None:
        self.state, self.session, self.rules = state, session, session.rules
        self.controller = Controller(session, SheetSources(state.words.language, near, campaign_at(store.path)))
        self.library, self.dialogue = self.controller.sources, self.controller.dialogue
        self.autosave = Autosave(store, session, lambda: state.wake())
        self._unsent = False
        self._upcoming: tuple[AnyFight | None, list[str]] = None, []
        self.situation: Situation | None = None
        """Shown from opening until the first key."""
        elsewhere.remember(store.path)

    @property
    def fight(self) -> AnyFight:
        return self.session.fight

    @property
    def words(self) -> Words:
        return self.state.words_of(self.rules.name)

    @property
    def campaign(self) -> Path | None:
        """Its folder, if this is one of its evenings."""
        return self.library.campaign

    @property
    def adjourned(self) -> bool:
        return self.campaign is not None and is_adjourned(self.session)

    @property
    def awaits_start(self) -> bool:
        return awaits_start(self.session)

    @property
    def upcoming(self) -> list[str]:
        """The next three to act."""
        if self._upcoming[0] is not self.fight:
            self._upcoming = self.fight, turns.upcoming(self.rules, self.fight, 3)
        return self._upcoming[1]

    @property
    def saved(self) -> bool:
        return not self._unsent and self.autosave.saved

    def take_up(self, *, on_disk: bool) -> None:
        """Open on the question that was open, under the log or the situation. Nothing is rolled or passed on.

        A session that is `on_disk` as it is now is not written again, so that looking at it leaves its backup alone.
        """
        before, path = (self.session.draft, len(self.session.history)), self.autosave.store.path
        try:
            self.controller.resume()
        except Refusal as refusal:
            self.state.warn(say("notice.draft-dropped", cause=refusal.message))
        if (on_disk and _is_stale(path)) or (self.campaign and self.fight.phase is not Phase.FIGHT):
            self.recall()
        self.state.warn(*self.controller.take_warnings())
        if not on_disk or (self.session.draft, len(self.session.history)) != before:
            self.save()
        elif is_read_only(path):
            self.state.warn(say("notice.read-only", file=path.name))
        else:
            saved.mark_played(path)

    def recall(self) -> None:
        self.situation = situation(self.session, self.autosave.store.path) if self.fight.party else None

    def do(self, step: Callable[[], Reply | None]) -> None:
        """Take one of the controller's steps, tell the GM what the log does not, and save."""
        try:
            if reply := step():
                self._tell(reply)
        finally:
            self.state.warn(*self.controller.take_warnings())
            self.save()

    def _tell(self, reply: Reply) -> None:
        words = self.words
        if reply.how != "done":
            number, entry = reply.entries[0]
            self.state.say(words(f"reply.{reply.how}", n=number, what=summary(words, self.rules, entry)), "news")
        if any(entry.verb in ("add", "next", "update") for _, entry in reply.entries):
            self.state.tell_left_out(reply.notes, self.rules.name)
        else:
            for note in reply.notes:
                self.state.say(words.say(note), "news")

    def begin(self, command: Command, *, brief: bool = False) -> None:
        self.do(lambda: self.controller.begin(command, brief=brief))

    def play(self, command: Command) -> None:
        self.do(lambda: self.controller.play(command))

    def add_combatants(self, newcomers: Sequence[NewCombatant], house: HouseRules = NO_HOUSE_RULES) -> None:
        self.do(lambda: self.controller.add_combatants(newcomers, house))

    def play_turn(self) -> None:
        self.do(self.controller.play_turn)

    def next_dice_mode(self) -> None:
        modes = list(DiceMode)
        mode = modes[(modes.index(self.session.dice) + 1) % len(modes)]
        self.state.say(self.words(f"notice.dice-{mode}"), "news")
        self.do(lambda: self.controller.set_dice(mode))

    def toggle_totals(self) -> None:
        self.session.totals = not self.session.totals
        self.state.say(self.words("notice.totals" if self.session.totals else "notice.bare-dice"), "news")
        self.save()

    # Saving

    def save(self) -> None:
        """The writer gets the session from `send`, once the screen is painted."""
        self._unsent = True

    def send(self) -> None:
        if self._unsent:
            self.autosave.save(self.session)
            self._unsent = False

    def flush(self) -> bool:
        """Whether all is on disk. A save that failed is tried once more."""
        self.send()
        return self.autosave.flush()

    def save_as(self, path: Path) -> None:
        """Go on in another file, or in this one again if it has gone. Raises `BadFile`."""
        if same_file(path, self.autosave.store.path):
            self.autosave.store.close()  # Its next save takes the lock again, should this fail.
        store = Store(path)
        try:
            store.save(self.session)
        except BadFile:
            store.close()
            raise
        self.autosave.close(saved_elsewhere=True)
        self.autosave = Autosave(store, self.session, lambda: self.state.wake())
        elsewhere.remember(path)

    def close(self) -> None:
        if not self.flush():
            self.state.exit_messages.append(say("notice.not-saved", cause=self.autosave.failure or ""))
            if copy := self.autosave.rescued:
                self.state.exit_messages.append(say("backup.rescued", file=str(copy)))
        self.autosave.close()


def library_for(state: AppState) -> Library:
    """That of the session in play, if there is one, in the language now in force."""
    game = game_in_play(state)
    library = game.library if game else Library()
    library.language = state.words.language
    return library


def game_in_play(state: AppState) -> Game | None:
    games = (getattr(screen, "game", None) for screen in state.screens)
    return next((game for game in games if isinstance(game, Game)), None)
