"""The full GURPS rules, played by the keys that a GM would press."""

import pytest

from tests.ui.gm import EXAMPLES
from tracker.text.log import tell
from tracker.ui.screens.forms.cells import every_cell

DUEL = """
ruleset = "gurps"

[[combatant]]
name = "Ines"
pc = true
speed = 7
skills = { acrobatics = 12 }
weapon = [{ name = "Sword", level = 15, damage = "1d+1 cut" }]

[[combatant]]
name = "Guard"
speed = 6
dodge = 8
dr = 2
weapon = [{ name = "Carbine", level = 14, damage = "2d pi", range = 100, rof = 12, recoil = 2, ammo = 30 }]

[[combatant]]
name = "Scout"
pc = true
weapon = [{ name = "Pistol", level = 12, damage = "2d pi", range = 100 }, { name = "Bomb", level = 12, damage = "2d cr ex", range = 20, thrown = true }]
"""  # noqa: E501


@pytest.fixture
def duel(gm, tmp_path):
    def start(**options):
        (file := tmp_path / "duel.toml").write_text(DUEL, encoding="utf-8")
        return gm(file, **options).press("<enter>")

    return start


def last(user):
    return next(entry for entry in reversed(user.session.history[:]) if entry.verb != "end")


def line_with(user, text):
    return " ".join(next(line for line in reversed(user.lines()) if text in line).strip("▐ ").split())


def headline(user):
    return tell(user.game.words, user.session.rules, last(user)).text


class TestComparing:
    def test_a_plain_attack_is_still_three_keys(self, duel):
        assert duel().press("a2 ").verbs[1:3] == ["attack", "end"]

    def test_each_place_has_its_level_dr_and_odds(self, duel):
        """At the arm: 4/216 + (177/216) × (160/216) lands. 1d+1 cut less DR 2 is 0, 1, 3, 4, 6 or 6, and 6 cripples."""
        user = duel().press("al")
        assert line_with(user, "right arm").startswith("9 right arm DR 2 ×1.5 13 63% 2.1 ")
        assert line_with(user, "neck").startswith("7 neck DR 2 ×2 10 ")
        assert not user.sees("vitals")

    def test_the_key_of_a_place_sets_it_and_it_stays_in_view(self, duel):
        user = duel().press("al7")
        assert "location neck" in line_with(user, "location")
        assert last(user.press("2")).answers["where"] == "neck"

    def test_a_barred_place_is_refused_and_the_list_stays(self, duel):
        user = duel().press("al3")
        assert "Only impaling, piercing or burning" in user.notice
        assert "where" not in last(user.press("<escape>2")).answers

    def test_the_best_deception_is_marked(self, duel):
        """Against a dodge of 12, a blow lands 28.1% of the time at level 15, 32.6% at 13 and 32.2% at 11."""
        user = duel().command("set 2 dodge=12").press("ae")
        assert [line.split()[0] for line in user.lines() if "←" in line and "defence" in line] == ["1"]

    def test_a_number_of_shots_waits_only_if_it_could_be_longer(self, duel):
        user = duel().press(" ah121")
        assert user["guard"].weapon.ammo == 18
        assert user.press("uah51")["guard"].weapon.ammo == 25

    def test_the_gms_damage_lists_the_places_without_odds(self, duel):
        user = duel().press("-6<enter><down>ttl")
        assert line_with(user, "skull") == "4 skull DR 4 ×4"


class TestOptions:
    def test_only_the_likely_ones_are_listed_and_the_menu_has_the_rest(self, duel):
        user = duel().press("a")
        assert user.sees("e deceptive")
        assert not user.sees("telegraphic")
        assert user.press(".").sees("t telegraphic")
        assert "telegraphic yes" in line_with(user.press("t"), "telegraphic")

    def test_the_range_is_remembered_between_two_and_missed_between_others(self, duel):
        user = duel().press(" a")
        assert user.sees("range not given")
        user.press("g10<enter>3 a")
        assert "range 10" in line_with(user, "g range")
        assert last(user.press("2")).answers["range"] == "10"
        assert "range" not in last(user.press(" a2")).answers
        assert "range" not in last(user.press(" a1")).answers

    def test_an_all_out_attack_can_charge(self, gm):
        user = gm("crypt").press("<enter>").command("set 6 at=6,5").press("asz6<right><right><enter>")
        assert (user["pike"].at, last(user).answers["style"]) == ((5, 5), "determined")

    def test_off_the_map_a_bomb_asks_who_is_near(self, duel):
        user = duel().press("  ").command("set 3 holding=Bomb").press("ac1:1<enter>2")
        assert last(user).answers["near"] == "1:1"


def test_a_defender_is_asked_once_with_the_chance_of_a_retreat(duel):
    user = duel(dice="table").press("a29<enter>")
    assert line_with(user, "with retreat") == "▸ 1 Dodge 8 success 26% with retreat 62%"
    assert not user.sees("feverish")
    assert user.press("rv<enter>").asked == "defend"
    assert user.sees("The level is 13")


@pytest.mark.parametrize("language", ["en", "ja"])
def test_every_manoeuvre_is_in_the_menu(gm, language):
    user = gm("crypt", language=language).press("<enter>.")
    for verb in ("evaluate", "feint", "posture", "cover", "grapple", "slam", "blast"):
        assert user.sees(user.game.words(f"verb.{verb}"))


@pytest.mark.parametrize(
    ("keys", "verb"), [(";2", "evaluate"), ("Q2", "feint"), ("_5", "posture"), ("g2", "grapple"), ("~2", "slam")]
)
def test_a_manoeuvre_has_a_key(duel, keys, verb):
    assert last(duel().press(keys)).verb == verb


def test_a_spell_at_one_target_takes_three_keys(gm):
    assert last(gm("crypt").press("<enter>    b16")).targets == ("salted-corpse",)


class TestHeadlines:
    def test_a_burst_gives_its_injury_once(self, duel):
        user = duel().press(" ").command("attack 3 shots=3 hit=10 defence=none damage=3 damage.2=4 damage.3=2")
        assert (
            headline(user)
            == "Guard → Scout, Carbine, 3 shots: HIT 10 vs 14, 3 hits, 9 injury in all, HP 10→1, reeling, shock"
        )

    def test_a_blast_is_placed_on_the_map_and_told_by_its_effects(self, gm):
        user = gm("gunfight").press("<enter>[<enter><down><enter>")
        assert last(user).answers["at"] == "1,3"
        assert "Marshal Reyes HP 11→" in headline(user)
        assert "fragment" not in headline(user)


def test_a_grenade_warns_of_friends_in_its_reach(gm):
    user = gm("gunfight").press("<enter>  ").command("set 4 holding=Grenade").press("a")
    assert user.sees(user.game.words("bar.catches-friend", n=6), 120, 36)


def test_a_vest_is_told_from_the_rest_of_the_body_once(gm):
    screen = gm("gunfight").press("<enter>").screen(120, 36)
    assert "DR elsewhere 0" in screen
    assert "face DR" not in screen


class TestEditor:
    def test_a_spell_is_added_from_the_menu_and_removed_by_the_key(self, duel):
        user = duel().press("E<f2>").click("Add spell").press("Spark<ctrl+f>Spark level<enter>")
        assert user.top.table["spell"] == [{"name": "Spark"}]
        assert user.press("<ctrl+x>").top.table["spell"] == []

    def test_each_of_the_new_fields_is_explained(self, gm):
        editor = gm(EXAMPLES / "crypt.toml").press("3E").top
        cells = every_cell(editor.fields, editor.table | {"locations": [{}]})
        keys = {"-".join(each.keys) for each in cells}
        assert {"spell-cost", "locations-like", "armour", "weapon-rof"} <= keys
        assert [key for key in keys if not editor.words.has(f"about-field.{key}")] == []
