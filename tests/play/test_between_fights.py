"""`next`, `update`, `rest` and `adjourn`, in a lone session."""

import pytest

from tests.support import session_from
from tracker import rules as rulesets
from tracker.commands.sheet_commands import clearing_foes
from tracker.engine.message import Refusal
from tracker.export.replay import replay_text
from tracker.play.dispatch import play_line, play_together
from tracker.play.players.public import public
from tracker.play.sheet_sources import SheetSources
from tracker.storage.sessions import saved
from tracker.storage.sessions.store import Store
from tracker.text.log import reply_lines
from tracker.text.wording import Words

FIRST = """
title = "Alley"
notes = "First notes"
reminder = [{ round = 2, note = "Sirens" }]
effect = [{ name = "cursed", rolls = { hit = -1 } }]
combatant = [
  { name = "Aya", pc = true, hp = 20, sp = 3, sp_max = 3, counters = { mp = 10 }, skills = { medicine = 3 }, weapon = [
    { name = "Pistol", kind = "small-arm", ammo = 8 }, { name = "Knife" }] },
  { name = "Dog", side = "party", hp = 12 },
  { name = "Voss", hp = 18 },
  { name = "Thug", count = 2, hp = 12 },
  { name = "Late", hp = 9, arrives = 5 },
]
"""
SECOND = """
title = "The Traitor"
notes = "Second notes"
rules = { tactics = false }
reminder = [{ round = 3, note = "Tide" }]
effect = [{ name = "cursed", rolls = { hit = -4 } }]
combatant = [
  { name = "Aya", pc = true, hp = 99 },
  { name = "Voss", hp = 30, hidden = true },
  { name = "Thug", count = 3, hp = 15 },
  { name = "Turncoat", side = "party", hp = 7 },
]
"""
FOUGHT = "start\ndamage voss 7\ndamage aya 8\ndamage thug-a 3\nleave voss as=fled\nfinish"


@pytest.fixture
def played(tmp_path):
    def play(script, encounter=FIRST, **files):
        for name, text in {"second": SECOND, **files}.items():
            (tmp_path / f"{name}.toml").write_text(text, encoding="utf-8")
        session = session_from(encounter)
        session.library = SheetSources(near=tmp_path)
        for line in script.splitlines():
            play_line(session, line)
        return session

    return play


def told(session, line):
    return "\n".join(reply_lines(Words("en", session.rules.name), session.rules, play_line(session, line)))


def test_next_keeps_the_party_and_brings_back_who_fled(played):
    session = played(FOUGHT)
    assert told(session, "next second.toml").startswith("#7 Next fight: The Traitor → Voss, Thug A–C, Turncoat")
    fight = session.fight
    assert {id: (c.number, c.hp_now, c.hp) for id, c in fight.combatants.items()} == {
        "aya": (1, 12, 20),
        "dog": (2, 12, 12),
        "voss": (3, 11, 18),
        "thug-a": (7, 15, 15),
        "thug-b": (8, 15, 15),
        "thug-c": (9, 15, 15),
        "turncoat": (10, 7, 7),
    }
    voss = fight.combatants["voss"]
    assert (voss.offstage, voss.marks, voss.hidden) == (False, {}, True)
    assert (session.title, session.notes, fight.rulings.tactics) == ("The Traitor", "Second notes", False)
    assert ([r.note for r in fight.house.reminders], fight.house.effects["cursed"].rolls) == (["Tide"], {"hit": -4})


def test_one_of_a_lettered_group_comes_back_in_its_place(played):
    fight = played("start\ndamage thug-b 5\nleave thug-b\nfinish\nnext second.toml").fight
    assert {c.name: c.hp_now for c in fight.group("thug")} == {"Thug B": 7, "Thug A": 15, "Thug C": 15}


def test_next_is_undone_and_redone_with_its_title_after_a_restart(played, tmp_path):
    before, session = played(FOUGHT), played(f"{FOUGHT}\nnext second.toml")
    with Store(tmp_path / "night.toml") as store:
        store.save(session)
    resumed = saved.load(store.path)
    resumed.undo()
    assert (resumed.title, resumed.notes, resumed.fight) == ("Alley", "First notes", before.fight)
    resumed.redo()
    assert (resumed.title, resumed.notes, resumed.fight) == ("The Traitor", "Second notes", session.fight)


@pytest.mark.parametrize("script", ["", FOUGHT, "start\nfinish\nleave voss"])
def test_the_players_see_nothing_of_next_before_start(played, script):
    before, session = played(script), played(f"{script}\nnext second.toml")
    assert public(session) == public(before)
    assert replay_text(session, Words(), "txt", players=True) == replay_text(before, Words(), "txt", players=True)
    play_line(session, "start")
    view = public(session)
    assert (view.title, "Turncoat" in [seen.name for seen in view.order]) == ("The Traitor", True)


@pytest.mark.parametrize("line", ["next second.toml", "update aya file=second.toml", "rest 1"])
def test_they_are_refused_in_a_fight(played, line):
    with pytest.raises(Refusal, match="not-in-fight"):
        played(f"start\n{line}")


def test_next_cannot_be_reversed_by_halves(played):
    with pytest.raises(Refusal, match="reverse-next"):
        played("next second.toml\nreverse 1")


BETTER = """
[[combatant]]
name = "Aya"
hp = 24
hit = 2
sp = 5
sp_max = 5
counters = { mp = 12, luck = 2 }
weapon = [{ name = "Sword" }, { name = "Pistol", kind = "small-arm", ammo = 12 }]
"""


def test_update_keeps_what_was_spent(played):
    spent = "damage aya 8\nspend aya 2\nadjust aya mp -4\nset aya weapon.pistol.ammo=3\nmark aya cursed"
    session = played(spent, better=BETTER)
    before, log = session.fight, told(session, "update aya file=better.toml")
    aya = session.fight.combatants["aya"]
    assert (aya.hp_now, aya.hp, aya.sp, aya.own_counters) == (16, 24, 3, {"mp": (8, 12), "luck": (2, 2)})
    assert (aya.number, aya.pc, aya.side, aya.marks) == (1, True, "party", {"cursed": 0})
    assert (aya.holding, aya.weapon.ammo, aya.weapon.capacity) == ("Pistol", 7, 12)
    assert all(part in log for part in ("20→24", "HP 12→16", "Sword added", "Knife removed"))
    session.undo()
    assert session.fight == before


def test_update_says_that_points_with_no_maximum_stay(played):
    session = played("spend aya 2", better=BETTER.replace("sp_max = 5\n", ""))
    assert "stays at 1, though the new sheet has 5" in told(session, "update aya file=better.toml")


def test_update_does_not_guess_among_several_sheets(played):
    with pytest.raises(Refusal, match="no-sheet-for"):
        played("update dog file=second.toml")


def test_rest_is_aid_and_day_for_each_day_as_one_step(played):
    hurt = "damage aya 16\ndamage voss 5"
    days = ["aid aya check=18\nday", "aid aya check=18\nday", "aid aya check=18 heal=2\nday"]
    session = played(hurt)
    log = told(session, "rest 3 check=18 check.2=18 check.3@aya=18 heal=2")
    assert session.fight == played("\n".join([hurt, *days])).fight
    assert log.startswith("#3 Rest: 3 days, Aya HP 4→20") and session.fight.combatants["voss"].hp_now == 13
    session.undo()
    assert session.fight == played(hurt).fight


def test_rest_stops_at_what_the_gm_must_decide(played):
    session = played("damage dog 14")
    log = told(session, "rest 5 check=3")
    assert "0 days, stopped on day 1 (" in log and session.fight.combatants["dog"].has("needs-treatment")
    with pytest.raises(Refusal, match="unsettled"):
        play_line(session, "rest 5")


def test_rest_never_risks_aid_on_someone_near_death(played):
    dog = played("damage dog 14\nabandon dog\nadmit dog\nrest 1 check=3").fight.combatants["dog"]
    assert (dog.hp_now, dog.marks) == (1, {})


def test_rest_in_gurps_is_its_own_aid_and_day(played):
    party = 'ruleset = "gurps"\n[[combatant]]\nname = "Ann"\npc = true\nhp = "2/10"\nfp = "3/10"\n'
    session = played("rest 3 check=9 heal=4 check.2=9 check.3=17 check.4=9", party)
    by_hand = played("aid ann check=9 heal=4\nday check=9\nday check=17\nday check=9", party)
    assert session.fight == by_hand.fight and 2 < session.fight.combatants["ann"].hp_now < 10
    with pytest.raises(Refusal, match="mortally-wounded"):
        played("mark ann mortally-wounded\nrest 1", party)


@pytest.mark.parametrize("name", rulesets.RULESETS)
def test_every_ruleset_adjourns_and_takes_a_file_that_names_no_ruleset(played, name):
    sheet = '[[combatant]]\nname = "{}"\nhp = 10\n'
    first = f'ruleset = "{name}"\n{sheet.format("Ann")}pc = true\n'
    session = played("next foes.toml\nadjourn", first, foes=sheet.format("Orc"))
    assert (list(session.fight.combatants), session.history[-1].verb) == (["ann", "orc"], "adjourn")


def test_clearing_the_foes_keeps_an_ally_on_the_players_own_side():
    session = session_from("""combatant = [
        { name = "Aya", pc = true, side = "crew", hp = 9 }, { name = "Dog", side = "crew", hp = 9 },
        { name = "Thug", hp = 9 },
    ]""")
    play_together(session, clearing_foes(session.fight))
    assert list(session.fight.combatants) == ["aya", "dog"]
