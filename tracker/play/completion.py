"""Completion for the command line. It tries the command, so it offers exactly what the rule would accept."""

import re
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from tracker.commands import grammar
from tracker.commands.driver import Driver, Open
from tracker.engine import turns
from tracker.engine.actions import ASK, Action, Command
from tracker.engine.fields import fields_of
from tracker.engine.message import Refusal
from tracker.engine.questions import Choice, Question, Switch, Target, Text
from tracker.engine.sheets.tables import sheet_fields
from tracker.engine.words import fold
from tracker.history.session import Session

_WORD_START = re.compile(rf"(?<=[\s=＝{grammar.COMMAS}])")
_MOST_WORDS_IN_A_NAME = 5


def completions(session: Session, line: str, library: Callable[[], Iterable[str]]) -> tuple[str, list[str]]:
    """What comes before the word being typed, and the words that it could become."""

    def words_at(start: int) -> list[str]:
        try:
            return _words(session, line[:start], library)
        except Refusal:
            return []

    *earlier, start = [found.start() for found in _WORD_START.finditer(line)] or [int(line.startswith("!"))]
    words = words_at(start)
    # The word may also continue a name of several words that began earlier on the line.
    for begun in earlier[1 - _MOST_WORDS_IN_A_NAME :] if line[:start][-1:].isspace() else ():
        head = fold(line[begun:start]) + "-"
        names = (fold(word.strip('"')) for word in words_at(begun))
        words = [grammar.quoted(name.removeprefix(head)) for name in names if name.startswith(head)] + words
    typed = fold(line[start:].strip('"'))
    return line[:start], [word for word in dict.fromkeys(words) if fold(word.strip('"')).startswith(typed)]


def _so_far(session: Session, before: str) -> tuple[Command, str | None]:
    """The command as far as it goes, and the key whose answer comes next, if one does."""
    rules, fight = session.rules, session.fight
    command = grammar.parse(rules, before.rstrip().rstrip(grammar.COMMAS), fight) or Command("note")
    action = rules.actions[command.verb]
    command = replace(command, answers=grammar.with_code_words(rules, fight, action, command.answers))
    if before.rstrip().endswith((*grammar.COMMAS, "=", "＝")):
        return command, next(reversed(command.answers), None)
    return command, next((key for key in action.args if key not in command.answers), None)


def _words(session: Session, before: str, library: Callable[[], Iterable[str]]) -> list[str]:
    rules, fight = session.rules, session.fight
    if not before.strip().strip("!"):
        return [verb for verb, action in rules.actions.items() if fight.phase in action.phases]
    command, key = _so_far(session, before)
    action = rules.actions[command.verb]
    if key is None:
        keys = [*grammar.keys_of(action, fight), *_sheet_keys(session, action)]
        return [f"{key}=" for key in keys if key not in command.answers and key not in action.args]
    if (action.verb, key) == ("add", "name"):
        return [*map(grammar.quoted, library()), "file="]
    if key == "file" and action.verb in ("next", "update"):
        return [*map(grammar.quoted, session.library.prepared())] if session.library else []
    if action.resolve is None:
        field = (fields_of(rules.rulings_type) | sheet_fields(rules)).get(key)
        if field:
            return list(field.kind.choices)
        return [] if key == "entry" else [c.handle for c in fight.combatants.values()]
    question = _question(session, command, key)
    return list(map(grammar.quoted, possible_answers(question))) if question else []


def _sheet_keys(session: Session, action: Action) -> Iterable[str]:
    if action.verb == "rule":
        return fields_of(session.rules.rulings_type)
    if action.verb == "amend":
        return session.history[-1].answers if session.history else ()
    return sheet_fields(session.rules) if action.any_keys else ()


def _question(session: Session, command: Command, key: str) -> Question | None:
    """The question with that key, if the rule gets as far as asking it."""
    rules = session.rules
    answers = {"amount": "1"} | command.answers | {key: ASK}
    driver = Driver(rules.glossary, session.stream, answers, lambda _: False)
    try:
        driver.run(turns.resolve(rules, session.fight, command))
    except Open as stop:
        return stop.asked if isinstance(stop.asked, Question) else None
    return None


def possible_answers(question: Question) -> list[str]:
    """The allowed answers to a question, or none if it takes a number or a square."""
    if isinstance(question, Target):
        return [c.handle for c in question.fight.combatants.values() if not (question.bar and question.bar(c))]
    if isinstance(question, Choice):
        return [option.value for option in question.options if not option.barred]
    if isinstance(question, Text):
        return [option.value for option in question.suggestions]
    return ["yes", "no"] if isinstance(question, Switch) else []
