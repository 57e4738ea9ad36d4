"""Playing a fight out by its ruleset's policy, with fast dice and no history."""

from collections import Counter
from functools import partial

from msgspec import Struct, field

from tracker.engine import effects, turns
from tracker.engine.actions import Command
from tracker.engine.message import Refusal
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.state import AnyFight, Phase
from tracker.forecast.fast_dice import Rng, play_command, play_rule, seeded
from tracker.forecast.policy import next_command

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


def sides_left(fight: AnyFight) -> list[str]:
    """Those that can still act, or have someone arriving in a later round."""
    return list(dict.fromkeys((*fight.standing_sides, *fight.expected_sides)))


def is_over(fight: AnyFight) -> bool:
    return fight.decided and len(sides_left(fight)) < 2


def play_turn(rules: AnyRuleset, fight: AnyFight, rng: Rng) -> AnyFight:
    """Play the actor's turn by the policy, without the final `end`. It stops early if a command is refused."""
    for _ in range(turns.most_commands(rules)):
        if fight.active is None or (command := next_command(rules, fight)).verb == "end":
            break
        try:
            fight = play_command(rules, fight, command, rng)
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
            fight = play_command(rules, fight, Command("start"), rng)
        first = fight.round
        while fight.round < first + ROUND_LIMIT and not is_over(fight := play_turn(rules, fight, rng)):
            ending = effects.under_effects(rules, fight, partial(turns.end, rules), "end", fight.active)
            fight = play_rule(rules, ending, {}, rng)
        tally.wins.update(sides_left(fight) if is_over(fight) else ())
        tally.rounds[min(ROUND_LIMIT, fight.round - first + 1)] += 1
        for id, combatant in fight.combatants.items():
            tally.downs[id] += combatant.incapacitated
            tally.hp[id] += max(0, combatant.hp_now)
    return tally
