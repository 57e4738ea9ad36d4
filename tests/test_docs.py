"""The manual's examples are run, and its links followed."""

import re
import shlex
from pathlib import Path

import pytest

from tests.support import ROOT
from tests.ui.gm import GM
from tracker import rules as rulesets
from tracker.cli.arguments import parse as parse_arguments
from tracker.commands import grammar
from tracker.engine.message import Refusal
from tracker.engine.state.combatant import LEAVING
from tracker.importers.any_file import open_file, open_text
from tracker.play.dispatch import play_line
from tracker.play.sheet_sources import SheetSources
from tracker.play.state_json import rolls_json
from tracker.storage.errors import BadFile
from tracker.text.wording import Words, catalogue
from tracker.ui.keys import DEFAULTS, key_label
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
    return re.findall(r"^```(\S*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_each_block_is_of_a_kind_that_a_test_reads(page):
    """A block whose kind is mistyped would never be run. Other test files read the last three pages' own kinds."""
    own = {
        "playing.md": "saves/jinja.toml",
        "importing.md": "roster|ccfolia|stat-block",
        "settings.md": "settings|theme",
        "campaigns.md": r"evening|calls|.+\.toml",
        "session-format.md": "session|python",
        "new-ruleset.md": "python",
    }.get(page.name, "text")
    assert not [kind for kind, _ in blocks(page) if not re.fullmatch(f"toml|tracker|sh|text|{own}", kind)]


def play_script(session, script):
    """The program ignores a roll that is not needed and takes any word as a label. In an example, both are slips."""
    session.library = SheetSources()
    for line in script.splitlines():
        command = grammar.checked(session.rules, session.fight, grammar.parse(session.rules, line, session.fight))
        action = session.rules.actions[command.verb]
        typed = {key for key in command.answers if action.is_roll(key)}
        assert typed <= {roll["key"] for roll in rolls_json(play_line(session, line))}, f"an unused roll: {line}"
        known = {*session.rules.conditions, *session.fight.house.effects, *LEAVING}
        marks = {mark for each in session.fight.combatants.values() for mark in each.marks}
        assert marks <= known, f"an unknown label: {line}"


def play_examples(examples):
    """Each script is played on the last encounter above it."""
    for kind, text in examples:
        if kind == "toml":
            encounter = open_text(Path("example.toml"), text)
            assert (bool(encounter.newcomers), encounter.warnings) == (True, [])
        elif kind == "tracker":
            play_script(encounter.session(seed=1), text)


@pytest.mark.parametrize("page", [p for p in PAGES if {"toml", "tracker"} & set(dict(blocks(p)))], ids=name_of)
def test_each_encounter_is_valid_and_each_script_is_played(page):
    play_examples(blocks(page))


@pytest.mark.parametrize(
    ("right", "wrong", "failure", "cause"),
    [
        ("反応値 = 12", "反能値 = 12", BadFile, None),
        ('追加効果 = "深手"', '追加効果 = "深傷"', BadFile, None),
        ("攻撃 千早 命中=15", "攻撃 千草 命中=15", Refusal, None),
        ("攻撃 千早 命中=15", "攻撃 千早 命中=5", AssertionError, "an unused roll"),
        ("手番終了 解除判定=13", "手番終了 継続効果=3", AssertionError, "an unused roll"),
        ("補充 千早", "状態付与 千早 転到", AssertionError, "an unknown label"),
    ],
    ids=["key", "effect", "name", "miss", "roll", "label"],
)
def test_a_wrong_japanese_example_fails(right, wrong, failure, cause):
    with pytest.raises(failure, match=cause):
        play_examples((kind, text.replace(right, wrong)) for kind, text in blocks(DOCS / "ja" / "own-rules.md"))


def test_the_japanese_commands_play_on_the_example_that_they_name():
    session = open_file(ROOT / "saves" / "jinja.toml").session(seed=1)
    play_script(session, dict(blocks(DOCS / "ja" / "playing.md"))["saves/jinja.toml"])
    assert [c.name for c in session.fight.combatants.values() if c.hp_now < c.hp] == ["手下 A", "手下 B"]


def test_each_call_of_the_program_has_real_options():
    lines = [line for page in PAGES for _, text in blocks(page) for line in text.splitlines()]
    calls = [shlex.split(line, comments=True) for line in lines if line.startswith("tracker ")]
    assert calls
    for _, *arguments in calls:
        parse_arguments(arguments)


def japanese_tables(page, header):
    """The rows of each table whose header begins so, as lists of cells."""
    text = (DOCS / "ja" / page).read_text(encoding="utf-8")
    tables = re.findall(rf"^{re.escape(header)}.*\n.*\n((?:\|.*\n)+)", text, re.MULTILINE)
    return [row.strip("| ").split(" | ") for table in tables for row in table.splitlines()]


@pytest.mark.parametrize(
    ("page", "place"), [("playing", "log"), ("own-rules", ""), ("campaigns", ""), ("preparing", "home|campaign")]
)
def test_the_japanese_pages_give_each_key_the_name_that_the_menu_does(page, place):
    """A page may name a fight's commands, and those of its own places."""
    commands = [name for name in DEFAULTS if re.match(f"({place})-|(?!(home|campaign|form|log)-)", name)]
    menu = set()
    for rules in rulesets.usable():
        words = Words("ja", rules.name)
        keys = {f"verb.{action.verb}": action.key for action in rules.actions.values()}
        keys |= {f"command.{name}": DEFAULTS[name] for name in commands}
        menu |= {(key_label(key), words(name)) for name in keys if words.has(name) for key in keys[name].split()}
    said = re.findall(r"`([^`]+)` の「(.+?)」", (DOCS / "ja" / f"{page}.md").read_text(encoding="utf-8"))
    for keys, names, *_ in japanese_tables(f"{page}.md", "| キー | メニューの名前"):
        said += zip(re.findall("`(.+?)`", keys), names.split("、"), strict=True)
    assert said
    assert set(said) - menu == set()


def test_the_japanese_rulings_have_their_names_on_the_screen_and_in_a_file():
    rows = japanese_tables("personal.md", "| 画面での名前 | 短い名前")
    assert len(rows) == sum(key.startswith("ruling.") for key in catalogue("personal"))
    for shown, typed, usual, _ in rows:
        ruling = f'{typed.strip("`")} = "{usual.partition("：")[0]}"'
        encounter = open_text(Path("example.toml"), f"[裁定]\n{ruling}\n[[combatant]]\nname = 'Aya'\nhp = 9")
        (key,) = encounter.named_rulings
        assert (Words("ja", "personal")(f"ruling.{key}"), encounter.rulings) == (shown, type(encounter.rulings)())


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
    page = (DOCS / "reference" / "settings.md").read_text(encoding="utf-8")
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
