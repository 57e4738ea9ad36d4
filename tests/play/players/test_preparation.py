"""What the GM does to foes outside a fight is secret, and an old name does not linger."""

import random

import pytest
from hypothesis import given, note, settings
from hypothesis import strategies as st

from tests.play.players.shown import log, outputs
from tests.strategies import attempt, encounter_of, next_line, sessions
from tests.support import ROOT, session_from
from tracker.commands.sheet_commands import foes
from tracker.play.dispatch import play_line
from tracker.play.players.public import public
from tracker.play.sheet_sources import SheetSources

ENCOUNTER = """
[[combatant]]
name = "Aya"
pc = true
hp = 20
reaction = 12
[[combatant]]
name = "Voss"
hp = 30
reaction = 8
at = [1, 1]
"""
FOUGHT = "start\ndamage voss 22\nfinish\n"

# Each begins with a command that is never refused, so that `undo` and `reverse` meet only preparation.
PREPARATIONS = [
    "add Dragon{n} hp=50 at=9,9",
    "add Dragon{n} hp=50 hidden=yes\nset dragon{n} hidden=no",
    "add Dragon{n} hp=50 pc=yes\ndamage dragon{n} 3\nset dragon{n} pc=no side=foes",
    "set {foe} name=Mask{n} side=masks at=4,4 {order}=19",
    "set {foe} hidden=no",
    "set {foe} pc=yes\nset {foe} pc=no",
    "mark {foe} cursed{n}\ndamage {foe} 40",
    "mark {foe} cursed{n}\nheal {foe} 40\nreload {foe}",
    "mark {foe} cursed{n}\nreverse {next}",
    "mark {foe} cursed{n}\namend mark=blessed",
    "remove {foe}",
    "remove {foe}\nundo",
    "remove {foe}\nreverse {next}\nset {foe} name=Back{n}",
    "remove {foe}\nadd Twin{n} id={foe} hp=7",
    "renumber",
]
PARTYS_OWN = ["heal aya 2", "mark aya rested{n}", "reload aya", "add Friend{n} hp=9 side=party", "set aya name=Aya{n}"]


def play(session, script):
    note(script)
    for line in script.splitlines():
        attempt(session, line)


@pytest.mark.parametrize("ruleset", ["personal", "gurps"])
@settings(max_examples=20)
@given(seed=st.integers(0, 2**32))
def test_sessions_that_differ_only_in_preparation_look_the_same(ruleset, seed):
    chance = random.Random(seed)
    pair = plain, prepared = [session_from(encounter_of(ruleset, positions=True)) for _ in range(2)]
    for fight in range(3):
        for n in range(fight * 10, fight * 10 + 6):
            foe = chance.choice(foes(prepared.fight) or [None])
            blanks = {"n": n, "foe": foe, "next": len(prepared.history) + 1, "order": plain.rules.order_field}
            play(prepared, chance.choice(PREPARATIONS if foe else PREPARATIONS[:3]).format(**blanks))
            line = chance.choice(PARTYS_OWN).format(n=n)
            for session in pair:
                play(session, line)
            assert public(prepared) == public(plain)
        for session in pair:
            play(session, f"remove {','.join(foes(session.fight))}")
        play(plain, "add Ogre hp=30 at=2,2")
        play(prepared, "add Dragon id=ogre hp=30\ndamage ogre 1\nheal ogre 1\nset ogre name=Ogre at=2,2")
        play(plain, "note The dice go by the length of the history.\n" * (len(prepared.history) - len(plain.history)))
        for step in range(10):
            line = next_line(plain, chance, positions=True) if step else "start"
            if not line.startswith(("undo", "reverse", "amend", "finish", "remove")) and "hidden" not in line:
                for session in pair:
                    play(session, line)
        for session in pair:
            play(session, "finish")
    assert outputs(prepared) == outputs(plain)


def order(script):
    return [(seen.name, seen.hurt, *seen.conditions) for seen in public(session_from(ENCOUNTER, script)).order]


def told(script):
    return log(session_from(ENCOUNTER, script))


@pytest.mark.parametrize("undone", ["", "start\nend\nundo\nundo"])
def test_before_the_start_there_is_only_the_party(undone):
    script = f"add Dragon hp=50\nadd Guide hp=9 side=party\ndamage aya,voss 1\n{undone}"
    assert order(script) == [("Aya", True), ("Guide", False)]
    assert told(script) == ["Guide appears", "Damage → Aya: HP 20→19"]


def test_the_start_shows_who_is_there_and_not_who_they_were():
    script = 'add Dragon hp=50\nset dragon name="Old Man"\nremove voss\nstart'
    assert (order(script), told(script)) == ([("Aya", False), ("Old Man", False)], ["Start", "Round 1"])


@pytest.mark.parametrize("before", ["", FOUGHT])
def test_the_foes_of_another_file_wait_for_the_start(before):
    session = session_from(ENCOUNTER, before)
    session.library, shown = SheetSources(), outputs(session)
    play_line(session, f'add file="{(ROOT / "saves" / "rooftop.toml").as_posix()}" pc=no side=foes')
    assert outputs(session) == shown


def test_a_foe_who_joins_the_party_appears_then():
    assert told("damage voss 3\nset voss name=Kess pc=yes") == ["Kess appears"]


def test_taking_back_prepared_damage_tells_of_no_healing():
    assert told("damage voss 3\nstart\nreverse 1") == ["Start", "Round 1"]


def test_a_foe_who_was_fought_stays_as_the_fight_left_them_until_the_next():
    prepared = f"{FOUGHT}heal voss 30\nmark voss cursed\nset voss name=Ghost\n"
    assert order(prepared) == order(f"{FOUGHT}remove voss") == order(FOUGHT)
    assert order(FOUGHT)[1][:2] == ("Voss", True)
    assert order(f"{prepared}start")[1] == ("Ghost", False, "cursed")
    assert told(f"{prepared}start") == [*told(FOUGHT), "Start", "Round 1"]
    assert order(f"{FOUGHT}set voss hidden=yes") == [("Aya", False)]


@pytest.mark.parametrize("openly", ["aid voss by=aya check=18\nday\naid voss by=aya check=18 heal=1\nday", "reverse 2"])
def test_what_is_done_openly_to_a_fought_foe_shows_and_brings_no_preparation_with_it(openly):
    script = f"{FOUGHT}mark voss cursed\nset voss name=Ghost at=5,5\n{openly}"
    assert outputs(session_from(ENCOUNTER, script)) == outputs(session_from(ENCOUNTER, FOUGHT + openly))
    assert order(script)[1] == ("Voss", False)
    assert any("Voss" in line and "healed" in line for line in told(script))


@pytest.mark.parametrize("meanwhile", ["", "finish\nstart", "remove guard-c\nreverse 5"])
def test_a_renaming_in_mid_fight_leaves_no_old_name(meanwhile):
    script = f"start\nadd Guard hp=9 count=3\nset guard-b hidden=yes\ndamage guard-c 1\n{meanwhile}\n"
    session = session_from(ENCOUNTER, f"{script}set guard-c name=Sentry")
    assert "Damage → Sentry: 1 damage, light wound" in log(session)
    assert "Guard C" not in "".join(outputs(session))


def test_a_foe_who_was_a_player_character_by_mistake_leaves_no_hp():
    script = "start\nadd Ogre hp=77 pc=yes\ndamage ogre 3\nset ogre pc=no side=foes"
    assert told(script)[-1] == "Damage → Ogre: 3 damage"
    assert "77" not in "".join(outputs(session_from(ENCOUNTER, script))[:3])


@settings(max_examples=25)
@given(sessions(), st.integers(1, 12))
def test_the_end_of_the_log_is_the_same_however_much_is_asked_for(session, last):
    def lines(view):
        return [(entry.verb, entry.round, [*entry.cast.values()], len(entry.events)) for entry in view.log]

    assert lines(public(session, last)) == lines(public(session))[-last:]


@pytest.mark.parametrize("ending", ["", "finish\nremove voss"])
def test_the_end_of_the_log_needs_only_the_end_of_the_history(ending):
    session = session_from(ENCOUNTER, "start\n" + "damage aya,voss 1\n" * 10 + ending)
    view = public(session, 3)
    session.history[:8] = [None] * 8
    assert public(session, 3) == view
