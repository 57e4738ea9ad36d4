"""Whatever could once be typed still can, and so can the Japanese that the screen shows."""

from pathlib import Path

import pytest
import tomli

from tracker import rules as rulesets
from tracker.commands.grammar import parse
from tracker.engine.fields import fields_of, find_field
from tracker.engine.words import match
from tracker.text.wording import Words

RELEASED = tomli.loads(Path(__file__).with_name("released_words.toml").read_text(encoding="utf-8"))
pytestmark = pytest.mark.parametrize("name", RELEASED)


def test_every_released_word_of_the_glossary_means_what_it_did(name):
    rules, released = rulesets.ruleset(name), RELEASED[name]["glossary"]
    for code_word, spellings in released.items():
        for word in spellings:
            assert match(word, [code_word], rules.glossary) == code_word, word
            # A new word must not take an old one's place among the verbs or the conditions.
            for among in (rules.actions, rules.conditions):
                assert match(word, among, released) in (None, match(word, among, rules.glossary)), word


@pytest.mark.parametrize("table", ["sheet", "rulings"])
def test_every_released_word_of_a_field_means_what_it_did(name, table):
    rules = rulesets.ruleset(name)
    for path, words in RELEASED[name][table].items():
        *outer, key = path.split(".")
        fields = fields_of(rules.combatant_type if table == "sheet" else rules.rulings_type)
        for step in outer:
            fields = fields_of(fields[step].kind.struct)
        for word in (key, *words.get("keys", ())):
            assert find_field(fields, word) is fields[key], word
        kind = fields[key].kind
        for code_word, spellings in words.get("values", {}).items():
            known = kind.among if kind.choices else kind.known
            assert {match(word, known, known) for word in (code_word, *spellings)} == {code_word}


def test_the_japanese_name_of_each_verb_and_condition_can_be_typed(name):
    rules, words = rulesets.ruleset(name), Words("ja", name)
    for verb in rules.actions:
        assert parse(rules, words(f"verb.{verb}")).verb == verb
    for condition in rules.conditions:
        assert match(words(f"condition.{condition}"), rules.conditions, rules.glossary) == condition
