import json

import pytest

from tests.importers.reading import problem, read, reread, scores, sheets, warnings
from tracker.importers.merging import merge_files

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
    found = read(gcs(values, **parts), "personal")
    assert reread(found).newcomers == found.newcomers
    return found.newcomers[0].combatant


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
    melee = {"name": "Knife (Swung/Thrust)", "level": 12, "damage": ["sw+1 cut", "thr(2) imp"], "parry": "-1U"}
    ranged = {"name": "Knife (Thrown)", "range": 1600, "ammo": 9, "level": 10, "damage": "thr+1 imp", "parry": False}
    assert sheets(read(gcs(equipment=[knife])))[0]["weapon"] == [
        melee | {"weight": 0.5, "reach": "C,2"},
        ranged | {"weight": 0.5, "acc": 4, "half": 150, "reload_time": 3},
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
            item("Gas", entry("HT-2 aff")),
            item("Net", entry(level=None)),
            item("Sling", entry(id="W1", range="spec.")),
            item("Torch", entry("1d cr + 1 burn", st="")),
        ],
        spells=[{"name": "Light"}],
        skills=[{"name": "Guns", "specialization": "Pistol", "calc": {"level": 12}}, {"name": "Lore"}],
    )
    assert ([weapon.name for weapon in sheet.weapons], sheet.skills) == (["Torch"], {"Guns (Pistol)": 12})
    assert sheet.notes.splitlines() == [
        "Left to the GM: Gas [level 12, damage HT-2 aff]; Net [damage 1d+3 cut]; "
        "Sling [level 12, damage 1d+3 cut, range spec.]; Torch [1d cr + 1 burn]",
        "skills: Lore",
        "spells: Light",
    ]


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


def trait(name, *modifiers, **more):
    return {"name": name, "modifiers": [m if isinstance(m, dict) else {"name": m} for m in modifiers]} | more


def body(*locations, **more):
    rows = [
        {"id": id, "table_name": name, "slots": slots, "hit_penalty": penalty, "calc": {"dr": dr}}
        for id, name, slots, penalty, dr in locations
    ]
    return {"body_type": {"locations": rows} | more}


def test_size_counts_what_traits_add():
    smaller = {"type": "attribute_bonus", "attribute": "sm", "amount": -1, "per_level": True}
    assert orc(profile={"SM": 3}, traits=[trait("Small", levels=2, features=[smaller])]).sm == 1


@pytest.mark.parametrize(
    ("traits", "kind", "read_ones"),
    [
        ([trait("Injury Tolerance (No Blood, Unliving)")], "unliving", ()),
        ([trait("Injury Tolerance", "Homogeneous", {"name": "Diffuse", "disabled": True})], "homogenous", ()),
        ([trait("Injury Tolerance: No Brain"), trait("Diffuse"), trait("Unliving")], "diffuse", ("no-brain",)),
        ([trait("Injury Tolerance (@Kind@)", replacements={"Kind": "No Vitals"})], "living", ("no-vitals",)),
        ([trait("Fragile", "Unnatural"), trait("No Neck")], "living", ("unnatural", "no-neck")),
        ([trait("Hard to Kill", levels=2), trait("Hard to Kill 1")], "living", ("hard-to-kill 3",)),
        ([trait("Extra Attack"), trait("Hard to Subdue", can_level=True)], "living", ("extra-attack",)),
        ([trait("Diffuse", children=[]), trait("Combat Reflexes", id="Tx")], "living", ()),
    ],
)
def test_traits_that_the_rules_read(traits, kind, read_ones):
    sheet = orc(traits=traits)
    assert (sheet.body, sheet.traits, sheet.notes.replace("traits: No Blood", "")) == (kind, read_ones, "")


@pytest.mark.parametrize(
    ("given", "vulnerable"),
    [
        (trait("Vulnerability (Crushing x3)"), {"cr": 3}),
        (trait("Vulnerability", "@Common@", "Wounding ×4", replacements={"Common": "Impaling"}), {"imp": 4}),
        (trait("Vulnerability", {"name": "Common", "notes": "Heat/Fire"}, "Wounding x2"), {"burn": 2}),
        (trait("Vulnerability to Piercing Attacks"), dict.fromkeys(("pi-", "pi", "pi+", "pi++"), 2)),
        (trait("Vulnerability", "Silver", "Wounding x4"), {}),
        (trait("Vulnerability", "Crushing", "Wounding x2", "Fatigue Only by day"), {}),
    ],
)
def test_a_vulnerability_is_to_a_type_or_else_left_to_the_gm(given, vulnerable):
    sheet = orc(traits=[given])
    assert (sheet.vulnerable, sheet.notes.startswith("Left to the GM: Vulnerability")) == (vulnerable, not vulnerable)


def test_what_is_left_to_the_gm_comes_first_and_clutter_is_left_out():
    traits = [
        trait("Greed"),
        trait("Injury Tolerance", "Unliving", {"name": "Damage Reduction", "levels": 2}),
        trait("Damage Resistance", {"name": "Limited", "local_notes": "Fire"}, levels=3),
        trait("Immunity to @What@"),
    ]
    index = {"text": "Rules", "children": [{"text": f"Rule {n}", "reference": f"B{n}"} for n in range(100)]}
    found = read(gcs(traits=traits, notes=[index, {"text": "Hates elves (DF2:26).", "reference": "B1"}]))
    left = "Injury Tolerance (Damage Reduction 2); Damage Resistance 3 (Limited (Fire)); Immunity to ?"
    assert sheets(found)[0]["notes"] == f"Left to the GM: {left}\nHates elves.\ntraits: Greed"
    assert f"left to the GM, at the top of the notes: {left.replace(';', ',')}" in warnings(found)


def test_placeholders_are_filled_in_every_name():
    skill = {"name": "Guns", "specialization": "@Gun@", "replacements": {"Gun": "Rifle"}, "calc": {"level": 12}}
    sword = item("@Metal@ Sword", entry(), replacements={"Metal": "Bronze"})
    sheet = orc(skills=[skill], equipment=[sword])
    assert (list(sheet.skills), sheet.holding) == (["Guns (Rifle)"], "Bronze Sword")


@pytest.mark.parametrize(
    ("stored", "dr", "left"),
    [
        ({"all": 5, "piercing": 7, "cutting": 7}, "5/cut:12/pi:12", ""),
        ({"all": 1, "crushing": -2}, "1/0", ""),
        ({"all": 2, "Cutting & Impaling": 1, "pi+": 2}, "2/cut:3/imp:3/pi+:4", ""),
        ({"all": 2, "cold": 5}, 2, "Left to the GM: DR +5 (cold)"),
    ],
)
def test_a_typed_dr_is_added_to_all(stored, dr, left):
    sheet = orc(settings=body(("torso", "Torso", 0, 0, stored)))
    assert (sheet.dr, sheet.notes) == (dr, left)


@pytest.mark.parametrize(("under", "dr"), [("Flexible", "5*"), ("Steel", 5)])
def test_armour_is_flexible_if_every_layer_is(under, dr):
    features = [{"type": "dr_bonus", "locations": ["torso"], "amount": 2}]
    layers = [item("Vest", notes=said, features=features) for said in ("Flexible, concealable", under)]
    assert orc(settings=body(("torso", "Torso", 0, 0, {"all": 5})), equipment=layers).dr == dr


def test_a_beast_keeps_its_own_locations():
    parts = [
        ("brain", "Brain", 2, -7, 5),
        ("wing", "Wing", 4, -2, 1),
        ("leg", "Leg", 3, -2, 3),
        ("leg", "Leg", 3, -2, 3),
    ]
    sheet = orc(settings=body(*parts, ("torso", "Torso", 4, 0, 3), roll="3d"))
    assert [(p.word, p.kind, p.rolls, p.penalty, sheet.dr_at(p).all) for p in sheet.places.values()] == [
        ("torso", "torso", (15, 16, 17, 18), 0, 3),
        ("brain", "skull", (3, 4), -7, 5),
        ("wing", "limb", (5, 6, 7, 8), -2, 1),
        ("leg A", "leg", (9, 10, 11), -2, 3),
        ("leg B", "leg", (12, 13, 14), -2, 3),
    ]


def test_a_table_that_is_not_of_3d_is_left_to_the_gm():
    sheet = orc(settings=body(("torso", "Hull", 4, 0, 9), ("arm", "Crane", 2, -2, 3), roll="1d", name="Barge"))
    assert (sheet.locations, sheet.dr, sheet.armour) == ((), 9, {"arm": 3})
    assert sheet.notes == "Left to the GM: hit locations: Barge [Hull 9, Crane 3]"


@pytest.mark.parametrize(("own", "stored"), [("0", "11"), ("0F", "9F"), ("-1U", "7U"), ("0", "17")])
@pytest.mark.parametrize("load", ["2 lb", "50 lb"])
def test_a_parry_is_the_one_that_gcs_stored(own, stored, load):
    sword = entry(parry=own)
    sword["calc"]["parry"] = stored
    sheet = orc(equipment=[item("Sword", sword, weight=load)], traits=[trait("Combat Reflexes")])
    assert scores(sheet)[1] == int(stored.rstrip("FU"))
    assert (sheet.weapon.fencing, sheet.weapon.unbalanced) == ("F" in own, "U" in own)


@pytest.mark.parametrize(("level", "block", "skill", "bonus"), [(12, "11", 12, 2), (10, "10", 14, 0)])
def test_a_block_is_the_one_that_gcs_stored(level, block, skill, bonus):
    cloak = entry(level=level, block="0")
    cloak["calc"]["block"] = block
    db = {"type": "conditional_modifier", "situation": "to Dodge", "amount": 1}
    sheet = orc(equipment=[item("Cloak", cloak, features=[db])])
    assert (scores(sheet)[2], sheet.skills["shield"], sheet.block_bonus) == (int(block) + 1, skill, bonus)


def test_too_little_st_does_not_count_twice():
    sheet = orc(equipment=[item("Maul", entry(level=9, strength="15‡"))])
    assert (sheet.level_with(sheet.weapon), sheet.weapon.hands) == (9, 2)


@pytest.mark.parametrize(
    ("columns", "fields"),
    [
        ({"rate_of_fire": "3x9", "recoil": "1/4", "bulk": "-5*"}, {"rof": 3, "pellets": 9, "recoil": 1, "bulk": -5}),
        ({"shots": "6(3i)"}, {"ammo": 6, "reload_time": 18}),
        ({"shots": "1(2)"}, {"ammo": 1, "reload_time": 2}),
        ({"shots": "T(1)"}, {"ammo": 3, "thrown": True, "firearm": False}),
        ({"range": "1/2.5 mi"}, {"half": 1760, "range": 4400}),
        ({"range": "700 yd/2 mi"}, {"half": 700, "range": 3520}),
        ({"range": "x6/x10"}, {"half": 72, "range": 120}),
        ({"damage": {"st": "thr"}}, {"firearm": False}),
    ],
)
def test_the_columns_of_a_ranged_weapon(columns, fields):
    weapon = orc(equipment=[item("Thing", entry("4d pi", st="", id="W", range="50") | columns, quantity=3)]).weapon
    assert {key: getattr(weapon, key) for key in fields} == fields


@pytest.mark.parametrize(
    ("stored", "ours"),
    [
        ("6dx2(10) cr ex", "6dx2(10) cr ex"),
        ("8d cr ex [3d cut]", "8d cr ex [3d]"),
        ("4d [2d] cr ex", "4d cr ex [2d]"),
        ("1d-1 burn ex/point", "1d-1 burn ex/point"),
        ("2d fat", "2d fat"),
        ("3d(∞) cor", "3d(9999) cor"),
    ],
)
def test_damage(stored, ours):
    sheet = orc(equipment=[item("Thing", entry(stored, st=""))])
    assert (sheet.weapon.damage, sheet.notes) == ((ours,), "")


def test_spells_have_their_level_and_whatever_is_a_number():
    spells = [
        {"name": "Daze", "calc": {"level": 14}, "casting_cost": "3", "casting_time": "2 sec", "resist": "HT"},
        {"name": "Heal", "calc": {"level": 15}, "casting_cost": "1-4", "casting_time": "Varies"},
    ]
    sheet = orc(spells=spells)
    assert [(s.name, s.level, s.cost, s.time) for s in sheet.spells] == [("Daze", 14, 3, 2), ("Heal", 15, 1, 1)]
    assert [spell.resist and spell.resist.check for spell in sheet.spells] == ["ht", None]
    assert sheet.notes == "Left to the GM: what spells do [Heal: cost 1-4, time Varies]"


def test_attributes_of_dodge_and_move_override_ours():
    sheet = orc({"dodge": 12, "move": 10, "per": 13, "fp": 8}, equipment=[item("Sack", weight="30 lb")])
    assert (sheet.dodge, sheet.move, sheet.will, sheet.per, sheet.fp, sheet.encumbrance) == (11, 8, 9, 13, 8, 1)


def test_having_no_fp_does_not_weigh_anyone_down():
    sheet = orc({"fp": 0}, calc={"basic_lift": "7.2 lb"}, equipment=[item("Sack", weight="25 lb")])
    assert (sheet.encumbrance, sheet.move, sheet.tired) == (0, 5, False)


def test_a_sheet_with_no_weapon_says_so_unless_it_has_teeth():
    assert "fights with bare hands" in warnings(read(gcs()))
    found = read(gcs(traits=[trait("Teeth (Sharp)")], skills=[{"name": "Brawling", "calc": {"level": 13}}]))
    assert [(w["name"], w["level"], w["damage"]) for w in sheets(found)[0]["weapon"]] == [("Bite", 13, "thr cut")]
    assert "worked out from its traits: Bite" in warnings(found)


def test_an_import_names_the_full_rules_unless_the_gm_has_named_others(tmp_path):
    files = {"orc.gcs": gcs(), "plain.toml": "", "own.toml": "[rules]\ntl = 3\n"}
    for name, text in files.items():
        head, sheet = ("", "") if name == "orc.gcs" else ('ruleset = "gurps"\n', '[[combatant]]\nname = "Aya"')
        (tmp_path / name).write_text(head + text + sheet, encoding="utf-8")
    full, own = (merge_files([tmp_path / "orc.gcs", tmp_path / other]) for other in ("plain.toml", "own.toml"))
    assert (full.rulings.criticals, full.rulings.knockback, full.rulings.arcs) == (True, True, True)
    assert (own.rulings.criticals, own.rulings.tl) == (False, 3)
