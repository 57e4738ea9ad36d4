"""Who is in the fight: joining, going on and off the stage, removal, renumbering, and changing a sheet."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from tracker.engine import effects, limits, turns
from tracker.engine.letters import letter, lettered, split_letter
from tracker.engine.message import Refusal
from tracker.engine.questions import Resolution
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.house_tables import sheet_problems
from tracker.engine.sheets.tables import BadSheet, NewCombatant, Table, head_count, rewrite
from tracker.engine.state import WAITING, AnyCombatant, AnyFight, F, PausedTurn, Phase
from tracker.engine.words import fold, slug


def join(rules: AnyRuleset, fight: F, newcomers: Sequence[NewCombatant]) -> F:
    """Name and number the newcomers, and give them their places in the order."""
    if len(fight.combatants) + head_count(newcomers) > limits.COMBATANTS:
        raise Refusal(limits.TOO_MANY)
    copies = [(arrival, copy) for arrival in newcomers for copy in range(arrival.count)]
    names = lettered([arrival.combatant.name for arrival, _ in copies], fight.names(fight.combatants))
    for (arrival, _), name in zip(copies, names, strict=True):
        sheet = arrival.combatant
        id = slug(sheet.id or name)
        if sheet.id and arrival.count > 1:
            id = _suffixed(id, split_letter(name)[1])
        newcomer = replace(sheet, name=name, id=_free_id(fight, id), number=fight.next_number)
        _check_names(rules, fight, newcomer)
        if newcomer.arrival is not None:
            newcomer = newcomer.on_the_stage() if _is_due(fight, newcomer) else replace(newcomer, offstage=True)
        fight = add_in_order(rules, replace(fight, next_number=fight.next_number + 1), _on_known_side(fight, newcomer))
        settled: F = rules.settle(fight, *[fight.combatants[newcomer.id]] * 2)
        fight = _with_effects_of_sheet(rules, settled, newcomer.id, ())
    return fight


def _check_names(rules: AnyRuleset, fight: AnyFight, sheet: AnyCombatant) -> None:
    if problems := sheet_problems(rules, fight.house, sheet):
        raise BadSheet(problems)


def _is_due(fight: AnyFight, combatant: AnyCombatant) -> bool:
    """Whether the round in which they arrive has begun already."""
    return fight.phase is Phase.FIGHT and isinstance(combatant.arrival, int) and combatant.arrival <= fight.round


def _with_effects_of_sheet(rules: AnyRuleset, fight: F, id: str, before: Collection[str]) -> F:
    """Put on what is new in the sheet's `effects`, and lift what is no longer there."""
    old, new = (
        [effects.mark_named(rules, fight, name) for name in names]
        for names in (before, fight.combatants[id].effect_names)
    )
    for mark in new:
        fight = fight if mark in old else effects.put_on(rules, fight, id, mark)
    gone = [mark for mark in old if mark not in new]
    return effects.lift(rules, fight, id, *gone) if gone else fight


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
    if fight.phase is Phase.FIGHT and not newcomer.offstage:
        sheets = effects.affected(rules, fight.put(newcomer)).combatants
        rank = turns.precedence(rules, sheets[newcomer.id])
        ahead = (i for i, id in enumerate(order) if rank > turns.precedence(rules, sheets[id]))
        place = next(ahead, len(order))
        if to_act is not None and fight.active:
            now = fight.place
            place = max(place, now + 1) if to_act else min(place, max(now, 0))
        order = (*order[:place], newcomer.id, *order[place:])
    everyone = sorted(fight.put(newcomer).combatants.values(), key=lambda c: c.number)
    return replace(fight, order=order, combatants={c.id: c for c in everyone})


def enter(rules: AnyRuleset, fight: F, id: str) -> F:
    """Bring someone on to the stage, as a newcomer who gets no second turn in this round."""
    to_act = False if id in fight.left_after_turn else None
    return add_in_order(rules, fight, fight.combatants[id].on_the_stage(), to_act)


def leave(rules: AnyRuleset, fight: F, ids: Collection[str]) -> Resolution[F]:
    """Send combatants offstage. If the turn was one of theirs, it passes on, and their marks do not count down."""
    if (owner := fight.turn_owner) and owner in ids:
        fight = yield from turns.turn_rule(rules, fight, owner, rules.on_turn_end)
    had_turn = [id for id in ids if id in fight.order and id not in (*fight.waiting, *fight.left_after_turn)]
    fight, waiting = _out_of_the_order(rules, fight, ids)
    gone = (replace(fight.combatants[id].unmark(WAITING), offstage=True, fresh_marks=()) for id in ids)
    fight = replace(fight.put(*gone), left_after_turn=(*fight.left_after_turn, *had_turn))
    return (yield from _passed_on(rules, fight, ids, waiting))


def remove(rules: AnyRuleset, fight: F, ids: Collection[str]) -> Resolution[F]:
    """Take combatants out. If the turn was one of theirs, it passes on."""
    fight, waiting = _out_of_the_order(rules, fight, ids)
    fight = replace(
        fight,
        combatants={id: c for id, c in fight.combatants.items() if id not in ids},
        delayed=tuple(id for id in fight.delayed if id not in ids),
        left_after_turn=tuple(id for id in fight.left_after_turn if id not in ids),
        ground=tuple(replace(dropped, owner="") if dropped.owner in ids else dropped for dropped in fight.ground),
    )
    return (yield from _passed_on(rules, fight, ids, waiting))


def _out_of_the_order(rules: AnyRuleset, fight: F, ids: Collection[str]) -> tuple[F, list[str]]:
    """The fight without them in its order, and who is then still to act."""
    for id in ids:
        fight = rules.leaves(fight, id)
    waiting = [id for id in fight.waiting if id not in ids]
    order = tuple(id for id in fight.order if id not in ids)
    return replace(fight, order=order, paused=_paused_without(fight, ids)), waiting


def _passed_on(rules: AnyRuleset, fight: F, ids: Collection[str], waiting: Sequence[str]) -> Resolution[F]:
    if fight.active not in ids:
        return fight
    return (yield from (turns.resume(rules, fight) if fight.paused else turns.pass_to(rules, fight, waiting)))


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
    _check_names(rules, fight, after)
    changed: F = rules.settle(fight, before, after)
    changed = _with_effects_of_sheet(rules, changed, id, before.effect_names)
    if after.hp_now < before.hp_now:
        changed = effects.after_hurt(rules, changed, id)
    return turns.stop_waiting(rules, changed if after.arrival == before.arrival else _with_arrival(rules, changed, id))


def _with_arrival(rules: AnyRuleset, fight: F, id: str) -> F:
    """Follow a change of `arrives`."""
    combatant = fight.combatants[id]
    if combatant.offstage:
        return enter(rules, fight, id) if combatant.arrival is None or _is_due(fight, combatant) else fight
    if combatant.arrival is not None and fight.phase is Phase.FIGHT:
        raise Refusal("leave-first", name=combatant.name, remedy="leave")
    return fight.put(replace(combatant, offstage=combatant.arrival is not None))
