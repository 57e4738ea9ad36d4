"""Long work on another thread, which stands still from each key until the screen has been painted."""

import threading
from collections.abc import Iterator

from tracker.ui.state import AppState


class Background:
    """It takes the steps one by one, and a step that gives True has news to show. Its screen calls `go` from `work`."""

    def __init__(self, state: AppState, steps: Iterator[bool]) -> None:
        self.state, self._cancelled, self._news = state, False, False
        self._allowed = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(steps,), name="background", daemon=True)
        self._thread.start()

    def _run(self, steps: Iterator[bool]) -> None:
        try:
            while self._allowed.wait() and not self._cancelled and (news := next(steps, None)) is not None:
                if news:
                    self._news = True
                    self.state.wake()
        except Exception as fault:
            self.state.report_fault(fault)
            self.state.wake()

    def take_news(self) -> bool:
        if news := self._news:
            self._news = False
        return news

    def go(self) -> None:
        self._allowed.set()

    def hold(self) -> None:
        if not self._cancelled:
            self._allowed.clear()

    def cancel(self) -> None:
        self._cancelled = True
        self.go()

    def finish(self) -> None:
        """Wait for all of it."""
        self.go()
        self._thread.join()
