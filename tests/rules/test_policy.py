import pytest

from tests.support import session_from
from tracker.commands import grammar
from tracker.engine.squares import distance
from tracker.engine.turns import most_commands
from tracker.play.dispatch import play, play_line


def fight(ruleset, sheet, script=""):
    encounter = f'ruleset = "{ruleset}"\ncombatant = [{{ name = "A", pc = true, hp = 20 }}, {{ name = "B", hp = 900 }}]'
    return session_from(encounter, f"set a notes=x {sheet}\nstart\n" + script.replace("; ", "\n"))


def verbs(session):
    """Play up to the end of the turn, and say what was done."""
    done = []
    while len(done) < most_commands(session.rules) and (command := session.rules.policy(session.fight)).verb != "end":
        play(session, command)
        done.append(command.verb)
    return " ".join(done)


CANNON = "weapon=Cannon weapon.cannon.kind=heavy weapon.cannon.ammo=1"
DART = "weapon=Dart weapon.dart.kind=thrown"
BOW = 'weapon=Bow weapon.bow.damage="1d imp" weapon.bow.range=50 weapon.bow.level=12 weapon.bow.ammo=1 holding=Bow'
AXE = 'weapon=Axe weapon.axe.damage="sw cut" weapon.axe.level=12'
APART = "set a at=0,0; set b at={},0"


@pytest.mark.parametrize(
    ("ruleset", "sheet", "script", "turns"),
    [
        ("personal", CANNON, "", ["switch brace", "attack", "reload brace", "attack"]),
        ("personal", DART, "", ["switch attack", "attack", "switch attack"]),
        ("personal", "weapon=Axe holding=Axe", "drop", ["pickup attack"]),
        ("personal", "", APART.format(16), ["dash", "move attack", "attack"]),
        ("personal", "", "mark a prone; " + APART.format(4), ["stand move", "attack"]),
        ("personal", "move=0", APART.format(4), ["defend"]),
        ("personal", "body=30", "end; grapple a hit=18 evade=3; end", ["escape", "attack"]),
        ("personal", "skills.judo=1", "!grapple b then=choke hit=18 evade=3 might=18 resist=3", ["hold"]),
        ("personal", "wits=30", "mark a dazed", ["recover attack"]),
        ("personal", "wits=-30", "mark a dazed", ["recover", "recover"]),
        ("personal", "", "damage a 20", [""]),
        ("gurps", AXE, "", ["switch", "attack"]),
        ("gurps", BOW, "", ["attack", "reload", "attack"]),
        ("gurps", BOW, APART.format(23), ["move", "attack"]),
        (
            "gurps",
            AXE + " holding=Axe ht=16",
            "damage a 11 knockdown=17",
            ["recover", "stand", "stand pickup", "attack"],
        ),
        ("gurps", "", APART.format(7), ["move", "step attack"]),
        ("gurps", "move=0", APART.format(3), ["step defend", "step attack"]),
        ("gurps", "hp_now=0 ht=16", "", ["endure attack"]),
        ("gurps", "hp_now=0", "endure check=18", [""]),
        ("gurps", "dx=2 speed=9", "", ["defend"]),
        ("gurps", "st=50", "", ["defend"]),
    ],
)
def test_the_policys_turns(ruleset, sheet, script, turns):
    session = fight(ruleset, sheet, script)
    played = []
    for _ in turns:
        played.append(verbs(session))
        play_line(session, "end")
        if session.fight.active == "b":
            play_line(session, "end")
    assert played == turns


@pytest.mark.parametrize("ruleset", ["personal", "gurps"])
def test_a_crowd_finds_its_way_round_itself(ruleset):
    session = fight(ruleset, "at=-20,0", "set b at=0,0 hp=9999 hp_now=9999")
    for n in range(7):
        play_line(session, f"add Friend hp=9 pc=yes at=-{21 + n},0")
    while session.fight.round < 12:
        if session.fight.active != "b":
            verbs(session)
        play_line(session, "end")
    squares = [c.at for c in session.fight.combatants.values() if c.pc]
    assert len(set(squares)) == 8
    assert all(distance(square, (0, 0)) == 1 for square in squares)


def test_the_nearest_foe_is_taken_and_then_the_most_hurt():
    session = fight("personal", "at=0,0", "set b at=5,0; add C hp=9 at=1,0; add D hp=9 hp_now=8 at=1,1")
    assert (
        grammar.written(session.rules.actions["attack"], session.rules.policy(session.fight))
        == "attack d weapon=unarmed"
    )


def gurps_answers(sheet, script=""):
    session = fight("gurps", f"speed=9 {sheet}", script)
    answers = session.rules.policy(session.fight).answers
    return {key: text for key, text in answers.items() if key not in ("target", "weapon")}


SPEAR = 'weapon=Spear weapon.spear.damage="1d+1 imp" holding=Spear weapon.spear.level='
GUN = 'weapon=Gun weapon.gun.damage="2d cr" weapon.gun.range=50 weapon.gun.level=12 holding=Gun weapon.gun.rof='


@pytest.mark.parametrize(
    ("sheet", "script", "answers"),
    [
        (SPEAR + "10", "", {"retreat": "yes"}),
        (SPEAR + "16", "mark b all-out", {"where": "vitals"}),
        (SPEAR + "16", "set b body=homogenous dodge=10", {"retreat": "yes", "deceptive": "2"}),
        (SPEAR + "12", "set b dr=9 armour.leg=0; mark b all-out", {"where": "right-leg"}),
        (GUN + "3", "", {"shots": "3"}),
        (GUN + "3 weapon.gun.ammo=2", "", {"shots": "2"}),
    ],
)
def test_a_gurps_attack_takes_the_options_that_pay(sheet, script, answers):
    assert gurps_answers(sheet, script) == answers


@pytest.mark.parametrize(
    ("sheet", "script", "turn"),
    [
        (AXE + " holding=Axe", "mark a unready", "ready"),
        ("", "mark a crippled-left-leg", "posture"),
        ("", "mark a crippled-left-leg; mark a sitting", "attack"),
        ("", "mark a off-balance", ""),
        ("traits=extra-attack", "", "attack attack"),
        ("", "end; grapple a hit=4; end", "escape"),
        ("", "!grapple b hit=4", "takedown"),
        ("", "!grapple b hit=4; mark b prone", "pin"),
        ("", "!grapple b where=neck hit=4", "choke"),
        (AXE + " holding=Axe weapon.axe.reach=2,3", APART.format(1), "step attack"),
        (BOW + " weapon.bow.reload_time=2", "!attack b; reload; end; end", "reload"),
    ],
)
def test_the_gurps_policy_deals_with_each_state(sheet, script, turn):
    assert verbs(fight("gurps", sheet, script)) == turn
