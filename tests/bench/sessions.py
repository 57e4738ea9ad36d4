"""The sessions and encounters that the benchmark plays."""

import shutil

import tomli_w

from tests.support import play_turn, session_from
from tracker.play.dispatch import play_line
from tracker.storage.campaign_folder import evening_file
from tracker.storage.sessions import saved
from tracker.storage.sessions.store import Store

SHEETS = {
    "personal": {
        "hp": 20,
        "reaction": 10,
        "hit": 3,
        "evade": 3,
        "guard": 3,
        "defence": 1,
        "skills": {"dodge": 1, "guns": 2},
        "weapon": [{"name": "Pistol", "kind": "small-arm", "skill": "guns", "damage": 3}],
    },
    "gurps": {
        "st": 12,
        "dx": 12,
        "ht": 11,
        "dr": 2,
        "skills": {"sword": 13, "shield": 12},
        "shield": {"db": 1},
        "weapon": [{"name": "Sword", "skill": "sword", "damage": "sw+1 cut"}],
    },
}
EVERY_GURPS_SETTING = {"criticals": True, "knockback": True, "arcs": True, "location": "random", "surprise": "book"}
EFFECTS = [
    {"name": "blessed", "rolls": {"hit": 1}, "against": {"hit": -1}},
    {"name": "armoured", "stats": {"move": 1}, "rolls": {"damage": 1}},
]


def _text(ruleset, combatants, **more):
    return tomli_w.dumps({"title": "Benchmark", "ruleset": ruleset, **more, "combatant": combatants})


def _two_sides(sheet, combatants):
    return [{"name": name, "pc": name == "Hero", "count": combatants // 2, **sheet} for name in ("Hero", "Foe")]


def encounter(ruleset, combatants, **changes):
    return _text(ruleset, _two_sides(SHEETS[ruleset] | changes, combatants))


def gurps_on_a_map(combatants):
    """Every setting is on, and two lines face each other 6 metres apart."""
    sides = ("Hero", 0, "e"), ("Foe", 6, "w")
    everyone = [
        {"name": f"{name} {y}", "pc": name == "Hero", "at": [x, y], "facing": facing, **SHEETS["gurps"]}
        for name, x, facing in sides
        for y in range(combatants // 2)
    ]
    return _text("gurps", everyone, rules=EVERY_GURPS_SETTING)


def gunfight(combatants):
    """No two foes have the same HP and armour, so the odds on one are of no use for another."""
    pistol = {"name": "Pistol", "level": 15, "damage": "2d+2 pi", "range": 1800, "rof": 3, "recoil": 2, "ammo": 16}
    heroes = {"name": "Hero", "pc": True, "count": combatants // 2, "dx": 13, "weapon": [pistol]}
    foes = [{"name": f"Foe {n}", "hp": 10 + n, "dr": n % 3, "weapon": [pistol]} for n in range(combatants // 2)]
    return _text("gurps", [heroes, *foes], rules=EVERY_GURPS_SETTING)


def save_session(path, ruleset, combatants, commands):
    """A fight of attacks and ends of turns. Everyone bears two effects, and has so many HP that it goes on."""
    sheet = SHEETS[ruleset] | {"hp": 900, "effects": [effect["name"] for effect in EFFECTS]}
    session = session_from(_text(ruleset, _two_sides(sheet, combatants), effect=EFFECTS))
    play_line(session, "start")
    while len(session.history) < commands:
        play_turn(session)
    with Store(path) as store:
        store.save(session)
    return path


def save_repeated(path, session, times):
    """A session with that many copies of another's history. It can be read, but not undone."""
    long = saved.load(session)
    long.history.slots *= times
    with Store(path) as store:
        store.save(long)
    return path


def save_campaign(folder, session, evenings):
    """A campaign in which every evening is a copy of that session."""
    (folder / "evenings").mkdir(parents=True)
    (folder / "campaign.toml").write_text(encounter("personal", 12))
    for number in range(1, evenings + 1):
        shutil.copy(session, evening_file(folder, number))
    return folder
