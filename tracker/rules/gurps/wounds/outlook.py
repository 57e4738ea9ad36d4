"""What the hits of one attack may come to, for the odds.

Following every die of a burst would take many seconds. Here the same rules are played a stage at a time, each stage
only once, and the stages are joined up by arithmetic. The result is exact.
"""

from collections import defaultdict
from collections.abc import Callable, Generator, Hashable, Iterator
from enum import IntEnum
from fractions import Fraction
from functools import partial
from math import lcm
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from tracker.engine import limits
from tracker.engine.questions import Chances, Fate, Resolution, Step
from tracker.engine.trials import Trial
from tracker.rules.gurps.sheet import GRAVEST_FIRST, Character, GurpsFight
from tracker.rules.gurps.wounds.crippling import CRIPPLED
from tracker.rules.gurps.wounds.injury import Wound, injure

T = TypeVar("T")
Slowly = Generator[None, None, T]
"""Yields now and then, so that the app can handle keys."""
Wounder = Callable[[], Generator[Step, Any, tuple[int, Wound]]]
"""A rule that comes to the injury of one hit, and its kind."""

_DISABLING = ("stunned", *CRIPPLED)
_MOST_REMEMBERED = 32


class Plight(IntEnum):
    ABLE = 0
    DISABLED = 1
    DOWN = 2
    DEAD = 3


State = tuple[int, Plight]
"""HP, and the worst that has happened."""
Spread = dict[T, int]
"""Chances, as whole numbers in proportion. Fractions would be far slower."""


def _every_way(chances: Chances, rule: Callable[[], Generator[Step, Any, T]]) -> Iterator[tuple[T, Fraction]]:
    """For a rule that asks no questions."""
    scripts: list[tuple[tuple[Hashable, ...], Fraction]] = [((), Fraction(1))]
    while scripts:
        (script, chance), steps, taken, answer = scripts.pop(), rule(), 0, None
        try:
            while True:
                step, answer = steps.send(answer), None
                if isinstance(step, Trial):
                    if taken == len(script):
                        (first, its), *others = chances(step)
                        scripts += [((*script, outcome), chance * other) for outcome, other in others]
                        script, chance = (*script, first), chance * its
                    answer, taken = script[taken], taken + 1
        except StopIteration as stop:
            yield stop.value, chance


def _added_up(ways: Iterator[tuple[T, Fraction]]) -> Slowly[Spread[T]]:
    found: defaultdict[T, Fraction] = defaultdict(Fraction)
    for result, chance in ways:
        found[result] += chance
        yield
    whole = lcm(*(chance.denominator for chance in found.values()))
    return {result: int(chance * whole) for result, chance in found.items()}


def _mixed(parts: list[tuple[int, Spread[T]]]) -> Slowly[Spread[T]]:
    """Each part comes about in proportion to its weight."""
    totals = [sum(spread.values()) for _, spread in parts]
    whole, found = lcm(*totals), defaultdict[T, int](int)
    for (weight, spread), total in zip(parts, totals, strict=True):
        scale = weight * (whole // total)
        for result, share in spread.items():
            found[result] += scale * share
        yield
    return found


class Victim:
    """One target as they are before the hits, and all that has been worked out about them."""

    def __init__(self, fight: GurpsFight, target: Character) -> None:
        self.fight, self.target = fight, target
        self._known: dict[Hashable, Any] = {}

    def _once(self, key: Hashable, work: Callable[[], Slowly[T]]) -> Slowly[T]:
        if key not in self._known:
            self._known[key] = yield from work()
        known: T = self._known[key]
        return known

    def _state_of(self, after: Character) -> State:
        if after.incapacitated:
            return after.hp_now, Plight.DEAD if after.has("dead") else Plight.DOWN
        disabled = any(mark in _DISABLING and mark not in self.target.marks for mark in after.marks)
        return after.hp_now, Plight.DISABLED if disabled else Plight.ABLE

    def _played(
        self, chances: Chances, hp: int, down: bool, rule: Callable[[GurpsFight, Character], Resolution[GurpsFight]]
    ) -> Slowly[Spread[State]]:
        target = replace(self.target.mark("unconscious") if down else self.target, hp_now=hp)
        ways = _every_way(chances, partial(rule, self.fight.put(target), target))
        return _added_up((self._state_of(after.combatants[target.id]), chance) for after, chance in ways)

    def _wounded(
        self, chances: Chances, hp: int, down: bool, wounds: Spread[tuple[int, Wound]]
    ) -> Slowly[Spread[State]]:
        parts = []
        for (injury, wound), weight in wounds.items():
            left = max(-limits.NUMBER, hp - injury)
            # The rolls after a wound depend on HP only by the multiples of the maximum that it is below 0.
            multiples = max(0, -hp // self.target.hp), max(0, -left // self.target.hp)
            rule = partial(injure, injury=injury, wound=wound)
            key = multiples, None if down else (injury, wound)
            after = yield from self._once(key, partial(self._played, chances, hp, down, rule))
            parts.append((weight, {(left, plight): share for (_, plight), share in after.items()}))
        return (yield from _mixed(parts))

    def _then(
        self, before: Spread[State], key: Hashable, stage: Callable[[int, bool], Slowly[Spread[State]]]
    ) -> Slowly[Spread[State]]:
        parts = []
        for (hp, plight), weight in before.items():
            after, down = {(hp, plight): 1}, plight is Plight.DOWN
            if plight is not Plight.DEAD:
                after = yield from self._once((key, hp, down), partial(stage, hp, down))
            if plight is Plight.DISABLED:
                worst = defaultdict[State, int](int)
                for (left, other), share in after.items():
                    worst[left, max(plight, other)] += share
                after = worst
            parts.append((weight, after))
        return (yield from _mixed(parts))

    def fates(
        self,
        chances: Chances,
        hits: list[tuple[Hashable, Wounder]],
        fumble: Callable[[GurpsFight, Character], Resolution[GurpsFight]] | None,
    ) -> Slowly[Spread[Fate]]:
        """Each hit comes with a key that tells its kind. A defender's `fumble` follows the first."""
        states, so_far = {self._state_of(self.target): 1}, list[Hashable]()
        for index, (kind, wounder) in enumerate(hits):
            wounds = yield from self._once(("wounds", kind), partial(_added_up, _every_way(chances, wounder)))
            stages = [(kind, partial(self._wounded, chances, wounds=wounds))]
            stages += [("fumble", partial(self._played, chances, rule=fumble))] if fumble and not index else []
            for key, stage in stages:
                so_far.append(key)
                states = yield from self._once(("after", *so_far), partial(self._then, states, key, stage))
        ends = [
            (n, {Fate(hp, plight >= Plight.DOWN, plight >= Plight.DISABLED): 1}) for (hp, plight), n in states.items()
        ]
        return (yield from self._once(("fates", *so_far), partial(_mixed, ends)))


_victims: dict[bytes, Victim] = {}


def victim(fight: GurpsFight, target: Character) -> Victim:
    """The same one, however the defence went and wherever the attack is aimed."""
    marks = {mark: n for mark, n in target.marks.items() if mark in (*_DISABLING, *GRAVEST_FIRST)}
    target = replace(target, marks=marks, parries=0, blocked=False)
    key = msgspec.json.encode((target, fight.rulings))
    if key not in _victims:
        if len(_victims) >= _MOST_REMEMBERED:
            _victims.clear()
        _victims[key] = Victim(fight, target)
    return _victims[key]
