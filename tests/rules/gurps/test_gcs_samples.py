"""Real GCS sheets play with the figures that GCS stored in them."""

import json

import pytest
from msgspec.structs import replace

from tests.importers.reading import scores
from tests.support import tracker
from tracker.importers.any_file import open_file
from tracker.play.dispatch import play_line
from tracker.rules.gurps.damage import read_damage

# Dodge, parry and block with the weapon that is in hand.
DEFENCES = {
    "Draug": (13, 14, 14),
    "Orc Sergeant": (11, 13, 13),
    "Stone Golem": (9, 9, None),
    "John Bassey": (10, None, None),
    "Tiger": (10, None, None),
    "Goblin Berserker": (9, 10, 10),
}
TYPES = {"cr": "crushing", "cut": "cutting", "imp": "impaling", "pi-": "piercing", "pi+": "piercing", "burn": "burning"}


@pytest.fixture(params=DEFENCES)
def path(request, samples):
    return samples / "gcs" / f"{request.param}.gcs"


def sheet_of(session):
    (only,) = session.fight.combatants.values()
    return only


def entries(items):
    """Each item's name with each of its attacks, but for a shield's."""
    for item in items:
        shown = [e for e in item.get("weapons", []) if not e.get("hide") and "Shield" not in e.get("usage", "")]
        yield from ((item.get("description") or item["name"], entry) for entry in shown)
        yield from entries(item.get("children", []))


def test_defences(path):
    assert scores(sheet_of(open_file(path).session(1))) == DEFENCES[path.stem]


def test_every_attack_has_its_level_damage_and_parry(path):
    stored, c = json.loads(path.read_bytes()), sheet_of(open_file(path).session(1))
    db_outside_gcs = 1 if path.stem == "Goblin Berserker" else 0
    attacks = list(entries(stored.get("equipment", []) + stored.get("traits", []) + stored.get("advantages", [])))
    assert attacks
    for name, entry in attacks:
        calc = entry["calc"]
        (weapon,) = [
            w
            for w in c.weapons
            if w.name.startswith(name) and w.ranged == ("range" in entry) and c.level_with(w) == calc["level"]
        ]
        assert calc["damage"] in [str(read_damage(damage).at(c.st)) for damage in weapon.damage]
        if calc.get("parry", "")[:1].isdigit():
            assert scores(c, weapon.name)[1] == int(calc["parry"].rstrip("U")) + db_outside_gcs


def test_the_dr_of_every_location_stops_just_what_gcs_says(path):
    settings, session = json.loads(path.read_bytes())["settings"], open_file(path).session(1)
    c = sheet_of(session)

    def hurts(amount, type, where):
        play_line(session, f'damage "{c.name}" {amount} type={type} where={where}')
        after = sheet_of(session).hp_now
        session.undo()
        return after < c.hp

    for location in (settings.get("body_type") or settings["hit_locations"])["locations"]:
        where, stored = location["table_name"].lower().replace(" ", "-").replace("eyes", "eye"), location["calc"]["dr"]
        for type, word in TYPES.items():
            if type not in ("cr", "cut") or where not in ("eye", "vitals"):
                dr = stored["all"] + stored.get(word, 0)
                assert (dr > 0 and hurts(dr, type, where), hurts(dr + 1, type, where)) == (False, True), (where, type)


def test_a_sheet_survives_being_written_kept_and_saved(path, tmp_path):
    imported = sheet_of(open_file(path).session(1))
    written, saved = tmp_path / "written.toml", tmp_path / "saved.toml"
    tracker("import", path, "-o", written)
    name = f'"{imported.name}"'
    tracker("run", written, "--save", saved, stdin=f"keep {name}\nremove {name}\nadd {name}\n")
    session = open_file(saved)
    assert [entry.verb for entry in session.history][-2:] == ["remove", "add"]
    assert replace(sheet_of(session), number=imported.number) == imported
