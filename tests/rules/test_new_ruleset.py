"""The ruleset that the first release printed in docs/new-ruleset.md works unchanged, as an installed package."""

import json
import re
import tomllib
from importlib import import_module
from pathlib import Path

import pytest

from tests.support import ROOT, installed, session_from, tracker
from tests.ui.gm import GM
from tracker import rules as rulesets
from tracker.forecast import simulation
from tracker.play.dispatch import play_line
from tracker.text.log import reply_lines
from tracker.text.wording import Words
from tracker.ui.keys import default_keys

RELEASED = Path(__file__).with_name("released")
TAVERN = (RELEASED / "tavern.py.txt").read_text(encoding="utf-8")
NAMES = tomllib.loads((RELEASED / "names.toml").read_text(encoding="utf-8"))
ENCOUNTER = """
ruleset = "tavern"
combatant = [{ name = "Ann", pc = true, hp = 1, prowess = 2, armour = 16 }, { name = "Bo", hp = 1, "装甲" = 13 }]
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.fixture(params=["tavern.py", "tavern/__init__.py"])
def folder(request, tmp_path):
    with installed(write(tmp_path / "site", {request.param: TAVERN}), tavern="tavern:RULESET"):
        yield write(tmp_path, {"brawl.toml": ENCOUNTER})


def test_the_program_plays_saves_resumes_undoes_shows_and_exports_it(folder):
    def run(*arguments, stdin=""):
        done = tracker(*arguments, stdin=stdin, cwd=folder)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    def hp():
        return json.loads(run("show", "s.toml", "--json"))["combatants"]["bo"]["hp"]

    script = "start\nset bo hp=9 hp_now=9\nattack bo hit=11 damage=4\namend damage=6"
    assert "#3 Ann → Bo, Attack: HIT 13 vs 13, HP 9→5" in run("run", "brawl.toml", "--save", "s.toml", stdin=script)
    assert hp() == 3
    run("run", "s.toml", "--save", "s.toml", stdin="undo")
    assert hp() == 5
    assert "tavern rules" in run("export", "s.toml")
    assert "Ann" in run("watch", "s.toml", "--once", "--lang", "ja")
    odds = json.loads(run("odds", "brawl.toml", "attack bo", "--json"))
    assert (odds["hit"], odds["down"]) == ("1/2", "1/2")
    wins = json.loads(run("sim", "brawl.toml", "--fights", 500, "--cores", 2, "--seed", 1, "--json"))["wins"]
    assert wins["party"] == pytest.approx(0.5 / (0.5 + 0.5 * 0.25), abs=0.05)


def test_workers_that_are_spawned_find_it(folder, monkeypatch):
    monkeypatch.setattr(simulation, "_may_fork", lambda: False)
    session = session_from(ENCOUNTER)
    *_, alone = simulation.simulate(session.rules, session.fight, 50, seed=1, cores=1)
    *_, shared = simulation.simulate(session.rules, session.fight, 50, seed=1, cores=2)
    assert (shared.fights, shared.wins) == (50, alone.wins)


def test_a_roster_is_imported_for_it(folder):
    write(folder, {"a.csv": "Monster,Hit Points,Init,weapon,judo\nBo,4,3,Mug,2"})
    sheet = tomllib.loads(tracker("import", "a.csv", "--ruleset", "Tavern", cwd=folder).stdout)["combatant"][0]
    assert sheet == {"name": "Bo", "hp": 4, "prowess": 3, "notes": "weapon: Mug\njudo: 2"}


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_app_plays_it(folder, language):
    gm = GM(folder / "brawl.toml", language=language).press("<enter>a2")
    assert gm.verbs == ["start", "attack"]
    assert gm.sees("armour")
    assert gm.press("?").screen()
    gm.close()


def test_the_app_offers_it_for_a_new_encounter(folder):
    gm = GM().press("n")
    assert gm.sees("GURPS") and gm.sees("tavern")
    assert gm.press("3").sees("prowess")
    gm.stop()


def test_its_keys_can_be_remapped(tmp_path):
    source = TAVERN.replace('Action("attack"', 'Action("swing"')
    with installed(write(tmp_path, {"tavern.py": source}), tavern="tavern:RULESET"):
        assert default_keys()["swing"] == "a"


def test_the_ruleset_in_todays_page_is_played(tmp_path):
    page = (ROOT / "docs" / "new-ruleset.md").read_text(encoding="utf-8")
    source = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    with installed(write(tmp_path, {"tavern.py": source}), tavern="tavern:RULESET"):
        assert session_from(ENCOUNTER, "start\nattack bo hit=11 damage=4").fight.standing_sides == ["party"]


def test_the_released_hooks_for_points_keep_their_wording(tmp_path):
    source = TAVERN.replace("    prowess: A", "    sp: Annotated[int, Whole()] = 2\n    prowess: A").replace(
        "RULESET = Tavern()",
        """
from msgspec.structs import replace
from tracker.engine.questions import Number, Target

def spend(fight):
    payer = yield Target(key="target", fight=fight)
    return fight.put(replace(payer, sp=payer.sp - (yield Number(key="amount"))))

class WithPoints(Tavern):
    charge_verb = "spend"

    def points(self, combatant):
        return combatant.sp

    def declare_actions(self):
        return [*super().declare_actions(), Action("spend", spend, args=("target", "amount"))]

RULESET = WithPoints()""",
    )
    with installed(write(tmp_path, {"tavern.py": source}), tavern="tavern:RULESET"):
        session, words = session_from(ENCOUNTER, "start\nattack bo hit=1"), Words("ja", "tavern")
        reply = play_line(session, "amend hit=2 スーパーポイント=ann")
        assert "SP 2→1" in "".join(reply_lines(words, session.rules, reply))
        assert words("key.sp") == "スーパーポイント"
    assert "sp" not in rulesets.ruleset("gurps").glossary


@pytest.mark.parametrize("module", NAMES)
def test_every_released_name_can_still_be_imported(module):
    assert not [name for name in NAMES[module].split() if not hasattr(import_module(module), name)]


def test_a_ruleset_keeps_the_meaning_of_its_own_surrendered_and_waiting(tmp_path):
    own = '{"surrendered": Condition(Lasts.FIGHT), "waiting": Condition(Lasts.FIGHT), "unconscious"'
    site = write(tmp_path / "site", {"tavern.py": TAVERN.replace('{"unconscious"', own)})
    with installed(site, tavern="tavern:RULESET"):
        fight = session_from(ENCOUNTER, "start\nmark bo waiting\nmark bo surrendered\nend\ndamage bo 1").fight
    assert (fight.active, list(fight.combatants["bo"].marks)) == ("bo", ["waiting", "surrendered"])
