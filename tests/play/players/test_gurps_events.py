"""What the players see of GURPS's locations, criticals, spells and feints."""

from tests.play.players.shown import log
from tests.support import session_from

ENCOUNTER = """
ruleset = "gurps"
rules = { criticals = true, knockback = true }

[[combatant]]
name = "Asta"
pc = true
speed = 7
hp = 30
weapon = [{ name = "Maul", level = 16, damage = "2d cr" }]

[[combatant]]
name = "Witch"
hp = 90
dr = 7
spell = [{ name = "Wither", level = 17, cost = 3, time = 2, damage = "1d6" }]
weapon = [{ name = "Staff", level = 19, damage = "1d cr" }]

[[combatant]]
name = "Lurker"
hidden = true
speed = 1
"""


def seen(*lines):
    return "\n".join(log(session_from(ENCOUNTER, "\n".join(["start", *lines]))))


def test_the_location_the_critical_and_the_knockback_are_public_and_the_armour_is_not():
    text = seen("attack witch where=random hit=4 location=8 critical=5 damage=6 footing=17")
    assert all(words in text for words in ("right arm", "double damage", "5 injury", "knocked back 1 m", "prone"))
    assert "DR" not in text and "7" not in text


def test_a_foes_spell_and_its_cost_stay_secret():
    text = seen("end", "cast wither asta", "end", "end", "end", "cast wither asta check=9 damage=4")
    assert "Cast" in text and "concentrating" in text and "HP 30→26" in text
    assert not any(secret in text for secret in ("Wither", "FP", "17", "of 2"))


def test_a_foes_figures_stay_secret_in_a_feint_and_a_deceptive_attack():
    text = seen("end", "feint asta style=double might=12 resist=16", "attack asta deceptive=3 hit=17")
    assert "Feint" in text and "MISS" in text
    assert not any(secret in text for secret in ("-7", "deceptive", "19"))


def test_a_blast_says_nothing_of_the_hidden():
    text = seen('blast "2d cr ex [1d]" asta:1,lurker:0 damage=12 fragments=14 location=10 shrapnel=2')
    assert "Asta" in text and "Lurker" not in text and "someone" not in text
