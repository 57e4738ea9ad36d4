"""What a ruleset's folder holds, and what happens when an installed ruleset is broken."""

import pytest

from tests.rules.test_new_ruleset import ENCOUNTER, TAVERN, write
from tests.support import ROOT, installed, tracker
from tests.ui.gm import GM
from tracker import rules as rulesets
from tracker.engine.message import Refusal
from tracker.storage.library import Library
from tracker.text.wording import Words
from tracker.ui.keys import default_keys

WORDING = """
ruleset.tavern = { en = "Tavern brawl", ja = "酒場の喧嘩" }
field.prowess = { en = "Prowess" }
event.mugs = { en = "{n} mugs", one = "a mug" }
"""


def package(folder, files):
    files = {f"tavern/{name}": text for name, text in ({"__init__.py": TAVERN} | files).items()}
    return installed(write(folder, files), tavern="tavern:RULESET")


def refusal(name, language="en"):
    with pytest.raises(Refusal) as caught:
        rulesets.ruleset(name)
    return Words(language, name).say(caught.value.message)


def test_wording_comes_from_the_folder_and_falls_back_to_english_and_then_to_the_key(tmp_path):
    with package(tmp_path, {"wording.toml": WORDING, "help.toml": 'guide.rules = { en = "Hit them." }'}):
        words = Words("ja", "tavern")
        assert [words("field.prowess"), words("field.armour"), words("field.name")] == ["Prowess", "armour", "名前"]
        assert (words("event.mugs", n=1), words("guide.rules")) == ("a mug", "Hit them.")
        assert not Words("ja", "tavern", app=False).has("guide.rules")
        assert Words("ja")("ruleset.tavern") == "酒場の喧嘩"


def test_stock_comes_from_the_folder_and_a_broken_file_of_it_is_named(tmp_path):
    with package(tmp_path, {"stock/en.toml": ENCOUNTER, "stock/ja.toml": ENCOUNTER.replace("hp = 1", "hp = 0")}):
        library = Library("ja")
        assert [sheet["name"] for sheet in library.sheets(rulesets.ruleset("tavern"))] == ["Ann", "Bo"]
        assert "ja.toml" in Words().say(library.take_warnings()[0])


@pytest.mark.parametrize(
    ("file", "text", "said"),
    [
        ("wording.toml", "[field", "wording.toml: This cannot be read as TOML"),
        ("wording.toml", 'field.a = "A"', 'wording.toml: "field.a" must be written as'),
        ("wording.toml", 'field.a = { ja = "あ" }', 'wording.toml: "field.a" must be written as'),
        ("help.toml", 'help.a = { en = "A", ja = 1 }', 'help.toml: "help.a" must be written as'),
        ("help.toml", 'help.a = { en = "{n.x}" }', 'help.toml: "help.a" has a bad blank'),
        ("help.toml", 'help.a = { en = "{" }', 'help.toml: "help.a" has a bad blank'),
        ("__init__.py", "import no_such_module", "ModuleNotFoundError: No module named 'no_such_module'"),
        ("__init__.py", "raise SystemExit(3)", "SystemExit: 3"),
        ("__init__.py", "", "has no attribute 'RULESET'"),
        ("__init__.py", TAVERN.replace("= Tavern()", "= Tavern"), "tavern:RULESET, must be a Ruleset object"),
        ("__init__.py", TAVERN.replace('name = "tavern"', 'name = "gurps"'), 'calls itself "gurps"'),
        ("__init__.py", TAVERN.replace('order_field = "prowess"', ""), "does not set order_field"),
        ("__init__.py", TAVERN.replace("*table_actions(self)", "1 / 0"), "ZeroDivisionError"),
    ],
    ids=lambda value: value[:20].strip(),
)
def test_a_broken_package_says_why_and_stops_nothing_else(tmp_path, file, text, said):
    with package(tmp_path, {file: text}):
        assert 'The ruleset "tavern" of the package tavern-rules cannot be loaded.' in refusal("tavern")
        assert said in refusal("tavern")
        assert "読み込めません" in refusal("tavern", "ja")
        assert [rules.name for rules in rulesets.usable()] == list(rulesets.RULESETS)
        assert default_keys()["attack"] == "a"


def test_the_program_and_the_app_report_a_broken_package(tmp_path):
    write(tmp_path, {"brawl.toml": ENCOUNTER, "a.csv": "Monster,Hit Points\nBo,4"})
    with package(tmp_path / "site", {"wording.toml": "[field"}):
        for arguments in (["show", "brawl.toml"], ["import", "a.csv", "--ruleset", "tavern"]):
            done = tracker(*arguments, cwd=tmp_path)
            assert (done.returncode, "wording.toml" in done.stderr) == (1, True)
        assert tracker("import", "a.csv", cwd=tmp_path).returncode == 0
        gm = GM().press("n3")
        assert "cannot be loaded" in gm.notice
        gm.stop()


def test_a_built_in_keeps_its_name(tmp_path):
    with installed(write(tmp_path, {"mine.py": TAVERN.replace('"tavern"', '"gurps"')}), "mine", gurps="mine:RULESET"):
        assert type(rulesets.ruleset("gurps")).__name__ == "Gurps"
        assert rulesets.names() == [*rulesets.RULESETS, "mine:gurps"]
        assert "A built-in ruleset has that name" in refusal("mine:gurps")


def test_two_packages_with_one_name_are_both_named(tmp_path):
    with package(tmp_path / "a", {}), installed(tmp_path / "b", "inn", Tavern="inn:RULESET"):
        assert "inn, tavern-rules" in refusal("tavern")


def test_a_package_that_is_on_the_path_twice_or_has_damaged_metadata_does_no_harm(tmp_path):
    write(tmp_path, {"a/other-1.0.dist-info/entry_points.txt": "[console_scripts]\nno value"})
    with package(tmp_path / "a", {}), package(tmp_path / "b", {}):
        assert rulesets.ruleset("tavern").name == "tavern"
        assert 'Did you mean "tavern"?' in refusal("tavren")


@pytest.mark.parametrize(("example", "other"), [("warehouse", "gurps"), ("alive", "personal")])
def test_showing_a_file_imports_no_other_ruleset_and_looks_for_no_package(example, other):
    # Python reports every module here, whereas its import profile leaves out those loaded by `import_module`.
    loaded = tracker("show", ROOT / "saves" / f"{example}.toml", PYTHONVERBOSE="1").stderr
    assert "import 'tracker.rules.common'" in loaded
    assert f"import 'tracker.rules.{other}'" not in loaded
    assert "import 'importlib.metadata'" not in loaded
