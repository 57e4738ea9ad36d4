"""Nothing on the screen is cut to a stub, broken in mid-word, shown twice or left in the other language."""

import re

import pytest

from tests.rules.gurps.test_stat_blocks import RAIDER
from tests.ui.test_calm import TEN, bar, order
from tracker.text.state import notes_text
from tracker.text.wording import Words
from tracker.ui.content import text, wrap
from tracker.ui.screens.watch import WatchScreen


@pytest.mark.parametrize(
    ("line", "whole"),
    [
        ("evade [4 2 3] +3 evade +2 dodge -1 light wound = 13", ["-1 light wound", "+2 dodge", "= 13"]),
        ("Red Maud → Corin, Bearded Axe, deceptive 1: MISS", ["deceptive 1:"]),
        ("転倒、朦朧状態、ふらつき、幻惑攻撃1：外れ", ["朦朧状態", "ふらつき", "幻惑攻撃1："]),
        ("倉庫の戦いは第4ラウンドで終わり、残りは17件でした。", ["第4ラウンド", "17件", "した。"]),
        ("その項目はありません。「手番終了」のことですか？", ["「手番終了」", "か？"]),
    ],
)
def test_a_line_never_breaks_within_what_is_read_as_one(line, whole):
    for width in range(16, 50):
        lines = [each.plain for each in wrap(text(line), width)]
        assert all(any(part in each for each in lines) for part in whole), lines


def test_the_reasons_for_the_odds_are_summed_where_they_do_not_fit(gm):
    user = gm("warehouse").press("<enter>").command("damage aya 17").press("a+")
    assert bar(user, 120, 36)[1].rstrip(" ▐").endswith("+6 -2 serious wound +1 GM vs +4")
    assert bar(user, 76)[1].rstrip(" ▐").endswith(" +5 vs +4")


@pytest.mark.parametrize(("example", "title"), [("warehouse", "The Warehouse · "), ("ambush", "Round 1")])
def test_the_title_is_whole_or_absent_in_everyones_turn(gm, example, title):
    user = gm(example).press("<enter>")
    assert all(user.press(" ").lines()[0].startswith(f" {title}") for _ in range(6))


def test_two_copies_in_different_states_are_not_folded(gm):
    user = gm("warehouse").press(TEN).command("damage 5 20").press("-1<enter>")
    assert "Docker A" in order(user) and "Docker 5,6" not in order(user)


def test_a_roll_at_the_end_of_a_turn_is_in_the_log(gm):
    user = gm("reactor").press("<enter>").command("mark 2 bleeding").press("   ")
    assert user.sees("Ruiz ends the turn") and user.sees("shaking it off")


def test_an_effect_in_the_order_is_cut_between_its_clauses(gm):
    assert " turn… " in order(gm("reactor").press("<enter>").command("mark 1 bleeding"))


def test_an_older_spell_keeps_its_damage(gm):
    lines = gm("crypt").press("<enter>" + "P" * 8 + "L").lines()
    assert any(re.search("Brine Priest → Pike.*: .*toxic", line) for line in lines)


def test_tab_is_not_offered_for_the_sheets_where_it_does_something_else(gm):
    user = gm("warehouse").press("<enter>")
    assert user.sees("Tab Whole sheets", 120, 36)
    assert not any(user.press(keys).sees("Whole sheets", 120, 36) for keys in ("L", "<escape>:"))


def test_the_selected_ability_is_explained_whole(gm):
    assert gm("reactor").press("<enter>*").sees("Wits")


def test_of_the_dead_it_is_said_only_that_they_are_dead(gm):
    path = gm("ambush").press("<enter>").command("damage 4 200").close()
    screen = gm(screen=lambda state: WatchScreen(state, path)).screen()
    assert re.search("Red Maud +dead ", screen) and "reeling" not in screen and "prone" not in screen


def test_a_weapons_ways_to_strike_are_in_japanese(gm):
    user = gm("ambush", language="ja").press("<enter> am")
    assert user.sees("突き+1 叩き") and not user.sees("thr")


def test_an_imports_phrases_in_the_notes_are_in_japanese(gm):
    assert gm("gunfight", language="ja").paste(RAIDER).sees("特徴: Night Vision 5")
    notes = "Left to the GM: what spells do [Ignite]; Fangs\nmood: skills; traits"
    assert notes_text(Words("ja", "gurps"), notes) == "GMの裁定: 呪文の効果 [Ignite]; Fangs\nmood: skills; traits"


def test_a_small_window_shows_the_sheets_that_were_imported(gm):
    user = gm().paste("name,hp,age\nZed,9,30\n")
    assert user.sees("HP 9/9") and user.screen().count("╮") == 3


def test_the_start_menu_brackets_what_an_example_cannot_have_done_to_it(gm):
    user = gm().press(".")
    assert user.sees("(r) Rename") and user.sees("n New encounter")


def test_the_help_lists_the_keys_in_the_menus_groups(gm):
    screen = gm("warehouse").press("<enter>?").screen(120, 60)
    assert screen.index("Keys · Actions") < screen.index("a Attack") < screen.index("Keys · The GM's hand")


@pytest.mark.parametrize(
    ("language", "typed", "first"),
    [
        ("en", "correct", "amend"),
        ("en", "reinf", "add"),
        ("en", "poison", "mark"),
        ("ja", "聞き間違", "amend"),
        ("ja", "増援", "add"),
        ("ja", "毒", "mark"),
    ],
)
def test_the_palette_knows_a_command_by_what_it_is_for(gm, language, typed, first):
    assert gm("warehouse", language=language).press(f"<enter><f3>{typed}").top.items[0].value.name == first


def test_a_real_roll_says_what_it_needs_and_takes_faces_as_the_log_prints_them(gm):
    user = gm("warehouse", dice="table").press("<enter>a5")
    assert user.sees("(the tracker adds +3 hit") and not user.sees("needs")
    assert user.press("6 5 4<enter>3<enter>").sees("12 or more avoids a critical")
    assert user.press("18<enter>1<enter>").sees("hit [6 5 4]") and user.sees("no critical")


def test_a_check_says_what_is_rolled_and_what_its_difficulty_needs(gm):
    user = gm("warehouse").press("<enter>j1wits")
    assert user.sees("3d6 +3 wits, needs 12") and user.press("<right>").sees("3d6 +3 wits, needs 15")


def test_a_long_headline_is_shortened_and_keeps_its_end(gm):
    user = gm("gunfight").press("<enter>PPPPPPPPa")
    log = "".join(line[32:] for line in user.lines()[10:16])
    assert "13 injury" in log and "mortally wounded" in log
    assert user.sees("consciousness check passed", 200, 55)


def test_the_map_shows_that_a_square_is_shared_and_whoever_is_pointed_at_there(gm):
    user = gm("gunfight")
    assert user.sees("&7←") and user.press("6").sees("&6←")


@pytest.mark.parametrize("keys", ["<ctrl+s>1", "<enter>n", "<enter>:", "N", "<f3>", "1E"])
def test_text_that_is_longer_than_its_field_shows_its_end(gm, keys):
    assert gm("warehouse").press(keys + "w" * 90 + "xyz").sees("wxyz")


def test_more_of_a_foe_at_hand_come_unhurt(gm):
    user = gm("warehouse").press("<enter>").command("damage 5,6 9").press("Ndock<enter>")
    assert (user["docker-c"].hp_now, user["docker-c"].weapons) == (13, user["docker-a"].weapons)


def test_a_check_lists_at_first_only_what_is_often_rolled(gm):
    user = gm("warehouse").press("<enter>j1")
    assert user.sees("Wits 74%") and not user.sees("Immortal") and user.press("imm").sees("Immortal")


def test_an_effects_roll_names_the_effect(gm):
    user = gm("reactor").press("<enter>").command("mark 3 bleeding").press("<ctrl+d><ctrl+d> ")
    assert user.sees("Director Hale, effect (bleeding): 1d6")


def test_a_new_name_for_a_mark_says_that_enter_gives_only_a_label(gm):
    assert gm("warehouse").press("<enter>t1venom").sees("Enter marks a label that does nothing")


def test_amending_leads_to_the_log_for_an_earlier_action(gm):
    user = gm("warehouse").press("<enter>a5 a1 M")
    assert user.sees("L An earlier action")
    assert user.press("L<up>r").verbs[-1] == "reverse" and user.session.draft is None
