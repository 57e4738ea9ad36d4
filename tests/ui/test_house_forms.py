"""Making house rules in the app, and carrying them wherever an encounter goes."""

from pathlib import Path

import pytest

from tests.support import session_from
from tracker import rules as rulesets
from tracker.engine.fields import fields_of
from tracker.engine.house.declared import Ability, Check, Effect, HouseRules, Reminder
from tracker.engine.sheets.house_tables import KINDS
from tracker.storage.library import Library
from tracker.ui.screens.forms.house.books import RuleBook
from tracker.ui.screens.forms.house.rule_fields import form_fields
from tracker.ui.screens.forms.house.rule_list import RuleList

PERSONAL = rulesets.ruleset("personal")


def fill(user, **typed):
    """Tab to each field of the open editor, and type in it."""
    for key, text in typed.items():
        for _ in range(200):
            if user.top.here[1].field.key == key.replace("_", "-"):
                break
            user.press("<tab>")
        user.press(text)
    return user


def house(user):
    return user.session.fight.house


class TestMarking:
    def test_an_effect_is_made_up_on_the_spot_and_undone_as_one(self, gm):
        user = gm("warehouse").press("<enter>t5gashed<tab><enter>1d6")
        assert user.sees("= 1d6 damage a turn")
        fill(user, lasting="2<enter>")
        assert (house(user).effects["gashed"].damage, user["docker-a"].marks) == ("1d6", {"gashed": 2})
        assert user.press("u").verbs == ["start"]

    def test_one_from_the_library_comes_in_with_the_mark(self, gm):
        user = gm("warehouse").press("t5poisoned")
        assert user.sees("from the library")
        user = gm(user.press("<enter>").close()).press("3<enter>")
        assert list(house(user).effects) == ["poisoned"] and user["docker-a"].marks == {"poisoned": 3}
        assert user.press("u").verbs == []

    def test_it_can_stay_a_mere_label_and_then_does_so_again(self, gm):
        user = gm("warehouse").press("t5poisoned<shift+tab><enter><enter>t6poisoned<enter><enter>")
        assert user.verbs == ["mark", "mark"] and not house(user)


class TestForm:
    def test_in_japanese_the_words_are_offered_and_read_back(self, gm):
        user = fill(gm("jinja", language="ja").press("%裂傷<enter>"), rolls="命")
        assert user.sees("→  命中")
        fill(user.press("<right>-1"), ends="<right>", ends_difficulty="2<enter>")
        made = Effect(name="裂傷", rolls={"hit": -1}, ends=Check(check="body", difficulty=2))
        assert house(user).effects == {"裂傷": made}
        assert user.press("%裂<enter>").sees("命中 -1") and user.press("<enter>").verbs == ["effect"]

    @pytest.mark.parametrize("example", ["warehouse", "ambush"])
    @pytest.mark.parametrize("language", ["en", "ja"])
    @pytest.mark.parametrize("place", range(3))
    def test_every_field_is_named_explained_and_in_view(self, gm, example, language, place):
        user = gm(example, language=language).press(f"%{'<down>' * place}<enter>")
        form, screen = user.top, user.screen()
        for index, each in enumerate(form.cells):
            form.index = index
            assert form.label(each) in screen and (language == "en" or not form.label(each).isascii())
            assert any(form.words.has(f"about-{group}.{each.field.key}") for group in ("rule", form.kind))

    def test_the_arrow_steps_on_from_its_own_word_but_leaves_one_that_was_typed(self, gm):
        user = fill(gm("warehouse").press("%qq<enter>"), ends="will<right>", type="<right><right>")
        assert (user.top.table["ends"], user.top.table["type"]) == ("will", "bullet")

    def test_every_field_of_a_rule_is_in_its_form(self):
        for kind, struct in KINDS.items():
            assert fields_of(struct).keys() <= form_fields(PERSONAL, kind, in_session=False).keys()

    @pytest.mark.parametrize(
        ("typed", "cause"),
        [
            ({"rolls": "hti -1"}, "hit"),
            ({"to": "Zed"}, "Zed"),
            ({"lasting": "2"}, "whom"),
            ({"name": "blinded"}, "already"),
        ],
    )
    def test_a_mistake_is_refused_at_its_field(self, gm, typed, cause):
        user = fill(gm("reactor").press("%qq<enter>"), **typed).press("<tab><enter>")
        assert (user.verbs, [user.top.here[1].field.key]) == ([], list(typed)) and cause in user.notice

    def test_an_ability_is_given_with_a_new_counter_and_kept(self, gm):
        user = gm("warehouse").press("1%Zap<down><enter>2d6")
        fill(user, spend="cells 1", keep="y<enter>")
        assert user.sees("which is not on the sheet of Aya")
        user.press("3<enter>")
        assert (user["aya"].ability_names, user["aya"].own_counters) == (("Zap",), {"cells": (3, 3)})
        assert Library().house(PERSONAL).abilities["Zap"] == Ability(name="Zap", damage="2d6", spend={"cells": 1})
        assert user.press("u").verbs == []

    def test_a_reminder_is_edited_in_its_place_and_deleted(self, gm):
        user = gm("reactor").press("%siren<enter>4<enter>")
        assert [reminder.round for reminder in house(user).reminders] == [4, 6]
        assert len(house(user.press("%siren<ctrl+x>")).reminders) == 1

    def test_one_in_use_is_not_deleted(self, gm):
        assert "Flash grenade" in gm("reactor").press("%blinded<ctrl+x>").notice

    def test_a_half_typed_one_comes_back(self, gm):
        gm("warehouse").press("%gashed<enter>1d6").stop()
        user = gm().press("1<enter>")
        assert house(user).effects["gashed"].damage == "1d6"

    def test_the_list_and_the_form_work_on_a_plain_value(self, gm):
        values, start = [], HouseRules(reminders=(Reminder(note="tide", round=2),))
        user = gm(screen=lambda state: RuleList(RuleBook(state, PERSONAL, start, values.append)))
        user.press("flash<enter><enter><ctrl+u>tide<ctrl+x>")
        assert [(list(v.abilities), list(v.effects), len(v.reminders)) for v in values] == [
            (["Flash grenade"], ["blinded"], 1),
            (["Flash grenade"], ["blinded"], 0),
        ]


class TestSheets:
    def test_the_editor_completes_a_name_and_offers_the_counter(self, gm):
        user = fill(gm("warehouse").press("1E"), abilities="fla<right><enter>").press("2<enter>")
        assert user["aya"].ability_names == ("Flash grenade",) and list(user["aya"].own_counters.values()) == [(2, 2)]
        assert "blinded" in house(user).effects

    def test_an_unknown_name_is_refused_at_its_field(self, gm):
        user = fill(gm("warehouse").press("1E"), effects="poisond<tab><enter>")
        assert user.top.here[1].field.key == "effects" and "poisoned" in user.notice

    def test_reinforcements_from_the_library_are_never_on_the_stage(self, gm):
        user = fill(gm("warehouse").press("<enter>Nthug 3<ctrl+e>"), arrives="3<enter><ctrl+g>")
        assert [c.offstage for c in user.session.fight.combatants.values()][-4:] == [False, True, True, True]


class TestCarrying:
    def test_a_session_saved_as_an_encounter(self, gm):
        user = gm("reactor").press("<ctrl+s>2out<enter>")
        assert session_from(Path("out.toml").read_text(encoding="utf-8")).fight.house == house(user)

    def test_the_grid_has_its_own_rules_and_what_its_sheets_need_even_after_a_crash(self, gm):
        user = gm().press("n1Rat<tab><tab><tab>5<ctrl+e>")
        fill(user, effects="poisoned<enter><f4>gashed<enter>2<enter><escape>").stop()
        user = gm().press("1<ctrl+s>out<enter><ctrl+g>")
        assert list(house(user).effects) == ["gashed", "poisoned"] and user["rat"].has("poisoned")
        assert session_from(Path("out.toml").read_text(encoding="utf-8")).fight.house == house(user)

    def test_a_file_that_is_added(self, gm):
        user = gm("warehouse").press("<enter><ctrl+o>reactor<enter>")
        assert "Arc discharge" in house(user).abilities
