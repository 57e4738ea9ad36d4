"""Preparing, improvising, correcting and patching up, by keys."""

from pathlib import Path

from tracker.importers.any_file import open_file
from tracker.storage.sessions import saved

AYA = "Aya<tab><tab>y<tab>20<tab>14<tab>4<tab>1<tab>6<tab>4<tab>s<enter>"


class TestGrid:
    def test_rows_become_a_fight(self, gm):
        user = gm().press(f"n<enter>{AYA}Rat<tab>2<tab><tab>3/5<enter>street<right>3<enter><enter>")
        assert list(user.state["combatants"]) == ["aya", "rat-a", "rat-b", *(f"street-thug-{x}" for x in "abc")]
        aya = user["aya"]
        assert (aya.pc, aya.reaction, aya.evade, aya.defence.bullet) == (True, 14, 4, 1)
        assert (aya.weapon.hit, aya.weapon.damage, aya.weapon.kind) == (6, 4, "small-arm")
        assert (user["rat-a"].hp_now, user["rat-a"].hp, user["rat-a"].weapons) == (3, 5, ())

    def test_the_columns_follow_the_ruleset(self, gm):
        user = gm().press("n2Ogre<tab><tab><tab>17")
        assert user.sees("ST") and user.screen().count("17") == 2  # HP follows ST.
        user.press("<tab>" * 6 + "12<tab>sw+2 cr<enter><enter>")
        assert (user["ogre"].hp, user["ogre"].weapon.damage) == (17, ("sw+2 cr",))

    def test_a_bad_cell_is_marked_where_it_is_and_nothing_typed_is_lost(self, gm):
        user = gm().press(f"n<enter>Ben<tab><tab><tab>1x<tab>9<enter>{AYA}<enter>")
        assert '"1x" is not a whole number' in user.notice
        assert user.sees("1x") and user.sees("small-arm")
        user.press("18<ctrl+g>")
        assert (user["ben"].hp, user["ben"].reaction, user["aya"].hp) == (18, 9, 20)

    def test_quitting_first_offers_to_save_a_file_that_reads_well(self, gm):
        user = gm().press(f"n<enter><up>Ferry<enter>{AYA}Rat<tab>2<tab><tab>5<ctrl+r>n<enter><ctrl+q>")
        assert not user.app_state.finished
        assert user.press("<enter><enter>").app_state.finished
        text = Path("ferry.toml").read_text(encoding="utf-8")
        assert text.startswith('title = "Ferry"\nruleset = "personal"\n\n[rules]\ncritical = "never"\n')
        assert text.endswith('[[combatant]]\nname = "Rat"\ncount = 2\nhp = 5\n')

    def test_a_pasted_roster_comes_in_with_its_bad_cell(self, gm):
        user = gm().press("n<enter>")
        user.paste("name\thp\tskills\nZed\t9\tjudo 2\nYan\tlots\t\n")
        assert '"lots"' in user.press("<enter>").notice
        assert user.press("7<ctrl+g>")["zed"].skills == {"judo": 2}

    def test_pasted_cells_fill_the_grid_from_the_cursor(self, gm):
        user = gm().press("n<enter>")
        user.paste("Zed\t\tyes\t9\nYan\t2\t\t7\n")
        assert list(user.press("<enter>").state["combatants"]) == ["zed", "yan-a", "yan-b"]


class TestEditor:
    def go_to(self, user, *path):
        while user.top.here[1].path != path:
            user.press("<tab>")
        return user

    def test_every_change_is_one_step(self, gm):
        user = gm("warehouse").press("<enter>2E")
        self.go_to(user, "skills").press("judo 4, 医学 1")
        self.go_to(user, "shield").press("y<tab>r")
        user.press("<ctrl+n>Baton<tab><tab>2<enter>")
        goro = user["goro"]
        assert (goro.skills, goro.shield.hand, goro.weapons[0].hit) == ({"judo": 4, "medicine": 1}, "right", 2)
        assert user.press("u")["goro"].shield is None

    def test_a_bad_value_is_shown_in_place_and_stops_the_change(self, gm):
        user = gm("warehouse").press("E")
        self.go_to(user, "hp_now").press("99")
        assert user.sees("is above the maximum")
        assert user.press("<tab><tab><enter>").top.here[1].path == ("hp_now",)
        assert user.press("7<enter>")["aya"].hp_now == 7

    def test_the_hand_follows_a_renamed_weapon(self, gm):
        user = gm("warehouse").press("E")
        assert self.go_to(user, "weapon", 0, "name").press("Luger<enter>")["aya"].holding == "Luger"

    def test_leaving_asks_before_throwing_changes_away(self, gm):
        user = gm("warehouse").press("EAyako<escape>")
        assert user.sees("not saved")
        assert user.press("3")["aya"].name == "Aya"

    def test_rulings_can_be_changed_and_undone(self, gm):
        user = gm("warehouse").press("=f<tab>10, 14<enter>")
        assert (user.session.fight.rulings.critical, user.session.fight.rulings.difficulty) == ("fumble", (10, 14))
        assert user.press("u").session.fight.rulings.critical == "check"


class TestReinforcements:
    def test_a_kept_sheet_is_found_by_a_few_letters_and_added_three_times(self, gm):
        gm("warehouse").press("-5<enter>7K7")
        user = gm("rooftop").press("<enter>Nfin 3<tab><enter>")
        assert [(user[f"finch-{x}"].hp_now, user[f"finch-{x}"].hidden) for x in "abc"] == [(11, True)] * 3

    def test_a_name_that_the_library_lacks_makes_a_new_sheet(self, gm):
        user = gm("warehouse").press("<enter>NYeti 2<enter>30<enter><enter>")
        assert (user["yeti-b"].hp, user.state["phase"]) == (30, "fight")

    def test_a_file_is_found_by_a_few_letters(self, gm):
        Path("wolves.csv").write_text("name,count,hp\nWolf,2,8\n")
        assert gm("warehouse").press("<ctrl+o>wol<enter>")["wolf-b"].hp == 8

    def test_a_pasted_sheet_joins(self, gm):
        user = gm("warehouse")
        user.paste('{"kind":"character","data":{"name":"霧島","status":[{"label":"HP","value":3,"max":9}]}}')
        assert user["霧島"].hp_now == 3

    def test_one_key_reveals_and_a_letter_that_tells_is_warned_of(self, gm):
        user = gm("warehouse").press("<enter>5H")
        assert user["docker-a"].hidden and "Docker B" in user.notice
        assert not user.press(" H")["docker-a"].hidden


class TestCorrecting:
    def test_amend_changes_one_roll_and_charges_a_point_after_the_turn_has_passed(self, gm):
        user = gm("warehouse").press("<enter>").command("attack 5 hit=5 evade=10 guard=18 damage=2").press(" ")
        user.press("M1+1<enter>1")
        assert (user["docker-a"].hp_now, user["aya"].sp, user.state["active"]) == (7, 1, "voss")
        assert user.press("u")["docker-a"].hp_now == 13

    def test_the_log_is_searched_filtered_and_reversed(self, gm):
        user = gm("warehouse").press("<enter>-3<enter>5 -4<enter>6 nthe ledger<enter>")
        assert user.press("/LEDGER<enter>").top.prompt.index.numbers == [6]
        assert user.press("<escape>L5").top.prompt.index.numbers == [2]
        user.press("r")
        assert (user["docker-a"].hp_now, user["docker-b"].hp_now) == (13, 9)

    def test_the_command_line_remembers_a_refused_line(self, gm):
        user = gm("warehouse").command("damage nobody 3")
        assert "nobody" in user.notice
        assert user.press(":<up><ctrl+w><ctrl+w>7 3<enter>")["finch"].hp_now == 8


def test_the_aftermath_leads_from_unconscious_to_the_table_and_the_next_fight(gm):
    user = gm("warehouse", dice="table").press("<enter>").command("set aya weapon.pistol.ammo=1")

    def conditions():
        return user.state["combatants"]["aya"]["conditions"]

    assert user.press("-26<enter>1F").sees("Aid by Nell 50%")
    user.press("<enter>3<enter>")
    assert conditions() == ["needs-treatment", "unconscious"]
    assert user.press("<right><enter>").sees("Take to hospital") and conditions() == ["near-death"]
    user.press("<enter>3<enter>")
    assert conditions() == ["out"]
    user.press("<enter><enter>A net broke the fall<enter>")
    assert (user["aya"].hp_now, user["aya"].sp) == (1, 1)
    assert user.click("Reload")["aya"].weapon.ammo == 8
    Path("next.csv").write_text("name,hp\nWolf,8\n")
    user.click("New foes").press("next<enter><enter>")
    assert (user.state["order"], user["aya"].hp_now, user["wolf"].number) == (["aya", "goro", "nell", "wolf"], 1, 4)


def test_a_bad_next_file_leaves_the_foes_where_they_are(gm):
    Path("next.csv").write_text("name,hp\nWolf,many\n")
    user = gm("warehouse").press("<enter>FR1<enter>u").click("New foes").press("next<enter>")
    assert "many" in user.notice
    assert (user.verbs, len(user.session.undone)) == (["start", "finish"], 1)


class TestStartScreen:
    def test_a_session_resumes_on_the_very_question(self, gm):
        first = gm("warehouse", dice="table").press("<enter>a512<enter>")
        first.close()
        user = gm()
        assert user.sees("Round 1 · Aya's turn") and user.sees("today")
        assert (user.press("<enter>").asked, user.session.draft.whole.answers["hit"]) == ("evade", "12")
        assert user.sees("Start") and user.sees("Roll it for me") and not user.notice

    def test_an_example_session_opens_as_a_copy(self, gm, home):
        assert gm("mid-fight").press("P").close().parent == home / "sessions"

    def test_rename_copy_delete_and_restore(self, gm, home):
        gm("warehouse").close()
        user = gm().press("rDocks<enter>c")

        def titles():
            return sorted(saved.load(path).title for _, path in saved.newest_first())

        assert titles() == ["Docks", "Docks (copy)"]
        user.press("d")
        assert titles() == ["Docks"] and len(list(home.glob("bin/*.toml"))) == 1
        user.press("u")
        assert titles() == ["Docks", "Docks (copy)"]

    def test_a_broken_file_lists_every_problem(self, gm):
        Path("bad.toml").write_text('[[combatant]]\nname = "A"\nhp = "x"\nreactoin = 2\n')
        user = gm().press("obad<enter>")
        assert user.sees("bad.toml:3") and user.sees('Did you mean "reaction"')


def test_the_fight_is_saved_as_an_encounter_and_as_a_replay(gm):
    user = gm("warehouse").press("<enter>-5<enter>7<ctrl+s>2<enter><ctrl+e>2<enter>")
    newcomers = {r.combatant.name: r for r in open_file(Path("the-warehouse.toml")).newcomers}
    assert (newcomers["Docker"].count, newcomers["Finch"].combatant.hp_now) == (2, 6)
    assert "Finch" in Path("the-warehouse-replay.md").read_text(encoding="utf-8")
    assert user.press("<ctrl+e>2the-warehouse.toml<enter>").sees("exists already")


def test_the_simulation_fills_in_and_leaves_the_session_alone(gm):
    user = gm("warehouse").press("<enter>S")
    user.top.thread.join()
    assert user.sees("1000/1000") and user.sees("party win")
    assert user.press("<escape>").verbs == ["start"]
    assert "two sides" in user.command("remove 4,5,6,7").press("S").notice


def test_a_simulation_can_be_stopped(gm):
    user = gm("ambush").press("S ")
    user.top.thread.join()
    assert user.top.tally.fights < 1000


def test_a_cell_typed_over_by_mistake_is_undone(gm):
    user = gm().press(f"n<enter>{AYA}<up>Bram<tab>2<ctrl+z><ctrl+z><ctrl+g>")
    assert list(user.state["combatants"]) == ["aya"]


def test_the_grid_takes_damage_as_the_sheet_shows_it(gm):
    user = gm().press("n<enter>Aya<tab><tab><tab>9<tab><tab><tab><tab><tab>1d6-1<tab>gun<tab>2<ctrl+g>")
    assert (user["aya"].weapon.damage, user["aya"].holding, user["aya"].sp) == (-1, "Small-arm", 2)


def test_the_aftermath_leads_to_the_worst_hurt_and_a_number_picks_another(gm):
    user = gm("warehouse").press("<enter>-3<enter>1-30<enter>3-30<enter>4F")
    assert user.top.context.selected == "nell"
    assert user.press("1<enter>").session.history[-1].targets == ("aya",)
    user.command("remove 5,6,7").press("4<enter>")
    assert (user.verbs[-1], user.session.history[-1].answers["by"]) == ("aid", "aya")


def test_an_encounters_notes_show_before_the_fight_and_are_kept_in_the_session(gm):
    user = gm("ambush")
    assert user.sees("Start this one with surprise")
    assert saved.load(user.close()).notes.startswith("Start this one")


def test_keeping_a_sheet_leaves_the_rest_of_the_library_as_it_was_written(gm, home):
    mine = '# Mine\n[[combatant]]\nname = "Orc"\nhp = 10\n\n# The big one\n[[combatant]]\nname = "Orc"\nhp = 30\n'
    (library := home / "library" / "personal.toml").parent.mkdir(parents=True)
    library.write_text(mine.replace("# The big", '[[combatant]]\nname = "finch"\nhp = 1\n# The big'))
    gm("warehouse").press("K7K7")
    text = library.read_text()
    assert text.startswith(mine[:40]) and text.endswith(mine[-50:])
    assert text.lower().count("finch") == 1 and "hp = 11" in text


def test_a_deleted_session_goes_back_where_it_was(gm, tmp_path):
    path = gm("warehouse", save=tmp_path / "camp.toml").close()
    user = gm().press("d")
    assert not path.exists()
    user.press("u")
    assert path.exists()
