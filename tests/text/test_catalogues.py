"""Nothing is untranslated, and nothing that the code names is missing."""

import re
from string import Formatter

import pytest

from tests.support import ROOT
from tracker import rules as rulesets
from tracker.engine.fields import Group, Groups, fields_of, find_field
from tracker.engine.sheets.tables import sheet_fields
from tracker.text.wording import Words, catalogue
from tracker.ui.keys import DEFAULTS

SOURCE = "\n".join(path.read_text(encoding="utf-8") for path in (ROOT / "tracker").rglob("*.py"))
EVERY_KEY = {key for name in rulesets.RULESETS for key in catalogue(name)}


def blanks(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


@pytest.mark.parametrize("ruleset", rulesets.RULESETS)
def test_both_languages_have_every_entry_with_the_same_blanks(ruleset):
    for key, entry in catalogue(ruleset).items():
        assert blanks(entry["en"]) == blanks(entry["ja"]), key
        is_sentence = len(re.sub(r"{.*?}", "", entry["en"]).split()) > 3 and not key.startswith("example.")
        assert not (is_sentence and entry["ja"].isascii()), key


@pytest.mark.parametrize(
    ("pattern", "prefix"),
    [
        (r'(?:Refusal|because|fight\.bar)\(\s*"([a-z-]+)"', "refuse."),
        (r'(?:say|words|Modifier)\(\s*"([a-z.-]+)"', ""),
        (r'\.hint\("[^"]+", "([a-z-]+)"', "hint."),
    ],
)
def test_what_the_code_names_is_there(pattern, prefix):
    named = {prefix + key for key in re.findall(pattern, SOURCE)}
    assert named and not named - EVERY_KEY


def test_no_refusal_is_left_unused():
    assert not [key for key in EVERY_KEY if key.startswith("refuse.") and f'"{key[7:]}"' not in SOURCE]


def every_field(fields):
    for field in fields.values():
        yield field
        if isinstance(field.kind, Group | Groups):
            yield from every_field(fields_of(field.kind.struct))


@pytest.mark.parametrize("name", rulesets.RULESETS)
def test_every_action_field_condition_and_ruling_has_its_name_and_help(name):
    rules = rulesets.ruleset(name)
    wanted = [f"{group}.{verb}" for verb in rules.actions for group in ("verb", "help")]
    wanted += [
        f"key.{key.partition('.')[0]}" for a in rules.actions.values() for key in (*a.args, *a.options, *a.rolls)
    ]
    wanted += [f"field.{field.key}" for field in every_field(sheet_fields(rules))]
    wanted += [f"condition.{condition}" for condition in rules.conditions]
    wanted += [f"{group}.{key}" for key in fields_of(rules.rulings_type) for group in ("ruling", "ruling-help")]
    wanted += [f"command.{command}" for command in DEFAULTS if command != "form-done"]
    assert not set(wanted) - catalogue(name).keys()


def test_nothing_outside_the_rules_folder_names_a_ruleset_or_what_only_one_has():
    names = [word for name, words in rulesets.RULESETS.items() for word in (name, *words)]
    pattern = re.compile("|".join([*names, r"gcs|super.?points?|スーパーポイント|\bsp\b"]), re.IGNORECASE)
    package = ROOT / "tracker"
    files = [path for ending in ("py", "toml", "tcss", "css") for path in package.rglob(f"*.{ending}")]
    own = [package / "rules" / name for name in (*rulesets.RULESETS, "__init__.py")]
    # These two keep what was released working, so they must use its words.
    allowed = [*own, package / "engine" / "released.py", package / "storage" / "sessions" / "upgrading.py"]
    assert not [
        f"{path.relative_to(package)}: {line}"
        for path in files
        if not any(map(path.is_relative_to, allowed))
        for line in path.read_text(encoding="utf-8").splitlines()
        if pattern.search(line)
    ]


def every_table(fields):
    yield fields
    for field in fields.values():
        if isinstance(field.kind, Group | Groups):
            yield from every_table(fields_of(field.kind.struct))


@pytest.mark.parametrize("name", rulesets.RULESETS)
def test_a_japanese_name_on_the_screen_can_be_written_in_a_file(name):
    rules, words = rulesets.ruleset(name), Words("ja", name)
    tables = [
        ("ruling", fields_of(rules.rulings_type)),
        *(("field", each) for each in every_table(sheet_fields(rules))),
    ]
    shown = [(words(f"{group}.{key}"), field, fields) for group, fields in tables for key, field in fields.items()]
    assert not [(field.key, text) for text, field, fields in shown if find_field(fields, text) is not field]
