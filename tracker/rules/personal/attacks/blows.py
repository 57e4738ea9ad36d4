"""How any blow lands: the hit roll (命中判定), the critical (クリティカル) and the damage."""

from collections.abc import Generator, Sequence
from enum import StrEnum
from typing import Any

from msgspec import Struct

from tracker.engine.dice import d6
from tracker.engine.events import FAILED, remark
from tracker.engine.message import Message, say
from tracker.engine.questions import Resolution, Step, Switch
from tracker.engine.trials import Judge, Modifier, Roll, Trial, Verdict
from tracker.rules.common import surprise
from tracker.rules.common.sheet import value
from tracker.rules.personal.checks import THREE_DICE, check, roll, skill, target_number
from tracker.rules.personal.sheet import Person, PersonalFight, PersonalWeapon
from tracker.rules.personal.wounds import lose_hp

HIT_ROLLS = ("hit", "evade", "bonus")
BLOW_ROLLS = (*HIT_ROLLS, "guard", "critical", "extra", "damage")


class CriticalRow(Struct, frozen=True):
    """What a critical adds to the damage."""

    dice: int = 0
    adds: int = 0
    doubled: bool = False


NO_CRITICAL = CriticalRow()
CRITICAL_TABLE = {
    12: NO_CRITICAL,
    13: CriticalRow(adds=2),
    14: CriticalRow(adds=3),
    15: CriticalRow(dice=1),
    16: CriticalRow(dice=1, adds=1),
    17: CriticalRow(dice=1, adds=2),
    18: CriticalRow(dice=2),
    19: CriticalRow(dice=2, adds=2),
    20: CriticalRow(adds=10, doubled=True),
}


class Hit(StrEnum):
    MISS = "miss"
    HIT = "hit"
    FUMBLED = "fumbled"
    """A hit on evade dice of 3 or 4, where the ruling makes that a critical."""


class HitRoll(Judge, frozen=True):
    """The first roll against the sum of the rest. A tie hits."""

    fumbles: bool

    def outcome(self, dice: Sequence[int], bonuses: Sequence[float]) -> Hit:
        hit = dice[0] + bonuses[0]
        evade = sum(dice) + sum(bonuses) - hit
        if hit < evade:
            return Hit.MISS
        return Hit.FUMBLED if self.fumbles and dice[1] <= 4 else Hit.HIT

    def verdict(self, dice: Sequence[int], bonuses: Sequence[float]) -> Verdict:
        word = "miss" if self.outcome(dice, bonuses) is Hit.MISS else "hit"
        return Verdict(word, dice[0] + bonuses[0], sum(dice[1:]) + sum(bonuses[1:]))

    def passed(self, verdict: Verdict) -> tuple[bool, ...]:
        return verdict.word == "hit", verdict.word == "miss"


class CriticalTable(Judge, frozen=True):
    def outcome(self, dice: Sequence[int], bonuses: Sequence[float]) -> CriticalRow:
        return CRITICAL_TABLE[max(12, min(20, int(dice[0] + bonuses[0])))]

    def verdict(self, dice: Sequence[int], bonuses: Sequence[float]) -> Verdict:
        row = self.outcome(dice, bonuses)
        adds = f"+{row.dice}d6" if row.dice else ""
        if row.adds or not row.dice:
            adds += f"+{row.adds}"
        if row.doubled:
            adds += " ×2"
        return Verdict(
            "no-effect" if row is NO_CRITICAL else "critical", dice[0] + bonuses[0], steps=(say("step.row", row=adds),)
        )


class Damage(Judge, frozen=True):
    """Never under 0. Ruling: the doubling comes before defence."""

    doubled: bool = False
    defence: int = 0
    type: str = ""

    def outcome(self, dice: Sequence[int], bonuses: Sequence[float]) -> int:
        return max(0, int(sum(dice) + sum(bonuses)) * (2 if self.doubled else 1) - self.defence)

    def verdict(self, dice: Sequence[int], bonuses: Sequence[float]) -> Verdict:
        steps = [say("step.times", n=2)] if self.doubled else []
        if self.defence:
            steps.append(less_defence(self.defence, self.type))
        return Verdict("damage", self.outcome(dice, bonuses), steps=tuple(steps))


def less_defence(defence: int, type: str) -> Message:
    return say("step.defence", n=-defence, type=say(f"type.{type}"))


def hit_value(person: Person, weapon: PersonalWeapon | None) -> list[Modifier]:
    """Ruling: the sheet, the weapon and its skill. Bare hands use the better of brawl and karate."""
    if weapon is None:
        return [value(person, "hit"), skill(person, max("brawl", "karate", key=person.level))]
    modifiers = [value(person, "hit"), Modifier("modifier.weapon", weapon.hit, True)]
    return [*modifiers, skill(person, weapon.skill)] if weapon.skill else modifiers


def evade_value(fight: PersonalFight, person: Person, *, melee: bool) -> list[Modifier]:
    """The modifiers to evade. The dodge skill counts only in melee. Ruling: it does not count while pinned."""
    hold = fight.hold_of(person)
    pinned = hold is not None and hold.held == person.id and hold.kind == "pin"
    modifiers = [value(person, "evade"), surprise.defence_penalty(person)]
    return [*modifiers, skill(person, "dodge")] if melee and not pinned else modifiers


def evade_rolls(fight: PersonalFight, target: Person, *, melee: bool) -> tuple[Roll, ...]:
    evade = roll(fight, "evade", target, *evade_value(fight, target, melee=melee))
    return (evade, Roll("bonus", target.id, d6(1))) if target.has("defending") else (evade,)


def damage_value(person: Person, weapon: PersonalWeapon | None) -> Modifier:
    return value(person, "unarmed") if weapon is None else Modifier("modifier.weapon", weapon.damage, True)


def hit_roll(
    fight: PersonalFight, target: Person, modifiers: Sequence[Modifier], *, melee: bool = True
) -> Generator[Step, Any, Hit]:
    """The actor's roll against the target's. An incapacitated target is hit without a roll."""
    if target.incapacitated:
        yield remark("helpless")
        return Hit.HIT
    rolls = roll(fight, "hit", fight.actor, *modifiers), *evade_rolls(fight, target, melee=melee)
    hit: Hit = yield Trial("hit", rolls, HitRoll(fight.rulings.critical == "fumble"))
    if hit is Hit.MISS:
        yield FAILED
    return hit


def is_critical(fight: PersonalFight, target: Person, hit: Hit) -> Generator[Step, Any, bool]:
    """A hit is critical if the defender fails its check (防御側判定). A ruling says what that check is."""
    ruling = fight.rulings.critical
    if ruling in ("never", "always") or target.incapacitated:
        return ruling != "never"
    if ruling == "fumble":
        return hit is Hit.FUMBLED
    if ruling == "ask":
        return bool((yield Switch(key="crit")))
    return not (yield check(fight, "guard", target, target_number(fight, 1), value(target, "guard")))


def critical(
    fight: PersonalFight, target: Person, hit: Hit, weapon: PersonalWeapon | None
) -> Generator[Step, Any, CriticalRow]:
    if not (yield from is_critical(fight, target, hit)):
        return NO_CRITICAL
    actor = fight.actor
    modifiers = value(actor, "critical"), Modifier("modifier.weapon", weapon.critical if weapon else 0, True)
    row: CriticalRow = yield Trial("critical", (Roll("critical", actor.id, THREE_DICE, modifiers),), CriticalTable())
    return row


def damage_roll(actor: Person, modifiers: Sequence[Modifier], judge: Damage, row: CriticalRow = NO_CRITICAL) -> Trial:
    base = Roll("damage", actor.id, d6(1), (*modifiers, Modifier("modifier.critical", row.adds)))
    return Trial("damage", (Roll("extra", actor.id, d6(row.dice)), base) if row.dice else (base,), judge)


def deal_damage(
    fight: PersonalFight,
    target: Person,
    modifiers: Sequence[Modifier],
    type: str | None,
    row: CriticalRow = NO_CRITICAL,
) -> Resolution[PersonalFight]:
    """1d6 + the modifiers + the critical's row, less the target's defence against the type, if there is one."""
    judge = Damage(row.doubled, getattr(target.defence, type), type) if type else Damage(row.doubled)
    amount = yield damage_roll(fight.actor, modifiers, judge, row)
    return lose_hp(fight, fight.combatants[target.id], amount)
