"""The benchmark: `python -m tests.bench`. It needs Linux, and prints ratios to baselines measured in the same run."""

import compileall
import os
import platform
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.bench.sessions import encounter, save_campaign, save_session
from tests.support import PROGRAM, ROOT
from tests.terminal.terminal import Terminal

SIZE = 120, 40
STARTS = 7
TURNS = 70
QUIET = 0.15
"""Seconds without output after which a key's painting, odds and saving are taken to be over."""
IDLE = 5
FRAME_RATE = 250
"""The app's own, which the baseline is given too."""
BASELINE = [sys.executable, Path(__file__).with_name("baselines.py")]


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


def medians(measures, runs):
    """Each in turn, so that a busy moment falls on all alike. The first round only warms the caches."""
    rounds = [{name: measure() for name, measure in measures.items()} for _ in range(runs + 1)][1:]
    return {name: statistics.median(each[name] for each in rounds) for name in measures}


def main(folder):
    os.environ |= {"TRACKER_HOME": str(folder / "home"), "LC_ALL": "C.UTF-8", "TEXTUAL_FPS": str(FRAME_RATE)}
    compileall.compile_dir(ROOT / "tracker", quiet=1)  # As installing does, and has done for Textual.
    sessions = {"usual": folder / "usual.toml", "large": folder / "large.toml"}
    save_session(sessions["usual"], 12, 500)
    save_session(sessions["large"], 120, 5000)
    sizes = {name: path.stat().st_size for name, path in sessions.items()}

    measures = {"empty": lambda: first_frame([*BASELINE, "empty"], "ready")}
    for name, path in sessions.items():
        measures[f"resume {name}"] = lambda path=path: first_frame([*PROGRAM, path], "End turn")
        measures[f"show {name}"] = lambda path=path: timed([*PROGRAM, "show", path])
    for evenings in (1, 100):
        path = save_campaign(folder / f"campaign-{evenings}", sessions["usual"], evenings)
        measures[f"campaign {evenings}"] = lambda path=path: first_frame([*PROGRAM, path], "End turn")
    for ruleset in ("personal", "gurps"):
        (path := folder / f"{ruleset}.toml").write_text(encounter(ruleset, 8))
        measures[f"sim {ruleset}"] = lambda path=path: timed([*PROGRAM, "sim", path, "--seed", 1])
    seconds = medians(measures, STARTS)

    terminals = {name: Terminal([*BASELINE, name], SIZE) for name in ("empty", "panels")}
    terminals |= {
        name: Terminal([*PROGRAM, shutil.copy(path, f"{path}.played")], SIZE) for name, path in sessions.items()
    }
    for name, terminal in terminals.items():
        wait_for_bytes(terminal, "End turn" if name in sessions else "ready")
        settle(terminal)
    keys = {name: [] for name in ("panels", *sessions)}
    for key in "a\r " * TURNS:
        for name, times in keys.items():
            times.append(key_to_paint(terminals[name], key))
    memory = {name: peak_memory(terminal) for name, terminal in terminals.items()}
    idle = {name: idle_load(terminals[name]) for name in ("empty", "usual")}
    for terminal in terminals.values():
        terminal.close()

    def row(label, *cells):
        print(
            f"| {label} | "
            + " | ".join(f"{ratio:.2f}× (target {target}×)" for ratio, target in cells)
            + " |" * (3 - len(cells))
        )

    start, latency = seconds["empty"], p95(keys["panels"])
    print("| | Usual | Ten times |\n|---|---|---|")
    row("Key to painted result, p95", (p95(keys["usual"]) / latency, 1.0), (p95(keys["large"]) / latency, 1.0))
    row("Resume to first frame", (seconds["resume usual"] / start, 2), (seconds["resume large"] / start, 4))
    row("Peak memory", (memory["usual"] / memory["empty"], 2), (memory["large"] / memory["empty"], 4))
    row("`tracker show`", (seconds["show usual"] / start, 0.7), (seconds["show large"] / start, 2.5))
    for ruleset in ("personal", "gurps"):
        row(f"1,000 simulated fights, `{ruleset}`", (seconds[f"sim {ruleset}"] / start, 10))
    row("A campaign of 100 evenings, against one of 1", (seconds["campaign 100"] / seconds["campaign 1"], 1.2))
    print(f"\nBaselines: start-up {start * 1000:.0f} ms, memory {memory['empty']:.0f} MB, key {latency * 1000:.1f} ms.")
    print(f"Idle: {idle['usual']:.2%} of a core, and {idle['empty']:.2%} for the empty app.")
    print(f"Bytes of session for each command: {sizes['usual'] // 500} usual, {sizes['large'] // 5000} at ten times.")
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}, {os.cpu_count()} cores.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
