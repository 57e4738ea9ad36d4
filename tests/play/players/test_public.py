"""No secret reaches the players, by the view or by their replay."""

import random
import re
from dataclasses import replace as changed

import pytest
from hypothesis import assume, given, note, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.play.players.shown import log, outputs
from tests.strategies import attempt, encounter_of, games, sessions
from tests.support import session_from
from tracker.engine.events import Remark, Rolled
from tracker.engine.message import say
from tracker.engine.trials import Modifier
from tracker.play.players.public import giveaways, public

# Any game, with secrets that can be searched for

SECRETS = [
    "add zq{n}name id=zq{n}id side=zq{n}side hidden=yes hp=30 {order}=11 weapon.zq{n}arm.damage={damage}",
    "set {who} name=zq{n}alias",
    "set {who} name=zq{n}alias hidden=yes",
    "set {hidden} name=zq{n}mask hidden=no",
    "set {hidden} hidden=no",
    "set {who} hidden=yes",
    "set {who} notes=zq{n}notes",
    "mark {hidden} zq{n}label rounds=1",
    "remove {hidden}",
    "damage {who},{hidden} 6",
    "!attack {hidden}",
    "note zq{n}note",
    "!other note=zq{n}note",
]
TOKEN = re.compile(r"zq\d+[a-z]+|狐|Beasts|手裏剣|牙")


class Witness:
    """Keeps its own account of what the players have been able to see, from the states alone."""

    def __init__(self):
        self.seen, self.names, self.hidden = set(), {}, {}

    def look(self, fight):
        # Someone who was removed in view stays known, even if a hidden newcomer is given the same id.
        for id in self.names.keys() - fight.combatants.keys():
            if not self.hidden[id]:
                self.seen |= self.names.pop(id)
        for c in fight.combatants.values():
            self.hidden[c.id] = c.hidden
            if not (c.hidden or c.offstage):
                marks = (mark for mark in c.marks if not getattr(fight.house.effects.get(mark), "secret", False))
                self.seen |= {c.side, *marks, *(weapon.name for weapon in c.weapons)}
                self.names.setdefault(c.id, set()).add(c.name)

    def allowed(self):
        names = [name for id, names in self.names.items() if not self.hidden[id] for name in names]
        return set(TOKEN.findall(" ".join([*self.seen, *names])))


def secret_line(session, chance, n):
    everyone = list(session.fight.combatants.values())
    return chance.choice(SECRETS if everyone else SECRETS[:1]).format(
        n=n,
        who=chance.choice([c.number for c in everyone] or [0]),
        hidden=chance.choice([c.number for c in everyone if c.hidden] or [0]),
        order=session.rules.order_field,
        damage='"1d cr"' if session.rules.name == "gurps" else 1,
    )


@pytest.mark.parametrize("ruleset", ["personal", "gurps"])
@pytest.mark.parametrize("house", [False, True], ids=["plain", "house rules"])
@settings(max_examples=20)
@given(data=st.data())
def test_no_output_holds_a_secret(ruleset, house, data):
    game = data.draw(games(ruleset, house=house))
    session, witness, chance = game.begin(), Witness(), random.Random(game.seed + 1)
    witness.look(session.fight)
    for n, line in enumerate(game.lines(session), 1):
        attempt(session, line)
        witness.look(session.fight)
        if chance.random() < 0.4:
            note(secret := secret_line(session, chance, n))
            attempt(session, secret)
            witness.look(session.fight)
        texts = outputs(session) if n in (game.length // 2, game.length) else [repr(public(session))]
        assert set(TOKEN.findall("\n".join(texts))) <= witness.allowed()


@pytest.mark.parametrize("ruleset", ["personal", "gurps"])
def test_the_secrets_that_are_searched_for_do_get_into_a_game(ruleset):
    session = session_from(encounter_of(ruleset, positions=False), "start")
    for n in range(150):
        attempt(session, secret_line(session, random.Random(n), n))
    found = TOKEN.findall(repr(session.history))
    assert {"name", "id", "side", "arm", "alias", "mask", "notes", "label", "note"} <= {
        re.sub(r"zq\d+", "", token) for token in found
    }


# Two sessions that differ only in their secrets


def with_other_secrets(session):
    rules, fight = session.rules, session.fight
    players = {id for entry in session.history for id, role in entry.cast.items() if role.pc}

    def other_sheet(c):
        c = replace(c, notes="other", number=c.number * 3, last_target=None)
        if c.hidden:
            return replace(c, name=f"Other {c.number}", side="others", at=(77, 77), weapons=(), holding=None)
        if c.pc:
            return c
        tougher = replace(c, hp=c.hp + 1, hp_now=c.hp_now + 1, weapons=(), holding=None)
        looks = [(rules.conditions_of(fight, each), each.incapacitated) for each in (c, tougher)]
        return tougher if looks[0] == looks[1] else c

    def other_event(event, cast):
        if isinstance(event, Rolled):
            modifiers = (Modifier("other", 7),)
            throws = tuple(
                t if t.who in players else replace(t, dice="9d9", shown=81, faces=(9,), modifiers=modifiers)
                for t in event.throws
            )
            score = event.verdict.score if event.verdict.word == "damage" else 99
            verdict = replace(event.verdict, score=score, against=98, steps=(say("step.times", n=97),))
            return replace(event, throws=throws, verdict=verdict)
        role = cast.get(event.who)
        if event.kind in ("hp", "points") and (role.hidden or not role.pc):
            return replace(event, args={key: n + 50 for key, n in event.args.items()})
        if (role and role.hidden) or event.kind in ("note", "amount", "joined", "dented", "soaked", "unrolled"):
            return replace(event, args=dict.fromkeys(event.args, "other"))
        return event

    def other_change(change):
        if change.field in ("", "name", "pc", "side", "hidden"):
            return change
        if change.field == "hp_now":
            return change if change.who in players else replace(change, before=change.before + 50)
        return replace(change, before=None, after=None)

    def other_entry(entry):
        return replace(
            entry,
            answers={},
            forced=not entry.forced,
            events=tuple(other_event(event, entry.cast) for event in entry.events),
            cast={id: replace(role, name="Other") if role.hidden else role for id, role in entry.cast.items()},
            changes=tuple(other_change(change) for change in entry.changes),
        )

    others = fight.put(*map(other_sheet, fight.combatants.values()))
    return changed(session, fight=others, history=[*map(other_entry, session.history)], seed=0, undone=[])


@settings(max_examples=50)
@given(sessions())
def test_other_dice_hp_numbers_and_hidden_sheets_give_the_same_output(session):
    attempt(session, "start")  # An aftermath is drawn from earlier sheets, which are not forged here.
    assume(session.fight.order)
    assert outputs(with_other_secrets(session)) == outputs(session)


PERSONAL = """
[[combatant]]
name = "Aya"
pc = true
hp = 20
reaction = 12
sp = 2
skills = { judo = 1 }
[[combatant]]
name = "Voss"
hp = 30
reaction = 8
sp = 2
"""
GURPS = """
ruleset = "gurps"
[[combatant]]
name = "Aya"
pc = true
speed = 12
[[combatant]]
name = "Voss"
st = 14
speed = 8
weapon = [{ name = "Axe", level = 14, damage = "sw cut" }]
"""
LURKER = '[[combatant]]\nname = "Lurker"\nside = "ghosts"\nhidden = true\nhp = 15\n'
PERSONAL_LURKER = PERSONAL + LURKER + 'reaction = 10\nshield = {}\nweapon = [{ name = "Dirk" }]\nskills = { judo = 1 }'
GURPS_LURKER = GURPS + LURKER + 'speed = 10\nweapon = [{ name = "Bow", level = 12, damage = "1d imp", range = 50 }]'
HIT = "hit=18 evade=3 guard=18 damage=4"


def short(text):
    return "" if "[[combatant]]" in text else text


@pytest.mark.parametrize(
    ("alone", "watched", "doings"),
    [
        (PERSONAL, PERSONAL_LURKER, "move\ncover deep\nend"),
        (PERSONAL, PERSONAL_LURKER, "drop\ndefend\nmark lurker cursed rounds=1\nend"),
        (PERSONAL, PERSONAL_LURKER, "damage lurker 99\nheal lurker 99\nreverse 4\nend"),
        (PERSONAL, PERSONAL_LURKER, "note boo\nroll 3d6\nspend voss 1\nset voss hp=40 hp_now=40 notes=x\nend"),
        (PERSONAL, PERSONAL_LURKER, "add Shade hp=5 hidden=yes\nremove lurker,shade"),
        (GURPS, GURPS_LURKER, "aim aya\nend"),
        (GURPS, GURPS_LURKER, "delay voss\nremove lurker"),
    ],
    ids=short,
)
def test_a_fight_with_someone_hidden_in_it_looks_like_one_without(alone, watched, doings):
    without, within = session_from(alone, "start\nend\nend"), session_from(watched, f"start\nend\n{doings}\nend")
    assert outputs(within) == outputs(without)
    assert public(within, 2) == public(without, 2)


# What the players do see


def test_a_hidden_turn_is_the_gms_and_is_never_next():
    session = session_from(PERSONAL_LURKER, "start")
    assert (public(session).next, public(session).gm_turn) == ("Voss", False)
    attempt(session, "end")
    view = public(session)
    assert (view.next, view.gm_turn) == ("Voss", True)
    assert [(seen.name, seen.active) for seen in view.order] == [("Aya", False), ("Voss", False)]


def test_only_player_characters_have_figures():
    aya, voss = public(session_from(PERSONAL, "start\ndamage aya,voss 3")).order
    assert (aya.hp, aya.counters, voss.hp, voss.counters, voss.hurt) == ((17, 20), {"sp": 2}, None, {}, True)


@pytest.mark.parametrize(
    ("encounter", "script", "last_line"),
    [
        (PERSONAL, f"attack voss {HIT}", "Aya → Voss, bare hands: HIT, 4 damage"),
        (PERSONAL, f"attack voss {HIT}\namend damage=6 sp=voss", "Aya → Voss, bare hands: HIT, 6 damage"),
        (PERSONAL, "damage voss 5\nheal voss 20", "Heal → Voss: healed"),
        (PERSONAL, "damage voss 5\nreverse 2", "Reverse: Voss healed"),
        (PERSONAL, "damage voss 5\nheal voss 20\nreverse 3", "Heal → Voss: healed"),
        (PERSONAL, "set voss hp_now=25\nreverse 2", "Round 1"),
        (PERSONAL, "set aya hp_now=15 notes=x", "Aya HP 20→15"),
        (PERSONAL, "add Brute hp=44", "Brute appears"),
        (PERSONAL_LURKER, "set lurker hp_now=3\nset lurker hidden=no hp_now=15", "Lurker appears"),
        (PERSONAL_LURKER, f"end\nattack aya {HIT}", "someone → Aya, Attack: HIT, 4 damage, HP 20→16"),
        (PERSONAL_LURKER, f"end\nbash aya {HIT}", "someone → Aya, Attack: HIT, 4 damage, HP 20→16"),
        (PERSONAL_LURKER, "end\nattack aya hit=3 evade=18\nset lurker hidden=no", "Lurker appears"),
        (
            PERSONAL_LURKER,
            "end\ngrapple aya then=pin hit=18 evade=3\nrelease",
            "someone, Release: Aya no longer pinned",
        ),
        (PERSONAL_LURKER, f"attack lurker {HIT}", "Round 1"),
        (PERSONAL_LURKER, "damage lurker,voss 4", "Damage → Voss: 4 damage"),
        (PERSONAL_LURKER, "damage aya,voss 99\nset voss hidden=yes", "Damage → Aya: HP 20→-79, unconscious"),
        (PERSONAL, "damage voss 4\nset voss hidden=yes\nremove voss", "Round 1"),
        (PERSONAL, "damage voss 4\nremove voss\nadd Voss hp=9 hidden=yes", "Voss leaves"),
        (PERSONAL, "give aya voss 1", "Aya gives to Voss: Aya SP 2→1"),
        (PERSONAL_LURKER, "give aya lurker 1", "Aya SP 2→1"),
        (PERSONAL_LURKER, "set lurker sp=1\ngive lurker aya 1", "Aya SP 2→3"),
        (PERSONAL, "give aya voss 1\nset voss hidden=yes", "Aya SP 2→1"),
        (PERSONAL_LURKER, "give voss lurker 1", "Round 1"),
        (PERSONAL_LURKER, "delay lurker", "Round 1"),
        (GURPS, "end\nattack aya st=9 hit=16", "Voss → Aya, Axe: MISS"),
    ],
    ids=short,
)
def test_the_public_log(encounter, script, last_line):
    assert log(session_from(encounter, f"start\n{script}"))[-1] == last_line


def test_a_choke_on_someone_hidden_does_not_show():
    choke = "grapple lurker then=choke hit=18 evade=3 might=18 resist=3 damage=1"
    assert log(session_from(PERSONAL_LURKER, f"start\n{choke}\nend\nend\nend\nhold")) == ["Start", "Round 1", "Round 2"]


def test_a_kind_of_remark_that_is_not_listed_stays_secret():
    session = session_from(PERSONAL, f"start\nattack voss {HIT}")
    before, entry = public(session), session.history[-1]
    session.history[-1] = replace(entry, events=(*entry.events, Remark("new", "voss"), Remark("new")))
    assert public(session) == before


@pytest.mark.parametrize(
    ("hidden", "warned"),
    [("a", ["Guard C"]), ("b", ["Guard C"]), ("c", []), ("bc", ["Guard A"]), ("abc", []), ("", [])],
)
def test_a_letter_that_gives_away_a_hidden_copy_is_warned_of(hidden, warned):
    script = "\n".join(["add Guard hp=9 count=3", *(f"set guard-{letter} hidden=yes" for letter in hidden)])
    assert [warning.args["name"] for warning in giveaways(session_from(PERSONAL, script).fight)] == warned
