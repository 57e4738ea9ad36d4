"""Attacks on an area, by a weapon with a `radius`. All of this is a ruling.

One hit roll meets each target's own evade, those who are hit share one damage roll, and there is no critical.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from tracker.engine import effects
from tracker.engine.dice import d6
from tracker.engine.events import FAILED, remark
from tracker.engine.message import say
from tracker.engine.questions import Resolution
from tracker.engine.rolls import naming
from tracker.engine.state import Phase
from tracker.engine.trials import Modifier, Roll, Total, Trial, Verdict, total
from tracker.rules.common.positions import gap
from tracker.rules.personal.attacks import shooting
from tracker.rules.personal.attacks.blows import Hit, HitRoll, damage_value, evade_rolls, less_defence
from tracker.rules.personal.checks import roll
from tracker.rules.personal.sheet import Person, PersonalFight, PersonalWeapon
from tracker.rules.personal.wounds import lose_hp, untouchable


class SharedHit(Total, frozen=True):
    def decides(self, rolls: Sequence[Roll]) -> bool:
        return True


class Evade(HitRoll, frozen=True):
    """One target's evade, against a hit roll that has been made already."""

    hit: float
    own: tuple[Modifier, ...]
    """What counts on the hit roll for this target alone."""

    def outcome(self, dice: Sequence[int], bonuses: Sequence[float]) -> Hit:
        return super().outcome([0, *dice], [self.hit + total(self.own), *bonuses])

    def verdict(self, dice: Sequence[int], bonuses: Sequence[float]) -> Verdict:
        word = "miss" if self.outcome(dice, bonuses) is Hit.MISS else "hit"
        steps = tuple(say("step.on-hit", n=each.value, what=say(each.name)) for each in self.own)
        return Verdict(word, self.hit + total(self.own), sum(dice) + sum(bonuses), steps)

    def passed(self, verdict: Verdict) -> tuple[bool, ...]:
        return (verdict.word == "miss",)


def caught(fight: PersonalFight, aimed_at: Sequence[Person], radius: int) -> list[Person]:
    """On a map, one target stands for everyone within the radius of it: friends too, but not the attacker."""
    centre = aimed_at[0].at
    if len(aimed_at) > 1 or centre is None or fight.phase is not Phase.FIGHT:
        return list(aimed_at)
    others = (c for c in fight.combatants.values() if c.id not in (aimed_at[0].id, fight.actor.id) and c.at)
    return [
        *aimed_at,
        *(c for c in others if (gap(centre, c.at) or 0) <= radius and not (c.offstage or untouchable(c))),
    ]


def strike(
    fight: PersonalFight, weapon: PersonalWeapon, targets: Sequence[Person], modifiers: Sequence[Modifier]
) -> Resolution[PersonalFight]:
    """`modifiers` are those on the hit roll that do not depend on the target."""
    actor, shot, hit = fight.actor, weapon.kind != "melee", 0
    yield naming(fight, targets)
    if all(target.incapacitated for target in targets):
        yield remark("helpless")
    else:
        hit = yield Trial("hit", (replace(roll(fight, "hit", actor, *modifiers), shared=True),), SharedHit())
    struck: list[Person] = []
    for target in targets:
        own = shooting.target_modifiers(target) if shot else []
        judge = Evade(False, hit, (*own, *effects.against(fight, target, "hit", passes_or_fails=True)))
        rolls = tuple(_own(each, target, targets) for each in evade_rolls(fight, target, melee=not shot))
        if target.incapacitated or (yield Trial("hit", rolls, judge)) is not Hit.MISS:
            struck.append(target)
        else:
            yield replace(FAILED, who=target.id)
    if not struck:
        return fight

    damage = yield Trial(
        "damage", (Roll("damage", actor.id, d6(1), (damage_value(actor, weapon),), shared=True),), Total()
    )
    yield remark("typed-amount", n=max(0, damage), type=say(f"type.{weapon.damage_type}"))
    for target in struck:
        more, defence = effects.against(fight, target, "damage"), getattr(target.defence, weapon.damage_type)
        steps = [say("step.named", n=each.value, what=say(each.name)) for each in more]
        if steps := steps + ([less_defence(defence, weapon.damage_type)] if defence else []):
            yield remark("soaked", target.id, steps=tuple(steps))
        fight = lose_hp(fight, fight.combatants[target.id], max(0, int(damage + total(more)) - defence))
    return fight


def _own(roll: Roll, target: Person, targets: Sequence[Person]) -> Roll:
    return replace(roll, key=f"{roll.key}@{target.id}") if len(targets) > 1 else replace(roll, lone_target=target.id)
