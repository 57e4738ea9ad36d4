"""House rules at the table: checks, abilities, areas, volleys, the stage and waiting."""

import re

import pytest

from tests.ui.test_calm import bar, order
from tests.ui.test_settings import write
from tracker.engine.actions import Command
from tracker.forecast.odds import odds
from tracker.text.forecasts import percent
from tracker.text.state import state_lines
from tracker.ui.screens.watch import WatchScreen

GUARDS = [f"guard-{letter}" for letter in "abcde"]
TO_RUIZ, TO_GUARDS = "<enter>  ", "<enter>   "


def asking(user):
    return "\n".join(bar(user))


def last(user):
    return user.session.history[-1]


class TestCheck:
    def test_a_key_who_and_a_few_letters_with_the_chance_shown_first(self, gm):
        user = gm("reactor").press("<enter>j<enter>el")
        assert "electronics 74%" in asking(user)  # 3d6+3 reaches 12.
        assert "electronics 38%" in asking(user.press("<right>"))
        answers = last(user.press("<enter>")).answers
        assert (answers["who"], answers["skill"], answers["difficulty"]) == ("mika", "electronics", "2")

    def test_a_sum_is_found_part_by_part_and_a_sure_thing_has_its_chance_too(self, gm):
        assert "Wits+electronics 95%" in asking(gm("reactor").press("j<enter>wit+el"))
        assert "Reaction 100%" in asking(gm("reactor").press("j<enter>rea"))

    def test_the_whole_party_rolls_its_own_dice(self, gm):
        user = gm("reactor", dice="players").press("j*<enter>body")
        assert "Mika 38%" in asking(user) and "Ruiz 74%" in asking(user)
        assert [user.press(keys).asked for keys in ("<enter>", "12<enter>")] == ["check@mika", "check@ruiz"]
        assert last(user.press("3<enter>")).targets == ("mika", "ruiz")

    def test_a_secret_contest(self, gm):
        user = gm("reactor").press("jv3<enter>wwill<enter>s<enter>wits<enter>")
        assert {"vs": "director-hale", "with": "will", "secret": "yes"}.items() <= last(user).answers.items()

    def test_where_there_is_no_difficulty_the_arrows_give_a_modifier(self, gm):
        assert gm("ambush").press("j<enter>dx<left><left>").session.draft.whole.answers["check"] == "-2"


class TestAbilities:
    def test_it_is_chosen_by_name_and_aimed_with_odds(self, gm):
        user = gm("reactor").press("<enter>*fla<enter>")
        assert re.search(r"Guard A +success 91%", asking(user))  # They resist on 15 or more.
        assert last(user.press("45<enter>")).targets == ("guard-a", "guard-b")
        assert user["mika"].own_counters["flashes"] == (1, 2)

    def test_a_free_one_is_used_in_someone_elses_turn(self, gm):
        user = gm("reactor").press(f"{TO_GUARDS}*")
        assert "Ruiz: Focus" in asking(user)
        user.press("ruiz<enter>")
        assert user["ruiz"].has("focused") and user.session.fight.active == "guard-a"

    def test_the_bar_offers_it_only_while_one_is_ready_and_the_sheet_says_when(self, gm):
        user = gm("reactor").press("<enter> ")
        assert "* Use ability" in asking(user)
        user.press("*1*<enter>")
        assert "Use ability" not in asking(user) and user.sees("Arc discharge ready in round 4", 200, 55)


class TestAreas:
    def test_off_the_map_several_are_ticked(self, gm):
        user = gm("reactor").press(f"{TO_RUIZ}a456")
        assert asking(user).count("[x]") == 3
        assert last(user.press("<enter>")).targets == tuple(GUARDS[:3])

    def test_with_another_weapon_a_number_acts_at_once_again(self, gm):
        assert last(gm("reactor").press(f"{TO_RUIZ}aw4")).targets == ("guard-a",)

    def test_on_a_map_all_who_are_caught_show_their_own_odds(self, gm):
        user = gm("reactor")
        for who, at in {"ruiz": "0,0", "4": "6,0", "5": "7,0", "mika": "6,1", "6": "12,0"}.items():
            user.command(f"set {who} at={at}")
        user.press(f"{TO_RUIZ}a<down>")
        whole = odds(user.session.rules, user.session.fight, Command("attack", {"target": "4"})).targets
        chances = [percent(whole[id].success) for id in ("mika", "guard-a")]
        assert re.search(rf"Catches 3: !Mika {chances[0]} +Guard A {chances[1]} +Guard B", asking(user))
        assert set(last(user.press("<enter>")).targets) == {"mika", "guard-a", "guard-b"}


class TestVolley:
    def test_the_bar_offers_it_only_to_a_group_and_three_keys_play_it(self, gm):
        user = gm("reactor").press("<enter>")
        assert "Volley" not in asking(user) and "& Volley" in asking(user.press("   "))
        user.press("&*<enter>")
        assert (last(user).verb, user.session.fight.active) == ("volley", "technician")
        assert all(user.sees(f"Guard {letter} → {name}") for letter, name in zip("AB", ("Mika", "Ruiz"), strict=True))

    def test_space_after_a_number_does_not_end_the_next_turn_too(self, gm):
        assert gm("reactor").press(f"{TO_GUARDS}&1 ").verbs[-1] == "volley"

    def test_players_defend_and_are_told_against_whom_even_after_a_restart(self, gm):
        user = gm("reactor", dice="players").press(f"{TO_GUARDS}&2")
        assert "Ruiz, evade (Guard A's attack)" in asking(user)
        user = gm(user.press("18<enter>").close())
        assert "Ruiz, evade (Guard B's attack)" in asking(user)
        assert user.press("18<enter>" * 4).verbs[-1] == "volley"

    def test_a_defender_has_the_chance_and_the_options_of_the_attack_in_hand(self, gm):
        user = gm("ambush", dice="players").press("<enter>")
        while user.session.fight.active != "outlaw-a":
            user.press(" ")
        user.command("volley 1,2 hit=8")
        assert re.search("Dodge +11 +success 62%", asking(user)) and "d defence" not in asking(user)
        assert re.search("Dodge +14 +success 91%", asking(user.press("r")))
        user.press("1" + "5<enter>")
        assert user.asked == "defence@outlaw-b" and "retreat  yes" not in asking(user)
        assert [key for key in user.session.draft.whole.answers if "retreat" in key] == ["retreat@outlaw-a"]

    def test_where_it_stops_is_in_view_however_long_it_was(self, gm):
        user = gm("reactor").command("add Guard count=7").command("set 17 weapon.Baton.radius=1")
        assert user.press(f"{TO_GUARDS}&2").sees("The volley stops at Guard K")


def test_an_autoplayed_turn_asks_the_players_and_goes_on_after_a_restart(gm):
    user = gm("warehouse", dice="players").press("<enter>P")
    assert user.asked == "hit"
    user = gm(user.close()).press("3<enter>")
    assert user.verbs[-2:] == ["attack", "end"] and user.session.fight.active != "aya"


class TestTheStage:
    def test_those_offstage_are_apart_and_a_group_enters_with_two_keys(self, gm):
        user = gm("reactor").press("<enter>")
        assert re.search(r"Offstage.*\n.*Sentry A.*\n.*arrives in round 3", order(user))
        assert "Offstage" not in order(user.press("><enter>"))

    def test_a_number_brings_on_only_that_one(self, gm):
        user = gm("reactor").press("<enter>>9")
        assert (user["sentry-a"].offstage, user["sentry-b"].offstage) == (False, True)

    def test_the_bar_offers_an_entrance_only_for_someone_on_cue(self, gm):
        user = gm("reactor").press("<enter><a3")
        assert user["director-hale"].has("fled") and "Bring on" not in asking(user)
        assert "> Bring on" in asking(user.command("set 9 arrives=cue"))

    def test_reinforcements_are_mentioned_when_the_foes_are_down(self, gm):
        user = gm("reactor").press("<enter>").command("surrender Guard,3")
        assert "More in round 3" in asking(user) and "Finish" not in asking(user)
        assert user.sees("More are due in round 3") and "surrendered" in order(user) and "neutral" in order(user)

    def test_the_players_see_neither_them_nor_that_they_are_due(self, gm):
        path = gm("reactor").press("<enter>").command("surrender Guard,3").close()
        screen = gm(screen=lambda state: WatchScreen(state, path)).screen(120, 60)
        assert "Sentry" not in screen and "round 3" not in screen and re.search("Technician +neutral", screen)

    def test_they_are_off_the_map_and_out_of_the_aftermath(self, gm):
        user = gm("reactor").command("set 9 at=3,3").press("<enter>").command("damage 2 5").press("<2F")
        assert not user.sees("Map") and "Ruiz" not in asking(user)

    def test_one_key_interrupts_and_space_goes_back(self, gm):
        user = gm("reactor").press("<enter>")
        assert "Interrupt" not in asking(user) and "Wait" not in asking(user)
        user.press("Y<enter> ")
        assert "waiting" in order(user) and "I Interrupt: Mika" in asking(user)
        assert "Mika interrupts  Director Hale's turn is on hold" in user.press("I").lines()[0]
        assert "Back to Director Hale" in asking(user) and user.press(" ").session.fight.active == "director-hale"


def test_effects_show_what_they_do_and_change_the_numbers(gm):
    user = gm("reactor").press("<enter>").command('effect slow stats.evade=-2 note="Drags a leg."')
    user.command("mark 3 slow rounds=2")
    assert "slow (2): Evade -2" in order(user) and user.sees("Evade 1 ", 200, 55)
    assert state_lines(user.game.words, user.session)[-1] == "slow: Evade -2, Drags a leg."
    assert user.press(" ").sees("!  Director Hale, slow: Drags a leg.")


def test_the_simulation_says_what_it_leaves_out(gm):
    user = gm("reactor").press("S")
    user.top.thread.join()
    assert user.sees("Stim")


@pytest.mark.parametrize("line", ['defend = "j"', 'undo = "*"', 'option-pull = "v"', 'dice = ["%", "f4"]', 'end = ">"'])
def test_older_settings_take_these_keys_without_a_warning(gm, home, line):
    write(home / "settings.toml", f"[keys]\n{line}")
    assert gm("warehouse").notice == ""
