"""The grid and the forms tell a GM who has not read the manual what to press, and what is wrong."""

import pytest

TAB = "<tab>"
LANGUAGES = pytest.mark.parametrize("language", ["en", "ja"])


class TestGrid:
    def test_it_says_that_tab_passes_the_weapons_name(self, gm):
        user = gm().press(f"n1Rat{TAB * 10}")
        assert user.sees("→Weapon") and user.sees("Press → to name the weapon. Tab goes to the next row.")

    @pytest.mark.parametrize(("language", "name"), [("en", "Melee"), ("ja", "白兵武器")])
    def test_an_unnamed_weapon_is_named_after_the_default_kind(self, gm, language, name):
        assert gm(language=language).press(f"n1Rat{TAB * 3}5{TAB * 4}2<ctrl+g>")["rat"].holding == name

    def test_a_name_with_no_match_says_so_and_the_library_can_be_listed(self, gm):
        user = gm().press("n1dock")
        assert user.sees("No match in the library") and user.sees("Ctrl+F lists")
        assert user.press("<ctrl+f>").sees("Alley Knifer")
        user.press("<enter><ctrl+f><down><enter>")
        assert [row["name"] for row in user.top.rows] == ["Street Thug", "Alley Knifer"]

    def test_a_row_from_the_library_shows_its_attack(self, gm):
        user = gm().press("n1dog")
        assert user.sees("Press → to fill the row")
        assert user.press("<right>").sees("Bite +5 1d6+2") and user.sees("│0  │2  ")

    def test_damage_of_two_dice_is_explained(self, gm):
        user = gm().press(f"n1Rat{TAB * 3}5{TAB * 5}2d6<tab>")
        assert user.sees("!2d6") and user.sees("always 1d6 plus a number")

    @pytest.mark.parametrize(("language", "said"), [("en", "HP must be filled in"), ("ja", "HPを入力してください")])
    def test_a_missing_value_has_the_name_on_the_screen(self, gm, language, said):
        assert gm(language=language).press("n1Rat<enter>").sees(said)

    @LANGUAGES
    @pytest.mark.parametrize("ruleset", "12")
    def test_no_explanation_is_cut_beneath_a_problem(self, gm, language, ruleset):
        user = gm(language=language).press(f"n{ruleset}Rat<tab>x<enter>Zzz")
        for _ in range(len(user.top.columns) - 1):
            assert "…" not in "".join(user.press("<right>").lines()[-5:])

    def test_full_width_figures_are_narrowed_and_names_are_not(self, gm):
        user = gm(language="ja").press(f"n1兵１{TAB * 3}１２／２０{TAB * 5}１ｄ６＋３")
        assert user.sees("1d6+3") and user.press(TAB).sees("1d6+3") and user.sees("12/20") and user.sees("兵１")


class TestEffectForm:
    @pytest.fixture
    def user(self, gm):
        return gm("warehouse").press("%venom<enter>")

    def go_to(self, user, key):
        while user.top.here[1].field.key != key:
            user.press(TAB)
        return user

    def test_down_goes_down_and_reaches_every_field(self, user):
        assert self.go_to(user, "type").press("<down>").top.here[1].field.key == "rolls"
        assert len({user.press("<down>").top.index for _ in user.top.cells}) == len(user.top.cells)

    def test_the_rolls_with_obscure_names_are_explained(self, user):
        assert self.go_to(user, "rolls").sees("shake (ending an effect)") and user.sees("dice (plain roll)")

    def test_the_scale_of_difficulty_is_told(self, user):
        assert self.go_to(user, "ends-difficulty").sees("1 needs 12")

    def test_a_part_of_one_name_will_do(self, user):
        assert self.go_to(user, "to").press("oro, 1").sees("That is Goro, Aya.")
        assert user.press("<enter>")["goro"].has("venom")

    def test_a_part_of_several_names_is_refused(self, user):
        assert self.go_to(user, "to").press("hug").sees("To correct: Put it on")
