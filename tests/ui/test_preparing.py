"""The grid, the editors and the lists: editing keys, the mouse, and what they explain."""

import random
import shutil
from pathlib import Path

import pytest
from textual import events

from tests.support import ROOT, installed
from tests.ui.gm import keys_in
from tracker import rules as rulesets
from tracker.engine.sheets.tables import sheet_fields
from tracker.text.wording import Words
from tracker.ui.screens.forms.cells import every_cell

RAT = "n<enter>Rat<tab><tab><tab>5"


def click_after(user, text, cells):
    x, y = user.find(text)
    return user.mouse((events.MouseDown, (x + cells, y)), (events.MouseUp, (x + cells, y)))


class TestGrid:
    def test_a_weapon_is_named_in_the_last_column(self, gm):
        user = gm().press(RAT + "<tab>" * 5 + "2<tab>s")
        assert user.sees("Small-arm", 120, 36)
        assert user.press("<tab><right>x[/]<ctrl+g>")["rat"].holding == "x[/]"

    @pytest.mark.parametrize(
        ("keys", "name"),
        [
            ("<ctrl+left>Old ", "Big Old Rat"),
            ("<ctrl+a>A ", "A Big Rat"),
            ("<alt+backspace>Bat", "Big Bat"),
            ("<shift+left><shift+left>oc", "Big Roc"),
            ("<left><left><ctrl+u>Cat", "Cat"),
            ("<tab><shift+tab>Cat", "Cat"),
            ("<tab><shift+tab><backspace>m", "Big Ram"),
        ],
    )
    def test_the_usual_editing_keys(self, gm, keys, name):
        assert gm().press(f"n<enter>Big Rat{keys}").top.rows[0]["name"] == name

    def test_a_click_picks_a_cell_and_a_second_moves_the_caret(self, gm):
        user = gm().press(RAT + "<enter>Bat<tab><tab><tab>3").click("Rat")
        assert (user.top.row, user.top.column) == (0, 0)
        assert click_after(user, "▸Rat", 2).press("o").top.rows[0]["name"] == "Roat"

    def test_a_click_reaches_the_title_and_comes_back(self, gm):
        user = gm().press(RAT).click("A new fight").press("Sewer").click("Rat").press("Bat<ctrl+g>")
        assert (user.session.title, list(user.state["combatants"])) == ("Sewer", ["bat"])

    def test_the_wheel_scrolls_and_leaves_the_cursor_and_a_key_brings_it_back(self, gm):
        user = gm().press("n<enter>").paste("".join(f"Zed{n:02}\t\t\t5\n" for n in range(60))).press("Yan")
        assert user.sees("Yan") and not user.sees("Zed00")
        user.wheel("Zed55", -40)
        assert user.sees("Zed00") and not user.sees("Yan")
        assert user.press("n").sees("Yann")

    def test_text_longer_than_its_cell_is_seen_whole_while_it_is_typed(self, gm):
        assert gm().press("n<enter>Zzyzx the Unspeakably Long").sees("Zzyzx the Unspeakably Long")

    @pytest.mark.parametrize("language", ["en", "ja"])
    @pytest.mark.parametrize("choice", "12")
    def test_every_column_fits_80_cells(self, gm, language, choice):
        user = gm(language=language).press(f"n{choice}")
        assert user.sees("→武器" if language == "ja" else "→Weapon")


class TestEditor:
    def test_the_fields_are_grouped(self, gm):
        screen = gm("warehouse").press("E").screen(200, 55)
        groups = ["Who", "In the fight", "Numbers", "Defence", "Skills and traits", "Shield", "Weapon 1 · Pistol"]
        places = [screen.index(f" {group} ─") for group in groups]
        assert places == sorted(places)

    @pytest.mark.parametrize("name", rulesets.RULESETS)
    def test_every_field_is_explained(self, name):
        cells = every_cell(sheet_fields(rulesets.ruleset(name)), {"shield": {}, "weapon": [{}]})
        keys = ["about-field." + "-".join(each.keys) for each in cells]
        assert not [key for key in keys if not Words("en", name).has(key)]

    @pytest.mark.parametrize("typed", ["evade", "eva", "回避値"])
    def test_a_field_is_found_by_name_and_explained(self, gm, typed):
        user = gm("warehouse").press(f"E<ctrl+f>{typed}<enter>")
        assert user.sees("against every attack")
        assert user.press("9<enter>")["aya"].evade == 9

    def test_a_weapons_field_is_found_by_the_weapons_name(self, gm):
        user = gm("warehouse").press("E<ctrl+f>pistol ammo<enter>")
        assert user.sees("▸ Ammo")
        assert user.press("3<enter>")["aya"].weapon.ammo == 3

    def test_notes_have_lines_and_enter_still_applies(self, gm):
        user = gm("warehouse").press("E<up>one<ctrl+o>x[/]<up><end>!<enter>")
        assert user["aya"].notes == "one!\nx[/]"
        assert user.press("E<ctrl+o>three").paste("\nand\nmore").press("<enter>")["aya"].notes.endswith("and\nmore")

    def test_the_arrows_pass_through_the_notes_without_changing_them(self, gm):
        user = gm("warehouse").command('set aya notes="kept"').press("E<up><down>Ayako<enter>")
        assert (user["aya"].name, user["aya"].notes) == ("Ayako", "kept")

    def test_a_click_in_the_notes_puts_the_caret_there(self, gm):
        user = gm("warehouse").command('set aya notes="abcdef"').press("E")
        assert click_after(user, "abcdef", 3).press("-<enter>")["aya"].notes == "abc-def"

    def test_a_key_right_behind_a_click_in_the_notes_goes_into_them(self, gm):
        user = gm("warehouse").press("E")
        x, y = user.find("╭─ Notes")
        down = events.MouseDown(None, x + 4, y + 1, 0, 0, 1, False, False, False, screen_x=x + 4, screen_y=y + 1)
        assert "§" in user._send(down, events.Key("§", "§")).press("<enter>")["aya"].notes

    def test_a_click_picks_a_field(self, gm):
        assert gm("warehouse").press("E").click("Reaction").press("3<enter>")["aya"].reaction == 3

    def test_a_bad_field_that_is_out_of_view_is_named(self, gm):
        assert gm("warehouse").press("E<ctrl+f>ammo<enter>x<ctrl+f>name<enter>").sees("To correct: Ammo")

    def test_an_added_weapon_is_undone_and_a_removed_one_comes_back(self, gm):
        user = gm("warehouse")
        before = user["aya"].weapons
        user.press("E<ctrl+n><ctrl+z><ctrl+f>ammo<enter><ctrl+x><ctrl+z><ctrl+f>evade<enter>9<enter>")
        assert (user["aya"].weapons, user["aya"].evade) == (before, 9)


def test_the_first_click_on_a_list_selects_and_the_second_opens(gm):
    user = gm().click("Ambush at the Ford")
    assert user.top.current.path.stem == "ambush"
    assert user.click("▸ Ambush").session.title == "Ambush at the Ford"


def test_a_long_list_follows_the_selection_and_scrolls_under_the_wheel(gm):
    for n in range(60):
        Path(f"file{n:02}.csv").touch()
    user = gm().press("ofile<up>")
    assert user.sees("▸ file59.csv")
    assert user.wheel("file59", -40).sees("file00") and user.top.current.name == "file59.csv"


def test_brackets_and_controls_in_a_name_are_only_text_on_every_screen(gm):
    user = gm().press("n<enter><up>x[/]<enter>x[/]<tab><tab><tab>5<ctrl+e><ctrl+n>x[/]<ctrl+f>x[/]")
    assert user.sees("Weapon 1 · x[/]", 200, 55)
    user.press("<escape><up>").paste("\x1b[31m")
    assert "\x1b" not in user.screen()
    user.press("<ctrl+z><enter><ctrl+g>K1Nx[")
    assert user.screen().count("x[/]") >= 2
    assert user.press("<enter><ctrl+b>").screen().count("x[/]") >= 3


def test_a_ruleset_from_a_package_gets_its_own_grid_and_groups(gm, tmp_path):
    shutil.copytree(ROOT / "tests" / "rules" / "skirmish", tmp_path / "site" / "skirmish", copy_function=shutil.copy)
    with installed(tmp_path / "site", skirmish="skirmish:RULESET"):
        user = gm().press("n3Ann<tab><tab><tab>9<ctrl+e>")
        assert user.sees("Abilities")
        ann = user.press("<ctrl+f>aim<enter>4<ctrl+o>Brave<enter><ctrl+g>")["ann"]
        assert (ann.hp, ann.aim, ann.notes) == (9, 4, "Brave")


FORM_KEYS = keys_in(
    "sty 12/あ<tab><tab><tab><shift+tab><up><down><down><left><right><backspace><delete><enter><pageup><pagedown>"
    "<ctrl+e><ctrl+e><ctrl+f><ctrl+n><ctrl+x><ctrl+z><ctrl+o><ctrl+r><ctrl+u><ctrl+l><ctrl+k><shift+left>"
)


@pytest.mark.parametrize("seed", range(2))
def test_any_keys_and_clicks_in_the_forms_raise_no_fault(gm, seed):
    chance, user = random.Random(seed), gm().press(f"n{seed % 2 + 1}")
    for _ in range(40):
        if hasattr(user.top, "game"):
            user.press("<escape><ctrl+b>n1")
        user.press("".join(name if len(name) == 1 else f"<{name}>" for name in chance.choices(FORM_KEYS, k=6)))
        width, height = chance.choice([(80, 24), (80, 24), (170, 50), (40, 12)])
        user.screen(width, height)
        place = chance.randrange(width), chance.randrange(height - 3)
        user.mouse((events.MouseDown, place), (events.MouseUp, place))


def test_a_screen_that_is_covered_is_not_drawn_for_each_key(gm, monkeypatch):
    user, drawn = gm().press("n<enter>"), []
    monkeypatch.setattr(user.app_state.screens[0], "show", lambda: drawn.append(True))
    assert user.press("Rat<ctrl+u>").sees("New encounter") and not drawn
    user.press("<escape>3")
    assert len(user.app_state.screens) == 1 and drawn


def test_a_list_with_nothing_in_it_says_so(gm):
    assert gm("ambush").press("1E<ctrl+f>zzzz").sees("Nothing matches.")


@pytest.mark.parametrize(
    ("keys", "title", "ruleset"), [("<enter>", "宵宮の神社", "personal"), ("<down><enter>", "雨の峠茶屋", "gurps")]
)
def test_in_japanese_the_first_examples_are_japanese_and_one_is_in_each_ruleset(gm, keys, title, ruleset):
    session = gm(language="ja").press(keys).session
    assert (session.title, session.rules.name) == (title, ruleset)
