"""The wording of how hard a fight is: in a line, for each number of a foe, and for both ways of choosing targets."""

from collections.abc import Sequence
from typing import Any

from tracker.forecast.difficulty import Forecast
from tracker.text.forecasts import bar, percent, tally_json
from tracker.text.terminal import columns
from tracker.text.wording import Words


def brief(words: Words, forecast: Forecast) -> str:
    """For a list of fights: `hard · party wins 62% · 1.4 fall`."""
    return words(
        "difficulty.brief",
        grade=words(f"difficulty.{forecast.grade}"),
        wins=percent(forecast.party_wins),
        n=fallen(forecast),
    )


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
