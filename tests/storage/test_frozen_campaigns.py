"""A campaign's folder is a kept layout. These were written when it was new, and are never remade."""

import shutil
from pathlib import Path

import pytest

from tracker.play.campaigns.evenings import load_evening, open_evening
from tracker.play.campaigns.overview import past_evenings, prepared_fights

FROZEN = Path(__file__).with_name("frozen") / "campaigns-1"
EXPECTED = {
    "personal": (
        "The Salt Road",
        ["Wolves at the Pass", "The Toll Bridge"],
        {"ines": 20, "bram": 24, "suzu": 18, "kestrel": 16},
    ),
    "gurps": ("峠の夜", ["山賊", "山賊"], {"千早": 11}),
}


@pytest.mark.parametrize("name", EXPECTED)
def test_it_opens_whole_undoes_to_each_start_and_goes_on(name, tmp_path):
    folder = shutil.copytree(FROZEN / name, tmp_path / name, copy_function=shutil.copy)
    title, fights, hp = EXPECTED[name]
    assert [(each.fights, each.problems) for each in past_evenings(folder)] == [([fight], []) for fight in fights]
    assert (prepared := prepared_fights(folder)) and not any(each.problems for each in prepared)
    for number in (1, 2):
        session = load_evening(folder, number)
        while session.history:
            session.undo()
        assert (session.title, session.fight.phase) == (title, "setup")
    evening, store = open_evening(folder)
    store.close()
    assert (evening.number, evening.notes) == (3, [])
    assert {id: c.hp_now for id, c in evening.session.fight.combatants.items()} == hp
