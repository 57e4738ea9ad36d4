"""How hard a fight is for the party, and how that changes with the number of one foe."""

import dataclasses
from collections import Counter
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass

from msgspec.structs import replace

from tracker.engine import limits
from tracker.engine.letters import split_letter
from tracker.engine.message import Refusal
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.tables import NewCombatant, head_count
from tracker.engine.state import AnyFight
from tracker.engine.words import pick
from tracker.forecast.fights import Tally
from tracker.forecast.simulation import margin, simulate
from tracker.storage.encounters import Encounter

GRADES = {"easy": 0.95, "fair": 0.75, "hard": 0.4, "deadly": 0.0}
"""Each with the least share of fights that the party wins."""
HOPELESS = 0.05
MOST_UNASKED = 30
"""Where varying stops if the party goes on winning."""
MUCH = 0.15
"""A difference between two chances that is worth showing."""


@dataclass(frozen=True)
class Forecast:
    fight: AnyFight
    """As it starts."""
    tally: Tally
    done: bool
    """False while more fights are to come. The figures are then those so far."""
    count: int = 0
    """When a foe's number is varied, that number."""

    @property
    def wins(self) -> int:
        return sum(self.tally.wins[side] for side in {c.side for c in self.fight.party})

    @property
    def party_wins(self) -> float:
        return self.wins / self.tally.fights

    @property
    def falls(self) -> dict[str, float]:
        """By id, the chance that each of the party who takes part is down at the end."""
        return {c.id: self.tally.downs[c.id] / self.tally.fights for c in self.fight.party if not c.has_left}

    @property
    def grade(self) -> str:
        return next(grade for grade, least in GRADES.items() if self.party_wins >= least)


def forecast(
    rules: AnyRuleset,
    fight: AnyFight,
    fights: int,
    seed: int,
    *,
    spread: bool = False,
    cores: int | None = 1,
    singly: bool = False,
) -> Generator[Forecast, None, None]:
    """The forecast so far, after each step of a tenth of a second, or with `singly` of one fight.

    Closing the generator cancels the rest. With `spread`, everyone shares their attacks out.
    Raises `Refusal` at the first step if only one side can fight.
    """
    fight = replace(fight, spread_fire=spread)
    with closing(simulate(rules, fight, fights, seed, cores, singly=singly)) as steps:
        for so_far in steps:
            tally = Tally()
            tally.add(so_far)  # A copy, so that another thread may read it while the next step runs.
            yield Forecast(fight, tally, tally.fights == fights)


def differ_much(one: Forecast, other: Forecast) -> bool:
    """Whether the party's chance to win, or anyone's to fall, differs by `MUCH` and by more than luck explains."""
    a, b = one.tally, other.tally
    pairs = [(one.wins, other.wins), *((a.downs[id], b.downs[id]) for id in one.falls)]
    return any(
        abs(x / a.fights - y / b.fights) >= max(MUCH, margin(x, a.fights) + margin(y, b.fights)) for x, y in pairs
    )


def _base_name(newcomer: NewCombatant) -> str:
    return split_letter(newcomer.combatant.name)[0]


def _foes(encounter: Encounter) -> list[NewCombatant]:
    return [each for each in encounter.newcomers if not each.combatant.pc]


def foe_counts(encounter: Encounter) -> dict[str, int]:
    """How many there are of each name that can be varied."""
    counts = Counter[str]()
    for each in _foes(encounter):
        counts[_base_name(each)] += each.count
    return dict(counts)


def foe_named(encounter: Encounter, text: str) -> str:
    """The name, without a letter, of the sheets that a text stands for. Raises `Refusal`."""
    sheets = _foes(encounter)
    named = [((_base_name(each), each.combatant.name, *filter(None, [each.combatant.id])), each) for each in sheets]
    return _base_name(pick("target", text, named))


def with_count(encounter: Encounter, name: str, count: int) -> Encounter:
    """With that many of a foe. Of several sheets with the name, the last are dropped or the last is multiplied."""
    name, newcomers = foe_named(encounter, name), list[NewCombatant]()
    places = [n for n, each in enumerate(encounter.newcomers) if _base_name(each) == name and not each.combatant.pc]
    for place, each in enumerate(encounter.newcomers):
        if place in places:
            taken = count if place == places[-1] else min(count, each.count)
            sheet = replace(each.combatant, name=name) if taken > max(1, each.count) else each.combatant
            each, count = NewCombatant(sheet, taken), count - taken
        newcomers += [each] if each.count else []
    return dataclasses.replace(encounter, newcomers=newcomers)


def vary(
    encounter: Encounter,
    name: str,
    fights: int,
    seed: int,
    *,
    staged: Callable[[Encounter], AnyFight] = Encounter.fight,
    most: int | None = None,
    spread: bool = False,
    cores: int | None = 1,
    singly: bool = False,
) -> Generator[Forecast, None, None]:
    """The steps of a forecast for each number of a foe in turn, from 1 to `most` or until the party is hopeless.

    `staged` makes the fight, as `Party.against` does. Closing the generator cancels the rest. Raises `Refusal`.
    """
    if most and head_count(with_count(encounter, name, most).newcomers) > limits.COMBATANTS:
        raise Refusal(limits.TOO_MANY)
    for count in range(1, (most or MOST_UNASKED) + 1):
        fight = staged(with_count(encounter, name, count))
        if not fight.party:
            raise Refusal("no-party")
        steps = forecast(encounter.rules, fight, fights, seed, spread=spread, cores=cores, singly=singly)
        with closing(steps):
            for step in steps:
                yield dataclasses.replace(step, count=count)
        if most is None and step.party_wins < HOPELESS:
            return
