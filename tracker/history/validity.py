"""Checks on a state that the rules did not make: one read from a file, or put together from the history."""

from collections import Counter
from collections.abc import Iterable

from tracker.engine import limits
from tracker.engine.message import because
from tracker.engine.ruleset import AnyRuleset, Lasts
from tracker.engine.sheets.tables import BadSheet, Problem, read_table, rewrite, whole_sheet, write_table
from tracker.engine.state import AnyFight, Phase


def problems(rules: AnyRuleset, fight: AnyFight, only: Iterable[str] | None = None) -> list[Problem]:
    """Everything that is wrong. A path starts with an id if the problem is on that combatant's sheet."""
    found = [Problem((), because("state", field=field)) for field, sound in _turn_state(fight).items() if not sound]
    if len(fight.combatants) > limits.COMBATANTS:
        return [Problem((), limits.TOO_MANY)]
    if message := rules.inconsistency(fight):
        found.append(Problem((), message))
    try:
        for record in (fight.rulings, *(dropped.weapon for dropped in fight.ground)):
            if read_table(type(record), write_table(record, whole=True)) != record:
                found.append(Problem((), because("state", field="rulings")))
    except BadSheet as bad:
        found.append(Problem((), bad.message))
    for id in fight.combatants if only is None else only:
        found += [Problem((id, *problem.path), problem.message) for problem in _sheet(rules, fight, id)]
    return found


def inconsistency(rules: AnyRuleset, fight: AnyFight, only: Iterable[str]) -> Problem | None:
    return next(iter(problems(rules, fight, only)), None)


def _turn_state(fight: AnyFight) -> dict[str, bool]:
    fighting = fight.phase is Phase.FIGHT
    numbers = [combatant.number for combatant in fight.combatants.values()]
    return {
        "order": Counter(fight.order) == Counter(list(fight.combatants) if fighting else []),
        "active": fight.active is None or fight.active in fight.order,
        "round": fight.round >= fighting,
        "main": fight.main in (0, 1),
        "sub": fight.sub in (0, 1),
        "number": len(set(numbers)) == len(numbers) and all(number > 0 for number in numbers),
        "next_number": fight.next_number > max(numbers, default=0),
        "overruled": not fight.overruled,
    }


def _sheet(rules: AnyRuleset, fight: AnyFight, id: str) -> list[Problem]:
    combatant = fight.combatants[id]
    try:
        reread = rewrite(rules, combatant, whole_sheet(combatant))
    except BadSheet as bad:
        return bad.problems
    unsound = [field for field in combatant.__struct_fields__ if getattr(reread, field) != getattr(combatant, field)]
    if combatant.id != id or not id:
        unsound.append("id")
    if combatant.has(*rules.lasting(Lasts.DERIVED)) or any(rounds < 0 for rounds in combatant.marks.values()):
        unsound.append("marks")
    return [Problem((field,), because("state", field=field)) for field in unsound]
