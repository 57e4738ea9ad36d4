"""Which of dodge (よけ), parry (受け) and block (止め) are allowed against an attack, and at what levels."""

from msgspec import Struct, msgpack
from msgspec.structs import replace

from tracker.engine.message import Message, because, say
from tracker.engine.trials import Modifier, total
from tracker.rules.common import surprise
from tracker.rules.gurps.memo import Memo
from tracker.rules.gurps.sheet import Character, GurpsFight, scores
from tracker.rules.gurps.sheet.postures import POSTURES
from tracker.rules.gurps.wounds.crippling import shield_arm
from tracker.rules.gurps.wounds.knockback import square_away

DEFENCES = ("dodge", "parry", "block")
"""In the order that breaks a tie."""
NONE = "none"
FRONT, REAR = "front", "rear"


class Threat(Struct, frozen=True):
    """What the defender is up against."""

    attacker: str | None = None
    shot: bool = False
    firearm: bool = False
    thrown_parry: int | None = None
    """The modifier to parry it, if it is thrown."""
    swung: bool = False
    bash: bool = False
    at_weapon: bool = False
    side: str = FRONT
    modifiers: tuple[Modifier, ...] = ()
    """To every defence, such as a deceptive attack's."""


PLAIN_BLOW = Threat()


def is_master(character: Character) -> bool:
    return "weapon-master" in character.traits or "trained-by-a-master" in character.traits


def no_defence(fight: GurpsFight, defender: Character, threat: Threat) -> Message | None:
    if threat.side == REAR:
        return because("from-the-rear")
    hold = fight.hold_on(defender)
    helpless = defender.incapacitated or "all-out" in defender.marks or (hold and hold.pinned)
    return because("no-defence", name=defender.name) if helpless else None


def _behind_shield(defender: Character, threat: Threat) -> bool:
    return defender.shield is not None and not threat.firearm and threat.side in (FRONT, defender.shield.hand)


def _parry_bar(defender: Character, threat: Threat) -> Message | None:
    weapon = defender.weapon
    if threat.shot and threat.thrown_parry is None:
        return because("parry-shot")
    if defender.attacked_on_the_move:
        return because("on-the-move", name=defender.name)
    if weapon and not weapon.can_parry:
        return because("cannot-parry", weapon=weapon.name)
    if weapon and "unready" in defender.marks:
        return because("unready", weapon=weapon.name)
    if weapon and weapon.name == defender.unbalanced:
        return because("unbalanced", weapon=weapon.name)
    if threat.bash and (weapon is None or (weapon.weight is not None and weapon.weight <= 1)):
        return because("parry-bash")
    return None


def shield_bar(defender: Character) -> Message | None:
    """Why the shield can neither block nor bash."""
    if defender.shield is None:
        return because("no-shield", name=defender.name)
    if scores.shield_in_use(defender, defender.weapon) is None:
        return because("two-handed", weapon=defender.holding or "")
    for mark in ("shield-unready", *shield_arm(defender)) if defender.marks else ():
        if mark in defender.marks:
            return because("shield-useless", name=defender.name, condition=say(f"condition.{mark}"))
    return None


def _block_bar(defender: Character, threat: Threat) -> Message | None:
    if reason := shield_bar(defender):
        return reason
    if defender.blocked:
        return because("blocked-already", name=defender.name)
    return because("cannot-block") if threat.at_weapon or not _behind_shield(defender, threat) else None


def _bars(fight: GurpsFight, defender: Character, threat: Threat) -> dict[str, Message | None]:
    if reason := no_defence(fight, defender, threat):
        return dict.fromkeys(DEFENCES, reason)
    return {"dodge": None, "parry": _parry_bar(defender, threat), "block": _block_bar(defender, threat)}


def has_retreated(defender: Character, threat: Threat) -> bool:
    """A retreat holds against all of that foe's melee attacks until the defender's next turn."""
    return defender.retreated and not threat.shot and defender.retreated_from == threat.attacker


def retreat_bar(fight: GurpsFight, defender: Character, threat: Threat) -> Message | None:
    if threat.shot:
        return because("retreat-shot")
    if (reason := no_defence(fight, defender, threat)) or has_retreated(defender, threat):
        return reason
    if defender.attacked_on_the_move:
        return because("on-the-move", name=defender.name)
    hampered = defender.shaken or "stunned" in defender.marks or fight.hold_on(defender)
    if defender.retreated or hampered or not POSTURES[defender.posture].can_retreat:
        return because("cannot-retreat", name=defender.name)
    if fight.rulings.arcs and defender.at and threat.attacker:
        blocked = square_away(fight, defender, fight.combatants[threat.attacker], 1) == defender.at
        return because("no-room-to-retreat", name=defender.name) if blocked else None
    return None


def _further_parries(defender: Character) -> int:
    """−4 for each earlier one, halved for a fencing weapon and halved for a master."""
    weapon = defender.weapon
    each = 4 // (2 if weapon and weapon.fencing else 1) // (2 if is_master(defender) else 1)
    return -each * defender.parries


def _own_modifiers(defender: Character, defence: str, threat: Threat) -> list[Modifier]:
    shielded = _behind_shield(defender, threat)
    found = scores.modifiers(defender, defence, defender.weapon, swung=threat.swung, shielded=shielded)
    if defence == "dodge" and (slowed := defender.slowed(defender.dodge)) != defender.dodge:
        reeling = defender.halved_if_reeling(defender.dodge)
        found += [
            Modifier("condition.reeling", reeling - defender.dodge),
            Modifier("condition.tired", slowed - reeling),
        ]
    elif defence == "parry":
        if defender.parries:
            found.append(Modifier("modifier.parries", _further_parries(defender)))
        if threat.bash:
            found.append(Modifier("verb.bash", -2))
        elif threat.thrown_parry:
            found.append(Modifier("field.thrown", threat.thrown_parry))
    return found


def _modifiers(fight: GurpsFight, defender: Character, defence: str, threat: Threat, retreat: bool) -> list[Modifier]:
    found = _own_modifiers(defender, defence, threat)
    if defender.marks or defender.shaken:
        # Someone both stunned and surprised takes the −4 once.
        stunned = defender.shaken or defender.has("stunned")
        found.append(Modifier("condition.stunned", -4) if stunned else surprise.defence_penalty(defender))
        found.append(Modifier(f"condition.{defender.posture}", POSTURES[defender.posture].defence))
        found.append(Modifier("condition.off-balance", -2 if defender.has("off-balance") else 0))
        if defender.has("defending") and defender.defending_with == defence:
            found.append(Modifier("condition.defending", 2))
    if fight.hold_on(defender):
        found.append(Modifier("condition.grappled", -1 if defence == "dodge" else -2))
    if threat.side != FRONT:
        found.append(Modifier("modifier.from-the-side", -2))
    if retreat:
        nimble = defence == "dodge" or (defence == "parry" and scores.parries_nimbly(defender, defender.weapon))
        found.append(Modifier("key.retreat", 3 if nimble else 1))
    found += threat.modifiers
    return found


class Defences(Struct, frozen=True, eq=False):
    bars: dict[str, Message | None]
    """For each defence, the reason against it, if there is one."""
    modifiers: dict[str, tuple[Modifier, ...]]
    """For each defence that is allowed."""
    levels: dict[str, int]


def worked_out(fight: GurpsFight, defender: Character, threat: Threat, retreat: bool) -> Defences:
    bars = _bars(fight, defender, threat)
    allowed = {name: tuple(_modifiers(fight, defender, name, threat, retreat)) for name in bars if not bars[name]}
    return Defences(bars, allowed, {name: int(total(modifiers)) for name, modifiers in allowed.items()})


_known = Memo(worked_out, most=4096)


def against(fight: GurpsFight, defender: Character, threat: Threat = PLAIN_BLOW, retreat: bool = False) -> Defences:
    """What has no bearing on a defence is cleared first, so that the answer can be used again in a simulation."""
    retreat, threat = retreat or has_retreated(defender, threat), replace(threat, attacker=None)
    defender = replace(
        defender,
        hp_now=0 if defender.reeling else defender.hp,
        hp_lost=0,
        owes_endure=False,
        last_target=None,
        retreated_from=None,
        at=None,
        facing="n",
    )
    key = msgpack.encode((defender, threat, retreat, fight.hold_on(defender)))
    return _known.get(key, fight, defender, threat, retreat)


def best(levels: dict[str, int]) -> str:
    return max(levels, key=levels.__getitem__, default=NONE)
