"""What a campaign's screens are made from."""

import dataclasses

import pytest
from msgspec.structs import replace

from tests.support import ROOT, session_from
from tracker import rules as rulesets
from tracker.engine.house.declared import Ability, Effect, HouseRules
from tracker.forecast.difficulty import with_count
from tracker.play.campaigns.evenings import evening_to_play, load_evening, open_evening
from tracker.play.campaigns.overview import Party, past_evenings, prepared_fights
from tracker.play.campaigns.situation import situation
from tracker.storage.campaign_folder import evening_file
from tracker.storage.campaigns import making
from tracker.storage.campaigns.carrying import read_campaign
from tracker.storage.campaigns.house_rules import save_house_rules
from tracker.storage.errors import BadFile
from tracker.storage.sessions import elsewhere, saved
from tracker.text.situation import heading, sections
from tracker.text.wording import Words


@pytest.mark.parametrize("name", rulesets.RULESETS)
def test_a_campaign_from_nothing_opens(name):
    rules = rulesets.ruleset(name)
    folder = making.new_campaign(rules, "港の夜", [])
    evening, store = open_evening(folder)
    store.close()
    session = saved.load(store.path)
    assert (evening.number, session.title, session.fight.rulings) == (1, "港の夜", rules.new_rulings())
    assert making.new_campaign(rules, "港の夜", []) != folder
    with pytest.raises(BadFile, match="folder-exists"):
        making.new_campaign(rules, "Other", [], folder)


def test_a_long_session_becomes_the_first_evening():
    script = "start\ndamage aya 5\nfinish\nremove nell\nadjourn"
    session = session_from((ROOT / "saves" / "warehouse.toml").read_text(encoding="utf-8"), script)
    folder = making.campaign_from(session, "Customs")
    assert load_evening(folder, 1).history == session.history
    assert [each.combatant.name for each in read_campaign(folder).newcomers] == ["Aya", "Goro"]
    second = evening_to_play(folder).session
    assert (second.title, {id: c.hp_now for id, c in second.fight.combatants.items()}) == (
        "Customs",
        {"aya": 15, "goro": 24},
    )


def test_a_campaign_elsewhere_is_listed_once(harbour, play):
    for _ in range(3):
        elsewhere.remember(evening_file(harbour, play("adjourn").number))
    assert (making.campaigns(), [path.name for _, path in saved.newest_first()]) == ([harbour.resolve()], ["03.toml"])


def test_each_prepared_fight_has_its_own_problem(harbour):
    (harbour / "bad.toml").write_text("title = 'Bad'\n[[combatant]]\nname = 'X'\n")
    (harbour / "other.toml").write_text("ruleset = 'gurps'\n[[combatant]]\nname = 'X'\n")
    (harbour / "roster.csv").write_text("name,hp\nRat,3\n")
    (harbour / "night.html").write_text("<p>")
    found = {fight.title: bool(fight.problems) for fight in prepared_fights(harbour)}
    assert found == {"bad": True, "The Docks": False, "other": True, "roster": False}


def test_past_evenings_have_their_fights_and_name_a_missing_one(harbour, play):
    for script in ("next docks\nstart\nfinish\nadjourn", "adjourn", ""):
        play(script)
    evening_file(harbour, 2).unlink()
    found = [(each.number, each.fights, each.adjourned, bool(each.problems)) for each in past_evenings(harbour)]
    assert found == [(3, [], False, False), (2, [], False, True), (1, ["The Docks"], True, False)]


def test_a_saved_fight_goes_on_following_the_house_rules(harbour):
    docks = with_count(Party.at(harbour).read(harbour / "docks.toml"), "thug", 5)
    assert making.save_prepared(harbour, docks, harbour / "docks.toml") == harbour / "docks.toml"
    text = (harbour / "docks.toml").read_text(encoding="utf-8")
    assert "count = 5" in text and "[[effect]]" not in text and "[rules]" not in text
    assert Party.at(harbour).read(harbour / "docks.toml") == docks
    named_so = making.save_prepared(harbour, dataclasses.replace(docks, title="Campaign"))
    assert [fight.path for fight in prepared_fights(harbour)] == [named_so, harbour / "docks.toml"]


def test_the_house_rules_are_rewritten_with_the_comments_kept(harbour):
    old = read_campaign(harbour)
    rulings = replace(old.rulings, tactics=True, wounds="always")
    house = old.house.with_rules(
        Effect(name="bleeding", damage="2d6", rolls={"hit": -1}), Ability(name="Flare", spend={"flares": 1})
    )
    assert save_house_rules(harbour, rulings, house)
    new, text = read_campaign(harbour), (harbour / "campaign.toml").read_text(encoding="utf-8")
    assert (new.rulings, new.house, new.newcomers) == (rulings, house, old.newcomers)
    assert all(part in text for part in ("# Our campaign", "true   # too slow", "# Knives", '"2d6"    # each turn'))
    assert save_house_rules(harbour, rulings, HouseRules()) and not read_campaign(harbour).house


def test_house_rules_that_a_sheet_needs_are_not_deleted(harbour):
    file = harbour / "campaign.toml"
    file.write_text(text := file.read_text(encoding="utf-8") + 'effects = ["bleeding"]\n', encoding="utf-8")
    with pytest.raises(BadFile):
        save_house_rules(harbour, read_campaign(harbour).rulings, HouseRules())
    assert file.read_text(encoding="utf-8") == text


def test_the_situation_recalls_the_last_evening(harbour, play):
    play("next docks\nstart\ndamage aya 12\nset aya weapon.pistol.ammo=5\ndamage thug-a,thug-b 12\nleave voss as=fled")
    play("finish\nnote Voss has the key.\nnote A slip\nundo\nleave goro as=absent\nadjourn")
    words, found = Words("en", "personal"), situation(play().session, evening_file(harbour, 2))
    lines = [heading(words, found), *(line for title, section in sections(words, found) for line in (title, *section))]
    assert [" ".join(line.split()) for line in lines if line] == [
        "Harbour · Evening 2 · Setup",
        "The party",
        "Aya 8/20 Pistol 5/8, SP 3, flares 3 light wound",
        "Away",
        "Goro 24/24 SP 0 absent",
        "Voss 18/18 fled",
        "The last fight",
        "The Docks · Evening 1 · the party won in round 1",
        "Fell: Thug A, Thug B",
        "Fled: Voss",
        "Your last notes",
        "Voss has the key.",
    ]
