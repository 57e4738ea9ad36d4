"""What an effect, an ability or a reminder does, in a line."""

from collections.abc import Mapping

from tracker.engine.effects import SKILLS
from tracker.engine.house.declared import ALL, Ability, Check, Effect, Reminder
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.house_tables import HouseRule
from tracker.engine.state import AnyCombatant, AnyFight
from tracker.text.wording import Words


def rule_name(words: Words, rule: HouseRule) -> str:
    return words("event.round", round=rule.round) if isinstance(rule, Reminder) else rule.name


def what_it_does(words: Words, rules: AnyRuleset, rule: HouseRule) -> str:
    if isinstance(rule, Reminder):
        parts = _of_reminder(words, rule)
    elif isinstance(rule, Effect):
        parts = _of_effect(words, rules, rule)
    else:
        parts = _of_ability(words, rules, rule)
    *earlier, last = list(filter(None, parts)) or [words("does.nothing")]
    return words.join([*(part.rstrip(".。") for part in earlier), last])  # A note may end in a full stop.


def recharge_text(words: Words, fight: AnyFight, user: AnyCombatant, ability: str) -> str:
    """Empty if it is ready."""
    ready = user.ready_in.get(ability, 0)
    return words("does.ready-in", round=ready) if ready > fight.round else ""


def roll_name(words: Words, key: str) -> str:
    return words("does.all-rolls" if key == ALL else f"key.{key}")


def stat_name(words: Words, key: str) -> str:
    head, _, part = key.partition(".")
    if head == SKILLS:
        return words(f"skill.{part}")
    return " ".join(words(f"field.{each}") for each in (head, part) if each)


def rollable_name(words: Words, rules: AnyRuleset, what: str) -> str:
    """A number of the sheet, a skill, or several joined by `+`."""
    if (checks := rules.checks) is None:
        return what
    return "+".join(words(checks.name_key(part)) for part in checks.parts(what))


def _check(words: Words, rules: AnyRuleset, key: str, check: Check | None) -> str:
    if check is None:
        return ""
    name = rollable_name(words, rules, check.check)
    return words(key, check=words("does.difficulty", check=name, n=check.difficulty) if check.difficulty else name)


def _damage(words: Words, key: str, rule: Effect | Ability) -> str:
    if not rule.damage:
        return ""
    type = words(f"type.{rule.type}") if rule.type else ""
    return words(f"{key}-typed" if type else key, amount=rule.damage, type=type)


def _on_rolls(words: Words, modifiers: Mapping[str, int]) -> tuple[str, ...]:
    return tuple(words("does.modifier", name=roll_name(words, key), n=n) for key, n in modifiers.items())


def _in_one_line(note: str) -> str:
    return " ".join(note.split())


def _of_effect(words: Words, rules: AnyRuleset, effect: Effect) -> list[str]:
    return [
        words("does.skip") if effect.skip else "",
        _damage(words, "does.tick", effect),
        words("does.tick-healing", amount=effect.heal) if effect.heal else "",
        *_on_rolls(words, effect.rolls),
        *(words("does.modifier", name=stat_name(words, key), n=n) for key, n in effect.stats.items()),
        *(words("does.against", modifier=each) for each in _on_rolls(words, effect.against)),
        words(f"does.until-{effect.until}") if effect.until else "",
        _check(words, rules, "does.ends", effect.ends),
        words("does.secret") if effect.secret else "",
        _in_one_line(effect.note),
    ]


def _of_ability(words: Words, rules: AnyRuleset, ability: Ability) -> list[str]:
    mark = words(f"condition.{ability.effect}") if ability.effect else ""
    return [
        _damage(words, "does.damage", ability),
        words("does.heal", amount=ability.heal) if ability.heal else "",
        words("does.marks-for" if ability.rounds else "does.marks", mark=mark, n=ability.rounds or 0) if mark else "",
        "" if ability.targets == "one" else words(f"does.targets-{ability.targets}"),
        "" if ability.cost == "main" else words(f"does.cost-{ability.cost}"),
        *(words("does.spend", counter=words(f"counter.{name}"), n=n) for name, n in ability.spend.items()),
        _check(words, rules, "does.check", ability.check),
        _check(words, rules, "does.resist-half" if ability.half else "does.resist", ability.resist),
        "" if ability.range is None else words("does.range", n=ability.range),
        words("does.recharge", n=ability.recharge) if ability.recharge else "",
        words("does.everyone") if ability.everyone else "",
    ]


def _of_reminder(words: Words, reminder: Reminder) -> list[str]:
    return [
        _in_one_line(reminder.note),
        words("does.every", n=reminder.every) if reminder.every else "",
        words("does.public") if reminder.public else "",
    ]
