"""The Windows console, which has calls of its own where other systems have signals and terminals."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

if sys.platform == "win32":
    import ctypes
    import msvcrt
    from ctypes import wintypes

    _kernel32 = ctypes.WinDLL("kernel32")

    def is_console(descriptor: int) -> bool:
        handle = wintypes.HANDLE(msvcrt.get_osfhandle(descriptor))
        return bool(_kernel32.GetConsoleMode(handle, ctypes.byref(wintypes.DWORD())))


@contextmanager
def when_console_closes(save: Callable[[], object]) -> Iterator[None]:
    """Call `save` on closing the window, logging off or Ctrl+Break. On other systems this does nothing.

    Windows calls it on a thread of its own, and may end the process as soon as it returns.
    """
    if sys.platform == "win32":

        @ctypes.WINFUNCTYPE(wintypes.BOOL, wintypes.DWORD)
        def handler(event: int) -> bool:
            save()
            return True

        _kernel32.SetConsoleCtrlHandler(handler, True)
        try:
            yield
        finally:
            _kernel32.SetConsoleCtrlHandler(handler, False)
    else:
        yield
