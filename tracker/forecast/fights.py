"""Playing a fight out by its ruleset's policy, with fast dice and no history."""

import random
from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from hashlib import blake2b

from msgspec import Struct, field

from tracker.engine import turns
from tracker.engine.actions import Command
from tracker.engine.autoplay import MOST_IN_A_TURN
from tracker.engine.dice import Dice, ways
from tracker.engine.events import Remark
from tracker.engine.message import Refusal
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.state import AnyFight, Phase
from tracker.engine.trials import Trial

ROUND_LIMIT = 50
"""A fight that is still undecided after this many rounds is a draw."""

_END, _START = Command("end"), Command("start")


class Tally(Struct):
    """Counts and sums, so that batches add up to the same whichever way the fights were shared out."""

    fights: int = 0
    wins: Counter[str] = field(default_factory=Counter)
    rounds: Counter[int] = field(default_factory=Counter)
    downs: Counter[str] = field(default_factory=Counter)
    hp: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Tally") -> None:
        self.fights += other.fights
        self.wins.update(other.wins)
        self.rounds.update(other.rounds)
        self.downs.update(other.downs)
        self.hp.update(other.hp)


@lru_cache(maxsize=64)
def _totals(dice: Dice) -> list[int] | None:
    """Every way that a few dice can fall, so that one random number rolls them all."""
    return [total for total, count in ways(dice).items() for _ in range(count)] if len(dice.sides) <= 4 else None


def _roll(dice: Dice, chance: Callable[[], float]) -> int:
    if totals := _totals(dice):
        return totals[int(chance() * len(totals))]
    return dice.total(tuple(int(chance() * abs(side)) + 1 for side in dice.sides))


def _play(rules: AnyRuleset, fight: AnyFight, command: Command, chance: Callable[[], float]) -> AnyFight:
    send = turns.perform(rules, fight, rules.actions[command.verb]).send
    answer = None
    try:
        while True:
            step = send(answer)
            if type(step) is Remark:
                answer = None
            elif type(step) is Trial:
                bonuses = [roll.bonus for roll in step.rolls]
                if reason := step.judge.refusal(bonuses):
                    raise Refusal(reason)
                answer = step.judge.outcome([_roll(roll.dice, chance) for roll in step.rolls], bonuses)
            else:
                answer = step.answer(command.answers.get(step.key), rules.glossary)  # type: ignore[union-attr]
    except StopIteration as stop:
        after: AnyFight = stop.value
        return after


def _play_turn(rules: AnyRuleset, fight: AnyFight, chance: Callable[[], float]) -> AnyFight:
    """Up to, but not with, the end of the turn. A command that is refused ends it."""
    for _ in range(MOST_IN_A_TURN):
        if fight.active is None or (command := rules.policy(fight)).verb == "end":
            break
        try:
            fight = _play(rules, fight, command, chance)
        except Refusal:
            break
    return fight


def play_out(rules: AnyRuleset, fight: AnyFight, seed: int, numbers: range) -> Tally:
    """Play the fights with these numbers. Each has dice of its own, from the seed and its number alone."""
    tally = Tally(fights=len(numbers))
    start = fight
    for number in numbers:
        # Of `random`, only `random()` after an integer seed is promised never to change.
        chance = random.Random(int.from_bytes(blake2b(f"{seed}/{number}".encode(), digest_size=8).digest())).random
        fight = start if start.phase is Phase.FIGHT else _play(rules, start, _START, chance)
        first, standing = fight.round, fight.standing_sides
        while len(standing) > 1 and fight.round < first + ROUND_LIMIT:
            fight = _play_turn(rules, fight, chance)
            if len(standing := fight.standing_sides) > 1:
                fight = _play(rules, fight, _END, chance)
        tally.wins.update(standing if len(standing) == 1 else ())
        tally.rounds[min(ROUND_LIMIT, fight.round - first + 1)] += 1
        for id, combatant in fight.combatants.items():
            tally.downs[id] += combatant.incapacitated
            tally.hp[id] += max(0, combatant.hp_now)
    return tally
