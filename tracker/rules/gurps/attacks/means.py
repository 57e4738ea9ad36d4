"""What an attack is made with: a weapon, a punch or a kick, and the damage that it does."""

from collections.abc import Generator
from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tracker.engine.events import remark
from tracker.engine.message import Refusal, because, say
from tracker.engine.questions import Choice, Option, Step
from tracker.engine.trials import Modifier
from tracker.engine.words import Glossary, fold
from tracker.rules.common.positions import gap, need_reach
from tracker.rules.common.weapons import named, using, weapon_choice
from tracker.rules.gurps.damage import DamageFormula, by_st, read_damage
from tracker.rules.gurps.sheet import Character, GurpsFight, GurpsWeapon
from tracker.rules.gurps.sheet.character import PUNCHING_SKILLS
from tracker.rules.gurps.wounds.crippling import OFF_HAND_PENALTY, weapon_arm

KICK = "kick"
KICKING_SKILLS = ("brawling", "karate")
UNARMED_GAIN = {"brawling": {2: 1}, "boxing": {1: 1, 2: 2}, "karate": {0: 1, 1: 2}}
"""For each skill, from so many levels above DX, the damage that it adds for each die of thrust."""
ONLY_IN_MELEE = because("only-in-melee")
_KICK = Option(KICK, say("weapon.kick"))


class Means(Struct, frozen=True):
    weapon: GurpsWeapon | None = None
    kick: bool = False

    @property
    def ranged(self) -> bool:
        return self.weapon is not None and self.weapon.ranged

    @property
    def damages(self) -> tuple[str, ...]:
        return self.weapon.damage if self.weapon else ("thr cr",) if self.kick else ("thr-1 cr",)

    def level(self, actor: Character) -> list[Modifier]:
        if self.kick:
            return [Modifier("modifier.skill", actor.best_of(*KICKING_SKILLS), True), Modifier("weapon.kick", -2)]
        found = [Modifier("modifier.skill", actor.level_with(self.weapon), True)]
        if actor.marks and self.weapon and not self.weapon.natural and actor.has(*weapon_arm(actor)):
            found.append(Modifier("modifier.off-hand", OFF_HAND_PENALTY))
        return found

    def in_dice(self, actor: Character, written: DamageFormula, st: int) -> DamageFormula:
        """The damage at that ST. A punch or a kick gains by the skill that it uses."""
        formula = written.at(st)
        if self.weapon or not actor.skills:
            return formula
        gain = _unarmed_gain(actor, KICKING_SKILLS if self.kick else PUNCHING_SKILLS)
        return replace(formula, adds=formula.adds + gain * by_st("thr", st)[0])

    def need_reach(self, fight: GurpsFight, actor: Character, target: Character) -> None:
        if (metres := gap(actor.at, target.at)) is None:
            return
        weapon = self.weapon
        need_reach(fight, actor, target, 1 if weapon is None else weapon.range if self.ranged else weapon.longest_reach)
        if weapon and not self.ranged and metres < weapon.shortest_reach:
            fight.bar("too-near", name=target.name, metres=metres, reach=weapon.shortest_reach)


def _unarmed_gain(actor: Character, skills: tuple[str, ...]) -> int:
    """The highest skill is used, and of equal ones that which gains most."""
    level = actor.best_of(*skills)
    used = (skill for skill in skills if actor.skills.get(skill) == level)
    gains = (gain for skill in used for lead, gain in UNARMED_GAIN[skill].items() if level >= actor.dx + lead)
    return max(gains, default=0)


class _WeaponOrKick(Choice, frozen=True, kw_only=True):
    def parse(self, text: str, glossary: Glossary) -> str:
        """The start of a weapon's name, such as `k` for a knife, is not made ambiguous by the kick."""
        try:
            return super().parse(text, glossary)
        except Refusal as refusal:
            if refusal.message.key != "refuse.ambiguous":
                raise
            return Choice(key=self.key, options=self.options[:-1], what=self.what).parse(text, glossary)


def choose_means(fight: GurpsFight) -> Generator[Step, Any, Means]:
    """A sheet's own weapon called Kick takes the place of the usual kick."""
    actor, question = fight.actor, weapon_choice(fight, ready=lambda weapon: weapon.natural)
    if not any(fold(weapon.name) == KICK for weapon in actor.weapons):
        options = [*question.options, _KICK]
        question = _WeaponOrKick(key="weapon", options=options, default=question.default, declared=True, what="weapon")
    name = yield question
    weapon: GurpsWeapon | None = named(actor, name)
    if weapon and name == actor.holding and "unready" in actor.marks:
        fight.bar("unready", weapon=name, remedy="ready")
    means = Means(weapon, kick=weapon is None and name == KICK)
    yield remark("with", what=_KICK.label) if means.kick else using(weapon)
    return means


def choose_melee_means(fight: GurpsFight) -> Generator[Step, Any, Means]:
    means = yield from choose_means(fight)
    if means.ranged:
        raise Refusal(ONLY_IN_MELEE)
    return means


@lru_cache(maxsize=256)
def _mode(modes: tuple[str, ...]) -> Choice:
    options = [Option(str(number), read_damage(mode).said()) for number, mode in enumerate(modes, 1)]
    return Choice(key="mode", options=options, default="1", declared=True)


def choose_damage(means: Means) -> Generator[Step, Any, DamageFormula]:
    return read_damage(means.damages[int((yield _mode(means.damages))) - 1])


def having_attacked(actor: Character, means: Means) -> Character:
    """An unbalanced weapon cannot parry until the next turn."""
    return replace(actor, unbalanced=means.weapon.name) if means.weapon and means.weapon.unbalanced else actor
