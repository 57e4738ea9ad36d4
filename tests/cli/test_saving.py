"""What the subcommands do when a file is in use, read-only, or changed under them."""

import json
import shutil
import subprocess

import pytest

from tests.support import PROGRAM, ROOT, tracker
from tracker import rules as rulesets
from tracker.storage.library import Library
from tracker.storage.sessions import elsewhere, saved
from tracker.storage.sessions.store import Store

WAREHOUSE = ROOT / "saves" / "warehouse.toml"


@pytest.fixture
def night(tmp_path):
    tracker("run", WAREHOUSE, "--save", path := tmp_path / "stick" / "night.toml", stdin="start\nend")
    return path


@pytest.mark.parametrize("subcommand", ["import", "export", "run"])
def test_force_never_replaces_a_session_that_is_open(night, subcommand):
    before, source = night.read_bytes(), ROOT / "saves" / "mid-fight.toml"
    with Store(night):
        done = tracker(subcommand, source, "--save" if subcommand == "run" else "-o", night, "--force")
    assert done.returncode == 1 and "is open in a tracker" in done.stderr
    assert night.read_bytes() == before


@pytest.mark.parametrize("arguments", [["run", "{}", "--save", "{}"], ["import", WAREHOUSE, "-o", "{}", "--force"]])
def test_a_read_only_file_is_not_rewritten(night, arguments):
    before = night.read_bytes()
    night.chmod(0o444)
    done = tracker(*(night if each == "{}" else each for each in arguments), stdin="end")
    assert (done.returncode, done.stdout, done.stderr) == (1, "", f"{night}: The file is read-only.\n")
    assert night.read_bytes() == before


def test_run_stops_at_a_file_that_was_replaced_and_keeps_both_versions(night):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*PROGRAM, "run", night, "--save", night, "--json"], **pipes) as run:
        run.stdin.write(b"note one\n")
        run.stdin.flush()
        assert json.loads(run.stdout.readline())["ok"]
        shutil.copy(theirs := ROOT / "saves" / "mid-fight.toml", night)
        replies, errors = run.communicate(b"note two\n")
    assert (run.returncode, replies) == (1, b"") and night.read_bytes() == theirs.read_bytes()
    (copy,) = (path for _, path in saved.newest_first() if path != night)
    assert str(copy) in errors.decode()
    assert [entry.verb for entry in saved.load(copy).history] == ["start", "end", "note", "note"]


@pytest.mark.parametrize("named", [True, False])
def test_recover_brings_back_a_session_of_which_only_the_backup_is_left(night, named):
    night.unlink()
    assert "tracker recover" in tracker("show", night).stderr
    assert "from its backup" in tracker("recover", *([night] if named else [])).stdout
    assert [entry.verb for entry in saved.load(night).history] == ["start"]


def test_two_trackers_that_keep_at_once_lose_no_sheet(tmp_path):
    runs = []
    for name in "xy":
        script = tmp_path / name
        script.write_text("".join(f"add {name}{n}z hp=5\nkeep {name}{n}z\n" for n in range(25)), encoding="utf-8")
        with script.open("rb") as commands:
            runs.append(subprocess.Popen([*PROGRAM, "run", WAREHOUSE], stdin=commands, stdout=subprocess.DEVNULL))
    assert [run.wait() for run in runs] == [0, 0]
    assert len(Library().own(rulesets.ruleset("personal"))) == 50


def test_the_start_screen_remembers_the_latest_sessions_kept_elsewhere(tmp_path):
    paths = [tmp_path / f"{n}.toml" for n in range(elsewhere.MOST + 1)]
    for path in (*paths[:-1], paths[0], paths[-1]):
        path.touch()
        elsewhere.remember(path)
    assert {path for _, path in saved.newest_first()} == set(paths) - {paths[1]}


def test_a_full_library_refuses_one_more_and_is_left_whole(home):
    (path := home / "library" / "personal.toml").parent.mkdir(parents=True)
    path.write_text(text := "".join(f'[[combatant]]\nname = "n{n}"\nhp = 1\n' for n in range(500)), encoding="utf-8")
    assert "500" in tracker("run", WAREHOUSE, stdin="keep aya").stderr
    assert path.read_text(encoding="utf-8") == text


def test_a_new_session_under_the_name_of_a_missing_one_does_not_destroy_its_backup(night, home):
    night.unlink()
    assert tracker("run", WAREHOUSE, "--save", night, stdin="note one\nnote two").returncode == 0
    assert [entry.verb for entry in saved.load(home / "bin" / "night.toml").history] == ["start"]
