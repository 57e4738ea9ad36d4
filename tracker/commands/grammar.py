"""The command grammar: a verb, its arguments, then `key=value` answers."""

import re
from collections.abc import Iterable
from itertools import takewhile

from tracker.commands.names import Token, assign_words, with_whole_values
from tracker.commands.typed_rolls import read_typed_roll
from tracker.engine import limits
from tracker.engine.actions import BY, Action, Command, Cost
from tracker.engine.message import Message, Refusal, excerpt
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.state import AnyFight
from tracker.engine.trials import plain_key, without_target
from tracker.engine.words import match, narrow, unknown

_DOUBLE, _SINGLE = '"＂“”„', "'＇‘’"
COMMAS, _EQUALS, _COMMENT = ",，、､", "=＝", "#＃"
_REPEAT = re.compile(r"\.([2-9]|[1-9][0-9]{1,2})$")
_PIECE = rf"""(?sx)
      [{_DOUBLE}](?P<double>(?:\\"|[^"＂“”])*)["＂“”]
      # An apostrophe can be part of a word, so single quotes count only around a whole value.
      | (?<![^\s{COMMAS}{_EQUALS}])[{_SINGLE}](?P<single>.*?)[{_SINGLE}](?=$|[\s{COMMAS}])
      | (?P<unclosed>[{_DOUBLE}])
      | (?P<comment>[\{_COMMENT}].*)
      | (?P<comparison>[<>＜＞][{_EQUALS}])
      | (?P<equals>[{_EQUALS}])
      | (?P<comma>[{COMMAS}]\s*)
      | (?P<space>\s+)
      | (?P<plain>.)"""
"""It is slow to compile, so that is left until a line is read."""


def tokens(line: str) -> list[Token]:
    if len(line) > limits.LINE_LENGTH:
        raise Refusal("too-long", most=limits.LINE_LENGTH)
    found: list[Token] = []
    key: str | None = None
    value: str | None = None
    opens = closes = False
    for piece in re.finditer(_PIECE, line.strip().lstrip("\ufeff") + " "):
        kind = piece.lastgroup or ""
        if kind == "unclosed":
            raise Refusal("unclosed-quote")
        if kind == "equals" and key is None and (value or len(found) > 1):
            key, value = value or found.pop().value, "" if value else None
        elif kind not in ("space", "comment"):
            closes = kind in ("double", "single")
            opens = opens if value else closes
            value = (value or "") + (piece[kind].replace('\\"', '"') if kind == "double" else piece[kind])
        elif value is not None:
            found.append(Token(key, value, opens, closes))
            key = value = None
    if value is not None or key is not None:
        found.append(Token(key, (value or "").strip()))
    return found


def parse(rules: AnyRuleset, line: str, fight: AnyFight | None = None) -> Command | None:
    """The command on a line, or None if it is blank or a comment. Keys are left as typed.

    `fight` supplies the names, which are needed to find where a name of several words ends.
    """
    found = tokens(line)
    if not found:
        return None
    if narrow(found[0].value) == "!" and len(found) > 1:
        found[:2] = [Token(found[1].key, "!" + found[1].value)]
    first, *rest = found
    word = narrow(_as_typed(first))
    action = find_action(rules, word.removeprefix("!"))
    if action.args == ("text",) and not (len(rest) == 1 and rest[0].key == "text"):
        rest = [Token(None, _as_typed(token)) for token in rest]
    fight = fight or rules.fight_type()
    rest = with_whole_values(fight, action, rest)
    answers = _by_position(rules, fight, action, rest)
    for token in rest:
        if token.key in answers:
            raise Refusal("twice", key=excerpt(token.key))
        if token.key is not None:
            answers[token.key] = token.value
    return Command(action.verb, answers, forced=word.startswith("!"))


def _as_typed(token: Token) -> str:
    return token.value if token.key is None else f"{token.key}={token.value}"


def find_action(rules: AnyRuleset, word: str) -> Action:
    if (verb := match(word, rules.actions, rules.glossary)) is None:
        raise Refusal(unknown("verb", word, rules.actions, rules.glossary))
    return rules.actions[verb]


def _by_position(rules: AnyRuleset, fight: AnyFight, action: Action, tokens: list[Token]) -> dict[str, str]:
    if not (words := [token for token in tokens if token.key is None]):
        return {}
    if not action.args:
        raise Refusal("no-arguments", verb=Message(f"verb.{action.verb}"), value=excerpt(words[0].value))
    keyed = {match(token.key, action.args, rules.glossary) for token in tokens if token.key is not None}
    # If the first argument was also given by its key, assign the words anyway, so that it is refused as given twice.
    args = list(takewhile(lambda key: key not in keyed, action.args)) or action.args
    return assign_words(rules, fight, action, args, words)


def keys_of(action: Action, fight: AnyFight) -> list[str]:
    further: Iterable[str] = action.further_keys(fight) if action.further_keys else ()
    return [*action.args, *action.options, *action.rolls, *further, *([BY] if action.any_turn else [])]


def spell_keys(rules: AnyRuleset, keys: list[str], answers: dict[str, str], *, others: bool = False) -> dict[str, str]:
    """The answers, with each key turned into its code word. A key not in `keys` is refused, unless `others` is set."""
    found: dict[str, str] = {}
    for typed, value in answers.items():
        word, at, whose = narrow(typed).partition("@") if typed not in keys else (typed, "", "")
        key = word if word in keys else match(word, keys, rules.glossary) or _dotted(rules, word, keys)
        key = key and key + at + whose
        if key is None and not others:
            raise Refusal(unknown("key", typed, keys, rules.glossary))
        if (key or typed) in found:
            raise Refusal("twice", key=key or typed)
        found[key or typed] = value
    return found


def _dotted(rules: AnyRuleset, typed: str, keys: list[str]) -> str | None:
    """Match a two-part key such as `lead.party`, where each part may be typed in any of its spellings."""
    head, _, tail = narrow(typed).partition(".")
    for key in keys:
        first, dot, second = key.partition(".")
        if dot and match(head, [first], rules.glossary) and match(tail, [second], rules.glossary):
            return key
    return None


def quoted(value: str) -> str:
    plain = value and not re.search(rf"[\s{_DOUBLE}{_SINGLE}{_EQUALS}{_COMMENT}]", value)
    return value if plain else '"' + value.replace('"', '\\"') + '"'


def written(action: Action, command: Command) -> str:
    """The command as it would be typed."""
    words = [f"!{command.verb}" if command.forced else command.verb]
    answers = dict(command.answers)
    for key in action.args:
        if key not in answers:
            break
        words.append(quoted(answers.pop(key)))
    return " ".join([*words, *(f"{key}={quoted(value)}" for key, value in answers.items())])


def checked(rules: AnyRuleset, fight: AnyFight, command: Command) -> Command:
    """The command with its keys as code words. Refuses a key that the verb never has, and an unreadable roll."""
    action = rules.actions[command.verb]
    answers = with_code_words(rules, fight, action, command.answers)
    for key, value in answers.items():
        if action.is_roll(key):
            read_typed_roll(value)
    if action.any_turn and command.actor in fight.combatants:
        answers.setdefault(BY, fight.combatants[command.actor].handle)  # So that `amend` has the same actor.
    return Command(command.verb, answers, command.forced and action.cost is not Cost.GM, command.actor)


def with_code_words(rules: AnyRuleset, fight: AnyFight, action: Action, answers: dict[str, str]) -> dict[str, str]:
    """An action's answers, with each key turned into its code word. Refuses a key that the action does not take."""
    keys = [*keys_of(action, fight), *_repeats(rules, action, answers)]
    answers = spell_keys(rules, keys, answers, others=action.any_keys)
    if action.any_keys:
        return answers
    found: dict[str, str] = {}
    for typed, text in answers.items():
        if (key := _with_id(rules, fight, action, typed)) in found:
            raise Refusal("twice", key=key)
        found[key] = text
    return found


def _repeats(rules: AnyRuleset, action: Action, answers: Iterable[str]) -> list[str]:
    """The keys of repeated rolls, such as `death.2`, for each repeat number that appears in the answers."""
    counts = {found[1] for key in answers if (found := _REPEAT.search(without_target(narrow(key))))}
    keys = (*action.args, *action.options, *action.rolls)
    rolls = [
        key for key in keys if rules.repeated_rolls is None or key in (*rules.repeated_rolls, *action.repeated_keys)
    ]
    return [f"{key}.{count}" for key in rolls for count in sorted(counts)]


def _with_id(rules: AnyRuleset, fight: AnyFight, action: Action, key: str) -> str:
    """Turn `knockdown@3` into `knockdown@ID`. The target may be typed as a number, an id or a name."""
    roll, at, whose = key.partition("@")
    if not at or key in keys_of(action, fight):
        return key
    listed = rules.per_target_keys is None or ("targets" in action.args and plain_key(roll) in rules.per_target_keys)
    if not (listed or plain_key(roll) in action.per_target_keys) or roll in action.args:
        raise Refusal(unknown("key", key, keys_of(action, fight), rules.glossary))
    return f"{roll}@{whose if whose in fight.combatants else fight.find(whose).id}"
