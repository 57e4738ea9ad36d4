"""Taking turns by keys."""

import pytest

from tests.support import session_from
from tests.ui.gm import EXAMPLES
from tracker.play.state_json import state_json
from tracker.ui.keys import key_from

WAREHOUSE = (EXAMPLES / "warehouse.toml").read_text(encoding="utf-8")


def as_script(script, encounter=WAREHOUSE):
    session = session_from(encounter, script)
    return state_json(session.rules, session.fight)


@pytest.mark.parametrize(
    ("keys", "script"),
    [
        ("a5 ", "attack 5\nend"),
        ("a<enter> ", "attack voss\nend"),
        ("a+++-5", "attack 5 hit=+2"),
        ("am5m", "attack 5 moving=yes\nmove"),
        ("Ap2<enter>5", "attack 5 weapon=unarmed pull=2"),
        ("kl2<enter>7", "stun 7 level=2"),
        ("c2", "cover deep"),
        ("   gt5", "end\nend\nend\ngrapple 5 then=choke"),
        ("-2d6+1<enter>5", "damage 5 2d6+1"),
        ("-6<enter>tt,46<enter>", "damage 4,6 6 type=bullet"),
        ("-6<enter>4+2<enter>4", "damage 4 6\nheal 4 2"),
        ("t5wet<enter>2<enter>", "mark 5 wet rounds=2"),
        ("t5pro<tab><enter><enter>", "mark 5 prone"),
        ("t5wet<enter><enter>T5<enter>", ""),
        ("y7", "delay 7"),
        ("a5!a6", "attack 5\n!attack 6"),
        ("<delete>7", "remove 7"),
        ("ａ５　", "attack 5\nend"),
        ("ー３<enter>５あ６", "damage 5 3\nattack 6"),
        ("a<backspace>a<escape>d", "defend"),
        ("a5 uuU", "attack 5"),
        (":attack dock<tab> hit=+4<enter>", "attack docker-a hit=+4"),
    ],
)
def test_keys_do_what_the_commands_do(gm, keys, script):
    assert gm("warehouse").press("<enter>" + keys).state == as_script("start\n" + script)


def test_a_refusal_says_why_and_which_key_helps(gm):
    user = gm("warehouse").press("<enter>").command("set aya weapon.pistol.ammo=0").press("a")
    assert user.sees("(a) Attack")
    assert user.sees("Pistol is out of ammunition.  [r Reload]")
    assert user.verbs == ["start", "set"]


def test_a_key_with_no_meaning_is_refused_visibly(gm):
    assert gm("warehouse").press("<enter>~").sees("~ does nothing here")


def test_space_is_refused_while_a_question_is_open(gm):
    user = gm("warehouse").press("<enter>a ")
    assert (user.asked, user.state["active"]) == ("target", "aya")
    assert user.sees("Answer the question first")


def test_the_bar_says_when_a_sub_action_will_cost_the_main_one(gm):
    user = gm("warehouse").press("<enter>")
    assert not user.sees("costs the main one")
    assert user.press("m").sees("costs the main one")


def test_enter_attacks_the_last_target_while_it_stands(gm):
    user = gm("warehouse").press("<enter>a7").command("heal 7 99").press("       a<enter>")
    assert user.session.history[-1].targets == ("finch",)
    user.command("damage 7 99").press("!a<enter>")
    assert user.session.history[-1].targets == ("voss",)


def test_a_number_that_could_start_a_longer_one_waits(gm):
    user = gm("warehouse").command("add Rat hp=30 count=5").press("<enter> a1")
    assert user.asked == "target"
    assert user.press("2").session.history[-1].targets == ("rat-e",)
    assert user.press("ua1<enter>").session.history[-1].targets == ("aya",)
    assert user.press("ua1 ").verbs[-2:] == ["attack", "end"]


def test_space_closes_a_number_without_ending_the_turn_if_a_question_follows(gm):
    user = gm("warehouse", dice="table").command("add Rat hp=30 count=5").press("<enter> a1 ")
    assert (user.asked, user.state["active"]) == ("hit", "voss")


def test_the_odds_follow_the_modifier_and_can_be_hidden(gm):
    user = gm("warehouse").press("<enter>a")
    assert user.sees("Voss      hit 72%")
    assert user.press("++").sees("Voss      hit 86%")
    assert not user.press("O").sees("%")
    assert user.verbs == ["start"]
    assert not gm("warehouse").press("<enter>a").sees("%")


def test_the_chart_shows_the_chance_of_each_damage(gm):
    lines = gm("warehouse").press("<enter>aC").screen().splitlines()
    amounts = next(index for index, line in enumerate(lines) if line.split()[:3] == ["0", "3", "4"])
    assert lines[amounts + 1].split()[0] == "28%"


def test_an_action_with_no_question_shows_its_chance_in_the_bar(gm):
    user = gm("warehouse").press("<enter>").command("grapple voss hit=18 evade=3").press(" ")
    assert "e Escape " in user.screen() and "%" in user.screen().partition("e Escape ")[2][:4]


class TestRealDice:
    def test_the_table_is_asked_for_every_roll(self, gm):
        user = gm("warehouse", dice="table").press("<enter>a5")
        assert user.sees("Aya, hit: 3d6")
        assert user.press("12<enter>").sees("Docker A, evade: 3d6")
        user.press("3,2,4<enter>18<enter>4<enter>")
        assert user.state == as_script("start\nattack 5 hit=12 evade=9 guard=18 damage=4")

    def test_players_roll_only_their_own(self, gm):
        user = gm("warehouse", dice="players").press("<enter>a518<enter>")
        assert user.asked in ("critical", "damage")
        assert "evade" in user.session.draft.whole.answers

    def test_enter_alone_rolls_what_the_tracker_would_have(self, gm):
        user = gm("warehouse", dice="table").press("<enter>a+5")
        while user.asked:
            user.press("<enter>")
        assert user.state == as_script("start\nattack 5 hit=+1")

    def test_the_reading_is_echoed(self, gm):
        user = gm("warehouse", dice="players").command("mark 5 partial-cover").press("<enter>a5<ctrl+t>17")
        assert user.sees("17 = dice 11 +6 sheet, -2 cover → 15")
        assert user.press("<ctrl+t>").sees("dice 17, +3 hit +1 weapon +2 guns -2 cover → 21")

    def test_an_impossible_roll_is_refused_and_typing_replaces_it(self, gm):
        user = gm("warehouse", dice="table").press("<enter>a519<enter>")
        assert user.asked == "hit"
        assert "only 3 to 18" in user.notice
        assert user.press("9<enter>").session.draft.whole.answers["hit"] == "9"

    def test_backspace_deletes_and_then_steps_back(self, gm):
        user = gm("warehouse", dice="table").press("<enter>a512<enter>9<backspace>")
        assert [user.press("<backspace>").asked for _ in range(3)] == ["hit", "target", None]
        assert user.state["left"] == {"main": 1, "sub": 1}

    def test_changing_to_auto_finishes_the_action(self, gm):
        user = gm("warehouse", dice="table").press("<enter>a512<enter><ctrl+d>")
        assert user.state == as_script("start\nattack 5 hit=12")

    def test_a_gurps_defender_chooses_after_the_hit_with_the_best_selected(self, gm):
        user = gm("ambush", dice="table").press("<enter> a49<enter>")
        assert user.asked == "defence"
        assert user.sees("▸ 2 Parry       11  success 62%")
        assert user.press("r").sees("▸ 2 Parry       12")
        assert user.press("1").asked == "defend"


class TestSurprise:
    def test_it_is_a_short_walk_of_questions(self, gm):
        user = gm("ambush", dice="table").press("V12,13<enter>2<enter>")
        ambush = (EXAMPLES / "ambush.toml").read_text(encoding="utf-8")
        assert user.state == as_script("start surprise=total by=foes except=1,3 freeze=2", ambush)

    def test_the_tracker_rolls_to_recover_and_one_undo_takes_it_all_back(self, gm):
        user = gm("warehouse").command("set voss wits=-20").command("mark voss dazed").press("<enter> ")
        assert (user.verbs[-3:], user.state["active"]) == (["end", "recover", "end"], "finch")
        assert (user.press("u").verbs[-1], user.state["active"]) == ("start", "aya")
        assert user.press("U").state["active"] == "finch"

    def test_a_roll_that_is_the_tables_waits_for_enter(self, gm):
        user = gm("warehouse", dice="table").command("mark voss dazed").press("<enter>  ")
        assert (user.state["active"], user.verbs[-1]) == ("voss", "end")
        assert user.press("<enter>18<enter>").state["combatants"]["voss"]["conditions"] == []


def test_playing_a_turn_is_one_key_and_one_undo(gm):
    user = gm("warehouse").press("<enter>P")
    assert (user.verbs, user.state["active"]) == (["start", "attack", "end"], "voss")
    assert user.press("u").verbs == ["start"]
    assert "Undid #2: Aya →" in user.notice


class TestMap:
    def test_arrows_move_within_the_squares_that_are_marked(self, gm):
        user = gm("courtyard").press("<enter>")
        (x, y), most = user["ilse"].at, user["ilse"].move
        assert user.press("m").sees(" +  + ")
        assert user.press("<up>" * (most + 1) + "<enter>").asked == "to"
        assert user.press("<down><enter>")["ilse"].at == (x, y - most)

    def test_the_target_question_says_who_is_out_of_reach_and_selects_one_who_is_not(self, gm):
        user = gm("courtyard").press("<enter>")
        x, y = user["ilse"].at
        user.command(f"set cook at={x + 1},{y}").press("a")
        assert user.sees("▸  7 Cook ")
        assert user.sees("m away")

    def test_placing_starts_a_map_and_goes_on_to_the_next(self, gm):
        user = gm("warehouse")
        assert not user.sees("Map")
        user.press("@ff<enter><down><enter><escape>")
        assert (user["aya"].at, user["aya"].facing, user["voss"].at) == ((5, 5), "e", (6, 6))
        assert user.sees(" 1→")


class TestMouse:
    def test_an_action_and_a_target_can_be_clicked(self, gm):
        user = gm("warehouse").click(" Enter ").click("Attack").click("Docker B").click("End turn")
        assert user.state == as_script("start\nattack 6\nend")

    def test_a_row_of_the_order_selects(self, gm):
        assert gm("warehouse").click("Nell").press("<tab>").sees("Harbour medic")


def test_a_key_from_an_input_method_keeps_its_character_for_text():
    assert key_from("ー", "ー") == ("-", "ー")


def test_the_actor_stays_in_the_order_whoever_is_pointed_at(gm):
    user = gm("warehouse").command("add Rat hp=30 count=30").press("<enter>37")
    assert user.sees("▸ 1 Aya") and user.sees("›37 Rat AD")


def test_a_word_typed_at_a_question_does_nothing(gm):
    user = gm("warehouse").press("<enter>dtburning")
    assert (user.asked, user.verbs) == ("targets", ["start", "defend"])


def test_looking_at_a_sheet_does_not_change_whom_enter_attacks(gm):
    assert gm("warehouse").press("<enter>2a<enter>").session.history[-1].targets == ("voss",)


def test_a_key_shows_the_whole_sheets(gm):
    user = gm("warehouse")
    assert not user.sees("guns 2")
    assert user.press("<tab>").sees("guns 2")


def test_playing_a_turn_is_refused_once_the_fight_is_decided(gm):
    user = gm("warehouse").press("<enter>").command("damage 4,5,6,7 99").press("P")
    assert user.verbs == ["start", "damage"]
    assert "F Finish" in user.notice


@pytest.mark.parametrize(
    "keys", ["-1.5<enter>5", "-2**3<enter>5", "-1d6x<enter>5", "<ctrl+d>a51 2<enter>", "Ap1.5<enter>"]
)
def test_a_mistyped_number_is_refused_whole(gm, keys):
    user = gm("warehouse").press("<enter>" + keys)
    assert user.verbs == ["start"]
    assert not {"15", "23", "1d62", "12"} & set(user.session.draft.whole.answers.values())


def test_a_toggle_takes_over_from_an_option_typed_in_japanese(gm):
    user = gm("warehouse").press("<enter>").command("攻撃 射撃後に移動=いいえ").press("m5")
    assert user.state == as_script("start\nattack 5 moving=yes")
    assert user.session.history[-1].answers["moving"] == "yes"


def test_the_command_line_takes_a_name_of_several_words(gm):
    user = gm("warehouse").command("add Aya Twin hp=9").command("mark Aya Twin prone")
    assert (user["aya-twin"].marks, user["aya"].marks) == ({"prone": 0}, {})


def test_an_included_move_is_a_toggle_and_then_a_square(gm):
    user = gm("warehouse").command("rule attack_move=included").command("set aya at=0,0 holding=unarmed")
    user.command("set 5 at=3,0").press("<enter>a")
    assert user.sees("m on the move")
    user.press("m5<right><right><enter>")
    assert (user["aya"].at, user.state["left"]) == ((2, 0), {"main": 0, "sub": 1})


def test_the_policy_attacks_on_the_move_where_that_is_included():
    script = "rule attack_move=included\nremove 4,6,7\nset aya at=0,0 holding=unarmed\nset 5 at=3,0\nstart\ncover deep"
    session = session_from(WAREHOUSE, script)
    assert session.rules.policy(session.fight).answers.items() >= {"moving": "yes", "to": "2,0"}.items()


def test_the_figures_on_screen_follow_the_ruling_on_wounds(gm):
    user = gm("warehouse").command("set aya hp=4 hit=50 weapon.pistol.hit=0 weapon.pistol.skill=none").press("<enter>")
    assert user.sees("+50", 140, 40)
    user.command("rule wounds=always")
    assert user.sees("+48", 140, 40) and not user.sees("+50", 140, 40)
