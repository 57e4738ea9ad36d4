"""Exact chances as whole numbers in proportion, which are far quicker to add up than fractions."""

from collections import defaultdict
from collections.abc import Callable, Collection, Generator, Hashable, Sequence
from math import gcd, lcm
from typing import Any, TypeVar

from tracker.engine.questions import Chances, Step
from tracker.engine.trials import Trial

T = TypeVar("T")
R = TypeVar("R")
Slowly = Generator[None, None, T]
"""Yields now and then, so that the app can handle keys."""
Spread = dict[T, int]


def every_way(
    chances: Chances, rule: Callable[[], Generator[Step, Any, R]], result: Callable[[R], T]
) -> Slowly[Spread[T]]:
    """Play a rule that asks no questions, once for each way that its dice can fall."""
    scripts: list[tuple[tuple[Hashable, ...], int, int]] = [((), 1, 1)]
    ends = []
    while scripts:
        (script, ways, out_of), steps, taken, answer = scripts.pop(), rule(), 0, None
        try:
            while True:
                step, answer = steps.send(answer), None
                if isinstance(step, Trial):
                    if taken == len(script):
                        scripts += [
                            ((*script, outcome), ways * chance.numerator, out_of * chance.denominator)
                            for outcome, chance in chances(step)
                        ]
                        script, ways, out_of = scripts.pop()
                    answer, taken = script[taken], taken + 1
        except StopIteration as stop:
            ends.append((result(stop.value), ways, out_of))
        yield
    whole, found = lcm(*(out_of for _, _, out_of in ends)), defaultdict[T, int](int)
    for end, ways, out_of in ends:
        found[end] += ways * (whole // out_of)
    return found


def mixed(parts: Sequence[tuple[int, Collection[tuple[T, int]]]]) -> Slowly[Spread[T]]:
    """Each part comes about in proportion to its weight, and is a list of results with their own weights."""
    totals = [sum([share for _, share in results]) for _, results in parts]
    whole, found = lcm(*set(totals)), defaultdict[T, int](int)
    for (weight, results), total in zip(parts, totals, strict=True):
        scale = weight * (whole // total)
        for result, share in results:
            found[result] += scale * share
    yield
    common = gcd(*found.values())
    return {result: share // common for result, share in found.items()}
