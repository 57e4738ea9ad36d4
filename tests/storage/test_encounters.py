import unicodedata

import pytest

from tests.importers.reading import problem, problems, read, sheets
from tracker import rules
from tracker.engine.fields import fields_of
from tracker.importers.any_file import open_file
from tracker.storage.toml.headers import LISTS

CLEAN = """title = "倉庫"
[rules]
critical = "always"
[[combatant]]
name = "アヤ"
pc = true
hp = 20
skills = { dodge = 2, judo = 3 }
[[combatant.weapon]]
name = "Pistol"
kind = "small-arm"
damage = 4
[[combatant]]
name = "チンピラ"
hp = 12
[[combatant.weapon]]
name = "Pipe"
"""
JAPANESE = """題名＝倉庫
［裁定］
クリティカル＝常に
［［キャラクター］］
名前＝「アヤ」
ＰＣ＝○
最大ＨＰ＝２０
技能＝回避２、柔道：３
［［キャラクター．武器］］
名前＝Pistol
種別＝小火器
ダメージ＝＋４
［［参加者］］
名前＝チンピラ
ｈｐ＝１２
［［combatant．武器］］
名前＝Pipe
"""


def one(lines, ruleset="personal"):
    return f'ruleset = "{ruleset}"\n[[combatant]]\nname = "A"\nhp = 5\n{lines}'


@pytest.mark.parametrize(
    "text",
    [
        JAPANESE,
        CLEAN.replace('= "', "= “").replace('"', "”"),
        CLEAN.replace('"', ""),
        CLEAN.replace("[[", "[").replace("]]", "]"),
        CLEAN.replace("title", "Title").replace("rules", "RULES").replace("small-arm", "Small_Arm"),
        CLEAN.replace('[[combatant]]\nname = "チ', '[[Combatant]]\nname = "チ'),
        CLEAN.replace("[[combatant]]", "[[Combatants]]"),
        CLEAN.replace("hp = 20", 'HP = "+20"').replace("true", "YES"),
        unicodedata.normalize("NFD", CLEAN),
        f"```toml\n{CLEAN}```\n",
    ],
)
def test_each_spelling_gives_the_clean_encounter(text):
    assert read(text) == read(CLEAN)


@pytest.mark.parametrize("encoding", ["cp932", "utf-16", "utf-16-be", "utf-8-sig"])
def test_a_file_saved_on_windows(tmp_path, encoding):
    (tmp_path / "a").write_bytes(JAPANESE.replace("\n", "\r\n").encode(encoding))
    assert open_file(tmp_path / "a") == read(CLEAN)


@pytest.mark.parametrize("name", rules.RULESETS)
def test_headers_know_every_word_for_a_weapon(name):
    assert set(fields_of(rules.ruleset(name).combatant_type)["weapon"].kind.also) == set(LISTS["weapon"])


def test_every_problem_is_listed_in_the_order_of_its_line():
    text = CLEAN.replace("always", "alway").replace("hp = 20", 'hp = "20').replace("damage", "damge")
    found = problems(read, text.replace("hp = 12", "hp = many"))
    assert [line.split(": ")[0] for line in found] == ["file:3", "file:7", "file:12", "file:15"]
    assert found[2] == 'file:12: アヤ: weapon.1.damge: No such key: "damge". Did you mean "damage"?'


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "empty"),
        ("# nothing yet\n", "no [[combatant]]"),
        ("Dear diary,\nit rained.\n", "This is not an encounter"),
        ("[project]\nversion = 1\n", 'No such key: "project"'),
        ('name = "Aya"', "needs a [[combatant]] line above it"),
        (one('title = "x"'), "goes at the top"),
        (one('[[weapon]]\nname = "Axe"'), "[[combatant.weapon]]"),
        (one("st = 12"), 'a sheet for "gurps"'),
        (one("reaction = 12", "gurps"), 'a sheet for "personal"'),
        (one("HP = 6"), "given twice"),
        (one('sp = "1.000"'), "thousands or decimals"),
        (one('speed = "1,250"', "gurps"), "thousands or decimals"),
        (one('sp = "2,5"'), '"2,5" is not a whole number'),
        (one('skills = "judo 2.5"'), "has no level"),
        (one('skills = "judo 1d6+1"'), "has no level"),
        (one('id = "x"\n[[combatant]]\nname = "B"\nhp = 1\nid = "X"'), "file:9: B: Two combatants"),
    ],
)
def test_a_refusal_names_the_cause(text, said):
    assert said in problems(read, text)[0]


@pytest.mark.parametrize(
    "skills",
    ["dodge 2 judo 3", "回避2・柔道3", "回避Lv2、柔道（３）", "Dodge: 2; JUDO = +3", "回避2レベル 柔道レベル3"],
)
def test_lists_of_skills(skills):
    assert sheets(read(one(f'skills = "{skills}"')))[0]["skills"] == {"dodge": 2, "judo": 3}


def test_a_number_may_be_part_of_a_skills_name():
    assert sheets(read(one('skills = "Area 51 lore 3"')))[0]["skills"] == {"Area 51 lore": 3}


@pytest.mark.parametrize("number", ["1,200", "1\u00a0200", "1.2E+03", "1200,0", "1200.00"])
def test_numbers_as_spreadsheets_format_them(number):
    assert sheets(read(one(f'sp = "{number}"')))[0]["sp"] == 1200


def test_a_rare_kanji_in_a_name_is_kept():
    assert read('[[combatant]]\nname = "\ufa10本"\nhp = 1').newcomers[0].combatant.name == "\ufa10本"


def test_notes_that_look_like_a_roster_leave_it_an_encounter():
    text = 'titel = "x"\n[[combatant]]\nname = "A"\nhp = 1\nnotes = """\nname,hp\nB,2\n"""'
    assert 'Did you mean "title"' in problem(read, text)
