import json

import pytest

from tests.importers.reading import problem, read, sheets, warnings

ATTRIBUTES = {"st": 12, "dx": 11, "iq": 9, "ht": 10, "hp": 14, "basic_speed": 5.25, "basic_move": 5, "will": 9}


def gcs(values=None, **parts):
    attributes = [{"attr_id": id, "calc": {"value": n}} for id, n in (ATTRIBUTES | (values or {})).items()]
    sheet = {"version": 5, "profile": {"name": "Orc"}, "attributes": attributes, "calc": {"basic_lift": "20 lb"}}
    return json.dumps(sheet | parts)


def entry(damage="1d+3 cut", level=12, st="sw", id="w1", **more):
    return {"id": id, "damage": {"st": st}, "calc": {"level": level, "damage": damage}} | more


def item(name, *weapons, weight="2 lb", **more):
    return {"description": name, "equipped": True, "calc": {"extended_weight": weight}, "weapons": weapons} | more


def orc(values=None, **parts):
    return read(gcs(values, **parts), "personal").newcomers[0].combatant


@pytest.mark.parametrize(
    ("weight", "move", "dodge"),
    [("20 lb", 5, 8), ("321 oz", 4, 7), ("20.5 kg", 3, 6), ("30001 g", 2, 5), ("1 tn", 1, 4), ("1,000 lb", 1, 4)],
)
def test_the_load_counts_what_is_not_equipped_too(weight, move, dodge):
    sheet = orc(equipment=[item("Sack", weight=weight, equipped=False)], other_equipment=[item("Cart", weight="9 tn")])
    assert (sheet.move, sheet.dodge) == (move, dodge)


@pytest.mark.parametrize(("basic", "move"), [(1, 1), (0, 0)])
def test_a_load_stops_nobody(basic, move):
    assert orc({"basic_move": basic}, equipment=[item("Sack", weight="1 tn")]).move == move


@pytest.mark.parametrize(
    ("feature", "bonus"),
    [
        ({"type": "attribute_bonus", "attribute": "dodge", "amount": 2}, 3),
        ({"type": "conditional_modifier", "situation": "to Dodge and Block", "amount": 2}, 1),
    ],
)
def test_nothing_counts_twice(feature, bonus):
    sheet = orc(
        calc={"basic_lift": "20 lb", "dodge_bonus": bonus, "dodge": [2]},
        traits=[{"name": "Race", "children": [{"name": "Enhanced Time Sense"}]}],
        equipment=[
            item("Cloak", entry(block="No"), features=[feature]),
            item("Shield", entry(block="+0"), features=[feature]),
        ],
    )
    assert (sheet.dodge, sheet.traits, sheet.shield.db, sheet.skills) == (8, ("combat-reflexes",), 2, {"shield": 12})
    assert [weapon.name for weapon in sheet.weapons] == ["Cloak"]


def test_version_2_has_other_names():
    locations = [{"id": "skull", "calc": {"dr": 5}}, {"id": "chest", "calc": {"dr": 3}}]
    sheet = orc(
        version=2, advantages=[{"name": "High Pain Threshold"}], settings={"hit_locations": {"locations": locations}}
    )
    assert (sheet.dr, sheet.traits) == (3, ("high-pain-threshold",))


def test_an_item_gives_a_weapon_for_each_level_and_each_throw():
    thrown = entry("1d imp", 10, "thr", "W1", usage="Thrown", range="150/1,600", accuracy="4+2", shots="8+1(3)")
    swung = entry(usage="Swung", reach="C,1", parry="-1U")
    knife = item("Knife", swung, entry("1d-1(2) imp", st="thr", usage="Thrust", reach="1-2*"), thrown, quantity=2)
    melee = {"name": "Knife (Swung/Thrust)", "reach": 2, "level": 12, "damage": ["sw+1 cut", "thr(2) imp"], "parry": -1}
    ranged = {"name": "Knife (Thrown)", "range": 1600, "ammo": 8, "level": 10, "damage": "thr+1 imp", "parry": False}
    assert sheets(read(gcs(equipment=[knife])))[0]["weapon"] == [
        melee | {"weight": 0.5},
        ranged | {"weight": 0.5, "acc": 4},
    ]


def test_the_best_of_the_equipment_is_in_hand():
    axes = [item("Axe", entry(level=level)) for level in (10, 13, 13)]
    sheet = orc(equipment=axes, traits=[{"name": "Claws", "weapons": [entry(level=18)]}])
    assert [(w.name, w.natural) for w in sheet.weapons][1:] == [("Axe B", False), ("Axe C", False), ("Claws", True)]
    assert sheet.holding == "Axe B"


@pytest.mark.parametrize("st", [20, 41])
def test_damage_stays_in_dice_where_the_table_disagrees(st):
    assert orc({"st": st}, equipment=[item("Axe", entry())]).weapons[0].damage == ("1d+3 cut",)


def test_what_the_rules_cannot_use_is_in_the_notes():
    sheet = orc(
        equipment=[
            item("Bomb", entry("6dx2 cr ex")),
            item("Net", entry(level=None)),
            item("Sling", entry(id="W1", range="x6/x10")),
            item("Torch", entry("1d cr + 1 burn", st="")),
        ],
        spells=[{"name": "Light"}],
        skills=[{"name": "Guns", "specialization": "Pistol", "calc": {"level": 12}}, {"name": "Lore"}],
    )
    assert ([weapon.name for weapon in sheet.weapons], sheet.skills) == (["Torch"], {"Guns (Pistol)": 12})
    for note in ("Bomb: level 12, damage 6dx2", "Net: damage", "x6/x10", "Torch: + 1 burn", "Light", "Lore", "will 9"):
        assert note in sheet.notes


def test_what_is_skipped_or_cut_is_listed():
    equipment = [
        item("Pack", equipped=False, children=[item("Axe", entry())]),
        item("Dart", entry(), quantity=0),
        item("Staff", entry(hide=True, usage="Swung")),
    ]
    traits = [{"name": "Combat Reflexes", "disabled": True}]
    found = read(gcs({"st": 0, "hp": 20_000}, version=6, equipment=equipment, traits=traits, profile={}))
    sheet = found.newcomers[0].combatant
    assert (sheet.name, sheet.st, sheet.hp, sheet.weapons, sheet.traits) == ("file", 1, 9999, (), ())
    for said in ("version 6", "hp is 20000", "Pack, Dart, Combat Reflexes, Staff (Swung)"):
        assert said in warnings(found)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (gcs(version=2, calc=None), "GCS 4"),
        (gcs(version=1), "GCS 4"),
        (gcs(type="template"), "template or library"),
        ('{"version": 5, "traits": []}', "template or library"),
        ('{"version": 5, "rows": []}', "template or library"),
    ],
)
def test_only_a_sheet_with_results_is_taken(text, said):
    assert said in problem(read, text)


def test_hp_that_is_cut_and_a_skill_that_is_there_twice_are_listed():
    data = json.loads(gcs(skills=[{"name": "Bow", "calc": {"level": level}} for level in (12, 14)]))
    data["attributes"].append({"attr_id": "hp", "calc": {"value": 10, "current": 15}})
    said = warnings(read(json.dumps(data)))
    assert "(15) is cut to the maximum (10)" in said
    assert "Bow is there twice" in said
