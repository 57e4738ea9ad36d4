"""`amend`: play the last action again, with its answers and dice kept except those given."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from msgspec.structs import replace

from tracker.commands import grammar
from tracker.commands.driver import Asks, Driver, never, typed_roll_for
from tracker.commands.typed_rolls import TypedRoll, read_typed_roll
from tracker.engine import turns
from tracker.engine.actions import Command
from tracker.engine.dice import Stream
from tracker.engine.events import Entry, Event, Remark, Rolled, Throw, remark
from tracker.engine.message import Message, Refusal, because, say
from tracker.engine.questions import Choice, Option, Target, Text
from tracker.engine.ruleset import Counter
from tracker.engine.state import AnyCombatant, AnyFight
from tracker.engine.trials import Roll, plain_key, target_in, without_target
from tracker.engine.words import match, narrow
from tracker.history import changes
from tracker.history.recording import play_rule
from tracker.history.session import Reply, Session

AGAIN = "again"
_AGAIN = re.compile(rf"^({AGAIN}|振り直し|ふりなおし)", re.IGNORECASE)
_OF_A_TICK = ("ticked", "ticked-healing", "gained")
_SKIPPED_VERBS = ("end", "note", "say")
"""`amend` looks back past these verbs, since players often ask for a change just after the turn has ended."""


def last_action(session: Session, keys: Iterable[str] = ()) -> tuple[int, Entry]:
    """The number of the original entry to amend, and the latest version of that entry.

    The end of a turn counts only if it made one of the rolls that `keys` name.
    """
    named, earliest = list(map(narrow, keys)), len(session.history)
    for number in range(len(session.history), 0, -1):
        entry = session.history[number - 1]
        earliest = min(earliest, entry.amends or number)
        if entry.verb not in _SKIPPED_VERBS or any(_has_roll(session, entry, key) for key in named):
            if (entry.amends or number) > earliest:  # Playing it again from its old state would lose that amendment.
                raise Refusal("amend-passed", remedy="undo")
            action = session.rules.actions.get(entry.verb)
            if action is None or action.resolve is None:
                raise Refusal("cannot-amend", verb=say(f"verb.{entry.verb}"))
            return entry.amends or number, entry
    raise Refusal("nothing-to-amend")


def _has_roll(session: Session, entry: Entry, key: str) -> bool:
    """Whether the entry made the roll that a typed key names. `tick@3` matches only that combatant's."""
    throws = _throws(entry)
    if throws and (whose := target_in(key)):
        id = whose if whose in session.fight.combatants else session.fight.find(whose).id
        throws = [throw for throw in throws if (target_in(throw.key) or throw.who) == id]
    return bool(match(plain_key(key), [plain_key(throw.key) for throw in throws], session.rules.glossary))


def _throws(entry: Entry) -> list[Throw]:
    return [throw for event in entry.events if isinstance(event, Rolled) for throw in event.throws]


def _for_the_action(session: Session, answers: dict[str, str]) -> dict[str, str]:
    """The answers meant for the amended action, leaving out `amend`'s own: which roll, its new value, and who pays."""
    own = ("roll", "value", *session.rules.actions["amend"].options)
    return {key: text for key, text in answers.items() if key not in own}


def with_code_words(session: Session, answers: dict[str, str]) -> dict[str, str]:
    """The answers of an `amend`, with those for the amended action under that action's code words."""
    (number, last), given = last_action(session, answers), _for_the_action(session, answers)
    own = {key: text for key, text in answers.items() if key not in given}
    return own | grammar.with_code_words(session.rules, session.before(number), session.rules.actions[last.verb], given)


def amend(session: Session, command: Command, driver: Driver) -> Reply:
    (number, last), given = last_action(session, command.answers), _for_the_action(session, command.answers)
    counter = session.rules.amend_counter
    payer_named = counter is not None and counter.key in command.answers
    if "roll" in command.answers or not (given or payer_named):
        key = driver.ask(_which_roll(last))
        given = {key: driver.ask(_new_value(last, key))} | given
        _replay(session, number, last, given, never)  # A bad value is refused before the next question.
    asks_payer = counter and (payer_named or ("roll" in command.answers and _anyone_has(session, counter)))
    payer = driver.ask(_payer(session, counter)) if counter and asks_payer else None

    entry, after = _replay(session, number, last, given, driver.asks)
    charged = (*last.charged, *([payer.id] if payer else []))
    events = list(entry.events)
    for id in charged:
        paid = _charged(session, after, id)
        events += changes.as_remarks(session.rules, after, paid)
        after = paid
    passed = _with_turns_passed(session, after, number, events)
    if passed is not after and passed.active not in (None, session.fight.active):
        events.append(Remark("turn", passed.active))
    return session.commit(replace(entry, events=tuple(events), amends=number, charged=charged), passed)


def _charged(session: Session, fight: AnyFight, id: str) -> AnyFight:
    rules, counter = session.rules, session.rules.amend_counter
    if counter is None or counter.spend_verb is None:
        raise Refusal("history-unfit")
    target = fight.combatants[id].handle if id in fight.combatants else id
    command = Command(counter.spend_verb, {"target": target, "amount": "1"})
    return Driver(rules.glossary, session.stream, command.answers).run(turns.resolve(rules, fight, command))


def _with_turns_passed(session: Session, fight: AnyFight, number: int, events: list[Event]) -> AnyFight:
    """Play each later `end` again with its own dice, and add to `events` what the log does not have yet.

    An `end` is left out if it would now end someone else's turn, so that the new outcome costs nobody a turn.
    """
    rules = session.rules
    since = {entry.amends or n: entry for n, entry in enumerate(session.history[number:], number + 1)}
    for n, entry in since.items():
        if n > number and entry.verb == "end" and entry.actor == fight.active:
            choices = {key: text for key, text in entry.answers.items() if not rules.actions["end"].is_roll(key)}
            driver = Driver(rules.glossary, Stream(session.seed, n - 1), choices, kept=entry.answers)
            with suppress(Refusal):  # Refused if the new outcome forces a roll before the turn can end.
                before, fight = fight, driver.run(turns.resolve(rules, fight, Command("end", forced=entry.forced)))
                events += _news(entry, [*driver.events, *changes.as_remarks(rules, before, fight)], fight)
    return fight


def _news(old: Entry, events: list[Event], after: AnyFight) -> Iterator[Event]:
    """How an `end` that is played again differs from its entry: in its rolls, and in what effects do to anyone's HP."""
    lost, lost_before = _hp_lost(events), _hp_lost(old.events)
    differing = [id for id in after.combatants if lost.get(id, 0) != lost_before.get(id, 0)]
    for event in events:
        matters = isinstance(event, Rolled) or (event.who in differing and event.kind in _OF_A_TICK)
        if matters and event not in old.events:
            yield event
    for id in differing:
        now = after.combatants[id].hp_now
        yield remark("hp", id, before=now + lost.get(id, 0) - lost_before.get(id, 0), after=now)


def _hp_lost(events: Iterable[Event]) -> dict[str | None, int]:
    lost: dict[str | None, int] = {}
    for event in events:
        if isinstance(event, Remark) and event.kind == "hp":
            lost[event.who] = lost.get(event.who, 0) + changes.hp_lost(event)
    return lost


def _replay(session: Session, number: int, last: Entry, given: dict[str, str], asks: Asks) -> tuple[Entry, AnyFight]:
    """Play an entry again from the state before it. `last` is its latest version, and `given` has the new answers."""
    rules, action, before = session.rules, session.rules.actions[last.verb], session.before(number)
    given = grammar.with_code_words(rules, before, action, given)
    kept = {key: text for key, text in last.answers.items() if action.is_roll(key)}
    # If the amendment adds targets, the dice already rolled stay with the original one.
    lone = [throw.key for throw in _throws(last) if "@" not in throw.key] if len(last.targets) == 1 else []
    as_theirs = {f"{key}@{last.targets[0]}": key for key in lone if key in kept}
    kept |= {own: kept[key] for own, key in as_theirs.items()}
    again = {}
    for key, text in given.items():
        if action.is_roll(key) and _AGAIN.match(narrow(text)):
            given[key] = _AGAIN.sub("", narrow(text))
            for each in {key, as_theirs.get(key, key), *(other for other in kept if without_target(other) == key)}:
                again[each] = len(session.history)
                kept[each] = str(TypedRoll(modifier=typed_roll_for(kept, each).modifier))
    # A roll that the action does not make this time is still stored, in case a later amendment needs it.
    rolls = filter(action.is_roll, given)
    stored = {key: str(read_typed_roll(given[key]).over(typed_roll_for(kept, key))) for key in rolls}
    answers = {key: text for key, text in last.answers.items() if key not in kept} | given
    dice_only: Asks = (
        never if asks is never else lambda asked: bool(isinstance(asked, Roll) or asked.who) and asks(asked)
    )
    driver = Driver(rules.glossary, Stream(session.seed, number - 1, again), answers, dice_only, kept, lone)
    entry, after = play_rule(rules, before, Command(last.verb, answers, last.forced), driver)
    now_per_target = {without_target(key) for key in driver.rolled if "@" in key}
    kept = {
        key: text for key, text in kept.items() if key not in as_theirs and not (key in lone and key in now_per_target)
    }
    return replace(entry, answers=kept | answers | stored | driver.rolled), after


def _rolls(last: Entry) -> list[Option]:
    return [
        Option(
            throw.key,
            say(f"key.{plain_key(throw.key)}"),
            say(
                "amend.roll",
                name=last.cast[throw.who].name if throw.who in last.cast else say("log.gm"),
                dice=throw.dice,
                shown=throw.shown,
            ),
        )
        for throw in _throws(last)
    ]


def _which_roll(last: Entry) -> Choice:
    if not (rolls := _rolls(last)):
        raise Refusal("no-rolls", verb=say(f"verb.{last.verb}"))
    return Choice(key="roll", options=rolls, what="key")


def _new_value(last: Entry, key: str) -> Text:
    about = next(option.detail for option in _rolls(last) if option.value == key)
    return Text(key="value", default=AGAIN, about=about)


def _anyone_has(session: Session, counter: Counter) -> bool:
    return any(session.rules.counters_of(combatant)[counter.key] for combatant in session.fight.combatants.values())


def _payer(session: Session, counter: Counter) -> Target:
    def bar(combatant: AnyCombatant) -> Message | None:
        if session.rules.counters_of(combatant)[counter.key] > 0:
            return None
        return because("too-few-points", name=combatant.name, counter=say(f"counter.{counter.key}"), has=0, n=1)

    return Target(key=counter.key, fight=session.fight, bar=bar, optional=True, minor=True)
