"""A game that uses everything the engine offers. The tests install it as a package of its own.

It imports only the modules that docs/new-ruleset.md names.
"""

from functools import partial
from typing import Annotated

from msgspec.structs import replace

from tracker.engine import turns
from tracker.engine.actions import ANY_TIME, BETWEEN_FIGHTS, Action, Command, Cost
from tracker.engine.dice import Dice, d6
from tracker.engine.events import FAILED
from tracker.engine.fields import Whole
from tracker.engine.message import Refusal, because, say
from tracker.engine.questions import Number, Switch, Target
from tracker.engine.rolls import counting_parts, for_each_target, in_parts
from tracker.engine.ruleset import Budget, Condition, Counter, Lasts, Ruleset
from tracker.engine.state import Combatant, Fight, Weapon
from tracker.engine.trials import Judge, Modifier, Roll, Trial, Verdict, amount
from tracker.rules.common.approach import END, choose_foe
from tracker.rules.common.glossary import GLOSSARY
from tracker.rules.common.table import table_actions, with_hp
from tracker.rules.common.targets import foes_of, opponent

D20 = Dice((20,))
HEAVY_BLOW = 11


class Soldier(Combatant[Weapon], frozen=True, kw_only=True):
    aim: Annotated[int, Whole()] = 0
    armour: Annotated[int, Whole()] = 11
    luck: Annotated[int, Whole(least=0)] = 0
    most_luck: Annotated[int, Whole(least=0)] = 3

    @property
    def incapacitated(self):
        return self.hp_now <= 0


class Battle(Fight[Soldier], frozen=True, kw_only=True):
    pass


class Reaches(Judge, frozen=True):
    target: int
    words: tuple[str, str] = ("success", "failure")

    def outcome(self, dice, bonuses):
        return dice[0] + bonuses[0] >= self.target

    def verdict(self, dice, bonuses):
        return Verdict(self.words[not self.outcome(dice, bonuses)], dice[0] + bonuses[0], self.target)


def check(key, soldier):
    return Trial(key, (Roll(key, soldier.id, D20),), Reaches(11))


def hits(fight, target):
    roll = Roll("hit", fight.actor.id, D20, [Modifier("field.aim", fight.actor.aim, sheet=True)])
    if not (hit := (yield Trial("hit", (roll,), Reaches(target.armour, ("hit", "miss"))))):
        yield FAILED
    return hit


def wound(fight, id, dice, adds=0):
    """A heavy blow makes its victim bleed, unless they pass a check."""
    points = max(0, (yield amount("damage", fight.actor.id, dice, Modifier("modifier.flat", adds, sheet=True))))
    target = fight.combatants[id]
    if points >= HEAVY_BLOW and not (yield check("grit", target)):
        target = target.mark("bleeding")
    return with_hp(RULESET, fight, target, target.hp_now - points)


def strike(fight, target):
    return (yield from wound(fight, target.id, d6(1))) if (yield from hits(fight, target)) else fight


def attack(fight):
    return (yield from strike(fight, (yield opponent(fight))))


def burst(fight):
    target = yield opponent(fight)
    shots = yield Number(key="shots", least=1, most=9, default=3, declared=True)
    if not (yield from hits(fight, target)):
        return fight
    return (yield from in_parts(fight, [partial(wound, id=target.id, dice=d6(2), adds=2)] * shots))


def sweep(fight):
    targets = yield Target(key="targets", fight=fight, several=True, bar=opponent(fight).bar)
    return (yield from for_each_target(fight, targets, strike))


def flurry(fight):
    """Three blows, each of which the target may duck."""
    id = (yield opponent(fight)).id

    def blow(fight):
        if (yield Switch(key="duck", who=id)) or not (yield check("hit", fight.actor)):
            return fight, 0
        return with_hp(RULESET, fight, fight.combatants[id], fight.combatants[id].hp_now - 1), 1

    fight, landed = yield from counting_parts(fight, [blow] * 3)
    if not landed:
        yield FAILED
    return fight


def volley(fight):
    """At every foe, so no question names them."""
    return (yield from for_each_target(fight, foes_of(fight, fight.actor), strike))


def watch(fight):
    return fight.put(fight.actor.mark("watching"))


def interrupt(fight):
    who = yield Target(key="target", fight=fight, bar=lambda c: None if c.has("watching") else because("not-watching"))
    return (yield from turns.interrupt(fight.put(who.unmark("watching")), who.id, Budget(main=1, sub=0)))


def spend(fight):
    who = yield Target(key="target", fight=fight)
    points = yield Number(key="amount", least=1, default=1)
    if points > who.luck:
        raise Refusal("too-few-points", name=who.name, counter=say("counter.luck"), has=who.luck, n=points)
    return fight.put(replace(who, luck=who.luck - points))


def rally(fight):
    actor = fight.actor
    return with_hp(RULESET, fight, actor, actor.hp_now + (yield amount("heal", actor.id, d6(1))))


class Skirmish(Ruleset[Battle, Soldier]):
    name = "skirmish"
    fight_type = Battle
    combatant_type = Soldier
    glossary = GLOSSARY
    conditions = {
        "unconscious": Condition(Lasts.DERIVED, grave=True),
        "bleeding": Condition(Lasts.FIGHT),
        "watching": Condition(Lasts.TURN),
    }
    damage_types = ()
    order_field = "aim"
    quick_fields = ("hp", "aim", "armour")
    budget = Budget(main=3, sub=1)
    counters = (Counter("luck", most="most_luck", spend_verb="spend"),)
    turn_rolls = ("bleed", "staunch")
    turn_questions = ("flee",)

    def declare_actions(self):
        blow = partial(Action, rolls=("hit", "damage", "grit"), damaging=True)
        return [
            blow("attack", attack, Cost.MAIN, "a", ("target",)),
            blow("burst", burst, Cost.WHOLE, "b", ("target",), {"shots": "s"}),
            blow("sweep", sweep, Cost.MAIN, "s", ("targets",)),
            blow("flurry", flurry, Cost.MAIN, "f", ("target",), {"duck": ""}),
            blow("volley", volley, Cost.WHOLE, "v"),
            Action("watch", watch, Cost.SUB, "w"),
            Action("interrupt", interrupt, key="i", args=("target",)),
            Action("rally", rally, Cost.FREE, "r", rolls=("heal",), phases=ANY_TIME, any_turn=True),
            Action("spend", spend, key="$", args=("target", "amount"), phases=ANY_TIME),
            Action("start", partial(turns.start, self), key="enter", phases=BETWEEN_FIGHTS),
            *table_actions(self),
        ]

    def on_turn_start(self, fight, combatant):
        if combatant.has("bleeding"):
            return with_hp(self, fight, combatant, combatant.hp_now - (yield amount("bleed", combatant.id, d6(1))))
        return fight

    def on_turn_end(self, fight, combatant):
        if combatant.has("afraid") and (yield Switch(key="flee")):
            return fight.put(combatant.mark("fleeing"))
        if combatant.has("bleeding") and (yield check("staunch", combatant)):
            return fight.put(combatant.unmark("bleeding"))
        return fight

    def outside_modifiers(self, fight, roll, context):
        """Two labels that no rule above knows of."""
        if roll.who and fight.combatants[roll.who].has("blessed"):
            yield Modifier("condition.blessed", 2)
        if context.trial == "hit" and any(fight.combatants[id].has("exposed") for id in context.targets):
            yield Modifier("condition.exposed", 5)

    def gate(self, fight, action):
        pass

    def rank(self, combatant):
        return (combatant.aim,)

    def policy(self, fight):
        foe = choose_foe(fight, None) if turns.left(self, fight)[0] else None
        return Command("attack", {"target": foe.handle}) if foe else END

    def hurt(self, fight, target, amount, type):
        yield from ()
        return with_hp(self, fight, target, target.hp_now - amount)

    def settle(self, fight, before, after):
        return fight.put(after)

    def conditions_of(self, fight, combatant):
        return [*combatant.marks, "unconscious"] if combatant.incapacitated else [*combatant.marks]

    def untouchable(self, combatant):
        return None

    def summary(self, fight, combatant):
        return [
            [say("sheet.figure", name=say(f"field.{key}"), value=getattr(combatant, key)) for key in self.quick_fields]
        ]

    def weapon_summary(self, combatant, weapon):
        return say("sheet.figure", name=say("field.damage"), value="1d6")


RULESET = Skirmish()
