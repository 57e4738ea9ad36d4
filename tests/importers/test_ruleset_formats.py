"""Formats and labels that a ruleset brings."""

import pytest

from tests.importers.reading import problem, read, sheets, warnings
from tests.rules.gurps.test_gcs import gcs
from tests.rules.test_new_ruleset import TAVERN, write
from tests.support import installed, tracker
from tests.ui.gm import GM
from tracker.importers.pasted import is_importable
from tracker.importers.ruleset_formats import file_endings

BAR_TABS = """
from tracker.engine.files.importing import Importer
from tracker.engine.message import Refusal

class BarTab(Importer):
    name = "Bar tab"
    endings = (".tab",)

    def recognises(self, content):
        return " owes " in content.text

    def read(self, content, report):
        for line in content.text.splitlines():
            name, owes, hp = line.partition(" owes ")
            if not owes:
                raise Refusal("no-debt", line=line)
            report.warn("debt", name=name)
            yield {"name": report.character_name(name), "hp": hp}

Tavern.importers = lambda self: [BarTab()]
Tavern.own_labels = ("st", "dx", "prowess")
"""
WORDING = 'refuse.no-debt = { en = "{line} owes nothing." }\nimport.debt = { en = "{name}: the debt is the HP." }'


@pytest.fixture
def tavern(tmp_path):
    files = {"tavern/__init__.py": TAVERN + BAR_TABS, "tavern/wording.toml": WORDING}
    with installed(write(tmp_path / "site", files), tavern="tavern:RULESET"):
        yield


def test_plain_text_is_read_by_the_ruleset_that_recognises_it(tavern):
    encounter = read("Bo owes 4", "personal", "guests")
    assert (encounter.rules.name, sheets(encounter)) == ("tavern", [{"name": "Bo", "side": "guests", "hp": 4}])
    assert warnings(encounter) == "Bo: the debt is the HP."
    assert is_importable("Bo owes 4") and not is_importable("Bo paid")
    assert file_endings() == (".gcs", ".txt", ".tab")


def test_its_refusals_and_bad_sheets_name_the_file(tavern):
    assert problem(read, "Bo owes 4\nAnn") == "file: Ann owes nothing."
    assert problem(read, "Bo owes lots").startswith("file: Bo: ")
    assert "limit of 500" in problem(read, "Bo owes lots\n" * 501)
    assert "or a GCS, stat block, Bar tab, CCFOLIA or Udonarium file" in problem(read, "Bo paid")


def test_the_ruleset_with_the_most_of_its_own_labels_is_chosen(tavern):
    headers = ("hp,st,dx,腕前", "hp,st,dx,iq", "hp,st,iq,prowess")
    assert [read(f"name,{header}\nBo,9,9,9,9").rules.name for header in headers] == ["tavern", "gurps", "personal"]


def test_messages_keep_their_rulesets_wording_among_other_files(tmp_path):
    write(tmp_path, {"a.csv": "name,hp\nBo,lots", "b.gcs": "<template/>", "c.gcs": gcs(version=9)})
    assert "This is a GCS template" in tracker("import", "a.csv", "b.gcs", cwd=tmp_path).stderr
    assert "This GCS sheet has version 9" in tracker("check", "c.gcs", cwd=tmp_path).stderr


def test_a_bad_roster_keeps_its_rulesets_wording_after_a_bad_file_of_another(tmp_path):
    write(tmp_path, {"a.csv": "name,hp\nBo,lots", "b.csv": "name,st,dx,weapon,damage\nBo,9,9,Axe,heavy"})
    alone = tracker("import", "b.csv", cwd=tmp_path).stderr
    assert alone and alone in tracker("import", "a.csv", "b.csv", cwd=tmp_path).stderr


def test_the_start_screens_help_lists_the_formats():
    gm = GM().press("?")
    assert gm.sees("GCS,")
    gm.stop()
