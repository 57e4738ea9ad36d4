"""The `[[effect]]`, `[[ability]]` and `[[reminder]]` tables of an encounter or a library."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

from msgspec.structs import replace

from tracker.engine import limits
from tracker.engine.effects import SKILLS
from tracker.engine.fields import fields_of
from tracker.engine.house.declared import Ability, Effect, HouseRules, Reminder
from tracker.engine.message import Message, because, excerpt, say
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.house_tables import KINDS, HouseRule, gathered, in_code_words, listed, too_many
from tracker.engine.sheets.house_words import HouseWords, skills_and_counters
from tracker.engine.sheets.tables import BadSheet, KeyPath, Problem, as_spelt, read_table, write_table
from tracker.engine.state import AnyCombatant
from tracker.engine.words import fold, match
from tracker.storage.toml.formatting import table_text

AddProblem = Callable[[KeyPath, Message, str], None]
"""Takes where a problem is in the file, its cause, and the name of the table that has it."""


class HouseReader:
    """Reads in two steps, since the rules name the sheets' skills and counters, and the sheets name the rules."""

    def __init__(self, tables: Mapping[str, tuple[str, Any]], add_problem: AddProblem) -> None:
        """`tables` has, for each kind that is in the file, its key as spelt there and what is under it."""
        self.add_problem = add_problem
        self.found: list[tuple[KeyPath, Any, HouseRule]] = []
        self.unreadable: list[Effect | Ability] = []
        """Stand-ins with only a name, so that a sheet that names one is not blamed as well."""
        for kind, (key, raw) in tables.items():
            rows = raw if isinstance(raw, list) else [raw]
            if len(rows) > limits.HOUSE_RULES:
                add_problem((key,), too_many(kind), "")
            names: set[str] = set()
            for index, table in enumerate(rows[: limits.HOUSE_RULES]):
                self._read(kind, (key, index), table, names)

    def _read(self, kind: str, path: KeyPath, table: Any, names: set[str]) -> None:
        try:
            rule = read_table(KINDS[kind], table)
        except BadSheet as bad:
            self._report(KINDS[kind], path, table, bad.problems)
            if kind != "reminder" and (name := _name_in(table)):
                self.unreadable.append(Effect(name=name) if kind == "effect" else Ability(name=name))
            return
        assert isinstance(rule, HouseRule)
        if not isinstance(rule, Reminder):
            if fold(rule.name) in names:
                self._report(type(rule), path, table, [Problem(("name",), because("twice", key=rule.name))])
            names.add(fold(rule.name))
        self.found.append((path, table, rule))

    def _report(self, struct: type[HouseRule], path: KeyPath, table: Any, problems: Sequence[Problem]) -> None:
        for problem in problems:
            inner = as_spelt(fields_of(struct), table, problem.path)
            cause = Problem(inner, problem.message).placed
            self.add_problem((*path, *inner), cause, _name_in(table) or f"[[{path[0]}]] {int(path[1]) + 1}")

    def house(
        self, rules: AnyRuleset, sheets: Sequence[AnyCombatant], base: HouseRules, *, any_name: bool
    ) -> HouseRules:
        """The file's rules, over those of `base`. With `any_name`, skills and counters need not be on a sheet."""
        own = gathered([*self.unreadable, *(rule for _, _, rule in self.found)])
        words = HouseWords(rules, own.over(base), sheets, any_name=any_name)
        checked: list[HouseRule] = [*self.unreadable]
        for path, table, rule in self.found:
            try:
                checked.append(in_code_words(words, rule))
            except BadSheet as bad:
                self._report(type(rule), path, table, bad.problems)
                checked.append(rule)
        return gathered(checked).over(base)


def _name_in(table: object) -> str:
    name = next(iter(as_spelt(fields_of(Effect), table, ("name",))))
    return excerpt(table[name], 40) if isinstance(table, dict) and name in table else ""


def near_misses(rules: AnyRuleset, house: HouseRules) -> Iterator[Message]:
    """Warn of an ability's `effect` that looks mistyped. It is no error, since it may be meant as a label."""
    marks = [*house.effects, *rules.conditions]
    for ability in house.abilities.values():
        label = ability.effect
        if label and not match(label, marks, {}) and (near := get_close_matches(label, marks, n=1, cutoff=0.75)):
            yield say("warning.only-a-label", ability=ability.name, label=label, near=near[0])


def rule_text(kind: str, rule: HouseRule) -> str:
    return table_text(write_table(rule), kind, listed=True)


def house_text(house: HouseRules) -> str:
    return "".join(rule_text(kind, rule) for kind, rules in listed(house).items() for rule in rules)


def with_missing_names(rules: AnyRuleset, house: HouseRules, sheets: Sequence[AnyCombatant]) -> list[AnyCombatant]:
    """The sheets, the first of them given each counter and skill that the rules name and no sheet has.

    A file that named one would be refused. A counter of 0, or a skill at its default, changes nothing in play.
    """
    if not sheets:
        return []
    first, words = sheets[0], HouseWords(rules, house, sheets)
    for rule in (*house.effects.values(), *house.abilities.values()):
        skills, counters = skills_and_counters(rules, rule)
        empty = {name: (0, 0) for name in counters if not match(name, words.counters, words.counters)}
        first = replace(first, own_counters=first.own_counters | empty)
        if levels := {name: rules.skill_level(first, name) for name in skills if not match(name, words.skills, {})}:
            first = replace(first, **{SKILLS: getattr(first, SKILLS) | levels})
    return [first, *sheets[1:]]
