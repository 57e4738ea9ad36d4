"""Grappling (組み付き), and what can be done in a hold: escape, takedown, pin and choke."""

from collections.abc import Sequence

from msgspec.structs import replace

from tracker.engine.actions import Action, Cost
from tracker.engine.events import FAILED, remark
from tracker.engine.message import Message, Refusal, because, say
from tracker.engine.questions import Choice, Option, Resolution
from tracker.engine.trials import Modifier, Trial
from tracker.rules.common.positions import need_reach
from tracker.rules.common.sheet import value
from tracker.rules.common.targets import aimed_at, opponent
from tracker.rules.gurps import likely
from tracker.rules.gurps.attacks import defending
from tracker.rules.gurps.attacks.hit_roll import in_melee
from tracker.rules.gurps.attacks.strike import STRIKE_ROLLS, Landed, Strike, strike, with_further_attacks
from tracker.rules.gurps.likely import GRAPPLING_SKILLS
from tracker.rules.gurps.sheet import Character, GurpsFight, Hold
from tracker.rules.gurps.success_rolls import QuickContest, lead, roll
from tracker.rules.gurps.wounds.blows import take
from tracker.rules.gurps.wounds.injury import INJURY_ROLLS, keep_concentration, untouchable
from tracker.rules.gurps.wounds.locations import like

FOR_THE_NECK = -3
HOLDERS_BONUS, WITH_A_PIN = 5, 10


class Lead(QuickContest, frozen=True):
    """The outcome is the first roller's lead, kept between `least` and `most`."""

    least: int
    most: int | None = None

    def outcome(self, dice: Sequence[int], bonuses: Sequence[float]) -> int:
        ahead = max(self.least, lead(dice, bonuses))
        return ahead if self.most is None else min(ahead, self.most)


def _contest(actor: Character, might: Modifier, other: Character, *resist: Modifier, judge: QuickContest) -> Trial:
    return Trial("contest", (roll("might", actor, might), roll("resist", other, *resist)), judge)


def grapple(fight: GurpsFight) -> Resolution[GurpsFight]:
    actor = fight.actor
    if fight.hold_by(actor):
        raise Refusal("holds-already", name=actor.name, remedy="release")

    def held_already(target: Character) -> Message | None:
        return because("held-already", name=target.name) if fight.hold_on(target) else None

    target = yield opponent(fight, untouchable, held_already)
    need_reach(fight, actor, target)
    no_neck = None if like(target.locations, "neck") else because("no-neck", name=target.name)
    grips = [Option("torso", say("location.torso")), Option("neck", say("location.neck"), barred=no_neck)]
    if neck := (yield Choice(key="where", options=grips, default="torso", declared=True)) == "neck":
        yield remark("with", what=say("location.neck"))

    def seize(fight: GurpsFight, target: Character, _: Landed) -> Resolution[GurpsFight]:
        yield from ()  # It rolls nothing, but must be a generator.
        return replace(fight, holds=(*fight.holds, Hold(holder=actor.id, held=target.id, neck=neck)))

    skill = Modifier("modifier.skill", actor.best_of(*GRAPPLING_SKILLS), True)
    modifiers = [skill, Modifier("location.neck", FOR_THE_NECK if neck else 0), *in_melee(fight, actor, target)]
    fight = with_further_attacks(fight.put(aimed_at(actor, target)))
    return (yield from strike(fight, target, Strike(modifiers, seize)))


def _own_hold(fight: GurpsFight) -> tuple[Hold, Character]:
    if (hold := fight.hold_by(fight.actor)) is None:
        raise Refusal("holds-nobody", name=fight.actor.name)
    return hold, fight.combatants[hold.held]


def release(fight: GurpsFight) -> Resolution[GurpsFight]:
    hold, held = _own_hold(fight)
    yield remark("on", held.id)
    return fight.without(hold)


def escape(fight: GurpsFight) -> Resolution[GurpsFight]:
    actor = fight.actor
    if (hold := fight.hold_on(actor)) is None:
        raise Refusal("not-held", name=actor.name)
    holder = fight.combatants[hold.holder]
    grip = Modifier("modifier.grip", WITH_A_PIN if hold.pinned else HOLDERS_BONUS)
    yield remark("on", holder.id)
    if (yield _contest(actor, value(actor, "st"), holder, value(holder, "st"), grip, judge=QuickContest())):
        return fight.without(hold)
    yield FAILED
    return fight


def _for_a_takedown(character: Character) -> Modifier:
    best = character.best_of(*GRAPPLING_SKILLS)
    return value(character, "st") if character.st > best else Modifier("modifier.skill", best, True)


def takedown(fight: GurpsFight) -> Resolution[GurpsFight]:
    """The loser falls, and a holder who loses lets go."""
    actor, (hold, held) = fight.actor, _own_hold(fight)
    if held.has("prone"):
        raise Refusal("is", name=held.name, condition=say("condition.prone"))
    yield remark("on", held.id)
    ahead = yield _contest(actor, _for_a_takedown(actor), held, _for_a_takedown(held), judge=Lead(-1, 1))
    if ahead > 0:
        return fight.put(held.in_posture("prone"))
    yield FAILED
    return fight.without(hold).put(actor.in_posture("prone")) if ahead else fight


def pin(fight: GurpsFight) -> Resolution[GurpsFight]:
    """Ruling: it is a quick contest of ST. Whoever is pinned loses any hold of their own."""
    actor, (hold, held) = fight.actor, _own_hold(fight)
    if hold.pinned:
        raise Refusal("is", name=held.name, condition=say("condition.pinned"))
    if not held.has("prone"):
        fight.bar("pin-prone", name=held.name, remedy="takedown")
    yield remark("on", held.id)
    if held.incapacitated or (yield _contest(actor, value(actor, "st"), held, value(held, "st"), judge=QuickContest())):
        fight = fight.without(hold, fight.hold_by(held))
        return replace(fight, holds=(*fight.holds, replace(hold, pinned=True)))
    yield FAILED
    return fight


def choke(fight: GurpsFight) -> Resolution[GurpsFight]:
    """The margin of victory is crushing damage to the neck."""
    actor, (hold, held) = fight.actor, _own_hold(fight)
    if reason := untouchable(held):
        raise Refusal(reason)
    if not hold.neck:
        fight.bar("choke-neck", name=held.name)
    yield remark("on", held.id)
    resists = value(held, "st" if held.st > held.ht else "ht")
    if not (damage := (yield _contest(actor, value(actor, "st"), held, resists, judge=Lead(0)))):
        yield FAILED
        return fight
    fight = yield from take(fight, held, like(held.locations, "neck") or held.torso, damage, "cr", in_headline=True)
    return (yield from keep_concentration(fight, held.id))


def _holding(fight: GurpsFight) -> Hold | None:
    return fight.hold_by(fight.actor)


def _holding_one_who_is(prone: bool, fight: GurpsFight) -> bool:
    hold = _holding(fight)
    return hold is not None and not hold.pinned and fight.combatants[hold.held].has("prone") == prone


_CONTEST = ("might", "resist")

ACTIONS = [
    Action(
        "grapple",
        grapple,
        Cost.MAIN,
        "g",
        ("target",),
        {"where": "l"} | defending.OPTIONS,
        STRIKE_ROLLS,
        likely=likely.grappling,
        likely_options=likely.other_options,
    ),
    Action("escape", escape, Cost.MAIN, "G", rolls=_CONTEST, shown=lambda fight: fight.hold_on(fight.actor)),
    Action("takedown", takedown, Cost.MAIN, "D", rolls=_CONTEST, shown=lambda fight: _holding_one_who_is(False, fight)),
    Action("pin", pin, Cost.MAIN, "k", rolls=_CONTEST, shown=lambda fight: _holding_one_who_is(True, fight)),
    Action(
        "choke",
        choke,
        Cost.MAIN,
        "J",
        rolls=(*_CONTEST, *INJURY_ROLLS),
        shown=lambda fight: (hold := _holding(fight)) and hold.neck,
        may_harm=True,
    ),
    Action("release", release, Cost.FREE, "l", shown=_holding),
]
