"""What tests in every folder use."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tracker.history.session import DiceMode
from tracker.play import autoplay
from tracker.play.dialogue import Dialogue
from tracker.play.dispatch import play_line
from tracker.rules import installed as installed_rulesets
from tracker.storage.encounters import read_encounter
from tracker.storage.toml.documents import parse_document

ROOT = Path(__file__).parents[1]
PROGRAM = [sys.executable, "-m", "tracker"]


def session_from(encounter, script="", seed=1):
    """A session made from an encounter's text, after a script that must be accepted whole."""
    session = read_encounter(parse_document(Path("encounter.toml"), encounter)).session(seed)
    for line in script.splitlines():
        play_line(session, line)
    return session


def play_turn(session):
    """By the policy, with the tracker's dice."""
    mode, session.dice = session.dice, DiceMode.AUTO
    reply = autoplay.play_turn(Dialogue(session))
    session.dice = mode
    return reply


def tracker(*arguments, stdin="", cwd=None, **environment):
    """Run the real program."""
    done = subprocess.run(
        [*PROGRAM, *map(str, arguments)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        cwd=cwd,
        env=os.environ | environment,
        timeout=120,
        check=False,
    )
    done.stdout, done.stderr = (output.decode().replace("\r\n", "\n") for output in (done.stdout, done.stderr))
    assert "Traceback" not in done.stderr
    return done


@contextmanager
def installed(folder, package="tavern-rules", **rulesets):
    """Make the modules in a folder look installed, to this process and to those that it starts.

    Each keyword is an entry point: `installed(tmp_path, tavern="tavern:RULESET")`. It writes into the folder, so
    copy a ruleset that is in the repository to `tmp_path` first.
    """
    info = folder / f"{package.replace('-', '_')}-1.0.dist-info"
    info.mkdir(parents=True, exist_ok=True)
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n", encoding="utf-8")
    points = "".join(f"{name} = {value}\n" for name, value in rulesets.items())
    (info / "entry_points.txt").write_text(f"[tracker.rulesets]\n{points}", encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        patch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
        installed_rulesets.forget()
        try:
            yield
        finally:
            installed_rulesets.forget()
            for name, module in list(sys.modules.items()):
                if Path(getattr(module, "__file__", None) or "").is_relative_to(folder):
                    del sys.modules[name]
