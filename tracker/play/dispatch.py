"""Carrying out one command on a session. A refused command changes nothing."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from tracker.commands import grammar, sheet_commands
from tracker.commands.driver import Asks, Driver, never
from tracker.engine import turns
from tracker.engine.actions import Command, Cost
from tracker.engine.state import Phase
from tracker.history.amend import amend
from tracker.history.reverse import reverse
from tracker.history.session import Reply, Session

SessionCommand = Callable[[Session, Command, Driver], Reply]

SESSION_COMMANDS: dict[str, SessionCommand] = {
    "undo": lambda session, *_: session.undo(),
    "redo": lambda session, *_: session.redo(),
    "amend": amend,
    "reverse": reverse,
    "set": sheet_commands.set_fields,
    "add": sheet_commands.add,
    "keep": sheet_commands.keep,
    "rule": sheet_commands.rule,
}
"""The commands that work on the history, the library or a sheet's own keys, and so are no rule's to resolve."""


def play(session: Session, command: Command, asks: Asks = never, *, joined: bool = False) -> Reply:
    """Raises `Refusal`, and `Open` where `asks` says to stop."""
    rules, fight = session.rules, session.fight
    command = grammar.checked(rules, fight, command)
    action = rules.actions[command.verb]
    driver = Driver(rules.glossary, session.stream, command.answers, asks)
    if action.resolve is None:
        return SESSION_COMMANDS[action.verb](session, command, driver)
    after = driver.run(turns.perform(rules, fight, action, command.forced))
    command = replace(command, answers=command.answers | driver.rolled)
    entry = session.entry(command, after, driver.events, driver.targets)
    actor = fight.active if action.cost is not Cost.GM and fight.phase is Phase.FIGHT else None
    return session.commit(replace(entry, actor=actor, joined=joined), after)


def play_together(session: Session, commands: Sequence[Command]) -> Reply:
    """Several commands as one step to undo. If any is refused, none is carried out."""
    trial = session.copy()
    notes = [note for command in commands for note in play(trial, command).notes]
    first, *rest = trial.history[len(session.history) :]
    entries = list(enumerate([first, *(replace(entry, joined=True) for entry in rest)], len(session.history) + 1))
    session.history += [entry for _, entry in entries]
    session.fight, session.undone, session.draft = trial.fight, [], None
    return Reply(entries, notes=notes)


def play_line(session: Session, line: str) -> Reply | None:
    """Carry out a line of a script. None for one that is blank or a comment."""
    command = grammar.parse(session.rules, line, session.fight)
    return None if command is None else play(session, command)
