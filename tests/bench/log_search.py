"""Searching the log in the real program."""

import time

from tests.bench.measuring import SIZE, settle, wait_for_bytes
from tests.support import PROGRAM
from tests.terminal.terminal import Terminal


def search_seconds(session, *, at_rest=True):
    """From typing a word that no entry has, which is the longest search, until the screen says so.

    The app reads the history ahead while it has nothing else to do. Without `at_rest` the search starts at the first
    frame, and so has all of that still to wait for.
    """
    with Terminal([*PROGRAM, "--lang", "en", session], SIZE) as terminal:
        wait_for_bytes(terminal, "End turn")
        if at_rest:
            settle(terminal)
        terminal.output = b""
        typed = time.perf_counter()
        terminal.send("/zebra")
        wait_for_bytes(terminal, "No entry matches")
        return time.perf_counter() - typed
