"""An evening as a newcomer meets it at 80x24: the screen says what a step will do, before it is too late."""

import os
import time
from pathlib import Path

import pytest

from tests.ui.gm import EXAMPLES
from tracker.text.state import moment

both_languages = pytest.mark.parametrize("language", ["en", "ja"])
STORY = ["The Toll Bridge", "Wolves at the Pass", "The Salt Works"]
pytestmark = pytest.mark.usefixtures("few_fights")


def titles(user):
    return [fight.title for fight in user.top.survey.fights]


class TestEnding:
    @both_languages
    def test_in_mid_fight_it_says_what_is_lost_and_how_to_keep_it(self, gm, folder, language):
        user = gm(folder, language=language).press("<enter>1<enter>J")
        words = user.game.words
        assert user.sees(words("bar.adjourned-in-fight")) and user.sees(words("bar.keep-fight", undo="u", quit="q"))
        assert not user.sees(words("bar.adjourned")) and words("header.adjourned") in user.lines()[0]
        user.press("u").close()
        assert gm(folder).state["phase"] == "fight"

    def test_foes_who_were_never_fought_are_said_to_stay_behind(self, gm, folder):
        user = gm(folder).press("<enter>1J")
        assert user.sees("but not these foes")
        assert user.press("u<enter>FJ").sees("The next one starts from here")


class TestNextFight:
    def test_a_new_one_is_typed_in_and_played(self, gm, folder):
        user = gm(folder).press("<enter>1<enter>F]").click("Type in a new fight")
        user.press("Rats<enter>Rat<tab>2<tab><tab>5<enter><enter><enter>")
        assert (user.session.title, user.state["phase"], user["rat-b"].number) == ("Rats", "fight", 5)
        assert titles(user.press("<ctrl+b>")) == [*STORY, "Rats"]

    def test_with_nothing_prepared_enter_leads_to_typing_one(self, gm):
        user = gm().press("N1Harbour<enter>Aya<tab><tab><tab>20<enter><enter><enter><enter><enter>")
        assert user.press("Rats<enter>Rat<tab><tab><tab>5<enter><enter>")["rat"].hp == 5

    def test_until_it_starts_it_is_headed_setup(self, gm, folder):
        user = gm(folder).press("<enter>1<enter>F")
        assert "Aftermath" in user.lines()[0] and user.sees("Fight them again")
        assert "Setup" in user.press("]2").lines()[0]
        assert "Setup" in user.command("damage ines 1").lines()[0] and user.sees("Start the fight")
        assert "Aftermath" in user.press("uu").lines()[0]

    def test_so_is_one_whose_foes_were_added_by_hand(self, gm):
        user = gm("warehouse").press("<enter>F").click("Remove the foes")
        assert "Aftermath" in user.lines()[0]
        assert "Setup" in user.command("add Rat hp=5").lines()[0]


class TestOrderOfFights:
    def test_new_ones_go_last_whatever_they_are_called(self, gm, folder):
        (folder / ".order.toml").unlink()
        user = gm().press("<enter>")
        before = titles(user)
        for title in ("Back Alley", "Attic"):
            user.press(f"n{title}<enter>Rat<tab><tab><tab>5<enter><enter>")
        assert titles(user) == [*before, "Back Alley", "Attic"]

    @pytest.mark.parametrize("content", ["fights = 3", "[[["])
    def test_a_bad_order_is_named_and_left_alone(self, gm, folder, content):
        (folder / ".order.toml").write_text(content)
        user = gm().press("<enter>nRats<enter>Rat<tab><tab><tab>5<enter><enter>")
        assert user.sees("! .order.toml") and len(titles(user)) == 4
        assert (folder / ".order.toml").read_text() == content


@pytest.mark.parametrize(
    ("language", "keys", "fights"),
    [("en", "<down>" * 9, STORY), ("ja", "<down>" * 2, ["船着き場", "葦の原の河童", "夜明けの水門"])],
)
def test_the_first_example_campaign_is_in_the_readers_language_and_its_storys_order(gm, language, keys, fights):
    user = gm(language=language).press(f"{keys}<enter>")
    assert titles(user) == fights and not user.top.survey.problems
    assert not user.top.survey.fights[0].problems and user.press("1<enter>a<enter>").verbs[-1] == "attack"


@pytest.mark.parametrize(("language", "win", "party"), [("en", "win ", "of the party"), ("ja", "勝率", "味方が")])
def test_each_figure_of_a_forecast_says_what_it_is(gm, folder, language, win, party):
    user = gm(language=language).press("<enter><down>")
    user.top.background.finish()
    rows = [line.partition("││")[0] for line in user.lines()]
    assert [row.count("%") == row.count(win) for row in rows if "%" in row] == [True] * 3
    assert user.sees(user.top.words("difficulty.falls", name="Ines"))
    user.press("h").top.background.finish()
    assert all(win in line and party in line for line in user.lines() if "%" in line)


class TestFirstAid:
    @pytest.fixture
    def user(self, gm, folder):
        return gm(folder).press("<enter>1<enter>").command("damage ines 22").command("damage bram 21").press("F")

    def test_the_helper_is_named_and_so_is_a_step_with_no_roll(self, user):
        assert user.sees("Aid by Suzu 50%") and user.sees("Treat for an hour (no roll)")
        assert user.sees("Treat for an hour by Suzu 91%")

    def test_the_selected_step_shows_why_its_odds_have_dropped(self, user):
        assert user.sees("Suzu rolls 3d6 +4 medicine, needs 15")
        assert user.command("damage suzu 10").sees("Suzu rolls 3d6 +4 medicine -1 light wound, needs 15")

    def test_those_who_do_not_fit_are_counted(self, user):
        assert not user.sees("↑↓ 1 more")
        assert user.command("damage 4,5,6,7 14").sees("↑↓ 1 more")

    def test_a_day_and_a_rest_are_told_apart(self, user):
        assert user.press("<up><up>").sees("Let one day pass") and user.sees("Nobody gets first aid")
        assert user.press("<down><left><left>").sees("Rest several days") and user.sees("with first aid for the party")

    def test_in_gurps(self, gm):
        user = gm("ambush").press("<enter>").command("damage 1 4").press("F")
        assert user.sees("First aid by Brother Huw 26%") and user.sees("against level 8")


@both_languages
def test_resuming_leaves_the_hints_and_after_days_tells_the_last_turns_whole(gm, folder, language):
    path = gm(folder).press("<enter>1<enter>F]2<enter>").close()
    user = gm(path, language=language)
    words = user.game.words
    assert words("command.help") in user.lines()[-1] and user.sees(words("event.next-fight", title="Wolves")[:-1])
    user.close()
    os.utime(path, (time.time() - 14 * 86400,) * 2)
    user = gm(path, language=language)
    assert user.sees(words("situation.last-turns")) and user.sees("Wolf A–E") and not user.sees(words("verb.renumber"))


def test_a_replay_goes_to_the_campaign_or_else_to_the_working_folder(gm, folder):
    gm(folder).press("<enter>1<enter><ctrl+e>3<enter>").close()
    gm("warehouse").press("<enter><ctrl+e>3<enter>")
    assert [path.name for path in (folder / "replays").iterdir()] == ["salt-road-01-replay.txt"]
    assert [path.name for path in Path().iterdir()] == ["the-warehouse-replay.txt"]


@both_languages
@pytest.mark.parametrize("resuming", [False, True])
def test_the_start_screens_one_row_of_hints_has_a_new_campaign(gm, language, resuming):
    if resuming:
        gm("warehouse").close()
    last = gm(language=language).lines()[-1]
    assert all(key in last for key in (" Enter ", " N ", " q "))


def test_the_log_lists_only_a_renumbering_that_the_gm_asked_for(gm, folder):
    user = gm(folder).press("<enter>1<enter>F]2")
    assert user.verbs[-1] == "renumber" and not user.sees("Renumber")
    assert user.press("L").sees("▸4 Next fight")
    assert user.press("<escape>").command("remove wolf-a").press("#").sees("Renumber")


def test_a_japanese_replay_says_nothing_twice(gm, folder):
    user = gm(folder, language="ja").press("<enter>1<enter>")
    user.command("attack 4 hit=18 evade=3 guard=3 critical=3 damage=1").command("check ines wits check=3")
    user.command("mark kestrel bleeding").press(" ").command("damage 5,6,7 30").press("<ctrl+e>6<enter>")
    told = (folder / "replays/salt-road-01-players.txt").read_text(encoding="utf-8")
    assert "→ Ines：失敗" in told and "：30ダメージ" in told and "「bleeding」の効果、1ダメージ" in told
    assert "命中、クリティカル効果なし" not in told


@both_languages
def test_the_start_screen_tells_a_fight_to_come_from_one_that_is_over(gm, language):
    def moments():
        user = gm(language=language)
        return [phase for phase in ("setup", "aftermath") if user.sees(moment(user.top.words, phase, 0, None))]

    path = gm("warehouse").press("<enter>F").close()
    assert moments() == ["aftermath"]
    gm(path).command("add Rat hp=5").close()
    assert moments() == ["aftermath"]  # The dockers have been fought, and still stand.
    gm(path).command(f"next {EXAMPLES / 'rooftop.toml'}").close()
    assert moments() == ["setup"]
