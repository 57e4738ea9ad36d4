"""Commands that the tracker gives by itself. Each is logged like any other, and undone with the key that caused it."""

from collections.abc import Callable

from tracker.commands.driver import Open
from tracker.engine import turns
from tracker.engine.actions import Command
from tracker.engine.events import Entry
from tracker.engine.message import Refusal
from tracker.engine.questions import Question
from tracker.engine.state import Phase
from tracker.engine.trials import Roll
from tracker.history.session import Reply, Session
from tracker.play.dialogue import Dialogue, preview
from tracker.play.dispatch import play_joined


def check_turn_can_be_played(session: Session) -> None:
    if session.fight.phase is not Phase.FIGHT or session.fight.active is None:
        raise Refusal("nobody-active")
    if session.fight.decided:
        raise Refusal("nobody-to-fight", remedy="finish")


def play_turn(dialogue: Dialogue, played: int = 0) -> Reply:
    """Spend what is left of the turn by the policy, and end it. `played` is how many of its commands are done.

    It stops at a roll or a choice that is the table's, and leaves that question open.
    """
    from tracker.forecast.policy import END, next_command  # Imported late, since most start-ups never need it.

    session, entries = dialogue.session, list[tuple[int, Entry]]()
    while True:
        played += 1
        going_on = played <= turns.most_commands(session.rules)
        command = (
            _without_choices_of_the_table(dialogue, next_command(session.rules, session.fight)) if going_on else END
        )
        try:
            reply = dialogue.begin(command, brief=True, autoplayed=played)
        except Refusal:
            if command == END:
                raise
            reply = dialogue.begin(command := END, brief=True, autoplayed=played)
        entries += reply.entries if reply else ()
        if reply is None or command == END:
            return Reply(entries)


def _without_choices_of_the_table(dialogue: Dialogue, command: Command) -> Command:
    """The policy may also choose for the defender. Someone with real dice chooses for themselves."""
    theirs = [q.key for q in preview(dialogue.session, command).declared if q.who and dialogue.rolls_real_dice(q.who)]
    return Command(command.verb, {key: text for key, text in command.answers.items() if key not in theirs})


def open_turns(session: Session, rolls_real_dice: Callable[[str | None], bool]) -> Reply:
    """Make the compulsory roll at the start of a turn, unless the table rolls it, and end the turn if it is lost."""
    rules, entries = session.rules, list[tuple[int, Entry]]()
    last_round = session.fight.round + 1  # Without a limit this could go on for ever, if everyone kept failing.

    def asks(asked: Question | Roll) -> bool:
        return isinstance(asked, Roll) and rolls_real_dice(asked.who)

    while (fight := session.fight).active and fight.round <= last_round and not rolls_real_dice(fight.active):
        if (verb := rules.compulsory(fight)) is None:
            break
        entries += play_joined(session, Command(verb)).entries
        if not (session.fight.main or session.fight.sub):
            try:
                entries += play_joined(session, Command("end"), asks).entries
            except Open:  # The next turn starts with a roll of the table's, so the GM ends this one.
                break
    return Reply(entries)
