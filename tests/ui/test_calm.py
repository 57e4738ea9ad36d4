"""What gets the room, and the menu and palette that hold the rest."""

import re

import pytest

from tracker.ui.content import text, wrap

TEN = ":add Thug hp=12 count=3<enter><enter>"


def bar(user, width=80, height=24):
    lines = user.lines(width, height)
    return lines[max(y for y, line in enumerate(lines) if "╯" in line) + 1 :]


def order(user):
    return "\n".join(line[1:31] for line in user.lines()[2:] if line.startswith("│"))


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("example", ["warehouse", "ambush"])
def test_between_actions_the_bar_is_four_rows_with_the_same_hints_at_any_size(gm, example, language):
    user = gm(example, language=language).press("<enter>")
    for _ in range(3):
        small, large = bar(user), bar(user, 200, 55)
        hints = [hint for line in large for hint in re.split(" {2,}", line.strip())]
        assert len(small) == len(large) == 4
        assert len(hints) == len(set(hints)) <= 20
        user.press("P")


def test_what_the_moment_calls_for_is_in_the_bar(gm):
    user = gm("warehouse").press("<enter>")
    assert not user.sees("s Stand")
    assert user.command("mark aya prone").sees("s Stand")


@pytest.mark.parametrize("language", ["en", "ja"])
def test_with_ten_combatants_every_foe_has_odds_and_the_last_blow_shows(gm, language):
    user = gm("warehouse", language=language).press(TEN).command("attack 5 hit=14 evade=9 guard=18 damage=3")
    words = user.game.words
    user.command("mark 4 prone").command("mark 2 dazed").press("!a")
    assert [int(line[2:5]) for line in bar(user) if "%" in line] == [4, 5, 6, 7, 8, 9, 10]
    for condition in ("prone", "dazed", "light-wound"):
        assert words(f"condition.{condition}") in order(user)
    user.press("<escape>").command("!attack 6 hit=14 evade=9 guard=18 damage=3").press("!a")
    assert "13→6" in user.screen()


def test_only_the_newest_entry_opens_and_older_ones_keep_their_damage(gm):
    user = gm("warehouse").press("<enter>").command("attack 5 hit=14 evade=9 guard=18 damage=3")
    assert user.sees("hit [3d6=14]")
    user.command("note next")
    assert not user.sees("hit [3d6=14]")
    assert user.sees("Aya → Docker A") and re.search(r"Docker A.*: .*7 damage", user.screen())
    assert user.press("L<up>").sees("hit [3d6=14]")


def test_a_critical_of_no_effect_is_with_the_dice(gm):
    user = gm("warehouse").press("<enter>").command("attack 5 hit=14 evade=9 guard=3 critical=10 damage=3")
    headline = next(line for line in user.lines(200, 55) if "Aya → Docker A" in line)
    assert "no effect" not in headline and user.sees("critical of no effect", 200, 55)


def test_copies_fold_when_room_is_short_and_open_when_pointed_at(gm):
    user = gm("warehouse").command("add Rat hp=5 count=6").command("add Bat hp=5 count=8").press("<enter>")
    user.command("damage 9,10 9")
    assert "Rat 8-13" in order(user) and "20/30" in order(user) and "unconscious×2" in order(user)
    assert "Rat F" in order(user.press("8")) and "Bat 14-21" in order(user)
    assert user.sees("Bat H", 200, 55)


class TestOptions:
    def test_a_few_are_listed_and_the_menu_has_them_all(self, gm):
        user = gm("ambush").press("<enter> a")
        assert not user.sees("feverish")
        assert user.press(".").sees("v feverish")

    def test_one_that_is_set_stays_in_view(self, gm):
        user = gm("ambush").press("<enter> a.v")
        assert (user.asked, "feverish" in user.session.draft.whole.answers) == ("target", True)
        assert user.sees("v feverish")


class TestMenu:
    @pytest.mark.parametrize("language", ["en", "ja"])
    @pytest.mark.parametrize("example", ["warehouse", "reactor", "ambush"])
    def test_it_fits_the_smallest_screen_whole(self, gm, example, language):
        user = gm(example, language=language).press("<enter>.")
        first, second = user.screen(), user.press(",").screen()
        assert [command.label for command in user.top.listed if command.label not in first + second] == []

    def test_a_second_page_has_the_house_rules_and_every_key_works_on_both(self, gm):
        user = gm("reactor").press("<enter>.")
        assert not user.sees("j Check") and user.press(",").sees("j Check")
        assert user.press("d").verbs == ["start", "defend"] and user.press(".j").asked == "who"

    def test_a_key_or_the_arrows_run_a_command_and_keys_typed_behind_follow(self, gm):
        assert gm("warehouse").press("<enter>.a5 .<down><down><enter> ").verbs[1:] == ["attack", "end", "defend", "end"]

    def test_what_is_not_allowed_is_bracketed_and_says_why(self, gm):
        user = gm("warehouse").press("<enter>d.")
        assert user.sees("(a) Attack")
        assert "main action" in user.press("a").notice

    def test_it_reaches_what_an_editor_keeps_for_itself(self, gm):
        assert gm("warehouse").press(".").click("Theme").app_state.theme == "high-contrast"
        assert gm("warehouse").press(".").click("Find a command").press("sta<enter>").verbs == ["start"]


class TestPalette:
    def test_it_runs_a_command_and_keys_typed_behind_follow(self, gm):
        assert gm("warehouse").press("<enter><ctrl+p>defend<enter> ").verbs == ["start", "defend", "end"]

    @pytest.mark.parametrize("typed", ["回避専念", "defend"])
    def test_in_japanese_either_name_finds_it(self, gm, typed):
        assert gm("warehouse", language="ja").press(f"<enter><f3>{typed}<enter>").verbs == ["start", "defend"]

    def test_with_no_match_it_stays(self, gm):
        user = gm("warehouse").press("<ctrl+p>zzz<enter>")
        assert (user.verbs, user.notice) == ([], "No command matches.")


def test_the_help_gives_the_syntax_in_the_japanese_of_the_screen(gm):
    user = gm("jinja", language="ja").press("<enter>a?")
    assert user.sees(": 攻撃 <対象> 武器= 射撃後に移動=") and not re.search("[a-z]=", user.screen(120, 300))
    assert user.sees("医学判定 <患者> 担当=", 120, 300) and user.sees("<渡す人> <受け取る人>", 120, 400)


def test_a_weapon_is_described_in_japanese(gm):
    user = gm("ambush", language="ja").press("1E")
    assert user.sees("耐久力", 200, 55) and user.sees("2d 切り/1d+1 叩き", 200, 55)


def test_being_hidden_reads_as_a_state_in_japanese(gm):
    assert "非公開 " in order(gm("jinja", language="ja").press("4H"))


def test_the_file_list_fits_the_window(gm):
    assert gm().press("o").lines()[3].endswith("╮")


def test_japanese_is_not_broken_inside_a_total_a_short_remark_or_a_word_in_katakana():
    for width in range(16, 40):
        lines = [line.plain for line in wrap(text("防御側判定 [3 2 3] +2 = 10（目標値12）でクリティカルになる"), width)]
        assert all(any(part in line for line in lines) for part in ("= 10", "（目標値12）", "クリティカル"))
