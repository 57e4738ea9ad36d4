"""The library: the GM's own sheets, the stock opponents, and reinforcements from a file."""

import shutil

import pytest

from tests.support import ROOT, play_turn, session_from
from tracker.engine.message import Refusal
from tracker.play.dispatch import play_line
from tracker.play.sheet_sources import SheetSources
from tracker.rules import RULESETS, ruleset
from tracker.storage.home import library_file
from tracker.text.wording import Words

ENCOUNTER = """
[[combatant]]
name = "Aya"
pc = true
hp = 20
[[combatant]]
name = "Bosun"
count = 2
hp = 14
hidden = true
at = [1, 1]
weapon = [{ name = "Flare", kind = "small-arm", ammo = 2 }]
"""


def played(script, encounter=ENCOUNTER, **library):
    session = session_from(encounter)
    session.library = SheetSources(**library)
    for line in script.splitlines():
        play_line(session, line)
    return session


def names(session):
    return [c.name for c in session.fight.combatants.values()]


def refusal(session, line):
    before = session.fight
    with pytest.raises(Refusal) as refused:
        play_line(session, line)
    assert session.fight == before
    return Words().say(refused.value.message)


def test_a_kept_sheet_comes_back_fresh_in_another_session():
    played("damage bosun-b 9\nset bosun-b weapon.flare.ammo=0\nkeep bosun-b")
    session = played("start\nadd bosun count=3", '[[combatant]]\nname = "Nell"\nhp = 9')
    assert names(session) == ["Nell", "Bosun A", "Bosun B", "Bosun C"]
    bosun = session.fight.combatants["bosun-c"]
    assert (bosun.hp_now, bosun.weapon.ammo, bosun.hidden, bosun.at) == (14, 2, False, None)


def test_keeping_a_name_again_replaces_that_sheet_alone():
    session = played("keep aya,bosun-a\nset aya hp=25\nkeep aya")
    assert [(sheet["name"], sheet["hp"]) for sheet in SheetSources().own(session.rules)] == [("Aya", 25), ("Bosun", 14)]
    assert SheetSources().own(ruleset("gurps")) == []


def test_fields_given_with_add_change_the_copy_and_not_the_library():
    combatants = played("keep bosun-a\nadd Bosun hp=30\nadd Bosun").fight.combatants
    assert (combatants["bosun-c"].hp, combatants["bosun-d"].hp) == (30, 14)


def test_the_gms_own_sheet_outranks_a_stock_one():
    session = played('add "Street Thug" hp=99\nkeep street-thug\nadd "street thug"')
    assert session.fight.combatants["street-thug-b"].hp == 99


@pytest.mark.parametrize(
    "text", ["[[combatant", '[[combatant]]\nname = "X"', 'ruleset = "gurps"\n[[combatant]]\nname = "X"']
)
def test_a_broken_library_is_warned_of_passed_over_and_not_overwritten(text):
    path = library_file("personal")
    path.parent.mkdir(parents=True)
    path.write_text(text)
    session = played('add "Street Thug"\nadd "Mob Gunman"')
    assert names(session)[-2:] == ["Street Thug", "Mob Gunman"]
    (warning,) = session.library.take_warnings()
    assert str(path) in Words().say(warning)
    assert session.library.take_warnings() == []
    assert str(path) in refusal(session, "keep aya")
    assert path.read_text() == text


def test_a_file_brings_everyone_but_the_player_characters_already_here(tmp_path):
    (tmp_path / "more.toml").write_text(ENCOUNTER + '[[combatant]]\nname = "Nell"\npc = true\nhp = 9')
    session = played("add file=more.toml", near=tmp_path)
    assert names(session) == ["Aya", "Bosun A", "Bosun B", "Bosun C", "Bosun D", "Nell"]


def test_a_session_brings_its_combatants_with_their_wounds(tmp_path):
    shutil.copy(ROOT / "saves" / "mid-fight.toml", tmp_path / "earlier.toml")
    finch = played("add file=earlier.toml", near=tmp_path).fight.combatants["finch"]
    assert (finch.hp_now, finch.hp, finch.marks) == (5, 11, {})


def test_an_example_is_found_by_its_name_alone():
    assert "Marksman" in names(played("add file=rooftop.toml"))


@pytest.mark.parametrize(("file", "cause"), [("ambush.toml", 'ruleset "gurps"'), ("nowhere.toml", "no such file")])
def test_a_file_that_cannot_be_used_is_refused_by_name(file, cause):
    message = refusal(played(""), f"add file={file}")
    assert file in message
    assert cause in message


def figures(sheet):
    lists = {key: [each | {"name": ""} for each in sheet.get(key, [])] for key in ("weapon", "spell", "locations")}
    return sheet | {"name": "", "notes": ""} | lists


@pytest.mark.parametrize("name", RULESETS)
def test_the_stock_opponents_have_the_same_figures_in_each_language_with_the_readers_first(name):
    english, japanese = (SheetSources(language).sheets(ruleset(name)) for language in ("en", "ja"))
    each = len(english) // 2
    assert each >= 12
    assert japanese == english[each:] + english[:each]
    assert [sheet["name"].isascii() for sheet in english] == [True] * each + [False] * each
    assert [*map(figures, english[:each])] == [*map(figures, japanese[:each])]


@pytest.mark.parametrize("name", RULESETS)
def test_every_stock_opponent_can_attack(name):
    for sheet in filter(lambda sheet: sheet["name"].isascii(), SheetSources().sheets(ruleset(name))):
        dummy = f'ruleset = "{name}"\n[[combatant]]\nname = "Dummy"\npc = true\nhp = 500'
        session = played(f'add "{sheet["name"]}"\nstart', dummy)
        if session.fight.actor.pc:
            play_line(session, "end")
        assert {"attack", "cast"} & {entry.verb for _, entry in play_turn(session).entries}, sheet["name"]


def test_adding_a_stock_sheet_with_changes_leaves_the_stock_alone():
    session = played('add "Street Thug" hp=1 weapon.lead-pipe.damage=9\nadd "Street Thug"')
    changed, fresh = list(session.fight.combatants.values())[-2:]
    assert (changed.hp, changed.weapon.damage, fresh.hp, fresh.weapon.damage) == (1, 9, 12, 2)


def test_a_control_of_text_direction_is_escaped_in_a_library_that_has_sheets_already():
    played('add Purser hp=9\nkeep purser\nadd "Mate\u202e" hp=9\nkeep mate')
    text = library_file("personal").read_text(encoding="utf-8")
    assert "Mate\\u202e" in text and "\u202e" not in text
