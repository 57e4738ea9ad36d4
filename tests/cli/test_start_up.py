"""What the program does without when it starts, since each of these would cost it time or memory."""

import subprocess
import sys
import tracemalloc

import pytest

from tests.bench.sessions import save_session
from tracker.storage.sessions import saved
from tracker.storage.sessions.store import Store

SHOW = """
from tracker.cli import main
assert main(["show", sys.argv[1]]) == 0
"""

RESUME = """
from pathlib import Path
from textual.css.stylesheet import Stylesheet
from tracker.ui.app import TrackerApp
from tracker.ui.screens.opening import Opener
from tracker.ui.state import AppState

async def leave(pilot):
    await pilot.pause()
    pilot.app.exit()

Stylesheet.reparse = None  # Once is enough.
Opener(state := AppState("en")).open(Path(sys.argv[1]))
(app := TrackerApp(state)).run(headless=True, auto_pilot=leave)
state.close_all()
assert not app.faulted
"""

NEVER = ["tomlkit", "python_calamine", "defusedxml", "tracker.rules.gurps", "tracker.importers.job"]


def loaded_by(script, session):
    command = [sys.executable, "-c", f"import sys\n{script}\nprint(*sys.modules)", session]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=False)
    assert done.returncode == 0, done.stderr
    modules = set(done.stdout.splitlines()[-1].split())
    assert "tracker.rules.personal" in modules
    return modules


@pytest.fixture
def session(tmp_path):
    return save_session(tmp_path / "night.toml", "personal", 4, 10)


def test_show_loads_neither_the_app_nor_the_readers_of_other_files(session):
    unwanted = {"textual", "rich", "filelock", "tracker.importers", "tracker.storage.encounters", "tracker.forecast"}
    assert not loaded_by(SHOW, session) & {*unwanted, *NEVER}


def test_a_resume_loads_no_form_and_parses_its_styles_once(session):
    unwanted = {"textual.widgets._text_area", "textual.widgets._data_table", "tracker.ui.screens.home"}
    assert not loaded_by(RESUME, session) & {*unwanted, "tracker.export", *NEVER}


def test_saving_a_long_session_takes_less_memory_than_its_file(tmp_path):
    path = save_session(tmp_path / "long.toml", "personal", 4, 1500)
    session, before = saved.load(path), path.read_bytes()
    tracemalloc.start()
    try:
        with Store(path) as store:
            store.save(session)
        assert tracemalloc.get_traced_memory()[1] < len(before)
    finally:
        tracemalloc.stop()
    assert path.read_bytes() == before
