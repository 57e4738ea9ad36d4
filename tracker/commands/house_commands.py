"""The commands that make and change the GM's own rules in play: `effect`, `ability`, `remind` and `forget`."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from tracker.commands.driver import Driver
from tracker.commands.edits import Edited, with_rules
from tracker.commands.field_edits import edit_all
from tracker.commands.sheet_library import SheetLibrary, library_rules
from tracker.engine import limits
from tracker.engine.actions import Command
from tracker.engine.events import remark
from tracker.engine.fields import fields_of
from tracker.engine.house.declared import Ability, Effect, HouseRules, Reminder
from tracker.engine.message import Message, Refusal, say
from tracker.engine.questions import Choice, Number, Option, Text
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.house_tables import KINDS, HouseRule, in_code_words, needed_by, read_rule, within_limits
from tracker.engine.sheets.house_words import HouseWords
from tracker.engine.sheets.tables import Table, write_table
from tracker.engine.state import AnyCombatant, AnyFight
from tracker.engine.words import unknown


def named(house: HouseRules, kind: str, name: str) -> Effect | Ability | None:
    return house.effect(name) if kind == "effect" else house.ability(name)


def define(
    rules: AnyRuleset, fight: AnyFight, command: Command, driver: Driver, library: SheetLibrary | None
) -> Edited:
    """`effect NAME KEY=VALUE…` or `ability NAME KEY=VALUE…`. It edits the session's or library's, if any."""
    kind, offered = command.verb, library_rules(rules, library)
    names = [*offered.effects] if kind == "effect" else [*offered.abilities]
    name = driver.ask(Text(key="name", longest=limits.NAME_LENGTH, suggestions=[Option(n, n) for n in names]))
    edits = {key: text for key, text in command.answers.items() if key != "name"}
    model = named(fight.house, kind, name) or named(offered, kind, name)
    if model is None and not edits:
        raise Refusal("nothing-defined", cause=unknown(kind, name, names, {}), example=say(f"example.{kind}"))
    table = write_table(model) if model else {"name": name}
    edit_all(fields_of(KINDS[kind]), table, edits)
    return put_rule(rules, fight, kind, table, offered, model)


def _needs(rules: AnyRuleset, offered: HouseRules, rule: HouseRule) -> HouseRules:
    return needed_by(rules, offered, (), [rule] if isinstance(rule, Ability) else [])


def checked_rule(
    rules: AnyRuleset,
    house: HouseRules,
    kind: str,
    table: Table,
    offered: HouseRules,
    sheets: Iterable[AnyCombatant] | None,
    model: HouseRule | None = None,
) -> HouseRule:
    """Read a rule's table and put it into code words. It may name an effect from `offered`. Raises `BadSheet`.

    A skill or counter that none of the `sheets` has is refused, unless `model` names it too: that one was accepted
    before. With no `sheets` it may have any name.
    """
    rule = read_rule(kind, table)
    return in_code_words(HouseWords(rules, house.over(_needs(rules, offered, rule)), sheets, model), rule)


def with_rule(
    rules: AnyRuleset, house: HouseRules, rule: HouseRule, offered: HouseRules, model: HouseRule | None = None
) -> HouseRules:
    """Add a rule, and the effects that it needs from `offered`.

    An effect or ability replaces any of the same name. A reminder replaces `model`, from which it was edited.
    """
    if not isinstance(rule, Reminder):
        return within_limits(house.over(_needs(rules, offered, rule)).with_rules(rule))
    reminders = list(house.reminders)
    place = reminders.index(model) if isinstance(model, Reminder) and model in reminders else len(reminders)
    return within_limits(replace(house, reminders=(*reminders[:place], rule, *reminders[place + 1 :])))


def put_rule(
    rules: AnyRuleset, fight: AnyFight, kind: str, table: Table, offered: HouseRules, model: HouseRule | None = None
) -> Edited:
    """Check a rule and add it to a session. An existing label with a new effect's name becomes that effect."""
    rule = checked_rule(rules, fight.house, kind, table, offered, fight.combatants.values(), model)
    if isinstance(rule, Reminder):
        house = with_rule(rules, fight.house, rule, offered, model)
        return Edited(replace(fight, house=house), [remark("defined", name=_label(rule))])
    edited = with_rules(fight, _needs(rules, offered, rule))
    after = with_rules(edited.after, HouseRules().with_rules(rule), replacing=True).after
    return Edited(after, [remark("defined", name=rule.name), *edited.events])


def remind(rules: AnyRuleset, fight: AnyFight, command: Command, driver: Driver) -> Edited:
    table = {"round": driver.ask(Number(key="round", least=1)), "note": driver.ask(Text(key="note"))}
    edit_all(fields_of(Reminder), table, {key: text for key, text in command.answers.items() if key not in table})
    return put_rule(rules, fight, "reminder", table, HouseRules())


def _label(rule: HouseRule) -> Message | str:
    return say("reminder.label", round=rule.round, text=rule.note) if isinstance(rule, Reminder) else rule.name


def forgettable(house: HouseRules) -> dict[str, HouseRule]:
    """Each rule by the word that `forget` takes for it. A reminder's is its note."""
    found: dict[str, HouseRule] = {}
    rules: Iterable[HouseRule] = (*house.effects.values(), *house.abilities.values(), *house.reminders)
    for rule in rules:
        word = rule.note if isinstance(rule, Reminder) else rule.name
        found[f"{word} ({len(found) + 1})" if word in found else word] = rule
    return found


def _users(rules: AnyRuleset, fight: AnyFight, rule: HouseRule) -> Sequence[str]:
    """The names of the combatants and abilities that would be left naming a rule that is gone."""
    if isinstance(rule, Reminder):
        return []
    only = HouseRules().with_rules(rule)
    sheets = [c for c in fight.combatants.values() if needed_by(rules, only, [c]) or c.has(*only.effects)]
    abilities = [each for each in fight.house.abilities.values() if needed_by(rules, only, (), [each])]
    return [each.name for each in (*sheets, *abilities)]


def forget(rules: AnyRuleset, fight: AnyFight, driver: Driver) -> Edited:
    if not (known := forgettable(fight.house)):
        raise Refusal("no-house-rules")
    rule = known[driver.ask(Choice(key="name", options=[Option(word, word) for word in known], what="rule"))]
    return Edited(replace(fight, house=without_rule(rules, fight, rule)), [remark("defined", name=_label(rule))])


def without_rule(rules: AnyRuleset, fight: AnyFight, rule: HouseRule) -> HouseRules:
    """The house rules without this one. Refuses if a sheet or an ability still names it."""
    house = fight.house
    if users := _users(rules, fight, rule):
        raise Refusal("rule-in-use", name=_label(rule), names=tuple(users[:6]))
    return HouseRules(
        effects={name: each for name, each in house.effects.items() if each is not rule},
        abilities={name: each for name, each in house.abilities.items() if each is not rule},
        reminders=tuple(each for each in house.reminders if each is not rule),
    )
