"""The odds under the GM's own rules against icepool's, and what the simulation makes of those rules."""

from fractions import Fraction

import icepool
import pytest
from icepool import d6

from tests.forecast.test_odds import MISS, THREE, assert_blow, chance, odds_of
from tests.support import ROOT, session_from
from tracker.commands import grammar
from tracker.engine import turns
from tracker.engine.actions import Command
from tracker.forecast.odds import FEW_SAMPLES, odds_in_steps
from tracker.forecast.policy import next_command
from tracker.forecast.simulation import simulate
from tracker.play.dispatch import play_line
from tracker.text.forecasts import left_out_lines, odds_json, tally_json
from tracker.text.wording import Words

ENCOUNTER = """
rules = { critical = "never" }
effect = [
    { name = "blessed", rolls = { all = 1, damage = 2 } },
    { name = "exposed", against = { hit = 2, damage = 1 } },
    { name = "nimble", stats = { evade = 1, "skills.dodge" = 2, "defence.other" = 1 } },
]

[[ability]]
name = "Quake"
targets = "several"
check = "will"
damage = "2d6"
type = "impact"
resist = { check = "body", difficulty = 2 }
half = true

[[combatant]]
name = "Aya"
pc = true
hp = 20
reaction = 9
hit = 2
will = 3
abilities = ["Quake"]
weapon = [
    { name = "Sword", damage = 3 },
    { name = "Launcher", kind = "small-arm", type = "impact", radius = 2, ammo = 1 },
]

[[combatant]]
name = "Thug"
count = 2
hp = 10
evade = 3
body = 2
defence = { impact = 1 }
"""


def test_an_attack_under_effects():
    found = odds_of(ENCOUNTER, "start; mark aya,thug-a blessed; mark thug-a exposed; mark thug-a nimble", "attack 2")
    hits = THREE + 2 + 1 + 2 >= THREE + 3 + 1 + 1 + 2
    blow = hits.if_else(d6 + 3 + 2 + 1 - 1, MISS)
    assert_blow(found, blow, chance(blow >= 10))


def test_an_area_attack_shares_its_hit_and_damage_rolls():
    script = "start; switch launcher; mark aya blessed; mark thug-a exposed; mark thug-b partial-cover"
    found = odds_of(ENCOUNTER, script, "attack 2,3")

    def both(hit, first, second, damage):
        return (
            damage + 2 + 1 - 1 if hit + 3 + 2 >= first + 3 else MISS,
            damage + 2 - 1 if hit + 3 - 2 >= second + 3 else MISS,
        )

    joint = icepool.map(both, THREE, THREE, THREE, d6)
    for index, id in enumerate(("thug-a", "thug-b")):
        assert_blow(found.targets[id], joint.marginals[index], 0)
    assert found.exact
    assert_blow(found, joint.map(lambda a, b: MISS if a == b == MISS else max(a, 0) + max(b, 0)), 0)


def test_an_ability_with_a_check_and_a_resistance():
    found = odds_of(ENCOUNTER, "start; mark thug-b blessed", "use quake 2,3")

    def lost(bonus):
        taken = icepool.map(lambda damage, resist: damage // 2 if resist + bonus >= 15 else damage, 2 @ d6, THREE)
        return (THREE + 3 >= 12).if_else(taken - 1, 0)

    for id, bonus in (("thug-a", 2), ("thug-b", 3)):
        own = found.targets[id]
        assert own.success == chance(THREE + 3 >= 12) * chance(THREE + bonus < 15)
        assert own.damage == {n: chance(lost(bonus), n) for n in lost(bonus).outcomes()}
        assert own.down == chance(lost(bonus) >= 10)
    assert odds_json(found, False).keys() == {"success", "down", "damage", "targets"}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("check aya will difficulty=2", chance(THREE + 3 >= 15)),
        ("check aya will vs=2 with=body", chance(THREE + 3 > THREE + 2)),
        ("check 2,3 body vs=aya", chance(icepool.map(lambda a, b, c: min(a, b) + 2 > c, THREE, THREE, THREE))),
        ("roll 4d6kh3>=15", chance(d6.highest(4, 3) >= 15)),
        ("roll 2d6kl1*2<5", chance(d6.lowest(2, 1) * 2 < 5)),
        ("roll D66<=25", Fraction(11, 36)),
        ("roll (1d6+2)*2-1d4/2>9", chance((d6 + 2) * 2 - icepool.d4 // 2 > 9)),
    ],
)
def test_checks_and_free_rolls(line, expected):
    assert odds_of(ENCOUNTER, "", line).success == expected


def test_keeping_a_few_of_very_many_dice_is_sampled():
    assert not odds_of(ENCOUNTER, "", "roll 20d6kh1>=6").exact


def command_after(script, encounter=ENCOUNTER):
    session = session_from(encounter, script.replace("; ", "\n"))
    return next_command(session.rules, session.fight)


class TestThePolicy:
    def test_it_uses_an_ability_on_several_and_the_sword_on_one(self):
        assert command_after("start") == Command("use", {"ability": "Quake", "targets": "thug-a,thug-b"})
        assert command_after("remove 3; set aya weapon.sword.damage=9; start").verb == "attack"

    def test_it_takes_up_an_area_weapon_while_that_has_ammo(self):
        script = "set aya abilities= weapon.launcher.damage=3; start"
        assert command_after(script) == Command("switch", {"weapon": "Launcher"})
        assert command_after(f"{script}; switch launcher").answers["target"] == "thug-a,thug-b"
        assert command_after(f"{script}; set aya weapon.launcher.ammo=0").answers["weapon"] == "Sword"

    def test_it_does_not_blast_a_friend_or_a_hostage(self):
        script = "set aya abilities= at=0,0 holding=Launcher weapon.launcher.damage=3; set 2 at=1,0; set 3 at=2,0"
        assert command_after(f"{script}; start").answers["weapon"] == "Launcher"
        for side in ("party", "neutral"):
            found = command_after(f"{script}; add Clerk hp=9 at=2,1 side={side}; start")
            assert found == Command("switch", {"weapon": "Sword"})

    def test_it_neither_attacks_nor_acts_for_those_who_count_for_no_side(self):
        script = "set aya abilities= weapon.launcher.ammo=0; add Clerk hp=9 hp_now=1 side=neutral; start"
        assert command_after(f"{script}; surrender 2").answers["target"] == "thug-b"
        assert command_after(f"{script}; end; end; end") == Command("end")


def simulated(script):
    session = session_from(ENCOUNTER, script.replace("; ", "\n"))
    *_, tally = simulate(session.rules, session.fight, 40, 1, 1)
    return tally_json(session.fight, tally)


class TestTheSimulation:
    def test_an_effect_decides_a_fight(self):
        found = simulated("effect doomed damage=99; mark aya doomed")
        assert (found["wins"], found["rounds"]) == ({"party": 0, "foes": 1}, 1)

    def test_it_waits_for_reinforcements_but_not_for_a_cue(self):
        assert min(map(int, simulated("set 2,3 arrives=7")["histogram"])) >= 7
        assert simulated("add Giant hp=999 hit=99 unarmed=99 arrives=cue")["wins"]["party"] > 0.5

    def test_neutrals_neither_win_nor_are_hurt(self):
        found = simulated("add Clerk hp=9 side=neutral")
        assert (list(found["wins"]), found["draws"], found["combatants"]["clerk"]["hp"]) == (["party", "foes"], 0, 9)

    def test_it_says_what_it_leaves_out(self):
        session = session_from(ENCOUNTER, "ability Mend heal=3 everyone=yes\nset 3 arrives=cue")
        lines = left_out_lines(Words(), session.rules, session.fight)
        assert lines[1:3] == ["Never used: Mend.", "Never enter: Thug B."]


def test_a_small_volley_is_exact_and_counts_every_member():
    found, hits = odds_of(ENCOUNTER, "start; end", "volley aya"), THREE >= THREE
    assert (found.exact, found.success) == (True, chance(hits) ** 2)


def test_the_app_takes_a_small_sample_of_a_large_volley():
    session = session_from((ROOT / "saves/reactor.toml").read_text(encoding="utf-8"), "start")
    while len(turns.group_in_a_row(session.fight)) < 5:
        play_line(session, "end")
    command = grammar.parse(session.rules, "volley party")
    *steps, found = odds_in_steps(session.rules, session.fight, command, in_a_hurry=True)
    assert (len(steps), found.exact) == (FEW_SAMPLES, False)
