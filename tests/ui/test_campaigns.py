"""A campaign in the app: the start screen, its page, and what comes between fights."""

import os
import shutil
import time
from pathlib import Path

import pytest

from tests.ui.gm import EXAMPLES
from tracker.forecast.difficulty import with_count
from tracker.storage.campaigns.carrying import read_campaign
from tracker.ui.screens.campaign.page import CampaignPage

FIRST_EVENING = "1<enter>:damage ines 6<enter>:damage kestrel 15<enter>:leave kestrel as=fled<enter>Fnowes 40<enter>J"
pytestmark = pytest.mark.usefixtures("few_fights")


@pytest.fixture
def played(gm, folder):
    gm().press(f"<enter>{FIRST_EVENING}").close()
    return folder


def worked_out(user):
    """Once all that is done in the background is on the screen."""
    user.top.background.finish()
    return user.screen()


def test_the_example_opens_as_a_copy(gm, home):
    user = gm().press("<end><up><up><up><enter>")
    assert user.top.folder == (home / "campaigns" / "salt-road").resolve()
    assert user.sees("Start evening 1") and not (user.top.folder / "evenings").exists()


@pytest.mark.parametrize("by_name", [False, True])
def test_five_keys_from_launch_to_a_later_evenings_first_attack(gm, played, by_name):
    user = gm(played if by_name else None).press("<enter>3<enter>a<enter>")
    assert (user.verbs[0], user.verbs[-1], user.game.autosave.store.path.name) == ("next", "attack", "02.toml")
    assert (user["ines"].hp_now, user["kestrel"].offstage) == (14, False)


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_page_has_the_party_the_forecasts_and_the_evenings(gm, played, language):
    user = gm(language=language).press("<enter>")
    page = worked_out(user)
    assert all(each in page for each in ("14/20", "Revolver 6/6", "7/22", "owes 40"))
    assert sum("%" in line[:40] for line in page.splitlines()[:-1]) == 2
    assert user.press("<down><down><down>").sees("Kestrel 7/22") and user.sees("Hired Gun ×3")
    assert user.top.words("page.played") in next(line for line in page.splitlines() if "1 The Toll" in line)


def test_trouble_is_named_and_stops_nothing_else(gm, played):
    for _ in range(2):
        gm(played).press("J").close()
    (played / "evenings" / "01.toml").unlink()
    (played / "evenings" / "02.toml").write_text("[b]not a session")
    (played / "wolves.toml").write_text('[[combatant]]\nname = "Wolf"\nhp = "many"')
    shutil.copy(played / "toll-bridge.toml", played / "toll-bridge (conflicted copy).toml")
    user = gm().press("<enter>")
    page = worked_out(user)
    assert "Missing: 01.toml" in page and page.count("cannot be read") == 2
    report = "".join(user.press("!").screen(300, 40).split())
    assert all(name in report for name in ("01.toml", "02.toml", "wolves.toml", "(conflictedcopy)"))
    assert "many" in user.press("<escape>2").notice and not (played / "evenings" / "04.toml").exists()
    user.press("1")
    assert user.session.title == "The Toll Bridge"


def test_a_damaged_latest_evening_leaves_the_page_and_offers_its_backup(gm, played):
    gm(played).press("nhello<enter>").close()
    (played / "evenings" / "02.toml").write_text("[[[")
    user = gm().press("<enter>")
    assert user.sees("02.toml") and user.sees("Wolves at the Pass")
    assert user.press("<enter>1")["ines"].hp_now == 14


class TestMaking:
    def test_from_nothing_with_everyone_a_player_character(self, gm, home):
        user = gm().press("N1Harbour<enter>Aya<tab><tab><tab>20<enter>Mule<tab><tab>n<tab>9<enter><enter>")
        campaign = read_campaign(user.top.folder)
        assert (campaign.title, [each.combatant.pc for each in campaign.newcomers]) == ("Harbour", [True, False])

    def test_from_a_session(self, gm):
        gm("warehouse").command("damage aya 5").close()
        user = gm().press("N2Docks<enter>")
        assert user.sees("Docks") and user.sees("15/20") and user.sees("Go on with evening 1")

    def test_the_file_picker_opens_one(self, gm, folder):
        assert isinstance(gm().press(f"o{folder}<enter>").top, CampaignPage)

    def test_a_campaign_is_not_deleted_like_a_session(self, gm, played):
        assert "folder" in gm().press("d").notice and (played / "evenings" / "01.toml").exists()


class TestPreparing:
    def test_foes_alone_and_one_who_fled(self, gm, played):
        user = gm().press("<enter>nRevenge<enter>Kes<right><enter>Rat<tab>2<tab><tab>5<enter><enter>")
        assert user.sees("Kestrel 7/22, Rat ×2") and "[rules]" not in (played / "revenge.toml").read_text()

    def test_editing_keeps_the_notes_and_the_reminders(self, gm, folder):
        before = gm().press("<enter>").top.survey.fights[1].encounter
        after = gm().press("<enter><down><down>e<tab>2<ctrl+g>").top.survey.fights[1].encounter
        assert (after.notes, after.house, after.newcomers[0].count) == (before.notes, before.house, 2)

    def test_a_session_among_the_fights_is_not_written_over(self, gm, folder):
        session = Path(shutil.copy(EXAMPLES / "mid-fight.toml", folder))
        assert "Saved as" in gm().press("<enter><down><down><down><down>e<ctrl+g>").notice
        assert session.read_bytes() == (EXAMPLES / "mid-fight.toml").read_bytes()

    def test_a_half_typed_fight_comes_back_to_its_campaign(self, gm, folder):
        gm().press("<enter>nRats<enter>Rat<tab><tab><tab>5").stop()
        gm().press("1<ctrl+g>")
        assert 'name = "Rat"' in (folder / "rats.toml").read_text()

    def test_house_rules_and_rulings(self, gm, folder):
        before = read_campaign(folder)
        gm().press("<enter>%cursed<enter><enter><escape>= <enter>")
        after = read_campaign(folder)
        assert list(after.house.effects) == ["bleeding", "cursed"] and after.rulings != before.rulings

    def test_how_many_on_the_page(self, gm, folder):
        user = gm().press("<enter><down><down>h")
        chart = worked_out(user)
        assert "easy" in chart and "deadly" in chart
        assert user.press("3<enter>").sees("Wolf ×3") and "count = 3" in (folder / "wolves.toml").read_text()

    @pytest.mark.parametrize("count", [1, 4])
    @pytest.mark.parametrize("example", ["warehouse", "courtyard"])
    def test_how_many_in_a_lone_session_takes_the_fight_that_was_forecast(self, gm, example, count):
        user = gm(example).press("Sh")
        chart, before = user.top, user.session.fight
        forecast = chart.staged(with_count(chart.encounter, chart.foe, count))
        assert user.press(f"{count}<enter>").session.fight == forecast
        assert sum(c.name.startswith(chart.foe) for c in forecast.combatants.values()) == count
        assert user.press("u").session.fight == before


class TestEvening:
    def test_absent_back_a_new_sheet_and_a_rest(self, gm, played):
        Path("ines.csv").write_text("name,hp\nInes,25\n")
        user = gm(played).press("{2")
        assert user["bram"].has("absent")
        assert not user.press(">2")["bram"].offstage
        assert user.press("}1ines<enter>")["ines"].hp_now == 19
        assert "SP stays at 2" in user.notice
        assert user.press("<ctrl+r>14<enter>")["ines"].hp_now == 25

    def test_the_aftermath_leads_to_the_next_fight_with_short_numbers(self, gm, folder):
        user = gm(folder).press("<enter>1<enter>F").click("Choose next fight").press("2")
        assert (user.session.title, user["wolf-a"].number) == ("Wolves at the Pass", 4)
        assert user.press("u").session.title == "The Toll Bridge"

    def test_one_who_is_still_down_is_tended_first_and_enter_still_leads_on(self, gm, folder):
        gm(folder).command("damage bram 25").press("J").close()
        user = gm(folder)
        assert user.sees("Treat for an hour") and user.press("<enter>2<enter>").verbs == ["next", "start"]

    def test_a_fight_that_is_set_up_without_a_player_offers_their_return(self, gm, folder):
        gm(folder).press("{2J").close()
        assert gm().press("<enter>1").sees("> Bring on")

    def test_after_next_enter_starts_even_if_someone_is_hurt(self, gm, folder):
        assert gm(folder).press("<enter>1<enter>-3<enter>1F]2<enter>").verbs[-1] == "start"

    def test_adjourning_leads_to_the_page_and_its_replay(self, gm, folder):
        user = gm().press(f"<enter>{FIRST_EVENING}<enter>")
        assert user.sees("Start evening 2")
        user.press("r8<enter>r1<enter>")
        assert "owes 40" not in (folder / "replays/salt-road-01-players-chat.txt").read_text(encoding="utf-8")
        assert "owes 40" in (folder / "replays/salt-road-01-replay.html").read_text(encoding="utf-8")
        assert not list(Path().iterdir())

    @pytest.mark.parametrize("language", ["en", "ja"])
    def test_the_menu_has_them_on_its_first_page(self, gm, played, language):
        user = gm(played, language=language).press(".")
        words = user.game.words
        assert all(user.sees(words(f"verb.{verb}")) for verb in ("next", "rest", "update", "enter", "adjourn"))
        both = user.screen() + user.press(",").screen()
        assert [command.label for command in user.top.listed if command.label not in both] == []


class TestResuming:
    def test_a_new_evening_opens_on_the_situation(self, gm, played):
        user = gm(played)
        assert all(user.sees(each) for each in ("Revolver 6/6", "Away", "Fled: Kestrel", "owes 40"))

    def test_so_does_a_lone_session_after_days_and_it_costs_no_key(self, gm):
        path = gm("warehouse").press("<enter>-3<enter>5Lr<escape>").close()
        user = gm(path)
        assert not user.sees("The situation") and "#" not in user.notice
        user.close()
        os.utime(path, (time.time() - 14 * 86400,) * 2)
        user = gm(path)
        assert user.sees("The situation")
        assert user.press("a5").verbs[-1] == "attack" and not user.sees("The situation")


@pytest.mark.parametrize("example", ["warehouse", "ambush"])
def test_no_other_command_has_the_key_of_one_between_fights(gm, example):
    commands = gm(example).top.commands()
    for name in ("next", "rest", "update", "absent", "adjourn"):
        (key,) = next(command.keys for command in commands if command.name == name)
        assert [command.name for command in commands if key in command.keys] == [name]


def test_the_next_fight_offered_is_the_first_not_yet_played(gm, played):
    user = gm(played).press("<enter>")
    assert user.sees("▸ 2 Wolves at the Pass") and user.sees("1 The Toll Bridge  played")
    user.press("<enter><enter>F]")
    assert user.sees("2 Wolves at the Pass  played") and user.sees("▸ 3 The Salt Works")
    assert user.press("<escape>J").sees("Evening over")
