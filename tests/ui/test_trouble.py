"""Trouble while the app is open: with the disk, the file, or our own code."""

import os
import shutil
from pathlib import Path

import pytest

from tracker.history import changes
from tracker.storage.disk.paths import backup_of
from tracker.storage.errors import BadFile
from tracker.storage.sessions import saved
from tracker.ui.keys import key_from
from tracker.ui.screens.watch import WatchScreen


def settled(user):
    user.game.flush()
    return user


def lose_the_folder(user):
    """Its place is taken by a file, so that nothing can be written there, even by root."""
    folder = settled(user).game.autosave.store.path.parent
    shutil.rmtree(folder)
    folder.write_text("")


@pytest.mark.skipif(os.name == "nt", reason="a folder with a locked file in it cannot be removed")
class TestAFailedSave:
    def test_stays_on_screen_while_the_fight_goes_on_and_can_be_saved_elsewhere(self, gm):
        user = gm("warehouse")
        lose_the_folder(user)
        assert settled(user.press("<enter>")).sees("NOT SAVED")
        assert settled(user.press("P")).sees("Ctrl+S saves it")
        assert not settled(user.press("<ctrl+s>1safe<enter>P")).sees("NOT SAVED")
        assert saved.load(Path("safe.toml")).fight == user.session.fight

    def test_is_brought_up_before_quitting(self, gm):
        user = gm("warehouse")
        lose_the_folder(user)
        assert not user.press("<enter>q").app_state.finished
        assert user.press("1safe<enter>").app_state.finished
        assert saved.load(Path("safe.toml")).fight.round == 1

    def test_is_made_good_wherever_it_can_be_when_the_gm_cannot_be_asked(self, gm, tmp_path):
        user = gm("warehouse", save=tmp_path / "stick" / "night.toml")
        lose_the_folder(user)
        user.press("<enter>").stop()
        assert saved.load(Path(user.app_state.exit_messages[-1].args["file"])).fight.round == 1


def test_a_damaged_session_is_set_aside_and_its_backup_offered(gm):
    user = settled(gm("warehouse").press("<enter>"))
    path = user.press("-3<enter>5").close()
    damaged = path.read_bytes()[:-300]
    path.write_bytes(damaged)

    user = gm(path)
    assert "It lacks the last command: damage docker-a 3" in user.top.about
    user.press("2")
    assert path.read_bytes() == damaged
    assert user.press("<enter>1").verbs == ["start"]
    assert path.with_suffix(".toml.damaged").read_bytes() == damaged
    assert saved.load(backup_of(user.close())).fight.round == 1


def test_a_second_app_is_told_who_has_the_session(gm):
    path = settled(gm("warehouse")).game.autosave.store.path
    with pytest.raises(BadFile):
        gm(path)
    assert f"PID {os.getpid()}" in gm().press("<enter>").notice


def test_a_half_done_action_that_no_longer_fits_is_cancelled_with_the_reason(gm):
    path = gm("warehouse", dice="table").press("<enter>a512<enter>").close()
    path.write_text(path.read_text(encoding="utf-8").replace("ammo = 8", "ammo = 0"), encoding="utf-8")
    user = gm(path)
    assert user.asked is None
    assert "cancelled" in user.notice and "out of ammunition" in user.notice


def test_a_fault_in_a_rule_is_reported_and_the_fight_goes_on(gm, home, monkeypatch):
    user = gm("warehouse").press("<enter>a")
    with monkeypatch.context() as patch:
        patch.setattr(changes, "as_remarks", lambda *_: 1 / 0)
        user.press("5", may_fault=True)
    (report,) = home.glob("reports/*")
    assert str(report) in user.notice and "ZeroDivisionError" in report.read_text()
    user.app_state.exit_messages.clear()
    assert user.verbs == ["start"]
    assert user.press("5").verbs == ["start", "attack"]


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("size", [(80, 24), (120, 40), (200, 55)])
def test_awkward_names_many_conditions_and_a_crowd_keep_the_glance(gm, language, size):
    name = "x[/] \x1b[31m" + "とても長い名前" * 9
    user = gm("warehouse", language=language)
    user.press(":")
    user.paste(f'add "{name}" hp=9999 reaction=99 count=33 notes="[b]\x07"')
    user.press("<enter>")
    for n in range(12):
        user.command(f"mark 8 curse-number-{n} rounds=3")
    for keys in ("<enter>", "a", "<backspace>E"):
        screen = user.press(keys).screen(*size)
        assert "x[/] ␛" in screen and "\x1b" not in screen
    header = user.press("<escape>").screen(*size).splitlines()[0]
    assert user.app_state.words("event.round", round=1) in header and user.app_state.words("dice.auto") in header


def test_saving_goes_on_under_another_page(gm):
    user = gm("warehouse").press("<enter>a5 ?")
    user.screen()
    user.game.autosave.flush()
    assert saved.load(user.game.autosave.store.path).fight.active == "voss"


@pytest.mark.parametrize("keys", ["Nzzz<enter>9<ctrl+s>", "<ctrl+e>1", "<ctrl+s>2"])
def test_nothing_can_be_saved_over_a_session_in_play(gm, keys):
    user = settled(gm("warehouse"))
    path = user.game.autosave.store.path
    user.press(keys).paste(str(path))
    assert "is open in a tracker" in user.press("<enter>").notice
    assert saved.load(path).title == "The Warehouse"


@pytest.mark.skipif(os.name == "nt", reason="the working folder cannot be removed")
def test_saving_elsewhere_works_when_the_working_folder_is_gone(gm, tmp_path):
    user = gm("warehouse")
    Path.cwd().rmdir()
    user.press("<ctrl+s>1").paste(str(tmp_path / "safe.toml"))
    user.press("<enter>")
    assert saved.load(tmp_path / "safe.toml").title == "The Warehouse"


@pytest.mark.parametrize(
    ("old", "new", "listed"), [("hp = 20", "hp = inf", "cannot be read"), ("The customs", "\n[log]\n", "Setup")]
)
def test_the_start_screen_lists_a_session_whatever_was_done_to_it(gm, old, new, listed):
    path = gm("warehouse").close()
    text = path.read_text(encoding="utf-8")
    edited = (
        text.replace(old, new, 1)
        if "inf" in new
        else text.replace('notes = "The customs', 'notes = """\n[log]\n"""\n#', 1)
    )
    assert edited != text
    path.write_text(edited, encoding="utf-8")
    assert gm().sees(listed)


def test_the_players_view_takes_no_title_from_a_secret_and_stays_with_the_fight_in_play(gm):
    Path("vampire-twist.csv").write_text("name,hp,pc,hidden\nAya,20,yes,no\nVampire,30,no,yes\n")
    gm(Path("vampire-twist.csv")).press("<enter>").close()
    view = gm(screen=lambda state: WatchScreen(state, None))
    watch = view.top
    assert view.sees("Aya") and "vampire" not in view.screen().lower()
    next_fight = settled(gm("rooftop"))
    watch.look()
    assert not view.sees("Rooftop")
    settled(next_fight.press("<enter>"))
    watch.look()
    assert view.sees("Rooftop")


def test_a_frame_that_falls_between_a_key_and_its_repaint_does_no_harm(gm):
    user = gm("warehouse").press("<enter>")
    app = user.app

    async def type_ahead():
        await app.router.press(key_from("a"))
        app.on_wake()
        await app.router.press(key_from("5"))
        app.screen._layout_required = True
        app.screen._on_timer_update()

    user._runner.run(type_ahead())
    assert user.sees("Aya → Docker A")
