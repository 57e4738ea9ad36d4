import json

import pytest
from msgspec.structs import replace

from tests.support import ROOT, session_from, tracker
from tracker.forecast.difficulty import HOPELESS, differ_much, forecast, vary, with_count
from tracker.forecast.policy import next_command
from tracker.importers.any_file import open_file
from tracker.play.dispatch import play
from tracker.storage.encounters import Encounter

WAREHOUSE, EXAMPLE = ROOT / "saves" / "warehouse.toml", ROOT / "saves" / "salt-road"
LINE = """combatant = [
  { name = "Ann", pc = true, hp = 20 }, { name = "Bob", pc = true, hp = "5/20" }, { name = "Cy", pc = true, hp = 20 },
  { name = "Orc", count = 3, hp = 10, reaction = 9 },
]"""


@pytest.mark.parametrize(("spread", "targets"), [(False, {"bob"}), (True, {"ann", "bob", "cy"})])
def test_spread_fire_shares_the_attacks_out(spread, targets):
    session, aimed_at = session_from(LINE, "start"), set()
    for _ in range(3):
        command = next_command(session.rules, replace(session.fight, spread_fire=spread))
        aimed_at.add(command.answers["target"])
        play(session, replace(command, answers=command.answers | {"hit": "3", "evade": "18"}))
        play(session, replace(command, verb="end", answers={}))
    assert aimed_at == targets


def test_both_ways_are_shown_only_where_they_differ_much():
    assert "Spread fire" in tracker("sim", WAREHOUSE, "--seed", 1, "--fights", 300, "--cores", 1).stdout
    duel = session_from('combatant = [{ name = "A", pc = true, hp = 9 }, { name = "B", hp = 9 }]')
    both = [[*forecast(duel.rules, duel.fight, 30, 1, spread=spread)][-1] for spread in (False, True)]
    assert not differ_much(*both)


def test_varying_goes_on_until_the_party_is_hopeless():
    duel = session_from('combatant = [{ name = "Ann", pc = true, hp = 20, hit = 3 }, { name = "Orc", hp = 10 }]')
    results = [step for step in vary(Encounter.of(duel), "orc", 20, 1) if step.done]
    assert [len(step.fight.combatants) - 1 for step in results] == [step.count for step in results]
    assert [step.party_wins < HOPELESS for step in results] == [False] * (len(results) - 1) + [True]
    assert results[0].count == 1 and results[-1].grade == "deadly"


@pytest.mark.parametrize("count", [1, 2, 5])
def test_a_number_is_taken_of_lettered_sheets_too(count):
    fight = with_count(open_file(WAREHOUSE), "docker", count).fight()
    assert (len(fight.group("docker")), len(fight.combatants)) == (count, count + 5)


def test_vary_and_party_agree_with_a_plain_simulation_of_the_same_fight(tmp_path):
    options = ["--json", "--fights", 10, "--seed", 3, "--cores", 1]
    tracker("run", EXAMPLE, "--save", hurt := tmp_path / "hurt.toml", stdin="damage ines 9")
    tracker(
        "run", hurt, "--save", ready := tmp_path / "ready.toml", stdin=f'next "{(EXAMPLE / "wolves.toml").as_posix()}"'
    )
    plain = json.loads(tracker("sim", ready, *options).stdout)
    wolves = ["sim", EXAMPLE / "wolves.toml", "--party", hurt, *options]
    assert json.loads(tracker(*wolves).stdout) == plain
    rows = json.loads(tracker(*wolves, "--vary", "wolf", "--most", 5).stdout)["vary"]
    assert [row["count"] for row in rows] == [1, 2, 3, 4, 5] and rows[-1].items() > plain.items()


def test_what_is_lacking_is_named():
    wolves = EXAMPLE / "wolves.toml"
    assert "--party" in tracker("sim", wolves).stderr
    assert "Wolf" in tracker("sim", wolves, "--party", EXAMPLE, "--vary", "bear").stderr
    assert tracker("sim", wolves, "--most", 3).returncode == 2
