"""The manual's examples are run, and its links followed."""

import re

import pytest

from tests.support import ROOT, session_from
from tests.ui.gm import GM
from tracker.importers.any_file import open_file, open_text
from tracker.play.dispatch import play_line
from tracker.play.sheet_sources import SheetSources
from tracker.ui.keys import DEFAULTS
from tracker.ui.state import AppState

READMES = [ROOT / "README.md", ROOT / "README.ja.md"]
DOCS = ROOT / "docs"
PAGES = [*READMES, *sorted(DOCS.rglob("*.md"))]


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def links(page):
    """Each as the file that it leads to, and the heading there."""
    found = (link.partition("#") for link in re.findall(r"\]\(([^)]+)\)", page.read_text(encoding="utf-8")))
    return [((page.parent / target).resolve() if target else page, anchor) for target, _, anchor in found]


def blocks(page):
    return re.findall(r"^```(\S+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [p for p in PAGES if "toml" in dict(blocks(p))], ids=name_of)
def test_each_encounter_is_valid_and_each_script_is_accepted(page):
    for language, text in blocks(page):
        if language == "toml":
            encounter = text
            assert session_from(encounter).fight.combatants
        elif language == "tracker":
            session = session_from(encounter)
            session.library = SheetSources()
            assert [play_line(session, line) for line in text.splitlines()]


def test_the_japanese_commands_play_on_the_example_that_they_name():
    session = open_file(ROOT / "saves" / "jinja.toml").session(seed=1)
    for line in dict(blocks(DOCS / "ja" / "playing.md"))["saves/jinja.toml"].splitlines():
        play_line(session, line)
    assert [c.name for c in session.fight.combatants.values() if c.hp_now < c.hp] == ["手下 A", "手下 B"]


def imported(page, kind):
    encounter = open_text(page, dict(blocks(page))[kind])
    return list(encounter.session(seed=1).fight.combatants.values())


@pytest.mark.parametrize(("folder", "weapon", "notes"), [("guide", "Baton", "age: 31"), ("ja", "警棒", "年齢: 31")])
def test_the_roster_is_read_as_the_page_says(folder, weapon, notes):
    mika, *smugglers = imported(DOCS / folder / "importing.md", "roster")
    assert (mika.pc, mika.hp_now, mika.hp, mika.weapon.name, mika.notes) == (True, 12, 18, weapon, notes)
    assert (dict(mika.skills), [c.hp for c in smugglers]) == ({"dodge": 2, "judo": 1}, [10, 10, 10])


def test_the_japanese_piece_and_stat_block_are_read():
    (piece,) = imported(DOCS / "ja" / "importing.md", "ccfolia")
    assert (piece.hp_now, piece.hp, piece.reaction, piece.hit, piece.evade) == (14, 18, 15, 4, 3)
    (raider,) = imported(DOCS / "ja" / "importing.md", "stat-block")
    assert (raider.name, raider.st, raider.hp, raider.weapon.name) == ("沼の野盗", 12, 14, "ナイフ")


def test_the_settings_and_the_theme_are_taken_without_a_warning(home):
    examples = dict(blocks(DOCS / "guide" / "settings.md"))
    (home / "themes").mkdir(parents=True)
    (home / "settings.toml").write_text(examples["settings"], encoding="utf-8")
    (home / "themes" / "moss.toml").write_text(examples["theme"], encoding="utf-8")
    state = AppState("en", "moss")
    assert (state.notices, state.keymap.keys("attack", "a"), state.palette.accent) == ([], ("j",), "#ffd166")


def test_every_key_that_can_be_remapped_is_listed():
    page = (DOCS / "guide" / "settings.md").read_text(encoding="utf-8")
    assert not [name for name in DEFAULTS if f"`{name}`" not in page]


@pytest.mark.parametrize(("readme", "language"), list(zip(READMES, ("en", "ja"), strict=True)))
def test_the_first_fight_is_ten_keys(readme, language):
    cells = re.findall(r"^\| (`\w+`(?: `\w+`)*) \|", readme.read_text(encoding="utf-8"), re.MULTILINE)
    keys = [key for cell in cells for key in re.findall(r"\w+", cell)]
    user = GM(language=language).press("".join(f"<{key.lower()}>" if len(key) > 1 else key for key in keys))
    assert (len(keys), user.verbs, user.app_state.finished) == (10, ["start", "attack", "end", "attack"], True)
    user.close()


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for linked, anchor in links(page):
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_each_page_is_in_the_index_of_its_language():
    for page in DOCS.rglob("*.md"):
        index = (page.parent if page.parent.name == "ja" else DOCS) / "README.md"
        assert page == index or page in dict(links(index)), page


def test_the_readme_gives_the_test_command_that_ci_runs():
    command = dict(blocks(READMES[0]))["sh"].splitlines()[1]
    assert command in (ROOT / ".ci" / "run").read_text(encoding="utf-8")
    assert dict(blocks(READMES[0]))["sh"] == dict(blocks(READMES[1]))["sh"]
