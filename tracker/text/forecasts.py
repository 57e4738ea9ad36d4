"""The wording of odds and of a simulation, for the app and the command line alike."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from msgspec.structs import replace

from tracker.engine.actions import MOST_CAUGHT
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.state import NEUTRAL, AnyFight
from tracker.forecast.branches import SAMPLES
from tracker.forecast.fights import ROUND_LIMIT, Tally
from tracker.forecast.odds import Odds
from tracker.forecast.policy import is_weighed
from tracker.forecast.simulation import margin
from tracker.text.terminal import columns
from tracker.text.wording import Words

ABOUT = "≈"
_EIGHTHS = " ▏▎▍▌▋▊▉"


def percent(chance: Fraction | float) -> str:
    """A percentage. A chance that only rounds to 0% or 100% is shown as <1% or >99%."""
    rounded = round(chance * 100)
    return "<1%" if rounded == 0 < chance else ">99%" if rounded == 100 and chance < 1 else f"{rounded}%"


def bar(share: Fraction | float, cells: int) -> str:
    full, part = divmod(max(round(share * cells * 8), share > 0), 8)
    return ("█" * full + _EIGHTHS[part]).rstrip()


def chance_text(odds: Odds, chance: Fraction) -> str:
    """A chance as text. A sampled one is marked ≈, and never shown as <1% or >99%, which would claim too much."""
    return percent(chance) if odds.exact else f"{ABOUT}{round(chance * 100)}%"


def odds_figures(words: Words, odds: Odds, damaging: bool) -> list[str]:
    chance = words("odds.hit" if damaging else "odds.success", chance=chance_text(odds, odds.success))
    if not (damaging or odds.harmful):
        return [chance]
    return [
        chance,
        words("odds.mean", n=f"{'' if odds.exact else ABOUT}{float(odds.mean_damage):.1f}"),
        words("odds.down", chance=chance_text(odds, odds.down)),
    ]


def odds_lines(words: Words, fight: AnyFight, odds: Odds, damaging: bool) -> list[str]:
    """What `tracker odds` prints. Each target has a line, unless nothing tells them apart."""
    lines = [" · ".join(odds_figures(words, odds, damaging))]
    if damaging or odds.harmful or any(own.success != odds.success for own in odds.targets.values()):
        lines += columns(
            [["", *fight.names([id]), *odds_figures(words, own, damaging)] for id, own in odds.targets.items()]
        )
    if damaging or odds.harmful:
        lines += ["", words("odds.chart"), *histogram(grouped(odds.damage, 24, apart=0))]
    return lines if odds.exact else [*lines, words("odds.sampled", n=SAMPLES)]


def grouped(chances: Mapping[int, Fraction], most: int, apart: int | None = None) -> dict[str, Fraction]:
    """Group the values into about `most` equal ranges, labelled `4` or `4-6`. The value `apart` gets its own row."""
    rest = {value: chance for value, chance in chances.items() if value != apart}
    classes = {str(apart): chances[apart]} if apart is not None and apart in chances else {}
    if rest:
        low, high = min(rest), max(rest)
        step = -(-(high - low + 1) // max(1, most - len(classes)))
        for start in range(low, high + 1, step):
            end = min(high, start + step - 1)
            share = sum((chance for value, chance in rest.items() if start <= value <= end), Fraction())
            classes[f"{start}-{end}" if end > start else str(start)] = share
    return classes


def histogram(classes: Mapping[str, Fraction], cells: int = 30) -> list[str]:
    tallest = max(classes.values())
    return columns(
        [[label, percent(chance), bar(chance / tallest, cells)] for label, chance in classes.items()], (0, 1)
    )


def odds_json(odds: Odds, damaging: bool) -> dict[str, Any]:
    result = _chances_json(odds, damaging)
    if odds.targets:
        result["targets"] = {id: _chances_json(own, damaging) for id, own in odds.targets.items()}
    return result if odds.exact else result | {"exact": False}


def _chances_json(odds: Odds, damaging: bool) -> dict[str, Any]:
    if not (damaging or odds.harmful):
        return {"success": str(odds.success)}
    damage = {str(amount): str(chance) for amount, chance in odds.damage.items()}
    return {"hit" if damaging else "success": str(odds.success), "down": str(odds.down), "damage": damage}


def _mean_rounds(tally: Tally) -> float:
    return sum(rounds * count for rounds, count in tally.rounds.items()) / tally.fights


def _rivals(fight: AnyFight) -> list[str]:
    return [side for side in fight.sides if side != NEUTRAL]


def left_out_lines(words: Words, rules: AnyRuleset, fight: AnyFight) -> list[str]:
    """What the simulation assumes about this fight's house rules, and what it leaves out."""
    everyone = fight.combatants.values()
    abilities = {ability.name: ability for c in everyone for ability in fight.abilities_of(c)}
    unused = tuple(name for name, ability in abilities.items() if not is_weighed(rules, ability))
    absent = tuple(c.name for c in everyone if c.offstage and not isinstance(c.arrival, int))
    with_areas = any(rules.has_area(replace(c, holding=weapon.name)) for c in everyone for weapon in c.weapons)
    return [
        *([words("sim.better-attack", n=MOST_CAUGHT)] if with_areas or len(unused) < len(abilities) else []),
        *([words("sim.unused", names=unused)] if unused else []),
        *([words("sim.absent", names=absent)] if absent else []),
        words("sim.never"),
    ]


def outcome_lines(words: Words, fight: AnyFight, tally: Tally, cells: int = 30) -> list[str]:
    counts = {words("sim.wins", side=words(f"side.{side}")): tally.wins[side] for side in _rivals(fight)}
    if draws := tally.fights - tally.wins.total():
        counts[words("sim.draws", n=ROUND_LIMIT)] = draws
    rows = [
        [label, f"{n / tally.fights:.1%}", f"±{margin(n, tally.fights):.1%}", bar(n / tally.fights, cells)]
        for label, n in counts.items()
    ]
    return columns(rows, (1, 2))


def rounds_lines(words: Words, tally: Tally, most: int = 12, cells: int = 30) -> list[str]:
    shares = {rounds: Fraction(count, tally.fights) for rounds, count in tally.rounds.items()}
    return [words("sim.rounds", mean=f"{_mean_rounds(tally):.1f}"), *histogram(grouped(shares, most), cells)]


def combatant_lines(words: Words, fight: AnyFight, tally: Tally, cells: int = 20) -> list[str]:
    rows = [[words("sim.name"), words("sim.hp"), words("sim.down"), ""]]
    for id, c in sorted(fight.combatants.items(), key=lambda item: not item[1].pc):
        down = tally.downs[id] / tally.fights
        rows.append([c.name, f"{tally.hp[id] / tally.fights:.1f}/{c.hp}", percent(down), bar(down, cells)])
    return columns(rows, (1, 2))


def tally_json(fight: AnyFight, tally: Tally) -> dict[str, Any]:
    n = tally.fights
    return {
        "fights": n,
        "wins": {side: tally.wins[side] / n for side in _rivals(fight)},
        "draws": (n - tally.wins.total()) / n,
        "rounds": _mean_rounds(tally),
        "margins": {side: round(margin(tally.wins[side], n), 6) for side in _rivals(fight)},
        "round_limit": ROUND_LIMIT,
        "histogram": {str(rounds): count for rounds, count in sorted(tally.rounds.items())},
        "combatants": {id: {"down": tally.downs[id] / n, "hp": tally.hp[id] / n} for id in fight.combatants},
    }
