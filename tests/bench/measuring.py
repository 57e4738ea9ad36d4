"""Timing a real program in a pseudo-terminal."""

import random
import statistics
import subprocess
import time
from pathlib import Path

from tests.terminal.terminal import Terminal

SIZE = 120, 40
QUIET = 0.15
"""Seconds without output after which a key's painting, odds and saving are taken to be over."""
IDLE = 5
FRAME_RATE = 250
"""The app's own, which the baseline is given too."""


def wait_for_bytes(terminal, text):
    while text.encode() not in terminal.output:
        assert terminal.read(60), terminal.text
    return time.perf_counter() - terminal.started


def settle(terminal):
    """Odds may be worked out for a while with nothing to paint, so the process must be at rest too."""
    while True:
        before = processor_seconds(terminal)
        if not terminal.read(QUIET) and processor_seconds(terminal) - before < QUIET / 50:
            return


def first_frame(command, sign):
    with Terminal(command, SIZE) as terminal:
        return wait_for_bytes(terminal, sign)


def peak_memory(terminal):
    status = Path(f"/proc/{terminal.process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def processor_seconds(terminal):
    threads = Path(f"/proc/{terminal.process.pid}/task").iterdir()
    return sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads) / 1e9


def idle_load(terminal):
    settle(terminal)
    before = processor_seconds(terminal)
    time.sleep(IDLE)
    return (processor_seconds(terminal) - before) / IDLE


def key_to_paint(terminal, key):
    """From the key to the last byte of the first frame after it."""
    time.sleep(random.random() / FRAME_RATE)  # Textual paints on a beat, which keys must not fall in step with.
    terminal.output = b""
    pressed = time.perf_counter()
    terminal.send(key)
    assert terminal.read(60)
    painted = time.perf_counter()
    while terminal.read(0.002):
        painted = time.perf_counter()
    settle(terminal)
    return painted - pressed


def p95(times):
    return statistics.quantiles(times, n=20)[-1]


def timed(command):
    started = time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started
