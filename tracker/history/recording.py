"""Making the entry that records a command."""

from collections.abc import Sequence

from msgspec.structs import replace

from tracker.commands.driver import Driver
from tracker.engine import turns
from tracker.engine.actions import Command
from tracker.engine.events import Entry, Event
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.state import AnyFight, Phase
from tracker.history import changes


def new_entry(
    rules: AnyRuleset,
    before: AnyFight,
    command: Command,
    after: AnyFight,
    events: Sequence[Event],
    targets: Sequence[str] = (),
) -> Entry:
    """The entry for a command that leads from one state to another."""
    return Entry(
        verb=command.verb,
        round=before.round if before.phase is Phase.FIGHT else 0,
        targets=tuple(dict.fromkeys(targets)),
        forced=command.forced,
        answers=command.answers,
        events=(*events, *changes.as_remarks(rules, before, after)),
    )


def play_rule(rules: AnyRuleset, fight: AnyFight, command: Command, driver: Driver) -> tuple[Entry, AnyFight]:
    """Play a command that a rule resolves. Returns its entry, with every roll among the answers, and the new state."""
    after = driver.run(turns.resolve(rules, fight, command))
    whole = replace(command, answers=command.answers | driver.rolled)
    entry = new_entry(rules, fight, whole, after, driver.events, driver.targets)
    return replace(entry, actor=turns.actor_of(fight, rules.actions[command.verb], command)), after
