"""What the calls that work on one file begin with."""

from argparse import Namespace
from pathlib import Path

from tracker.cli.console import Console
from tracker.engine.message import say
from tracker.engine.session import DiceMode, Session
from tracker.files.encounters import Encounter
from tracker.files.errors import BadFile
from tracker.files.opening import open_file
from tracker.files.sessions import NewerFormat


def opened(path: Path) -> Session | Encounter:
    """The file. If it is a damaged session with a good backup, the refusal says so."""
    try:
        return open_file(path)
    except BadFile as bad:
        from tracker.files.saved import backup_offer

        if not isinstance(bad, NewerFormat) and (offer := backup_offer(path)):
            bad.problems += [offer, say("backup.how", file=str(path))]
        raise


def as_session(found: Session | Encounter, arguments: Namespace, console: Console) -> Session:
    console.words = console.words.of(found.rules.name)
    if isinstance(found, Encounter):
        console.warn(*found.warnings)
        found = found.session()
    if arguments.seed is not None:
        found.seed = arguments.seed
    if arguments.dice:
        found.dice = DiceMode(arguments.dice)
    return found


def session_of(path: Path, arguments: Namespace, console: Console) -> Session:
    return as_session(opened(path), arguments, console)
