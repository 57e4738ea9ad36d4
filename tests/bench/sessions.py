"""The sessions and encounters that the benchmark plays."""

import shutil

from tests.support import play_turn, session_from
from tracker.play.dispatch import play_line
from tracker.storage.campaign_folder import evening_file
from tracker.storage.sessions.store import Store

PERSONAL = """
[[combatant]]
name = "{name}"
pc = {pc}
count = {count}
hp = {hp}
reaction = 10
hit = 3
evade = 3
guard = 3
defence = 1
skills = {{ dodge = 1, guns = 2 }}

[[combatant.weapon]]
name = "Pistol"
kind = "small-arm"
skill = "guns"
damage = 3
"""

GURPS = """
[[combatant]]
name = "{name}"
pc = {pc}
count = {count}
st = 12
dx = 12
ht = 11
dr = 2
skills = {{ sword = 13, shield = 12 }}
shield = {{ db = 1 }}

[[combatant.weapon]]
name = "Sword"
skill = "sword"
damage = "sw+1 cut"
"""


def encounter(ruleset, combatants, hp=20):
    sheet = {"personal": PERSONAL, "gurps": GURPS}[ruleset]
    sides = (
        sheet.format(name=name, pc=pc, count=combatants // 2, hp=hp)
        for name, pc in (("Hero", "true"), ("Foe", "false"))
    )
    return f'title = "Benchmark"\nruleset = "{ruleset}"\n' + "".join(sides)


def save_session(path, combatants, commands):
    """A fight of attacks and ends of turns. Everyone has so many HP that it is still going on."""
    session = session_from(encounter("personal", combatants, hp=900))
    play_line(session, "start")
    while len(session.history) < commands:
        play_turn(session)
    with Store(path) as store:
        store.save(session)


def save_campaign(folder, session, evenings):
    """A campaign in which every evening is a copy of that session."""
    (folder / "evenings").mkdir(parents=True)
    (folder / "campaign.toml").write_text(encounter("personal", 12))
    for number in range(1, evenings + 1):
        shutil.copy(session, evening_file(folder, number))
    return folder
