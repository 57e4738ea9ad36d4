"""The test ruleset, played in the app. No line of the app names it."""

import shutil

import pytest

from tests.support import ROOT, installed

PACKAGE = ROOT / "tests" / "rules" / "skirmish"


@pytest.fixture
def play(gm, tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "site" / "skirmish", copy_function=shutil.copy)
    with installed(tmp_path / "site", skirmish="skirmish:RULESET"):
        yield lambda **options: gm(PACKAGE / "encounter.toml", **options).press("<enter>")


def test_a_turn_has_three_main_actions_and_the_sheet_its_counter(play):
    user = play()
    assert user.sees("Main ●●●") and user.sees("luck 2")
    assert user.press("a2a3").sees("Main ●○○")
    assert user.press("a4a").sees("(a) Attack") and user.verbs == ["start", "attack", "attack", "attack"]


def test_a_repeated_roll_says_which_it_is(play):
    user = play(dice="table").press("bs2<enter>220<enter>3<enter>")
    assert user.asked == "damage.2"
    assert user.sees("Ann, damage (no. 2): 2d6")
    assert user.press("4<enter>")["orc-a"].hp_now == 29


def test_several_targets_each_have_odds_and_their_rolls_say_whose(play):
    user = play(dice="table").press("s")
    assert user.screen().count("hit 50%") == 3
    user.press(",23<enter>1<enter>")
    assert user.sees("Ann, hit (on Orc B): 1d20")
    assert user.sees("─ 3 Orc B")


def test_sampled_odds_are_marked(play, monkeypatch):
    from tracker.forecast import odds

    def too_many(*_):
        raise odds.TooManyBranches

    monkeypatch.setattr(odds, "every_branch", too_many)
    assert play().command("remove 3,4,5").press("a").sees("hit ≈")


def test_an_interrupted_turn_shows_and_comes_back(play):
    user = play().press("w i1")
    assert user.sees("Ann interrupts") and user.sees("Orc A's turn is on hold") and user.sees("interrupted")
    assert user.press(" ").sees("Orc A's turn") and not user.sees("interrupted")


def test_the_end_of_a_turn_can_ask_for_dice_and_is_then_an_entry(play):
    user = play(dice="table").command("mark ann bleeding").press(" ")
    assert user.asked and user.sees("End turn ›") and user.sees("Ann, ")
    while user.asked:
        user.press("3<enter>")
    assert user.state["active"] == "orc-a"
    assert user.press("L").sees("▸3 Ann")


@pytest.mark.parametrize("language", ["en", "ja"])
def test_a_whole_fight_with_its_menu_help_and_aftermath(play, language):
    user = play(language=language).command("set 2,3,4 hp=3")
    user.press(".").screen()
    user.press("?").screen()
    user.press("<escape>")
    while not user.session.fight.decided:
        user.press("P")
    assert user.press("F").sees(user.game.words("bar.aftermath"))
