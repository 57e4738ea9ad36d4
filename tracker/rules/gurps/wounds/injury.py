"""Injury: shock, death, major wounds and knockdown. Every change to a combatant's health goes through `settle`."""

from collections.abc import Collection

from msgspec import Struct
from msgspec.structs import replace

from tracker.engine.message import Message, because, say
from tracker.engine.questions import Resolution
from tracker.engine.state import SURRENDERED, Phase
from tracker.engine.trials import Modifier
from tracker.rules.common.sheet import value
from tracker.rules.common.table import at_hp
from tracker.rules.common.weapons import let_fall
from tracker.rules.gurps.sheet import GRAVEST_FIRST, HIGH_PAIN_THRESHOLD, Character, GurpsFight
from tracker.rules.gurps.sheet.anatomy import TORSO
from tracker.rules.gurps.sheet.postures import COVERS, LOW_POSTURES
from tracker.rules.gurps.sheet.talents import LOW_PAIN_THRESHOLD
from tracker.rules.gurps.success_rolls import Graded, Result, success_roll
from tracker.rules.gurps.wounds.crippling import CRIPPLED, LAMED, weapon_arm

CERTAIN_DEATH = 5
"""A character dies without a roll at −5 times their maximum HP."""
INJURY_ROLLS = ("death", "knockdown", "will")
UNREADY = ("unready",)
MAJOR_WOUND_TO = {"skull": -10, "eye": -10, "face": -5, "vitals": -5, "groin": -5}
"""The modifier to `knockdown`."""
STUNNING = ("skull", "face", "eye", "vitals")
"""A wound here calls for `knockdown` if it is enough for a point of shock."""


class Wound(Struct, frozen=True):
    """What there is to an injury besides its size."""

    to: str = TORSO
    cripples: str | None = None
    major: bool = False
    double_shock: bool = False


_PLAIN = Wound()


def trait_bonus(character: Character, trait: str, each_level: int = 1) -> Modifier:
    return Modifier(f"trait.{trait}", character.trait(trait) * each_level, True)


def _points_of_shock(character: Character, injury: int) -> int:
    """1 for each HP, or for each tenth of a maximum of 20 or more, up to 4."""
    return min(4, injury // max(1, character.hp // 10))


def shock_from(character: Character) -> int:
    """The shock that the next turn will have."""
    if not character.hp_lost or HIGH_PAIN_THRESHOLD in character.traits:
        return 0
    shock = _points_of_shock(character, character.hp_lost) + character.extra_shock
    return min(8, 2 * shock if LOW_PAIN_THRESHOLD in character.traits else shock)


def untouchable(character: Character) -> Message | None:
    return because("is", name=character.name, condition=say("condition.dead")) if character.has("dead") else None


def drop_weapon(fight: GurpsFight, character: Character) -> GurpsFight:
    return let_fall(fight, character, UNREADY)


def _dead_without_a_roll(character: Character) -> bool:
    return character.hp_now <= -character.hp * (1 if "unnatural" in character.traits else CERTAIN_DEATH)


def _exhausted(character: Character) -> bool:
    return character.fp > 0 and character.fp_now <= -character.fp


def _awake_or_not(before: Character, after: Character) -> Character:
    """HP that rises above 0 wakes someone, unless fatigue keeps them down. That takes FP above 0."""
    if _exhausted(after) and (before is after or not _exhausted(before)):
        return replace(after.mark("unconscious"), collapsed=after.collapsed or not after.has("unconscious"))
    if not after.has("unconscious"):
        return replace(after, collapsed=False) if after.collapsed else after
    if after.collapsed:
        return replace(after.unmark("unconscious"), collapsed=False) if after.fp_now > 0 else after
    if before.hp_now <= 0 < after.hp_now:
        return replace(after, collapsed=True) if _exhausted(after) else after.unmark("unconscious")
    return after


def _newest_only(before: Character, after: Character, exclusive: Collection[str]) -> Character:
    new = [mark for mark in after.marks if mark in exclusive and mark not in before.marks]
    return after.unmark(*(mark for mark in exclusive if mark != new[-1])) if new else after


def _gained(before: Character, after: Character, marks: Collection[str]) -> bool:
    return any(mark in marks and mark not in before.marks for mark in after.marks)


def settle(fight: GurpsFight, before: Character, after: Character) -> GurpsFight:
    after = _awake_or_not(before, after)
    if _dead_without_a_roll(after):
        after = after.mark("dead")
    if after.aided and after.hp_now < before.hp_now:
        after = replace(after, aided=False)
    if not after.marks:
        return fight.put(after)

    after = _newest_only(before, _newest_only(before, after, LOW_POSTURES), COVERS)
    if before.hp_now < before.hp and after.hp_now == after.hp:
        after = after.unmark(*CRIPPLED)
    if after.holding != before.holding:
        after = after.unmark(*UNREADY)
    if after.casting and (after.incapacitated or after.has("stunned", SURRENDERED)):
        after = replace(after, casting=None, disturbed=False)
    if after.incapacitated:
        after = _helpless(after)
    if after.incapacitated or after.has(SURRENDERED):
        fight = fight.without(fight.hold_by(after))
    falls = after.incapacitated and not before.incapacitated
    if falls or _gained(before, after, LAMED):
        after = after.in_posture("prone")
    return drop_weapon(fight, after) if falls or _gained(before, after, weapon_arm(after)) else fight.put(after)


def _helpless(character: Character) -> Character:
    unmarked = character.unmark("all-out", "defending", "stunned", "off-balance")
    return replace(unmarked, shock=0, hp_lost=0, extra_shock=0, staggered=False, aim=None, evaluating=None, feint=None)


def knockdown_modifier(target: Character, injury: int, wound: Wound) -> int | None:
    """None if the wound calls for no roll against knockdown."""
    if 2 * injury > target.hp or wound.major or wound.cripples:
        return MAJOR_WOUND_TO.get(wound.to, 0)
    return 0 if wound.to in STUNNING and _points_of_shock(target, injury) else None


def injure(fight: GurpsFight, target: Character, injury: int, wound: Wound = _PLAIN) -> Resolution[GurpsFight]:
    if not injury:
        return fight
    hurt: Character = replace(at_hp(target, target.hp_now - injury), aim=None, disturbed=target.casting is not None)
    if fight.phase is Phase.FIGHT:
        doubled = _points_of_shock(hurt, injury) if wound.double_shock else 0
        hurt = replace(hurt, hp_lost=hurt.hp_lost + injury, extra_shock=hurt.extra_shock + doubled)
    if wound.cripples:
        hurt = hurt.mark(wound.cripples)
    if _dead_without_a_roll(hurt):
        return settle(fight, target, hurt)

    for multiple in range(1, CERTAIN_DEATH):
        if hurt.hp_now <= -multiple * hurt.hp < target.hp_now:
            health = value(hurt, "ht"), trait_bonus(hurt, "hard-to-kill")
            judge = Graded(bad_from=3, only_if_bad=hurt.has("mortally-wounded"))
            result = yield success_roll("death", hurt, *health, judge=judge)
            if result is Result.BAD_FAILURE:
                return settle(fight, target, hurt.mark("dead"))
            if result is Result.FAILURE:
                hurt = hurt.mark("mortally-wounded")

    if (modifier := knockdown_modifier(hurt, injury, wound)) is not None and not hurt.incapacitated:
        pain = trait_bonus(hurt, HIGH_PAIN_THRESHOLD, 3), trait_bonus(hurt, LOW_PAIN_THRESHOLD, -4)
        place = Modifier(f"location.{wound.to}", modifier)
        down = hurt.marks.get("stunned") == hurt.marks.get("prone") == 0 and hurt.holding is None
        judge = Graded(bad_from=5, critical=True, only_if_bad=down)
        result = yield success_roll("knockdown", hurt, value(hurt, "ht"), *pain, place, judge=judge)
        if result is Result.BAD_FAILURE:
            hurt = hurt.mark("unconscious")
        elif result is Result.FAILURE:
            fight = settle(fight, target, hurt.mark("stunned").in_posture("prone"))
            return drop_weapon(fight, fight.combatants[target.id])
    return settle(fight, target, hurt)


def keep_concentration(fight: GurpsFight, id: str) -> Resolution[GurpsFight]:
    """A caster who was hurt or defended rolls Will at −3, once in a command, or must start the spell again."""
    caster = fight.combatants[id]
    if not caster.disturbed:
        return fight
    kept = yield success_roll("will", caster, value(caster, "will"), Modifier("modifier.disturbed", -3))
    return fight.put(replace(caster, disturbed=False, casting=caster.casting if kept else None))


def conditions(fight: GurpsFight, character: Character) -> list[str]:
    gravest = next((mark for mark in GRAVEST_FIRST if mark in character.marks), None)
    found = [mark for mark in character.marks if mark == gravest or mark not in GRAVEST_FIRST]
    held = fight.hold_on(character)
    derived = {
        "reeling": character.reeling,
        "shock": character.shock or shock_from(character),
        "tired": character.tired,
        "staggered": character.staggered or character.turn_lost,
        "concentrating": character.casting,
        "grappled": held,
        "pinned": held and held.pinned,
        "holding-on": fight.hold_by(character),
    }
    return found + [name for name, has in derived.items() if has]
