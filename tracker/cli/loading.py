"""What the calls that work on one file begin with."""

from argparse import Namespace
from pathlib import Path

from tracker.cli.console import Console
from tracker.engine.session import Session
from tracker.files import playing
from tracker.files.encounters import Encounter


def as_session(found: Session | Encounter, arguments: Namespace, console: Console) -> Session:
    console.words = console.words.of(found.rules.name)
    if isinstance(found, Encounter):
        console.warn(*found.warnings)
    return playing.as_session(found, arguments.seed, arguments.dice)


def session_of(path: Path, arguments: Namespace, console: Console) -> Session:
    return as_session(playing.opened(path), arguments, console)
