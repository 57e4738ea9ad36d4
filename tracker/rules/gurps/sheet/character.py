"""A combatant's fields, and the figures that follow from the sheet alone."""

from math import ceil
from typing import Annotated, Any, Self

from tracker.engine import limits
from tracker.engine.fields import Decimal, Group, Groups, Whole, Word
from tracker.engine.house.declared import Consequences
from tracker.engine.message import Message, because
from tracker.engine.sheets.tables import BadSheet, Problem
from tracker.engine.state import Record
from tracker.engine.words import fold
from tracker.rules.common.sheet import Fighter, Shield
from tracker.rules.gurps.damage import HIGHEST_ST, read_damage
from tracker.rules.gurps.sheet.anatomy import PLACES, TORSO, BodyPart, Location, aimable, fault_in
from tracker.rules.gurps.sheet.armour import DR, ByWord, Resistance, multipliers, read_dr
from tracker.rules.gurps.sheet.postures import LOW_POSTURES, POSTURES, STANDING
from tracker.rules.gurps.sheet.talents import BODIES, SKILLS, TRAITS, Score, Scores, Traits, trait_levels
from tracker.rules.gurps.sheet.weapons import GurpsWeapon

GRAVEST_FIRST = ("dead", "mortally-wounded", "unconscious")
_GRAVE = frozenset(GRAVEST_FIRST)
PUNCHING_SKILLS = ("brawling", "boxing", "karate")
SKULL_DR = 2


class GurpsShield(Shield, frozen=True, kw_only=True):
    db: Annotated[int, Whole("防御ボーナス", least=0)] = 1


class Spell(Consequences, frozen=True, kw_only=True):
    level: Annotated[int, Score("技能レベル", "レベル")]
    cost: Annotated[int, Whole("消費", "コスト", least=0)] = 0
    time: Annotated[int, Whole("準備時間", least=1)] = 1


class Aim(Record, frozen=True, kw_only=True):
    target: str
    weapon: str
    turns: int = 1


class Focus(Record, frozen=True, kw_only=True):
    """Something that lasts until the end of the next turn: an evaluation, a feint or a spell under way."""

    on: str
    """The target's id, or the spell's name."""
    count: int
    fresh: bool = False
    """Whether it was done in the turn that is under way, whose end it outlasts."""


class Character(Fighter[GurpsWeapon], frozen=True, kw_only=True):
    st: Annotated[int, Whole("筋力", "体力", least=1).headed("strength")] = 10
    dx: Annotated[int, Score("敏捷力").headed("dexterity", "敏捷")] = 10
    iq: Annotated[int, Score("知力").headed("intelligence")] = 10
    ht: Annotated[int, Score("生命力").headed("health", "生命")] = 10
    speed: Annotated[float, Decimal("基本反応速度").headed("basic speed", "spd", "基本速度", "反応速度")]
    move: Annotated[int, Whole("移動力", least=0).headed("基本移動力")]
    dodge: Annotated[int, Score("よけ")]
    dr: Annotated[int | str, Resistance("防護点", least=0).headed("damage resistance", "防護")] = 0
    skills: Annotated[dict[str, int], Scores("技能", known=SKILLS)] = {}
    traits: Annotated[tuple[str, ...], Traits("特徴", known=TRAITS)] = ()
    shield: Annotated[GurpsShield | None, Group("盾", struct=GurpsShield)] = None
    will: Annotated[int, Score("意志力").headed("willpower")]
    per: Annotated[int, Score("知覚力").headed("perception")]
    fp: Annotated[int, Whole("最大FP", "max_fp", least=0).headed("fatigue", "fatigue points", "疲労点")]
    fp_now: Annotated[int, Whole("現在FP").headed("current fp")] = 0
    sm: Annotated[int, Whole("サイズ修正").headed("size modifier")] = 0
    encumbrance: Annotated[int, Whole("荷重", least=0, most=4)] = 0
    parry_bonus: Annotated[int, Whole("受け修正")] = 0
    block_bonus: Annotated[int, Whole("止め修正")] = 0
    body: Annotated[str, Word("体の構造", among=BODIES)] = "living"
    armour: Annotated[dict[str, int | str], ByWord("部位別防護点", "armor", among=PLACES, each=Resistance())] = {}
    vulnerable: Annotated[dict[str, float], multipliers("弱点")] = {}
    weapons: Annotated[tuple[GurpsWeapon, ...], Groups("武器", "weapons", struct=GurpsWeapon, key="weapon")] = ()
    spells: Annotated[tuple[Spell, ...], Groups("呪文", "spells", struct=Spell, key="spell")] = ()
    locations: Annotated[tuple[BodyPart, ...], Groups("部位", struct=BodyPart, key="locations")] = ()

    # Since the start of the last turn.
    parries: int = 0
    blocked: bool = False
    retreated: bool = False
    retreated_from: str | None = None
    tumbled: bool = False
    """Whether they have tried an acrobatic dodge."""
    attacked_on_the_move: bool = False
    unbalanced: str | None = None
    """The unbalanced weapon that they have attacked with."""
    defending_with: str | None = None
    shaken: bool = False
    """Whether they have only just recovered from stun."""
    hp_lost: int = 0
    extra_shock: int = 0
    staggered: bool = False
    """Whether a critical hit has cost them their next turn."""

    # In this turn.
    shock: int = 0
    endured: bool = False
    turn_lost: bool = False
    all_out_style: str | None = None
    rapid_blows: int = 0
    """How many of a rapid strike's two blows have been struck."""
    changed_posture: bool = False

    # Over several turns.
    aim: Aim | None = None
    evaluating: Focus | None = None
    feint: Focus | None = None
    casting: Focus | None = None
    disturbed: bool = False
    """Whether a caster owes a roll to keep concentrating. It is rolled before the command ends."""
    reloading: dict[str, int] = {}
    """For each weapon that is partly reloaded, the turns spent on it."""
    owes_endure: bool = False
    """Whether they ended their last turn at 0 HP or less without rolling to stay conscious."""
    collapsed: bool = False
    """Whether it is fatigue that keeps them unconscious."""
    aided: bool = False

    @property
    def incapacitated(self) -> bool:
        return not _GRAVE.isdisjoint(self.marks)

    @property
    def reeling(self) -> bool:
        return 3 * self.hp_now < self.hp

    @property
    def tired(self) -> bool:
        """Someone whose maximum is 0 has no FP at all, like a machine, and never tires."""
        return self.fp > 0 and 3 * self.fp_now < self.fp

    def halved_if_reeling(self, value: int) -> int:
        return ceil(value / 2) if self.reeling else value

    def slowed(self, value: int) -> int:
        """Move or dodge, halved for reeling and again for being tired, rounding up."""
        value = self.halved_if_reeling(value)
        return ceil(value / 2) if self.tired else value

    @property
    def posture(self) -> str:
        for mark in self.marks:
            if mark in LOW_POSTURES:
                return mark
        return STANDING

    def in_posture(self, posture: str) -> Self:
        if posture == self.posture:
            return self
        return self.unmark(*LOW_POSTURES) if posture == STANDING else self.unmark(*LOW_POSTURES).mark(posture)

    @property
    def metres(self) -> int:
        """How far a move takes them now."""
        return self.slowed(self.move) * POSTURES[self.posture].thirds_of_move // 3

    def trait(self, name: str) -> int:
        """The level of a trait that the rules read, or 0."""
        return trait_levels(self.traits).get(name, 0) if self.traits else 0

    def level(self, skill: str | None) -> int:
        """An absent skill counts as DX − 4."""
        level = self.skill(skill) if skill else None
        return self.dx - 4 if level is None else level

    def best_of(self, *skills: str) -> int:
        """The best of DX and those of these skills that are on the sheet."""
        return max([self.dx, *(self.skills[skill] for skill in skills if skill in self.skills)])

    def level_with(self, weapon: GurpsWeapon | None) -> int:
        """The level with a weapon, less any ST that is lacking, or the level of a punch."""
        if weapon is None:
            return self.best_of(*PUNCHING_SKILLS)
        level = self.level(weapon.skill) if weapon.level is None else weapon.level
        return level - max(0, weapon.min_st - self.st) if weapon.min_st else level

    @property
    def places(self) -> dict[str, Location]:
        return aimable(self.locations)

    @property
    def torso(self) -> Location:
        return next(iter(aimable(self.locations).values()))

    def dr_at(self, location: Location) -> DR:
        """Unless the sheet names them, the eye has none, the skull 2 more, and the vitals and groin the torso's."""
        if location.dr is not None:
            return read_dr(location.dr)
        if (named := self.armour.get(location.place, self.armour.get(location.kind))) is not None:
            return read_dr(named)
        if location.kind in ("vitals", "groin") and self.torso.kind == TORSO:
            return self.dr_at(self.torso)
        if location.kind == "eye":
            return DR()
        return read_dr(self.dr).plus(SKULL_DR) if location.kind == "skull" else read_dr(self.dr)


def basic_speed(dx: int, ht: int) -> float:
    return max(0, dx + ht) / 4


def basic_dodge(speed: float) -> int:
    return min(int(speed) + 3, limits.NUMBER)


def derive(values: dict[str, Any]) -> dict[str, Any]:
    if fault := fault_in(values.get("locations", ())):
        raise BadSheet([Problem(("locations",), fault)])
    names = [fold(spell.name) for spell in values.get("spells", ())]
    if len(set(names)) < len(names):
        twice = next(spell.name for spell in values["spells"] if names.count(fold(spell.name)) > 1)
        raise BadSheet([Problem(("spell",), because("twice", key=twice))])
    iq, ht = values.get("iq", 10), values.get("ht", 10)
    speed = values.get("speed", basic_speed(values.get("dx", 10), ht))
    derived = {"hp": values.get("st", 10), "speed": speed, "move": int(speed), "dodge": basic_dodge(speed)}
    return derived | {"will": iq, "per": iq, "fp": max(0, ht)} | values


def review(character: Character) -> Message | None:
    by_strength = any(read_damage(formula).base for weapon in character.weapons for formula in weapon.damage)
    return because("st-too-high", most=HIGHEST_ST) if by_strength and character.st > HIGHEST_ST else None
