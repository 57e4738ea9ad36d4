"""Who acts in which order, and who cannot act at all."""

from functools import partial
from itertools import takewhile

from tracker.engine import effects
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.state import SURRENDERED, AnyCombatant, AnyFight


def precedence(rules: AnyRuleset, combatant: AnyCombatant) -> tuple[float, ...]:
    """The ordinary order, highest first. Ties go to player characters, then to the lower number."""
    return *rules.rank(combatant), combatant.pc, -combatant.number


def ordinary_order(rules: AnyRuleset, fight: AnyFight) -> list[str]:
    """Everyone on the stage."""
    onstage = [c for c in effects.affected(rules, fight).combatants.values() if not c.offstage]
    return [c.id for c in sorted(onstage, key=partial(precedence, rules), reverse=True)]


def cannot_act(rules: AnyRuleset, fight: AnyFight, combatant: AnyCombatant) -> bool:
    return rules.skips_turn(fight, combatant) or can_only_end(rules, fight, combatant)


def can_only_end(rules: AnyRuleset, fight: AnyFight, combatant: AnyCombatant) -> bool:
    """Someone who has surrendered, or is stunned while interrupting: that is no turn, so it has no roll to recover."""
    if not combatant.marks:
        return False
    interrupting = bool(fight.paused) and combatant.id == fight.active
    surrendered = SURRENDERED in combatant.marks and not rules.declares(SURRENDERED)
    return surrendered or (interrupting and combatant.has(*rules.stunning_marks))


def misses_turn(rules: AnyRuleset, fight: AnyFight, combatant: AnyCombatant) -> bool:
    """Whether a turn that started now would be skipped. An effect does not cut short one that is under way."""
    if cannot_act(rules, fight, combatant):
        return True
    return bool(fight.house.effects) and any(effect.skip for effect in effects.borne(fight, combatant))


def can_act(rules: AnyRuleset, fight: AnyFight) -> bool:
    return fight.active is not None and not cannot_act(rules, fight, fight.actor)


def group_in_a_row(fight: AnyFight) -> list[str]:
    """The actor, and those of its group who are directly behind it in this round."""
    actor = fight.actor
    return [actor.id, *takewhile(lambda id: fight.combatants[id].in_group_with(actor), fight.waiting)]
