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


def _collect_garbage() -> None:
    """Each layout leaves cycles behind. They are collected after the frame, so that no key has to wait for that."""
    young, _, collections = gc.get_count()
    if not gc.isenabled():  # This was the first frame.
        gc.freeze()  # The program and the history need never be scanned.
        gc.enable()
    elif young > 2_000:
        gc.collect(2 if collections >= 10 else 1)


def run_on_terminal(state: "AppState", console: Console) -> int:
    from tracker.ui.app import TrackerApp
    from tracker.ui.terminal.windows import when_console_closes

    app = TrackerApp(state)
    app.after_frame = _collect_garbage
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
