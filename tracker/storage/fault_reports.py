"""Writing an unexpected exception to a report file, so that the GM never sees a traceback."""

import platform
import time
import traceback

from tracker import __version__
from tracker.engine.message import Message, say
from tracker.storage import home
from tracker.storage.disk.paths import free_name
from tracker.storage.disk.writing import write_atomically
from tracker.storage.errors import BadFile


def report(fault: BaseException) -> Message:
    """Write the report, and say where it is."""
    heading = f"tracker {__version__}, Python {platform.python_version()}, {platform.platform()}\n\n"
    path = free_name(home.data_folder() / "reports", time.strftime("%Y-%m-%d %H%M%S"), ".txt")
    try:
        write_atomically(path, (heading + "".join(traceback.format_exception(fault))).encode(errors="replace"))
    except BadFile:
        return say("fault.unreported", fault=repr(fault))
    return say("fault.reported", file=str(path))
