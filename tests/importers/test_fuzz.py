"""Whatever is read gives a value or a clear refusal, in both languages."""

import io
import json
import zipfile
from string import Formatter

import tomli
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.importers.reading import read, reread
from tests.importers.test_pieces import ccfolia, piece
from tests.rules.gurps.test_gcs import entry, gcs, item
from tests.storage.test_encounters import CLEAN, JAPANESE
from tracker import rules
from tracker.engine.files.folders import WORDED_BY
from tracker.engine.message import Message, Refusal
from tracker.engine.sheets.tables import read_sheet, sheet_fields, write_sheet
from tracker.importers.any_file import open_file
from tracker.importers.pasted import is_importable, roster_tables, split_rows
from tracker.play.dispatch import play_line
from tracker.storage.encodings.decoding import script_lines
from tracker.storage.toml.outline import Outline
from tracker.text.wording import catalogue

quick = settings(max_examples=120)

RULESETS = st.sampled_from(list(rules.RULESETS)).map(rules.ruleset)
KEYS = sorted({key for name in rules.RULESETS for key in sheet_fields(rules.ruleset(name))})
LABELS = st.sampled_from(
    [*KEYS, "damage", "kind", "weapon.hp", "weapon.name", "defence.bullet", "shield.db", "skills.x", "回避", "age", ""]
)
WORDS = st.sampled_from(
    [
        "",
        "1",
        "3",
        "-1",
        "１２",
        "12/20",
        "9/",
        "yes",
        "-",
        "sw+1 cut",
        "judo 2",
        "3,4",
        "1e999",
        "x" * 90,
        "\x1b[2J",
        "なし",
    ]
) | st.text(max_size=4)
SCALARS = WORDS | st.booleans() | st.integers(-3, 50) | st.floats() | st.sampled_from([10**30, 1e300, 1e-320])
VALUES = st.recursive(SCALARS, lambda v: st.lists(v, max_size=2) | st.dictionaries(LABELS, v, max_size=3), max_leaves=4)
PIECES = st.sampled_from([*"\"'“”‘’[]{}［］「」=＝:.,#\\\n\t　<>/&;\0", '"""', "[[", "]]", "name", "9" * 120, ""])


@st.composite
def mangled(draw, *texts):
    text = draw(st.sampled_from(texts))
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(text)))
        text = text[:at] + draw(PIECES) + text[at + draw(st.integers(0, 3)) :]
    return text


@st.composite
def reshaped(draw, text):
    """JSON with a few of its values replaced by anything at all."""
    data = json.loads(text)
    holders, places = [data], []
    for holder in holders:
        for key in holder if isinstance(holder, dict) else range(len(holder)):
            places.append((holder, key))
            holders += [holder[key]] if isinstance(holder[key], dict | list) else []
    for index in draw(st.lists(st.integers(0, len(places) - 1), min_size=1, max_size=6)):
        places[index][0][places[index][1]] = draw(SCALARS | VALUES | st.none())
    return json.dumps(data)


def assert_clear(message):
    """It has wording in both languages, and a value for every blank."""
    if message.key == WORDED_BY:
        assert_clear(message.args["message"])
        return
    wording = next(filter(None, (catalogue(name).get(message.key) for name in rules.RULESETS)))
    for language in ("en", "ja"):
        assert {blank for _, blank, _, _ in Formatter().parse(wording[language]) if blank} <= set(message.args)
    for value in message.args.values():
        if isinstance(value, Message):
            assert_clear(value)


def attempt(reader, *arguments):
    try:
        return reader(*arguments)
    except Refusal as refusal:
        for problem in getattr(refusal, "problems", [refusal.message]):
            assert_clear(problem if isinstance(problem, Message) else problem.message)
        return None


def assert_sound(reader, *arguments):
    if found := attempt(reader, *arguments):
        for warning in found.warnings:
            assert_clear(warning)
        assert reread(found).newcomers == found.newcomers
        play_line(found.session(1), "start")


@quick
@given(RULESETS, st.dictionaries(LABELS, VALUES, max_size=3))
def test_sheets(ruleset, table):
    if newcomer := attempt(read_sheet, ruleset, {"name": "A", "hp": 5} | table):
        again = read_sheet(ruleset, write_sheet(ruleset, newcomer.combatant)).combatant
        assert write_sheet(ruleset, again) == write_sheet(ruleset, newcomer.combatant)


@settings(max_examples=300)
@given(mangled(CLEAN, JAPANESE))
def test_encounters(text):
    assert_sound(read, text)


@quick
@given(st.dictionaries(st.text(max_size=3), VALUES.filter(lambda v: "nan" not in str(v))), st.booleans())
def test_repair_leaves_good_toml_as_it_is(data, multiline):
    data = {key: value for key, value in data.items() if not isinstance(value, dict)} | {"table": {"x": list(data)}}
    text = tomli_w.dumps(data, multiline_strings=multiline)
    outline = Outline(text)
    assert (outline.faults, tomli.loads(outline.strict)) == ([], tomli.loads(text))


@quick
@given(RULESETS, st.lists(st.tuples(LABELS, WORDS), max_size=5), st.sampled_from(",;\t"))
def test_rosters(ruleset, columns, delimiter):
    text = "\n".join(map(delimiter.join, zip(("name", "A"), ("hp", "9"), *columns, strict=True)))
    assert_sound(read, text, ruleset.name)
    attempt(roster_tables, text, ruleset)


@quick
@given(mangled('name,hp,skills\nA,1,"a 1, b 2"\nB,2/3\n', piece("A"), ccfolia()))
def test_damaged_text(text):
    assert_sound(read, text)
    attempt(split_rows, text)
    attempt(is_importable, text)


@quick
@given(RULESETS, st.dictionaries(LABELS, WORDS, max_size=6))
def test_no_label_makes_a_piece_unusable(ruleset, params):
    found = read(ccfolia(params=params), ruleset.name)
    assert reread(found).newcomers == found.newcomers


@quick
@given(reshaped(ccfolia(params={"sp": "1"}, initiative=3, memo="m")))
def test_ccfolia(text):
    assert_sound(read, text)


SHEET = gcs(
    equipment=[
        item("Bow", entry(parry="0", reach="1"), entry(id="W", range="9/90", shots="8", accuracy="1"), quantity=1),
        item("Shield", entry(block="0"), features=[{"type": "attribute_bonus", "attribute": "dodge", "amount": 1}]),
    ],
    skills=[{"name": "Bow", "calc": {"level": 12}}],
    settings={"body_type": {"locations": [{"id": "torso", "calc": {"dr": {"all": 1}}}]}},
)


@settings(max_examples=200)
@given(reshaped(SHEET))
def test_gcs(text):
    assert_sound(read, text)


def _zipped():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(zipfile.ZipInfo("data.xml"), piece("A"), zipfile.ZIP_DEFLATED)
    return data.getvalue()


@quick
@given(
    st.sampled_from([_zipped(), CLEAN.encode("cp932"), CLEAN.encode("utf-16"), b""]), st.integers(0, 400), st.binary()
)
def test_bytes(tmp_path, data, at, noise):
    data = data[:at] + noise + data[at + len(noise) :]
    (tmp_path / "file").write_bytes(data)
    assert_sound(open_file, tmp_path / "file")
    for line in script_lines(io.BufferedReader(io.BytesIO(data))):
        if isinstance(line, Refusal):
            assert_clear(line.message)
