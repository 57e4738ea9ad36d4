import json
import subprocess
import sys

import pytest

from tests.support import ROOT
from tracker.play.campaigns.checking import check_evenings
from tracker.play.campaigns.evenings import load_evening


@pytest.fixture
def campaign(tmp_path):
    (folder := tmp_path / "harbour").mkdir()
    (folder / "campaign.toml").write_text(
        'combatant = [{ name = "Aya", pc = true, hp = 9, counters = { coins = 9999 } }]'
    )
    return folder


def killer(*arguments):
    call = [sys.executable, "-m", "tests.terminal.campaign_killer", *map(str, arguments)]
    done = subprocess.run(call, cwd=ROOT, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_killed_a_hundred_times_while_starting_evenings_nothing_is_lost(campaign):
    kills = killer(campaign, "kill", 100)
    assert len(kills) == 100
    assert all(1 <= acknowledged <= kept <= acknowledged + 1 for acknowledged, kept in kills)
    checked = dict(check_evenings(campaign, whole=True))
    assert len(checked) > 1 and not any(checked.values())


def test_of_four_trackers_one_starts_the_evening(campaign):
    assert killer(campaign, "race", 10) == [["+---", number] for number in range(2, 12)]


def test_the_app_plays_a_copy_of_the_example_and_goes_on_next_time(app, home):
    first = app(ROOT / "saves" / "salt-road").wait_for("The Salt Road", "Ines")
    first.send(":next toll-bridge\r")
    first.wait_for("The Toll Bridge", "Kestrel").send(":damage ines 4\r:adjourn\rq")
    assert first.exit_status() == 0
    second = app(folder := home / "campaigns" / "salt-road").wait_for("Evening 2", "16/20")
    second.send("q")
    assert second.exit_status() == 0
    assert list(load_evening(folder, 2).fight.combatants) == ["ines", "bram", "suzu"]
