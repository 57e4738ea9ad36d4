"""Stat blocks, laid out as books, PDFs and forums have them."""

import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.importers.reading import problems, read, reread, scores, sheets, warnings
from tracker.importers.pasted import import_text, is_importable
from tracker.storage.errors import BadFile

RAIDER = """Fen Raider
ST: 12 HP: 14 Speed: 6.25
DX: 11 Will: 9 Move: 4
IQ: 8 Per: 10
HT: 13 FP: 12 SM: -1
Dodge: 10 Parry: 11 Block: 12 DR: 4/2*
Long Knife (13): 1d+1 cutting or 1d-1 impaling. Reach C, 1.
Short Bow (14): 1d-1(2) piercing. Ranged, with Acc 1, 1/2D 120, Max 180, Shots 1(2), Bulk -6.
Bite (12): 1d-2 cutting. Reach C.
Traits: Combat Reflexes; Hard to Kill 2; Injury Tolerance (No Vitals; Unliving); Night Vision 5.
Skills: Bow-14; Brawling-12; Guns/TL4 (Musket)-10; Shield-13.
"""
HEAD = "Guard\nST 11; DX 11; IQ 10; HT 11.\n"


def pasted(text):
    assert is_importable(text)
    found = import_text(text)
    assert reread(found).newcomers == found.newcomers
    return found


def one(text):
    (newcomer,) = pasted(text).newcomers
    return newcomer.combatant


def test_every_figure_of_a_block():
    found = pasted(RAIDER)
    c = found.newcomers[0].combatant
    assert (c.name, c.st, c.dx, c.iq, c.ht, c.hp, c.will, c.per, c.fp) == ("Fen Raider", 12, 11, 8, 13, 14, 9, 10, 12)
    assert (c.speed, c.move, c.sm, c.dr, c.body, scores(c)) == (6.25, 4, -1, "4/2*", "unliving", (10, 11, 12))
    assert (c.traits, c.notes) == (("combat-reflexes", "hard-to-kill 2", "no-vitals"), "traits: Night Vision 5")
    assert c.skills == {"Bow": 14, "brawling": 12, "Guns (Musket)": 10, "shield": 13}
    knife, bow, bite = c.weapons
    assert (c.weapon, knife.level, knife.damage, knife.reach) == (knife, 13, ("1d+1 cut", "1d-1 imp"), "C,1")
    assert (bow.damage, bow.acc, bow.half, bow.range, bow.bulk) == (("1d-1(2) pi",), 1, 120, 180, -6)
    assert (bow.ammo, bow.reload_time, bow.firearm, bite.natural, bite.can_parry) == (1, 2, False, True, False)
    assert (found.rulings.criticals, found.rulings.knockback, found.rulings.arcs) == (True, True, True)
    assert found.questions.confirm


def marked_up(text, before, after):
    for label in ("Fen Raider", "ST:", "DX:", "Dodge:", "DR:", "Long Knife (13):", "Traits:", "Skills:"):
        text = text.replace(label, f"{before}{label}{after}")
    return text


LAYOUTS = {
    "en dashes": RAIDER.replace("-", "–"),
    "minus signs": RAIDER.replace("-", "−"),
    "tabs and hard spaces": RAIDER.replace(": ", ":\t").replace(" ", "\u00a0"),
    "windows": RAIDER.replace("\n", " \r\n"),
    "double spaced": RAIDER.replace("\n", "\n\n"),
    "one line": RAIDER.replace("\n", " "),
    "ligatures and broken words": RAIDER.replace("fl", "ﬂ").replace("impaling", "impal-\ning").replace("w-", "w-\n"),
    "markdown": "## " + marked_up(RAIDER, "**", "**").replace("\nBite", "\n- *Bite*"),
    "quoted": textwrap.indent(RAIDER, "> "),
    "fenced": f"```\n{RAIDER}```",
    "bbcode": marked_up(RAIDER, "[b]", "[/b]"),
    "html": marked_up(RAIDER, "<b>", "</b>").replace("\n", "<br>"),
    "full width": "".join(chr(ord(x) + 0xFEE0) if "!" <= x <= "~" else x for x in RAIDER),
    "capitals": RAIDER.replace("Traits", "TRAITS").replace("Skills", "SKILLS").replace("Dodge", "DODGE"),
    "named": "Name: " + RAIDER,
    "points": RAIDER.replace("Raider", "Raider (75 points)").replace("ST: 12", "ST: 12 [20]"),
    **{
        f"wrapped at {width}": "\n".join(textwrap.fill(line, width) for line in RAIDER.splitlines())
        for width in range(24, 64, 3)
    },
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_layout_changes_nothing(layout):
    assert one(LAYOUTS[layout]) == one(RAIDER)


@pytest.mark.parametrize("gap", ["", "\n"])
def test_several_in_a_row_keep_their_own_names_and_descriptions(gap):
    texts = [
        RAIDER + "Notes: A chief would have\nST 14, DX 12, HT 13, and a better knife.\n",
        "Ember\nA walking flame that has DR 6 and\nburns down barns.\nST 15; DX 12; IQ 8; HT 12.\nSkills: Stealth-9\n",
        "Giant rat ×3\nDX 13, ST 5, HT 12, IQ 4\n",
        "Thug: ST 12; DX 11; IQ 9; HT 11. Club (12): 1d+3 cr. Dodge 7.\n",
    ]
    raider, ember, rat, thug = sheets(pasted(gap.join(texts)))
    assert [sheet["name"] for sheet in (raider, ember, rat, thug)] == ["Fen Raider", "Ember", "Giant rat", "Thug"]
    assert (raider["st"], "A chief would have ST 14" in raider["notes"]) == (12, True)
    assert (ember["notes"], "dr" in ember) == ("A walking flame that has DR 6 and burns down barns.", False)
    assert (rat["count"], rat["st"], thug["dodge"], thug["weapon"][0]["damage"]) == (3, 5, 7, "1d+3 cr")


def test_a_table_of_attributes():
    c = one("Mage\n| ST | DX | IQ | HT |\n|---|---|---|---|\n| 9 | 11 | 14 | 10 |\nSpells: Blur-15, Daze-14")
    assert (c.st, c.iq, [(s.name, s.level) for s in c.spells]) == (9, 14, [("Blur", 15), ("Daze", 14)])
    assert c.notes == "Left to the GM: what spells cost and do"


def test_japanese():
    c = one(
        "港の衛兵\n体力：１１　敏捷力：１２　知力：１０　生命力：１１\nよけ：９　受け：１０　防護点：２\n"
        "小剣（１２）：１ｄ＋１　切り。長さ１。\n特徴：我慢強さ、短気\n技能：格闘１２、小剣－１２"
    )
    assert (c.name, c.dx, c.dr, scores(c), c.weapon.damage) == ("港の衛兵", 12, 2, (9, 10, None), ("1d+1 cut",))
    assert (c.traits, c.skills) == (("high-pain-threshold",), {"brawling": 12, "小剣": 12})


@pytest.mark.parametrize(
    ("rest", "in_play"),
    [
        ("Dodge 9; Parry 10.\nAdvantages/Disadvantages: Combat Reflexes.", (9, 10, None)),
        ("Dodge: 8 Parry/Block: 9\nAxe (14): 1d cut.\nNotes: Has a medium shield (DB 2).", (8, 9, 9)),
        ("Dodge 8; Parry: N/A\nClaw (14): 1d cut.", (8, None, None)),
        ("Dodge 8; Parry: 11 (unarmed)\nBite or Claw (12): 1d cut.", (8, 11, None)),
        ("Dodge 8; Parry 12F\nRapier (14): 1d imp.\nKnife (10): 1d imp.", (8, 12, None)),
        ("Move/Dodge: 6/7\nStaff (12): 1d cr, Reach 1, 2, Parry 11.", (7, 11, None)),
    ],
)
def test_its_defences_are_final(rest, in_play):
    assert scores(one(HEAD + rest)) == in_play


@pytest.mark.parametrize(
    ("line", "fields"),
    [
        ("Punch (Brawling-12): 1d cr", {"name": "Punch", "level": 12, "natural": True}),
        ("Cosh-12, 1d cr", {"name": "Cosh", "level": 12, "damage": "1d cr"}),
        ("Knife 13 (1d-2 imp)", {"name": "Knife", "level": 13, "damage": "1d-2 imp"}),
        ("Axe (11) – sw + 2 cutting", {"name": "Axe", "damage": "sw+2 cut"}),
        ("Skills: Broadsword (A) DX+2 [8]-13.\nWeapons: Broadsword: 2 dice cutting", {"level": 13, "damage": "2d cut"}),
        ("Grenade (10): 4d¥2 cr ex [2d]. Range 35.", {"damage": "4dx2 cr ex [2d]", "range": 35}),
        (
            ".45 Pistol (12): 2d large piercing, Acc 2, Range 175/1,700, RoF 3, Shots 7+1(3), ST 10, Rcl 3.",
            {"name": ".45 Pistol", "damage": "2d pi+", "range": 1700, "rof": 3, "ammo": 8, "min_st": 10, "recoil": 3},
        ),
    ],
)
def test_ways_of_writing_an_attack(line, fields):
    (sheet,) = sheets(pasted(HEAD + line))
    assert ({key: sheet["weapon"][0][key] for key in fields}, sheet.get("notes")) == (fields, None)


def test_a_block_with_no_attacks_may_have_them_among_its_equipment():
    c = one(HEAD + "Skills\nBroadsword-15.\nEquipment\nThrusting Broadsword (1d+3 cut, 1d+1 imp), rope (10 yards).")
    assert [(w.name, w.level, w.damage) for w in c.weapons] == [("Thrusting Broadsword", 15, ("1d+3 cut", "1d+1 imp"))]


def test_wounds_and_a_dr_in_words():
    c = one(HEAD + "HP 10/16, FP 3/12, DR 6 (4 vs. crushing)")
    assert (c.hp_now, c.hp, c.fp_now, c.fp, c.dr, c.notes) == (10, 16, 3, 12, "6/4", "")


def test_a_choice_of_weapons():
    c = one(HEAD + "Weapon (14): Axe (1d+3 cutting), shortsword (1d+1 cutting\nor 1d impaling), etc. Reach 1.")
    assert [(w.name, w.damage) for w in c.weapons] == [("Axe", ("1d+3 cut",)), ("Shortsword", ("1d+1 cut", "1d imp"))]


@pytest.mark.parametrize(
    ("rest", "said"),
    [
        ("DR: 15 (not vs. silver)", "left to the GM, at the top of the notes: DR: 15 (not vs. silver)"),
        ("Move: 6/12", "notes: Move: 6/12"),
        ("Traits: DR 2 vs. fire only; Vulnerability (Silver).", "notes: DR 2 vs. fire only, Vulnerability (Silver)"),
        ("Web (14): Binding ST 25 (p. B40).", "notes: Web (14)"),
        ("Sting (14): 1d imp + follow-up 2d toxic.", "notes: Sting"),
        ("Rifle (13): 7d pi", "Rifle gives no range, so it is taken as 100 m"),
        ("HP: varies", "unclear what they belong to: HP: varies"),
        ("He bites for 1d-3 cut.", "unclear what they belong to: 1d-3 cut"),
        ("Dodge 8\nDodge 9", "unclear what they belong to: Dodge 9"),
        ("PD/DR: 2/3", "third edition"),
    ],
)
def test_nothing_that_matters_is_passed_over_in_silence(rest, said):
    assert said in warnings(pasted(HEAD + rest))


def test_a_follow_up_is_no_choice_of_damage():
    assert one(HEAD + "Sting (14): 1d imp + follow-up 2d toxic.").weapon.damage == ("1d imp",)


def test_a_beast_with_its_dr_and_teeth_among_its_traits():
    c = one("ST 10; DX 12; IQ 4; HT 12.\nFP: N/A\nTraits: DR 1; Quadruped; Sharp Teeth.\nSkills: Brawling-14.")
    assert (c.name, c.dr, c.fp, c.weapon.level, c.weapon.damage) == ("NPC", 1, 0, 14, ("thr cut",))


@pytest.mark.parametrize("text", ["ST 11", "He has ST 11, DX 12 and a hat.", "1st 2, dx 3", "damage orc 3"])
def test_other_text_is_no_stat_block(text):
    assert not is_importable(text)


def test_a_broken_encounter_with_a_block_in_its_notes_is_still_refused_as_one():
    assert (
        "file:1: Cannot read" in problems(read, f'titel "Fen"\n[[combatant]]\nname = "A"\nnotes = """\n{RAIDER}"""')[0]
    )


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(0, len(RAIDER)), st.integers(0, 9), st.text("09:;(/)-*.\n dSTİ", max_size=7))))
def test_a_damaged_block_is_read_or_refused(edits):
    text = RAIDER
    for at, length, new in edits:
        text = text[:at] + new + text[at + length :]
    try:
        found = import_text(text)
    except BadFile:
        return
    assert reread(found).newcomers == found.newcomers
