"""`volley`: the actor and the members of its group behind it each attack and end their turn, as one command."""

from collections.abc import Iterable
from functools import partial

from msgspec.structs import replace

from tracker.engine import turns
from tracker.engine.actions import Action, Command, Cost
from tracker.engine.events import FAILED, Remark, remark
from tracker.engine.message import Message, Refusal, because
from tracker.engine.questions import Question, Resolution, Target
from tracker.engine.rolls import first_refusal, for_target
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.state import AnyCombatant, AnyFight, F
from tracker.engine.trials import without_target
from tracker.rules.common.targets import opponent


def volley(rules: AnyRuleset, fight: F) -> Resolution[F]:
    if fight.paused:
        raise Refusal("not-interrupting")
    turns.paid(rules, fight, replace(rules.actions["attack"], cost=Cost.WHOLE))
    aiming = opponent(fight)
    chosen = yield replace(aiming, key="targets", several=True, groups=True)
    rotation, group, round = [target.id for target in chosen], turns.group_in_a_row(fight), fight.round
    attack, fight = Command("attack", forced=fight.overruled), replace(fight, overruled=False)
    while fight.round == round and fight.active in group:
        standing = [id for id in rotation if not fight.combatants[id].incapacitated]
        if reason := _hindrance(rules, fight, attack, standing):
            if fight.active == group[0]:
                raise Refusal(reason)
            yield remark("volley-stops", fight.active, cause=reason)
            break
        member, target = fight.actor.id, fight.combatants[standing[0]]
        after = rotation.index(target.id) + 1
        rotation = rotation[after:] + rotation[:after]
        yield Remark("member", member)
        yield Remark("member-target", target.id)
        fight = yield from for_target(member, _aimed_at(rules, fight, attack, target))
        yield remark("member-dealt", member, n=max(0, target.hp_now - fight.combatants[target.id].hp_now))
        fight = yield from turns.resolve(rules, fight, Command("end", forced=attack.forced), number_rolls=False)
    return fight


def _hindrance(rules: AnyRuleset, fight: AnyFight, attack: Command, standing: list[str]) -> Message | None:
    """Why the active member cannot take its part."""
    if not standing:
        return because("no-target-left")
    if rules.has_area(fight.actor):
        return because("volley-area", name=fight.actor.name)
    return first_refusal(_aimed_at(rules, fight, attack, fight.combatants[standing[0]]), {}, rules.glossary)


def _aimed_at(rules: AnyRuleset, fight: F, attack: Command, target: AnyCombatant) -> Resolution[F]:
    """The ruleset's own attack, with its target given."""
    resolution, key = turns.resolve(rules, fight, attack, number_rolls=False), rules.actions[attack.verb].args[0]
    answer = None
    try:
        while True:
            step = resolution.send(answer)
            if isinstance(step, Target) and step.key == key:
                answer = step.parse(target.handle, rules.glossary)
            elif isinstance(step, Question) and step.declared:  # An option may be given for one member alone.
                answer = yield replace(step, key=f"{without_target(step.key)}@{fight.actor.id}")
            else:
                answer = yield replace(FAILED, who=target.id) if step is FAILED else step
    except StopIteration as stop:
        after: F = stop.value
        return after


def actions(rules: AnyRuleset) -> Iterable[Action]:
    def shown(fight: AnyFight) -> bool:
        return not fight.paused and len(turns.group_in_a_row(fight)) > 1

    rule = partial(volley, rules)
    yield Action(
        "volley",
        rule,
        Cost.WHOLE,
        "&",
        ("targets",),
        shown=shown,
        passes_turn=True,
        pays_itself=True,
        repeats="attack",
        rough_odds=lambda fight: len(turns.group_in_a_row(fight)) > 2,
    )
