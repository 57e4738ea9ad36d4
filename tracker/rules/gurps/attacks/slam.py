"""The slam (体当たり): both take damage, and the two rolls say who falls."""

from functools import partial

from tracker.engine import limits
from tracker.engine.actions import Action, Cost
from tracker.engine.events import remark
from tracker.engine.message import Refusal, say
from tracker.engine.questions import Number, Resolution
from tracker.engine.trials import Modifier
from tracker.rules.common.positions import MOVE_OPTIONS, go, need_reach
from tracker.rules.common.sheet import value
from tracker.rules.common.targets import aimed_at, opponent
from tracker.rules.gurps import likely
from tracker.rules.gurps.attacks import defending
from tracker.rules.gurps.attacks.hit_roll import in_melee
from tracker.rules.gurps.attacks.strike import STRIKE_ROLLS, Landed, Strike, strike
from tracker.rules.gurps.damage import DamageFormula
from tracker.rules.gurps.movement import moved, need_to_move
from tracker.rules.gurps.sheet import Character, GurpsFight
from tracker.rules.gurps.wounds.blows import Blow, roll_damage, take
from tracker.rules.gurps.wounds.injury import untouchable
from tracker.rules.gurps.wounds.knockback import keep_footing

UNDER_ONE_DIE = {25: -3, 50: -2, 99: -1}
"""Up to so many hundredths of a die, the adds to 1d."""


def collision(character: Character, speed: int) -> Blow:
    """HP × speed / 100 dice, to the nearest die."""
    hundredths = character.hp * speed
    adds = next((adds for most, adds in UNDER_ONE_DIE.items() if hundredths <= most), 0)
    if (dice := max(1, (hundredths + 50) // 100)) > limits.DICE:
        raise Refusal("too-many-dice", most=limits.DICE)
    return Blow(character.id, DamageFormula(None, dice, adds, "cr"))


def _collide(blows: tuple[Blow, Blow], fight: GurpsFight, target: Character, _: Landed) -> Resolution[GurpsFight]:
    dealt = yield from roll_damage(fight, blows[0], blows[0].basic())
    taken = yield from roll_damage(fight, blows[1], blows[1].basic())
    fight = yield from take(fight, target, target.torso, dealt, "cr", in_headline=True)
    fight = yield from take(fight, fight.actor, fight.actor.torso, taken, "cr", in_headline=True)
    target = fight.combatants[target.id]
    if dealt and dealt >= 2 * taken:
        return fight.put(target.in_posture("prone"))
    if taken and taken >= 2 * dealt:
        return fight.put(fight.actor.in_posture("prone"))
    return (yield from keep_footing(fight, target, value(target, "dx"))) if dealt >= taken else fight


def slam(fight: GurpsFight) -> Resolution[GurpsFight]:
    need_to_move(fight)
    target = yield opponent(fight, untouchable)
    actor = yield from go(fight, fight.actor, fight.actor.metres)
    need_reach(fight, actor, target)
    speed = yield Number(key="speed", default=max(1, actor.metres), least=1, declared=True)
    yield remark("with", what=say("step.speed", n=speed))
    effect = partial(_collide, (collision(actor, speed), collision(target, speed)))
    fight = moved(fight, aimed_at(actor, target))
    modifiers = [Modifier("modifier.skill", actor.best_of("brawling", "sumo"), True), *in_melee(fight, actor, target)]
    return (yield from strike(fight, target, Strike(modifiers, effect)))


ACTIONS = [
    Action(
        "slam",
        slam,
        Cost.WHOLE,
        "~",
        args=("target",),
        options={"speed": "s"} | defending.OPTIONS | dict.fromkeys(MOVE_OPTIONS, ""),
        rolls=STRIKE_ROLLS,
        likely=likely.slamming,
        likely_options=likely.other_options,
        may_harm=True,
    )
]
