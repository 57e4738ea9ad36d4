"""The replay, in each format."""

import re
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from msgspec.structs import replace

from tests.strategies import sessions
from tests.support import session_from
from tracker.engine.events import Remark
from tracker.export.replay import FORMATS, replay_text
from tracker.text.terminal import inert, width
from tracker.text.wording import Words

ENCOUNTER = """
title = "Pier"
[[combatant]]
name = "Aya"
pc = true
hp = 20
reaction = 12
[[combatant]]
name = "Voss"
hp = 30
reaction = 8
"""
HIT = "hit=18 evade=3 guard=18"
TWO_ROUNDS = f"start\nattack voss {HIT} damage=4\nend\nattack aya {HIT} damage=2\nend\nattack voss {HIT} damage=6"


class Page(HTMLParser):
    """What a browser would make of some HTML."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data

    @property
    def shape(self):
        return [(tag, sorted(attributes)) for tag, attributes in self.tags]


def replay(script, format="txt", language="en", players=False):
    return replay_text(session_from(ENCOUNTER, script), Words(language), format, players)


def rendered(markdown):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown)


def table_rows(markdown):
    blocks = [block.splitlines()[2:] for block in markdown.split("\n\n") if block.startswith("|")]
    return [[[cell.strip() for cell in row.split("|")[1:-1]] for row in block] for block in blocks]


def tables(markdown):
    """Each table's rows by name, without the side: dealt, taken and HP."""
    return [{name: tuple(figures) for name, _, *figures in table} for table in table_rows(markdown)]


def headings(markdown):
    return re.findall(r"^#+ .*", markdown, re.M)


def curves(html):
    """Each chart's label, and its line's corners."""
    tags = Page(html).tags
    labels = [attributes["aria-label"] for tag, attributes in tags if tag == "svg"]
    lines = [attributes["points"].split() for tag, attributes in tags if tag == "polyline"]
    return {label: [tuple(map(float, p.split(","))) for p in line] for label, line in zip(labels, lines, strict=True)}


def test_a_fight_is_told_round_by_round_and_closes_with_the_damage():
    text = replay(TWO_ROUNDS, "md")
    assert headings(text) == ["# Pier", "## Round 1", "## Round 2", "## Damage"]
    first, second = text.split("## Round 2")
    assert "HP 30→26" in first
    assert "HP 26→20" in second
    assert "damage [6]" in second
    assert tables(text) == [{"Aya": ("10", "2", "20 → 18"), "Voss": ("2", "10", "30 → 20")}]


def test_each_fight_has_its_own_figures_and_combatants():
    script = (
        f"note rain\n{TWO_ROUNDS}\nfinish\nremove voss\nheal aya 1\nadd Kess hp=9\nstart\ndamage kess 3\nfinish\nday"
    )
    text = replay(script, "md")
    assert headings(text)[1:] == [
        "## Fight 1",
        *(f"### {h}" for h in ("Before the fight", "Round 1", "Round 2", "Between fights", "Damage")),
        "## Fight 2",
        *(f"### {h}" for h in ("Round 1", "After the fight", "Damage")),
    ]
    assert tables(text) == [
        {"Aya": ("10", "2", "20 → 18"), "Voss": ("2", "10", "30 → 20")},
        {"Aya": ("0", "0", "19 → 19"), "Kess": ("0", "3", "9 → 6"), "GM": ("3", "", "")},
    ]


@pytest.mark.parametrize("players", [False, True])
def test_an_amended_action_is_told_once_as_it_finally_went(players):
    text = replay(f"start\nattack voss {HIT} damage=4\nend\namend damage=5\namend damage=1", "md", players=players)
    assert re.findall(r"\d damage", text) == ["1 damage"]
    assert tables(text)[0]["Aya"][0] == "1"


@pytest.mark.parametrize("players", [False, True])
@pytest.mark.parametrize(("reversals", "dealt"), [("reverse 2", "6"), ("reverse 2\nreverse 7", "10")])
def test_damage_that_was_taken_back_is_marked_and_not_counted(reversals, dealt, players):
    text = replay(f"{TWO_ROUNDS}\n{reversals}", "md", players=players)
    assert tables(text)[0]["Aya"][0] == tables(text)[0]["Voss"][1] == dealt
    assert ("(taken back)" in next(line for line in text.splitlines() if "4 damage" in line)) == (dealt == "6")


@pytest.mark.parametrize("players", [False, True])
def test_healing_and_editing_are_not_damage(players):
    text = replay("start\ndamage aya 5\nheal aya 2\nset aya hp_now=11", "md", players=players)
    assert tables(text)[0]["Aya"] == ("0", "5", "20 → 11")


def test_the_players_get_no_foes_hp_and_a_hidden_attacker_is_someone():
    script = f"set voss hidden=yes\nadd Kess hp=77\nstart\nattack kess {HIT} damage=4\nend\nattack aya {HIT} damage=2"
    assert tables(replay(script, "md", players=True)) == [
        {"Aya": ("4", "2", "20 → 18"), "Kess": ("0", "4", ""), "someone": ("2", "", "")}
    ]
    assert list(curves(replay(script, "html", players=True))) == ["Aya: 20 → 18"]


@pytest.mark.parametrize("players", [False, True])
@pytest.mark.parametrize(
    "removal",
    [
        "remove aya,voss",
        "finish\nremove aya,voss\nadd Voss hp=5 side=ghosts\nstart",
        "remove aya,voss\namend targets=voss,aya",
        "finish\nset voss side=ghosts\nset aya side=ghosts",
    ],
)
def test_a_table_keeps_the_side_and_hp_that_people_had_in_its_fight(removal, players):
    rows = [row for row in replay(f"{TWO_ROUNDS}\n{removal}", "md", players=players).splitlines() if "|" in row]
    assert rows[2:4] == [
        "| Aya | party | 10 | 2 | 20 → 18 |",
        f"| Voss | foes | 2 | 10 | {'' if players else '30 → 20'} |",
    ]


@pytest.mark.parametrize("players", [False, True])
def test_a_newcomer_with_a_leavers_id_has_a_row_of_its_own(players):
    text = replay(f"{TWO_ROUNDS}\nremove voss\nadd Voss hp=5\nset voss name=Kess", "md", players=players)
    assert {name: row[:2] for name, row in tables(text)[0].items()} == {
        "Aya": ("10", "2"),
        "Voss": ("2", "10"),
        "Kess": ("0", "0"),
    }


def test_the_players_get_hp_only_from_when_a_foe_became_one_of_them():
    text = replay(f"{TWO_ROUNDS}\nset voss pc=yes\ndamage voss 1\nfinish\nstart", "md", players=True)
    assert [table["Voss"][2] for table in tables(text)] == ["20 → 19", "19 → 19"]


def test_the_chart_steps_down_in_the_round_of_each_hit():
    (left, full), (first, _), (_, hurt), (second, _), (_, worse), (right, last) = curves(replay(TWO_ROUNDS, "html"))[
        "Voss: 30 → 20"
    ]
    assert left < first < (left + right) / 2 < second < right
    assert (worse - full) / (hurt - full) == pytest.approx(10 / 4, abs=0.05)
    assert last == worse


def test_a_line_on_the_chart_runs_only_while_its_combatant_is_there():
    lines = curves(replay(f"{TWO_ROUNDS}\nadd Kess hp=9\nremove voss", "html"))
    aya, kess, voss = lines["Aya: 20 → 18"], lines["Kess: 9 → 9"], lines["Voss: 30 → 20"]
    assert aya[0][0] == voss[0][0] < kess[0][0] < voss[-1][0] < kess[-1][0] == aya[-1][0]


def test_the_page_stands_alone():
    html = replay(TWO_ROUNDS, "html", "ja")
    tags = Page(html).tags
    assert ("html", {"lang": "ja"}) in tags
    assert not [tag for tag, attributes in tags if tag == "script" or {"src", "href"} & set(attributes)]
    assert not re.search(r"url\(|@import|https?:", html)


def test_plain_text_aligns_wide_names():
    rows = replay(f"set aya name=あや\n{TWO_ROUNDS.replace('attack aya', 'attack 1')}", language="ja").splitlines()[-2:]
    assert rows[0].startswith("あや")
    assert len({width(row[: row.index("→")]) for row in rows}) == 1


@pytest.mark.parametrize("format", FORMATS)
def test_a_session_that_has_not_started_says_so(format):
    assert "the fight has not started" in replay("", format)


def named_everywhere(name):
    """A session in which the title, a name, a side and a note are all this text."""
    session = session_from(ENCOUNTER, f"{TWO_ROUNDS}\nnote it")
    session.title = name
    session.fight = session.fight.put(replace(session.fight.combatants["aya"], name=name, side=name))
    session.history = [
        replace(
            entry,
            cast={id: replace(role, name=name) if id == "aya" else role for id, role in entry.cast.items()},
            events=(Remark("note", None, {"text": name}),) if entry.verb == "note" else entry.events,
        )
        for entry in session.history
    ]
    return session


def assert_stays_text(name):
    for players in (False, True):
        for format, as_html in (("md", rendered), ("html", str)):
            odd, plain = (
                Page(as_html(replay_text(named_everywhere(each), Words(), format, players))) for each in (name, "QQ")
            )
            assert odd.shape == plain.shape
            assert odd.text.split() == plain.text.replace("QQ", inert(name)).split()
        text = replay_text(named_everywhere(name), Words(), "txt", players)
        assert f"{inert(name)} → Voss" in text
        assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", text)


@pytest.mark.parametrize(
    "name",
    [
        "<b>|*x*",
        '"><script>alert(1)</script>',
        "\x1b[31mred\x07\x9b2J\u202e",
        "two\n# lines",
        "![a](b) [c](d) <http://e.example> `f` ~~g~~ _h_ &amp; \\",
        "[x]: y",
        "1. one",
        "- a",
        "> b #",
        "---",
    ],
)
def test_a_name_stays_text(name):
    assert_stays_text(name)


@settings(max_examples=40)
@given(st.text("\\`*_<>|~&#[]()!:;-+=.1a あ\n\x1b", min_size=1, max_size=8).map(str.strip).filter(bool))
def test_any_name_stays_text(name):
    assert_stays_text(name)


@settings(max_examples=30)
@given(sessions(), st.booleans())
def test_in_any_game_the_damage_dealt_is_the_damage_taken(session, players):
    for rows in table_rows(replay_text(session, Words(), "md", players)):  # Two may have had one name in turn.
        assert sum(int(dealt) - int(taken or 0) for _, _, dealt, taken, _ in rows) == 0
    for line in curves(replay_text(session, Words("ja"), "html", players)).values():
        assert [x for x, _ in line] == sorted(x for x, _ in line)


@pytest.mark.parametrize("players", [False, True])
def test_a_public_reminder_is_in_the_replay_and_a_private_one_is_not(players):
    script = 'remind 2 "The tide rises" public=yes\nremind 2 "Voss bolts"\nstart\nend\nend'
    told = replay_text(session_from(ENCOUNTER, script), Words(), "txt", players).partition("Round 2\n-")[2]
    assert "The tide rises" in told and "Voss bolts" not in told
