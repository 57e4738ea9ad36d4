import pytest

from tracker.play.campaigns.evenings import open_evening
from tracker.play.controller import Controller
from tracker.play.sheet_sources import SheetSources

CAMPAIGN = """# Our campaign
title = "Harbour"

[rules]
tactics = false   # too slow for us

# Knives
[[effect]]
name = "bleeding"
damage = "1d6"    # each turn

[[combatant]]
name = "Aya"
pc = true
hp = 20
hit = 3
sp = 3
counters = { flares = 3 }
weapon = [{ name = "Pistol", kind = "small-arm", damage = 4, ammo = 8 }]

[[combatant]]
name = "Goro"
pc = true
hp = 24
hit = 3
unarmed = 3
"""
DOCKS = """title = "The Docks"

[[combatant]]
name = "Voss"
hp = 18
weapon = [{ name = "Knife", inflicts = "bleeding" }]

[[combatant]]
name = "Thug"
count = 2
hp = 12
"""


@pytest.fixture
def harbour(tmp_path):
    (folder := tmp_path / "harbour").mkdir()
    (folder / "campaign.toml").write_text(CAMPAIGN, encoding="utf-8")
    (folder / "docks.toml").write_text(DOCKS, encoding="utf-8")
    return folder


@pytest.fixture
def play(harbour):
    """Open the campaign, play a script with a save after each line, and give the evening."""

    def play(script=""):
        evening, store = open_evening(harbour)
        with store:
            controller = Controller(evening.session, SheetSources(campaign=harbour))
            for line in script.splitlines():
                controller.play_line(line)
                store.save(evening.session)
        return evening

    return play
