"""`tracker` and `tracker FILE`, which start the app. `tracker watch` uses the terminal in the same way."""

import gc
import sys
from argparse import Namespace
from typing import TYPE_CHECKING

from tracker.cli.console import Console
from tracker.engine.message import Refusal, say
from tracker.play.opening import opened

if TYPE_CHECKING:
    from tracker.ui.state import AppState


def run_on_terminal(state: "AppState", console: Console) -> int:
    from tracker.ui.app import TrackerApp
    from tracker.ui.terminal.windows import when_console_closes

    app = TrackerApp(state)
    gc.freeze()  # Keep the garbage collector from scanning a long history, which would delay a key now and then.
    gc.set_threshold(50_000)  # One frame makes thousands of objects, nearly all of which free themselves.
    gc.enable()
    try:
        with when_console_closes(app.save_and_exit):
            app.run()
    finally:
        state.close_all()
        console.words = state.words
        console.warn(*state.exit_messages)
    return 1 if app.faulted else 0


def _has_terminal() -> bool:
    if not (sys.stdin and sys.stdin.isatty()):
        return False
    if sys.platform == "win32":  # On Windows `isatty` is true for NUL too.
        from tracker.ui.terminal.windows import is_console

        return is_console(sys.stdin.fileno())
    return True


def need_terminal() -> None:
    if not _has_terminal():
        raise Refusal(say("option.no-terminal"))


def app(arguments: Namespace, console: Console) -> int:
    if arguments.save and not arguments.file:
        arguments.parser.error(console.words("option.save-needs-file"))
    gc.disable()  # Loading the app makes no garbage to speak of. `run_on_terminal` turns this on again.
    from tracker.ui.screens.opening import Opener
    from tracker.ui.state import AppState

    state = AppState(arguments.lang, arguments.theme)
    opener = Opener(state, arguments.seed, arguments.dice)
    if arguments.file and not _has_terminal():
        opened(arguments.file)  # Report a bad file first, since that helps more than the lack of a terminal.
    need_terminal()
    if arguments.file:
        opener.open(arguments.file, arguments.save, force=arguments.force)
    else:
        opener.home()
    return run_on_terminal(state, console)
