import re

import pytest

from tests.support import session_from, tracker
from tracker.export.replay import replay_text
from tracker.text.wording import Words

TWO_FIGHTS = """next docks
say Fog.
start
damage aya 3
finish
next bridge
say Rain.
start
finish
remove goro
next secret
adjourn"""


@pytest.fixture
def played(harbour, play):
    for name, title in (("bridge", "The Bridge"), ("secret", "The Traitor")):
        (harbour / f"{name}.toml").write_text(f'title = "{title}"\n[[combatant]]\nname = "Thug"\ncount = 2\nhp = 5\n')
    play(TWO_FIGHTS)
    play("adjourn")
    return harbour


def test_the_default_is_the_latest_evening_in_which_anything_was_played(played):
    text = tracker("export", played, "--players").stdout
    headings = ["# Harbour · Evening 1", "## Fight 1: The Docks", "## Fight 2: The Bridge"]
    assert re.findall(r"^##? .*", text, re.MULTILINE) == headings
    assert "Traitor" not in text and text.count("| Goro | party | 0 | 0 | 24 → 24 |") == 2
    assert "Evening 2" in tracker("export", played, "--evening", 2).stdout


@pytest.mark.parametrize("who", [[], ["--players"]])
def test_with_no_file_it_is_the_campaign_last_played(played, who):
    tracker("run", played, "--save", played)
    assert tracker("export", *who).stdout.startswith("# Harbour · Evening 1")


@pytest.mark.parametrize("who", [[], ["--players"]])
def test_one_fight_has_its_own_narration(played, who):
    text = tracker("export", played, "--fight", 2, *who).stdout
    assert ("Rain." in text, "Fog." in text, "Docks" in text) == (True, False, False)


def test_what_is_not_there_is_refused(played):
    first = played / "evenings" / "01.toml"
    for call in ([played, "--evening", 3], [played, "--fight", 3], [first, "--evening", 1]):
        assert (done := tracker("export", *call)).returncode == 1 and "harbour" in done.stderr
    assert tracker("export", played, "--evening", 2, "-o", first, "--force").returncode == 1


DUEL = """
effect = [{ name = "hexed", secret = true, rolls = { all = -2 } }]
[[combatant]]
name = "Aya"
pc = true
hp = 900
hit = 3
reaction = 9
[[combatant]]
name = "Orc"
hp = 900
"""


def players(session, format="txt"):
    return replay_text(session, Words(), format, players=True)


def test_the_players_get_their_own_dice_and_never_a_foes():
    script = "start\nattack orc hit=4,5,6 evade=1,2,3 guard=6,6,5 damage=3\nend\nattack aya hit=1,1,2 evade=2,3,4"
    text = players(session_from(DUEL, script))
    assert re.findall(r"\[.*?\]", text) == ["[4 5 6]", "[2 3 4]"] and "+3 hit = 18" in text


def test_their_totals_give_no_secret_effect_away():
    attack = "start\nattack orc hit=1,1,1 evade=6,6,6"
    assert players(session_from(DUEL, f"mark aya hexed\n{attack}")) == players(session_from(DUEL, attack))


def test_their_level_gives_neither_a_foes_size_nor_a_secret_change_of_their_own_away():
    def text(sm, mark):
        sheets = f'combatant = [{{ name = "Ann", pc = true, dx = 14 }}, {{ name = "Orc", sm = {sm} }}]'
        effect = 'effect = [{ name = "hexed", secret = true, stats = { dx = -1 } }]' if mark is not None else ""
        return players(
            session_from(f'ruleset = "gurps"\n{effect}\n{sheets}', f"{mark or ''}\nstart\nattack orc hit=6,6,5")
        )

    assert text(0, None) == text(1, None) and "[6 6 5] vs 14" in text(1, None)
    assert text(0, "") == text(0, "mark ann hexed") and "[6 6 5]" in text(0, "")


@pytest.mark.parametrize("said", ["", "say " + "語😀" * 2500], ids=["rounds", "a long line"])
def test_chat_parts_fit_and_lose_nothing(said):
    session = session_from(DUEL, f"start\n{said}\n" + "attack orc\nend\nattack aya\nend\n" * 30)
    parts = re.split(r"\n(?=--- \d+/\d+ ---\n)", text := players(session, "chat"))
    assert len(parts) > 2 and all(len(part.encode("utf-16-le")) <= 4000 for part in parts)
    assert (text.count("Aya → Orc"), text.count("😀")) == (30, said.count("😀"))
    assert said or all(part.splitlines()[1].startswith("■ ") for part in parts[1:])
