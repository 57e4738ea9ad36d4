"""`amend`: play the last action again, with its answers and dice kept except those given."""

import re
from contextlib import suppress

from msgspec.structs import replace

from tracker.commands import grammar
from tracker.commands.driver import Asks, Driver, never, typed_roll_for
from tracker.commands.typed_rolls import TypedRoll, read_typed_roll
from tracker.engine import turns
from tracker.engine.actions import Command
from tracker.engine.dice import Stream
from tracker.engine.events import Entry, Remark, Rolled
from tracker.engine.message import Message, Refusal, because, say
from tracker.engine.questions import Choice, Option, Target, Text
from tracker.engine.state import AnyCombatant, AnyFight
from tracker.engine.trials import Roll
from tracker.engine.words import narrow
from tracker.history import changes
from tracker.history.session import Reply, Session

AGAIN = "again"
_AGAIN = re.compile(rf"^({AGAIN}|振り直し|ふりなおし)", re.IGNORECASE)
_OWN_KEYS = ("roll", "value", "sp")
_SINCE = ("end", "note")
"""What may have come after the action: a point is often spent just after the turn has passed."""


def last_action(session: Session) -> tuple[int, Entry]:
    """The number of the entry to amend, and that action as it now stands."""
    for number in range(len(session.history), 0, -1):
        entry = session.history[number - 1]
        if entry.verb not in _SINCE:
            if session.rules.actions[entry.verb].resolve is None:
                raise Refusal("cannot-amend", verb=say(f"verb.{entry.verb}"))
            return entry.amends or number, entry
    raise Refusal("nothing-to-amend")


def spelt(session: Session, answers: dict[str, str]) -> dict[str, str]:
    """The answers of an `amend`, with those for the amended action under that action's code words."""
    number, last = last_action(session)
    given = {key: text for key, text in answers.items() if key not in _OWN_KEYS}
    given = grammar.spelt(session.rules, session.before(number), session.rules.actions[last.verb], given)
    return {key: text for key, text in answers.items() if key in _OWN_KEYS} | given


def amend(session: Session, command: Command, driver: Driver) -> Reply:
    number, last = last_action(session)
    given = {key: text for key, text in command.answers.items() if key not in _OWN_KEYS}
    if "roll" in command.answers or not (given or "sp" in command.answers):
        key = driver.ask(_which_roll(last))
        given = {key: driver.ask(_new_value(last, key))} | given
        _replay(session, number, last, given, never)  # A bad value is refused before the next question.
    payer = driver.ask(_payer(session)) if "sp" in command.answers or _may_be_paid(session, command) else None

    entry, after = _replay(session, number, last, given, driver.asks)
    events, charged = list(entry.events), (*last.charged, *([payer.id] if payer else []))
    for id in charged:
        target = after.combatants[id].handle if id in after.combatants else id
        paid = _run(session, after, Command(str(session.rules.charge_verb), {"target": target, "amount": "1"}))
        events += changes.effects(session.rules, after, paid)
        after = paid
    passed = _with_turns_passed(session, after, session.history[number:])
    if passed is not after and passed.active not in (None, session.fight.active):
        events.append(Remark("turn", passed.active))
    return session.commit(replace(entry, events=tuple(events), amends=number, charged=charged), passed)


def _with_turns_passed(session: Session, fight: AnyFight, since: list[Entry]) -> AnyFight:
    """Each `end` again, where it still ends the same combatant's turn. So the new outcome costs nobody a turn."""
    for entry in since:
        if entry.verb == "end" and entry.actor == fight.active:
            with suppress(Refusal):  # They now have a roll to make first.
                fight = _run(session, fight, Command("end", forced=entry.forced))
    return fight


def _replay(session: Session, number: int, last: Entry, given: dict[str, str], asks: Asks) -> tuple[Entry, AnyFight]:
    rules, action, before = session.rules, session.rules.actions[last.verb], session.before(number)
    given = grammar.spelt(rules, before, action, given)
    kept = {key: text for key, text in last.answers.items() if action.is_roll(key)}
    again = {}
    for key, text in given.items():
        if action.is_roll(key) and _AGAIN.match(narrow(text)):
            given[key] = _AGAIN.sub("", narrow(text))
            for each in {key, *(other for other in kept if other.partition("@")[0] == key)}:
                again[each], kept[each] = (
                    len(session.history),
                    str(TypedRoll(modifier=typed_roll_for(kept, each).modifier)),
                )
    unused = {
        key: str(read_typed_roll(given[key]).over(typed_roll_for(kept, key))) for key in given if action.is_roll(key)
    }
    answers = {key: text for key, text in last.answers.items() if key not in kept} | given
    dice_only: Asks = (
        never if asks is never else lambda asked: bool(isinstance(asked, Roll) or asked.who) and asks(asked)
    )
    driver = Driver(rules.glossary, Stream(session.seed, number - 1, again), answers, dice_only, kept)
    after = driver.run(turns.perform(rules, before, action, last.forced))
    return replace(
        last,
        answers=kept | answers | unused | driver.rolled,
        targets=tuple(dict.fromkeys(driver.targets)),
        events=(*driver.events, *changes.effects(rules, before, after)),
        joined=False,
    ), after


def _run(session: Session, fight: AnyFight, command: Command) -> AnyFight:
    rules, driver = session.rules, Driver(session.rules.glossary, session.stream, command.answers)
    return driver.run(turns.perform(rules, fight, rules.actions[command.verb], command.forced))


def _rolls(last: Entry) -> list[Option]:
    return [
        Option(
            throw.key,
            say(f"key.{throw.key.partition('@')[0].partition('.')[0]}"),
            say(
                "amend.roll",
                name=last.cast[throw.who].name if throw.who in last.cast else say("log.gm"),
                dice=throw.dice,
                shown=throw.shown,
            ),
        )
        for event in last.events
        if isinstance(event, Rolled)
        for throw in event.throws
    ]


def _which_roll(last: Entry) -> Choice:
    if not (rolls := _rolls(last)):
        raise Refusal("no-rolls", verb=say(f"verb.{last.verb}"))
    return Choice(key="roll", options=rolls, what="key")


def _new_value(last: Entry, key: str) -> Text:
    about = next(option.detail for option in _rolls(last) if option.value == key)
    return Text(key="value", default=AGAIN, about=about)


def _may_be_paid(session: Session, command: Command) -> bool:
    return "roll" in command.answers and any(map(session.rules.points, session.fight.combatants.values()))


def _payer(session: Session) -> Target:
    if session.rules.charge_verb is None:
        raise Refusal("no-points-here")

    def bar(combatant: AnyCombatant) -> Message | None:
        return None if session.rules.points(combatant) else because("too-few-points", name=combatant.name, has=0, n=1)

    return Target(key="sp", fight=session.fight, bar=bar, optional=True, minor=True)
