"""The policy that plays a turn, for the simulation and for autoplay."""

from collections.abc import Iterator

from msgspec.structs import replace

from tracker.engine.actions import AttackPlan, Command
from tracker.engine.squares import distance
from tracker.engine.trials import total
from tracker.rules.common.approach import END, choose_foe, in_reach, square_towards, to
from tracker.rules.common.positions import gap
from tracker.rules.gurps import spells, turn
from tracker.rules.gurps.attacks.hit_roll import LOWEST_ATTACK, RANGE_STEPS, in_melee
from tracker.rules.gurps.attacks.means import Means
from tracker.rules.gurps.attacks.shots import modifiers as shot_modifiers
from tracker.rules.gurps.damage import HIGHEST_ST, read_damage
from tracker.rules.gurps.movement import move_bar, next_posture_up, posture_bar
from tracker.rules.gurps.policy.attacks import attack_command, catches_a_friend
from tracker.rules.gurps.sheet import Character, GurpsFight, GurpsWeapon
from tracker.rules.gurps.sheet.postures import STANDING
from tracker.rules.gurps.wounds.consciousness import MUST_RECOVER, must_endure
from tracker.rules.gurps.wounds.knockback import square_away

WORTH_A_SHOT = 6
"""Below this level a shooter closes in first, if it can."""
WORTH_A_BLOW_WHILE_HELD = 10
"""Below this level, someone who is grappled tries to escape instead."""


def next_command(fight: GurpsFight) -> Command:
    """Recover, stay conscious, deal with a hold, get up, ready a weapon, close in, attack."""
    actor = fight.actor
    if not (fight.main or "attack" in fight.extra) or turn.is_skipped(fight, actor):
        return END
    if actor.has(*MUST_RECOVER):
        return Command("recover") if fight.main else END
    if must_endure(fight):
        return Command("endure")
    if actor.has("off-balance"):
        return END
    if fight.holds and (wrestling := _in_a_hold(fight, actor)):
        return wrestling
    if fight.main and (spell := spells.spell_under_way(actor)) and not fight.hold_on(actor):
        target = spells.likely_target(fight, spell)
        return Command("cast", {"spell": spell.name, "targets": target.handle}) if target else END
    if fight.main and (readying := _get_up(fight, actor) or _ready_a_weapon(fight, actor)):
        return readying
    return _fight_on(fight, actor)


def spell_attacks(fight: GurpsFight) -> Iterator[AttackPlan]:
    """Each spell that does damage in one turn and would not leave the caster tired, to be weighed against a blow."""
    caster = fight.actor
    for spell in () if caster.casting else caster.spells:
        affordable = not (cost := spells.cost_of(spell)) or not replace(caster, fp_now=caster.fp_now - cost).tired
        if spell.damage and spell.time == 1 and affordable and (foe := spells.likely_target(fight, spell)):
            yield AttackPlan((Command("cast", {"spell": spell.name, "targets": foe.handle}),), (foe.id,))


def _fight_on(fight: GurpsFight, actor: Character) -> Command:
    if not ((weapon := actor.weapon) and _usable(weapon) and not actor.has("unready")):
        weapon = next((w for w in actor.weapons if _usable(w) and w.natural and w.name != actor.holding), None)
    reach = None if weapon and weapon.ranged and weapon.range is None else _reach(weapon)
    if (foe := choose_foe(fight, reach)) is None:
        return END
    means, metres = Means(weapon), gap(actor.at, foe.at)
    if metres is not None:
        if closer := _approach(fight, means, foe, metres, reach):
            return closer
        if reach is not None and metres > reach:
            return _wait_it_out(fight)
        if weapon and (catches_a_friend(fight, weapon, foe) or (not means.ranged and metres < weapon.shortest_reach)):
            if metres > 1:
                return _wait_it_out(fight)
            means = Means()
    level = _level(fight, means, foe)
    if level < LOWEST_ATTACK or not _has_damage(actor, means.weapon):
        return _wait_it_out(fight)
    return attack_command(fight, means, foe, level)


def _wait_it_out(fight: GurpsFight) -> Command:
    return Command("defend") if fight.main else END


def _reach(weapon: GurpsWeapon | None) -> int:
    return max(1, 1 if weapon is None else weapon.longest_reach if weapon.range is None else weapon.range)


def _level(fight: GurpsFight, means: Means, foe: Character) -> int:
    actor = fight.actor
    if means.weapon and means.ranged:
        others = shot_modifiers(fight, actor, foe, means.weapon, gap(actor.at, foe.at) or 0)
    else:
        others = in_melee(fight, actor, foe)
    return int(total(means.level(actor)) + total(others))


def _approach(fight: GurpsFight, means: Means, foe: Character, metres: int, reach: int | None) -> Command | None:
    """Get the foe in reach: nearer, as a rule, but a step further back for a weapon that is too long."""
    actor = fight.actor
    if not fight.sub or move_bar(fight, actor):
        return None
    if means.ranged and _level(fight, means, foe) < WORTH_A_SHOT:
        reach = min(reach or metres, RANGE_STEPS[0])
    if reach is not None and metres > reach:
        return _close_in(fight, foe, reach)
    if means.weapon and not means.ranged and metres < means.weapon.shortest_reach:
        back = square_away(fight, actor, foe, 1)
        return Command("step", to(back)) if back and foe.at and distance(back, foe.at) > metres else None
    return None


def _close_in(fight: GurpsFight, foe: Character, reach: int) -> Command | None:
    """A step is preferred if it is enough, since the actor can then still attack."""
    step = square_towards(fight, foe, 1, reach)
    enough = step and in_reach(step, foe, reach)
    if fight.main and not enough and (square := square_towards(fight, foe, fight.actor.metres, reach)):
        return Command("move", to(square))
    return Command("step", to(step)) if step else None


def _in_a_hold(fight: GurpsFight, actor: Character) -> Command | None:
    """The held break free unless they can still fight well. A holder presses a hold that the GM has begun."""
    if hold := fight.hold_on(actor):
        hampered = (
            hold.pinned or _level(fight, Means(actor.weapon), fight.combatants[hold.holder]) < WORTH_A_BLOW_WHILE_HELD
        )
        if hampered:
            return Command("escape") if fight.main else END
    if (hold := fight.hold_by(actor)) is None:
        return None
    held = fight.combatants[hold.held]
    if not held.is_foe_of(actor):
        return Command("release")
    if fight.main and (hold.neck or not hold.pinned):
        return Command("choke" if hold.neck else "pin" if held.has("prone") else "takedown")
    return None


def _get_up(fight: GurpsFight, actor: Character) -> Command | None:
    """Someone with a crippled leg sits up instead. A shooter stays as low as they are, unless they are lying down."""
    if actor.posture == STANDING:
        return None
    if posture_bar(fight, next_posture_up(actor)):
        return Command("posture", {"posture": "sitting"}) if actor.posture == "prone" else None
    shooting = actor.weapon is not None and actor.weapon.ranged and actor.posture in ("crouching", "kneeling")
    return None if shooting else Command("stand")


def _has_damage(actor: Character, weapon: GurpsWeapon | None) -> bool:
    """With ST above the damage table, only a weapon whose damage is written in dice can be used."""
    return actor.st <= HIGHEST_ST or (weapon is not None and read_damage(weapon.damage[0]).base is None)


def _usable(weapon: GurpsWeapon) -> bool:
    return not weapon.broken and weapon.ammo != 0


def _ready_a_weapon(fight: GurpsFight, actor: Character) -> Command | None:
    held = actor.weapon
    if held and _usable(held):
        return Command("ready") if actor.has("unready") else None
    if held and held.capacity and not held.thrown:
        return Command("reload")
    for dropped in fight.ground:
        if dropped.owner == actor.id and (gap(actor.at, dropped.at) or 0) <= 1 and not dropped.weapon.thrown:
            return Command("pickup", {"weapon": dropped.weapon.name})
    carried = [weapon for weapon in actor.weapons if _usable(weapon) and not weapon.natural]
    return Command("switch", {"weapon": max(carried, key=actor.level_with).name}) if carried else None
