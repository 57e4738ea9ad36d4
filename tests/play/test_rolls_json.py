"""The rolls that `run --json` lists, in the shipped rulesets."""

from tests.support import session_from
from tracker.engine.events import remark
from tracker.play.dispatch import play_line
from tracker.play.state_json import rolls_json

PERSONAL = """combatant = [
    { name = "Aya", pc = true, hp = 20, hp_now = 9, reaction = 9, hit = 5, body = 2, skills = { judo = 1 } },
    { name = "Thug", hp = 30, evade = 2, unarmed = 1 },
]"""
GURPS = 'ruleset = "gurps"\ncombatant = [{ name = "Aya", pc = true, dx = 16 }, { name = "Orc", count = 2, ht = 11 }]'


def rolls(encounter, script, line):
    return [tuple(roll.values()) for roll in rolls_json(play_line(session_from(encounter, script), line))]


def test_a_hit_a_defence_and_a_check_pass_or_fail_and_other_rolls_do_neither():
    line = "attack thug hit=12+1 evade=9 bonus=2 guard=3 critical=16 extra=4 damage=1"
    assert rolls(PERSONAL, "start\nmark thug defending", line) == [
        ("hit", "aya", 12, 5, True),
        ("evade", "thug", 9, 2, False),
        ("bonus", "thug", 2, 0),
        ("guard", "thug", 3, 0, False),
        ("critical", "aya", 16, 0),
        ("extra", "aya", 4, 0),
        ("damage", "aya", 1, 1),
    ]


def test_only_the_actors_side_of_a_contest_says_who_won():
    found = rolls(PERSONAL, "start", "grapple thug hit=18 evade=3 might=5 resist=6")
    assert found[2:] == [("might", "aya", 5, 1, False), ("resist", "thug", 6, 0)]


def test_a_roll_under_gives_the_level_that_was_used():
    assert rolls(GURPS, "start", "attack 2 style=moving hit=10") == [("hit", "aya", 10, 9, False)]


def test_the_gms_roll_is_nobodys_and_a_targets_is_theirs():
    assert rolls(GURPS, "", "damage 2,3 1d6+29 damage=1 death=5 death.2=18 death@3=18") == [
        ("damage", None, 1, 29),
        ("death", "orc-a", 5, 11, True),
        ("death.2", "orc-a", 18, 11, False),
        ("death", "orc-b", 18, 11, False),
    ]


def test_a_lone_target_takes_dice_given_under_its_name():
    assert rolls(GURPS, "", "damage 2 8 knockdown@2=18") == [("knockdown", "orc-a", 18, 11, False)]


def test_a_targets_dice_stay_theirs_alone_when_an_amendment_changes_how_many_there_are():
    more = rolls(GURPS, "damage 2 8 knockdown=18", "amend targets=1,2,3")
    assert [dice == 18 for _, _, dice, *_ in more] == [False, True, False]
    assert rolls(GURPS, "damage 2,3 8 knockdown@2=18", "amend targets=2") == [("knockdown", "orc-a", 18, 11, False)]
    script = "damage 2,3 8 knockdown@2=18\namend targets=2\namend knockdown=4"
    assert rolls(GURPS, script, "amend amount=7") == [("knockdown", "orc-a", 4, 11, True)]


def test_a_remark_leaves_out_what_a_session_could_not_store():
    assert remark("shout", at=None, n=0).args == {"n": 0}
