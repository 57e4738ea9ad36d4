import json
import shutil

import pytest

from tests.support import ROOT, installed, tracker
from tracker.engine.message import Refusal
from tracker.play.campaigns import checking, evenings
from tracker.play.dispatch import play_line
from tracker.storage.campaigns.making import campaign_from
from tracker.storage.disk.paths import stamp
from tracker.storage.errors import BadFile
from tracker.storage.sessions import elsewhere, saved

FIRST = """next docks
start
damage aya 6
damage voss 7
spend aya 1
adjust aya flares -1
set aya weapon.pistol.ammo=5
mark aya bleeding
leave voss as=fled
finish
leave goro as=absent
adjourn"""


def append(path, text):
    path.write_text(path.read_text(encoding="utf-8") + text, encoding="utf-8")


def test_an_evening_resumes_until_it_is_adjourned(play):
    opened = [play(script) for script in ("note a", "adjourn\nundo", "adjourn", "", "")]
    assert [(e.number, e.is_new) for e in opened] == [(1, True), (1, False), (1, False), (2, True), (2, False)]


def test_a_new_evening_starts_from_the_last_ones_end(harbour, play):
    assert tracker("run", harbour, "--save", harbour, "--dice", "players", stdin=FIRST).returncode == 0
    files = {path: path.read_bytes() for path in harbour.rglob("*.toml*") if not path.name.startswith(".")}
    session = play().session
    fight, aya = session.fight, session.fight.combatants["aya"]
    assert (session.title, session.dice, fight.phase, fight.round, len(session.history)) == (
        "Harbour",
        "players",
        "setup",
        0,
        0,
    )
    assert {id: (c.number, c.hp_now, c.offstage) for id, c in fight.combatants.items()} == {
        "aya": (1, 14, False),
        "goro": (2, 24, True),
        "voss": (3, 11, True),
    }
    assert (aya.sp, aya.weapon.ammo, aya.own_counters, aya.marks) == (2, 5, {"flares": (2, 3)}, {"bleeding": 0})
    play("enter goro\nadjourn")
    voss = play("next docks").session.fight.combatants["voss"]
    assert (voss.hp_now, voss.offstage) == (11, False)
    assert files == {path: path.read_bytes() for path in files}


def test_the_game_night_goes_on_counting(play):
    with pytest.raises(Refusal, match="same-night"):
        play("mark aya out\nrevive aya by=campaign")
    play("adjourn")
    assert play("revive aya by=campaign").session.fight.combatants["aya"].marks == {}


def test_it_takes_the_house_rules_as_they_are_now_over_those_carried(harbour, play):
    play("rule tactics=yes wounds=always\neffect dizzy rolls.hit=-1\nadjourn")
    file = harbour / "campaign.toml"
    file.write_text(file.read_text(encoding="utf-8").replace('"1d6"', '"2d6"'), encoding="utf-8")
    fight = play().session.fight
    assert (fight.rulings.tactics, fight.rulings.wounds) == (False, "always")
    assert (fight.house.effects["bleeding"].damage, "dizzy" in fight.house.effects) == ("2d6", True)


def test_a_new_sheet_joins_once_and_someone_removed_stays_away(harbour, play):
    play("remove goro\nadjourn")
    append(harbour / "campaign.toml", '[[combatant]]\nname = "Nell"\npc = true\nhp = 17\n')
    assert list(play("adjourn").session.fight.combatants) == ["aya", "nell"]
    play("remove nell\nadjourn")
    assert list(play().session.fight.combatants) == ["aya"]


def test_a_prepared_fight_uses_the_campaigns_rules_wherever_it_is_opened(harbour):
    (harbour / "campaign.toml").write_text('ruleset = "gurps"\neffect = [{ name = "bleeding", damage = "1" }]\n')
    (harbour / "docks.toml").write_text('[[combatant]]\nname = "Orc"\nst = 12\neffects = ["bleeding"]\n')
    state = json.loads(tracker("show", harbour / "docks.toml", "--json").stdout)
    assert (state["ruleset"], state["combatants"]["orc"]["conditions"]) == ("gurps", ["bleeding"])
    assert tracker("run", harbour, "--save", harbour, stdin="next DOCKS\nadjourn").returncode == 0


def test_reading_starts_nothing_and_means_the_latest_evening(harbour, play):
    assert "Aya" in tracker("show", harbour).stdout and not (harbour / "evenings").exists()
    play("next docks\nstart\ndamage aya 6\nadjourn")
    for call in (["show"], ["watch", "--once"]):
        assert "14/20" in tracker(*call, harbour).stdout
    assert tracker("odds", harbour, "attack voss").returncode == 0
    assert tracker("sim", harbour, "--fights", 5).returncode == 0
    done = tracker("run", harbour, "--json", stdin="note x")
    assert json.loads(done.stdout)["state"]["phase"] == "setup" and "mid-fight" in done.stderr
    assert not (harbour / "evenings" / "02.toml").exists()


def test_no_evening_starts_while_another_tracker_has_the_latest(harbour, play):
    evening, store = evenings.open_evening(harbour)
    with store:
        play_line(evening.session, "adjourn")
        store.save(evening.session)
        done = tracker("run", harbour, "--save", harbour, stdin="note x")
    assert (done.returncode, "PID" in done.stderr, (harbour / "evenings" / "02.toml").exists()) == (1, True, False)


def test_a_damaged_or_missing_latest_evening_is_refused_and_recovered(harbour, play):
    play("adjourn")
    play("note one\nnote two")
    file = harbour / "evenings" / "02.toml"
    for spoil in (lambda: file.write_bytes(file.read_bytes()[:-60]), file.unlink):
        spoil()
        for call in (["show", harbour], ["run", harbour, "--save", harbour], ["export", harbour], ["check", harbour]):
            done = tracker(*call)
            assert (done.returncode, "02.toml" in done.stderr) == (1, True), call
        assert tracker("recover", harbour).returncode == 0
        assert len(saved.load(file).history) == 1


@pytest.mark.parametrize(
    "name",
    [
        "evenings/02 (Kim's conflicted copy 2026-01-02).toml",
        "evenings/02.sync-conflict-20260102-101010-ABCDEF.toml",
        "evenings/02-LAPTOP.toml",
        "evenings/2.toml",
        "campaign (競合コピー).toml",
        "campaign 2.toml",
    ],
)
def test_a_conflicted_copy_is_named(harbour, play, name):
    play("adjourn")
    play("note x")
    shutil.copy(harbour / "evenings" / "02.toml", harbour / name)
    assert [problem.args["place"] for problem in play().notes] == [str(harbour / name)]


def test_an_earlier_evening_that_is_missing_or_cut_short_is_named_and_play_goes_on(harbour, play):
    for _ in range(3):
        play("adjourn")
    (harbour / "evenings" / "01.toml").unlink()
    (second := harbour / "evenings" / "02.toml").write_bytes(second.read_bytes()[:-60])
    for call in (["show", harbour], ["run", harbour, "--save", harbour], ["watch", harbour, "--once"]):
        done = tracker(*call)
        assert (done.returncode, "01.toml" in done.stderr, "02.toml" in done.stderr) == (0, True, True), call


def test_damage_inside_an_earlier_evening_is_found_by_the_background_check(harbour, play):
    play("adjourn")
    play()
    (first := harbour / "evenings" / "01.toml").write_bytes(first.read_bytes().replace(b"hp = 20", b"hp = ??"))
    assert [(number, bool(problems)) for number, problems in checking.check_evenings(harbour)] == [
        (2, False),
        (1, True),
    ]


def test_opening_reads_only_the_latest_evening(harbour, play, monkeypatch):
    for _ in range(5):
        play("adjourn")
    read, opened = [], checking.opened
    monkeypatch.setattr(checking, "opened", lambda path, **how: read.append(path.name) or opened(path, **how))
    assert (play().number, read) == (6, ["05.toml"])


def test_a_broken_prepared_file_stops_only_itself(harbour, play):
    (harbour / "bad.toml").write_text("[[combatant]]\nname = 'X'\nhq = 3\n")
    with pytest.raises(BadFile, match=r"bad\.toml"):
        play("next bad")
    assert play("next docks").session.title == "The Docks"
    done = tracker("check", harbour)
    assert (done.returncode, "bad.toml:3" in done.stderr, "docks" in done.stderr) == (1, True, False)


def test_a_ruleset_written_for_the_first_release_has_campaigns_too(harbour, play, tmp_path):
    (packages := tmp_path / "packages").mkdir()
    shutil.copy(ROOT / "tests" / "rules" / "released" / "tavern.py.txt", packages / "tavern.py")
    sheet = '[[combatant]]\nname = "{}"\nhp = {}\n'
    (harbour / "campaign.toml").write_text(f'ruleset = "tavern"\n{sheet.format("Ann", 9)}pc = true\n')
    (harbour / "docks.toml").write_text(sheet.format("Sailor", 5))
    (harbour / "ann.toml").write_text(sheet.format("Ann", 12))
    with installed(packages, tavern="tavern:RULESET"):
        play("next docks\nstart\ndamage ann 2\nfinish\nupdate ann file=ann\nadjourn")
        assert {id: (c.hp_now, c.hp) for id, c in play().session.fight.combatants.items()} == {"ann": (10, 12)}
        with pytest.raises(Refusal, match="no-days"):
            play("rest 1")


def test_the_latest_evening_deleted_with_its_backup_is_warned_of_once(harbour):
    for script in ("note one\nadjourn", "note two"):
        tracker("run", harbour, "--save", harbour, stdin=script)
    assert not checking.problems_at(harbour)
    for file in (harbour / "evenings").glob("*02.toml*"):
        file.unlink()
    assert "02.toml: Evening 2 was played here" in tracker("run", harbour, "--save", harbour).stderr
    assert not checking.problems_at(harbour)


def test_a_new_campaign_in_a_deleted_ones_folder_misses_no_evening(harbour, play):
    play("note one\nadjourn")
    session = play("note two").session
    elsewhere.remember(harbour / "evenings" / "02.toml")
    shutil.rmtree(harbour)
    assert not checking.problems_at(campaign_from(session, "Harbour", harbour))


def test_opening_the_last_played_evening_again_does_not_rewrite_the_list(harbour, play, home):
    play("note one")
    elsewhere.remember(harbour / "evenings" / "01.toml")
    before = stamp(home / "elsewhere.txt")
    elsewhere.remember(harbour / "evenings" / "01.toml")
    assert before and stamp(home / "elsewhere.txt") == before
