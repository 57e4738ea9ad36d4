"""The GM's own rules: checking them against a ruleset and the sheets, and finding those that a sheet needs."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from msgspec.structs import replace

from tracker.engine import limits
from tracker.engine.house.declared import Ability, Check, Consequences, Effect, HouseRules, Reminder
from tracker.engine.message import Message, Refusal, because, say
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.house_words import HouseWords
from tracker.engine.sheets.tables import BadSheet, KeyPath, Problem, read_table
from tracker.engine.state import AnyCombatant
from tracker.engine.words import fold, match, narrow

HouseRule = Effect | Ability | Reminder
R = TypeVar("R", bound=Effect | Consequences | Reminder)

KINDS: dict[str, type[HouseRule]] = {"effect": Effect, "ability": Ability, "reminder": Reminder}
"""By the name of their tables in a file."""

_NEEDS = {"type": "damage", "rounds": "effect", "half": "resist"}
"""A key that would do nothing without another."""


def read_rule(kind: str, table: object) -> HouseRule:
    """Read a rule's table. Its words are left as typed, for `in_code_words`. Raises `BadSheet`."""
    rule = read_table(KINDS[kind], table)
    assert isinstance(rule, HouseRule)
    return rule


def kind_of(rule: HouseRule) -> str:
    return next(kind for kind, struct in KINDS.items() if isinstance(rule, struct))


def listed(house: HouseRules) -> dict[str, Sequence[HouseRule]]:
    return {"effect": [*house.effects.values()], "ability": [*house.abilities.values()], "reminder": house.reminders}


def gathered(rules: Sequence[HouseRule]) -> HouseRules:
    reminders = tuple(rule for rule in rules if isinstance(rule, Reminder))
    return HouseRules(reminders=reminders).with_rules(*(rule for rule in rules if not isinstance(rule, Reminder)))


def differences(house: HouseRules, other: HouseRules) -> tuple[str, ...]:
    """The names of the effects and abilities that both have, but not alike."""
    theirs = house.with_rules(*other.effects.values(), *other.abilities.values())
    effects = (name for name, effect in house.effects.items() if theirs.effects[name] != effect)
    return *effects, *(name for name, ability in house.abilities.items() if theirs.abilities[name] != ability)


def too_many(kind: str) -> Message:
    return because("too-many-rules", what=say(f"what.{kind}"), most=limits.HOUSE_RULES)


def within_limits(house: HouseRules) -> HouseRules:
    """Return the rules, or refuse if there are too many of one kind."""
    for kind, rules in listed(house).items():
        if len(rules) > limits.HOUSE_RULES:
            raise Refusal(too_many(kind))
    return house


class _Checker:
    """Turns words into code words, and gathers every problem."""

    def __init__(self, words: HouseWords) -> None:
        self.words = words
        self.problems: list[Problem] = []

    def word(self, path: KeyPath, read: Callable[[str], str], text: str) -> str:
        try:
            return read(text)
        except Refusal as refusal:
            self.problems.append(Problem(path, refusal.message))
            return text

    def keys(self, key: str, read: Callable[[str], str], table: dict[str, int]) -> dict[str, int]:
        found: dict[str, int] = {}
        for text, n in table.items():
            if (word := self.word((key, text), read, text)) in found:
                self.problems.append(Problem((key, text), because("twice", key=word)))
            found[word] = n
        return found

    def check(self, key: str, check: Check | None) -> Check | None:
        if check is None:
            return None
        rules = self.words.rules
        if check.difficulty and rules.checks and not rules.checks.has_difficulty:
            self.problems.append(Problem((key, "difficulty"), because("no-difficulty", ruleset=rules.name)))
        return replace(check, check=self.word((key,), self.words.check, check.check))

    def needs(self, key: str, other: str) -> None:
        self.problems.append(Problem((key,), because("needs-key", key=key, other=other)))

    def rule(self, rule: R) -> R:
        if isinstance(rule, Reminder):
            return rule
        for key, other in _NEEDS.items():
            if getattr(rule, key, None) and not getattr(rule, other):
                self.needs(key, other)
        values: dict[str, Any] = {"type": rule.type and self.word(("type",), self.words.damage_type, rule.type)}
        values |= self.of_effect(rule) if isinstance(rule, Effect) else self.of_consequences(rule)
        return replace(rule, **values, **(self.of_ability(rule) if isinstance(rule, Ability) else {}))

    def of_effect(self, effect: Effect) -> dict[str, Any]:
        words, rules = self.words, self.words.rules
        if condition := match(effect.name, rules.conditions, rules.glossary):
            self.problems.append(Problem(("name",), because("effect-is-condition", name=say(f"condition.{condition}"))))
        if effect.until == "roll" and not effect.rolls:
            self.needs("until", "rolls")
        return {
            "name": narrow(effect.name),
            "rolls": self.keys("rolls", words.roll_key, effect.rolls),
            "against": self.keys("against", words.roll_key, effect.against),
            "stats": self.keys("stats", words.stat, effect.stats),
            "ends": self.check("ends", effect.ends),
        }

    def of_consequences(self, power: Consequences) -> dict[str, Any]:
        if power.half and power.resist and not power.damage:
            self.needs("half", "damage")
        effect = power.effect and self.word(("effect",), lambda t: self.words.mark(t, or_label=True), power.effect)
        return {"resist": self.check("resist", power.resist), "effect": effect}

    def of_ability(self, ability: Ability) -> dict[str, Any]:
        for name, n in ability.spend.items():
            if n < 0:
                self.problems.append(Problem(("spend", name), because("negative", value=n)))
        spend = self.keys("spend", self.words.counter, ability.spend)
        return {"check": self.check("check", ability.check), "spend": spend}


def in_code_words(words: HouseWords, rule: R) -> R:
    """The rule with each of its words as a code word. Raises `BadSheet`, with every problem."""
    checker = _Checker(words)
    rule = checker.rule(rule)
    if checker.problems:
        raise BadSheet(checker.problems)
    return rule


def sheet_problems(rules: AnyRuleset, house: HouseRules, sheet: AnyCombatant) -> list[Problem]:
    """What a sheet names that the house rules do not have."""
    checker = _Checker(words := HouseWords(rules, house, None))
    for name in sheet.ability_names:
        checker.word(("abilities",), words.ability, name)
    for name in sheet.effect_names:
        checker.word(("effects",), words.mark, name)
    for name in sheet.own_counters:
        if fold(name) == "hp" or match(name, words.counters, words.counters):
            checker.problems.append(Problem(("counters", name), because("counter-is-field", name=name)))
    for index, weapon in enumerate(sheet.weapons):
        if weapon.inflicts_mark:
            checker.word(("weapon", index, "inflicts"), words.mark, weapon.inflicts_mark)
        elif weapon.inflicts_rounds:
            cause = because("needs-key", key="rounds", other="inflicts")
            checker.problems.append(Problem(("weapon", index, "rounds"), cause))
    for power in rules.powers_of(sheet):
        try:
            in_code_words(words, power)
        except BadSheet as bad:
            checker.problems.append(Problem((), because("at", place=power.name, cause=bad.message)))
    return checker.problems


def needed_by(
    rules: AnyRuleset, house: HouseRules, sheets: Iterable[AnyCombatant], abilities: Iterable[Ability] = ()
) -> HouseRules:
    """The house rules that these sheets name, and the effects that their abilities and `abilities` inflict."""
    marks: list[str | None] = [ability.effect for ability in abilities]
    named: list[Ability] = []
    for sheet in sheets:
        named += filter(None, map(house.ability, sheet.ability_names))
        marks += [*sheet.effect_names, *(weapon.inflicts_mark for weapon in sheet.weapons)]
        marks += [power.effect for power in rules.powers_of(sheet)]
    marks += [ability.effect for ability in named]
    return HouseRules().with_rules(*named, *filter(None, map(house.effect, filter(None, marks))))
