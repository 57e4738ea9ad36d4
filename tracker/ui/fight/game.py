"""A session in play: every change goes through here, and is saved."""

from collections.abc import Callable
from pathlib import Path

from tracker.engine.actions import Command
from tracker.engine.events import Remark
from tracker.engine.message import Refusal, say
from tracker.engine.state import AnyFight
from tracker.history.session import DiceMode, Reply, Session
from tracker.play import autoplay
from tracker.play.dialogue import Dialogue
from tracker.play.dispatch import play
from tracker.play.players.public import giveaways
from tracker.storage.disk.paths import same_file
from tracker.storage.disk.writing import is_read_only
from tracker.storage.errors import BadFile
from tracker.storage.library import Library
from tracker.storage.sessions import saved
from tracker.storage.sessions.autosave import Autosave
from tracker.storage.sessions.store import Store
from tracker.text.log import summary
from tracker.text.wording import Words
from tracker.ui.desk import Desk
from tracker.ui.pages.reading import tell_left_out


class Game:
    def __init__(self, desk: Desk, session: Session, store: Store, near: Path | None) -> None:
        self.desk, self.session, self.rules = desk, session, session.rules
        self.library = session.library = Library(desk.words.language, near)
        self.dialogue = Dialogue(session)
        self.autosave = Autosave(store, session, lambda: desk.wake())
        self._unsent = False
        saved.remember(store.path)

    @property
    def fight(self) -> AnyFight:
        return self.session.fight

    @property
    def words(self) -> Words:
        return self.desk.words.of(self.rules.name)

    @property
    def saved(self) -> bool:
        return not self._unsent and self.autosave.saved

    def take_up(self, *, on_disk: bool) -> None:
        """Open on the question that was open, under a recap. Nothing is rolled or passed on.

        A session that is `on_disk` as it is now is not written again, so that looking at it leaves its backup alone.
        """
        draft, path = self.session.draft, self.autosave.store.path
        try:
            self.dialogue.resume()
        except Refusal as refusal:
            self.desk.warn(say("notice.draft-dropped", cause=refusal.message))
        recap = [entry for entry in self.session.history[-12:] if entry.verb != "end"][-2:]
        for index, entry in enumerate(recap):
            told = summary(self.words, self.rules, entry)
            self.desk.say(self.words("notice.then" if index else "notice.resumed", last=told), "accent")
        self.desk.warn(*giveaways(self.fight))
        if not on_disk or self.session.draft != draft:
            self.save()
        elif is_read_only(path):
            self.desk.warn(say("notice.read-only", file=path.name))
        else:
            saved.mark_played(path)

    def do(self, step: Callable[[], Reply | None]) -> None:
        """Take a step, and whatever follows from it by itself."""
        before = self.fight
        try:
            reply = step()
            if self.session.draft is None:
                self.dialogue.cancel()
            if reply:
                self._follow(reply, before)
        finally:
            self.desk.warn(*self.library.take_warnings())
            self.save()

    def _follow(self, reply: Reply, before: AnyFight) -> None:
        words = self.words
        events = (event for _, entry in reply.entries for event in entry.events)
        if reply.how != "done":
            number, entry = reply.entries[0]
            self.desk.say(words(f"reply.{reply.how}", n=number, what=summary(words, self.rules, entry)), "accent")
        elif any(isinstance(event, Remark) and event.kind == "turn" for event in events):
            autoplay.open_turns(self.session, self.dialogue.rolls_real_dice)
        if reply.entries and reply.entries[-1][1].verb == "add":
            tell_left_out(self.desk, reply.notes, self.rules.name)
        else:
            for note in reply.notes:
                self.desk.say(words.say(note), "accent")
        if warnings := giveaways(self.fight):
            known = giveaways(before)
            self.desk.warn(*(warning for warning in warnings if warning not in known))

    def begin(self, command: Command, *, brief: bool = False) -> None:
        self.do(lambda: self.dialogue.begin(command, brief=brief))

    def play(self, command: Command) -> None:
        self.do(lambda: play(self.session, command))

    def play_turn(self) -> None:
        self.do(lambda: autoplay.play_turn(self.session))

    def next_dice_mode(self) -> None:
        modes = list(DiceMode)
        self.session.dice = modes[(modes.index(self.session.dice) + 1) % len(modes)]
        self.desk.say(self.words(f"notice.dice-{self.session.dice}"), "accent")
        self.do(self.dialogue.resume)

    def toggle_totals(self) -> None:
        self.session.totals = not self.session.totals
        self.desk.say(self.words("notice.totals" if self.session.totals else "notice.bare-dice"), "accent")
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
        self.autosave = Autosave(store, self.session, lambda: self.desk.wake())
        saved.remember(path)

    def close(self) -> None:
        if not self.flush():
            self.desk.parting.append(say("notice.not-saved", cause=self.autosave.failure or ""))
            if copy := self.autosave.rescued:
                self.desk.parting.append(say("backup.rescued", file=str(copy)))
        self.autosave.close()
