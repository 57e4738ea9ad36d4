"""What holds after any sequence of commands."""

from pathlib import Path

import pytest
from hypothesis import given, settings

from tests.rules.wording import worded
from tests.strategies import attempt, games
from tracker.commands import grammar
from tracker.commands.typed_rolls import read_typed_roll
from tracker.engine import effects, turns
from tracker.engine.actions import Command
from tracker.engine.events import Remark
from tracker.engine.message import Refusal
from tracker.engine.state import Phase
from tracker.engine.trials import Roll
from tracker.forecast.policy import next_command
from tracker.history import validity
from tracker.history.session import DiceMode
from tracker.play.dialogue import Dialogue
from tracker.play.dispatch import play, play_line
from tracker.storage.sessions.session_file import Encoder, read_session
from tracker.storage.toml.documents import parse_document

pytestmark = pytest.mark.parametrize("ruleset", ["personal", "gurps"])
anywhere = pytest.mark.parametrize(
    ("positions", "house"), [(False, False), (True, False), (None, True)], ids=["no map", "map", "house rules"]
)


def over_games(examples):
    """Run a test that takes a game, in each ruleset, with and without a map, and with house rules."""

    def decorate(check):
        @anywhere
        def test(ruleset, positions, house):
            settings(max_examples=examples)(given(games(ruleset, positions, house=house))(check))()

        return test

    return decorate


def reloaded(session, encoder=None):
    return read_session(parse_document(Path("session.toml"), (encoder or Encoder()).encode(session).decode()))


@over_games(20)
def test_a_command_is_worded_and_leaves_a_sound_state_or_is_refused_and_changes_nothing(game):
    session = game.begin()
    for line in game.lines(session):
        before = session.copy()
        try:
            worded(session.rules, play_line(session, line))
        except Refusal as refusal:
            worded(session.rules, refusal.message)
            assert session == before
            assert "unfit" not in refusal.message.key
        changed = [id for id, c in session.fight.combatants.items() if c is not before.fight.combatants.get(id)]
        assert not validity.problems(session.rules, session.fight, changed)
        assert all(c.hp_now <= c.hp for c in session.fight.combatants.values())


@over_games(12)
def test_undo_goes_back_through_every_state_and_redo_forward_again(game):
    session = game.begin()
    states = [session.fight]
    for line in game.lines(session):
        attempt(session, line)
        states[len(session.history) :] = [session.fight]
    last = session.copy()
    for state in reversed(states[:-1]):
        session.undo()
        assert session.fight == state
    assert session.fight == game.begin().fight
    for state in states[1:]:
        session.redo()
        assert session.fight == state
    assert session == last


@over_games(6)
def test_a_session_that_is_saved_and_loaded_is_the_same_and_goes_on_the_same(game):
    session, resumed, encoder = game.begin(), game.begin(), Encoder()
    for number, line in enumerate(game.lines(session)):
        assert attempt(resumed, line) == attempt(session, line)
        if number % 4 == 0:
            resumed = reloaded(resumed, encoder)
        assert resumed == session
        assert list(resumed.fight.combatants) == list(session.fight.combatants)


@over_games(30)
def test_however_the_roster_changes_nobody_gets_two_turns_and_nobody_able_loses_one(game):
    session = game.begin()
    had, owed = set(), set()  # By number, since an id can be given again.

    def able(fight, ids):
        return {c.number for c in map(fight.combatants.get, ids) if not turns.misses_turn(session.rules, fight, c)}

    for line in game.lines(session):
        verb, before = line.split()[0].lstrip("!"), session.fight
        if verb in ("undo", "redo", "amend") or not attempt(session, line):
            continue
        after = session.fight
        owner, events = before.turn_owner, session.history[-1].events
        removed = owner not in after.combatants
        passed = (verb == "end" and after.turn_owner != owner) or (verb == "end" and before.round != after.round)
        if owner and (passed or (owner not in after.order and not (removed and before.main and before.sub))):
            had.add(before.combatants[owner].number)
        attackers = [e.who for e in events if isinstance(e, Remark) and e.kind == "member"]
        assert len(set(attackers)) == len(attackers) and had.isdisjoint(
            before.combatants[id].number for id in attackers
        )
        had |= {before.combatants[id].number for id in attackers}
        skipped = [e.who for e in events if isinstance(e, Remark) and e.kind == "skipped"]
        # A tick or a volley can fell someone in the very command that skips them.
        felled = (id for id in skipped if attackers or effects.borne(before, before.combatants[id]))
        owed -= {after.combatants[id].number for id in felled}
        owed &= {c.number for c in after.combatants.values() if not c.offstage}
        if after.phase is not Phase.FIGHT:
            owed = set()
        elif (before.phase, before.round) != (after.phase, after.round):
            assert owed <= had
            had, owed = set(), able(after, after.order) & able(before, before.combatants)
        else:
            owed = (owed & able(after, after.order)) | able(after, after.waiting) - had
        assert after.turn_owner is None or after.combatants[after.turn_owner].number not in had


@over_games(15)
def test_from_any_state_the_policy_is_accepted_and_ends_the_turn(game):
    session = game.begin()
    for line in game.lines(session):
        if attempt(session, line) and session.fight.active:
            trial = session.copy()
            for _ in range(turns.most_commands(session.rules)):
                play(trial, command := next_command(trial.rules, trial.fight))
                if command.verb == "end":
                    break
            assert command == Command("end")
            assert turns.can_act(session.rules, session.fight) or not session.rules.suggested(session.fight)


def step_by_step(session, command, made):
    """Give a command through a dialogue, with the dice that its entry `made` shows. Returns the session."""
    action = session.rules.actions[command.verb]
    up_front = {key: text for key, text in command.answers.items() if key not in action.args}
    dialogue = Dialogue(session)
    dialogue.begin(Command(command.verb, up_front, command.forced))
    questions = 0
    while dialogue.open:
        questions += 1
        asked = dialogue.open.asked
        if isinstance(asked, Roll):
            typed = (len(session.history) + questions) % 2
            text = ",".join(map(str, read_typed_roll(made.answers[asked.key]).numbers)) if typed else ""
        else:
            text = command.answers.get(asked.key, "")
        if dialogue.answer(text) is None and questions % 2:
            dialogue.back()
            assert dialogue.open.asked.key == asked.key
            dialogue.answer(text)
        if dialogue.open and len(session.history) % 3 == 0:
            key, dialogue = dialogue.open.asked.key, Dialogue(session := reloaded(session))
            dialogue.resume()
            assert dialogue.open.asked.key == key
    return session


@over_games(9)
def test_one_question_at_a_time_comes_to_the_same_as_one_line(game):
    session, stepped = game.begin(), game.begin()
    stepped.dice = list(DiceMode)[game.seed % 3]
    for line in game.lines(session):
        if not attempt(session, line):
            continue
        command = grammar.parse(session.rules, line, stepped.fight)
        if session.rules.actions[command.verb].resolve is None:
            play(stepped, command)
        else:
            stepped = step_by_step(stepped, command, session.history[-1])
        assert stepped.fight == session.fight
        assert [entry.events for entry in stepped.history[-1:]] == [entry.events for entry in session.history[-1:]]
