"""Habits and key settings from the first release. What each should do was read off that release."""

import pytest

from tests.ui.test_settings import write

TAB = "<tab>"


class TestGrid:
    @pytest.mark.parametrize(("ruleset", "tabs"), [(1, 11), (2, 12)])
    def test_tab_through_a_row_ends_on_the_next_name(self, gm, ruleset, tabs):
        grid = gm().press(f"n{ruleset}Rat{TAB * tabs}Bat").top
        assert grid.rows == [{"name": "Rat"}, {"name": "Bat"}]

    def test_shift_tab_goes_back_the_same_way(self, gm):
        assert gm().press("n1Rat<enter><shift+tab>2").top.rows[0] == {"name": "Rat", "sp": "2"}

    def test_the_bar_says_how_to_reach_the_weapons_name_and_tab_leaves_it(self, gm):
        user = gm().press(f"n1Rat{TAB * 10}")
        assert user.sees("→ Name the weapon")
        rows = user.press("<right><shift+tab>2<right>Fang<tab>Bat").top.rows
        assert rows == [{"name": "Rat", "sp": "2", "weapon": [{"name": "Fang"}]}, {"name": "Bat"}]


class TestEditor:
    WHO = "name pc side hp hp_now holding hidden at facing notes leader skills traits shield"

    @pytest.mark.parametrize(
        ("example", "rest"),
        [
            (
                "warehouse",
                "reaction hit evade move body will wits guard critical unarmed impact bullet other sp tough immortal",
            ),
            ("alive", "hand spikes long_spikes db st dx iq ht speed move dodge dr"),
        ],
    )
    def test_tab_visits_the_fields_in_the_same_order(self, gm, example, rest):
        user, order = gm(example).press("1E"), f"{self.WHO} {rest}".split()
        assert ["name", *(user.press(TAB).top.here[1].field.key for _ in order[1:])] == order
        stops = [each.field.key for each in user.top.tab_stops()]
        assert stops.index("reach") < stops.index("group")
        assert stops[-2:] in (
            ["inflicts", "rounds"],
            ["rounds", "radius"],
        )

    @pytest.mark.parametrize(
        ("keys", "notes"),
        [
            ("<backspace>", "owes 2d6+"),
            ("<left>x", "owes 2d6+x1"),
            ("<ctrl+w>x", "owes x"),
            ("<left><left><ctrl+u>x", "x"),
        ],
    )
    def test_the_notes_are_edited_like_any_field(self, gm, keys, notes):
        user = gm("warehouse").command('set aya notes="owes 2d6+1"').press("E<ctrl+f>notes<enter>")
        assert user.press(f"{keys}<enter>")["aya"].notes == notes


def test_ctrl_w_deletes_back_to_a_space(gm):
    assert gm("warehouse").press("nroll 2d6+1 <ctrl+w>3<enter>").session.history[-1].answers["text"] == "roll 3"


def test_a_page_of_the_log_is_six_entries_however_many_turns_ended_between(gm):
    user = gm("warehouse").press("<enter>" + "d " * 7 + "L")
    assert user.sees("#14") and user.press("<pageup>").sees("#2 ") and user.press("<pagedown>").sees("#14")


def test_in_an_empty_folder_enter_opens_the_first_example(gm):
    assert gm().press("o<enter>").session.title == "The Duke's Son, Alive"


class TestSettingsOlderThanAKey:
    @pytest.fixture
    def given(self, gm, home):
        def start(lines, example="warehouse"):
            write(home / "settings.toml", f"[keys]\n{lines}")
            user = gm(example)
            assert user.notice == ""
            return user

        return start

    def test_actions_have_the_keys_of_the_menu_and_the_palette(self, given):
        user = given('defend = "."\nend = "f2"\nundo = "f3"')
        assert user.press("<enter>.<f2>").verbs == ["start", "defend", "end"]
        assert user.press("<f3>").verbs == ["start", "defend"]

    def test_the_logs_c_reverses(self, given):
        assert given('log-reverse = "c"').press("-3<enter>5Lc").verbs == ["damage", "reverse"]

    def test_a_command_of_the_app_has_its_key_in_the_log_and_the_editor(self, given):
        user = given('language = ["ctrl+f"]')
        assert user.press("E<ctrl+f>").app_state.words.language == "ja"
        assert not given('odds = "c"\ncover = "f5"').press("Lc").app_state.settings.odds

    def test_an_action_leaves_the_log_its_key(self, given):
        assert given('cover = "c"').press("-3<enter>5Lc").notice == "Copied."

    @pytest.mark.parametrize("key", ["ctrl+f", "ctrl+o"])
    def test_the_editor_adds_a_weapon(self, given, key):
        user = given(f'form-add = "{key}"\nform-file = "f5"')
        assert user.press(f"E<{key}>").top.here[1].path[0] == "weapon"

    def test_the_bar_offers_the_menu_by_a_key_that_still_opens_it(self, given):
        assert given('home-new = "."', None).sees("F2 ")


class TestFight:
    def test_pulling_a_blow_at_someone_out_of_reach_is_refused_and_does_not_swallow_the_next_key(self, gm):
        user = gm("courtyard").press("<enter>ap")
        assert "reach" in user.notice and user.top.context.overlay is None

    def test_the_caret_is_where_it_was_after_a_visit_to_the_log(self, gm):
        user = gm("warehouse").press("<enter>-15<left><pageup><escape>0<enter>2")
        assert user["goro"].hp_now == 24 - 105

    def test_a_selection_is_back_when_the_end_of_the_fight_is_undone(self, gm):
        user = gm("warehouse").press("<enter>-3<enter>23F")
        assert user.top.context.selected == "goro"
        assert user.press("u").top.context.selected == "nell"
