"""A half-typed grid or editor comes back at the next start. `stop` ends the app as a signal does."""

import pytest

from tracker.storage import unfinished

OFFER = "You were typing this"
RAT = "n<enter><up>Sewer<enter>Rat<tab><tab><tab>5x"


def waiting():
    return [form.label for form in unfinished.left_behind()[0].values()]


def test_a_grid_comes_back_with_its_bad_cell_and_its_cursor(gm):
    gm().press(RAT).stop()
    user = gm()
    assert user.sees(OFFER) and user.sees("Sewer")
    assert user.press("<enter>").sees("5x")
    assert (user.press("7<ctrl+g>")["rat"].hp, user.session.title) == (7, "Sewer")
    user.stop()
    assert not waiting()


def test_it_is_offered_too_when_the_program_starts_on_a_file(gm):
    gm().press(RAT).stop()
    assert gm("warehouse").sees(OFFER)


@pytest.mark.parametrize(("keys", "left"), [("2", ["Sewer"]), ("<escape>", ["Sewer"]), ("1", ["Sewer"]), ("3", [])])
def test_only_throwing_it_away_drops_it(gm, keys, left):
    gm().press(RAT).stop()
    gm().press(keys).stop()
    assert waiting() == left


@pytest.mark.parametrize("keys", ["<escape>3", "<ctrl+q>3", "<backspace><ctrl+g>", "<backspace><ctrl+s><enter>"])
def test_a_form_that_was_finished_saved_or_thrown_away_leaves_nothing(gm, home, keys):
    user = gm().press(RAT)
    user.screen()
    user.press(keys).stop()
    assert not list(home.glob("unfinished/*"))


def test_an_editor_over_a_grid_comes_back_over_it(gm):
    gm().press(RAT + "<backspace><ctrl+e><ctrl+f>will<enter>4").stop()
    assert gm().press("<enter><enter><ctrl+g>")["rat"].will == 4


def test_a_sheet_comes_back_in_its_session_and_is_not_applied_until_enter(gm):
    gm("warehouse").press("<enter>EAyako").stop()
    user = gm().press("<enter>")
    assert user.sees("Ayako") and user["aya"].name == "Aya"
    assert user.press("<enter>")["aya"].name == "Ayako"


def test_what_happened_since_is_not_undone_by_an_old_sheet(gm):
    gm("warehouse").press("<enter>EAyako").stop()
    gm().press("2<enter>").command("set aya hp_now=3 weapon.pistol.ammo=1").stop()
    aya = gm().press("<enter><enter>")["aya"]
    assert (aya.name, aya.hp_now, aya.weapon.ammo) == ("Ayako", 3, 1)


def test_rulings_and_newcomers_come_back_in_their_session(gm):
    gm("warehouse").press("=n").stop()
    user = gm().press("<enter><enter>NYeti<enter>30")
    assert user.session.fight.rulings.critical == "never"
    user.stop()
    assert gm().press("<enter><ctrl+g>")["yeti"].hp == 30


@pytest.mark.parametrize("damage", ["delete", "garble"])
def test_a_sheet_whose_session_has_gone_opens_as_a_new_encounter(gm, damage):
    path = gm("warehouse").press("EAyako").close()
    for each in path.parent.glob("*.toml*"):
        each.unlink() if damage == "delete" else each.write_text("=", encoding="utf-8")
    user = gm().press("<enter>")
    assert "opens as a new encounter" in user.notice
    assert [who.name for who in user.press("<ctrl+g>").session.fight.combatants.values()] == ["Ayako"]


def test_two_trackers_keep_their_own_and_do_not_offer_each_others(gm):
    first = gm().press(RAT)
    first.screen()
    first.top.file._writing.result()
    second = gm()
    assert not second.sees(OFFER)
    second.press("n<enter>Bat").stop()
    first.stop()
    assert sorted(waiting()) == ["Bat", "Sewer"]


def test_of_two_trackers_that_offer_one_form_only_the_first_gets_it(gm):
    gm().press(RAT).stop()
    first, second = gm(), gm()
    first.press("1")
    assert "PID" in second.press("3").notice
    first.stop()
    assert waiting() == ["Sewer"]


def test_a_damaged_one_is_reported_and_left(gm, home):
    (path := home / "unfinished" / "a.json").parent.mkdir(parents=True)
    path.write_text('{"kind": "sheet"', encoding="utf-8")
    assert "a.json" in gm().notice and path.exists()


def test_the_gm_is_told_if_it_cannot_be_kept(gm, home):
    home.mkdir(exist_ok=True)
    (home / "unfinished").touch()
    user = gm().press("n<enter>R")
    user.screen()
    user.top.file._writing.result()
    assert user.sees("would be lost")
