"""The state, and a command's rolls, as scripts see them in JSON."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from msgspec.structs import replace

from tracker.engine import turns
from tracker.engine.events import Rolled, Throw
from tracker.engine.released import POINTS
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.state import AnyCombatant, AnyFight
from tracker.engine.trials import target_in, total, without_target
from tracker.history.session import Reply


def state_json(rules: AnyRuleset, fight: AnyFight) -> dict[str, Any]:
    main, sub = turns.left(rules, fight)
    return {
        "ruleset": rules.name,
        "phase": fight.phase.value,
        "round": fight.round,
        "active": fight.active,
        "order": list(fight.order),
        "left": {"main": main, "sub": sub},
        "combatants": {id: _combatant(rules, fight, combatant) for id, combatant in fight.combatants.items()},
    }


def _combatant(rules: AnyRuleset, fight: AnyFight, combatant: AnyCombatant) -> dict[str, Any]:
    counters = {name: now for name, (now, _) in combatant.own_counters.items()}
    place = {"at": list(combatant.at), "facing": combatant.facing} if combatant.at else {}
    return (
        {
            "name": combatant.name,
            "number": combatant.number,
            "side": combatant.side,
            "hp": combatant.hp_now,
            "max_hp": combatant.hp,
            POINTS: 0,
            **rules.counters_of(combatant),
            **{f"max_{counter.key}": getattr(combatant, counter.most) for counter in rules.counters if counter.most},
            "holding": combatant.holding,
            "conditions": sorted(name.rstrip() for name in rules.listed_conditions(fight, combatant)),
        }
        | ({"counters": counters} if counters else {})
        | place
    )


def rolls_json(reply: Reply) -> list[dict[str, Any]]:
    """Each roll that a command made, in order. Undo and redo make none."""
    events = (event for _, entry in reply.entries for event in entry.events if reply.how == "done")
    trials = [event for event in events if isinstance(event, Rolled)]
    return [_roll(trial, throw) for n, trial in enumerate(trials) for throw in _throws(trials, n)]


def _throws(trials: Sequence[Rolled], place: int) -> Sequence[Throw]:
    """A hit roll on an area has no result of its own: each target's defence has. It passed if it hit any of them."""
    trial = trials[place]
    if trial.name != "hit" or any(throw.passed is not None for throw in trial.throws):
        return trial.throws
    defences = list(takewhile(lambda later: later.name == trial.name, trials[place + 1 :]))
    passed = any(defence.verdict.word == "hit" for defence in defences) if defences else None
    return [replace(throw, passed=passed) for throw in trial.throws]


def _roll(rolled: Rolled, throw: Throw) -> dict[str, Any]:
    # A rule may cap the level of a roll-under, and then only the verdict has the level that was used.
    level = rolled.verdict.against if throw.under and len(rolled.throws) == 1 else None
    bonus = total(throw.modifiers) if level is None else level
    return {
        "key": without_target(throw.key),
        "who": target_in(throw.key) or throw.who,
        "dice": throw.shown,
        "bonus": int(bonus) if bonus == int(bonus) else bonus,
    } | ({} if throw.passed is None else {"passed": throw.passed})
