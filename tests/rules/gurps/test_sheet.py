"""The fields of a GURPS sheet: how each is read, kept and written back."""

import pytest

from tests.support import session_from
from tracker.engine.message import Refusal
from tracker.engine.sheets.tables import read_sheet, write_sheet
from tracker.play.dispatch import play_line
from tracker.rules.gurps import RULESET
from tracker.rules.gurps.damage import read_damage
from tracker.rules.gurps.sheet.talents import is_near_miss
from tracker.text.wording import Words
from tracker.ui.screens.forms.grid import GridScreen
from tracker.ui.state import AppState
from tracker.ui.widgets.sheet import sheet_lines


def sheet(**fields):
    character = read_sheet(RULESET, {"name": "A", **fields}).combatant
    assert read_sheet(RULESET, write_sheet(RULESET, character)).combatant == character
    return character


def weapon(**fields):
    return sheet(weapon=[{"name": "W", "damage": "1d cr", **fields}]).weapon


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("6d×2 cr", "6dx2 cr"),
        ("8d [3d] cr ex", "8d cr ex [3d]"),
        ("6dx2(10) crushing ex [1d+1 cut]", "6dx2(10) cr ex [1d+1]"),
        ("1d-1 burn ex/point", "1d-1 burn ex/point"),
        ("2d pi+ ex", "2d pi+ ex"),
        ("1d fatigue", "1d fat"),
    ],
)
def test_damage(written, kept):
    assert str(read_damage(written)) == str(read_damage(kept)) == kept


@pytest.mark.parametrize(
    ("written", "ends"),
    [(2, (1, 2)), ("2", (1, 2)), (0, (0, 0)), ("C", (0, 0)), ("c, 1", (0, 1)), ("2,3*", (2, 3)), ("1-3", (1, 3))],
)
def test_reach(written, ends):
    assert (weapon(reach=written).shortest_reach, weapon(reach=written).longest_reach) == ends


def test_a_range_may_give_the_half_range_too():
    assert (weapon(range="150/1,850").half, weapon(range="150/1,850").range) == (150, 1850)


def test_a_parry_keeps_its_letters():
    assert (weapon(parry="-1u").parry_number, weapon(parry="-1u").unbalanced) == (-1, True)
    assert (weapon(parry="0F").fencing, weapon(parry="0F").unbalanced) == (True, False)


def test_dr_by_place_and_type():
    knight = sheet(dr={"all": 5, "pi": 12, "pi++": 9, "flexible": True}, armour="arm 4/2, left-arm 1, 胴体 7")
    words = ("skull", "eye", "groin", "right-arm", "left-arm")
    found = {word: str(knight.dr_at(knight.places[word])) for word in words}
    assert found == {"skull": "7/pi:14/pi++:11*", "eye": "0", "groin": "7", "right-arm": "4/2", "left-arm": "1"}
    assert [knight.dr_at(knight.places["face"]).against(type) for type in ("cr", "pi-", "pi++")] == [5, 12, 9]


def test_traits_have_levels_and_a_near_miss_is_noticed():
    assert sheet(traits="Hard to Kill 2, Extra Attack 1, Luck").traits == ("hard-to-kill 2", "extra-attack", "Luck")
    assert all(map(is_near_miss, ["unliving", "Injury Tolerance (Homogenous)", "combat reflex", "no-brain 2"]))
    assert not any(map(is_near_miss, ["Luck", "no-brain", "No Legs", "Hard of Hearing", "Extra Arms 2"]))


@pytest.mark.parametrize(
    "fields",
    [
        {"dr": "4/x"},
        {"dr": {"pierce-ish": 2}},
        {"armour": {"tail": 2}},
        {"armour": 3},
        {"vulnerable": {"silver": 2}},
        {"fp": 5, "fp_now": 6},
        {"locations": [{"name": "Body", "rolls": "3-17"}]},
        {"weapon": [{"name": "W", "damage": "2d cr [1d]"}]},
        {"weapon": [{"name": "W", "damage": "2d cr", "reach": "far"}]},
        {"weapon": [{"name": "W", "damage": "2d cr", "range": "10/20", "half": 5}]},
    ],
)
def test_what_cannot_be_read_is_refused(fields):
    with pytest.raises(Refusal):
        sheet(**fields)


def test_set_reaches_inside_armour_and_keeps_fp_within_its_maximum():
    session = session_from('ruleset = "gurps"\n[[combatant]]\nname = "A"\ndr = 3\nfp = "9/12"')
    play_line(session, "set a armour.skull=6/2* dr.pi=8 vulnerable.cr=2 fp=7")
    a = session.fight.combatants["a"]
    assert (a.armour, a.dr, a.vulnerable, a.fp_now, a.fp) == ({"skull": "6/2*"}, "3/pi:8", {"cr": 2}, 7, 7)
    play_line(session, "set a armour.skull=none dr.pi=none")
    assert (session.fight.combatants["a"].armour, session.fight.combatants["a"].dr) == ({}, 3)


def test_the_panel_shows_fp_armour_by_place_and_which_traits_are_only_words():
    session = session_from(
        'ruleset = "gurps"\n[[combatant]]\nname = "A"\ndr = 3\nfp = "2/12"\nbody = "unliving"\n'
        'armour = { arm = "4/2*", left-leg = 0, skull = 5 }\ntraits = ["Hard to Kill 2", "Luck"]',
        "mark a kneeling",
    )
    lines = sheet_lines(Words("en", "gurps"), RULESET, session.fight, session.fight.combatants["a"], 200)
    text = "\n".join(line.plain for line in lines)
    shown = ("kneeling", "tired", "FP 2/12", "Move 1", "arm DR 4/2*", "left leg DR 0", "unliving", "hard to kill 2")
    assert [words for words in (*shown, "(Luck)") if words not in text] == []
    assert "skull" not in text and text.count("FP") == 1


def test_an_encounter_made_in_the_app_names_the_full_rules():
    grid = GridScreen(AppState("en"), RULESET, [{}], lambda *_: None, whole=True)
    assert [grid.rulings[key] for key in ("criticals", "knockback", "arcs")] == [True, True, True]
