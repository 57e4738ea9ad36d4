"""The session's file changes, or goes away, while the app has it open."""

import os
import shutil
import tempfile
import time
from pathlib import Path

import pytest

from tests.support import ROOT, tracker
from tracker.storage.disk.paths import backup_of
from tracker.storage.sessions import saved

moves_an_open_folder = pytest.mark.skipif(os.name == "nt", reason="Windows keeps a folder with a locked file in place")


@pytest.fixture
def file(tmp_path):
    return tmp_path / "stick" / "night.toml"


@pytest.fixture
def user(gm, file):
    """In round 1 of a saved session."""
    user = gm("warehouse", save=file).press("<enter>")
    assert user.game.flush()
    return user


def played(user, keys):
    user.press(keys).game.flush()
    return user


def eventually(happened):
    deadline = time.monotonic() + 60
    while not happened():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def remove_folder(file):
    shutil.rmtree(file.parent)


def rename_folder(file):
    file.parent.rename(file.parent.with_name("elsewhere"))


def pull_stick(file):
    """What stays is the mount point: an empty folder that can be written in."""
    rename_folder(file)
    file.parent.mkdir()


@moves_an_open_folder
@pytest.mark.parametrize("mishap", [remove_folder, rename_folder, pull_stick])
def test_when_the_folder_goes_nothing_is_written_there_and_a_copy_keeps_up(user, file, mishap):
    mishap(file)
    for _ in range(2):
        assert played(user, "P").sees("NOT SAVED") and user.sees("moved or removed") and user.sees("a copy is kept")
        assert saved.load(saved.last_played()).history == user.session.history
    assert not user.press("q").app_state.finished
    assert user.press("3").app_state.finished
    user.close()
    assert user.app_state.exit_messages[-1].args["file"] == str(saved.last_played())
    assert [*file.parent.glob("*")] == [] and file.parent.exists() == (mishap is pull_stick)


@moves_an_open_folder
def test_the_loss_is_noticed_with_no_key_pressed_and_on_quitting(gm, user, file):
    remove_folder(file)
    eventually(lambda: user.sees("NOT SAVED"))
    other = gm("warehouse", save=file).press("<enter>")
    other.game.flush()
    remove_folder(file)
    assert not other.press("q").app_state.finished


@moves_an_open_folder
def test_a_stick_that_is_put_back_is_saved_on_again_and_the_copy_goes(user, file, home):
    pull_stick(file)
    played(user, "P")
    file.parent.rmdir()
    file.parent.with_name("elsewhere").rename(file.parent)
    eventually(lambda: user.game.saved)
    assert saved.load(file).history == user.session.history
    assert [*home.glob("sessions/*.toml*")] == [*home.glob("sessions/.*.lock")]


@moves_an_open_folder
def test_the_trackers_own_folder_is_not_made_again_for_the_copy(gm, home, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    user = played(gm("warehouse"), "<enter>")
    shutil.rmtree(home)
    played(user, "P")
    assert not home.exists() and saved.load(user.game.autosave.rescued).history == user.session.history


@moves_an_open_folder
def test_a_second_tracker_at_the_old_name_keeps_its_commands(user, file):
    rename_folder(file)
    assert tracker("run", ROOT / "saves" / "warehouse.toml", "--save", file, stdin="note theirs").returncode == 0
    played(user, "PP")
    assert [entry.verb for entry in saved.load(file).history] == ["note"]


def test_a_lock_file_that_was_removed_is_taken_again(user, file):
    if os.name != "nt":
        file.with_name(".night.toml.lock").unlink()
    assert played(user, "P").game.saved
    assert "is open in a tracker" in tracker("run", file, "--save", file, stdin="note theirs").stderr


@pytest.mark.parametrize("in_place", [False, True])
def test_a_newer_copy_from_a_sync_client_is_kept_and_so_is_ours(user, file, tmp_path, in_place):
    tracker("run", file, "--save", newer := tmp_path / "newer.toml", stdin="note from the other laptop")
    theirs, backup = newer.read_bytes(), backup_of(file).read_bytes() if backup_of(file).exists() else None
    file.write_bytes(theirs) if in_place else newer.replace(file)
    assert played(played(user, "P"), "P").sees("Another program has changed the file")
    assert file.read_bytes() == theirs
    assert backup is None or backup_of(file).read_bytes() == backup
    assert saved.load(user.game.autosave.rescued).history == user.session.history


def test_an_equal_copy_from_a_sync_client_is_no_trouble(user, file, tmp_path):
    Path(shutil.copy(file, tmp_path / "same.toml")).replace(file)
    assert played(user, "P").game.saved
    assert saved.load(file).history == user.session.history


def test_a_file_that_was_removed_is_made_again_only_when_the_gm_asks(user, file):
    file.unlink()
    assert played(user, "P").sees("NOT SAVED") and not file.exists()
    user.press("<ctrl+s>1").paste(str(file))
    assert played(user, "<enter>P").game.saved
    assert saved.load(file).history == user.session.history
    assert [path for _, path in saved.newest_first()] == [file]


def test_a_read_only_session_opens_and_is_never_rewritten(gm, user, file):
    user.close()
    before = file.read_bytes()
    file.chmod(0o444)
    looking = gm(file)
    assert "read-only" in looking.notice
    assert played(looking, "P").sees("The file is read-only")
    assert file.read_bytes() == before
    assert saved.load(looking.game.autosave.rescued).history == looking.session.history


def test_a_save_that_failed_is_tried_again_with_no_key_pressed(user, file, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", lambda _: os.stat(file.with_name("not there")))  # noqa: PTH116
        assert played(user, "P").sees("NOT SAVED")
    eventually(lambda: user.game.saved)
    assert saved.load(file).history == user.session.history


def test_a_scanner_that_holds_the_file_only_delays_the_save(user, file):
    with file.open("rb"):
        user.press("P").game.send()
        time.sleep(0.5)
    eventually(lambda: user.game.saved)
    assert saved.load(file).history == user.session.history


def test_a_session_of_which_only_the_backup_is_left_is_listed_and_brought_back(gm):
    played(user := gm("warehouse"), "<enter>")
    (path := played(user, "P").close()).unlink()
    start = gm()
    assert start.sees("only its backup is left")
    assert start.press("<enter>").sees("This session is missing")
    assert start.press("1").verbs == ["start"] and path.exists()
