"""The open engine, shown by a ruleset that no line of the tracker names."""

import json
import random
import re
import shutil
from fractions import Fraction
from pathlib import Path

import icepool
import pytest

from tests.support import ROOT, installed, session_from, tracker
from tracker.commands import grammar
from tracker.engine import turns
from tracker.engine.actions import Command
from tracker.engine.message import Refusal
from tracker.engine.ruleset import Budget
from tracker.forecast import branches
from tracker.forecast.odds import odds
from tracker.forecast.simulation import margin, simulate
from tracker.history import validity
from tracker.history.session import DiceMode, Reply
from tracker.play.controller import Controller, PlayerQuestion
from tracker.play.dispatch import play_line
from tracker.play.players.public import public
from tracker.play.state_json import rolls_json, state_json
from tracker.storage.sessions import saved
from tracker.storage.sessions.store import Store
from tracker.text.forecasts import odds_lines
from tracker.text.log import reply_lines
from tracker.text.players import view_lines
from tracker.text.wording import Words

PACKAGE = Path(__file__).with_name("skirmish")
ENCOUNTER = PACKAGE / "encounter.toml"


@pytest.fixture(autouse=True)
def package(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "site" / "skirmish", copy_function=shutil.copy)
    with installed(tmp_path / "site", skirmish="skirmish:RULESET"):
        yield


def test_it_gets_the_gms_own_rules_and_keeps_its_own_volley_and_interrupt():
    script = """effect doomed damage=2 stats.aim=3 rolls.damage=1
        ability Zap everyone=yes damage=1d6 effect=doomed spend.luck=1
        add Imp hp=30 luck=1 aim=99
        add Bat hp=30 arrives=2
        start
        use zap imp damage=3
        attack 1 hit=10 damage=1"""
    session = session_from(ENCOUNTER.read_text(encoding="utf-8"), script)
    imp, (hit, damage) = session.fight.actor, rolls_json(Reply([(0, session.history[-1])]))
    assert (imp.hp_now, imp.luck, imp.aim, hit["bonus"], damage["bonus"]) == (27, 0, 99, 102, 1)
    assert "bat" not in session.fight.order
    assert (session.rules.actions["volley"].args, session.rules.actions["interrupt"].key) == ((), "i")
    for line in ("check imp aim", "effect wet ends=aim"):
        with pytest.raises(Refusal, match="no-checks"):
            play_line(session, line)


class Table(Controller):
    def __init__(self, script="start", session=None):
        super().__init__(session or session_from(ENCOUNTER.read_text(encoding="utf-8")))
        self.run(script)

    def run(self, script):
        """The last reply."""
        return [self.play_line(line) for line in script.split(";")][-1]

    def refusal(self, line):
        before = self.session.fight
        with pytest.raises(Refusal) as refused:
            self.run(line)
        assert self.session.fight is before
        return refused.value.message.key.removeprefix("refuse.")

    def command(self, line):
        return grammar.parse(self.session.rules, line, self.session.fight)

    def answers(self, *texts):
        """The key of each question, as it is answered."""
        keys = []
        for text in texts:
            keys.append(self.question.key)
            self.answer(text)
        return keys

    def odds(self, line):
        return odds(self.session.rules, self.session.fight, self.command(line))

    def reopened(self, path):
        with Store(path) as store:
            store.save(self.session)
        return Table("", saved.load(path))

    @property
    def turn(self):
        fight = self.session.fight
        return fight.round, fight.active, fight.main, fight.sub

    def hp(self, *ids):
        return [self.session.fight.combatants[id].hp_now for id in ids]


def test_it_imports_only_documented_modules_and_nothing_of_ours_names_it():
    page = (ROOT / "docs" / "new-ruleset.md").read_text(encoding="utf-8")
    source = (PACKAGE / "__init__.py").read_text(encoding="utf-8").replace("engine import turns", "engine.turns import")
    modules = re.findall(r"^from tracker\.(?:engine|rules\.common)\.(\w+) ", source, re.M)
    assert len(modules) == source.count("from tracker")
    assert [module for module in modules if not re.search(rf"\n\| [^|]*`{module}`", page)] == []
    ours = (path for path in (ROOT / "tracker").rglob("*") if path.suffix in (".py", ".toml"))
    assert [path for path in ours if "skirmish" in path.read_text(encoding="utf-8").lower()] == []


# The budget and the actor


def test_a_turn_has_three_attacks():
    table = Table()
    table.run("attack 2; attack 2; attack 3")
    assert (table.turn, table.refusal("attack 2")) == ((1, "ann", 0, 1), "main-spent")
    table.run("end; attack 1")
    assert table.turn == (1, "orc-a", 2, 1)
    assert (table.refusal("burst 1"), table.refusal("delay bo")) == ("needs-whole-turn", "delay-spent")
    table.run("undo; burst 1")
    assert table.turn == (1, "orc-a", 0, 0)


def test_a_command_for_someone_whose_turn_it_is_not_is_refused():
    table = Table()
    with pytest.raises(Refusal, match="not-their-turn"):
        table.play(Command("attack", {"target": "2"}, actor="bo"))
    assert table.play(Command("attack", {"target": "2"}, actor="ann")).entries[0][1].actor == "ann"


@pytest.mark.parametrize("phase", ["note before the fight", "start"])
def test_a_free_action_can_be_someone_elses_at_any_time_and_stays_theirs_when_amended(phase):
    table = Table(f"damage bo,ann 10; {phase}")
    turn = table.turn
    table.play(Command("rally", {"heal": "2"}, actor="bo"))
    table.run("amend heal=5")
    assert (table.hp("ann", "bo"), table.session.history[-1].actor, table.turn) == ([20, 25], "bo", turn)
    table.run("amend by=ann")
    assert (table.hp("ann", "bo"), table.session.history[-1].actor) == ([25, 20], "ann")
    table.run("damage bo 20")
    assert table.refusal("rally by=bo") == "incapacitated"


# Repeated and per-target rolls


def test_a_burst_is_typed_resumed_in_its_middle_undone_and_amended(tmp_path):
    table = Table()
    table.set_dice(DiceMode.TABLE)
    table.begin(Command("burst"))
    assert table.answers("orc-a", "15", "3") == ["target", "hit", "damage"]

    table = table.reopened(tmp_path / "night.toml")
    table.resume()
    assert table.answers("6,4", "2", "12", "20") == ["damage.2", "grit", "damage.3", "grit.2"]
    assert (table.question, table.hp("orc-a")) == (None, [40 - 5 - 12 - 14])
    assert table.session.fight.combatants["orc-a"].has("bleeding")

    table.run("amend damage.2=2 grit=20 luck=ann")
    assert (table.hp("orc-a"), table.session.fight.combatants["orc-a"].marks) == ([40 - 5 - 4 - 14], {})
    assert table.session.fight.combatants["ann"].luck == 1
    table.run("undo")
    assert (table.hp("orc-a"), table.session.fight.combatants["ann"].luck) == ([9], 2)
    table.run("undo")
    assert (table.hp("orc-a"), table.turn) == ([40], (1, "ann", 3, 1))


def test_each_repeat_has_dice_of_its_own_and_a_fresh_roll_changes_only_that_one():
    def dice(reply):
        return {key: text for key, text in reply.entries[0][1].answers.items() if key.startswith("damage")}

    table = Table()
    first = dice(table.run("burst 2 hit=20 shots=9"))
    assert list(first) == ["damage", *(f"damage.{n}" for n in range(2, 10))] and len(set(first.values())) > 4
    again = [dice(table.run("amend damage.3=again")) for _ in range(4)]
    assert all(each | {"damage.3": ""} == first | {"damage.3": ""} for each in again)
    assert len({each["damage.3"] for each in again}) > 1


def test_each_target_has_its_own_rolls_and_a_plain_key_answers_for_the_rest():
    table = Table()
    reply = table.run("sweep 2,3,4 hit=20 hit@3=1 damage=2 damage@orc-c=6")
    assert table.hp("orc-a", "orc-b", "orc-c") == [38, 40, 34]
    assert rolls_json(reply)[2:] == [
        {"key": "hit", "who": "orc-b", "dice": 1, "bonus": 4, "passed": False},
        {"key": "hit", "who": "orc-c", "dice": 20, "bonus": 4, "passed": True},
        {"key": "damage", "who": "orc-c", "dice": 6, "bonus": 0},
    ]
    table.run("amend hit@3=20")
    assert table.hp("orc-a", "orc-b", "orc-c") == [38, 38, 34]
    assert table.refusal("sweep 2,3 hit@nobody=3") == "unknown-among"


def test_the_real_program_lists_the_rolls_and_the_counter():
    script = "start\nburst 2 hit=t19 damage=2 damage.2=3+1 damage.3=1,3\nspend ann\nundo"
    _, burst, spend, undo = map(json.loads, tracker("run", ENCOUNTER, "--json", stdin=script).stdout.splitlines())
    assert [(roll["key"], roll["dice"], roll["bonus"]) for roll in burst["rolls"]] == [
        ("hit", 15, 4),
        ("damage", 2, 2),
        ("damage.2", 3, 3),
        ("damage.3", 4, 2),
    ]
    assert {"luck": 1, "max_luck": 3}.items() <= spend["state"]["combatants"]["ann"].items()
    assert ("luck 2→1" in spend["log"][0], spend["rolls"], undo["rolls"]) == (True, [], [])


def test_a_repeated_question_is_asked_each_time():
    table = Table()
    table.set_dice(DiceMode.TABLE)
    table.begin(table.command("flurry 2 hit=20 hit.2=20"))
    assert (table.answers("no", "yes", "no"), table.hp("orc-a")) == (["duck", "duck.2", "duck.3"], [38])
    table.run("amend duck.3=yes")
    assert table.hp("orc-a") == [39]


def test_a_roll_at_someone_hidden_does_not_show_among_the_rolls_at_others():
    table = Table("set 3 hidden=yes; start; sweep 2,3 hit@2=1 hit@3=20")
    last = view_lines(Words("en", "skirmish"), table.session.rules, public(table.session))[-1]
    assert "MISS" in last and "HIT" not in last and "damage" not in last


# Rolls as a turn starts or ends


def test_a_turn_rolls_as_it_starts_and_ends_and_a_fall_skips_it():
    table = Table("set orc-a hp_now=3; mark ann,orc-a,orc-b bleeding; start bleed=2")
    assert table.hp("ann") == [28]
    reply = table.run("end staunch=1 staunch@ann=20 bleed=1 bleed@orc-a=3")
    assert [(roll["key"], roll["who"]) for roll in rolls_json(reply)] == [
        ("staunch", "ann"),
        ("bleed", "orc-a"),
        ("staunch", "orc-a"),
        ("bleed", "orc-b"),
    ]
    assert (table.hp("orc-a", "orc-b"), table.turn) == ([0, 39], (1, "orc-b", 3, 1))
    log = "\n".join(reply_lines(Words("en", "skirmish"), table.session.rules, reply))
    assert all(part in log for part in ("Orc A HP 3→0", "Orc B bleed [1]", "staunch [20]"))


def test_the_players_see_what_a_turns_roll_did_but_not_a_foes_hp():
    table = Table("start; mark orc-a bleeding; end bleed=4")
    shown = "\n".join(view_lines(Words("en", "skirmish"), table.session.rules, public(table.session)))
    assert re.search(r"Orc A.* 4", shown.splitlines()[-1]) and "36" not in shown


def test_amending_across_the_end_of_a_turn_keeps_its_dice_and_logs_new_ones():
    table = Table("start; mark orc-a bleeding; attack 2 hit=20 damage=1; end bleed=5; amend damage=2")
    assert (table.hp("orc-a"), table.turn) == ([33], (1, "orc-a", 3, 1))
    table = Table("start; burst 2 shots=1 hit=20 damage=12 grit=20; end")
    *_, bleed = rolls_json(table.run("amend grit=1"))
    assert (bleed["key"], table.hp("orc-a")) == ("bleed", [26 - bleed["dice"]])


def test_a_roll_made_as_the_turn_passed_is_amended_and_stays_so():
    table = Table("mark ann,orc-a bleeding; start bleed=2; attack 2 hit=20 damage=1; end bleed=6; amend bleed=1")
    assert (table.hp("ann", "orc-a"), table.turn) == ([28, 38], (1, "orc-a", 3, 1))
    table.run("amend damage=4")
    assert (table.hp("ann", "orc-a"), table.turn) == ([28, 35], (1, "orc-a", 3, 1))


def test_a_question_as_a_turn_ends_is_answered_and_the_answer_outlasts_an_amendment():
    table = Table("mark ann afraid; start; attack 2 hit=1")
    table.begin(Command("end"))
    assert table.answers("yes") == ["flee@ann"]
    table.run("amend hit=2")
    assert table.session.fight.combatants["ann"].has("fleeing") and table.turn[1] == "orc-a"


def test_an_interruption_as_a_turn_ends_is_refused(monkeypatch):
    table = Table()
    monkeypatch.setattr(table.session.rules, "on_turn_end", lambda fight, _: turns.interrupt(fight, "bo", Budget()))
    assert table.refusal("end") == "interrupt-at-turn-end"


# Interruptions


def interrupted():
    """Ann interrupts Orc B, who has attacked once, and Orc A interrupts her."""
    return Table("start; watch; end; watch; end; attack 1 hit=1; interrupt ann; interrupt orc-a")


def test_an_interruption_gives_one_action_and_goes_back_with_what_was_left(tmp_path):
    table = interrupted().reopened(tmp_path / "night.toml")
    order = table.session.fight.order
    assert table.turn == (1, "orc-a", 1, 0)
    assert (table.refusal("delay bo"), table.refusal("!interrupt bo")) == ("delay-interrupting", "not-watching")
    seen = []
    for _ in range(3):
        table.run("attack bo hit=1; end")
        seen.append(table.turn)
    assert seen == [(1, "ann", 1, 0), (1, "orc-b", 2, 1), (1, "orc-c", 3, 1)]
    assert table.session.fight.order == order
    table.run("undo; undo; undo")
    assert table.turn == (1, "ann", 0, 0)


def test_nothing_starts_or_ends_for_one_who_interrupts():
    table = Table("start; watch; end; mark ann bleeding; mark ann soaked rounds=1")
    assert rolls_json(table.run("interrupt ann")) == rolls_json(table.run("end")) == []
    assert table.session.fight.combatants["ann"].marks == {"bleeding": 0, "soaked": 1}


@pytest.mark.parametrize(
    ("script", "active"),
    [
        ("damage ann 30; end", "orc-b"),
        ("remove ann; end", "orc-b"),
        ("remove orc-a", "ann"),
        ("damage orc-b 40; end; end", "orc-c"),
        ("remove orc-b; end; end", "orc-c"),
        ("remove orc-b; remove ann; remove orc-a", "orc-c"),
        ("remove orc-b,orc-c; add Elf hp=5 aim=9; add Troll hp=5 aim=2; end; end", "troll"),
    ],
)
def test_the_turn_goes_on_from_the_right_place_whoever_falls_or_goes(script, active):
    table = interrupted()
    table.run(script)
    assert table.turn[:2] == (1, active)


@pytest.mark.parametrize("seed", range(6))
def test_any_play_leaves_a_sound_state_that_is_saved_undone_and_redone(seed, tmp_path):
    lines = ["end", "end", "watch", "watch", "interrupt {}", "interrupt {}", "interrupt {}", "attack {}", "burst {}"]
    lines += ["sweep {},{}", "remove {}", "add Orc", "mark {} watching", "mark {} bleeding", "delay {}", "rally by={}"]
    lines += ["amend hit=again", "reverse {n}", "heal {} 30"]
    chance, table = random.Random(seed), Table()
    session, states = table.session, {}
    for _ in range(150):
        ids = chance.choices([*session.fight.combatants, "nobody"], k=2)
        try:
            table.run(chance.choice(lines).format(*ids, n=chance.randint(1, len(session.history))))
        except Refusal:
            continue
        states[len(session.history)] = session.fight
        assert validity.problems(session.rules, session.fight) == []
    assert any(fight.paused for fight in states.values())
    table = table.reopened(tmp_path / "night.toml")
    for verb, numbers in (("undo", sorted(states)[-2::-1]), ("redo", sorted(states)[1:])):
        for number in numbers:
            table.run(verb)
            assert table.session.fight == states[number]


# A player's own question


def test_a_player_is_asked_only_their_own_question_and_answers_only_that():
    table = Table("start; end")
    table.set_dice(DiceMode.PLAYERS)
    table.begin(table.command("burst bo hit=20 shots=1 damage=12"))
    assert [table.question_for(id) for id in ("bo", "ann", "orc-a")] == [PlayerQuestion("grit", "1d20"), None, None]
    for player, text in (("ann", "20"), ("bo", "3+50")):
        with pytest.raises(Refusal):
            table.answer_for(player, text)
    table.answer_for("bo", "3")
    assert state_json(table.session.rules, table.session.fight)["combatants"]["bo"]["conditions"] == ["bleeding"]


# Odds, the simulation, and modifiers from outside


def chances(die):
    return {outcome: Fraction(count, die.denominator()) for outcome, count in die.items()}


@pytest.mark.parametrize("shots", [3, 7])
def test_a_bursts_odds_are_exact_however_many_ways_it_can_go(shots):
    found = Table("set 2 hp=60 hp_now=60; start").odds(f"burst 2 shots={shots}")
    damage = (icepool.d20 + 4 >= 15).if_else(shots @ (2 @ icepool.d6 + 2), 0)
    assert (found.exact, found.success, found.damage) == (True, Fraction(1, 2), chances(damage))
    assert found.down == chances(damage >= 60).get(True, 0)


def test_typed_dice_fix_one_shot_of_a_burst():
    damage = 2 @ (2 @ icepool.d6 + 2) + 14
    assert Table().odds("burst 2 hit=20 damage.2=12").damage == chances(damage)


def test_odds_are_given_for_each_target():
    found = Table("set 3 hp_now=3; mark 3 exposed; start").odds("sweep 2,3")
    each = [(icepool.d20 + bonus >= 15).if_else(icepool.d6, 0) for bonus in (4, 9)]
    assert [own.damage for own in found.targets.values()] == [*map(chances, each)]
    assert [(own.success, own.down) for own in found.targets.values()] == [(Fraction(1, 2), 0), (0.75, 0.5)]
    assert (found.success, found.damage) == (Fraction(7, 8), chances(each[0] + each[1]))


def test_targets_that_the_rule_picks_and_hits_that_it_counts_have_the_right_odds():
    volley, flurry = Table().odds("volley"), Table().odds("flurry 2")
    each = (icepool.d20 + 4 >= 15).if_else(icepool.d6, 0)
    assert (volley.success, volley.damage, len(volley.targets)) == (Fraction(7, 8), chances(3 @ each), 3)
    assert flurry.success == Fraction(7, 8) and Table().odds("flurry 2 duck.2=yes").success == Fraction(3, 4)


def test_past_the_limit_odds_are_sampled_and_labelled(tmp_path):
    (file := tmp_path / "crowd.toml").write_text(
        ENCOUNTER.read_text(encoding="utf-8").replace("count = 3", "count = 8")
    )
    found = json.loads(tracker("odds", file, "sweep 2,3,4,5,6,7,8,9", "--json").stdout)
    assert found["exact"] is False and len(found["targets"]) == 8
    assert all(
        abs(Fraction(own["hit"]) - 0.5) < 2 * margin(2000, branches.SAMPLES) for own in found["targets"].values()
    )


def test_sampled_odds_are_shown_as_such(monkeypatch):
    monkeypatch.setattr(branches, "MOST_RUNS", 20)
    table = Table()
    lines = odds_lines(Words(), table.session.fight, table.odds("sweep 2,3"), damaging=True)
    assert [line.count("≈") for line in lines[:3]] == [3, 3, 3] and "Orc B" in lines[2] and "estimates" in lines[-1]


DUEL = """ruleset = "skirmish"
combatant = [{ name = "Ann", pc = true, hp = 1, aim = 1, armour = 19 }, { name = "Bo", hp = 1, armour = 20 }]"""


@pytest.mark.parametrize(("script", "hit"), [("start", Fraction(1, 10)), ("mark ann blessed; start", Fraction(1, 5))])
def test_play_the_odds_and_the_simulation_agree_on_three_attacks_and_a_label(script, hit):
    table = Table(script, session_from(DUEL))
    assert table.odds("attack bo").success == hit
    *_, tally = simulate(table.session.rules, table.session.fight, 2000, seed=1, cores=1)
    hers, his = 1 - (1 - hit) ** 3, 1 - Fraction(9, 10) ** 3
    assert abs(tally.wins["party"] / 2000 - hers / (hers + (1 - hers) * his)) < 1.5 * margin(tally.wins["party"], 2000)
    assert rolls_json(table.run("attack bo hit=17"))[0]["passed"] == (hit == Fraction(1, 5))


def test_the_simulation_rolls_as_turns_start():
    table = Table("mark bo bleeding; start", session_from(DUEL))
    *_, tally = simulate(table.session.rules, table.session.fight, 50, seed=1, cores=1)
    assert tally.wins == {"party": 50}
