"""Being able to end when the terminal's window has been closed."""

import sys

from textual.drivers._writer_thread import WriterThread

_run = WriterThread.run


def _run_until_closed(self: WriterThread) -> None:
    try:
        _run(self)
    except OSError:
        with self._queue.not_full:
            self._queue.maxsize = sys.maxsize
            self._queue.not_full.notify_all()


def outlive_the_terminal() -> None:
    """A closed window ends Textual's writer thread. The app would hang on its full queue, with files locked."""
    WriterThread.run = _run_until_closed  # type: ignore[method-assign]
