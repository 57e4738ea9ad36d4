"""Kills trackers that do little but start evenings, and sets several to start the same one. It prints what it found."""

import json
import os
import random
import sys
from pathlib import Path

from tests.terminal.killer import kill_one, opened
from tracker.cli import main
from tracker.engine.actions import Command
from tracker.play.campaigns.evenings import load_evening, open_evening
from tracker.storage.campaign_folder import evenings
from tracker.storage.errors import BadFile

POINT = "adjust aya coins -1"


def script(folder):
    """Each evening spends one coin, and says so once that is saved."""
    while True:
        with folder.with_name("commands.txt").open() as sys.stdin:
            main(["run", str(folder), "--save", str(folder)])


def app(folder):
    while True:
        game = opened(folder)
        game.play(Command("adjust", {"targets": "aya", "counter": "coins", "amount": "-1"}))
        assert game.flush()
        print("#1 Adjust", flush=True)
        game.play(Command("adjourn"))
        game.close()


def coins(folder):
    found = evenings(folder)
    assert not found.problems() and not found.look_unfinished()
    return load_evening(folder, found.latest, whole=True).fight.combatants["aya"].own_counters["coins"][0]


def race(folder, trackers):
    """What each got: `+` for the evening, which it holds until all have tried, and `-` for a refusal."""
    (results, report), (wait, release), (ready, go) = os.pipe(), os.pipe(), os.pipe()
    for _ in range(trackers):
        if os.fork() == 0:
            os.close(release)
            os.read(ready, 1)
            try:
                _held = open_evening(folder)
                os.write(report, b"+")
            except BadFile:
                os.write(report, b"-")
            except BaseException:
                os.write(report, b"?")
            os.read(wait, 1)
            os._exit(0)
    os.write(go, b"." * trackers)
    got = "".join(sorted(os.read(results, 1).decode() for _ in range(trackers)))
    for end in (results, report, wait, release, ready, go):
        os.close(end)
    for _ in range(trackers):
        os.wait()
    return got


if __name__ == "__main__":
    campaign, chance = Path(sys.argv[1]), random.Random(1)
    campaign.with_name("commands.txt").write_text(f"{POINT}\nadjourn\n")
    opened(campaign).close()
    for n in range(int(sys.argv[3])):
        if sys.argv[2] == "kill":
            before = coins(campaign)
            acknowledged = kill_one((script, app)[n % 2], campaign, chance.random() / 25).count(b"Adjust")
            print(json.dumps([acknowledged, before - coins(campaign)]), flush=True)
        else:
            game = opened(campaign)
            game.play(Command("adjourn"))
            game.close()
            print(json.dumps([race(campaign, 4), evenings(campaign).latest]), flush=True)
