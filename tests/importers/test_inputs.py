"""Small files, each of a kind that is easily misread."""

from pathlib import Path

import pytest

from tests.importers.reading import reread, scores
from tracker.importers.any_file import open_file
from tracker.play.dispatch import play_line

INPUTS = Path(__file__).parent / "inputs"


def session_of(name):
    found = open_file(INPUTS / name)
    assert reread(found).newcomers == found.newcomers
    return found.session(1)


def everyone(name):
    return list(session_of(name).fight.combatants.values())


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("skill-dash.csv", {"skills": {"Broadsword": 13, "shield": 12}}),
        ("basic-speed.csv", {"speed": 6.25, "move": 4}),
        ("current-hp.csv", {"hp_now": 12, "hp": 20}),
        ("headings.csv", {"pc": True, "hp_now": 12, "hp": 20, "reaction": 14}),
        ("players-health.csv", {"name": "Ash", "hp": 44}),
        ("macroman.csv", {"name": "René"}),
        ("decimal-initiative.json", {"reaction": 7}),
        ("book-cells.csv", {"dr": "4/2*"}),
        ("stat-block.txt", {"name": "Harbour Guard", "dr": 2, "holding": "Shortsword"}),
    ],
)
def test_the_first_sheet(name, fields):
    assert {key: getattr(everyone(name)[0], key) for key in fields} == fields


def test_the_assassin_is_hidden():
    assert [c.hidden for c in everyone("headings.csv")] == [False, True]


def test_three_guards_act_after_the_thief():
    session = session_of("initiative.csv")
    play_line(session, "start")
    assert list(session.fight.order) == ["thief", "guard-a", "guard-b", "guard-c"]


@pytest.mark.parametrize(
    ("name", "dodge", "parry"),
    [("parry-score.csv", 8, 9), ("enhanced-parry.gcs", 8, 11), ("least-dodge.gcs", 1, 8), ("stat-block.txt", 8, 9)],
)
def test_defences_in_play(name, dodge, parry):
    assert scores(everyone(name)[0]) == (dodge, parry, None)


@pytest.mark.parametrize("name", ["split-dr.gcs", "book-cells.csv"])
@pytest.mark.parametrize(("type", "injury"), [("cr", 3), ("burn", 1)])
def test_a_split_dr_in_play(name, type, injury):
    session = session_of(name)
    play_line(session, f"damage guard 5 type={type}")
    (guard,) = session.fight.combatants.values()
    assert guard.hp - guard.hp_now == injury
