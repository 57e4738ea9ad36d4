"""A session that is saved as an encounter, imported or added from keeps everyone's name, id and place."""

import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.support import session_from
from tracker.engine.actions import Command
from tracker.engine.message import Refusal
from tracker.importers.merging import merge_files
from tracker.play.dispatch import play
from tracker.play.sheet_sources import SheetSources
from tracker.storage.encounter_text import encounter_text, sheets_of
from tracker.storage.sessions.store import Store

BASES = st.sampled_from(["Thug", "thug", "Ｔｈｕｇ", "Thug A", "Thug-A", "7", "x" * 78])
NAMES = st.tuples(BASES, st.sampled_from(["", "", " A", " B", " C", " b", " AA"])).map("".join) | st.text(max_size=4)
IDS = st.sampled_from(["", "", "", "thug", "thug-a", "thug-b", "7"])
ARRIVALS = st.lists(st.tuples(NAMES, IDS, st.integers(1, 3), st.sampled_from([9, 9, 5])), min_size=1, max_size=5)


def empty_session():
    session = session_from('combatant = [{ name = "First", hp = 1 }]', "remove 1")
    session.library = SheetSources()
    return session


def roll_call(fight):
    return [(c.name, c.id, c.hp) for c in fight.combatants.values()]


@settings(max_examples=150)
@given(ARRIVALS, st.lists(st.tuples(st.integers(2, 6), NAMES), max_size=2))
@example([("Thug", "", 1, 9), ("Thug A", "", 1, 9), ("Thug B", "", 1, 9)], [])
@example([("Thug", "", 2, 9), ("Thug", "", 1, 5)], [])
def test_names_ids_and_order_are_kept(arrivals, renamings):
    session = empty_session()
    commands = [Command("add", {"name": n, "id": id, "count": str(c), "hp": str(hp)}) for n, id, c, hp in arrivals]
    commands += [Command("set", {"target": str(number), "name": name}) for number, name in renamings]
    for command in commands:
        with suppress(Refusal):
            play(session, command)
    if not (everyone := roll_call(session.fight)):
        return
    text = encounter_text(session.rules, "", sheets_of(session.rules, session.fight))
    assert roll_call(session_from(text).fight) == everyone
    with tempfile.TemporaryDirectory() as folder:
        store = Store(Path(folder, "session.toml"))
        store.save(session)
        store.close()
        assert roll_call(merge_files([store.path]).fight()) == everyone
        play(other := empty_session(), Command("add", {"file": str(store.path)}))
        assert roll_call(other.fight) == everyone


def test_copies_that_are_alike_are_still_one_sheet():
    session = session_from('combatant = [{ name = "Thug", hp = 9, count = 3 }, { name = "Boss", hp = 9 }]')
    assert sheets_of(session.rules, session.fight) == [{"name": "Thug", "count": 3, "hp": 9}, {"name": "Boss", "hp": 9}]
