"""The pages on campaigns are played as they are written, and so is the example that ships."""

import json
import re

import pytest

from tests.support import ROOT, tracker
from tracker.forecast.difficulty import forecast
from tracker.play.campaigns.evenings import open_evening
from tracker.play.campaigns.overview import Party, prepared_fights
from tracker.storage.campaigns import making
from tracker.storage.errors import BadFile


@pytest.mark.parametrize(
    ("manual", "folder", "ids", "replay", "heading"),
    [
        ("reference", "harbour", ("voss", "aya", "goro"), "first-night.html", "Harbour · Evening 1"),
        ("ja", "港町", ("鮫島", "綾", "五郎"), "第1回.html", "港町 · Evening 1"),
    ],
    ids=["en", "ja"],
)
def test_the_manuals_campaign(tmp_path, manual, folder, ids, replay, heading):
    page = (ROOT / "docs" / manual / "campaigns.md").read_text(encoding="utf-8")
    evening = f"tracker run {folder} --save {folder} --seed 1"
    for kind, text in re.findall(r"^```(\S+)\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        if kind.endswith(".toml"):
            (file := tmp_path / folder / kind).parent.mkdir(exist_ok=True)
            file.write_text(text, encoding="utf-8")
        calls = {"evening": [evening], "calls": text.splitlines()}.get(kind, [])
        for call in calls:
            done = tracker(*call.split()[1:], stdin=text, cwd=tmp_path, PYTHONPATH=str(ROOT))
            assert (done.returncode, done.stderr) == (0, ""), call
    everyone = json.loads(tracker("show", tmp_path / folder, "--json").stdout)["combatants"]
    fled, updated, returned = (everyone[each] for each in ids)
    assert (fled["hp"], updated["hp"], returned["conditions"]) == (7, 22, [])
    assert heading in (tmp_path / replay).read_text(encoding="utf-8")


@pytest.mark.parametrize("example", making.example_campaigns(), ids=lambda path: path.name)
def test_the_example_is_copied_and_never_written_to(home, example):
    with pytest.raises(BadFile, match="example-campaign"):
        open_evening(example)
    copy = making.copy_example(example)
    open_evening(copy)[1].close()
    assert (copy.parent, making.campaigns()) == (home / "campaigns", [copy.resolve()])
    assert {path.suffix for path in example.iterdir()} == {".toml"}


@pytest.mark.parametrize("example", making.example_campaigns(), ids=lambda path: path.name)
def test_the_party_is_likely_to_win_each_of_the_examples_fights(example):
    party, fights = Party.at(example), prepared_fights(example)
    assert [(fight.problems, fight.encounter.warnings) for fight in fights] == [([], [])] * 3
    for fight in fights:
        *_, result = forecast(party.rules, party.against(fight.encounter), 40, seed=1)
        assert result.party_wins > 0.6 and sum(result.falls.values()) > 0.2, fight.title
