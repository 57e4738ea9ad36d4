"""What the players see of the GM's own rules."""

import pytest

from tests.play.players.shown import log, outputs
from tests.support import session_from
from tracker.export.sources import players_source, whole_source
from tracker.export.totals import fight_totals
from tracker.play.players.public import public

ENCOUNTER = """
rules = { critical = "never" }
effect = [
    { name = "bleeding", damage = "2", ends = "body", note = "Private." },
    { name = "cursed", damage = "1", ends = "body", secret = true },
    { name = "spellbound", skip = true, secret = true },
]
ability = [{ name = "Flame", everyone = true, targets = "several", damage = "3" }]
reminder = [{ round = 2, note = "Private." }, { round = 2, note = "A bell tolls.", public = true }]
combatant = [
    { name = "Aya", pc = true, hp = 30, reaction = 9, counters = { mp = 5 } },
    { name = "Rat", count = 2, hp = 30, counters = { mp = 5 } },
    { name = "Ogre", hp = 30, arrives = 2, reaction = -1 },
]
"""
HITS = "hit=18 evade=3 damage=4"


def after(script):
    return session_from(ENCOUNTER, f"start; {script}".replace("; ", "\n"))


@pytest.mark.parametrize(
    ("script", "lines"),
    [
        ("say The door creaks.", ["Say: The door creaks."]),
        ("end; end; end", ["Round 2", "Arriving: Ogre", "A bell tolls."]),
        ("damage ogre 5; mark ogre bleeding; check ogre body; enter ogre", ["Ogre appears"]),
        ("leave rat-a as=fled; damage rat-a 3", ["Leave → Rat A: fled, offstage"]),
        ("mark rat-a cursed rounds=1; unmark rat-a cursed; effect wet skip=yes; remind 3 x", []),
        ("mark rat-a cursed; end; end shake=18", ["Rat A 1 damage"]),
        ("mark aya cursed; damage aya 1; unmark aya cursed; effect cursed secret=no", ["Damage → Aya: HP 30→29"]),
        ("adjust aya,rat mp -1", ["Adjust counter → Aya, Rat A, Rat B: Aya mp 5→4"]),
        ("adjust rat mp -1", []),
        ("check rat-a wits; check aya wits secret=yes; check aya wits vs=ogre; check all wits", []),
        ("check aya wits check=18", ["Check, Wits → Aya: passes"]),
        ("use flame rat", ["Aya → Rat A, Rat B, Flame: Rat A 3 damage, Rat B 3 damage"]),
    ],
)
def test_the_public_log(script, lines):
    assert log(after(script))[2:] == lines


def test_a_volley_shows_only_the_members_in_view():
    assert log(after(f"end; volley aya {HITS}"))[2] == "Rat A and 1 more → Aya, Volley: 2 of 2 did damage, HP 30→22"
    session = after(f"set rat-b hidden=yes weapon=Fang holding=Fang; end; volley aya {HITS}")
    assert log(session)[2] == "Rat A → Aya, Volley: 1 of 1 did damage, HP 30→22"


def test_reversing_the_making_of_a_secret_effect_does_not_show_it_on_its_bearer():
    session = after("effect hexed secret=yes skip=yes; mark aya hexed; reverse 2")
    assert "hexed" in session.fight.house.effects
    assert "hexed" not in "".join(outputs(session))


def test_a_check_of_the_party_is_seen_though_one_of_them_is_away():
    assert log(after("add Ben pc=yes hp=9; leave ben; check party wits check=18"))[-1].endswith("Aya: passes")


def test_an_open_effect_is_seen_to_hurt_and_to_end():
    found = log(after("mark rat-a bleeding; end; end shake=18"))
    assert found[-2:] == ["Rat A suffers from bleeding, 2 damage", "Rat A is no longer bleeding"]


def test_nothing_shows_of_a_secret_effect_a_note_or_someone_yet_to_arrive():
    session = after("mark rat-a bleeding; end; mark aya cursed; mark rat-b spellbound")
    assert not [word for word in ("cursed", "spellbound", "Private", "Ogre") if word in "".join(outputs(session))]
    assert public(session).next == "Rat B"


def test_someone_who_has_left_is_out_of_the_order_but_still_in_the_log():
    session = after(f"attack rat-a {HITS}; leave rat-a")
    assert [seen.name for seen in public(session).order] == ["Aya", "Rat B"]
    assert "Aya → Rat A, bare hands: HIT, 4 damage" in log(session)


@pytest.mark.parametrize("source", [whole_source, players_source])
def test_the_replay_credits_each_member_of_a_volley_and_counts_an_effects_damage(source):
    made = source(after(f"mark rat-a bleeding; use flame rat-b; end; volley aya {HITS} damage@rat-b=1"))
    totals = fight_totals(made, made.moments)
    found = {each.member.name: (each.dealt, each.taken) for each in totals.combatants if each.dealt or each.taken}
    assert (found, totals.unclaimed) == ({"Aya": (3, 5), "Rat A": (4, 2), "Rat B": (1, 3)}, {None: 2})


def test_a_new_name_given_offstage_is_not_used_in_earlier_entries():
    assert "Stranger" not in "".join(outputs(after(f"attack rat-a {HITS}; leave rat-a; set rat-a name=Stranger")))
