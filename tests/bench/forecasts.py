"""Timings that are taken inside a process. Each gets a new process, so that nothing is remembered from before."""

import subprocess
import sys
import time
from pathlib import Path

from tracker.engine.actions import Command
from tracker.forecast import fights
from tracker.forecast.fast_dice import play_command, seeded
from tracker.forecast.odds import odds
from tracker.importers.any_file import open_file


def burst_odds(encounter):
    """The seconds that the odds on every foe take, for three shots at random locations."""
    rules = encounter.rules
    fight = play_command(rules, encounter.fight(), Command("start"), seeded("1"))
    started = time.perf_counter()
    for foe in fight.combatants.values():
        if not foe.pc:
            assert odds(rules, fight, Command("attack", {"target": foe.id, "shots": "3", "where": "random"})).exact
    return time.perf_counter() - started


def turn_cost(encounter):
    """The seconds that a simulated turn takes, over fights with 2,400 combatants between them."""
    rules, fight, turns = encounter.rules, encounter.fight(), 0
    play_turn = fights.play_turn

    def counted(*arguments):
        nonlocal turns
        turns += 1
        return play_turn(*arguments)

    fights.play_turn = counted
    started = time.perf_counter()
    fights.play_out(rules, fight, 1, range(2400 // len(fight.combatants)))
    return (time.perf_counter() - started) / turns


def in_a_new_process(timing, path):
    command = [sys.executable, "-m", "tests.bench.forecasts", timing.__name__, path]
    return float(subprocess.run(command, check=True, capture_output=True).stdout)


if __name__ == "__main__":
    print({"burst_odds": burst_odds, "turn_cost": turn_cost}[sys.argv[1]](open_file(Path(sys.argv[2]))))
