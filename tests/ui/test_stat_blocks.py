"""Pasting a stat block, and the rules that a new encounter starts with."""

import pytest

from tests.rules.gurps.test_stat_blocks import RAIDER
from tracker.importers.pasted import import_text

PLACES = {"start screen": (None, "", ""), "fight": ("gunfight", "<enter>", ""), "grid": (None, "n2", "<ctrl+g>")}


@pytest.mark.parametrize("place", PLACES)
def test_a_block_is_shown_and_then_joins(gm, place):
    example, before, after = PLACES[place]
    user = gm(example).press(before)
    user.paste(RAIDER)
    assert user.sees("Dodge 10  Parry 11  Block 12") and user.sees("traits: Night Vision 5")
    raider, read = user.press(f"<enter>{after}")["fen-raider"], import_text(RAIDER).newcomers[0].combatant
    assert (raider.weapons, raider.body, raider.dr, raider.dodge) == (read.weapons, read.body, read.dr, read.dodge)


def test_escape_adds_nobody(gm):
    user = gm("gunfight")
    before = user.state
    user.paste(RAIDER)
    assert user.press("<escape>").state == before


def test_the_answer_about_the_party_counts_once(gm):
    user = gm("gunfight")
    before = len(user.state["combatants"])
    user.paste(RAIDER)
    assert user.press("y<enter>")["fen-raider"].pc
    assert len(user.state["combatants"]) == before + 1


def test_what_is_left_to_the_gm_stands_above_a_long_list_of_skills(gm):
    user = gm()
    user.paste(
        "Sage\nST 9; DX 9.\nTraits: Regeneration.\nSkills: "
        + "; ".join(f"Lore {x * 9}-12" for x in "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
    )
    screen = user.screen()
    assert screen.index("Left to the GM: Regeneration") < screen.index("Lore AAAAAAAAA")


def test_a_new_encounter_has_the_rulings_that_its_ruleset_starts_with(gm):
    rulings = gm().press("n2Ogre<enter><enter>").session.fight.rulings
    assert (rulings.criticals, rulings.knockback, rulings.arcs) == (True, True, True)
