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


def _collect_garbage_often() -> None:
    """Each layout leaves cycles behind. Collecting them in small amounts keeps both the memory and the pauses small."""
    gc.freeze()  # Keep the collector from scanning the program and the history, which would delay a key now and then.
    gc.set_threshold(5_000)
    gc.enable()


def run_on_terminal(state: "AppState", console: Console) -> int:
    from tracker.ui.app import TrackerApp
    from tracker.ui.terminal.windows import when_console_closes

    app = TrackerApp(state)
    app.after_first_frame = _collect_garbage_often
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
    gc.disable()  # Loading the app makes no garbage to speak of. It is enabled again after the first frame.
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
