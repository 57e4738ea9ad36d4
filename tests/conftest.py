import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis.internal.conjecture import providers

# Snapshots differ under NO_COLOR, and messages under another locale.
os.environ.pop("NO_COLOR", None)
os.environ["LC_ALL"] = "C.UTF-8"

# A game is drawn from a seed, so shrinking a failing one takes minutes and gains little.
_QUICK = {"deadline": None, "database": None, "phases": [Phase.explicit, Phase.generate]}
settings.register_profile("quick", derandomize=True, suppress_health_check=HealthCheck, **_QUICK)
settings.load_profile("quick")
# Hypothesis also draws constants from whichever modules are loaded, so its examples would depend on the tests before.
providers._get_local_constants = lambda: providers._local_constants


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the real sessions, settings or library."""
    folder = tmp_path / "home"
    monkeypatch.setenv("TRACKER_HOME", str(folder))
    return folder


@pytest.fixture
def samples():
    """Other tools' real files, which are under their own licences and so are kept outside the repository."""
    folder = Path(__file__).parents[2] / "shared" / "samples"
    if not folder.is_dir():
        pytest.skip("the outside sample files are not beside this clone")
    return folder
