"""The odds that the screen wants, worked out a moment at a time after it is painted, so that no key waits for them."""

import time
from collections.abc import Iterator

from msgspec.structs import replace

from tracker.engine.actions import Command
from tracker.engine.message import Refusal
from tracker.engine.state import AnyFight
from tracker.forecast.odds import Odds, odds_in_steps
from tracker.history.session import Session

_MOMENT = 0.004

_Key = tuple[str, bool, tuple[tuple[str, str], ...], tuple[str, ...]]


def _key(command: Command, among: tuple[str, ...]) -> _Key:
    return command.verb, command.forced, tuple(command.answers.items()), among


def _with_only(fight: AnyFight, among: tuple[str, ...]) -> AnyFight:
    """Everyone else but the actor is off the map, and so out of any area."""
    others = (c for c in fight.combatants.values() if c.at and c.id not in (*among, fight.active))
    return fight.put(*(replace(c, at=None) for c in others)) if among else fight


class OddsBoard:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._fight: AnyFight | None = None
        self._known: dict[_Key, Odds | None] = {}
        self._begun: dict[_Key, Iterator[Odds | None]] = {}
        self._wanted: dict[_Key, Command] = {}

    def new_frame(self) -> None:
        """What the last frame wanted and this one does not ask for is no longer wanted."""
        self._wanted = {}
        if self._fight is not self._session.fight:
            self._fight, self._known, self._begun = self._session.fight, {}, {}

    def get(self, command: Command, *, first: bool = False, among: tuple[str, ...] = ()) -> Odds | None:
        """None until they are known, and for a command that has none.

        With `among`, an area catches only those. Each one's own odds are the same, and are far quicker to work out.
        """
        key = _key(command, among)
        if key not in self._known:
            self._wanted = {key: command} | self._wanted if first else self._wanted | {key: command}
        return self._known.get(key)

    def awaited(self, command: Command, among: tuple[str, ...] = ()) -> bool:
        return _key(command, among) in self._wanted

    @property
    def busy(self) -> bool:
        return bool(self._wanted) and self._fight is self._session.fight

    def work(self) -> bool:
        """True if there is something new to show."""
        deadline, known = time.perf_counter() + _MOMENT, len(self._known)
        while self.busy and time.perf_counter() < deadline:
            key, command = next(iter(self._wanted.items()))
            if key not in self._begun:
                self._begun[key] = odds_in_steps(
                    self._session.rules, _with_only(self._session.fight, key[-1]), command, in_a_hurry=True
                )
            steps, odds = self._begun[key], None
            # Until it proves otherwise it counts as having no odds, so that a fault in a rule is met only once.
            del self._wanted[key]
            self._known[key] = None
            try:
                while (odds := next(steps)) is None and time.perf_counter() < deadline:
                    pass
            except Refusal:
                continue
            if odds is None:
                del self._known[key]
                self._wanted = {key: command} | self._wanted
            else:
                self._known[key] = odds
        return len(self._known) > known
