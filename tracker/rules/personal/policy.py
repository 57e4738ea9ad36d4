"""What to do next: the policy that plays a turn, and the steps that the aftermath offers."""

from collections.abc import Iterator

from tracker.engine.actions import MOST_CAUGHT, AttackPlan, Command
from tracker.engine.state import UNARMED
from tracker.rules.common.approach import END, choose_foe, in_reach, square_towards, to
from tracker.rules.common.positions import gap
from tracker.rules.common.surprise import is_surprised, skips_turn
from tracker.rules.common.targets import foes_of
from tracker.rules.personal import fate, recovery
from tracker.rules.personal.attacks import grapple
from tracker.rules.personal.attacks.areas import caught
from tracker.rules.personal.sheet import Person, PersonalFight, PersonalWeapon


def next_command(fight: PersonalFight) -> Command:
    """Recover, get free, ready a weapon, close in, attack."""
    actor = fight.actor
    if not fight.main or skips_turn(fight, actor):
        return END
    if is_surprised(actor):
        return Command("recover")
    if fight.holds:
        if grapple.held(fight):
            return Command("escape")
        if hold := grapple.holding(fight):
            return Command("hold" if hold.kind == "choke" else "release")
    if readying := _ready_a_weapon(fight, actor):
        return readying

    weapon = actor.weapon if actor.weapon and _usable(fight, actor, actor.weapon) else None
    reach = 1 if weapon is None else weapon.reach if weapon.kind == "melee" else weapon.range
    reach = reach if reach is None else max(1, reach)
    if (foe := choose_foe(fight, reach)) is None:
        return END
    blow = {"target": foe.handle, "weapon": weapon.name if weapon else UNARMED}
    if in_reach(actor.at, foe, reach):
        if weapon and weapon.kind == "heavy" and not actor.has("braced"):
            return Command("brace")
        return Command("attack", blow)

    assert reach is not None
    if actor.has("prone"):
        return Command("stand")
    far = (gap(actor.at, foe.at) or 0) - reach > actor.move
    dashing = far and fight.sub and actor.winded_in != fight.round
    square = square_towards(fight, foe, actor.move * (2 if dashing else 1), reach)
    if square is None or fight.round in (actor.stood_to_fire_in, actor.moved_to_attack_in):
        return Command("defend")
    mobile = (weapon is None or weapon.kind in ("melee", "small-arm")) and not actor.has("moving")
    if fight.rulings.attack_move == "included" and mobile and not far and in_reach(square, foe, reach):
        return Command("attack", blow | {"moving": "yes"} | to(square))
    return Command("dash" if dashing else "move", to(square))


def area_attacks(fight: PersonalFight) -> Iterator[AttackPlan]:
    """With each area weapon: at each foe on a map, or at a few foes together off it."""
    actor = fight.actor
    for weapon in actor.weapons:
        if weapon.radius is None or weapon.broken or weapon.ammo == 0:
            continue
        ready = [Command("switch", {"weapon": weapon.name})] if weapon.name != actor.holding else []
        ready += [Command("brace")] if weapon.kind == "heavy" and (ready or not actor.has("braced")) else []
        foes = foes_of(fight, actor)
        aims = [[foe] for foe in foes if foe.at] + [[foe for foe in foes if not foe.at][:MOST_CAUGHT]]
        for aim in filter(None, aims):
            attack = Command("attack", {"target": ",".join(foe.handle for foe in aim), "weapon": weapon.name})
            yield AttackPlan((*ready, attack), tuple(person.id for person in caught(fight, aim, weapon.radius)))


def _usable(fight: PersonalFight, actor: Person, weapon: PersonalWeapon) -> bool:
    """For a blow at one foe. An area weapon is left to `area_attacks`, since it could catch friends."""
    if weapon.broken or weapon.ammo == 0 or weapon.radius is not None:
        return False
    if weapon.kind == "melee":
        return True
    rooted = weapon.kind != "small-arm" and actor.has("moving")
    return not (rooted or actor.has("dashing") or (weapon.kind == "thrown" and actor.threw_in == fight.round - 1))


def _ready_a_weapon(fight: PersonalFight, actor: Person) -> Command | None:
    held = actor.weapon
    if not fight.sub or (held and _usable(fight, actor, held)):
        return None
    if held and held.ammo == 0 and held.capacity and held.kind != "thrown":
        return Command("reload")
    if carried := [weapon for weapon in actor.weapons if _usable(fight, actor, weapon)]:
        return Command("switch", {"weapon": max(carried, key=lambda weapon: weapon.damage + weapon.hit).name})
    own = (d for d in fight.ground if d.owner == actor.id and (gap(actor.at, d.at) or 0) <= 1)
    return next((Command("pickup", {"weapon": dropped.weapon.name}) for dropped in own), None)


def next_steps(fight: PersonalFight, person: Person) -> list[Command]:
    """The steps to offer after a fight. Ruling: as in the book, `aid` comes before `treat` and `abandon`."""
    patient, target = {"patient": person.handle}, {"target": person.handle}
    if person.has("dead", "admitted"):
        return []
    if person.has("out"):
        revive, give = Command("revive", target), Command("give", {"to": person.handle})
        paying = [revive, give] if person.sp >= fate.guide_price(person) else [give, revive]
        return [*paying, Command("revive", target | {"by": "campaign"}), Command("die", target)]
    if person.has("near-death"):
        return [Command("aid", patient), Command("admit", patient)]
    steps = []
    able = [c for c in fight.combatants.values() if c.pc and not (c.incapacitated or c.offstage)]
    medic, care = recovery.best_medic(fight, person), patient
    if able and not medic:  # Nobody on the patient's own side can help, so offer the party's best medic.
        care = patient | {"by": max(able, key=lambda c: c.level("medicine")).handle}
    if able or medic:
        if not recovery.aid_bar(fight, person):
            steps.append(Command("aid", care))
        if not recovery.treat_bar(person):
            steps.append(Command("treat", care))
    if person.hp_now <= 0:
        steps.append(Command("abandon", patient))
    return steps
