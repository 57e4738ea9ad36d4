"""What differs on Windows. Most of it can be shown on any system."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support import PROGRAM, ROOT, tracker
from tracker.storage.sessions import saved

WAREHOUSE = ROOT / "saves" / "warehouse.toml"


@pytest.mark.parametrize("arguments", [["--help"], ["run", "--help"], ["sim", "--fights", "あ", "x"]])
def test_japanese_help_and_usage_go_into_a_western_pipe(arguments):
    done = tracker("--lang", "ja", *arguments, PYTHONIOENCODING="cp1252")
    assert "ま" in done.stdout + done.stderr


def test_wildcards_are_expanded_where_the_shell_has_not(tmp_path):
    (folder := tmp_path / "[old]").mkdir()
    for name in ("b", "a"):
        shutil.copy(WAREHOUSE, folder / f"{name}.toml")
    done = tracker("check", "*.toml", cwd=folder)
    assert [line[:10] for line in done.stdout.splitlines()] == ["a.toml: ok", "b.toml: ok"]
    assert tracker("show", folder / "a*").stdout.startswith("The Warehouse")
    assert tracker("check", "*.csv", cwd=folder).stderr == "*.csv: There is no such file.\n"


def test_with_the_null_device_as_input_the_app_asks_for_a_terminal():
    done = subprocess.run([*PROGRAM, WAREHOUSE], stdin=subprocess.DEVNULL, capture_output=True, timeout=60, check=False)
    assert done.returncode == 1 and b"needs a terminal" in done.stderr


@pytest.mark.parametrize("arguments", [["check"], ["import", WAREHOUSE, "-o"], ["run", WAREHOUSE, "--save"]])
def test_a_folder_given_as_a_file_is_called_a_folder(tmp_path, arguments):
    (folder := tmp_path / "fights").mkdir()
    assert tracker(*arguments, folder).stderr == f"{folder}: This is a folder, not a file.\n"


CLOSES_ITS_CONSOLE = """
import ctypes, os, sys, threading, time
from functools import partialmethod
from pathlib import Path
from tracker.engine.actions import Command
from tracker.cli.console import Console
from tracker.cli.screens import run_on_terminal
from tracker.ui.app import TrackerApp
from tracker.ui.screens.opening import Opener
from tracker.ui.state import AppState

def close_the_window():
    # Windows runs CtrlRoutine on a new thread, with 2 for a closed window, and then ends the process.
    kernel32 = ctypes.WinDLL("kernel32")
    thread = kernel32.CreateThread(None, 0, kernel32.CtrlRoutine, 2, 0, None)
    kernel32.WaitForSingleObject(thread, 60_000)
    os._exit(0)

TrackerApp.run = partialmethod(TrackerApp.run, headless=True)
TrackerApp.on_ready = lambda app: threading.Thread(target=close_the_window).start()
TrackerApp._work = lambda app: None  # So the last key is still waiting to be saved.
state = AppState("en")
Opener(state).open(Path("saves/warehouse.toml"))
for verb in ("start", "defend"):
    state.screens[0].game.play(Command(verb))
run_on_terminal(state, Console("en"))
"""


@pytest.mark.skipif(os.name != "nt", reason="other systems send a signal, which the terminal tests cover")
def test_closing_the_console_window_saves_first():
    subprocess.run([sys.executable, "-c", CLOSES_ITS_CONSOLE], cwd=ROOT, timeout=120, check=False)
    assert saved.load(saved.last_played()).fight.actor.has("defending")
