import json
import zipfile

import pytest

from tests.importers.reading import problem, problems, read, sheets, warnings
from tracker.importers.any_file import open_file


def ccfolia(name="A", hp=(5, 9), params=None, **data):
    status = [{"label": "ＨＰ", "value": hp[0], "max": hp[1]}] if hp else []
    labelled = [{"label": label, "value": value} for label, value in (params or {}).items()]
    return json.dumps({"kind": "character", "data": {"name": name, "status": status, "params": labelled} | data})


def piece(name, detail='<data name="HP" type="numberResource" currentValue="7">18</data>', place="table"):
    return f"""<character location.name="{place}"><data name="character">
      <data name="common"><data name="name">{name}</data><data name="size">1</data></data>
      <data name="detail"><data name="group">{detail}</data></data></data>
      <chat-palette>2d6</chat-palette></character>"""


def zipped(path, members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return path


@pytest.mark.parametrize(("hp", "now", "most"), [((5, 9), 5, 9), ((5, 0), 5, 5), ((12, 9), 9, 9), (("-2", "9"), -2, 9)])
def test_a_status_named_hp(hp, now, most):
    sheet = read(ccfolia(hp=hp)).newcomers[0].combatant
    assert (sheet.hp_now, sheet.hp) == (now, most)


def test_a_value_that_its_field_cannot_take_is_a_note():
    params = {"知力": "1d6", "回避": "２", "防御値": "革鎧", "holding": "Axe", "名前": "B", "job": "spy", "体力": ""}
    (sheet,) = sheets(read(ccfolia(params=params, memo="Tall.", commands="2d6", color="#fff")))
    assert sheet["notes"] == "Tall.\n知力: 1d6\n防御値: 革鎧\nholding: Axe\n名前: B\njob: spy\ncommands: 2d6"
    assert (sheet["name"], sheet["skills"]) == ("A", {"dodge": 2})


def test_initiative_gives_the_order_unless_a_label_does():
    assert sheets(read(ccfolia(initiative=14)))[0]["reaction"] == 14
    assert sheets(read(ccfolia(initiative=14, params={"反応値": "9"})))[0]["reaction"] == 9
    gurps = {"ST": "12", "敏捷力": "10"}
    assert read(ccfolia(hp=None, initiative=6.5, params=gurps)).newcomers[0].combatant.speed == 6.5
    assert read(ccfolia(hp=None, initiative=0, params=gurps)).newcomers[0].combatant.speed == 5


def test_what_goes_to_the_notes_is_listed_once_for_all_pieces():
    found = read("".join(ccfolia(name, params={"知力": "1d6", "job": "spy"}, commands="2d6") for name in "AB"))
    assert warnings(found).splitlines() == [
        'Kept in the notes, with no field: "job", "commands".',
        'A, B: "知力" is kept in the notes. "1d6" is not a whole number.',
    ]
    assert found.labels_in_notes == {"job": None, "commands": None, "知力": "wits"}


@pytest.mark.parametrize(("given", "read_as"), [(7.1, 7), ("7.9", 7), (-1.5, -2)])
def test_a_fraction_of_initiative_is_rounded_down_and_listed(given, read_as):
    found = read(ccfolia(initiative=given))
    assert sheets(found)[0]["reaction"] == read_as
    assert warnings(found) == f"Initiative is rounded down: A {given} → {read_as}."


@pytest.mark.parametrize("key", ["secret", "invisible"])
def test_a_secret_piece_is_hidden(key):
    found = read(ccfolia(**{key: True}, params={"非公開": "no"}) + ccfolia("B", **{key: False}, hideStatus=True))
    assert [newcomer.combatant.hidden for newcomer in found.newcomers] == [True, False]


def test_a_piece_may_have_labels_of_its_own():
    params = {"Hit Points": "7", "Max HP": "9", "Init": "3", "Player": "Sam", "Number": "4"}
    (sheet,) = sheets(read(ccfolia(hp=None, params=params)))
    assert sheet == {"name": "A", "hp": 9, "hp_now": 7, "reaction": 3, "notes": "Player: Sam\nNumber: 4"}


def test_udonariums_control_characters_are_dropped():
    assert sheets(read(piece("用\x08心\x0b棒\x1b\uffff")))[0]["name"] == "用心棒"


def test_several_characters_in_a_list_or_one_after_another():
    a, b = ccfolia("A"), ccfolia(None)
    listed = read(f'[{a}, {b}, {{"kind": "item"}}]')
    assert [sheet["name"] for sheet in sheets(listed)] == ["A", "file"]
    assert "1 entry is not a character" in warnings(listed)
    assert sheets(read(f"{a}\n{b}")) == sheets(listed)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (ccfolia(hp=None), "add a status named HP"),
        ('{"kind": "character"}', "add a status named HP"),
        (ccfolia()[:-9], "cut short"),
        ('{"kind": "character",\n oops}', "file:2: The JSON cannot be read"),
        ('{"a": 1}', "neither a CCFOLIA"),
        ("\n<room>\n<a></room>", "file:3: The XML is damaged"),
        ("<html></html>", "neither a room"),
        ('<character version="3"><profile/></character>', "Open it in GCS"),
    ],
)
def test_a_refusal_names_the_cause(text, said):
    assert said in problem(read, text)


def test_a_piece_is_read_at_any_depth():
    detail = """<data name="HP" type="numberResource" currentValue="7">18</data>
      <data name="sp" type="numberResource" currentValue="1">3</data>
      <data name="MP" type="numberResource" currentValue="2">4</data>
      <data name="a"><data name="b"><data name="空手">2</data></data></data><data name="メモ">x &amp; y</data>"""
    assert sheets(read('<?xml version="1.0" encoding="Shift_JIS"?>' + piece("用心棒", detail))) == [
        {"name": "用心棒", "hp": 18, "hp_now": 7, "skills": {"karate": 2}, "sp": 1, "notes": "x & y\nMP: 2/4"}
    ]


def test_pieces_that_are_left_out_are_listed():
    others = piece("Ghost", place="graveyard") + piece("Door", "")
    found = read(f"<room>{piece('A')}{others}</room>")
    assert [sheet["name"] for sheet in sheets(found)] == ["A"]
    assert warnings(found) == "Ghost is left out: in the graveyard.\nDoor is left out: no HP."
    assert ["nobody" in line for line in problems(read, f"<room>{others}</room>")] == [True, False, False]


def test_a_zip_is_searched_for_pieces(tmp_path):
    members = {"chat.xml": "<chat-tab-list><broken", "a.png": "\0", "save/room.xml": f"<room>{piece('A')}</room>"}
    assert sheets(open_file(zipped(tmp_path / "save", members))) == [{"name": "A", "hp": 18, "hp_now": 7}]


def test_other_zips_are_refused(tmp_path):
    assert "Save it as .xlsx" in problem(open_file, zipped(tmp_path / "a", {"xl/workbook.bin": "x"}))
    assert "holds no room" in problem(open_file, zipped(tmp_path / "b", {"a.txt": "x"}))
    assert "unusual way" in problem(open_file, zipped(tmp_path / "c", {"data.xml": piece("A")}, zipfile.ZIP_BZIP2))
    cut = zipped(tmp_path / "d", {"data.xml": piece("A")})
    cut.write_bytes(cut.read_bytes()[:-30])
    assert "damaged" in problem(open_file, cut)
