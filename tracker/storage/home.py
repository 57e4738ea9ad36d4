"""Where things are kept."""

import os
import re
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent


def _folder(kind: str) -> Path:
    if home := os.environ.get("TRACKER_HOME"):
        return Path(home).expanduser()
    import platformdirs

    where = platformdirs.user_config_path if kind == "config" else platformdirs.user_data_path
    return where("tracker", appauthor=False)


def data_folder() -> Path:
    return _folder("data")


def sessions_folder() -> Path:
    return data_folder() / "sessions"


def campaigns_folder() -> Path:
    return data_folder() / "campaigns"


def library_file(ruleset: str) -> Path:
    return data_folder() / "library" / f"{ruleset}.toml"


def settings_file() -> Path:
    return _folder("config") / "settings.toml"


def themes_folder() -> Path:
    return _folder("config") / "themes"


def shipped(name: str) -> Path:
    """`themes` or `saves`: inside the package when it is installed, and beside it in a checkout."""
    return _PACKAGE / name if (_PACKAGE / name).is_dir() else _PACKAGE.parent / name


def is_example(path: Path) -> bool:
    return shipped("saves") in Path(os.path.realpath(path)).parents


def working_folder() -> Path:
    """The working folder. If it no longer exists, change to the user's home folder and return that."""
    try:
        return Path.cwd()
    except OSError:
        os.chdir(Path.home())
        return Path.home()


def typed_path(text: str) -> Path:
    """A path as it is typed, pasted or dropped on a terminal."""
    text = text.strip()
    text = text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text
    if os.name != "nt" and not os.path.lexists(text):
        text = re.sub(r"\\([^\w/])", r"\1", text)  # A dropped file comes as My\ Fight.toml.
    return Path(os.path.expanduser(text))  # noqa: PTH111 (`Path.expanduser` raises for an unknown user)
