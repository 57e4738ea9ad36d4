"""The words that the GM's own rules may use in one session, and their code words. An unknown one is refused."""

from collections.abc import Iterable
from functools import cached_property
from typing import Self

from tracker.engine import limits
from tracker.engine.effects import SKILLS
from tracker.engine.fields import Field, Group, Kind, Levels, fields_of, find_field, spellings
from tracker.engine.house.declared import ALL, HouseRules
from tracker.engine.message import Refusal, excerpt, say
from tracker.engine.ruleset import AnyRuleset, Lasts
from tracker.engine.state import AnyCombatant, AnyFight
from tracker.engine.words import Glossary, match, narrow, unknown

_ALL_WORDS = {ALL: ("すべて", "全て", "全判定")}


def _code_word(what: str, text: str, words: Glossary) -> str:
    if (word := match(text, words, words)) is None:
        raise Refusal(unknown(what, text, words, words))
    return word


def _takes_stats(kind: Kind) -> bool:
    if isinstance(kind, Group):
        return kind.spread and all(_takes_stats(field.kind) for field in fields_of(kind.struct).values())
    return type(kind).plus is not Kind.plus


def skills_and_counters(rules: AnyRuleset, rule: object) -> tuple[list[str], list[str]]:
    """The skills and the counters that an effect or an ability names, once it is in code words."""
    checks = [check.check for key in ("ends", "check", "resist") if (check := getattr(rule, key, None))]
    skills = checks
    if rules.checks:
        skills = [name for what in checks for name in rules.checks.parts(what) if name not in rules.checks.numbers]
    stats = (key.partition(".") for key in getattr(rule, "stats", ()))
    return [*skills, *(name for head, _, name in stats if head == SKILLS)], list(getattr(rule, "spend", ()))


class HouseWords:
    """Each method gives the code word for a text, or raises `Refusal` with the nearest one."""

    def __init__(
        self,
        rules: AnyRuleset,
        house: HouseRules,
        sheets: Iterable[AnyCombatant] | None,
        model: object = None,
        *,
        any_name: bool = False,
    ) -> None:
        """A skill or a counter must be on one of the `sheets`, unless there are none or `any_name` is set.

        `model` is an effect or ability that is being edited. The names that it has already are accepted too.
        """
        self._more_skills, self._more_counters = skills_and_counters(rules, model)
        self.rules, self.house = rules, house
        self.any_name = any_name or sheets is None
        self.sheets = list(sheets or ())
        self.fields = fields_of(rules.combatant_type)

    @classmethod
    def of(cls, rules: AnyRuleset, fight: AnyFight) -> Self:
        return cls(rules, fight.house, fight.combatants.values())

    def _with_glossary(self, words: Iterable[str]) -> Glossary:
        return {word: self.rules.glossary.get(word, ()) for word in words}

    @cached_property
    def skills(self) -> Glossary:
        """The skills that the ruleset knows, and those on any sheet."""
        kind = self.fields[SKILLS].kind if SKILLS in self.fields else None
        if not isinstance(kind, Levels):
            return {}
        names = (name for sheet in self.sheets for name in getattr(sheet, SKILLS))
        return {**dict.fromkeys((*names, *self._more_skills), ()), **kind.known}

    @cached_property
    def rollable(self) -> Glossary:
        numbers = self.rules.checks.numbers if self.rules.checks else ()
        own = spellings(self.fields[key] for key in numbers)
        return {**own, **{name: words for name, words in self.skills.items() if name not in own}}

    @cached_property
    def counters(self) -> Glossary:
        declared = {
            counter.key: (*self.rules.glossary.get(counter.key, ()), *self.fields[counter.key].kind.also)
            for counter in self.rules.counters
            if counter.key in self.fields
        }
        names = (name for sheet in self.sheets for name in sheet.own_counters)
        return {**dict.fromkeys((*names, *self._more_counters), ()), **declared}

    @cached_property
    def roll_keys(self) -> Glossary:
        rolls = (key for action in self.rules.actions.values() for key in action.rolls)
        return {**_ALL_WORDS, **self._with_glossary(rolls)}

    @cached_property
    def numbers(self) -> dict[str, Field]:
        """The fields to which `stats` can add."""
        return {key: f for key, f in self.fields.items() if _takes_stats(f.kind) and key not in self._fixed_fields}

    @cached_property
    def _fixed_fields(self) -> set[str | None]:
        return {"hp", "hp_now", *(key for c in self.rules.counters for key in (c.key, c.now, c.most, c.refill_to))}

    def _sheet_name(self, what: str, text: str, words: Glossary) -> str:
        """For what sheets are free to name: a skill or a counter."""
        return match(text, words, words) or (text.strip() if self.any_name else _code_word(what, text, words))

    def check(self, text: str) -> str:
        """What a check rolls: one number or skill, or several joined by `+` where the ruleset adds them up."""
        if (checks := self.rules.checks) is None:
            raise Refusal("no-checks", ruleset=self.rules.name)
        if "+" not in narrow(text):
            return checks.joined([self._sheet_name("rollable", text, self.rollable)])
        if not checks.adds_up:
            if (name := match(text, self.rollable, self.rollable)) is None:
                raise Refusal("check-one-thing", value=excerpt(text))
            return name
        parts, names = checks.parts(narrow(text)), []
        while parts:  # A skill may have a `+` in its name. The longest name wins.
            longest = min(len(parts), limits.NAME_LENGTH)
            count = next((n for n in range(longest, 1, -1) if match("+".join(parts[:n]), self.rollable, {})), 1)
            names.append(self._sheet_name("rollable", "+".join(parts[:count]), self.rollable))
            del parts[:count]
        return checks.joined(names)

    def stat(self, text: str) -> str:
        """`evade`, `defence.bullet` or `skills.dodge`. A skill's name alone will do."""
        head, dot, part = narrow(text).partition(".")
        field = find_field(self.fields, head)
        if field and field.key in self._fixed_fields:
            raise Refusal("stat-fixed", key=field.key)
        if field and dot and field.key == SKILLS:
            return f"{SKILLS}.{self._sheet_name('skill', part, self.skills)}"
        if field and dot and isinstance(field.kind, Group):
            inner = spellings(f for f in fields_of(field.kind.struct).values() if _takes_stats(f.kind))
            return f"{field.key}.{_code_word('stat', part, inner)}"
        word = _code_word("stat", text, {**self.skills, **spellings(self.numbers.values())})
        return word if word in self.numbers else f"{SKILLS}.{word}"

    def roll_key(self, text: str) -> str:
        return _code_word("roll", text, self.roll_keys)

    def counter(self, text: str) -> str:
        return self._sheet_name("counter", text, self.counters)

    def damage_type(self, text: str) -> str:
        return _code_word("type", text, self._with_glossary(self.rules.damage_types))

    def ability(self, text: str) -> str:
        return _code_word("ability", text, dict.fromkeys(self.house.abilities, ()))

    def effect(self, text: str) -> str:
        return _code_word("effect", text, dict.fromkeys(self.house.effects, ()))

    def mark(self, text: str, *, or_label: bool = False) -> str:
        """An effect, or a condition that can be marked."""
        marks = {**dict.fromkeys(self.house.effects, ()), **self._with_glossary(self.rules.conditions)}
        name = (match(text, marks, marks) or narrow(text)) if or_label else _code_word("effect", text, marks)
        if name in self.rules.conditions and self.rules.conditions[name].lasts is Lasts.DERIVED:
            raise Refusal("derived", condition=say(f"condition.{name}"))
        return name
