"""The odds of locations, criticals and bursts against icepool's, with the rules written out again here."""

from fractions import Fraction

import icepool
import pytest
from icepool import Die, d6

from tests.forecast.test_odds import MISS, THREE, assert_blow, chance, odds_of, passes
from tests.support import session_from
from tracker.commands import grammar
from tracker.forecast.branches import every_branch

# The ogre has 24 HP, HT 11, DR 3 and dodge 8.
ENCOUNTER = """
ruleset = "gurps"

[[combatant]]
name = "Ines"
pc = true
speed = 7
skills = { first-aid = 12 }
spell = [{ name = "Spark", level = 13, cost = 2, damage = "1d6", type = "burn", resist = { check = "dx" } }]
weapon = [
    { name = "Spear", level = 16, damage = ["2d imp", "2d cut"] },
    { name = "Carbine", level = 14, damage = "2d pi", range = 100, rof = 3, recoil = 2, natural = true },
]

[[combatant]]
name = "Ogre"
hp = 24
ht = 11
dodge = 8
dr = 3
"""

# For each place: DR, the multiplier for impaling, the least that cripples, and the modifier to knockdown.
PLACES = {
    "torso": (3, 2, None, 0),
    "skull": (5, 4, None, -10),
    "face": (3, 2, None, -5),
    "neck": (3, 2, None, 0),
    "groin": (3, 2, None, -5),
    "vitals": (3, 3, None, -5),
    "limb": (3, 1, 13, 0),
    "extremity": (3, 1, 9, 0),
}
BY_ROLL = {3: "skull", 4: "skull", 5: "face", 9: "torso", 10: "torso", 11: "groin", 15: "extremity", 16: "extremity"}
BY_ROLL |= {17: "neck", 18: "neck"} | dict.fromkeys((6, 7, 8, 12, 13, 14), "limb")
NOTHING = (MISS, False)


def out_cold(level):
    """A knockdown roll that fails by 5 or more, or critically."""
    return THREE.map(lambda n: n > 4 and (n - level >= 5 or n == 18 or (n == 17 and level <= 15)))


def fells(injury, hp=24, major=False, modifier=0, stunning=False):
    if hp - injury <= -120:
        return Die([True])
    deaths = sum(hp - injury <= limit < hp for limit in (-24, -48, -72, -96))
    lives = icepool.map(lambda *passed: all(passed), Die([True]), *[passes(11)] * deaths)
    if injury > 12 or (major and injury):
        return lives.if_else(out_cold(11 + modifier), True)
    return lives.if_else(out_cold(11) if stunning and injury >= 2 else False, True)


def wound(damage, place="torso", dr=None, major=False):
    """The injury, and whether it takes the ogre out of the fight."""
    armour, times, cripples, modifier = PLACES[place]
    injury = min(max(0, damage - (armour if dr is None else dr)) * times, cripples or 999)
    falls = fells(injury, 24, major or injury == cripples, modifier, place in ("skull", "face", "vitals"))
    return falls.map(lambda down: (injury, down))


def blow(place="torso", **more):
    return (2 @ d6).map(lambda damage: wound(damage, place, **more))


def attack(level, hit, critical, greatest, astray=None):
    def after(roll):
        if roll <= 4 or (roll == 5 and level >= 15) or (roll == 6 and level >= 16):
            return greatest if roll == 3 else critical
        lands = hit if roll <= min(level, 16) else astray if roll == level + 1 and roll < 17 else None
        return NOTHING if lands is None else passes(8).map(lambda dodged: NOTHING if dodged else lands)

    return THREE.map(after)


def assert_result(found, result):
    assert found.exact
    assert_blow(found, result.marginals[0], chance(result.marginals[1]))


@pytest.mark.parametrize(
    ("where", "place", "level", "may_stray"),
    [("skull", "skull", 9, True), ("vitals", "vitals", 13, True), ("hand", "extremity", 12, False)],
)
def test_an_aimed_blow(where, place, level, may_stray):
    result = attack(level, blow(place), blow(place), wound(12, place), blow() if may_stray else None)
    assert_result(odds_of(ENCOUNTER, "start", f"attack 2 where={where}"), result)


def test_a_random_location():
    anywhere = THREE.map(lambda roll: blow(BY_ROLL[roll]))
    result = attack(16, anywhere, anywhere, THREE.map(lambda roll: wound(12, BY_ROLL[roll])))
    assert_result(odds_of(ENCOUNTER, "start", "attack 2 where=random"), result)


def test_the_critical_table():
    def row(roll):
        if times := {3: 3, 18: 3, 5: 2, 16: 2}.get(roll):
            return (2 @ d6).map(lambda damage: wound(damage * times))
        if roll in (6, 15):
            return wound(12)
        return blow(dr=1) if roll in (4, 17) else blow(major=roll in (7, 13, 14))

    critical = THREE.map(row)
    assert_result(odds_of(ENCOUNTER, "rule criticals=yes; start", "attack 2"), attack(16, blow(), critical, critical))


def burst(hits, first=2 @ d6):
    """No three of these can do more than 27, so there is no major wound and no death roll."""
    return sum(((die - 3).clip(0, None) for die in [first, *[2 @ d6] * (hits - 1)]), Die([0])) if hits else Die([MISS])


def test_a_burst_of_three():
    def after(roll):
        if roll > 14:
            return MISS
        hits = min(3, 1 + (14 - roll) // 2)
        if roll <= 4:
            return burst(hits, Die([12])) if roll == 3 else burst(hits)
        return THREE.map(lambda dodge: burst(0 if dodge <= 4 else max(0, hits - max(0, 9 - dodge))))

    found = odds_of(ENCOUNTER, "start", "attack 2 weapon=carbine shots=3")
    assert found.exact
    assert_blow(found, THREE.map(after), 0)


@pytest.mark.parametrize(("script", "most"), [("start", 800), ("set 2 hp=10 dr=0; start", 4000)])
def test_a_burst_merges_its_branches(script, most):
    session = session_from(ENCOUNTER, script.replace("; ", "\n"))
    command = grammar.parse(session.rules, "attack 2 weapon=carbine shots=3")
    runs = list(every_branch(session.rules, session.fight, command))
    assert sum(branch.weight for branch in runs if branch) == 1
    assert len(runs) < most


def lands(level):
    return 1 - chance(attack(level, *[Die([(1, False)])] * 3), NOTHING)


def ahead(mine, theirs):
    return chance(mine - THREE > theirs - THREE)


def margin(level):
    return THREE.map(lambda roll: max(0, level - roll) if roll < 17 else 0)


HELD = "start; !grapple 2 where=neck hit=4"


@pytest.mark.parametrize(
    ("script", "line", "success"),
    [
        ("start", "grapple 2", lands(10)),
        ("start", "slam 2", lands(10)),
        ("start", "feint 2", chance(margin(16) > margin(10))),
        (HELD, "takedown", ahead(10, 10)),
        (HELD + "; mark 2 prone", "pin", ahead(10, 10)),
        (HELD, "choke", ahead(10, 11)),
        (HELD + "; end", "escape", ahead(10, 15)),
        ("start", "cast spark 2 range=2", chance(passes(11)) * chance(passes(10), False)),
        ("set 1 hp_now=3", "aid 1", chance(passes(12))),
        ("set 1,2 hp_now=3", "day", chance(passes(10)) * chance(passes(11))),
        ("start", "evaluate 2", 1),
    ],
)
def test_the_whole_effect_of_an_action(script, line, success):
    assert odds_of(ENCOUNTER, script, line).success == success


def test_a_blast_has_odds_for_each_target():
    found = odds_of(ENCOUNTER, "start", 'blast "3d cr ex" 1:2,2:0')
    assert found.exact
    assert found.targets["ines"].mean_damage == (THREE // 6).mean()
    assert found.targets["ogre"].mean_damage == Fraction(15, 2)
