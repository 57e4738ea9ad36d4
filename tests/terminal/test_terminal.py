"""What only a real terminal shows: type-ahead, signals, a killed process, a full disk."""

import json
import os
import re
import resource
import signal
import sys
import time

import pytest

from tests.bench.sessions import encounter
from tests.support import PROGRAM, ROOT, tracker
from tracker.storage.sessions import saved

WAREHOUSE = ROOT / "saves" / "warehouse.toml"
SAVED = "· saved"


@pytest.mark.parametrize("combatants", [8, 12])
def test_a_hundred_turns_in_one_burst_are_what_the_script_gives(app, tmp_path, combatants):
    (file := tmp_path / "fight.toml").write_text(encounter("personal", combatants, hp=900))
    # Everyone attacks the next in the order, so with twelve some numbers are the start of longer ones.
    targets = [(turn + 1) % combatants + 1 for turn in range(100)]
    terminal = app(file, "--seed", 7, "--save", "played.toml").wait_for("Setup")
    terminal.send("\r" + "".join(f"a{target} " for target in targets) + "q")
    assert terminal.exit_status() == 0
    script = "start\n" + "".join(f"attack {target}\nend\n" for target in targets)
    tracker("run", file, "--seed", 7, "--save", tmp_path / "scripted.toml", stdin=script)
    played, scripted = (saved.load(tmp_path / f"{name}.toml") for name in ("played", "scripted"))
    assert len(played.history) == 201
    assert played.fight == scripted.fight
    assert [entry.events for entry in played.history] == [entry.events for entry in scripted.history]


def test_keys_typed_ahead_cross_every_page(app):
    terminal = app().wait_for("Examples")
    terminal.send("n\rAya\t\ty\t20\t9\rRat\t\t\t5\r\r\r?\rNstreet 2\r:damage rat 2\rq")
    assert terminal.exit_status() == 0
    combatants = saved.load(saved.last_played()).fight.combatants
    assert (list(combatants), combatants["rat"].hp_now) == (["aya", "rat", "street-thug-a", "street-thug-b"], 3)


def test_a_paste_is_text_and_not_keys(app):
    terminal = app(WAREHOUSE).wait_for("Setup")
    terminal.send("n\x1b[200~quit and undo\x1b[201~\r")
    terminal.wait_for("Note: quit and undo")


def test_killed_in_the_middle_of_an_attack_it_resumes_on_the_same_question(app):
    terminal = app(WAREHOUSE, "--dice", "table").wait_for("Setup")
    terminal.send("\ra512\r")
    terminal.wait_for("Docker A, evade: 3d6", SAVED).process.kill()
    terminal.process.wait()
    again = app().wait_for("Aya's turn")
    again.send("\r")
    again.wait_for("Docker A, evade: 3d6", "hit 18")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
def test_a_signal_restores_the_terminal_and_saves(app, number):
    terminal = app(WAREHOUSE).wait_for("Setup")
    assert not terminal.restored
    terminal.send("\rd")
    terminal.wait_for("defending").process.send_signal(number)
    assert terminal.exit_status() == 0
    assert terminal.restored
    assert saved.load(saved.last_played()).fight.actor.has("defending")


def test_closing_the_window_saves_and_lets_go_of_the_session(app):
    terminal = app(WAREHOUSE).wait_for("Setup")
    terminal.send("\rd")
    terminal.wait_for("defending").hang_up()
    terminal.process.wait(60)
    path = saved.last_played()
    assert json.loads(tracker("run", path, "--save", path, "--json", stdin="undo").stdout)["ok"]


@pytest.mark.parametrize("suspended", [False, True])
def test_the_process_ends_when_a_shell_passes_on_that_the_window_has_closed(app, suspended):
    """A shell sends SIGCONT along with SIGHUP. Here it comes first, which is the order that does the most harm."""
    terminal = app(WAREHOUSE).wait_for("Setup")
    while terminal.read(0.5):
        pass
    if suspended:
        terminal.process.send_signal(signal.SIGTSTP)
        terminal.wait_until(lambda: os.waitpid(terminal.process.pid, os.WUNTRACED | os.WNOHANG)[0])
    terminal.process.send_signal(signal.SIGCONT)
    terminal.wait_until(lambda: terminal.output.count(b"\x1b[?1004h") > suspended).send("\r")
    assert terminal.wait_for("Aya's turn").output.count(b"\x1b[?1049h") == 1 + suspended  # Each start has its threads.
    terminal.hang_up()
    terminal.process.wait(60)


def test_any_window_size_is_survived(app):
    terminal = app(WAREHOUSE, size=(1, 1))
    terminal.wait_until(lambda: b"\x1b[?1049h" in terminal.output)
    for size, shown in (((20, 5), "small"), ((200, 55), "7 Finch ─"), ((2, 60), "T"), ((31, 9), "Setup")):
        terminal.resize(*size)
        terminal.wait_for(shown)
    terminal.resize(80, 24)
    terminal.send("\r")
    terminal.wait_for("Aya's turn", "Docker B")


def test_a_full_disk_is_shown_at_once_and_the_last_good_file_stays(app, tmp_path):
    tracker("run", WAREHOUSE, "--save", path := tmp_path / "night.toml", stdin="start")
    size = path.stat().st_size
    terminal = app(path, before=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size + 100, size + 100)))
    terminal.wait_for(SAVED).send("P")
    terminal.wait_for("NOT SAVED", "The disk is full", "Voss's turn").send("P")
    terminal.wait_for("NOT SAVED", "Finch's turn")
    assert saved.load(path).fight.active == "aya"


BROKEN_PANEL = """
import sys
from tracker.cli import main
from tracker.ui.widgets.fight.order import OrderPanel
sound = OrderPanel.draw
OrderPanel.draw = lambda panel, width: 1 / 0 if panel._rows and panel._rows[1].mark else sound(panel, width)
sys.exit(main())
"""


def test_a_fault_in_a_panel_leaves_the_fight_saved_and_the_terminal_usable(app, home):
    terminal = app(WAREHOUSE, program=[sys.executable, "-c", BROKEN_PANEL]).wait_for("Setup")
    terminal.send("\rP")
    assert terminal.exit_status() == 1
    (report,) = home.glob("reports/*")
    assert terminal.restored and str(report).encode() in terminal.output and b"Traceback" not in terminal.output
    assert saved.load(saved.last_played()).fight.active == "voss"


def test_an_escape_sequence_in_a_name_never_reaches_the_terminal(app, tmp_path):
    (file := tmp_path / "odd.toml").write_text('title = "\\u001b]0;x"\n[[combatant]]\nname = "x[/]\\u001b[41m"\nhp = 5')
    terminal = app(file).wait_for("x[/]␛[41m")
    assert b"\x1b[41m" not in terminal.output and b"\x1b]0;x" not in terminal.output


def test_with_no_color_there_is_no_hue(app):
    terminal = app(WAREHOUSE, NO_COLOR="1").wait_for("Setup")
    terminal.send("\ra")
    terminal.wait_for("hit 72%")
    colours = re.findall(rb"[34]8;2;(\d+);(\d+);(\d+)", terminal.output)
    assert colours and all(len(set(colour)) == 1 for colour in colours)


def test_the_players_view_follows_across_a_restart(app):
    view = app("watch").wait_for("Waiting")
    first = app(WAREHOUSE).wait_for("Setup")
    first.send("4H\r")
    view.wait_for("Aya's turn", "next: Finch")
    first.send(" q")
    view.wait_for("GM's turn")
    assert first.exit_status() == 0
    assert "Voss" not in view.text
    second = app(saved.last_played()).wait_for("Voss's turn")
    second.send("H")
    view.wait_for("Voss's turn", "Voss appears")


def test_escape_typed_ahead_is_a_key_of_its_own(app):
    terminal = app(WAREHOUSE).wait_for("Setup")
    terminal.send("\ra\x1b-3\r4a\x1b\ra\x1b q")
    assert terminal.exit_status() == 0
    assert [entry.verb for entry in saved.load(saved.last_played()).history] == ["start", "damage", "end"]


# A whole encounter: the grid, the editor, the dialog that saves it, and on into the fight through the palette and menu.
ENCOUNTER = (
    "n\rAya\t\ty\t20\t9\rRat\t3\t\t5\x05\t\r\x13night\r\x07\r"
    "\x10defend\r .P?\x1bnone two\x1bbX\r:damage 2 1 x\x1b\x7f\rq"
)


def test_an_encounter_typed_in_one_burst_is_what_slow_typing_gives(app, tmp_path):
    def typed(keys):
        terminal = app().wait_for("Examples")
        for key in keys:
            terminal.send(key)
            while terminal.read(0.03 if len(key) == 1 else 0):
                pass
        assert terminal.exit_status() == 0
        file = (path := tmp_path / "night.toml").read_text(encoding="utf-8")
        path.unlink()
        session = saved.load(saved.last_played())
        return file, session.fight, [(entry.verb, entry.answers) for entry in session.history]

    burst = typed([ENCOUNTER])
    assert burst == typed(re.findall("\x1b[b\x7f]|.", ENCOUNTER, re.DOTALL))
    assert list(burst[1].combatants) == ["aya", "rat-a", "rat-b", "rat-c"]
    assert burst[2][1][0] == "defend" and burst[2][-2] == ("note", {"text": "one Xtwo"})
    assert burst[2][-1][0] == "damage"


@pytest.mark.parametrize("gap", [0, 0.005, 0.02, 0.05, 0.09, 0.15])
def test_escape_and_then_enter_never_runs_what_was_cancelled(app, gap):
    terminal = app(WAREHOUSE).wait_for("Setup")
    terminal.send("\r:defend")
    terminal.wait_for("Complete").send("\x1b")
    time.sleep(gap)
    terminal.send("\rq")
    assert terminal.exit_status() == 0
    assert [entry.verb for entry in saved.load(saved.last_played()).history] == ["start"]


def test_an_input_method_composes_at_the_caret_and_is_not_asked_for_every_key(app):
    terminal = app(WAREHOUSE).wait_for("Setup")
    terminal.send("n霧島アヤの一撃\x1b[D")

    def at_the_last_letter():
        row = next((y for y, line in enumerate(terminal.text.splitlines()) if "霧島アヤの一撃" in line), None)
        cursor = terminal.screen.cursor
        return cursor.y == row and terminal.screen.buffer[row][cursor.x].data == "撃"

    terminal.wait_until(at_the_last_letter)
    terminal.resize(100, 30)
    terminal.wait_until(lambda: at_the_last_letter() and terminal.screen.cursor.y > 24)
    assert not re.search(rb"\x1b\[>\d+u", terminal.output)


def test_the_wheel_scrolls_the_log_and_leaves_the_target(app):
    terminal = app(WAREHOUSE).wait_for("Setup")
    terminal.send("\rPPPPPPPPa")
    terminal.wait_for("▸  2 Goro", "whom?")
    assert "1 Start" not in terminal.text
    terminal.send("\x1b[<64;60;13M" * 20)
    terminal.wait_for("1 Start", "▸  2 Goro")


TWO_CLICKS = "\x1b[<0;70;1M\x1b[<0;70;1m" * 2


@pytest.mark.parametrize(("key", "shown"), [("\x10", "Find a command"), (".", "^ = Ctrl")])
def test_two_quick_clicks_outside_the_palette_or_the_menu_only_close_it(app, key, shown):
    terminal = app(WAREHOUSE).wait_for("Setup")
    terminal.send(key)
    terminal.wait_for(shown).send(TWO_CLICKS)
    terminal.wait_until(lambda: shown not in terminal.text).send("\r")
    terminal.wait_for("Aya's turn", "dice: auto")


def test_two_quick_clicks_outside_a_question_leave_it_open(app):
    terminal = app().wait_for("Examples")
    terminal.send("n")
    terminal.wait_for("Which rules").send(TWO_CLICKS + "\r")
    terminal.wait_for("Title")


def test_a_long_commit_from_an_input_method_arrives_whole_and_option_edits_it_by_words(app):
    sentence = "霧島アヤは、倉庫の奥で「帳簿」を見つけた。ーあいうえお１２３・" * 20
    terminal = app(WAREHOUSE).wait_for("Setup")
    terminal.send(f"n{sentence} 一 二 三\x1bb\x1bb\x1bf\x1b\x7f\rq")
    assert terminal.exit_status() == 0
    assert saved.load(saved.last_played()).history[-1].answers["text"] == f"{sentence} 一 三"


def test_repainting_part_of_the_screen_never_cuts_a_wide_character(app):
    terminal = app(WAREHOUSE, "--lang", "ja").wait_for("戦闘準備")
    terminal.send(":add 手下 hp=12 count=3\r\r" + "P" * 12 + "a")
    terminal.wait_for("命中 36%", "保存済", "シートを広げる", "銃弾2 他1")


def test_a_simulation_shows_its_estimate_from_the_first_fight(app):
    terminal = app(WAREHOUSE, "--fights", 30, program=[*PROGRAM, "sim"])
    assert terminal.exit_status() == 0
    assert re.search(r" 1/30  party win (0|100)% ±79%", terminal.output.decode())
    assert "/30" not in terminal.text
