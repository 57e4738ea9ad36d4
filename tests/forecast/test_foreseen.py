"""A rule's own short cut to its odds must give exactly what following every die gives."""

from fractions import Fraction

import pytest

from tests.support import session_from
from tracker.commands import grammar
from tracker.forecast import odds
from tracker.forecast.branches import every_branch

ENCOUNTER = """
ruleset = "gurps"
rules = { criticals = true, knockback = true }
effect = [
    { name = "blessed", rolls = { all = 1 }, against = { all = -1 }, stats = { dr = 1 } },
    { name = "hidden", against = { hit = -2 }, until = "hurt" },
    { name = "exposed", against = { damage = 2 } },
]

[[combatant]]
name = "Ines"
speed = 7
weapon = [
    { name = "Spear", level = 16, damage = ["1d+2 imp", "1d cut", "2d cr"] },
    { name = "Pistol", level = 13, damage = "1d+1 pi+", range = 100, rof = 3, recoil = 2, natural = true },
]

[[combatant]]
name = "Guard"
hp = 6
dr = "2*"
weapon = [{ name = "Sword", level = 14, damage = "1d cut" }]
"""


def odds_both_ways(monkeypatch, script, line):
    session = session_from(ENCOUNTER, script.replace("; ", "\n"))
    rules, fight, command = session.rules, session.fight, grammar.parse(session.rules, line)
    short = any(branch and branch.foreseen for branch in every_branch(rules, fight, command, True))
    quick = odds.odds(rules, fight, command)
    monkeypatch.setattr(odds, "every_branch", lambda *given: every_branch(*given[:3]))
    return short, quick, odds.odds(rules, fight, command)


@pytest.mark.parametrize(
    ("script", "line"),
    [
        ("start", "attack 2 where=right-arm"),
        ("start", "attack 2 where=skull defence=dodge"),
        ("start", "attack 2 where=random mode=2 defence=none hit=10"),
        ("set 2 holding=unarmed hp_now=-4; start", "attack 2 where=neck mode=3 defence=parry"),
        ("set 2 traits=unnatural body=unliving fp_now=0; start", "attack 2 where=face feverish=yes defence=dodge"),
        ("start; mark 2 stunned; mark 2 crippled-left-leg", "attack 2 where=left-leg defence=dodge"),
        ("start; mark 2 unconscious", "attack 2 where=vitals"),
        ("rule criticals=no; start", "attack 2 weapon=pistol shots=3"),
        ("rule criticals=no; start", "attack 2 weapon=pistol shots=2 where=right-hand"),
        ("start", "attack 2 weapon=pistol shots=2 where=left-foot defence=none"),
        ("start; mark 1 blessed; mark 2 hidden", "attack 2 where=face defence=dodge"),
    ],
)
def test_the_short_cut_is_exact(monkeypatch, script, line):
    short, quick, slow = odds_both_ways(monkeypatch, script, line)
    assert short
    assert slow.exact
    assert quick == slow


@pytest.mark.parametrize(
    ("script", "line"), [("start", "attack 2 damage=6 defence=dodge"), ("start", "attack 2 knockdown=-4 defence=dodge")]
)
def test_a_typed_roll_still_counts(monkeypatch, script, line):
    short, quick, slow = odds_both_ways(monkeypatch, script, line)
    assert not short
    assert quick == slow


@pytest.mark.parametrize("effect", ["blessed", "exposed"])
def test_an_effect_on_the_later_rolls_still_counts(monkeypatch, effect):
    short, quick, slow = odds_both_ways(monkeypatch, f"start; mark 2 {effect}", "attack 2 defence=dodge")
    assert not short
    assert quick == slow


def test_the_chance_to_cripple(monkeypatch):
    """An arm of 6 HP is crippled by 4 injury, which 1d+2 less DR 2 does on 4 to 6."""
    _, quick, _ = odds_both_ways(monkeypatch, "start", "attack 2 where=right-arm hit=10 defence=none")
    assert quick.disabled == Fraction(1, 2)
