import shutil
from pathlib import Path

import pytest

from tests.ui.gm import EXAMPLES, GM
from tracker.ui.screens import how_many
from tracker.ui.screens.campaign import details, survey


@pytest.fixture
def gm(tmp_path, monkeypatch):
    """Opens the app, in a working folder of its own."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    opened = []

    def open_app(*arguments, **options):
        for screen in (screen for each in opened for screen in each.app_state.screens if hasattr(screen, "game")):
            screen.game.flush()  # Or its file could appear just as the next app has picked the same name.
        opened.append(GM(*arguments, **options))
        return opened[-1]

    yield open_app
    for each in opened:
        each.stop()


@pytest.fixture
def few_fights(monkeypatch):
    for module in (how_many, survey, details):
        monkeypatch.setattr(module, "FIGHTS", 6)
    monkeypatch.setattr(survey, "_ROUGH", 1)


@pytest.fixture
def folder(home):
    """The GM's own copy of an example campaign."""
    return Path(shutil.copytree(EXAMPLES / "salt-road", home / "campaigns" / "salt-road", copy_function=shutil.copy))
