import json

import pytest
import tomli

from tests.support import tracker


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "a.csv").write_bytes("港\r\n名前,HP,陣営\r\nアヤ,30/20,味方\r\nチンピラ,9\r\n".encode("cp932"))
    (tmp_path / "b.toml").write_text('title = "Reserves"\n[[combatant]]\nname = "Dog"\nhp = 4\n')
    (tmp_path / "orc.tsv").write_text("name\tst\tdx\nOrc\t12\t11\n")
    return tmp_path


def test_files_become_one_encounter_with_what_was_cut_on_standard_error(folder):
    done = tracker("import", "a.csv", "b.toml", "--side", "gang", cwd=folder)
    sheets = [("アヤ", "party", 20), ("チンピラ", "gang", 9), ("Dog", "gang", 4)]
    assert tomli.loads(done.stdout) == {
        "title": "港",
        "ruleset": "personal",
        "combatant": [{"name": name, "side": side, "hp": hp} for name, side, hp in sheets],
    }
    assert "a.csv: アヤ: the current HP (30) is cut" in done.stderr
    assert 'b.toml: The title "Reserves" is left out' in done.stderr


def test_a_file_is_replaced_only_by_force(folder):
    before = (folder / "b.toml").read_text()
    assert tracker("import", "orc.tsv", "-o", "b.toml", cwd=folder).returncode == 1
    assert (folder / "b.toml").read_text() == before
    assert tracker("import", "orc.tsv", "-o", "b.toml", "--force", cwd=folder).returncode == 0
    assert "a gurps encounter" in tracker("check", "b.toml", cwd=folder).stdout


def test_the_problems_of_every_file_are_listed_and_nothing_is_written(folder):
    done = tracker("import", "a.csv", "orc.tsv", "absent", "-o", "out", "--lang", "ja", cwd=folder)
    assert (done.returncode, (folder / "out").exists()) == (1, False)
    assert "orc.tsv: このファイルは「gurps」用" in done.stderr
    assert "absent: ファイルが見つかりません" in done.stderr


def test_controls_stay_text(folder):
    name = "A\x1b[2J\x9b\u202e\x7f"
    (folder / "c.csv").write_text(f"name,hp,skills.{name}\n{name},9/5,1", encoding="utf-8")
    done = tracker("import", "c.csv", cwd=folder)
    assert (done.stdout + done.stderr).replace("\n", "").isprintable()
    assert tomli.loads(done.stdout)["combatant"][0]["name"] == name


def test_other_subcommands_take_a_roster_as_it_is(folder):
    done = tracker("run", "a.csv", "--json", stdin="start\r\n".encode("utf-16"), cwd=folder)
    assert sorted(json.loads(done.stdout)["state"]["order"]) == ["アヤ", "チンピラ"]


def test_an_encounter_loads_no_importer(folder):
    loaded = tracker("show", "b.toml", cwd=folder, PYTHONPROFILEIMPORTTIME="1").stderr
    assert "tracker.storage.toml.documents" in loaded
    assert "importers.recognising" not in loaded
    assert "toml.outline" not in loaded


def test_pc_makes_player_characters_who_are_of_the_party_unless_they_have_a_side(folder):
    (folder / "c.csv").write_text("name,hp,side\nSpy,3,foes", encoding="utf-8")

    def imported(*options):
        sheets = tomli.loads(tracker("import", "c.csv", "b.toml", *options, cwd=folder).stdout)["combatant"]
        return [(sheet["pc"], sheet.get("side", "party")) for sheet in sheets]

    assert imported("--pc") == [(True, "foes"), (True, "party")]
    assert imported("--pc", "--side", "guests") == [(True, "foes"), (True, "guests")]


def test_notes_that_are_too_long_together_are_cut_with_a_warning(folder):
    (folder / "c.toml").write_text(f'notes = "{"n" * 6000}"\n[[combatant]]\nname = "A"\nhp = 4\n', encoding="utf-8")
    assert "are cut to 10000" in tracker("import", "c.toml", "c.toml", cwd=folder).stderr


@pytest.mark.parametrize("subcommand", ["import", "check", "show", "run"])
def test_every_subcommand_tells_how_a_file_was_read(folder, subcommand):
    (folder / "c.csv").write_bytes("Monster,HP,age\nRené,3,9\nZoë,3,9".encode("mac-roman"))
    said = tracker(subcommand, "c.csv", cwd=folder).stderr
    assert [said.count(words) for words in ("Mac Roman", '"Monster" as Name', '"age"', "\n")] == [1, 1, 1, 3]


def test_adding_a_file_tells_it_too(folder):
    (folder / "c.csv").write_text("name,hp,age\nA,3,9", encoding="utf-8")
    assert '"age"' in tracker("run", "b.toml", stdin="add file=c.csv", cwd=folder).stdout


def test_an_empty_side_is_a_wrong_call(folder):
    assert tracker("import", "a.csv", "--side", " ", cwd=folder).returncode == 2
