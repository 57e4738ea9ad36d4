"""What any ruleset's policy does about whom to fight and where to stand."""

from functools import lru_cache

from tracker.engine import limits
from tracker.engine.actions import Command
from tracker.engine.squares import Square, distance, square_text
from tracker.engine.state import AnyCombatant, AnyFight, C, Fight
from tracker.rules.common.positions import gap, occupied
from tracker.rules.common.targets import foes_of

END = Command("end")
_FARTHEST_SEARCHED = 12


def choose_foe(fight: Fight[C], reach: int | None) -> C | None:
    """Prefer the nearest foe (all in reach count as equally near), then the last target, then the most hurt.

    Ties are broken by the actor's number, so that a side spreads its first attacks as real players would. With
    `spread_fire`, the foe whom the fewest friends are attacking comes before the last target, and wounds do not count.
    """
    actor = fight.actor
    last = None if fight.spread_fire else fight.combatants.get(actor.last_target or "")
    if last and last.is_foe_of(actor) and in_reach(actor.at, last, reach):
        return last  # Nobody could be preferred, so a large fight need not be searched.
    if not (foes := foes_of(fight, actor)):
        return None
    turn = actor.number % len(foes)
    friends = (
        [c for c in foes_of(fight, foes[0]) if c.side == actor.side and c is not actor] if fight.spread_fire else []
    )

    def preference(foe: C) -> tuple[int, int, int]:
        beyond = 0 if reach is None or actor.at is None else max(0, (gap(actor.at, foe.at) or 0) - reach)
        if fight.spread_fire:
            return beyond, sum(c.last_target == foe.id for c in friends), foe.id != actor.last_target
        return beyond, foe.id != actor.last_target, foe.hp_now - foe.hp

    return min(foes[turn:] + foes[:turn], key=preference)


def in_reach(square: Square | None, foe: AnyCombatant, reach: int | None) -> bool:
    return reach is None or (gap(square, foe.at) or 0) <= reach


def square_towards(fight: AnyFight, foe: AnyCombatant, metres: int, reach: int) -> Square | None:
    """The free square within `metres` that gets the foe in reach soonest, or None if none is any nearer."""
    assert fight.actor.at and foe.at
    return _best_square(fight.actor.at, foe.at, frozenset(occupied(fight, fight.actor)), metres, reach)


@lru_cache(maxsize=1024)
def _best_square(start: Square, goal: Square, taken: frozenset[Square], metres: int, reach: int) -> Square | None:
    # The best squares are near the point where a straight run towards the goal would stop.
    run = min(metres, distance(start, goal) - reach)
    centre = [start[i] + max(-run, min(run, goal[i] - start[i])) for i in (0, 1)]

    def cost(square: Square) -> tuple[int, int, int]:
        astray = abs(square[0] - goal[0]) + abs(square[1] - goal[1])
        return max(reach, distance(square, goal)), distance(start, square), astray

    for radius in (0, 2, _FARTHEST_SEARCHED):
        around = range(-radius, radius + 1)
        xs, ys = ([middle + n for n in around if abs(middle + n) <= limits.NUMBER] for middle in centre)
        squares = [(x, y) for x in xs for y in ys]
        free = [square for square in squares if square not in taken and distance(start, square) <= metres]
        if free and cost(best := min(free, key=cost))[0] < distance(start, goal):
            return best
    return None


def to(square: Square) -> dict[str, str]:
    return {"to": square_text(square)}
