"""The policy that plays a turn."""

from tracker.engine.actions import Command
from tracker.engine.state import UNARMED
from tracker.rules.common.approach import END, choose_foe, in_reach, square_towards, to
from tracker.rules.common.positions import gap
from tracker.rules.gurps.attack import range_penalty
from tracker.rules.gurps.injury import MUST_RECOVER, must_endure
from tracker.rules.gurps.sheet import Arm, Character, GurpsFight

WORTH_A_SHOT = 6
"""Below this level a shooter closes in first, if it can."""


def policy(fight: GurpsFight) -> Command:
    """Recover, stay conscious, get up, ready a weapon, close in, attack."""
    actor = fight.actor
    if not (fight.main or actor.second_attack):
        return END
    if actor.has(*MUST_RECOVER):
        return Command("recover")
    if must_endure(fight):
        return Command("endure")
    if fight.main and (readying := Command("stand") if actor.has("prone") else _ready_a_weapon(fight, actor)):
        return readying

    at_hand = [w for w in (actor.weapon, *(w for w in actor.weapons if w.natural)) if w and _usable(w)]
    weapon = at_hand[0] if at_hand else None
    reach = max(1, 1 if weapon is None else weapon.reach if weapon.range is None else weapon.range)
    if (foe := choose_foe(fight, reach)) is None:
        return END
    attack = Command("attack", {"target": foe.handle, "weapon": weapon.name if weapon else UNARMED})
    metres = gap(actor.at, foe.at) or 0
    long_shot = weapon and weapon.ranged and actor.level_with(weapon) + range_penalty(metres) < WORTH_A_SHOT
    if in_reach(actor.at, foe, reach) and not (long_shot and metres > 2):
        return attack
    if not fight.sub:
        return attack
    if not long_shot and (step := square_towards(fight, foe, 1, reach)) and in_reach(step, foe, reach):
        return Command("step", to(step))
    square = square_towards(fight, foe, actor.halved_if_reeling(actor.move), 2 if long_shot else reach)
    return Command("move", to(square)) if square else attack


def _usable(weapon: Arm) -> bool:
    return not weapon.broken and weapon.ammo != 0


def _ready_a_weapon(fight: GurpsFight, actor: Character) -> Command | None:
    held = actor.weapon
    if held and _usable(held):
        return None
    if held and held.capacity:
        return Command("reload")
    for dropped in fight.ground:
        if dropped.owner == actor.id and (gap(actor.at, dropped.at) or 0) <= 1:
            return Command("pickup", {"weapon": dropped.weapon.name})
    carried = [weapon for weapon in actor.weapons if _usable(weapon) and not weapon.natural]
    return Command("switch", {"weapon": max(carried, key=actor.level_with).name}) if carried else None
