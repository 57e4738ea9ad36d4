"""Kills a writer of one session at random instants, and prints what each had acknowledged and what the file then held.

It forks, so that hundreds start quickly. Half are `tracker run`, and half the app with its background saving.
"""

import json
import os
import random
import signal
import sys
import time
from pathlib import Path

from tracker.cli import main
from tracker.engine.actions import Command
from tracker.storage.sessions import saved
from tracker.ui.screens.opening import Opener
from tracker.ui.state import AppState


def script(path):
    with path.with_name("commands.txt").open() as sys.stdin:
        main(["run", str(path), "--save", str(path), "--json"])


def opened(path):
    """As the app opens it, with no terminal."""
    state = AppState("en")
    Opener(state).open(path)
    return state.screens[0].game


def app(path):
    game = opened(path)
    while True:
        game.play(Command("roll", {"what": "1d6"}))
        game.send()
        while not game.saved:
            time.sleep(0.0002)
        print("saved", flush=True)


def kill_one(writer, path, delay):
    """Fork a writer, kill it that many seconds after its first line of output, and return all that it printed."""
    replies, theirs = os.pipe()
    if (child := os.fork()) == 0:
        os.dup2(theirs, 1)
        try:
            writer(path)
        finally:
            os._exit(1)
    os.close(theirs)
    with os.fdopen(replies, "rb") as stream:
        first = stream.readline()
        time.sleep(delay)
        os.kill(child, signal.SIGKILL)
        assert os.WIFSIGNALED(os.waitpid(child, 0)[1])
        return first + stream.read()


if __name__ == "__main__":
    session, chance = Path(sys.argv[1]), random.Random(1)
    session.with_name("commands.txt").write_text("roll 1d6\n" * 10_000)
    opened(session).close()
    for n in range(int(sys.argv[2])):
        before = len(saved.load(session).history)
        acknowledged = kill_one((script, app)[n % 2], session, chance.random() / 200).count(b"\n")
        print(json.dumps([acknowledged, len(saved.load(session).history) - before]), flush=True)
