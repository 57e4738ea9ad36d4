"""`tracker export`."""

from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from tracker.cli.console import Console
from tracker.engine.message import because
from tracker.export.replay import FORMATS, replay_text
from tracker.history.session import Session
from tracker.play.campaigns.checking import problems_at
from tracker.play.campaigns.evenings import last_played_evening
from tracker.play.opening import opened
from tracker.play.players.started import last_started
from tracker.storage.campaign_folder import campaign_at, evening_of, evenings, is_campaign
from tracker.storage.disk.writing import write_new
from tracker.storage.errors import bad_file, blaming
from tracker.storage.sessions import saved


def export(arguments: Namespace, console: Console) -> int:
    path = arguments.session or (last_started() if arguments.players else saved.last_played())
    path = path if arguments.session else campaign_at(path) or path
    console.warn(*problems_at(path))
    if is_campaign(path):
        path = evenings(path).played_file(arguments.evening or last_played_evening(path))
    elif arguments.evening:
        raise bad_file(path, because("evening-of-session"))
    session, out = opened(path), arguments.output
    if not isinstance(session, Session):
        raise bad_file(path, because("export-of-encounter"))
    format = arguments.format or _format_of(out)
    with blaming(path):
        text = replay_text(session, console.words, format, arguments.players, fight=arguments.fight, path=path)
    if out is None:
        console.document(text)
        return 0
    with suppress(OSError):
        if out.resolve().samefile(path) or evening_of(out):
            raise bad_file(out, because("export-over-session"))
    write_new(out, text, force=arguments.force)
    return 0


def _format_of(out: Path | None) -> str:
    ending = out.suffix.lower().removeprefix(".") if out else ""
    return ending if ending in FORMATS else "html" if ending == "htm" else "md"
