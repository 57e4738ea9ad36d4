import json
import subprocess
import sys
from fractions import Fraction

import pytest

from tests.strategies import encounter_of
from tests.support import ROOT, session_from, tracker
from tracker.engine.message import Refusal
from tracker.forecast.fights import ROUND_LIMIT
from tracker.forecast.simulation import margin, simulate
from tracker.rules.gurps.attacks import defence
from tracker.text import forecasts


def tally_of(session, fights, seed=1, cores=1):
    *_, tally = simulate(session.rules, session.fight, fights, seed, cores)
    return tally


def duel(ruleset, first, second):
    return f'ruleset = "{ruleset}"\ncombatant = [{{ name = "A", pc = true, {first} }}, {{ name = "B", {second} }}]'


def ways_for(*totals):
    ways = {3: 1, 4: 3, 5: 6, 6: 10, 7: 15, 8: 21, 9: 25, 10: 27}
    return Fraction(sum(ways[min(total, 21 - total)] for total in totals), 216)


def hits_with(lead):
    return sum(ways_for(a) * ways_for(b) for a in range(3, 19) for b in range(3, 19) if a + lead >= b)


def lands_at(level):
    """Against a dodge of 8, which a roll of 3 or 4 does not allow."""
    return ways_for(3, 4) + ways_for(*range(5, level + 1)) * ways_for(*range(9, 19))


GUN = 'weapon = [{{ name = "Gun", level = {}, damage = "99 pi", range = 9 }}]'


@pytest.mark.parametrize(
    ("encounter", "first", "second"),
    [
        (duel("personal", "hp = 1, evade = 1", "hp = 1, evade = 3"), hits_with(-3), hits_with(-1)),
        (duel("gurps", GUN.format(9), GUN.format(12)), lands_at(9), lands_at(12)),
    ],
    ids=["personal", "gurps"],
)
def test_a_duel_to_the_first_hit_agrees_with_its_exact_chance(encounter, first, second):
    tally = tally_of(session_from(encounter), 2000)
    decided_in_a_round = first + (1 - first) * second
    assert abs(tally.wins["party"] / 2000 - first / decided_in_a_round) < margin(tally.wins["party"], 2000) < 0.025
    assert abs(tally.rounds[1] / 2000 - decided_in_a_round) < margin(tally.rounds[1], 2000)
    assert tally.downs["b"] == tally.wins["party"] == 2000 - tally.wins["foes"]


@pytest.mark.parametrize("ruleset", ["personal", "gurps"])
def test_the_same_seed_gives_the_same_figures_on_any_number_of_cores(ruleset):
    session = session_from(encounter_of(ruleset, True), "start surprise=partial\nend")
    before = session.copy()
    assert tally_of(session, 40) == tally_of(session, 40, cores=2) != tally_of(session, 40, seed=2)
    assert session == before


def test_other_cores_can_be_used_while_standard_error_is_no_real_file():
    """As it is under the app. Only a process's first pool is affected, so this needs a new one."""
    script = f"""if True:
        import io, sys
        from tests.support import session_from
        from tracker.forecast.simulation import simulate
        sys.stderr = type("Captured", (io.StringIO,), {{"fileno": lambda self: -1}})()
        session = session_from({encounter_of("personal", False)!r})
        print([*simulate(session.rules, session.fight, 5, 1, cores=2)][-1].fights)"""
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True).stdout.strip() == b"5"


def test_a_fight_that_cannot_end_is_a_draw_at_the_round_limit():
    tally = tally_of(session_from(duel("personal", "hp = 9, defence = 99", "hp = 9, defence = 99")), 3)
    assert (tally.wins, tally.rounds) == ({}, {ROUND_LIMIT: 3})


def test_a_side_that_never_thaws_is_still_fought():
    session = session_from(duel("personal", "hp = 9", "hp = 9"), "start\nmark a frozen")
    assert tally_of(session, 5).wins == {"foes": 5}


def test_one_side_is_refused():
    with pytest.raises(Refusal, match="one-side"):
        tally_of(session_from(duel("personal", "hp = 9", "hp = 9"), "damage b 9"), 1)


def test_the_margin_is_the_wilson_intervals():
    assert margin(500, 1000) == pytest.approx(0.0309, abs=1e-4)
    assert margin(0, 1000) == pytest.approx(0.0038, abs=1e-4)


def test_only_what_is_certain_shows_as_certain():
    assert [forecasts.percent(p) for p in (0, 0.001, 0.5, 0.999, 1)] == ["0%", "<1%", "50%", ">99%", "100%"]


def test_grouping_loses_no_chance():
    chances = dict.fromkeys(range(8), Fraction(1, 8))
    assert forecasts.grouped(chances, 3, apart=0) == {"0": Fraction(1, 8), "1-4": Fraction(1, 2), "5-7": Fraction(3, 8)}


def test_the_program_prints_forecasts(tmp_path):
    file = tmp_path / "duel.toml"
    file.write_text(duel("personal", "hp = 1", "hp = 1"), encoding="utf-8")
    odds = json.loads(tracker("odds", file, "attack b", "--json").stdout)
    assert odds["hit"] == odds["down"] == str(hits_with(0))
    sim = json.loads(tracker("sim", file, "--fights", 20, "--seed", 1, "--json").stdout)
    assert (sim["fights"], sum(sim["wins"].values()), sim["draws"]) == (20, 1, 0)
    assert "味方の勝利" in tracker("sim", file, "--fights", 5, "--lang", "ja").stdout
    refused = tracker("odds", file, "attack a")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "duel.toml" in refused.stderr


@pytest.mark.parametrize("example", ["crypt", "gunfight", "alive"])
def test_remembered_defences_are_those_of_the_defender_as_they_stand(monkeypatch, example):
    remembered, seen = defence.against, set()

    def checked(fight, defender, threat=defence.PLAIN_BLOW, retreat=False):
        found = remembered(fight, defender, threat, retreat)
        fresh = defence.worked_out(fight, defender, threat, retreat or defence.has_retreated(defender, threat))
        assert (found.bars, found.modifiers) == (fresh.bars, fresh.modifiers)
        seen.add(tuple(found.levels.items()))
        return found

    monkeypatch.setattr(defence, "against", checked)
    tally_of(session_from((ROOT / f"saves/{example}.toml").read_text(encoding="utf-8")), 8)
    assert len(seen) > 5
