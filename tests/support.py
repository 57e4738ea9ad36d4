"""What tests in every folder use."""

import os
import subprocess
import sys
from pathlib import Path

from tracker.play.dispatch import play_line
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
