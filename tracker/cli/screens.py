"""The calls that take over the terminal: the app, and the players' view."""

import gc
import sys
from argparse import Namespace
from typing import TYPE_CHECKING

from tracker.cli.console import Console
from tracker.cli.loading import session_of
from tracker.engine.message import Refusal, say
from tracker.files.playing import opened

if TYPE_CHECKING:
    from tracker.ui.desk import Desk


def _run(desk: "Desk", console: Console) -> int:
    from tracker.ui.app import TrackerApp

    app = TrackerApp(desk)
    gc.freeze()  # A long history is never garbage, and walking it would now and then hold up a key.
    try:
        app.run()
    finally:
        desk.close_all()
        console.words = desk.words
        console.warn(*desk.parting)
    return 1 if app.faulted else 0


def _has_terminal() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty()


def _need_terminal() -> None:
    if not _has_terminal():
        raise Refusal(say("option.no-terminal"))


def app(arguments: Namespace, console: Console) -> int:
    if arguments.save and not arguments.file:
        arguments.parser.error(console.words("option.save-needs-file"))
    from tracker.ui.desk import Desk
    from tracker.ui.opening import Opener

    desk = Desk(arguments.lang, arguments.theme)
    opener = Opener(desk, arguments.seed, arguments.dice)
    if arguments.file and not _has_terminal():
        opened(arguments.file)  # What is wrong with the file matters more.
    _need_terminal()
    if arguments.file:
        opener.open(arguments.file, arguments.save, force=arguments.force)
    else:
        opener.home()
    return _run(desk, console)


def watch(arguments: Namespace, console: Console) -> int:
    from tracker.files import saved

    if arguments.once:
        from tracker.engine.public import public
        from tracker.text.players import LOG_ENTRIES, view_lines

        session = session_of(arguments.session or saved.last_played(), arguments, console)
        console.lines(view_lines(console.words, session.rules, public(session, LOG_ENTRIES)))
        return 0
    from tracker.ui.desk import Desk
    from tracker.ui.pages.watch import WatchPage

    if arguments.session:
        saved.load(arguments.session)
    _need_terminal()
    desk = Desk(arguments.lang, arguments.theme, only_reads=True)
    desk.open(WatchPage(desk, arguments.session))
    return _run(desk, console)
