"""What the app puts in view for this actor just now. Everything else is in its menu."""

from tracker.rules.common.positions import gap
from tracker.rules.common.targets import foes_of
from tracker.rules.gurps.sheet import GurpsFight
from tracker.rules.gurps.sheet.postures import COVERS

GRAPPLING_SKILLS = ("judo", "sumo", "wrestling")
_DEFENCE_OPTIONS = ("defence", "retreat")


def shooting(fight: GurpsFight) -> bool:
    return fight.actor.weapon is not None and fight.actor.weapon.ranged


def _foe_within(fight: GurpsFight, metres: int) -> bool:
    actor = fight.actor
    return any((gap(actor.at, c.at) or 0) <= metres for c in fight.combatants.values() if c.is_foe_of(actor))


def feinting(fight: GurpsFight) -> bool:
    weapon = fight.actor.weapon
    return weapon is not None and not weapon.ranged and _foe_within(fight, max(1, weapon.longest_reach))


def evaluating(fight: GurpsFight) -> bool:
    """While no foe is within reach, or once the actor has begun to evaluate."""
    waiting = not (shooting(fight) or feinting(fight) or _foe_within(fight, 1))
    return waiting or fight.actor.evaluating is not None


def grappling(fight: GurpsFight) -> bool:
    actor = fight.actor
    return (actor.weapon is None or any(skill in actor.skills for skill in GRAPPLING_SKILLS)) and _foe_within(fight, 1)


def slamming(fight: GurpsFight) -> bool:
    return "sumo" in fight.actor.skills


def reloading(fight: GurpsFight) -> bool:
    weapon = fight.actor.weapon
    return weapon is not None and weapon.ammo is not None and 2 * weapon.ammo <= (weapon.capacity or 0)


def switching(fight: GurpsFight) -> bool:
    """When the weapon in hand is of no use just now, or the actor carries something to throw."""
    held = fight.actor.weapon
    others = [weapon for weapon in fight.actor.weapons if not weapon.natural and weapon is not held]
    idle = held is None or held.ammo == 0 or held.ranged == _foe_within(fight, 1)
    return any(idle or weapon.thrown for weapon in others)


def under_fire(fight: GurpsFight) -> bool:
    foes = foes_of(fight, fight.actor)
    return fight.actor.has(*COVERS) or any(foe.weapon and foe.weapon.ranged for foe in foes)


def attack_options(fight: GurpsFight) -> tuple[str, ...]:
    """An attack's toggles, the likeliest first. The app leaves out those that the weapon does not allow."""
    actor = fight.actor
    several = actor.weapon is None or any(weapon.natural and weapon is not actor.weapon for weapon in actor.weapons)
    first: tuple[str, ...] = ("weapon",) if several else ()
    first += () if actor.at else ("range",)
    return *first, "where", "shots", "energy", "near", "style", "deceptive", "mode", *_DEFENCE_OPTIONS


def other_options(_: GurpsFight) -> tuple[str, ...]:
    """The toggles of the other actions that can be defended against, such as a slam."""
    return "where", "speed", "weapon", "mode", "arc", *_DEFENCE_OPTIONS
