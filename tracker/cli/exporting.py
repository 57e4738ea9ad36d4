"""`tracker export`."""

from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from tracker.cli.console import Console
from tracker.engine.message import because
from tracker.export.replay import FORMATS, replay_text
from tracker.history.session import Session
from tracker.play.opening import opened
from tracker.play.players.started import last_started
from tracker.storage.disk.writing import write_new
from tracker.storage.errors import bad_file
from tracker.storage.sessions import saved


def export(arguments: Namespace, console: Console) -> int:
    path = arguments.session or (last_started() if arguments.players else saved.last_played())
    session, out = opened(path), arguments.output
    if not isinstance(session, Session):
        raise bad_file(path, because("export-of-encounter"))
    text = replay_text(session, console.words, arguments.format or _format_of(out), arguments.players)
    if out is None:
        console.document(text)
        return 0
    with suppress(OSError):
        if out.resolve().samefile(path):
            raise bad_file(out, because("export-over-session"))
    write_new(out, text, force=arguments.force)
    return 0


def _format_of(out: Path | None) -> str:
    ending = out.suffix.lower().removeprefix(".") if out else ""
    return ending if ending in FORMATS else "html" if ending == "htm" else "md"
