"""Weapons in and out of the hand, their ammunition, and the small actions that every ruleset has."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import replace

from tracker.engine.actions import ANY_TIME, Action, Cost, Shortcut
from tracker.engine.events import FAILED, Remark, remark
from tracker.engine.letters import lettered
from tracker.engine.message import Message, Refusal, because, say
from tracker.engine.questions import Choice, Option, Resolution, Target, Text
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.state import UNARMED, AnyCombatant, AnyFight, C, Dropped, F, Phase, Weapon
from tracker.engine.words import slug
from tracker.rules.common.positions import gap

BARE_HANDS = Option(UNARMED, say("weapon.unarmed"))
_BARE_HANDED = remark("with", what=say("weapon.unarmed"))
PUNCH = Shortcut("punch", "A", {"weapon": UNARMED}, shown=lambda fight: fight.actor.holding)
Unready = tuple[str, ...]
"""The marks that a change of weapon ends."""


def weapon_choice(fight: AnyFight, ready: Callable[[Any], bool] = lambda _: False) -> Choice:
    """What an attack is made with: the weapon in hand, bare hands, or one that is always `ready`."""
    actor = fight.actor

    def bar(weapon: Weapon) -> Message | None:
        if weapon.broken:
            return because("broken", weapon=weapon.name)
        at_hand = weapon.name == actor.holding or ready(weapon) or fight.overruled
        return None if at_hand else because("not-in-hand", weapon=weapon.name, remedy="switch")

    choices = [Option(w.name, w.name, barred=bar(w)) for w in actor.weapons] + [BARE_HANDS]
    return Choice(key="weapon", options=choices, default=actor.holding or UNARMED, declared=True, what="weapon")


def named(combatant: AnyCombatant, name: str) -> Any:
    for weapon in combatant.weapons:
        if weapon.name == name:
            return weapon
    return None


def using(weapon: Weapon | None) -> Remark:
    return remark("using", weapon=weapon.name) if weapon else _BARE_HANDED


def with_one_shot_less(fight: AnyFight, actor: C, weapon: Weapon | None) -> C:
    if weapon is None or weapon.ammo is None:
        return actor
    if weapon.ammo == 0:
        fight.bar("no-ammo", weapon=weapon.name, remedy="reload")
        return actor
    return actor.with_weapon(replace(weapon, ammo=weapon.ammo - 1))


def let_fall(fight: F, owner: AnyCombatant, unready: Unready = ()) -> F:
    """Store `owner` in the fight, and move the weapon in their hand to the ground at their square."""
    weapon = owner.weapon
    if weapon is None or weapon.fixed:
        return fight.put(owner)
    carried = tuple(other for other in owner.weapons if other is not weapon)
    fight = fight.put(replace(owner.unmark(*unready), weapons=carried, holding=None))
    return replace(fight, ground=(*fight.ground, Dropped(weapon=weapon, owner=owner.id, at=owner.at)))


def damage_weapon(fight: F, owner: AnyCombatant, amount: int, unready: Unready = ()) -> Resolution[F]:
    """Take HP from the weapon in the owner's hand. At 0 it is broken, and leaves the hand for good."""
    assert owner.weapon
    weapon = replace(owner.weapon, hp=max(0, owner.weapon.hp - amount))
    owner = owner.with_weapon(weapon)
    if weapon.broken:
        yield remark("broke", owner.id, weapon=weapon.name)
        return fight.put(replace(owner.unmark(*unready), holding=None))
    yield remark("dented", owner.id, weapon=weapon.name, hp=weapon.hp)
    yield FAILED
    return fight.put(owner)


def switch(rules: AnyRuleset, unready: Unready, fight: F) -> Resolution[F]:
    actor = fight.actor

    def option(weapon: Weapon) -> Option:
        barred = because("in-hand", weapon=weapon.name) if weapon.name == actor.holding else None
        barred = because("broken", weapon=weapon.name) if weapon.broken else barred
        return Option(weapon.name, weapon.name, rules.weapon_summary_in(fight, actor, weapon), barred)

    empty = None if actor.holding else because("hands-empty")
    choices = [
        *map(option, actor.weapons),
        replace(BARE_HANDS, detail=rules.weapon_summary_in(fight, actor, None), barred=empty),
    ]
    if all(choice.barred for choice in choices):
        raise Refusal("no-other-weapon", name=actor.name)
    name = yield Choice(key="weapon", options=choices, what="weapon")
    return fight.put(replace(actor.unmark(*unready), holding=None if name == UNARMED else name))


def pickup(rules: AnyRuleset, unready: Unready, fight: F) -> Resolution[F]:
    actor = fight.actor
    if not fight.ground:
        raise Refusal("ground-empty")
    # Of weapons with one name, the plain name picks the one in reach, and the actor's own before another's.
    ground = sorted(fight.ground, key=lambda d: (max(gap(actor.at, d.at) or 0, 1), d.owner != actor.id))
    values: list[str] = []
    for dropped in ground:
        name = dropped.weapon.name
        values.append(lettered([name], values)[0] if slug(name) in map(slug, values) else name)

    def option(value: str, dropped: Dropped[Any]) -> Option:
        metres = gap(actor.at, dropped.at) or 0
        too_far = because("too-far", name=value, metres=metres, reach=1) if metres > 1 and not fight.overruled else None
        return Option(value, value, rules.weapon_summary_in(fight, actor, dropped.weapon), too_far)

    value = yield Choice(key="weapon", options=list(map(option, values, ground)), what="weapon")
    taken = ground[values.index(value)]
    actor = actor.unmark(*unready).carrying(taken.weapon)
    fight = replace(fight, ground=tuple(dropped for dropped in fight.ground if dropped is not taken))
    return fight.put(replace(actor, holding=actor.weapons[-1].name))


def drop(unready: Unready, fight: F) -> F:
    if fight.actor.weapon is None:
        raise Refusal("hands-empty")
    if fight.actor.weapon.fixed:
        raise Refusal("natural", weapon=fight.actor.holding)
    return let_fall(fight, fight.actor, unready)


def is_low(weapon: Weapon) -> bool:
    return weapon.ammo is not None and weapon.ammo < (weapon.capacity or 0)


def _refilled(weapon: Weapon) -> Weapon:
    return replace(weapon, ammo=weapon.capacity) if is_low(weapon) else weapon


def reload(reloadable: Callable[[Any], bool], fight: F) -> Resolution[F]:
    if fight.phase is not Phase.FIGHT:
        targets = yield Target(key="targets", fight=fight, several=True)
        return fight.put(*(replace(c, weapons=tuple(map(_refilled, c.weapons))) for c in targets))
    yield Text(key="targets", optional=True, declared=True, barred=because("reload-own"))
    weapon = fight.actor.weapon
    if weapon is None:
        raise Refusal("hands-empty")
    if weapon.ammo is None or not reloadable(weapon):
        raise Refusal("not-reloadable", weapon=weapon.name)
    yield using(weapon)
    return fight.put(fight.actor.with_weapon(_refilled(weapon)))


def _wants_reloading(fight: AnyFight) -> bool:
    if fight.phase is Phase.FIGHT:
        return fight.actor.weapon is not None and fight.actor.weapon.ammo is not None
    return any(is_low(weapon) for combatant in fight.combatants.values() for weapon in combatant.weapons)


def stand(fight: F) -> F:
    if not fight.actor.has("prone"):
        raise Refusal("not-prone", name=fight.actor.name)
    return fight.put(fight.actor.unmark("prone"))


def other(fight: F) -> Resolution[F]:
    if note := (yield Text(key="note", optional=True)):
        yield remark("note", text=note)
    return fight


def weapon_actions(
    rules: AnyRuleset, cost: Cost, unready: Unready = (), reloadable: Callable[[Any], bool] = lambda _: True
) -> list[Action]:
    """The actions in this file. `cost` is what the ruleset charges for handling a weapon or standing up."""
    return [
        Action("switch", partial(switch, rules, unready), cost, "w", ("weapon",), shown=lambda f: f.actor.weapons),
        Action("pickup", partial(pickup, rules, unready), cost, "p", ("weapon",), shown=lambda f: f.ground),
        Action("reload", partial(reload, reloadable), cost, "r", ("targets",), phases=ANY_TIME, shown=_wants_reloading),
        Action("stand", stand, cost, "s", shown=lambda fight: fight.actor.has("prone")),
        Action("drop", partial(drop, unready), Cost.FREE, "W", shown=lambda fight: fight.actor.holding),
        Action("other", other, Cost.MAIN, "o", ("note",)),
    ]
