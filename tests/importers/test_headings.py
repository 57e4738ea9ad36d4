"""People's own headings and ways of writing, and what the GM is told of them."""

import pytest

from tests.importers.reading import problem, read, sheets, warnings
from tests.support import session_from
from tracker import rules
from tracker.importers.pasted import is_importable, roster_tables
from tracker.play.dispatch import play_line
from tracker.storage.sessions.session_file import Encoder
from tracker.text.wording import Words
from tracker.ui.screens.forms.grid.rows import GridRows

HURT = {"hp": 20, "hp_now": 12}
GURPS = {"st": 11, "dx": 12}


@pytest.mark.parametrize(
    ("header", "row", "sheet"),
    [
        ("Players,Health", "A,44", {"hp": 44}),
        ("Monster:,[Hit Points]", "A,12/20", HURT),
        ("Name,Max HP,Current HP", "A,20,12", HURT),
        ("Name,HP,Max HP", "A,12,20", HURT),
        ("Name,Max. HP,Hit Points (HP)", "A,20,12", HURT),
        ("Name?,HP (current),HP (max)", "A,12,20", HURT),
        ("キャラ名,残りＨＰ,ＨＰ（最大）", "A,12,20", HURT),
        (
            "Name,HP,Init,PC?,Hidden?,Qty",
            "A,9,14,yes,○,3",
            {"hp": 9, "reaction": 14, "pc": True, "hidden": True, "count": 3},
        ),
        ("【名前】,HP,イニシアチブ,数", "A,9,7.5,2", {"hp": 9, "reaction": 7, "count": 2}),
        ("Name,HP,Player?", "A,9,yes", {"hp": 9, "pc": True}),
        (
            "Name,HP,Weapon Name,Dmg,Range (m)",
            "A,9,Bow,2,30",
            {"hp": 9, "weapon": [{"name": "Bow", "range": 30, "damage": 2}]},
        ),
        ("Name,ST:,DX:,Health,Basic Speed,Basic Move", "A,11,12,13,6.5,4", GURPS | {"ht": 13, "speed": 6.5, "move": 4}),
        ("Name,Strength (ST),[DX],Advantages", "A,11,12,Combat Reflexes", GURPS | {"traits": ["combat-reflexes"]}),
    ],
)
def test_a_heading_is_read_and_its_reading_reported(header, row, sheet):
    found = read(f"{header}\n{row}")
    assert sheets(found) == [{"name": "A"} | sheet]
    assert warnings(found).startswith('Read "')


@pytest.mark.parametrize(
    ("header", "row", "noted"),
    [
        ("Name,Player,HP", "A,Sam,9", {"Player": "pc"}),
        ("Player,Character,HP", "Sam,A,9", {"Player": "pc"}),
        ("Name,Health,HP", "A,5,9", {"Health": "hp"}),
        ("Name,HP,Init,Initiative", "A,9,2,14", {"Init": "reaction", "Initiative": "reaction"}),
        ("Number,Name,HP", "7,A,9", {"Number": "count"}),
        (
            "Name,HP,Current HP (temp),Reacton,age,empty",
            "A,9,3,4,5,",
            {"Current HP (temp)": "hp", "Reacton": "reaction", "age": None},
        ),
        ("Name,HP,Initiative", "A,9,1d20+2", {"Initiative": "reaction"}),
    ],
)
def test_what_could_be_two_things_goes_to_the_notes_and_is_listed_once(header, row, noted):
    found = read(f"{header}\n{row}\n{row}")
    sheet = sheets(found)[0]
    assert (sheet["name"], sheet["hp"], set(sheet)) == ("A", 9, {"name", "hp", "notes"})
    assert found.labels_in_notes == noted
    assert [warnings(found).count(f'"{label}"') for label in noted] == [1] * len(noted)


@pytest.mark.parametrize(
    ("numbers", "counts"), [("313", "313"), ("14", "14"), ("123", "111"), ("213", "111"), ("125", "111")]
)
def test_number_is_a_count_unless_it_could_number_the_rows(numbers, counts):
    found = read("Name,HP,Number\n" + "".join(f"A,9,{number}\n" for number in numbers))
    assert "".join(str(newcomer.count) for newcomer in found.newcomers) == counts


@pytest.mark.parametrize(
    "header",
    ["Name,HP,Initiative,Evade,Armor,Attack,Damage,Weapon,Qty", "名前,HP,反応値,回避値,防御値,命中,ダメージ,武器,人数"],
)
def test_a_lone_weapons_numbers_may_come_before_its_name(header):
    found = read(f"{header}\nA,9,8,3,1,5,1d6+2,Axe,2")
    numbers = {"count": 2, "hp": 9, "reaction": 8, "evade": 3, "defence": 1}
    assert sheets(found) == [{"name": "A", **numbers, "weapon": [{"name": "Axe", "hit": 5, "damage": 2}]}]
    assert "as the weapon's Hit" in warnings(found) and "as the weapon's Damage" in warnings(found)


@pytest.mark.parametrize(
    ("text", "noted"),
    [
        ("Name,HP,Damage,Weapon,Weapon\nA,9,2,Axe,Bow", "Damage: 2"),
        ("Name,HP,Damage,Weapon\nA,9,2d6,Axe", "Damage: 2d6"),
        ("Name,HP,Damage,Weapon\nA,9,2,", "Damage: 2"),
        ("Name,HP,Attack,Weapon\nA,9,Bite,Axe", "Attack: Bite"),
        ("No.,Name,HP\n7,A,9", "No.: 7"),
        ("Name,ST,DX,Level,Weapon,Damage,Skill\nA,9,9,3,Axe,1d cut,12", "Level: 3"),
    ],
)
def test_a_column_that_may_not_be_what_the_grid_means_is_kept_and_listed(text, noted):
    found = read(text)
    assert sheets(found)[0]["notes"] == noted and f'"{noted.partition(":")[0]}"' in warnings(found)


@pytest.mark.parametrize("weapon_first", [False, True])
@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("ruleset", ["personal", "gurps"])
def test_every_heading_of_the_grid_is_read(ruleset, language, weapon_first):
    grid = GridRows(rules.ruleset(ruleset), lambda: Words(language, ruleset))
    headings = [each.plain.strip(" →") for each in grid.draw([], 0, 0, 200)[0]]
    values = {
        "personal": ["A", "2", "yes", "9", "8", "3", "1", "5", "2", "thrown", "4", "Axe"],
        "gurps": ["A", "2", "yes", "11", "12", "9", "13", "14", "2", "15", "1d cut", "20", "Axe"],
    }[ruleset]
    rows = [[row[-1], *row[:-1]] if weapon_first else row for row in (headings, values)]
    found = read("\n".join(map(",".join, rows)), ruleset)
    who = found.newcomers[0].combatant
    assert (found.newcomers[0].count, who.pc, who.notes, who.weapon.name) == (2, True, "", "Axe")
    if ruleset == "gurps":
        assert (who.st, who.dx, who.iq, who.ht, who.hp, who.dr) == (11, 12, 9, 13, 14, 2)
        assert (who.weapon.level, who.weapon.range) == (15, 20)
    else:
        assert (who.reaction, who.defence.other, who.sp, who.weapon.damage, who.weapon.kind) == (8, 1, 4, 2, "thrown")
        assert (who.hit + who.weapon.hit, who.evade or who.skills["dodge"]) == (5, 3)


@pytest.mark.parametrize("heading", ["Dodge", "回避"])
def test_dodge_is_said_to_be_a_skill_unless_evade_has_a_column(heading):
    found = read(f"Name,HP,{heading}\nA,9,3")
    assert sheets(found)[0]["skills"] == {"dodge": 3} and "not as Evade" in warnings(found)
    assert not read(f"Name,HP,Evade,{heading}\nA,9,2,3").warnings


def test_hp_is_the_maximum_in_a_row_that_gives_no_other():
    found = read("Name,HP,Max HP\nA,12,20\nB,12,\nC,,20\nD,12/20,20")
    assert [(r.combatant.hp_now, r.combatant.hp) for r in found.newcomers] == [(12, 20), (12, 12), (20, 20), (12, 20)]


def test_initiative_that_other_figures_follow_from_is_pointed_out_and_gives_way():
    assert "If it was rolled" in warnings(read("Name,ST,DX,Initiative\nA,11,12,14"))
    assert sheets(read("Name,ST,DX,Initiative,Basic Speed\nA,11,12,14,6"))[0]["speed"] == 6


def test_a_needed_value_under_such_a_heading_is_still_refused():
    assert "row 2 (A), column B (Hit Points)" in problem(read, "Name,Hit Points\nA,lots")


def test_a_title_or_a_pasted_row_is_not_taken_for_a_header():
    assert read("Monsters\nMonster,HP\nOrc,9").title == "Monsters"
    assert read("Monsters,HP\nName,HP\nOrc,9").title == "Monsters HP"
    assert not is_importable("Monster\t3\t10\nOrc\t1\t9")


def test_a_roster_pasted_with_bad_cells_is_reported_too():
    roster = roster_tables("Monster,HP,age\nA,lots,3", rules.ruleset())
    assert roster.unchecked == [{"name": "A", "hp": "lots", "notes": "age: 3"}]
    assert [warning.key for warning in roster.warnings] == ["import.headings", "import.noted"]


def with_skills(ruleset, skills):
    return f'ruleset = "{ruleset}"\n[[combatant]]\nname = "A"\nhp = 9\nskills = "{skills}"'


@pytest.mark.parametrize(
    ("ruleset", "text", "levels"),
    [
        ("gurps", "Broadsword-13; Shield–12", {"Broadsword": 13, "shield": 12}),
        ("gurps", "Guns/TL8 (Pistol)-14, Fast-Draw - 11", {"Guns/TL8 (Pistol)": 14, "Fast-Draw": 11}),
        ("gurps", "Axe-13 Karate-12", {"Axe": 13, "karate": 12}),
        ("gurps", "剣ー１３、ダガー１２、レーザー－１１", {"剣": 13, "ダガー": 12, "レーザー": 11}),
        ("personal", "dodge -1, judo-2, 空手ー3, レーザー3", {"dodge": -1, "judo": -2, "karate": -3, "レーザー": 3}),
    ],
)
def test_a_dash_before_a_level(ruleset, text, levels):
    found = read(with_skills(ruleset, text))
    assert (found.newcomers[0].combatant.skills, found.warnings) == (levels, [])
    session = session_from(with_skills(ruleset, "x 1"), f'set A skills="{text}"')
    assert session.fight.find("A").skills == levels


def test_a_value_that_cannot_be_right_gets_a_warning():
    found = read(with_skills("gurps", "Axe -3, Bow DX-1"))
    assert warnings(found) == "A: this cannot be right, so check it: skills.Axe=-3, skills.Bow DX=-1"
    found = read("Name,ST,DX,Weapon,Skill,Damage,Parry\nA,11,-2,Axe,Axe-13,1d cut,9")
    assert warnings(found).endswith("weapon.Axe.skill=Axe-13, dx=-2")


def test_a_session_with_a_negative_level_opens_and_keeps_it():
    session = read(Encoder().encode(session_from(with_skills("gurps", "Axe -13"))).decode())
    play_line(session, "set A skills.Bow=9")
    assert session.fight.find("A").skills == {"Axe": -13, "Bow": 9}
