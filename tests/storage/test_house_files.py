"""House rules in encounters, sessions and the library."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from tests.support import ROOT, session_from
from tracker import rules as rulesets
from tracker.engine import limits, turns
from tracker.engine.message import Refusal
from tracker.engine.sheets.house_tables import listed
from tracker.engine.sheets.tables import write_table
from tracker.history import validity
from tracker.history.validity import problems as state_problems
from tracker.importers.any_file import open_file
from tracker.importers.merging import merge_files
from tracker.play.dispatch import play_line
from tracker.play.sheet_sources import SheetSources
from tracker.play.state_json import state_json
from tracker.storage import home as folders
from tracker.storage.encounters import Encounter, read_encounter
from tracker.storage.errors import BadFile
from tracker.storage.library import Library
from tracker.storage.sessions import saved
from tracker.storage.toml.documents import parse_document
from tracker.text.wording import Words

SHEET = '[[combatant]]\nname = "Aya"\nhp = 9\ncounters = { mana = 3 }\n'
REACTOR = ROOT / "saves" / "reactor.toml"


def problems(text, language="en"):
    with pytest.raises(BadFile) as caught:
        session_from(text)
    return [Words(language, caught.value.ruleset).say(problem) for problem in caught.value.problems]


@pytest.mark.parametrize(
    ("kind", "line", "cause"),
    [
        ("effect", "rolls = { hitt = 1 }", 'No such roll: "hitt". Did you mean "hit"?'),
        ("effect", "against = { damge = 1 }", 'Did you mean "damage"?'),
        ("effect", "stats = { evad = 1 }", 'Did you mean "evade"?'),
        ("effect", 'stats = { "skills.dodg" = 1 }', 'Did you mean "dodge"?'),
        ("effect", "stats = { hp = 1 }", 'An effect cannot change "hp"'),
        ("effect", "stats = { sp = 1 }", 'An effect cannot change "sp"'),
        ("effect", "rolls = { hit = 1, '命中' = 2 }", '"hit" is given twice'),
        ("effect", 'ends = "bodi"', 'Did you mean "body"?'),
        ("effect", 'damage = "1d"\ntype = "impakt"', 'Did you mean "impact"?'),
        ("effect", 'type = "impact"', 'does nothing without "damage"'),
        ("effect", 'until = "roll"', 'does nothing without "rolls"'),
        ("effect", 'damage = "lots"', '"lots"'),
        ("effect", "skp = true", 'Did you mean "skip"?'),
        ("ability", "spend = { manna = 1 }", 'No such counter: "manna". Did you mean "mana"?'),
        ("ability", "spend = { mana = -1 }", "cannot be negative"),
        ("ability", 'effect = "light-wound"', "light wound"),
        ("ability", "half = true", 'does nothing without "resist"'),
        ("ability", "rounds = 2", 'does nothing without "effect"'),
        ("ability", "'判定' = 'wit'", 'Did you mean "wits"?'),
        ("combatant", 'abilities = ["Bolt"]', 'No such ability: "Bolt"'),
        ("combatant", 'effects = ["pron"]', 'Did you mean "prone"?'),
        ("combatant", 'weapon = [{ name = "Fang", inflicts = "stuned" }]', 'No such effect: "stuned"'),
        ("combatant", "counters = { sp = 2 }", "has a field of its own"),
        ("combatant", 'counters = { mp = "9/8" }', "8"),
        ("combatant", 'arrives = "soon"', 'neither a round nor "cue"'),
    ],
)
def test_a_wrong_one_is_refused_with_its_line_and_cause(kind, line, cause):
    text = f'{SHEET}[[{kind}]]\nname = "Thing"\n{line}\n' + ("hp = 5\n" if kind == "combatant" else "")
    (problem,) = problems(text)
    assert f"{7 + line.count(chr(10))}" in problem.partition("Thing")[0] and cause in problem
    assert problems(text, "ja") != [problem]


def test_an_effect_cannot_be_a_condition_or_be_there_twice():
    assert "own conditions" in problems(f'{SHEET}[[effect]]\nname = "転倒"')[0]
    assert "given twice" in problems(f'{SHEET}[[effect]]\nname = "wet"\n[[effect]]\nname = "Wet"')[0]


def test_only_the_broken_rule_is_blamed_and_not_the_sheet_that_names_it():
    assert len(problems(f'{SHEET}effects = ["wet"]\n[[effect]]\nname = "wet"\nskip = 7')) == 1


def test_a_difficulty_is_refused_where_checks_have_none():
    text = f'ruleset = "gurps"\n{SHEET}[[effect]]\nname = "wet"\nends = {{ check = "ht", difficulty = 2 }}'
    assert "no difficulty" in problems(text)[0]


def test_there_is_a_limit_in_a_file_and_in_play():
    full = SHEET + "".join(f'[[effect]]\nname = "e{n}"\n' for n in range(limits.HOUSE_RULES))
    assert "limit of 200" in problems(f'{full}[[effect]]\nname = "more"')[0]
    with pytest.raises(Refusal, match="too-many-rules"):
        session_from(full, "effect more skip=yes")


def test_a_label_that_looks_like_a_mistyped_effect_is_warned_of(tmp_path):
    rules = '[[effect]]\nname = "blinded"\n[[ability]]\nname = "Flash"\neffect = "blindd"\n'
    (path := tmp_path / "a.toml").write_text(SHEET + rules, encoding="utf-8")
    assert [warning.args["near"] for warning in open_file(path).warnings] == ["blinded"]


def with_library(encounter, script):
    session = session_from(encounter)
    session.library = SheetSources()
    return session, [play_line(session, line) for line in script.splitlines()]


def test_a_session_is_written_as_an_encounter_with_its_rules_and_its_absentees():
    session, _ = with_library(REACTOR.read_text(encoding="utf-8"), "leave director\nremove mika")
    again = session_from(Encounter.of(session).text()).fight
    assert again.house == session.fight.house
    assert [c.arrival for c in again.combatants.values() if c.offstage] == ["cue", 3, 3]
    assert again.combatants["ruiz"].own_counters == {"stims": (2, 2), "flashes": (0, 0)}


def test_adding_a_file_brings_what_its_sheets_need_and_says_what_it_does_not():
    own = '[[effect]]\nname = "Bleeding"\nskip = true\n'
    session, (reply,) = with_library(SHEET + own, f'add file="{REACTOR.as_posix()}"')
    house = session.fight.house
    assert ([*house.effects], [*house.abilities]) == (
        ["Bleeding", "blinded"],
        ["Flash grenade", "Stim", "Arc discharge"],
    )
    assert house.effects["Bleeding"].skip
    assert [Words().say(note).rpartition(": ")[2] for note in reply.notes] == ["Bleeding", "focused, Focus, reminder"]
    play_line(session, "reverse 1")
    assert session.fight.house == session_from(SHEET + own).fight.house


def test_merging_files_keeps_their_rules(tmp_path):
    (path := tmp_path / "a.toml").write_text(f'{SHEET}[[effect]]\nname = "wet"', encoding="utf-8")
    merged = session_from(merge_files([path, REACTOR]).text()).fight.house
    assert ([*merged.effects], len(merged.reminders)) == (["wet", "bleeding", "blinded", "focused"], 2)


def test_a_rosters_column_of_abilities_is_still_only_notes(tmp_path):
    (path := tmp_path / "a.csv").write_text("name,hp,abilities,effects\nOrc,9,darkvision,smelly\n", encoding="utf-8")
    assert open_file(path).fight().combatants["orc"].notes == "abilities: darkvision\neffects: smelly"


def test_a_kept_sheet_takes_its_rules_along_and_the_library_keeps_the_gms_comments():
    (path := folders.library_file("personal")).parent.mkdir(parents=True)
    mine = '[[combatant]]\nname = "Mika"\nhp = 3\n\n# Mine.\n[[effect]]\nname = "wet"  # Keep this.\n'
    path.write_text(mine, encoding="utf-8")
    with_library(REACTOR.read_text(encoding="utf-8"), "adjust mika flashes -2\nkeep mika\nkeep ability=focus")
    assert '# Mine.\n[[effect]]\nname = "wet"  # Keep this.' in path.read_text(encoding="utf-8")
    session, _ = with_library(SHEET, "add Mika\nability Focus\neffect wet")
    assert session.fight.combatants["mika"].own_counters == {"flashes": (2, 2)}
    assert session.fight.house.effects.keys() == {"blinded", "focused", "wet"}
    assert session.fight.house.abilities["Flash grenade"].range is None  # The GM's own, and not the stock one.


@pytest.mark.parametrize("name", rulesets.RULESETS)
def test_the_stock_has_a_dozen_in_each_language_and_each_can_be_brought_in(name):
    rules = rulesets.ruleset(name)
    english, japanese = (listed(Library(language).house(rules, every_language=False)) for language in ("en", "ja"))
    assert len(english["effect"]) + len(english["ability"]) >= 12
    for kind in ("effect", "ability"):
        assert [write_table(r).keys() for r in english[kind]] == [write_table(r).keys() for r in japanese[kind]]
        script = "\n".join(f"{kind} {rule.name}" for rule in (*english[kind], *japanese[kind]))
        session, _ = with_library(f'ruleset = "{name}"\n{SHEET}', script)
        assert listed(session.fight.house)[kind][-1] == japanese[kind][-1]


def test_an_old_label_that_is_now_a_condition_stays_a_label_and_an_old_neutral_side_opens(tmp_path):
    text = (ROOT / "tests" / "storage" / "frozen" / "format-1" / "personal.toml").read_text(encoding="utf-8")
    sheet = '[[combatant]]\nname = "Old"\nid = "old"\nside = "中立"\nhp = 9\nhp_now = 9\nnumber = 77\n'
    sheet += "marks = { surrendered = 0, offstage = 2, '降伏' = 0 }\n"
    text = text.replace("[[combatant]]\n", f"{sheet}[[combatant]]\n", 1).replace("order = [", 'order = ["old", ', 1)
    (path := tmp_path / "old.toml").write_text(text.replace("next_number = ", "next_number = 9", 1), encoding="utf-8")
    session = saved.load(path)
    old = state_json(session.rules, session.fight)["combatants"]["old"]
    assert (old["side"], old["conditions"]) == ("neutral", ["offstage", "surrendered", "降伏"])
    assert "old" in turns.upcoming(session.rules, session.fight)
    for label in ("降伏", "surrendered", "offstage"):
        play_line(session, f"unmark old {label}")
    assert not session.fight.combatants["old"].marks


@pytest.mark.parametrize("kind", ["effects", "abilities"])
def test_a_stored_rule_must_be_under_its_own_name(kind):
    session = session_from(SHEET, "effect wet skip=yes\nability Wet heal=1")
    (rule,) = getattr(session.fight.house, kind).values()
    damaged = replace(session.fight, house=replace(session.fight.house, **{kind: {"dry": rule}}))
    assert validity.problems(session.rules, damaged)
    assert not validity.problems(session.rules, session.fight)


@pytest.mark.parametrize("line", ["damage aya 2", "mark aya wet"])
def test_reversing_an_entry_that_was_damaged_by_hand_is_refused(line):
    session = session_from(SHEET, line)
    (entry,) = session.history
    session.history[0] = replace(entry, changes=tuple(replace(change, before="?") for change in entry.changes))
    with pytest.raises(Refusal):
        play_line(session, "reverse 1")


def test_a_campaign_or_library_may_check_a_skill_with_a_plus_in_its_name():
    text = """
    effect = [{ name = "hacked", ends = "wits+c++" }, { name = "jammed", ends = "[A+B]" }]
    combatant = [{ name = "Aya", hp = 9, skills = { "C++" = 3 } }]
    """
    campaign = read_encounter(parse_document(Path("campaign.toml"), text), library=True)
    rolled = [campaign.rules.checks.parts(effect.ends.check) for effect in campaign.house.effects.values()]
    assert rolled == [["wits", "C++"], ["A+B"]]
    assert not state_problems(campaign.rules, campaign.fight())
