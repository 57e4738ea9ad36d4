"""The odds against icepool's, with the rules written out again here."""

from fractions import Fraction

import icepool
import pytest
from icepool import Die, d6

from tests.support import session_from
from tracker.commands import grammar
from tracker.engine.message import Refusal
from tracker.forecast.odds import odds

THREE = 3 @ d6
MISS = -1


def odds_of(encounter, script, line):
    session = session_from(encounter, script.replace("; ", "\n"))
    return odds(session.rules, session.fight, grammar.parse(session.rules, line))


def chance(die, outcome=True):
    return Fraction(die.quantity(outcome), die.denominator())


def assert_blow(found, blow, down):
    """`blow` is the HP lost, or MISS."""
    lost = blow.map(lambda n: max(n, 0))
    assert found.success == 1 - chance(blow, MISS)
    assert found.damage == {n: chance(lost, n) for n in lost.outcomes() if lost.quantity(n)}
    assert found.mean_damage == lost.mean()
    assert found.down == down


PERSONAL = """
[[combatant]]
name = "Aya"
pc = true
hp = 20
reaction = 9
hit = 2
body = 1
wits = 2
unarmed = 1
critical = 1
shield = { spikes = 2 }
skills = { sword = 1, judo = 3, might = 2, shield = 4, medicine = 3 }
weapon = [
    { name = "Sword", skill = "sword", hit = 1, damage = 3, critical = 2 },
    { name = "Pistol", kind = "small-arm", hit = 4, damage = 2 },
]

[[combatant]]
name = "Thug"
hp = 14
evade = 3
guard = 1
will = 2
body = 2
tough = 1
defence = { impact = 1, bullet = 4, other = 2 }
skills = { dodge = 2 }
weapon = [{ name = "Knife", hp = 7 }]
"""


def personal_blow(hit=4, evade=5, damage=3, defence=2, critical=3, guard=1, ruling="check", bonus=0, helpless=False):
    def after_table(roll):
        if roll >= 20:
            return (d6 + damage + 10) * 2
        rows = {13: 2, 14: 3, 15: d6, 16: d6 + 1, 17: d6 + 2, 18: 2 @ d6, 19: 2 @ d6 + 2}
        return d6 + damage + rows.get(roll, 0)

    plain, crit = (die.map(lambda n: max(0, n - defence)) for die in (d6 + damage, (THREE + critical).map(after_table)))
    if helpless:
        return plain if ruling == "never" else crit

    def against(evade_dice):
        failed = {"check": THREE + guard < 12, "fumble": evade_dice <= 4, "always": True, "never": False}[ruling]
        return (THREE + hit >= Die([bonus]) + evade + evade_dice).if_else(Die([failed]).if_else(crit, plain), MISS)

    return THREE.map(against)


PISTOL = {"hit": 6, "evade": 3, "damage": 2, "defence": 4, "critical": 1}


@pytest.mark.parametrize(
    ("script", "line", "hp", "numbers"),
    [
        ("", "attack 2", 14, {}),
        ("", "attack 2 hit=+2 guard=-3", 14, {"hit": 6, "guard": -2}),
        ("rule critical=fumble", "attack 2", 14, {"ruling": "fumble"}),
        ("rule critical=always", "attack 2", 14, {"ruling": "always"}),
        ("rule critical=never", "attack 2", 14, {"ruling": "never"}),
        ("rule critical=ask", "attack 2", 14, {"ruling": "never"}),
        ("rule critical=ask", "attack 2 crit=yes", 14, {"ruling": "always"}),
        ("mark 2 defending", "attack 2", 14, {"bonus": d6}),
        ("rule critical=fumble; mark 2 defending", "attack 2", 14, {"bonus": d6, "ruling": "fumble"}),
        ("damage 1 17; damage 2 6", "attack 2", 8, {"hit": 2, "evade": 4, "guard": 0}),
        ("mark 2 knocked-out", "attack 2", 0, {"helpless": True}),
        ("mark 2 dazed", "attack 2 flat=yes", 14, {"evade": 1, "defence": 1}),
        ("", "attack 2 pull=2", 14, {"damage": 1, "ruling": "never"}),
        ("", "attack 2 weapon=unarmed", 14, {"hit": 2, "damage": 1, "defence": 1, "critical": 1}),
        ("", "bash 2", 14, {"hit": 6, "damage": 3, "defence": 1, "critical": 1}),
        ("switch pistol", "attack 2", 14, PISTOL),
        ("switch pistol; mark 2 deep-cover; mark 1 partial-cover", "attack 2 moving=yes", 14, PISTOL | {"hit": -2}),
    ],
)
def test_a_personal_blow(script, line, hp, numbers):
    blow = personal_blow(**numbers)
    assert_blow(odds_of(PERSONAL, f"start; {script}", line), blow, down=chance(blow >= hp))


def lands(hit):
    return chance(THREE + hit >= THREE + 5)


STRONGER = chance(THREE + 3 > THREE + 2)


@pytest.mark.parametrize(
    ("script", "line", "success"),
    [
        ("start", "stun 2", lands(4) * chance(THREE + 2 < 12)),
        ("start", "stun 2 level=3", lands(0) * chance(THREE + 2 < 18)),
        ("start", "grapple 2", lands(5) * STRONGER),
        ("start", "grapple 2 then=pin", lands(2)),
        ("start; grapple 2 then=pin hit=18 evade=3; end", "escape", chance(THREE + 2 > THREE + 3)),
        ("start", "disarm 2", lands(0) * STRONGER),
        ("start", "break 2", lands(0) * chance(d6 + 3 >= 7)),
        ("start surprise=partial lead.party=1-20; end", "recover", chance(THREE + 2 + 1 >= 12)),
        ("start; dash; end; end", "dash", chance(THREE + 1 >= 15)),
        ("damage 2 1; start", "aid 2", chance(THREE + 3 + 1 >= 12)),
        ("damage 1 12", "aid 1", chance(THREE + 3 - 1 >= 15)),
        ("damage 1 18", "treat 1", chance(THREE + 3 - 2 >= 12)),
        ("damage 2 14; abandon 2", "aid 2", chance(THREE + 2 + 1 >= 18)),
    ],
)
def test_the_whole_effect_of_a_personal_action(script, line, success):
    assert odds_of(PERSONAL, script, line).success == success


GURPS = """
ruleset = "gurps"

[[combatant]]
name = "Ines"
pc = true
st = 13
iq = 11
speed = 7
shield = { spikes = 1 }
skills = { shield = 12 }
weapon = [
    { name = "Sword", level = 15, damage = ["sw+1 cut", "thr+2 imp"] },
    { name = "Rifle", level = 13, damage = ["4d(2) pi+", "1d-3(0.5) pi-", "20d pi"], range = 100, acc = 3 },
]

[[combatant]]
name = "Orc"
hp = 12
ht = 11
dodge = 8
dr = 3
shield = { db = 1 }
skills = { shield = 12 }
weapon = [{ name = "Axe", level = 16, damage = "sw cut" }]
"""


def passes(level):
    return THREE.map(lambda n: n <= 4 or n <= min(level, 16))


def gurps_blow(level=15, defence=12, dice=2, adds=0, dr=3, times=Fraction(3, 2), least=1):
    def injury(rolled):
        through = max(rolled + adds, least) - dr
        return max(1, int(through * times)) if through > 0 else 0

    def after(roll):
        if roll == 3:
            return injury(6 * dice)
        if roll == 4 or (roll == 5 and level >= 15) or (roll == 6 and level >= 16):
            return hurt
        if roll > min(level, 16):
            return MISS
        return hurt if defence is None else passes(defence).if_else(MISS, hurt)

    hurt = (dice @ d6).map(injury)
    return THREE.map(after)


def orc_falls(injury, hp):
    """With HT 11 and a maximum of 12. Any failed death roll fells him, and a knockdown roll of 16 or more."""
    if hp - injury <= -60:
        return True
    rolls = sum(hp - injury <= limit < hp for limit in (-12, -24, -36, -48))
    stands = icepool.map(lambda *passed: all(passed), Die([True]), *[passes(11)] * rolls)
    return stands.if_else(THREE >= 16 if injury > 6 else False, True)


RIFLE = {"level": 13, "defence": 8, "dice": 4, "dr": 1}


@pytest.mark.parametrize(
    ("script", "line", "hp", "numbers"),
    [
        ("", "attack 2", 12, {}),
        ("", "attack 2 defence=dodge retreat=yes hit=-5", 12, {"level": 10}),
        ("", "attack 2 defence=block mode=2", 12, {"defence": 10, "dice": 1, "adds": 2, "times": 2}),
        ("", "attack 2 defence=none style=determined", 12, {"level": 19, "defence": None}),
        ("", "attack 2 style=strong flat=yes", 12, {"adds": 2, "times": 1, "least": 0}),
        ("", "attack 2 style=moving st=10", 12, {"level": 9, "dice": 1, "adds": 1}),
        ("mark 2 stunned; mark 1,2 prone", "attack 2", 12, {"level": 11, "defence": 5}),
        ("set 2 hp_now=-10", "attack 2 defence=dodge", -10, {"defence": 5}),
        ("", "bash 2", 12, {"level": 12, "defence": 10, "dice": 1, "adds": 1, "times": 1, "least": 0}),
        ("!switch rifle", "attack 2", 12, RIFLE),
        ("!switch rifle; !aim 2; set 2 hp_now=-30", "attack 2 range=9", -30, RIFLE | {"level": 12, "defence": 4}),
        ("!switch rifle; set 2 dr=1", "attack 2 mode=2", 12, RIFLE | {"dice": 1, "adds": -3, "dr": 2, "times": 0.5}),
        ("!switch rifle", "attack 2 mode=3", 12, RIFLE | {"dice": 20, "dr": 3, "times": 1}),
    ],
)
def test_a_gurps_blow(script, line, hp, numbers):
    blow = gurps_blow(**numbers)
    down = chance(blow.map(lambda injury: injury > 0 and orc_falls(injury, hp)))
    assert_blow(odds_of(GURPS, f"start; {script}", line), blow, down)


@pytest.mark.parametrize(
    ("script", "line", "success"),
    [
        ("start", "disarm 2", (1 - chance(gurps_blow(level=9), MISS)) * chance(15 - THREE > 16 - THREE)),
        ("start", "break 2 defence=dodge", chance(gurps_blow(level=11, defence=9, dr=4, times=1) >= 10)),
        ("set 2 weapon.axe.hp=4; start", "break 2", chance(gurps_blow(level=11, dr=4, times=1) >= 4)),
        ("start surprise=total by=foes freeze=1; end", "recover", chance(passes(11))),
        ("start; mark 1 stunned", "recover", chance(passes(10))),
        ("set 1 hp_now=-26; start", "endure", chance(passes(8))),
    ],
)
def test_the_whole_effect_of_a_gurps_action(script, line, success):
    assert odds_of(GURPS, script, line).success == success


def test_dice_that_are_typed_count_as_fallen():
    found = odds_of(PERSONAL, "start", "attack 2 hit=18 evade=3 guard=3 critical=15 damage=1")
    assert found.damage == {n + 2: chance(2 @ d6, n) for n in range(2, 13)}


def test_odds_roll_no_die_and_touch_nothing(monkeypatch):
    session = session_from(PERSONAL, "start")
    before = session.copy()
    monkeypatch.delattr("tracker.engine.dice.Stream.roll")
    assert odds(session.rules, session.fight, grammar.parse(session.rules, "attack 2")).rolled
    assert not odds(session.rules, session.fight, grammar.parse(session.rules, "defend")).rolled
    assert session == before


@pytest.mark.parametrize(
    ("encounter", "line", "reason"),
    [
        (PERSONAL, "attack 1", "refuse.self"),
        (PERSONAL, "attack 2 hit=19", "bad-total"),
        (PERSONAL, "attack 2 hti=+1", "unknown-near"),
        (PERSONAL, "undo", "no-odds"),
        (GURPS, "attack 2 hit=-13", "level-too-low"),
        (GURPS, "attack 2 weapon=rifle", "not-in-hand"),
    ],
)
def test_a_command_that_would_be_refused_is(encounter, line, reason):
    with pytest.raises(Refusal, match=reason):
        odds_of(encounter, "start", line)


def test_enormous_dice_are_sampled_and_said_to_be():
    found = odds_of(GURPS, "set 1 hp=9999 hp_now=9999; start", "damage 1 100d300 knockdown=3 death=3 death.2=3")
    assert not found.exact and sum(found.damage.values()) == 1
    assert float(found.mean_damage) == pytest.approx(100 * 150.5, rel=0.01)
