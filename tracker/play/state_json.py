"""The state as scripts see it in JSON."""

from typing import Any

from tracker.engine import turns
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.state import AnyCombatant, AnyFight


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
    place = {"at": list(combatant.at), "facing": combatant.facing} if combatant.at else {}
    return {
        "name": combatant.name,
        "number": combatant.number,
        "side": combatant.side,
        "hp": combatant.hp_now,
        "max_hp": combatant.hp,
        "sp": rules.points(combatant),
        "holding": combatant.holding,
        "conditions": sorted(rules.conditions_of(fight, combatant)),
    } | place
