"""What the hits of one attack may come to, for the odds.

Following every die of a burst would take many seconds. Here the same rules are played a stage at a time, each stage
only once, and the stages are joined up by arithmetic. The result is exact.
"""

from collections import defaultdict
from collections.abc import Callable, Generator, Hashable
from enum import IntEnum
from functools import partial
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from tracker.engine import limits
from tracker.engine.questions import Chances, Fate, Resolution, Step
from tracker.rules.gurps.memo import Memo
from tracker.rules.gurps.sheet import GRAVEST_FIRST, Character, GurpsFight
from tracker.rules.gurps.sheet.anatomy import Location
from tracker.rules.gurps.wounds.blows import Blow, injury_judge, roll_harm, wound_from
from tracker.rules.gurps.wounds.crippling import CRIPPLED
from tracker.rules.gurps.wounds.criticals import Critical
from tracker.rules.gurps.wounds.injury import Wound, injure, knockdown_modifier
from tracker.rules.gurps.wounds.spreads import Slowly, Spread, every_way, mixed
from tracker.rules.gurps.wounds.wounding import Harm

T = TypeVar("T")
Placer = Callable[[], Generator[Step, Any, tuple[Critical, Location]]]
"""A rule that comes to where one hit lands, and what kind of critical it is."""

_DISABLING = ("stunned", *CRIPPLED)


class Plight(IntEnum):
    ABLE = 0
    DISABLED = 1
    DOWN = 2
    DEAD = 3


State = tuple[int, Plight]
"""HP, and the worst that has happened."""
Wounds = dict[int, Spread[Wound]]
"""For each injury, the kinds of wound that come with it. All the weights are in proportion to one another."""


class Victim:
    """One target as they are before the hits, and all that has been worked out about them."""

    def __init__(self, fight: GurpsFight, target: Character) -> None:
        self.fight, self.target = fight, target
        self._known: dict[Hashable, Any] = {}
        self._kinds: dict[Hashable, int] = {}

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
        return every_way(
            chances,
            partial(rule, self.fight.put(target), target),
            lambda after: self._state_of(after.combatants[target.id]),
        )

    def _wounds(self, chances: Chances, blow: Blow, placer: Placer) -> Slowly[Wounds]:
        target, parts = self.target, []
        for (critical, location), weight in (yield from every_way(chances, placer, lambda place: place)).items():
            key = blow, injury_judge(blow, target, location, critical), critical.greatest
            rule = partial(roll_harm, self.fight, blow, target, location, critical)
            harms: Spread[Harm] = yield from self._once(key, partial(every_way, chances, rule, lambda harm: harm))
            parts.append(
                (weight, [((h.injury, wound_from(target, location, h, critical)), n) for h, n in harms.items()])
            )
        found: Wounds = defaultdict(dict)
        for (injury, wound), weight in (yield from mixed(parts)).items():
            found[injury][wound] = weight
        return found

    def _plights(
        self, chances: Chances, hp: int, down: bool, injury: int, wounds: Spread[Wound], passed: Hashable
    ) -> Slowly[Spread[Plight]]:
        """Of the wounds that call for the same rolls and are alike in crippling, only one is played."""
        parts = []
        for wound, weight in wounds.items():
            cripples = wound.cripples is not None and wound.cripples not in self.target.marks
            grave = (knockdown_modifier(self.target, injury, wound), cripples) if injury and not down else None
            rule = partial(injure, injury=injury, wound=wound)
            after = yield from self._once((passed, down, grave), partial(self._played, chances, hp, down, rule))
            parts.append((weight, [(plight, share) for (_, plight), share in after.items()]))
        return (yield from mixed(parts))

    def _wounded(self, chances: Chances, hp: int, down: bool, kind: Hashable, wounds: Wounds) -> Slowly[Spread[State]]:
        """The rolls after a wound depend on HP only by the multiples of the maximum that it is below 0."""
        parts, before = [], max(0, -hp // self.target.hp)
        known = self._known.setdefault((kind, before, down, "plights"), {})
        for injury, each in wounds.items():
            left = max(-limits.NUMBER, hp - injury)
            after = -left // self.target.hp if left < 0 else 0
            if (injury, after) not in known:
                plights = yield from self._plights(chances, hp, down, injury, each, (before, after))
                known[injury, after] = sum(each.values()), plights.items()
            weight, shares = known[injury, after]
            parts.append((weight, [((left, plight), share) for plight, share in shares]))
        return (yield from mixed(parts))

    def _then(
        self, before: Spread[State], key: Hashable, stage: Callable[[int, bool], Slowly[Spread[State]]]
    ) -> Slowly[Spread[State]]:
        parts = []
        for plight in Plight:
            ways, down = [], plight is Plight.DOWN
            for hp, weight in [(hp, weight) for (hp, its), weight in before.items() if its is plight]:
                after = {(hp, plight): 1}
                if plight is not Plight.DEAD:
                    after = yield from self._once((key, hp, down), partial(stage, hp, down))
                ways.append((weight, after.items()))
            if ways:
                worst = [((left, max(plight, other)), n) for (left, other), n in (yield from mixed(ways)).items()]
                parts.append((sum(weight for weight, _ in ways), worst))
        return (yield from mixed(parts))

    def fates(
        self,
        chances: Chances,
        blow: Blow,
        hits: list[tuple[Hashable, Placer]],
        fumble: Callable[[GurpsFight, Character], Resolution[GurpsFight]] | None,
    ) -> Slowly[Spread[Fate]]:
        """Each hit comes with a key that tells its kind. A defender's `fumble` follows the first."""
        states, so_far = {self._state_of(self.target): 1}, list[Hashable]()
        for index, (kind, placer) in enumerate(hits):
            wounds = yield from self._once(("wounds", kind), partial(self._wounds, chances, blow, placer))
            number = self._kinds.setdefault(kind, len(self._kinds))  # It is much quicker to look up than the kind.
            stages: list[tuple[Hashable, Any]] = [(number, partial(self._wounded, chances, kind=number, wounds=wounds))]
            stages += [("fumble", partial(self._played, chances, rule=fumble))] if fumble and not index else []
            for key, stage in stages:
                so_far.append(key)
                states = yield from self._once(("after", *so_far), partial(self._then, states, key, stage))
        return (yield from self._once(("fates", *so_far), partial(_as_fates, states)))


def _as_fates(states: Spread[State]) -> Slowly[Spread[Fate]]:
    fates = [(Fate(hp, plight >= Plight.DOWN, plight >= Plight.DISABLED), n) for (hp, plight), n in states.items()]
    return mixed([(1, fates)])


_victims = Memo(Victim, most=32)


def victim(fight: GurpsFight, target: Character) -> Victim:
    """The same one, however the defence went and wherever the attack is aimed."""
    marks = {mark: n for mark, n in target.marks.items() if mark in (*_DISABLING, *GRAVEST_FIRST)}
    target = replace(target, marks=marks, parries=0, blocked=False)
    return _victims.get(msgspec.json.encode((target, fight.rulings)), fight, target)
