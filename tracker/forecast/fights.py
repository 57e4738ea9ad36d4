"""Playing a fight out by its ruleset's policy, with fast dice and no history."""

from collections import Counter
from collections.abc import Hashable, Mapping
from typing import Any

from msgspec import Struct, field

from tracker.engine import turns
from tracker.engine.actions import Command
from tracker.engine.events import Remark
from tracker.engine.message import Refusal
from tracker.engine.questions import Checkpoint, Resolution
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.state import AnyFight, Phase
from tracker.engine.trials import Trial
from tracker.forecast.fast_dice import Rng, roll_total, seeded

ROUND_LIMIT = 50
"""A fight that is still undecided after this many rounds is a draw."""


class Tally(Struct):
    """The results of some fights. It holds only counts and sums, so the total is the same however they are batched."""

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


def _play(rules: AnyRuleset, resolution: Resolution[AnyFight], answers: Mapping[str, str], rng: Rng) -> AnyFight:
    send, glossary = resolution.send, rules.glossary
    step: Any
    answer = None
    try:
        while True:
            step = send(answer)
            kind = type(step)
            if kind is Remark or kind is Checkpoint:
                answer = None
            elif kind is Trial:
                answer = _outcome(step, rng)
            else:
                answer = step.answer(step.given_in(answers) if "@" in step.key else answers.get(step.key), glossary)
    except StopIteration as stop:
        after: AnyFight = stop.value
        return after


def _outcome(trial: Trial, rng: Rng) -> Hashable:
    dice, bonuses = [], []
    for roll in trial.rolls:
        dice.append(roll_total(roll.dice, rng))
        bonuses.append(roll.bonus)
    if reason := trial.judge.refusal(bonuses):
        raise Refusal(reason)
    return trial.judge.outcome(dice, bonuses)


def _play_turn(rules: AnyRuleset, fight: AnyFight, rng: Rng) -> AnyFight:
    """Play the actor's turn by the policy, without the final `end`. It stops early if a command is refused."""
    for _ in range(turns.most_commands(rules)):
        if fight.active is None or (command := rules.policy(fight)).verb == "end":
            break
        try:
            fight = _play(rules, turns.resolve(rules, fight, command, number_rolls=False), command.answers, rng)
        except Refusal:
            break
    return fight


def play_out(rules: AnyRuleset, fight: AnyFight, seed: int, numbers: range) -> Tally:
    """Play the fights with these numbers. Each has dice of its own, from the seed and its number alone."""
    tally = Tally(fights=len(numbers))
    start = fight
    for number in numbers:
        rng = seeded(f"{seed}/{number}")
        fight = start
        if fight.phase is not Phase.FIGHT:
            fight = _play(rules, turns.resolve(rules, fight, Command("start"), number_rolls=False), {}, rng)
        first = fight.round
        while fight.round < first + ROUND_LIMIT and not (fight := _play_turn(rules, fight, rng)).decided:
            ending = turns.with_outside_modifiers(rules, fight, turns.end(rules, fight), "end", fight.active)
            fight = _play(rules, ending, {}, rng)
        tally.wins.update(fight.standing_sides if fight.decided else ())
        tally.rounds[min(ROUND_LIMIT, fight.round - first + 1)] += 1
        for id, combatant in fight.combatants.items():
            tally.downs[id] += combatant.incapacitated
            tally.hp[id] += max(0, combatant.hp_now)
    return tally
