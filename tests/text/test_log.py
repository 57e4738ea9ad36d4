"""How throws, reveals and edits read, to the GM and to the players."""

import pytest
from msgspec.structs import replace

from tests.support import session_from, tracker
from tracker.engine.events import remark
from tracker.engine.message import say
from tracker.text.log import summary
from tracker.text.wording import Words

ENCOUNTER = """
[[combatant]]
name = "Aya"
pc = true
hp = 20
reaction = 14
skills = "judo 3"
weapon = [{ name = "Grenade", kind = "thrown" }, { name = "Sword", damage = 2 }]
[[combatant]]
name = "Thug"
hp = 30
notes = "He guards the door of the warehouse until nine."
[[combatant]]
name = "Sniper"
hp = 9
hidden = true
"""


def told(entry, session, language):
    return summary(Words(language, session.rules.name), session.rules, entry)


def last(script, language):
    session = session_from(ENCOUNTER, script)
    return told(session.history[-1], session, language)


@pytest.mark.parametrize(
    ("command", "english", "japanese"),
    [
        ("set 3 hidden=no", "Reveal → Sniper", "公開 → Sniper"),
        ("set 2,3 hidden=yes", "Hide → Thug", "非公開 → Thug"),
        ("set 3 hidden=no hit=1", "Edit → Sniper: Hit 0→1, appears", "シート編集 → Sniper：命中値 0→1、登場"),
    ],
)
def test_a_reveal_is_called_one(command, english, japanese):
    assert (last(command, "en"), last(command, "ja")) == (english, japanese)


@pytest.mark.parametrize(
    ("edit", "english", "japanese"),
    [
        ("1 skills.judo=4", "judo 3→4", "柔道 3→4"),
        ("1 skills.judo=none skills.cooking=0", "judo 3→none, cooking none→0", "柔道 3→なし、cooking なし→0"),
        ("1 hp=15", "Max HP 20→15, HP 20→15", "最大HP 20→15、HP 20→15"),
        ("1 sp=2", "SP 0→2", "SP 0→2"),
        ("1 defence=2", "Defence 0→2", "防御値 0→2"),
        ("1 defence.bullet=2", "Defence Bullet 0→2", "防御値の銃弾 0→2"),
        ("1 weapon.sword.kind=heavy", "Sword Kind melee→heavy", "Swordの種別 白兵武器→重火器"),
        ("1 weapon.sword.hp=4", "Sword HP 10→4", "Swordの耐久力 10→4"),
        ("1 weapon.sword.name=Axe", "Sword Name Sword→Axe", "Swordの名前 Sword→Axe"),
        ("1 weapon=Axe", "Axe added", "Axeを追加"),
        ("1 weapon.sword=none", "Sword removed", "Swordを削除"),
        ("1 holding=sword", "In hand Grenade→Sword", "装備中の武器 Grenade→Sword"),
        ("1 shield=yes", "Shield added", "盾を追加"),
        ("1 traits=反射神経", "combat reflexes added", "反射神経を追加"),
        ("1 leader=yes", "Leader no→yes", "リーダー いいえ→はい"),
        ("1 at=1,2 facing=e", "Square none→1, 2, Facing north→east", "位置 なし→1, 2、向き 北→東"),
        ("2 side=party", "Side foes→party", "陣営 敵→味方"),
        (
            '2 notes="He guards the door of the warehouse until ten."',
            "Notes …use until nine.→…use until ten.",
            "メモ …use until nine.→…use until ten.",
        ),
    ],
)
def test_an_edit_has_its_old_and_new_values(edit, english, japanese):
    assert last(f"set {edit}", "en").partition(": ")[2] == english
    assert last(f"set {edit}", "ja").partition("：")[2] == japanese


def test_an_edit_that_an_older_release_stored_is_still_worded():
    session = session_from(ENCOUNTER, "set 1 skills.judo=4")
    old = replace(session.history[-1], events=(remark("edited", "aya", fields=(say("field.skills"),)),))
    assert told(old, session, "ja") == "シート編集 → Aya：技能を変更"


def test_a_ruling_is_logged_by_its_japanese_name():
    assert last("rule critical=fumble", "ja") == "裁定：「クリティカルの条件」を「ファンブル」に変更"


def test_a_dropped_weapon_still_leaves_the_hand_empty():
    assert "素手になる" in last("start\ndrop", "ja")


def test_a_saved_throw_is_a_throw_and_the_players_see_no_edited_value(tmp_path):
    encounter, saved = tmp_path / "encounter.toml", tmp_path / "saved.toml"
    encounter.write_text(ENCOUNTER, encoding="utf-8")
    script = "start\nattack 2 hit=3 evade=18\nset 2 skills.judo=77 evade=88 hp=99 weapon=Dirk\nset 1 hit=66\n"
    assert tracker("run", encounter, "--save", saved, stdin=script).returncode == 0
    own, public, watched = (
        tracker(*command, saved, "--lang", "ja").stdout
        for command in (["export", "--format=txt"], ["export", "--format=txt", "--players"], ["watch", "--once"])
    )
    for text in (own, public, watched):
        assert "Aya → Thug、Grenade、投擲：外れ" in text and "素手になる" not in text
    for secret in ("77", "88", "99", "66", "Dirk"):
        assert secret in own and secret not in public + watched
