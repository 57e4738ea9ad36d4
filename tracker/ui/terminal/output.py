"""Being able to end when the terminal's window has been closed."""

import sys
from typing import TYPE_CHECKING

from textual.drivers._writer_thread import WriterThread

if TYPE_CHECKING:
    from textual.drivers.linux_driver import LinuxDriver

_run = WriterThread.run


def _run_until_closed(self: WriterThread) -> None:
    try:
        _run(self)
    except OSError:
        with self._queue.not_full:
            self._queue.maxsize = sys.maxsize
            self._queue.not_full.notify_all()


def _resume_if_suspended(self: "LinuxDriver", *_: object) -> None:
    if self._must_signal_resume:
        self.resume_application_mode()


def outlive_the_terminal() -> None:
    """A closed window ends Textual's writer thread. The app would hang on its full queue, with files locked.

    It also brings a SIGCONT, on which Textual would start a second input thread that nothing ever stops.
    """
    WriterThread.run = _run_until_closed  # type: ignore[method-assign]
    if sys.platform != "win32":
        from textual.drivers.linux_driver import LinuxDriver

        LinuxDriver._sigcont_application = _resume_if_suspended  # type: ignore[method-assign]
