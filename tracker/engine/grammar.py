"""The command grammar: a verb, its arguments, then `key=value` answers."""

import re
from collections.abc import Iterable

from tracker.engine import limits
from tracker.engine.actions import Action, Command, Cost
from tracker.engine.calls import read_call
from tracker.engine.message import Message, Refusal, excerpt
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.state import AnyFight
from tracker.engine.words import match, narrow, unknown

_DOUBLE, _SINGLE = '"＂“”„', "'＇‘’"
_COMMAS, _EQUALS, _COMMENT = ",，、､", "=＝", "#＃"
_PIECE = re.compile(
    rf"""[{_DOUBLE}](?P<double>(?:\\"|[^"＂“”])*)["＂“”]
      # An apostrophe is part of a word, so a single quote counts only round a whole value.
      | (?<![^\s{_COMMAS}{_EQUALS}])[{_SINGLE}](?P<single>.*?)[{_SINGLE}](?=$|[\s{_COMMAS}])
      | (?P<unclosed>[{_DOUBLE}])
      | (?P<comment>[\{_COMMENT}].*)
      | (?P<equals>[{_EQUALS}])
      | (?P<comma>[{_COMMAS}]\s*)
      | (?P<space>\s+)
      | (?P<plain>.)""",
    re.VERBOSE | re.DOTALL,
)

Token = tuple[str | None, str]
"""A key, if it has one, and a value."""


def tokens(line: str) -> list[Token]:
    if len(line) > limits.LINE_LENGTH:
        raise Refusal("too-long", most=limits.LINE_LENGTH)
    found: list[Token] = []
    key: str | None = None
    value: str | None = None
    for piece in _PIECE.finditer(line.strip().lstrip("\ufeff") + " "):
        kind = piece.lastgroup or ""
        if kind == "unclosed":
            raise Refusal("unclosed-quote")
        if kind == "equals" and key is None and (value or len(found) > 1):
            key, value = value or found.pop()[1], "" if value else None
        elif kind not in ("space", "comment"):
            value = (value or "") + (piece[kind].replace('\\"', '"') if kind == "double" else piece[kind])
        elif value is not None:
            found.append((key, value))
            key = value = None
    if value is not None or key is not None:
        found.append((key, (value or "").strip()))
    return found


def parse(rules: AnyRuleset, line: str) -> Command | None:
    """The command on a line, or None if it is blank or a comment. Keys are left as typed."""
    found = tokens(line)
    if not found:
        return None
    if narrow(found[0][1]) == "!" and len(found) > 1:
        found[:2] = [(found[1][0], "!" + found[1][1])]
    (key, first), *rest = found
    word = narrow(first if key is None else f"{key}={first}")
    action = find_action(rules, word.removeprefix("!"))
    if action.args == ("text",) and not (len(rest) == 1 and rest[0][0] == "text"):
        rest = [(None, value if key is None else f"{key}={value}") for key, value in rest]
    answers = _by_position(action, [value for key, value in rest if key is None])
    for key, value in rest:
        if key in answers:
            raise Refusal("twice", key=excerpt(key))
        if key is not None:
            answers[key] = value
    return Command(action.verb, answers, forced=word.startswith("!"))


def find_action(rules: AnyRuleset, word: str) -> Action:
    if (verb := match(word, rules.actions, rules.glossary)) is None:
        raise Refusal(unknown("verb", word, rules.actions, rules.glossary))
    return rules.actions[verb]


def _by_position(action: Action, values: list[str]) -> dict[str, str]:
    """The last argument takes the rest, so a name with spaces needs no quotes there."""
    if values and not action.args:
        raise Refusal("no-arguments", verb=Message(f"verb.{action.verb}"), value=excerpt(values[0]))
    last = len(action.args) - 1
    joined = [*values[:last], " ".join(values[last:])] if len(values) > last + 1 else values
    return dict(zip(action.args, joined, strict=False))


def keys_of(action: Action, fight: AnyFight) -> list[str]:
    further: Iterable[str] = action.further_keys(fight) if action.further_keys else ()
    return [*action.args, *action.options, *action.rolls, *further]


def spell_keys(rules: AnyRuleset, keys: list[str], answers: dict[str, str], *, others: bool = False) -> dict[str, str]:
    """The answers under their code words. A key that is not among `keys` is refused, unless `others` are taken."""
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
    """A key such as `lead.party`, each half in any of its words."""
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
    words = ["!" * command.forced + command.verb]
    answers = dict(command.answers)
    for key in action.args:
        if key not in answers:
            break
        words.append(quoted(answers.pop(key)))
    return " ".join([*words, *(f"{key}={quoted(value)}" for key, value in answers.items())])


def checked(rules: AnyRuleset, fight: AnyFight, command: Command) -> Command:
    """The command with its keys as code words. Refuses a key that the verb never has, and an unreadable roll."""
    action = rules.actions[command.verb]
    answers = spelt(rules, fight, action, command.answers)
    for key, value in answers.items():
        if action.is_roll(key):
            read_call(value)
    return Command(command.verb, answers, command.forced and action.cost is not Cost.HAND)


def spelt(rules: AnyRuleset, fight: AnyFight, action: Action, answers: dict[str, str]) -> dict[str, str]:
    """An action's answers under their code words."""
    answers = spell_keys(rules, keys_of(action, fight), answers, others=action.any_keys)
    return answers if action.any_keys else {_with_id(rules, fight, action, key): text for key, text in answers.items()}


def _with_id(rules: AnyRuleset, fight: AnyFight, action: Action, key: str) -> str:
    """`knockdown@3` is one target's roll among several, and names it as any target is named."""
    roll, at, whose = key.partition("@")
    if not at or key in keys_of(action, fight):
        return key
    if "targets" not in action.args or roll not in action.rolls or roll not in rules.injury_rolls:
        raise Refusal(unknown("key", key, keys_of(action, fight), rules.glossary))
    return f"{roll}@{whose if whose in fight.combatants else fight.find(whose).id}"
