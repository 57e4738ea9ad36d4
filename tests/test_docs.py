"""The manual's examples are run, and its links followed."""

import re

import pytest

from tests.support import ROOT, session_from
from tests.ui.gm import GM
from tracker.play.dispatch import play_line
from tracker.play.sheet_sources import SheetSources
from tracker.ui.keys import DEFAULTS
from tracker.ui.state import AppState

READMES = [ROOT / "README.md", ROOT / "README.ja.md"]
PAGES = [*READMES, *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [p for p in PAGES if "toml" in dict(blocks(p))], ids=lambda page: page.name)
def test_each_encounter_is_valid_and_each_script_is_accepted(page):
    for language, text in blocks(page):
        if language == "toml":
            encounter = text
            assert session_from(encounter).fight.combatants
        elif language == "tracker":
            session = session_from(encounter)
            session.library = SheetSources()
            assert [play_line(session, line) for line in text.splitlines()]


def test_the_settings_and_the_theme_are_taken_without_a_warning(home):
    examples = dict(blocks(ROOT / "docs" / "guide" / "settings.md"))
    (home / "themes").mkdir(parents=True)
    (home / "settings.toml").write_text(examples["settings"], encoding="utf-8")
    (home / "themes" / "moss.toml").write_text(examples["theme"], encoding="utf-8")
    state = AppState("en", "moss")
    assert (state.notices, state.keymap.keys("attack", "a"), state.palette.accent) == ([], ("j",), "#ffd166")


def test_every_key_that_can_be_remapped_is_listed():
    page = (ROOT / "docs" / "guide" / "settings.md").read_text(encoding="utf-8")
    assert not [name for name in DEFAULTS if f"`{name}`" not in page]


@pytest.mark.parametrize(("readme", "language"), list(zip(READMES, ("en", "ja"), strict=True)))
def test_the_first_fight_is_ten_keys(readme, language):
    cells = re.findall(r"^\| (`\w+`(?: `\w+`)*) \|", readme.read_text(encoding="utf-8"), re.MULTILINE)
    keys = [key for cell in cells for key in re.findall(r"\w+", cell)]
    user = GM(language=language).press("".join(f"<{key.lower()}>" if len(key) > 1 else key for key in keys))
    assert (len(keys), user.verbs, user.app_state.finished) == (10, ["start", "attack", "end", "attack"], True)
    user.close()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, _, anchor in (
        link.partition("#") for link in re.findall(r"\]\(([^)]+)\)", page.read_text(encoding="utf-8"))
    ):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_readme_gives_the_test_command_that_ci_runs():
    command = dict(blocks(READMES[0]))["sh"].splitlines()[1]
    assert command in (ROOT / ".ci" / "run").read_text(encoding="utf-8")
    assert dict(blocks(READMES[0]))["sh"] == dict(blocks(READMES[1]))["sh"]
