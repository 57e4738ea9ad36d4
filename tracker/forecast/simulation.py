"""Simulating many fights, on several cores when that is faster."""

import os
import signal
import sys
import threading
import time
from collections.abc import Generator
from contextlib import redirect_stderr
from math import sqrt
from pathlib import Path

from tracker import rules as rulesets
from tracker.engine.message import Refusal
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.state import AnyFight
from tracker.forecast.fights import Tally, is_over, play_out

_BATCH_SECONDS = 0.1
"""How long a batch should take: the time between two reports of progress, and the longest that cancelling waits."""
_WORTH_PROCESSES = 1.0
"""Worker processes are started only if more than this many seconds of work are left."""
_MOST_WORKERS = 61
"""Windows allows a pool no more."""


def cores_available() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def need_two_sides(fight: AnyFight) -> None:
    if is_over(fight):
        raise Refusal("one-side")


def simulate(
    rules: AnyRuleset, fight: AnyFight, fights: int, seed: int, cores: int | None = None, *, singly: bool = False
) -> Generator[Tally, None, None]:
    """The tally so far, after each batch. Closing the generator cancels what is left.

    With `singly` and one core, a batch is one fight, so that the caller can give way to something else at once.
    """
    need_two_sides(fight)
    tally, started = Tally(), time.perf_counter()
    size = 1
    while tally.fights < fights:
        tally.add(play_out(rules, fight, seed, range(tally.fights, min(fights, tally.fights + size))))
        yield tally
        elapsed = time.perf_counter() - started
        each = max(elapsed, 1e-6) / tally.fights
        batch = max(1, int(_BATCH_SECONDS / each))
        size = 1 if singly else min(2 * size, batch)
        worth_it = elapsed > _BATCH_SECONDS / 4 and each * (fights - tally.fights) > _WORTH_PROCESSES
        if tally.fights < fights and (cores or (cores_available() if worth_it else 1)) > 1:
            batches = [range(n, min(fights, n + batch)) for n in range(tally.fights, fights, batch)]
            for played in _play_in_workers(rules, fight, seed, batches, cores or cores_available()):
                tally.add(played)
                yield tally


def _play_in_workers(
    rules: AnyRuleset, fight: AnyFight, seed: int, batches: list[range], cores: int
) -> Generator[Tally, None, None]:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    forks = _may_fork()
    context = get_context("fork" if forks else "spawn")
    try:
        # The first pool starts a process that inherits standard error, which the app has replaced with no real file.
        with redirect_stderr(sys.__stderr__):
            pool = ProcessPoolExecutor(min(cores, len(batches), _MOST_WORKERS), context, initializer=_set_up_worker)
    except (OSError, NotImplementedError):  # A system without semaphores.
        yield from (play_out(rules, fight, seed, batch) for batch in batches)
        return
    try:
        sent = [(pool.submit(_play_batch, rules.name, fight, seed, batch), batch) for batch in batches]
        # A worker that is not forked takes a second to start. Meanwhile the estimate is refined here.
        while not forks and not sent[0][0].done() and len(sent) > 1 and sent[-1][0].cancel():
            yield play_out(rules, fight, seed, sent.pop()[1])
        for future, _ in sent:
            yield future.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _may_fork() -> bool:
    """Forking saves each worker its start-up, but is safe only on Linux and with no other thread: not in the app."""
    return sys.platform == "linux" and len(list(Path("/proc/self/task").glob("*"))) == 1


def _set_up_worker() -> None:
    """Make a worker ignore Ctrl+C, which its parent handles, and exit when its parent does."""
    from multiprocessing import parent_process

    def leave_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave_with_parent, daemon=True).start()


def _play_batch(ruleset: str, fight: AnyFight, seed: int, numbers: range) -> Tally:
    return play_out(rulesets.ruleset(ruleset), fight, seed, numbers)


def margin(count: int, fights: int) -> float:
    """How far the 95% Wilson interval reaches from `count / fights`. It is not 0 even when nobody ever wins."""
    z, share = 1.96, count / fights
    centre = (share + z * z / (2 * fights)) / (1 + z * z / fights)
    half = z * sqrt(share * (1 - share) / fights + z * z / (4 * fights * fights)) / (1 + z * z / fights)
    return abs(centre - share) + half
