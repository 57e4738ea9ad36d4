"""Carrying out one command on a session. A refused command changes nothing."""

from collections.abc import Callable, Iterable, Sequence

from msgspec.structs import replace

from tracker.commands import grammar, house_commands, new_sheet, next_fight, sheet_commands
from tracker.commands.driver import Asks, Driver, never
from tracker.commands.edits import Edited
from tracker.commands.sheet_library import needed
from tracker.engine import turns
from tracker.engine.actions import Command
from tracker.engine.events import Entry, remark
from tracker.engine.questions import Option, Text
from tracker.history import changes
from tracker.history.amend import amend
from tracker.history.recording import new_entry, play_rule
from tracker.history.reverse import reverse
from tracker.history.session import Reply, Session

SessionCommand = Callable[[Session, Command, Driver], Reply]


def commit_edit(session: Session, command: Command, edited: Edited) -> Reply:
    entry = new_entry(session.rules, session.fight, command, edited.after, edited.events, edited.targets)
    return replace(session.commit(entry, edited.after), notes=edited.notes)


def _set(session: Session, command: Command, driver: Driver) -> Reply:
    return commit_edit(
        session, command, sheet_commands.set_fields(session.rules, session.fight, command, driver, session.library)
    )


def _add(session: Session, command: Command, driver: Driver) -> Reply:
    edited = sheet_commands.add(session.rules, session.fight, command, driver, session.library)
    return commit_edit(session, command, edited)


def _keep(session: Session, command: Command, driver: Driver) -> Reply:
    kept = sheet_commands.keep(session.rules, session.fight, command, driver, session.library)
    session.draft = None
    return Reply(notes=[kept])


def _rule(session: Session, command: Command, driver: Driver) -> Reply:
    return commit_edit(session, command, sheet_commands.rule(session.fight, command))


def _define(session: Session, command: Command, driver: Driver) -> Reply:
    edited = house_commands.define(session.rules, session.fight, command, driver, session.library)
    return commit_edit(session, command, edited)


def _remind(session: Session, command: Command, driver: Driver) -> Reply:
    return commit_edit(session, command, house_commands.remind(session.rules, session.fight, command, driver))


def _forget(session: Session, command: Command, driver: Driver) -> Reply:
    return commit_edit(session, command, house_commands.forget(session.rules, session.fight, driver))


def _next(session: Session, command: Command, driver: Driver) -> Reply:
    rules, fight, library = session.rules, session.fight, needed(session.library)
    file = driver.ask(Text(key="file", suggestions=[Option(name, name) for name in library.prepared()]))
    prepared = library.load_for(rules, fight, file)
    edited = next_fight.next_fight(rules, fight, prepared)
    # A newcomer can have the id of someone who goes, as with two fights' Thug A. The log tells them apart.
    cleared = next_fight.cleared(rules, fight)
    gone = fight.names([id for id in fight.combatants if id not in cleared.combatants])
    events = [*edited.events, *([remark("cleared", names=gone)] if gone else [])]
    events += changes.as_remarks(rules, cleared, edited.after)
    entry = Entry(command.verb, targets=tuple(edited.targets), answers=command.answers, events=tuple(events))
    reply = session.commit(entry, edited.after, (prepared.title, prepared.notes), by_way_of=cleared)
    return replace(reply, notes=edited.notes)


def _update(session: Session, command: Command, driver: Driver) -> Reply:
    return commit_edit(session, command, new_sheet.update(session.rules, session.fight, driver, session.library))


SESSION_COMMANDS: dict[str, SessionCommand] = {
    "undo": lambda session, *_: session.undo(),
    "redo": lambda session, *_: session.redo(),
    "amend": amend,
    "reverse": reverse,
    "set": _set,
    "add": _add,
    "keep": _keep,
    "rule": _rule,
    "effect": _define,
    "ability": _define,
    "remind": _remind,
    "forget": _forget,
    "next": _next,
    "update": _update,
}
"""The commands that no rule resolves, because they work on the history, the library or a sheet's own keys."""


def play(session: Session, command: Command, asks: Asks = never) -> Reply:
    """Raises `Refusal`, and `Open` where `asks` says to stop."""
    rules, fight = session.rules, session.fight
    command = grammar.checked(rules, fight, command)
    action = rules.actions[command.verb]
    driver = Driver(rules.glossary, session.stream, command.answers, asks)
    if action.resolve is not None:
        return session.commit(*play_rule(rules, fight, command, driver))
    turns.actor_of(fight, action, command)  # This refuses a command that is given in a combatant's name.
    turns.check_phase(fight, action)
    return SESSION_COMMANDS[action.verb](session, command, driver)


def play_joined(session: Session, command: Command, asks: Asks = never) -> Reply:
    """Play a command that is to be undone together with the one before it."""
    reply = play(session, command, asks)
    ((number, entry),) = reply.entries
    session.history[-1] = entry = replace(entry, joined=True)
    return replace(reply, entries=[(number, entry)])


def as_one_step(session: Session, steps: Callable[[Session], Iterable[Reply]]) -> Reply:
    """Run `steps` on a copy of the session, and keep the result as one step to undo. A refusal keeps nothing."""
    copy, known = session.copy(), len(session.history)
    notes = [note for reply in steps(copy) for note in reply.notes]
    for index in range(known + 1, len(copy.history)):
        copy.history[index] = replace(copy.history[index], joined=True)
    session.history, session.undone, session.fight, session.draft = copy.history, copy.undone, copy.fight, None
    session.title, session.notes = copy.title, copy.notes
    return Reply(list(enumerate(copy.history[known:], known + 1)), notes=notes)


def play_together(session: Session, commands: Sequence[Command]) -> Reply:
    """Several commands as one step to undo. If any is refused, none is carried out."""
    return as_one_step(session, lambda copy: [play(copy, command) for command in commands])


def play_line(session: Session, line: str) -> Reply | None:
    """Carry out a line of a script. None for one that is blank or a comment."""
    command = grammar.parse(session.rules, line, session.fight)
    return None if command is None else play(session, command)
