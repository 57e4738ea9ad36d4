"""Commands that the tracker gives by itself. Each is logged like any other, and undone with the key that caused it."""

from collections.abc import Callable

from tracker.engine.actions import Command
from tracker.engine.events import Entry
from tracker.engine.message import Refusal
from tracker.engine.state import Phase
from tracker.history.session import Reply, Session
from tracker.play.dispatch import play

MOST_IN_A_TURN = 8
"""No turn needs more commands than this, whatever a policy says."""


def play_turn(session: Session) -> Reply:
    """Spend what is left of the turn by the ruleset's policy, with the tracker's dice, and end it."""
    rules = session.rules
    if session.fight.phase is not Phase.FIGHT or session.fight.active is None:
        raise Refusal("nobody-active")
    if session.fight.decided:
        raise Refusal("nobody-to-fight", remedy="finish")
    entries: list[tuple[int, Entry]] = []
    for _ in range(MOST_IN_A_TURN):
        if (command := rules.policy(session.fight)).verb == "end":
            break
        try:
            entries += play(session, command, joined=bool(entries)).entries
        except Refusal:
            break
    return Reply([*entries, *play(session, Command("end"), joined=bool(entries)).entries])


def open_turns(session: Session, rolls_real_dice: Callable[[str | None], bool]) -> Reply:
    """Make the roll that a new turn opens with, where the dice are the tracker's, and pass a lost turn on."""
    rules, entries = session.rules, list[tuple[int, Entry]]()
    last_round = session.fight.round + 1  # If everyone keeps failing, the GM still gets to look up.
    while (fight := session.fight).active and fight.round <= last_round and not rolls_real_dice(fight.active):
        if (verb := rules.compulsory(fight)) is None:
            break
        entries += play(session, Command(verb), joined=True).entries
        if not (session.fight.main or session.fight.sub):
            entries += play(session, Command("end"), joined=True).entries
    return Reply(entries)
