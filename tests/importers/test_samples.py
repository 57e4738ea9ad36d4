"""Real files of other tools."""

import re

import pytest

from tests.importers.reading import problem, reread, sheets, warnings
from tracker.importers.any_file import open_file
from tracker.play.dispatch import play_line

CR, HPT = "combat-reflexes", "high-pain-threshold"

# ST, DX, IQ, HT, HP, speed, move, dodge and DR; traits; DB and shield skill; the weapon in hand.
GCS = {
    "Draug": ((22, 13, 10, 15, 27, 7, 7, 10, 6), {CR, HPT}, (2, 16), "Axe"),
    "Orc Sergeant": ((16, 12, 10, 12, 18, 6, 4, 8, "4/2"), {CR, HPT}, (2, 14), "Axe"),
    "Stone Golem": ((20, 11, 8, 14, 30, 6.25, 6, 9, 4), {HPT, "unnatural"}, None, "Huge Maul"),
    "John Bassey": ((12, 12, 12, 12, 12, 6, 6, 9, 0), {CR, HPT, "hard-to-subdue"}, None, "Colt Star Mod A pistol"),
    "Tiger": ((17, 13, 4, 11, 17, 6, 10, 9, 1), {CR}, None, "Teeth, Sharp"),
    "Goblin Berserker": ((14, 11, 8, 11, 14, 6, 5, 8, 2), set(), (1, 12), "Mace (Swing)"),
}
WEAPONS = {
    "Draug": {
        "Axe": {"level": 16, "damage": ("sw+2 cut",), "weight": 2},
        "Broadsword": {"level": 16, "damage": ("sw+1 cut", "thr+2 imp")},
        "Mail Gloves": {"level": 16, "damage": ("thr+2 cr",)},
    },
    "Orc Sergeant": {
        "Axe": {"level": 14, "damage": ("sw+2 cut",)},
        "Shortsword": {"level": 14, "damage": ("sw cut", "thr imp")},
        "Regular Bow": {"level": 14, "damage": ("thr+1 imp",), "range": 320, "acc": 2, "ammo": 1},
    },
    "Stone Golem": {
        "Huge Maul": {"level": 13, "damage": ("sw+6 cr",), "reach": 2, "weight": 6},
        "Stone Fist": {"level": 12, "damage": ("thr cr",)},
    },
    "John Bassey": {
        "Colt Star Mod A pistol": {"level": 14, "damage": ("2d+1 pi+",), "range": 1600, "acc": 1, "ammo": 9},
        "Natural Attacks (Bite)": {"level": 12},
        "Natural Attacks (Punch)": {"level": 14},
        "Natural Attacks (Kick)": {"level": 10},
    },
    "Tiger": {
        "Claws, Sharp (Feet)": {"level": 13, "damage": ("thr+1 cut",), "parry": "no"},
        "Teeth, Sharp": {"level": 15, "damage": ("thr cut",), "parry": "no"},
    },
    "Goblin Berserker": {
        "Mace (Swing)": {"level": 13, "damage": ("sw+5 cr",)},
        "Mace (Thrown)": {"level": 7, "range": 14},
        "Long Knife": {"level": 13},
        "Short Bow": {"level": 13, "damage": ("thr+1(2) pi",)},
        "Natural Attacks (Bite/Punch)": {"level": 13},
        "Natural Attacks (Kick)": {"level": 11},
    },
}


def opened(path):
    """Whatever is imported can be written, read back and fought."""
    found = open_file(path)
    assert reread(found).newcomers == found.newcomers
    assert play_line(found.session(1), "start")
    return found


def figures(sheet):
    return sheet.name, sheet.hp_now, sheet.hp, sheet.reaction, sheet.hit, sheet.evade


@pytest.mark.parametrize("name", GCS)
def test_gcs(samples, name):
    (c,) = opened(samples / "gcs" / f"{name}.gcs").fight().combatants.values()
    numbers = (c.st, c.dx, c.iq, c.ht, c.hp, c.speed, c.move, c.dodge, c.dr)
    assert (numbers, set(c.traits), c.shield and (c.shield.db, c.skills["shield"]), c.holding) == GCS[name]
    assert (c.name, c.hp_now) == (name, c.hp)
    assert {w.name: {key: getattr(w, key) for key in WEAPONS[name][w.name]} for w in c.weapons} == WEAPONS[name]


def test_what_a_gcs_sheet_leaves_in_the_notes_is_counted(samples):
    assert re.search(
        r"Tiger: only in the notes: .*[0-9]+ other traits", warnings(opened(samples / "gcs" / "Tiger.gcs"))
    )


def test_gcs_of_version_1(samples):
    assert "by way of a GCS 4 release" in problem(open_file, samples / "gcs" / "Wolf, Timber.gcs")


def test_udonarium_rooms(samples):
    room, saved = (opened(samples / "udonarium" / name) for name in ("data.xml", "sample-character.zip"))
    assert sorted(s["name"] for s in sheets(room)) == [
        kind + x for kind in ("キャラクター", "モンスター") for x in "ABC"
    ]
    assert (len(saved.newcomers), warnings(saved).count('"MP"')) == (12, 1)
    assert warnings(saved).splitlines()[1:] == ["キャラクターA-墓場 is left out: in the graveyard."]
    for sheet in sheets(room) + sheets(saved):
        assert (sheet["hp"], sheet["wits"], "MP: " in sheet["notes"], "筋力: 24" in sheet["notes"]) == (
            200,
            24,
            True,
            True,
        )


def test_udonarium_piece(samples):
    (sheet,) = sheets(opened(samples / "udonarium" / "piece.xml"))
    numbers = {"hp": 18, "hp_now": 7, "reaction": 11, "hit": 5, "skills": {"karate": 2}}
    assert sheet == {"name": "用心棒", "notes": "右腕に古傷。"} | numbers


def test_ccfolia(samples):
    found = opened(samples / "ccfolia.json")
    (sheet,) = sheets(found)
    assert figures(found.newcomers[0].combatant) == ("霧島 アヤ", 13, 20, 14, 6, 5)
    assert [sheet[key] for key in ("sp", "move", "body", "will", "defence")] == [2, 6, 2, 3, 1]
    assert sheet["skills"] == {"dodge": 2, "judo": 3}
    assert all(word in sheet["notes"] for word in ("元刑事", "3d6+", "MP", "職業", "知力"))


def test_roster(samples):
    found = opened(samples / "roster.csv")
    thugs = [(f"Dock Thug {x}", 12, 12, 8, 2, 2) for x in "ABC"]
    everyone = found.fight().combatants.values()
    assert list(map(figures, everyone)) == [("Aya", 20, 20, 14, 4, 5), ("Ben", 12, 24, 9, 3, 3), *thugs]
    pistol = {"name": "Pistol", "kind": "small-arm", "hit": 2, "damage": 4, "ammo": 8}
    assert [[sheet.get(key) for key in ("pc", "defence", "skills", "weapon")] for sheet in sheets(found)] == [
        [True, 1, {"dodge": 2, "judo": 3}, [pistol, {"name": "Knife", "damage": 1}]],
        [True, 2, {"medicine": 4}, [{"name": "Crowbar", "damage": 3}]],
        [None, None, {"brawl": 1}, None],
    ]


def test_japanese_roster(samples):
    found = opened(samples / "roster-ja.csv")
    thugs = [(f"チンピラ {x}", 12, 12, 8, 2, 2) for x in "ABC"]
    everyone = found.fight().combatants.values()
    assert list(map(figures, everyone)) == [("霧島　アヤ", 13, 20, 14, 6, 5), ("髙橋ソウ", 24, 24, 9, 3, -1), *thugs]
    assert [[sheet.get(key) for key in ("pc", "defence", "skills", "weapon")] for sheet in sheets(found)] == [
        [True, {"bullet": 2}, {"dodge": 2, "judo": 3}, [{"name": "拳銃", "kind": "small-arm", "damage": 4}]],
        [True, None, {"medicine": 4}, [{"name": "鉄パイプ", "damage": 3}]],
        [None, None, None, None],
    ]
    aya, sou, _ = (sheet["notes"] for sheet in sheets(found))
    assert (found.title, aya.startswith("年齢: "), sou.count("\n")) == ("第３話　港の倉庫", True, 1)
