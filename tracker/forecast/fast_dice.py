"""Playing a rule for a forecast, with dice that are quick and the same for one seed on every system."""

import random
from collections.abc import Callable, Hashable, Mapping
from functools import lru_cache
from hashlib import blake2b
from math import prod
from typing import Any

from tracker.engine import turns
from tracker.engine.actions import Command
from tracker.engine.dice import Dice, ways
from tracker.engine.events import Remark
from tracker.engine.message import Refusal
from tracker.engine.questions import Checkpoint, Foreseen, Resolution
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.state import AnyFight
from tracker.engine.trials import Trial, total

Rng = Callable[[], float]
"""Gives a random number from 0 up to 1."""
_NEED_NO_ANSWER = {Remark, Checkpoint, Foreseen}


def seeded(seed: str) -> Rng:
    # Of the `random` module, only `random()` after an integer seed is promised never to change.
    return random.Random(int.from_bytes(blake2b(seed.encode(), digest_size=8).digest())).random


@lru_cache(maxsize=64)
def _totals(dice: Dice) -> list[int] | None:
    """The total of every way that a few dice can fall, so that one random number rolls them all. None for many dice."""
    if abs(prod(dice.sides)) > 6**4:
        return None
    return [shown for shown, count in ways(dice).items() for _ in range(count)]


def roll_total(dice: Dice, rng: Rng) -> int:
    if totals := _totals(dice):
        return totals[int(rng() * len(totals))]
    return dice.total(tuple(int(rng() * abs(side)) + 1 for side in dice.sides))


def play_rule(rules: AnyRuleset, resolution: Resolution[AnyFight], answers: Mapping[str, str], rng: Rng) -> AnyFight:
    send, glossary = resolution.send, rules.glossary
    step: Any
    answer = None
    try:
        while True:
            step = send(answer)
            kind = type(step)
            if kind is Trial:
                answer = _outcome(step, rng)
            elif kind in _NEED_NO_ANSWER:
                answer = None
            elif step.declared and step.key not in answers and (step.default is not None or step.optional):
                answer = step.default
            else:
                answer = step.answer(step.given_in(answers) if "@" in step.key else answers.get(step.key), glossary)
    except StopIteration as stop:
        after: AnyFight = stop.value
        return after


def _outcome(trial: Trial, rng: Rng) -> Hashable:
    dice, bonuses = [], []
    for roll in trial.rolls:
        dice.append(roll_total(roll.dice, rng))
        bonuses.append(total(roll.modifiers))
    if reason := trial.judge.refusal(bonuses):
        raise Refusal(reason)
    return trial.judge.outcome(dice, bonuses)


def play_command(rules: AnyRuleset, fight: AnyFight, command: Command, rng: Rng) -> AnyFight:
    return play_rule(rules, turns.resolve(rules, fight, command, number_rolls=False), command.answers, rng)
