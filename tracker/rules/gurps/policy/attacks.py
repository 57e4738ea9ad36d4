"""How the policy makes an attack: where it aims, how deceptive it is, how many shots it fires, and the foe's retreat.

Each choice is weighed with the rules' own judges, and remembered by the few figures that it depends on.
"""

from functools import lru_cache

from tracker.engine.actions import Command
from tracker.engine.dice import d6, ways
from tracker.engine.state import NEUTRAL, UNARMED
from tracker.rules.common.approach import END
from tracker.rules.gurps.attacks import defence, explosions, shots
from tracker.rules.gurps.attacks.defence import Threat
from tracker.rules.gurps.attacks.hit_roll import LOWEST_ATTACK, Hit, HitRoll
from tracker.rules.gurps.attacks.means import Means
from tracker.rules.gurps.attacks.melee_options import deception, most_deceptive, rapid_penalty
from tracker.rules.gurps.attacks.strike import threat_to
from tracker.rules.gurps.damage import DamageFormula, read_damage
from tracker.rules.gurps.memo import Memo
from tracker.rules.gurps.sheet import Character, GurpsFight, GurpsWeapon
from tracker.rules.gurps.sheet.anatomy import Location
from tracker.rules.gurps.sheet.fight import RANDOM
from tracker.rules.gurps.success_rolls import THREE_DICE, succeeds
from tracker.rules.gurps.wounds import locations
from tracker.rules.gurps.wounds.blows import Blow
from tracker.rules.gurps.wounds.wounding import wounding

CLEARLY_BETTER = 1.1
"""An option is taken only if it does this many times the injury of a plain attack."""


def catches_a_friend(fight: GurpsFight, weapon: GurpsWeapon, foe: Character) -> bool:
    formula = read_damage(weapon.damage[0])
    if not (formula.explosive and foe.at):
        return False
    caught = explosions.on_the_map(fight, formula, foe.at)
    near = (id for id, metres in caught.items() if metres <= formula.dice * formula.times // 2)
    return any(fight.combatants[id].side in (fight.actor.side, NEUTRAL) for id in near)


def attack_command(fight: GurpsFight, means: Means, foe: Character, level: int) -> Command:
    """`level` is that of a plain attack."""
    actor, weapon = fight.actor, means.weapon
    written = read_damage(means.damages[0])
    answers = {"target": foe.handle, "weapon": weapon.name if weapon else UNARMED}
    judge, foes_level = HitRoll(), None
    if weapon and weapon.ranged:
        count = _shots(level, shots.most_shots(weapon), weapon.pellets, weapon.recoil)
        answers |= {"shots": str(count)} if count > 1 else {}
        level += int(shots.burst_bonus(count * weapon.pellets).value)
        judge = HitRoll(projectiles=count * weapon.pellets, recoil=weapon.recoil)
    else:
        level -= rapid_penalty(actor) if fight.extra and actor.rapid_blows == 1 else 0
        if level < LOWEST_ATTACK:
            return END
        threat = threat_to(fight, foe, Threat(swung=written.base == "sw"))
        if retreats := not defence.retreat_bar(fight, foe, threat):
            answers["retreat"] = "yes"
        if most_deceptive(level):
            foes_level = max(defence.against(fight, foe, threat, retreats).levels.values(), default=None)
    if not written.explosive:
        formula = means.in_dice(actor, written, actor.st)
        answers |= _remembered(foe, formula, judge, level, foes_level, fight.rulings.location == RANDOM)
    return Command("attack", answers)


@lru_cache(maxsize=4096)
def _hits(judge: HitRoll, level: int) -> dict[Hit, float]:
    """For each way of hitting, the mean number of hits that come that way."""
    found = dict.fromkeys(Hit, 0.0)
    for shown, count in ways(THREE_DICE).items():
        struck = judge.outcome([shown], [level])
        found[struck.how] += struck.hits * count / 216
    return found


@lru_cache(maxsize=1024)
def _shots(level: int, most: int, pellets: int, recoil: int) -> int:
    """The fewest that do nearly as well as any number, to spare ammunition."""

    def hits(count: int) -> float:
        bonus = int(shots.burst_bonus(count * pellets).value)
        return sum(_hits(HitRoll(projectiles=count * pellets, recoil=recoil), level + bonus).values())

    counts = range(1, min(most, shots.BURST_STEPS[-1]) + 1)
    return next(count for count in counts if hits(count) * CLEARLY_BETTER >= hits(counts[-1]))


def _mean_injury(foe: Character, location: Location, formula: DamageFormula) -> float:
    """Injury beyond twice the foe's HP is counted as wasted."""
    basic, wounds = Blow(None, formula).basic(), wounding(foe, location, formula.type, formula.divisor)
    spread = ways(d6(formula.dice))
    injuries = (min(2 * foe.hp, wounds.harm(basic.of(shown + formula.adds)).injury) * n for shown, n in spread.items())
    return sum(injuries) / sum(spread.values())


def _undefended(level: int | None) -> float:
    if level is None:
        return 1
    return sum(count for shown, count in ways(THREE_DICE).items() if not succeeds(shown, level)) / 216


def _best_options(
    foe: Character, formula: DamageFormula, judge: HitRoll, level: int, foes_level: int | None, random: bool
) -> dict[str, str]:
    """`foes_level` is that of the best defence, or None where a deceptive attack is of no use."""
    injuries = {word: _mean_injury(foe, location, formula) for word, location in foe.places.items()}
    on_torso = injuries[foe.torso.word]
    usual = RANDOM if random else foe.torso.word
    worth: dict[tuple[str, int], float] = {}

    def weigh(word: str, level: int, injury: float, near_the_torso: bool = False) -> None:
        aimed = HitRoll(near_the_torso=near_the_torso, projectiles=judge.projectiles, recoil=judge.recoil)
        for deceptive in range(1 if foes_level is None else min(most_deceptive(level), foes_level + 10, 20) + 1):
            to_hit, to_defend = (int(modifier.value) for modifier in deception(deceptive))
            hits = _hits(aimed, level + to_hit)
            open_to_defence = hits[Hit.HIT] * injury + hits[Hit.ASTRAY] * on_torso
            lands = _undefended(None if foes_level is None else foes_level + to_defend)
            worth[word, deceptive] = (hits[Hit.CRITICAL] + hits[Hit.GREATEST]) * injury + open_to_defence * lands

    if random:
        by_roll = zip(locations.rows(foe.locations), ways(THREE_DICE).values(), strict=True)
        weigh(RANDOM, level, sum(_mean_injury(foe, place, formula) * count for place, count in by_roll) / 216)
    for word, location in foe.places.items():
        aimed_level = level + int(locations.aiming_penalty(foe, location).value)
        if not locations.type_bar(location, formula.type) and aimed_level >= LOWEST_ATTACK:
            weigh(word, aimed_level, injuries[word], location.kind in locations.NEAR_THE_TORSO)

    word, deceptive = max(worth, key=worth.__getitem__, default=(usual, 0))
    if worth.get((word, deceptive), 0) <= CLEARLY_BETTER * worth.get((usual, 0), 0):
        return {}
    return ({} if word == usual else {"where": word}) | ({"deceptive": str(deceptive)} if deceptive else {})


_choices = Memo(_best_options, most=4096)


def _remembered(
    foe: Character, formula: DamageFormula, judge: HitRoll, level: int, foes_level: int | None, random: bool
) -> dict[str, str]:
    attack = formula, judge, level, foes_level, random
    armour = foe.dr, *foe.armour.items(), foe.shield, foe.shield and foe.holding
    body = foe.hp, foe.body, foe.traits, foe.locations, *foe.vulnerable.items()
    return _choices.get((attack, armour, body), foe, *attack)
