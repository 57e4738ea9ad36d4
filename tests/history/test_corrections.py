"""What a case cannot show: the dice behind an amendment, and other files."""

import pytest

from tests.rules.wording import worded
from tests.strategies import encounter_of
from tests.support import session_from
from tracker.engine.actions import Command
from tracker.engine.events import Rolled
from tracker.engine.message import Refusal
from tracker.history.session import DiceMode
from tracker.play.dialogue import Dialogue
from tracker.play.dispatch import play_line
from tracker.play.sheet_sources import SheetSources


def faces_after(session, line):
    play_line(session, line)
    rolled = [event for event in session.history[-1].events if isinstance(event, Rolled)]
    return {throw.key: throw.faces for event in rolled for throw in event.throws}


def test_again_rolls_one_roll_afresh_each_time_and_keeps_its_modifier():
    session = session_from(encounter_of("personal", False), "start")
    first = faces_after(session, "!attack aya hit=+30")
    later = [faces_after(session, "amend hit=again") for _ in range(4)]
    assert len({faces["hit"] for faces in [first, *later]}) == 5
    assert all(faces | {"hit": ()} == first | {"hit": ()} for faces in later)
    assert session.history[-1].answers["hit"].endswith("+30")
    assert faces_after(session, "amend evade=+1")["hit"] == later[-1]["hit"]


def test_again_rolls_afresh_for_each_of_several_targets():
    session = session_from(encounter_of("gurps", False))
    first = faces_after(session, "damage thug-a,thug-b 6")
    second = faces_after(session, "amend knockdown=again")
    assert first.keys() == second.keys() == {"knockdown@thug-a", "knockdown@thug-b"}
    assert all(first[key] != second[key] for key in first)


def test_at_the_table_an_amendment_asks_only_for_the_dice_that_are_new():
    session = session_from(encounter_of("personal", False, size=2), "start\nattack thug-a hit=4 evade=10\nend")
    session.dice = DiceMode.TABLE
    dialogue = Dialogue(session)
    dialogue.begin(Command("amend"))
    for key, text in {"roll": "hit", "value": "+1", "sp": "aya", "guard": "12", "damage": "3"}.items():
        assert dialogue.open.asked.key == key
        dialogue.answer(text)
    fight = session.fight
    assert (fight.combatants["thug-a"].hp_now, fight.combatants["aya"].sp, fight.active) == (6, 3, "thug-a")


def test_undo_and_a_refusal_leave_the_dice_to_come_as_they_were():
    session = session_from(encounter_of("personal", False))
    first = faces_after(session, "roll 20d6")
    assert faces_after(session, "roll 20d6") != first
    play_line(session, "undo")
    play_line(session, "undo")
    with pytest.raises(Refusal):
        play_line(session, "roll 20d6 dice=3")
    assert faces_after(session, "roll 20d6") == first
    with pytest.raises(Refusal, match="nothing-to-redo"):
        play_line(session, "redo")


def test_a_file_brings_in_everyone_but_the_player_characters_already_here(tmp_path):
    encounter = encounter_of("personal", False, size=2)
    (tmp_path / "next fight.toml").write_text(encounter_of("personal", False, size=3), encoding="utf-8")
    (tmp_path / "gurps.toml").write_text(encounter_of("gurps", False), encoding="utf-8")
    session = session_from(encounter, "damage aya 3\nstart")
    session.library = SheetSources(near=tmp_path)
    play_line(session, 'add file="next fight.toml" hidden=yes')
    assert session.fight.order == ("aya", "goro", "thug-a", "thug-b", "thug-c", "thug-d")
    assert [c.id for c in session.fight.combatants.values() if c.hidden] == ["thug-c", "thug-d", "goro"]
    assert session.fight.combatants["aya"].hp_now == 17
    for file in ("gurps.toml", "missing.toml"):
        with pytest.raises(Refusal):
            play_line(session, f"add file={file}")


def test_the_log_does_not_say_that_a_fall_has_ended_when_it_got_graver():
    session = session_from(encounter_of("personal", False), "damage aya 25")
    assert worded(session.rules, play_line(session, "abandon aya")) == "#2 Leave untreated → Aya: near death"
