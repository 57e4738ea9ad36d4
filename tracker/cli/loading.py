"""Opening a file as a session, for the subcommands that work on one."""

from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from tracker.cli.console import Console
from tracker.history.session import Session
from tracker.play import opening
from tracker.play.campaigns.checking import problems_at

if TYPE_CHECKING:
    from tracker.storage.encounters import Encounter


def as_session(found: "Session | Encounter", arguments: Namespace, console: Console) -> Session:
    console.words = console.words.of(found.rules.name)
    if not isinstance(found, Session):
        console.warn(*found.warnings)
    return opening.as_session(found, arguments.seed, arguments.dice)


def session_of(path: Path, arguments: Namespace, console: Console) -> Session:
    console.warn(*problems_at(path))
    return as_session(opening.opened(path), arguments, console)
