"""Commands that the tracker gives by itself. Each is logged like any other, and undone with the key that caused it."""

from collections.abc import Callable

from tracker.engine import turns
from tracker.engine.actions import Command
from tracker.engine.events import Entry
from tracker.engine.message import Refusal
from tracker.engine.state import Phase
from tracker.history.session import Reply, Session
from tracker.play.dispatch import play, play_joined


def play_turn(session: Session) -> Reply:
    """Spend what is left of the turn by the ruleset's policy, with the tracker's dice, and end it."""
    rules = session.rules
    if session.fight.phase is not Phase.FIGHT or session.fight.active is None:
        raise Refusal("nobody-active")
    if session.fight.decided:
        raise Refusal("nobody-to-fight", remedy="finish")
    entries: list[tuple[int, Entry]] = []
    for _ in range(turns.most_commands(rules)):
        if (command := rules.policy(session.fight)).verb == "end":
            break
        try:
            entries += (play_joined if entries else play)(session, command).entries
        except Refusal:
            break
    return Reply([*entries, *(play_joined if entries else play)(session, Command("end")).entries])


def open_turns(session: Session, rolls_real_dice: Callable[[str | None], bool]) -> Reply:
    """Make the compulsory roll at the start of a turn, unless the table rolls it, and end the turn if it is lost."""
    rules, entries = session.rules, list[tuple[int, Entry]]()
    last_round = session.fight.round + 1  # Without a limit this could go on for ever, if everyone kept failing.
    while (fight := session.fight).active and fight.round <= last_round and not rolls_real_dice(fight.active):
        if (verb := rules.compulsory(fight)) is None:
            break
        entries += play_joined(session, Command(verb)).entries
        if not (session.fight.main or session.fight.sub):
            entries += play_joined(session, Command("end")).entries
    return Reply(entries)
