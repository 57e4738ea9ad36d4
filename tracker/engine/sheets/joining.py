"""Who is in the fight: joining, leaving, renumbering, and changing a sheet."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from tracker.engine import limits, turns
from tracker.engine.letters import letter, lettered, split_letter
from tracker.engine.message import Refusal
from tracker.engine.questions import Resolution
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.tables import NewCombatant, Table, rewrite
from tracker.engine.state import AnyCombatant, AnyFight, F, PausedTurn, Phase
from tracker.engine.words import fold, slug


def join(rules: AnyRuleset, fight: F, newcomers: Sequence[NewCombatant]) -> F:
    """Name and number the newcomers, and give them their places in the order."""
    if len(fight.combatants) + sum(arrival.count for arrival in newcomers) > limits.COMBATANTS:
        raise Refusal(limits.TOO_MANY)
    copies = [(arrival, copy) for arrival in newcomers for copy in range(arrival.count)]
    names = lettered([arrival.combatant.name for arrival, _ in copies], fight.names(fight.combatants))
    for (arrival, _), name in zip(copies, names, strict=True):
        sheet = arrival.combatant
        id = slug(sheet.id or name)
        if sheet.id and arrival.count > 1:
            id = _suffixed(id, split_letter(name)[1])
        newcomer = replace(sheet, name=name, id=_free_id(fight, id), number=fight.next_number)
        fight = add_in_order(rules, replace(fight, next_number=fight.next_number + 1), _on_known_side(fight, newcomer))
        settled: F = rules.settle(fight, *[fight.combatants[newcomer.id]] * 2)
        fight = settled
    return fight


def _suffixed(id: str, position: int) -> str:
    return f"{id[: limits.NAME_LENGTH - 3]}-{letter(position).lower()}"


def _free_id(fight: AnyFight, wanted: str) -> str:
    id, position = wanted[: limits.NAME_LENGTH], 1
    while id in fight.combatants:
        position += 1
        id = _suffixed(wanted, position)
    return id


def _on_known_side(fight: AnyFight, combatant: AnyCombatant) -> AnyCombatant:
    """Use the existing spelling of the combatant's side, so that `Beasts` and `beasts` are one side."""
    side = next((side for side in fight.sides if fold(side) == fold(combatant.side)), combatant.side)
    return replace(combatant, side=side)


def add_in_order(rules: AnyRuleset, fight: F, newcomer: AnyCombatant, to_act: bool | None = None) -> F:
    """Add a combatant, placed in this round's order before the first one that it outranks.

    For someone who is being brought back, `to_act` says whether they still have a turn in this round.
    """
    order = fight.order
    if fight.phase is Phase.FIGHT:
        rank = turns.precedence(rules, newcomer)
        ahead = (i for i, id in enumerate(order) if rank > turns.precedence(rules, fight.combatants[id]))
        place = next(ahead, len(order))
        if to_act is not None and fight.active:
            now = fight.place
            place = max(place, now + 1) if to_act else min(place, max(now, 0))
        order = (*order[:place], newcomer.id, *order[place:])
    everyone = sorted([*fight.combatants.values(), newcomer], key=lambda c: c.number)
    return replace(fight, order=order, combatants={c.id: c for c in everyone})


def remove(rules: AnyRuleset, fight: F, ids: Collection[str]) -> Resolution[F]:
    """Take combatants out. If the turn was one of theirs, it passes on."""
    for id in ids:
        fight = rules.leaves(fight, id)
    waiting = [id for id in fight.waiting if id not in ids]
    fight = replace(
        fight,
        combatants={id: c for id, c in fight.combatants.items() if id not in ids},
        order=tuple(id for id in fight.order if id not in ids),
        paused=_paused_without(fight, ids),
        delayed=tuple(id for id in fight.delayed if id not in ids),
        ground=tuple(replace(dropped, owner="") if dropped.owner in ids else dropped for dropped in fight.ground),
    )
    if fight.active in ids:
        fight = yield from (turns.resume(rules, fight) if fight.paused else turns.pass_to(rules, fight, waiting))
    return fight


def _paused_without(fight: AnyFight, ids: Collection[str]) -> tuple[PausedTurn, ...]:
    """Drop the removed combatants' paused turns. The first stays as a placeholder: it marks the place in the round."""
    if not fight.paused:
        return ()
    first, *rest = fight.paused
    if first.id in ids:
        earlier = [id for id in fight.order[: fight.place] if id not in ids]
        first = PausedTurn(id=earlier[-1] if earlier else "", removed=True)
    return first, *(turn for turn in rest if turn.id not in ids)


def renumber(fight: F) -> F:
    combatants = {c.id: replace(c, number=number) for number, c in enumerate(fight.combatants.values(), 1)}
    return replace(fight, combatants=combatants, next_number=len(combatants) + 1)


def change_sheet(rules: AnyRuleset, fight: F, id: str, table: Table) -> F:
    """Give someone another sheet. Wounds follow the new HP, and nothing is rolled."""
    before = fight.combatants[id]
    after = _on_known_side(fight, rewrite(rules, before, table))
    if any(fold(other.name) == fold(after.name) for other in fight.combatants.values() if other.id != id):
        raise Refusal("name-taken", name=after.name)
    changed: F = rules.settle(fight, before, after)
    return changed
