"""The page on campaigns is played as it is written, and so is the example that ships."""

import json
import re

import pytest

from tests.support import ROOT, tracker
from tracker.forecast.difficulty import forecast
from tracker.play.campaigns.evenings import open_evening
from tracker.play.campaigns.overview import Party, prepared_fights
from tracker.storage.campaigns import making
from tracker.storage.errors import BadFile


def test_the_manuals_campaign(tmp_path):
    page = (ROOT / "docs" / "guide" / "campaigns.md").read_text(encoding="utf-8")
    for kind, text in re.findall(r"^```(\S+)\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        if kind.endswith(".toml"):
            (file := tmp_path / "harbour" / kind).parent.mkdir(exist_ok=True)
            file.write_text(text, encoding="utf-8")
        calls = {"evening": ["tracker run harbour --save harbour --seed 1"], "calls": text.splitlines()}.get(kind, [])
        for call in calls:
            done = tracker(*call.split()[1:], stdin=text, cwd=tmp_path, PYTHONPATH=str(ROOT))
            assert (done.returncode, done.stderr) == (0, ""), call
    everyone = json.loads(tracker("show", tmp_path / "harbour", "--json").stdout)["combatants"]
    assert (everyone["voss"]["hp"], everyone["aya"]["hp"], everyone["goro"]["conditions"]) == (7, 22, [])
    assert "Harbour · Evening 1" in (tmp_path / "first-night.html").read_text(encoding="utf-8")


def test_the_example_is_copied_and_never_written_to(home):
    (example,) = making.example_campaigns()
    with pytest.raises(BadFile, match="example-campaign"):
        open_evening(example)
    copy = making.copy_example(example)
    open_evening(copy)[1].close()
    assert (copy.parent, making.campaigns()) == (home / "campaigns", [copy.resolve()])
    assert sorted(path.suffix for path in example.iterdir()) == [".toml"] * 4


def test_the_party_is_likely_to_win_each_of_the_examples_fights():
    (example,) = making.example_campaigns()
    party, fights = Party.at(example), prepared_fights(example)
    assert [(fight.problems, fight.encounter.warnings) for fight in fights] == [([], [])] * 3
    for fight in fights:
        *_, result = forecast(party.rules, party.against(fight.encounter), 40, seed=1)
        assert result.party_wins > 0.6 and sum(result.falls.values()) > 0.2, fight.title
