"""What to do next: the policy that plays a turn, and the step that the aftermath offers."""

from tracker.engine.actions import Command
from tracker.engine.state import UNARMED
from tracker.engine.trials import total
from tracker.rules.common.approach import END, choose_foe, in_reach, square_towards, to
from tracker.rules.common.positions import gap
from tracker.rules.common.surprise import skips_turn
from tracker.rules.gurps.attack import RANGE_STEPS, hindrances, range_penalty
from tracker.rules.gurps.damage import HIGHEST_ST, read_damage
from tracker.rules.gurps.injury import MUST_RECOVER, must_endure
from tracker.rules.gurps.sheet import Character, GurpsFight, GurpsWeapon
from tracker.rules.gurps.success_rolls import LOWEST_ATTACK

WORTH_A_SHOT = 6
"""Below this level a shooter closes in first, if it can."""


def next_command(fight: GurpsFight) -> Command:
    """Recover, stay conscious, get up, ready a weapon, close in, attack."""
    actor = fight.actor
    if not (fight.main or "attack" in fight.extra) or skips_turn(fight, actor):
        return END
    if actor.has(*MUST_RECOVER):
        return Command("recover") if fight.main else END
    if must_endure(fight):
        return Command("endure") if fight.main or fight.sub else END
    if fight.main and (readying := Command("stand") if actor.has("prone") else _ready_a_weapon(fight, actor)):
        return readying

    if not ((weapon := actor.weapon) and _usable(weapon)):
        weapon = next((w for w in actor.weapons if _usable(w) and w.natural), None)
    reach = max(1, 1 if weapon is None else weapon.longest_reach if weapon.range is None else weapon.range)
    if (foe := choose_foe(fight, reach)) is None:
        return END
    shot, metres = weapon is not None and weapon.ranged, gap(actor.at, foe.at) or 0
    level = actor.level_with(weapon) + total(hindrances(actor, shot))
    level += range_penalty(metres) if shot else 0
    if shot and level < WORTH_A_SHOT:
        wanted = min(reach, RANGE_STEPS[0])
        closer = _close_in(fight, foe, wanted) if metres > wanted else None
    else:
        closer = _close_in(fight, foe, reach) if metres > reach else None
    if closer:
        return closer
    if metres <= reach and level >= LOWEST_ATTACK and _has_damage(actor, weapon):
        return Command("attack", {"target": foe.handle, "weapon": weapon.name if weapon else UNARMED})
    return Command("defend") if fight.main else END


def _close_in(fight: GurpsFight, foe: Character, reach: int) -> Command | None:
    """Move towards the foe. A step is preferred if it is enough, since the actor can then still attack."""
    if not fight.sub:
        return None
    step = square_towards(fight, foe, 1, reach)
    metres = fight.actor.halved_if_reeling(fight.actor.move)
    enough = step and in_reach(step, foe, reach)
    if fight.main and not enough and (square := square_towards(fight, foe, metres, reach)):
        return Command("move", to(square))
    return Command("step", to(step)) if step else None


def _has_damage(actor: Character, weapon: GurpsWeapon | None) -> bool:
    """With ST above the damage table, only a weapon whose damage is written in dice can be used."""
    return actor.st <= HIGHEST_ST or (weapon is not None and read_damage(weapon.damage[0]).base is None)


def _usable(weapon: GurpsWeapon) -> bool:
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


def next_steps(fight: GurpsFight, character: Character) -> list[Command]:
    """How much anyone heals is left to the GM."""
    hurt = character.hp_now < character.hp and not character.has("dead")
    return [Command("heal", {"targets": character.handle})] if hurt else []
