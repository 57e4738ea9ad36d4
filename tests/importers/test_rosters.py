import pytest

from tests.importers.reading import problem, problems, read, sheets, warnings
from tracker import rules
from tracker.importers.pasted import import_text, is_importable, roster_tables, split_rows

CLEAN = 'name,pc,hp,skills,weapon,damage\nAya,yes,12/20,"dodge 2, judo 3",Pistol,4\nThug,,9,,,\n'
SHEETS = [
    {
        "name": "Aya",
        "pc": True,
        "hp": 20,
        "hp_now": 12,
        "skills": {"dodge": 2, "judo": 3},
        "weapon": [{"name": "Pistol", "damage": 4}],
    },
    {"name": "Thug", "hp": 9},
]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", "\t"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", " , ").replace('" ', '"'),
        CLEAN.replace('"d', "“d").replace('3"', "3”"),
        CLEAN.replace("\n", ",,\n,,,\n\n"),
        CLEAN.replace("Thug", "name,pc,hp,skills,weapon,damage\nThug"),
        CLEAN.replace(",9,,,", "-,'9,-,なし,－"),
        f"```csv\n{CLEAN}```",
        "名前，ＰＣ，最大HP，現在HP，技能．回避，技能．柔道，武器1，ダメージ1\nAya，○，２０，１２，２，３，Pistol，＋４\nThug，×，9",
    ],
)
def test_each_way_of_saving_gives_the_same_sheets(text):
    found = read(text)
    assert (sheets(found), found.title, found.warnings) == (SHEETS, "", [])


@pytest.mark.parametrize("title", ["Night 3", "<Night 3>", "[Night 3]", "HP = low", "{Night 3}"])
def test_text_above_the_header_is_the_title(title):
    assert read(f"{title},,\n,,\n{CLEAN}").title == title


def test_bare_labels_are_the_sheets_where_it_has_them():
    (sheet,) = sheets(read("name,hp,weapon,hit,命中修正,weapon,weapon,weapon.hp,range\nA,5,Gun,1,2,,Bow,3,40"))
    assert (sheet["hit"], sheet["weapon"]) == (1, [{"name": "Gun", "hit": 2}, {"name": "Bow", "range": 40, "hp": 3}])


def test_labels_reach_inside_fields():
    (sheet,) = sheets(read("name,hp,防御値.銃弾,defense,skills.Stealth,skills,shield.spikes\nA,5,3,1,4,judo 2,1"))
    assert sheet["defence"] == {"impact": 1, "bullet": 3, "other": 1}
    assert (sheet["skills"], sheet["shield"]) == ({"Stealth": 4, "judo": 2}, {"spikes": 1})


def test_what_has_no_field_goes_to_the_notes():
    found = read("name,age,hp,damage,メモ,備考\nA,28,5,3,one,two, three")
    assert sheets(found)[0]["notes"] == "one\ntwo, three\nage: 28\ndamage: 3"
    assert '"age", "damage" (if it is a weapon\'s, put a "Weapon" column' in warnings(found)
    assert "Row 2 has more cells" in warnings(found)


def test_what_is_cut_or_left_out_is_listed():
    found = read(f"name,hp,id,notes\nA,30/20,x,{'n' * 10_001}\n# reserves\nB,1,x\nTotal,21")
    a, b = sheets(found)
    assert ("hp_now" in a, len(a["notes"]), "id" in b) == (False, 10_000, False)
    for said in ("(30) is cut", "notes are cut", "Row 3 is left out", "Row 5 is left out", 'id "x" is taken'):
        assert said in warnings(found)


def test_st_and_dx_mean_gurps_unless_another_is_asked_for():
    text = "name;筋力;DX;speed;hp;hp_now\nOrc;12;11;5,25;;14"
    assert sheets(read(text)) == [{"name": "Orc", "st": 12, "dx": 11}]
    assert read("name,st,hp\nOrc,12,5").rules.name == "personal"
    assert sheets(read("name,st,dx,hp\nOrc,12,11,5", "personal"))[0]["notes"] == "st: 12\ndx: 11"


def test_a_side_is_given_to_those_who_have_none():
    assert [r.combatant.side for r in read("name,hp,side\nA,1,\nB,1,味方", side="beasts").newcomers] == [
        "beasts",
        "party",
    ]


def test_every_bad_cell_is_refused_by_row_and_column():
    text = 'name,hp,notes,weapon,kind,weapon,ammo\nA,x,"two\nlines",Gun,laser\n\n,3\nC,,,,,,6\nD,20-Dec'
    assert [line[: line.index("): ") + 1] for line in problems(read, text)] == [
        "file:2: row 2 (A), column B (hp)",
        "file:2: row 2 (A), column E (kind)",
        "file:5: row 4, column A (name)",
        "file:6: row 5 (C), column B (hp)",
        "file:6: row 5 (C), column F (weapon)",
        "file:7: row 6 (D), column B (hp)",
    ]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("name,age\nA,1\nB,2", 'no "hp" column'),
        ("name,hp", "nobody to import"),
        ('name,hp,notes\nA,1,"oops\nB,2,x\n', "file:2: A cell opens a quote"),
        ('name,hp,notes\nA,1,"oops\nB,2,"x"\n', "file:2: A cell opens a quote"),
        ("name,max hp,最大HP\nA,1,2", "given twice"),
        ("name,hp\nA,n/a", '"n/a" is not a whole number'),
        ("name,hp\nA,12月20日", "took for a date"),
    ],
)
def test_a_refusal_names_the_cause(text, said):
    assert said in problem(read, text)


def test_pasted_text_is_known_by_its_content():
    toml = '[[combatant]]\nname = "A"\nhp = 3'
    pasted = [CLEAN, '{"kind": "character"}', "<room></room>", toml, "name", "Aya\t20", '{"a": 1}', "<b>x</b>", ""]
    assert list(map(is_importable, pasted)) == [True] * 3 + [False] * 6
    assert sheets(import_text(toml)) == [{"name": "A", "hp": 3}]
    assert sheets(import_text(CLEAN.replace("\n", "\r"))) == SHEETS


def test_rows_with_no_header():
    assert split_rows("Aya, Jr.\t\t20\r\n\r\nBen\t1\t9\r\n") == [["Aya, Jr.", "", "20"], ["Ben", "1", "9"]]
    assert split_rows('"a,b,c";2\nd;3') == [["a,b,c", "2"], ["d", "3"]]
    assert split_rows("Aya") == [["Aya"]]


def test_a_pasted_roster_keeps_its_bad_cells():
    roster = roster_tables("Raid\n名前,HP,judo,skills,武器,種別\nAya,lots,2,fast,Gun,laser\nBen", rules.ruleset())
    weapon = [{"name": "Gun", "kind": "laser"}]
    aya = {"name": "Aya", "hp": "lots", "skills": {"judo": "2"}, "weapon": weapon, "notes": "skills: fast"}
    assert (roster.title, roster.unchecked) == ("Raid", [aya, {"name": "Ben"}])
