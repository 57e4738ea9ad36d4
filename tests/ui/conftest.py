import pytest

from tests.ui.gm import GM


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
