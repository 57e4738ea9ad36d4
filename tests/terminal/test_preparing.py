"""The grid and the editor in a real terminal: a burst of keys, and a tracker that is ended in mid-word."""

import signal

import pytest

from tracker.storage import unfinished
from tracker.storage.sessions import saved

UP, RIGHT, LEFT, BACK_TAB = "\x1b[A", "\x1b[C", "\x1b[D", "\x1b[Z"
# Each step ends with what the screen then shows, for the slow typist to wait for.
ENCOUNTER = [
    (["n"], "Which rules"),
    (["\r"], "Title"),
    ([UP, *"Ferry\rAya\t\ty\t20\t14\t4\t1/2/1\t6\t4\ts\t2", RIGHT, *"Luger"], "Luger"),
    (["\x05"], "Numbers"),
    (["\x06"], "Go to a field"),
    ([*"skills\rjudo 2"], "judo 2"),
    ([*"\x0eKnife\t\t3\x0fOwes 霧島\x0fx[/]"], "x[/]"),
    ([*"\r\rstreet", RIGHT, *"3\rRt", LEFT, *"a\t\t\t5\t9", BACK_TAB, "7"], "Street Thug"),
    (["\x12"], "Critical when"),
    ([*"n\r\x13"], "The folder is"),
    ([*"{file}\r"], "Saved as"),
    (["\x07"], "Setup"),
    (["q"], ""),
]


def test_an_encounter_typed_in_one_burst_is_the_one_typed_slowly(app, tmp_path):
    def steps(file):
        return [([file, "\r"] if "{" in keys else keys, shown) for keys, shown in ENCOUNTER]

    slow = app().wait_for("Examples")
    for keys, shown in steps("slow"):
        for key in keys:
            slow.send(key)
            slow.read(0.5)
            while slow.read(0.02):
                pass
        slow.wait_for(shown)
    assert slow.exit_status() == 0
    fight = saved.load(saved.last_played()).fight

    burst = app().wait_for("Examples")
    burst.send("".join(key for keys, _ in steps("burst") for key in keys))
    assert burst.exit_status() == 0
    assert len(saved.newest_first()) == 2 and saved.load(saved.last_played()).fight == fight
    assert (tmp_path / "burst.toml").read_bytes() == (tmp_path / "slow.toml").read_bytes()
    aya = fight.combatants["aya"]
    assert ([w.name for w in aya.weapons], aya.skills, aya.notes) == (
        ["Luger", "Knife"],
        {"judo": 2},
        "Owes 霧島\nx[/]",
    )
    assert (len(fight.combatants), fight.combatants["rat"].hp, fight.rulings.critical) == (5, 7, "never")


@pytest.mark.parametrize("ending", ["SIGTERM", "SIGKILL", "closed window"])
def test_a_half_typed_grid_comes_back(app, home, ending):
    terminal = app().wait_for("Examples")
    terminal.send("n\rAya\t\t\t20\rZeb")
    terminal.wait_for("Zeb")
    if ending == "SIGKILL":
        terminal.wait_until(lambda: any(b"Zeb" in path.read_bytes() for path in home.glob("unfinished/*.json")))
    if ending == "closed window":
        terminal.hang_up()
    else:
        terminal.process.send_signal(getattr(signal, ending))
    terminal.exit_status()

    again = app().wait_for("You were typing this", "Aya, Zeb")
    again.send("\r\t\t\t5\x07q")
    assert again.exit_status() == 0
    assert list(saved.load(saved.last_played()).fight.combatants) == ["aya", "zeb"]
    assert unfinished.left_behind() == ({}, [])


def test_a_window_closed_in_the_middle_of_a_burst_lets_the_process_end(app):
    terminal = app().wait_for("Examples")
    terminal.send("n\rAya\t\t\t20" + "\x05\r" * 40)
    terminal.wait_for("Examples").hang_up()
    terminal.process.wait(60)
