"""What a turn's start and end do, and what a combatant's state bars."""

from operator import attrgetter

from msgspec.structs import replace

from tracker.engine.actions import Action, Cost
from tracker.rules.common import surprise
from tracker.rules.gurps.sheet import Character, Focus, GurpsFight
from tracker.rules.gurps.wounds.consciousness import MUST_RECOVER, is_failing, must_endure
from tracker.rules.gurps.wounds.crippling import LAMED
from tracker.rules.gurps.wounds.injury import shock_from

_SINCE_THE_LAST_TURN = {
    **dict.fromkeys(("parries", "hp_lost", "extra_shock"), 0),
    **dict.fromkeys(("blocked", "retreated", "tumbled", "attacked_on_the_move", "shaken", "staggered"), False),
    **dict.fromkeys(("retreated_from", "unbalanced", "defending_with"), None),
}
_IN_THIS_TURN = {
    **dict.fromkeys(("shock", "rapid_blows"), 0),
    **dict.fromkeys(("endured", "turn_lost", "changed_posture"), False),
    "all_out_style": None,
}
_FOCUSES = ("evaluating", "feint", "casting")
_CLEARED = _SINCE_THE_LAST_TURN | _IN_THIS_TURN
_AT_THE_START = attrgetter(*_CLEARED)
_AT_THE_END = attrgetter(*_IN_THIS_TURN, *_FOCUSES, "owes_endure")

_ALWAYS_OPEN = ("end", "recover", "endure")
_KEEPS_AIM = (*_ALWAYS_OPEN, "aim", "attack", "volley", "step", "cover", "face", "delay", "release", "posture", "stand")
_NOT_WHILE_GRAPPLED = ("move", "step", "slam", "cover", "aim", "feint", "cast", "wait")


def as_turn_starts(c: Character) -> Character:
    """Reset the defences used since the last turn, and turn the HP lost since then into shock."""
    if not any(_AT_THE_START(c)):
        return c
    timed_defence = c.defending_with if c.has("defending") else None
    new = {"shock": shock_from(c), "turn_lost": c.staggered, "defending_with": timed_defence}
    return replace(c, **_CLEARED | new)


def _a_turn_older(focus: Focus | None) -> Focus | None:
    return replace(focus, fresh=False) if focus and focus.fresh else None


def as_turn_ends(c: Character) -> Character:
    """Clear what lasts for one turn, and age an evaluation, a feint or a spell under way."""
    if c.hp_now > 0 and not any(_AT_THE_END(c)):
        return c
    focuses = {name: _a_turn_older(getattr(c, name)) for name in _FOCUSES}
    return replace(c, owes_endure=is_failing(c), **_IN_THIS_TURN, **focuses)


def after_the_fight(c: Character) -> Character:
    cleared = _CLEARED | dict.fromkeys(_FOCUSES)
    return replace(c, aim=None, reloading={}, owes_endure=False, **cleared)


def round_starts(fight: GurpsFight) -> GurpsFight:
    """Ruling: whoever comes to a fight with a crippled leg begins it lying down, unless they are sitting."""
    if fight.round == 1:
        lamed = (c for c in fight.combatants.values() if c.has(*LAMED) and not c.has("sitting"))
        fight = fight.put(*(c.in_posture("prone") for c in lamed))
    return surprise.thaw(fight)


def is_skipped(fight: GurpsFight, c: Character) -> bool:
    return c.turn_lost or (c.staggered and c.id != fight.active) or surprise.skips_turn(fight, c)


def forget(fight: GurpsFight, id: str) -> GurpsFight:
    """End whatever refers to someone who is leaving."""
    gone = fight.combatants[id]
    fight = fight.without(fight.hold_by(gone), fight.hold_on(gone))
    for c in fight.combatants.values():
        stale = [name for name in ("evaluating", "feint") if (focus := getattr(c, name)) and focus.on == id]
        stale += ["aim"] if c.aim and c.aim.target == id else []
        stale += ["casting"] if c.id == id and c.casting else []
        stale += ["retreated_from"] if c.retreated_from == id else []
        fight = fight.put(replace(c, **dict.fromkeys(stale))) if stale else fight
    return fight


def gate(fight: GurpsFight, verb: str) -> None:
    actor = fight.actor
    surprise.bar_until_recovered(fight, verb, MUST_RECOVER)
    if verb in _ALWAYS_OPEN:
        return
    if must_endure(fight):
        fight.bar("endure-first", name=actor.name, remedy="endure")
    if "off-balance" in actor.marks:
        fight.bar("off-balance", name=actor.name, remedy="end")
    if hold := fight.hold_on(actor):
        if hold.pinned and verb != "escape":
            fight.bar("pinned", name=actor.name, remedy="escape")
        if verb in _NOT_WHILE_GRAPPLED:
            fight.bar("grappled", name=actor.name, remedy="escape")


def interrupted_by(actor: Character, action: Action) -> Character:
    """An action that comes between an aim and its shot ends the aim. Any other manoeuvre ends a spell under way."""
    if actor.aim and action.verb not in _KEEPS_AIM:
        actor = replace(actor, aim=None)
    if actor.casting and action.cost in (Cost.MAIN, Cost.WHOLE) and action.verb not in ("cast", "posture", "stand"):
        actor = replace(actor, casting=None)
    return actor
