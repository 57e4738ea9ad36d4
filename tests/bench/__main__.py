"""The benchmark: `python -m tests.bench [RUNS]`. It needs Linux, and prints ratios to baselines of the same run."""

import compileall
import os
import platform
import shutil
import statistics
import sys
import tempfile
from functools import partial
from pathlib import Path

from tests.bench import sessions
from tests.bench.forecasts import burst_odds, in_a_new_process, turn_cost
from tests.bench.log_search import search_seconds
from tests.bench.measuring import (
    FRAME_RATE,
    SIZE,
    first_frame,
    idle_load,
    key_to_paint,
    p95,
    peak_memory,
    settle,
    timed,
    wait_for_bytes,
)
from tests.support import PROGRAM, ROOT
from tests.terminal.terminal import Terminal

RUNS = 3
STARTS = 5
TURNS = 70
BASELINE = [sys.executable, Path(__file__).with_name("baselines.py")]
RULESETS = "personal", "gurps"
SIZES = {"usual": (12, 500), "large": (120, 5000)}
"""Combatants, and commands of history."""
SESSIONS = [f"{ruleset} {size}" for ruleset in RULESETS for size in SIZES]
FIGHTS = {
    "personal": partial(sessions.encounter, "personal"),
    "gurps": partial(sessions.encounter, "gurps"),
    "map": sessions.gurps_on_a_map,
}
FIGHT_LABELS = {"personal": "`personal`", "gurps": "plain `gurps`", "map": "`gurps` with every setting, on a map"}


def _by_ruleset(label, figure, usual, large):
    return [(f"{label}, `{r}`", (f"{figure} {r} usual", usual), (f"{figure} {r} large", large)) for r in RULESETS]


# A label and, for each column, the figure's name and its target.
TABLE = [
    *_by_ruleset("Key to painted result, p95", "key", 1, 1),
    *_by_ruleset("The same, median", "median key", None, None),
    *_by_ruleset("Resume to first frame", "resume", 1.5, 1.7),
    *_by_ruleset("Peak memory", "memory", 1.7, 2),
    *_by_ruleset("`tracker show`", "show", 0.5, 0.7),
    ("Odds of a burst on every foe", ("burst", 1), None),
    *(
        (f"1,000 fights, {FIGHT_LABELS[name]}", (f"sim {name}", target), None)
        for name, target in zip(FIGHTS, (3, 6, 12), strict=True)
    ),
    *((f"A simulated turn, {FIGHT_LABELS[name]}", None, (f"turn {name}", 2)) for name in FIGHTS),
    ("A search of 20,000 commands", None, ("search", None)),
    ("The same, begun at the first frame", None, ("first search", None)),
    ("One fight of 250 a side", None, ("battle", None)),
    ("A campaign of 100 evenings", ("campaign", 1.2), None),
]


def make_files(folder):
    files = {}
    for name in SESSIONS:
        ruleset, size = name.split()
        files[name] = sessions.save_session(folder / f"{name}.toml", ruleset, *SIZES[size])
    files["long"] = sessions.save_repeated(folder / "long.toml", files["personal large"], 4)
    for evenings in (1, 100):
        campaign = folder / f"campaign {evenings}"
        files[campaign.name] = sessions.save_campaign(campaign, files["personal usual"], evenings)
    encounters = {f"{name} {count}": make(count) for name, make in FIGHTS.items() for count in (8, 80)}
    encounters |= {"gunfight": sessions.gunfight(12), "battle": sessions.encounter("personal", 500)}
    for name, text in encounters.items():
        files[name] = folder / f"{name}.toml"
        files[name].write_text(text)
    return files


def start_ups(files):
    """Seconds. Each is taken in turn, so that a busy moment falls on all alike. The first round only warms caches."""
    measures = {"empty": partial(first_frame, [*BASELINE, "empty"], "ready")}
    for name in SESSIONS:
        measures[f"resume {name}"] = partial(first_frame, [*PROGRAM, files[name]], "End turn")
        measures[f"show {name}"] = partial(timed, [*PROGRAM, "show", files[name]])
    for name in ("campaign 1", "campaign 100"):
        measures[name] = partial(first_frame, [*PROGRAM, files[name]], "End turn")
    measures["burst"] = partial(in_a_new_process, burst_odds, files["gunfight"])
    measures["battle"] = partial(timed, [*PROGRAM, "sim", files["battle"], "--fights", 1, "--seed", 1, "--json"])
    rounds = [{name: measure() for name, measure in measures.items()} for _ in range(STARTS + 1)][1:]
    return {name: statistics.median(each[name] for each in rounds) for name in measures}


def at_the_keys(files, folder):
    """Each key's seconds, the peak memory in MB and the idle load, for each session and the baselines."""
    terminals = {name: Terminal([*BASELINE, name], SIZE) for name in ("empty", "panels")}
    terminals |= {name: Terminal([*PROGRAM, shutil.copy(files[name], folder)], SIZE) for name in SESSIONS}
    for name, terminal in terminals.items():
        wait_for_bytes(terminal, "End turn" if name in SESSIONS else "ready")
        settle(terminal)
    keys = {name: [] for name in ("panels", *SESSIONS)}
    for key in "a\r " * TURNS:
        for name, times in keys.items():
            times.append(key_to_paint(terminals[name], key))
    memory = {name: peak_memory(terminal) for name, terminal in terminals.items()}
    idle = {name: idle_load(terminals[name]) for name in ("empty", "personal usual")}
    for terminal in terminals.values():
        terminal.close()
    return keys, memory, idle


def one_run(files, folder):
    """The ratios, and the baselines in their own units."""
    seconds = start_ups(files)
    for name in FIGHTS:
        seconds[f"sim {name}"] = timed([*PROGRAM, "sim", files[f"{name} 8"], "--seed", 1, "--json"])
    seconds["search"] = search_seconds(files["long"])
    seconds["first search"] = search_seconds(files["long"], at_rest=False)
    figures = {name: each / seconds["empty"] for name, each in seconds.items()}
    figures["campaign"] = seconds["campaign 100"] / seconds["campaign 1"]
    for name in FIGHTS:
        few, many = (in_a_new_process(turn_cost, files[f"{name} {count}"]) for count in (8, 80))
        figures[f"turn {name}"] = many / few
    keys, memory, idle = at_the_keys(files, tempfile.mkdtemp(dir=folder))
    for figure, of in (("key", p95), ("median key", statistics.median)):
        figures |= {f"{figure} {name}": of(keys[name]) / of(keys["panels"]) for name in SESSIONS}
    figures |= {f"memory {name}": memory[name] / memory["empty"] for name in SESSIONS}
    return figures | {
        "The empty app's start-up, ms": 1000 * seconds["empty"],
        "The empty app's memory, MB": memory["empty"],
        "The bare app's key, p95, ms": 1000 * p95(keys["panels"]),
        "The bare app's key, median, ms": 1000 * statistics.median(keys["panels"]),
        "The idle load, % of a core": 100 * idle["personal usual"],
        "The empty app's idle load, % of a core": 100 * idle["empty"],
    }


def report(runs, files):
    def spread(name, unit=""):
        values = sorted(run[name] for run in runs)
        digits = 2 if values[0] < 3 else 1 if values[0] < 100 else 0
        return f"{statistics.median(values):.{digits}f}{unit} ({values[0]:.{digits}f}–{values[-1]:.{digits}f})"

    def cells(column):
        name, target = column or (None, None)
        return f"{spread(name, '×') if name else ''} | {f'{target}×' if target else ''}"

    print("| | Usual | Target | Ten times | Target |\n|---|---|---|---|---|")
    for label, usual, large in TABLE:
        print(f"| {label} | {cells(usual)} | {cells(large)} |")
    print(f"\nThe median of {len(runs)} runs, with the least and the most.")
    for name in runs[0]:
        if name.startswith("The "):
            print(f"{name}: {spread(name)}")
    for name in SESSIONS:
        print(f"Bytes for each command, {name}: {files[name].stat().st_size // SIZES[name.split()[1]][1]}")
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}, {os.cpu_count()} cores.")


def main(folder, runs):
    os.environ |= {"TRACKER_HOME": str(folder / "home"), "LC_ALL": "C.UTF-8", "TEXTUAL_FPS": str(FRAME_RATE)}
    compileall.compile_dir(ROOT / "tracker", quiet=1)  # As installing does, and has done for Textual.
    files = make_files(folder)
    report([one_run(files, folder) for _ in range(runs)], files)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else RUNS)
