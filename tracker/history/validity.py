"""Checks on a state that the rules did not make: one read from a file, or put together from the history."""

from collections import Counter
from collections.abc import Iterable

from tracker.engine import limits
from tracker.engine.house.declared import HouseRules
from tracker.engine.message import because
from tracker.engine.ruleset import AnyRuleset, Lasts
from tracker.engine.sheets.house_tables import in_code_words, listed, sheet_problems, too_many
from tracker.engine.sheets.house_words import HouseWords
from tracker.engine.sheets.tables import BadSheet, Problem, read_table, rewrite, whole_sheet, write_table
from tracker.engine.state import AnyFight, PausedTurn, Phase
from tracker.engine.words import fold


def problems(rules: AnyRuleset, fight: AnyFight, only: Iterable[str] | None = None) -> list[Problem]:
    """Everything that is wrong. A path starts with an id if the problem is on that combatant's sheet."""
    found = [
        Problem((), because("state", field=field)) for field, sound in _turn_state(rules, fight).items() if not sound
    ]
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
    if only is None:
        found += _house(rules, fight.house)
    for id in fight.combatants if only is None else only:
        found += [Problem((id, *problem.path), problem.message) for problem in _sheet(rules, fight, id)]
    return found


def inconsistency(rules: AnyRuleset, fight: AnyFight, only: Iterable[str]) -> Problem | None:
    return next(iter(problems(rules, fight, only)), None)


def _turn_state(rules: AnyRuleset, fight: AnyFight) -> dict[str, bool]:
    fighting = fight.phase is Phase.FIGHT
    turns: list[AnyFight | PausedTurn] = [fight, *fight.paused]
    numbers = [combatant.number for combatant in fight.combatants.values()]
    return {
        "order": Counter(fight.order)
        == Counter(id for id, c in fight.combatants.items() if fighting and not c.offstage),
        "active": fight.active is None or fight.active in fight.order,
        "round": fight.round >= fighting,
        "main": all(0 <= turn.main <= rules.budget.main for turn in turns),
        "sub": all(0 <= turn.sub <= rules.budget.sub for turn in turns),
        "extra": all(verb in rules.actions and n > 0 for turn in turns for verb, n in turn.extra.items()),
        "paused": _paused_turns_fit(fight),
        "number": len(set(numbers)) == len(numbers) and all(number > 0 for number in numbers),
        "next_number": fight.next_number > max(numbers, default=0),
        "overruled": not fight.overruled,
        "using_extra": not fight.using_extra,
        "acting": fight.acting is None,
        "bearers": not fight.bearers,
        "spread_fire": not fight.spread_fire,
    }


def _house(rules: AnyRuleset, house: HouseRules) -> list[Problem]:
    found, words = [], HouseWords(rules, house, None)
    for kind, by_name in (("effect", house.effects), ("ability", house.abilities)):
        names = [fold(name) for name, rule in by_name.items() if rule.name == name]
        if len(set(names)) < len(by_name):
            found.append(Problem((), because("state", field=f"{kind}.name")))
    for kind, every in listed(house).items():
        if len(every) > limits.HOUSE_RULES:
            return [Problem((), too_many(kind))]
        for index, rule in enumerate(every):
            try:
                if in_code_words(words, read_table(type(rule), write_table(rule))) != rule:
                    found.append(Problem((), because("state", field=f"{kind}.{index + 1}")))
            except BadSheet as bad:
                found.append(Problem((), because("at", place=f"[[{kind}]] {index + 1}", cause=bad.message)))
    return found


def _paused_turns_fit(fight: AnyFight) -> bool:
    ids = [fight.active, *(turn.id for turn in fight.paused if not turn.removed)]
    placed = all(turn.id in fight.order or (turn.removed and not turn.id) for turn in fight.paused)
    return not fight.paused or (fight.active is not None and placed and len(set(ids)) == len(ids))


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
    found = [Problem((field,), because("state", field=field)) for field in unsound]
    return found + sheet_problems(rules, fight.house, combatant)
