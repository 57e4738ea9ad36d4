"""Which session the players are shown, and how the live view follows it."""

import os

import pytest

from tests.support import session_from
from tracker.cli import main
from tracker.engine.message import because
from tracker.storage.errors import bad_file
from tracker.storage.sessions import saved
from tracker.storage.sessions.store import Store
from tracker.ui.screens.watch import WatchScreen
from tracker.ui.state import AppState

BARE_CALLS = [["watch", "--once"], ["export", "--players"]]


@pytest.fixture
def save(home):
    (home / "sessions").mkdir(parents=True)

    def write(title, script, played):
        path = home / "sessions" / f"{title}.toml"
        with Store(path) as store:
            store.save(session_from(f'title = "{title}"\n[[combatant]]\nname = "Voss"\nhp = 9', script))
        os.utime(path, (played, played))
        return path

    return write


def watching(path=None):
    """A view that looks only when it is told to."""
    page = WatchScreen(AppState("en", None, only_reads=True), path)
    page.release()
    return page


@pytest.mark.parametrize("call", BARE_CALLS)
def test_a_bare_call_passes_over_a_fight_that_is_only_opened(save, capsys, call):
    save("Twist", "add Dragon hp=50", 2000)
    assert main(call) == 1
    assert capsys.readouterr() == ("", "No fight has started yet, so there is nothing to show the players.\n")
    save("Pier", "start\nfinish", 1000)
    assert main(call) == 0
    assert "Pier" in capsys.readouterr().out
    assert main(["export"]) == 0
    assert "Twist" in capsys.readouterr().out


@pytest.mark.parametrize("call", BARE_CALLS)
def test_a_damaged_session_is_not_passed_over_in_silence(save, capsys, call):
    save("Pier", "start", 1000)
    save("Docks", "start", 2000).write_text("[[", encoding="utf-8")
    assert main(call) == 1
    assert "Docks.toml" in capsys.readouterr().err


def test_a_restarted_view_shows_the_last_fight_that_started_and_stays_through_an_undo(save):
    save("Twist", "", 2000)
    assert watching().shown is None
    save("Pier", "start", 1000)
    page = watching()
    assert page.shown[1].title == "Pier"
    for script, played, names in (("start", 3000, ["Voss"]), ("start\nundo", 4000, [])):
        save("Twist", script, played)
        assert page.look()
        assert (page.shown[1].title, [seen.name for seen in page.shown[1].order]) == ("Twist", names)


@pytest.mark.parametrize("named", [False, True])
def test_a_read_that_failed_is_tried_again(save, monkeypatch, named):
    path = save("Pier", "start", 1000)
    page = watching(path if named else None)
    save("Pier", "start\nend", 2000)

    def held(path):
        raise bad_file(path, because("not-a-session"))

    with monkeypatch.context() as scanner:
        scanner.setattr(saved, "load", held)
        assert not page.look()
    assert page.look()
    assert page.shown[1].round == 2
    assert not page.look()
