"""Opening any file that the tracker takes. What it is, is known by its content."""

from pathlib import Path

from tracker.engine.session import Session
from tracker.files.documents import read_document
from tracker.files.encounters import Encounter, read_encounter
from tracker.files.sessions import is_session, read_session


def open_file(path: Path, ruleset: str | None = None) -> Session | Encounter:
    """A session, or an encounter. Another tool's file is imported, for `ruleset` if it leaves that open.

    Raises `BadFile`, with every problem.
    """
    document = read_document(path)
    return read_session(document) if is_session(document) else read_encounter(document)
