"""Whatever is typed gives a value or a refusal."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rules.wording import worded
from tests.strategies import encounter_of
from tests.support import session_from
from tracker import rules as rulesets
from tracker.commands import grammar
from tracker.commands.typed_rolls import TypedRoll, read_typed_roll
from tracker.engine.actions import Command
from tracker.engine.dice import Dice, Stream, d6, read_dice, ways
from tracker.engine.message import Refusal
from tracker.engine.trials import Modifier, Roll
from tracker.play.dispatch import play_line
from tracker.rules.gurps.damage import read_damage
from tracker.text.wording import catalogue

PERSONAL = rulesets.ruleset("personal")
NUMBERS = ["0", "1", "2", "6", "12", "100", "9999", "10000", "9" * 5000, "３", "٣", "²"]
SIGNS = ["+", "-", "ー", "−", ",", "、", ".", " ", "　", ""]


def made_of(*pieces):
    return st.lists(st.sampled_from([*NUMBERS, *SIGNS, *pieces]), max_size=7).map("".join) | st.text(max_size=8)


@settings(max_examples=300)
@given(made_of("d", "D", "ｄ", "d6", "2d"))
def test_dice_are_read_or_refused(text):
    with suppress(Refusal):
        dice, constant = read_dice(text)
        assert read_dice(f"{dice}{constant:+}")[1] == constant
        assert dice.least <= dice.total(Stream(1, 0).roll("dice", dice)) <= dice.most


@settings(max_examples=300)
@given(made_of("t", "ｔ", "3,4,5", "+9999"), st.sampled_from([d6(1), d6(3), Dice((-4,)), Dice((20, -4))]))
def test_a_call_is_read_or_refused(text, dice):
    try:
        call = read_typed_roll(text)
    except Refusal:
        return
    assert read_typed_roll(str(call)) == call
    with suppress(Refusal):
        roll = Roll("hit", None, dice, [Modifier("field.hit", 2, True)])
        assert not call.numbers or dice.least <= call.shown(roll) <= dice.most


@settings(max_examples=300)
@given(
    st.tuples(st.sampled_from(["sw", "thr", "2d", "3", "振り", ""]), made_of("d", "(", ")", "(0.5)", "(2)")), st.data()
)
def test_gurps_damage_is_read_or_refused(start, data):
    try:
        harm = read_damage("".join(start) + data.draw(st.sampled_from([" cut", "pi++", " pi-", " 刺し", " x"])))
    except Refusal:
        return
    assert read_damage(str(harm)) == harm


@pytest.mark.parametrize("ruleset", rulesets.RULESETS)
def test_any_line_is_played_or_refused(ruleset):
    sessions = [session_from(encounter_of(ruleset, True), script) for script in ("damage 2 12", "start\n!attack 2")]
    rules = sessions[0].rules
    values = st.sampled_from(["aya", "2", "1,2", "yes", "none", "?", "again", "3d6", "t9", "'", '"', "#", "=", "\0"])
    values |= made_of("d", "t")

    @settings(max_examples=500)
    @given(st.sampled_from(sessions), st.sampled_from(list(rules.actions.values())), st.data())
    def check(session, action, data):
        keys = [*grammar.keys_of(action, session.fight), "hp", "hit", "hit@2", "at", "weapon.1.ammo", "roll", "value"]
        words = data.draw(st.lists(values | st.tuples(st.sampled_from(keys), values).map("=".join), max_size=3))
        try:
            said = play_line(session.copy(), " ".join([data.draw(st.sampled_from(["", "!"])) + action.verb, *words]))
        except Refusal as refusal:
            said = refusal.message
        worded(rules, said)

    check()


@given(st.text(max_size=12).filter(lambda text: "\\" not in text and not set(text) & set("＂“”")))
def test_a_written_command_reads_back(text):
    command = Command("spend", {"target": "aya", "amount": "1", "note": text.strip(" ,，、､") or "x"})
    assert grammar.parse(PERSONAL, grammar.written(PERSONAL.actions["spend"], command)) == command


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("  # only a comment", None),
        ("attack Dock Thug B hit=12 # it's \"close", Command("attack", {"target": "Dock Thug B", "hit": "12"})),
        ("mark 'Dock Thug' \"on fire #2\"", Command("mark", {"targets": "Dock Thug", "mark": "on fire #2"})),
        ("attack O'Hara", Command("attack", {"target": "O'Hara"})),
        ("attack 2 hit = 12", Command("attack", {"target": "2", "hit": "12"})),
        ("damage aya, goro 2d6 + 1", Command("damage", {"targets": "aya, goro", "amount": "2d6 + 1"})),
        ("note hp=3 was wrong", Command("note", {"text": "hp=3 was wrong"})),
        (
            "！　攻撃　“港の　用心棒”　命中＝１２",
            Command("attack", {"target": "港の　用心棒", "命中": "１２"}, forced=True),
        ),
        ("ＥＮＤ＃", Command("end")),
    ],
)
def test_grammar(line, command):
    assert grammar.parse(PERSONAL, line) == command


@pytest.mark.parametrize(
    ("text", "call"),
    [
        ("12-2+1", TypedRoll((12,), False, -1)),
        ("３、２、４", TypedRoll((3, 2, 4))),
        ("T17", TypedRoll((17,), True)),
        ("ー２", TypedRoll(modifier=-2)),
    ],
)
def test_calls(text, call):
    assert read_typed_roll(text) == call


@pytest.mark.parametrize(
    ("text", "reason"), [("101d6", "too-many-dice"), ("d1001", "too-many-sides"), ("0d6", "not-dice")]
)
def test_dice_past_a_limit_are_refused(text, reason):
    with pytest.raises(Refusal, match=reason):
        read_dice(text)


def test_the_ways_that_dice_fall():
    assert ways(Dice((4, -2))) == {-1: 1, 0: 2, 1: 2, 2: 2, 3: 1}


def test_a_seed_gives_the_same_dice_on_every_platform():
    assert Stream(1, 0).roll("hit", d6(6)) == (3, 6, 1, 6, 5, 6)


@pytest.mark.parametrize("ruleset", rulesets.RULESETS)
def test_the_japanese_that_is_shown_for_a_verb_a_key_or_a_condition_can_be_typed(ruleset):
    rules, entries = rulesets.ruleset(ruleset), catalogue(ruleset)
    untypeable = []
    for action in rules.actions.values():
        if grammar.match(entries[f"verb.{action.verb}"]["ja"], rules.actions, rules.glossary) != action.verb:
            untypeable.append((action.verb, entries[f"verb.{action.verb}"]["ja"]))
        keys = [*action.args, *action.options, *action.rolls]
        for key in keys:
            shown = entries[f"key.{key.partition('.')[0]}"]["ja"]
            if "." not in key and grammar.match(shown, keys, rules.glossary) is None:
                untypeable.append((key, shown))
    for condition in rules.conditions:
        if grammar.match(entries[f"condition.{condition}"]["ja"], rules.conditions, rules.glossary) != condition:
            untypeable.append((condition, entries[f"condition.{condition}"]["ja"]))
    assert not set(untypeable)
