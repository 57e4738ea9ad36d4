"""An import asks which field an unknown column is, and whether these are the party."""

from pathlib import Path

import pytest

from tracker.storage.sessions import saved

ROSTER = "name,hp,Agility,age\nZed,9,4,30\nYan,7,2,41\n"
PARTY = "Are these the party?"


def opened(gm, text):
    Path("new.csv").write_text(text, encoding="utf-8")
    return gm().press("onew<enter>")


def at_the_start(gm, text):
    Path("new.csv").write_text(text, encoding="utf-8")
    return gm(Path("new.csv"))


def added(gm, text):
    Path("new.csv").write_text(text, encoding="utf-8")
    return gm("warehouse").press("<ctrl+o>new<enter>")


def pasted_at_home(gm, text):
    return gm().paste(text)


def pasted_in_a_fight(gm, text):
    return gm("warehouse").paste(text)


def pasted_in_the_grid(gm, text):
    return gm().press("n<enter>").paste(text)


def finish(user, way):
    return user.press("<enter><ctrl+g>" if way is pasted_in_the_grid else "<enter>")


WAYS = [opened, added, pasted_at_home, pasted_in_a_fight, pasted_in_the_grid]


@pytest.mark.parametrize("way", [*WAYS, at_the_start])
def test_a_column_is_given_a_field_and_they_become_the_party(gm, way):
    user = way(gm, ROSTER)
    assert user.sees(PARTY) and user.sees('"Agility", "age"')
    assert not user.press("y<down><right>evade<enter>").sees('"Agility", "age"')
    zed = finish(user, way)["zed"]
    assert (zed.evade, zed.notes, zed.pc, zed.side) == (4, "age: 30", True, "party")
    assert [id for id in user.state["combatants"] if id.startswith("zed")] == ["zed"]
    assert saved.load(user.close()).fight.combatants["yan"].evade == 2
    assert len(saved.newest_first()) == 1


@pytest.mark.parametrize("way", WAYS)
def test_a_needed_column_under_an_unknown_name_can_be_pointed_out(gm, way):
    user = way(gm, "name,Life\nZed,9\n")
    user.press("<down><right>hp<enter>")
    assert finish(user, way)["zed"].hp == 9


def test_until_it_is_pointed_out_nothing_comes_in(gm):
    user = added(gm, "name,Life\nZed,9\n")
    assert user.sees('no "hp" column') and "cannot be imported" in user.press("<enter>").notice
    assert not user.press("<escape>").verbs


@pytest.mark.parametrize("way", WAYS)
def test_with_nothing_to_tell_or_ask_there_is_no_screen(gm, way):
    assert not way(gm, "name,hp,pc\nZed,9,yes\nYan,7,\n").sees("How this was read")


def test_reinforcements_are_foes_without_a_question(gm):
    user = gm("warehouse").press("<enter>").paste("name,hp\nZed,9\n")
    assert not user.sees(PARTY) and user["zed"].side == "foes"


@pytest.mark.parametrize("key", ["enter", "escape"])
def test_one_key_leaves_it_as_it_was_read(gm, key):
    user = added(gm, ROSTER).press(f"<{key}>")
    assert (user["zed"].side, user["zed"].notes, user.verbs) == ("foes", "Agility: 4\nage: 30", ["add"])
    assert user.sees("Order")


def test_changed_answers_are_still_one_step_to_undo(gm):
    user = added(gm, ROSTER).press("y<enter>")
    assert user.verbs == ["add"] and "zed" not in user.press("u").state["combatants"]


def test_a_field_that_the_values_do_not_fit_is_refused_with_the_cell(gm):
    user = added(gm, "name,hp,eyes\nZed,9,red\n").press("<down><right>evade<enter>")
    assert user.sees("column C (eyes)") and user.press("<enter>").sees(PARTY)
    assert "Nothing was imported" in user.press("<escape>").notice and not user.verbs


@pytest.mark.parametrize("key", ["<escape>", "q"])
@pytest.mark.parametrize("answer", ["y", "<down><right>weapon.damage<enter>"])
@pytest.mark.parametrize("way", [*WAYS, at_the_start])
def test_cancel_cancels(gm, way, answer, key):
    user = way(gm, "name,hp,weapon,harm\nZed,9,Axe,２D６\n").press(answer)
    assert user.sees("Esc Cancel")
    assert_nobody_came(user.press(key), way)


@pytest.mark.parametrize("way", [*WAYS, at_the_start])
def test_before_any_answer_the_bar_says_what_escape_does_and_how_to_cancel(gm, way):
    user = way(gm, ROSTER)
    assert user.sees("Esc Import as it is") and user.sees("u Cancel")
    assert_nobody_came(user.press("u"), way)


def test_cancelling_is_saved_and_keeps_the_steps_before_it(gm):
    user = gm("warehouse").press("<enter>").paste(ROSTER).press("u")
    assert user.verbs == ["start"] and "zed" not in saved.load(user.close()).fight.combatants


def assert_nobody_came(user, way):
    assert "Nothing was imported" in user.notice and not user.sees("Zed")
    if way in (added, pasted_in_a_fight):
        assert not user.verbs
    else:
        assert not saved.newest_first(with_missing=True)


def test_dodge_is_a_skill_until_the_gm_says_that_it_is_evade(gm):
    roster = "Name,HP,Initiative,Dodge,Armor,Attack,Damage,Weapon,Qty\nZed,9,8,3,1,5,1d6+2,Cutlass,1\n"
    user = added(gm, roster)
    assert user.sees("The skill dodge") and user.sees("not as Evade")
    zed = user.press("<down><right><enter><enter>")["zed"]
    assert (zed.evade, zed.skills, zed.weapon.hit, zed.weapon.damage) == (3, {}, 5, 2)


def test_a_column_can_be_a_skill_and_can_go_back_to_the_notes(gm):
    user = opened(gm, ROSTER).press("<down><right>skills agil<enter><down><right>will<enter><right>kept<enter><enter>")
    assert (user["zed"].skills, user["zed"].will, user["zed"].notes) == ({"Agility": 4}, 0, "age: 30")


def test_a_pieces_label_is_given_a_field_by_mouse(gm):
    status = '[{"label":"HP","value":3,"max":9},{"label":"x[/]","value":5,"max":0}]'
    user = gm("warehouse").paste(f'{{"kind":"character","data":{{"name":"霧島","status":{status}}}}}')
    user.click('Column "x[/]"').press("wil").click("Will").click(PARTY).press("<enter>")
    assert (user["霧島"].will, user["霧島"].pc) == (5, True)
