"""The wording of how hard a fight is: for each number of a foe, and for both ways of choosing targets."""

from collections.abc import Sequence
from typing import Any

from tracker.engine.state import PARTY
from tracker.forecast.difficulty import Forecast
from tracker.forecast.simulation import margin
from tracker.text.forecasts import bar, percent, tally_json
from tracker.text.terminal import columns
from tracker.text.wording import Words


def fallen(forecast: Forecast) -> str:
    return f"{sum(forecast.falls.values()):.1f}"


def vary_lines(words: Words, name: str, forecasts: Sequence[Forecast], cells: int = 24) -> list[str]:
    """A heading, and a row for each number."""
    rows = [[name, "", words("difficulty.fallen"), words("difficulty.wins"), ""]]
    for each in forecasts:
        grade, wins = words(f"difficulty.{each.grade}"), each.party_wins
        rows.append([str(each.count), grade, fallen(each), percent(wins), f"{bar(wins, cells):░<{cells}}"])
    return columns(rows, (0, 2, 3))


def vary_json(forecasts: Sequence[Forecast]) -> dict[str, Any]:
    return {"vary": [{"count": f.count, **tally_json(f.fight, f.tally), "difficulty": f.grade} for f in forecasts]}


def both_ways_lines(words: Words, ganging_up: Forecast, spread: Forecast) -> list[str]:
    both = ganging_up, spread
    rows = [
        ["", words("difficulty.ganging-up"), words("difficulty.spread")],
        [words("difficulty.wins"), *(percent(each.party_wins) for each in both)],
    ]
    for id in ganging_up.falls:
        label = words("difficulty.falls", name=spread.fight.combatants[id].name)
        rows.append([label, *(percent(each.falls[id]) for each in both)])
    return [words("difficulty.depends", n=spread.tally.fights), *columns(rows, (1, 2))]


def progress_line(words: Words, so_far: Forecast, fights: int) -> str:
    """How far a simulation has come, and the party's chance by the fights so far."""
    played, count = so_far.tally.fights, f" ×{so_far.count}" if so_far.count else ""
    progress = f"{bar(played / fights, 20):░<20} {played}/{fights}{count}"
    if not so_far.fight.party:
        return progress
    wins = words("sim.wins", side=words(f"side.{PARTY}"))
    return f"{progress}  {wins} {so_far.party_wins:.0%} ±{margin(so_far.wins, played):.0%}"
