"""What the tests of reading files share."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from tracker.importers.any_file import open_text
from tracker.rules.gurps.attacks import defence
from tracker.rules.gurps.sheet import GurpsFight
from tracker.storage.encounter_text import encounter_text, newcomer_sheet
from tracker.storage.errors import BadFile
from tracker.text.wording import Words


def read(text, ruleset=None, side=""):
    return open_text(Path("file"), text, ruleset, side)


def sheets(encounter):
    """The shortest table of each sheet."""
    return [newcomer_sheet(encounter.rules, newcomer) for newcomer in encounter.newcomers]


def reread(encounter):
    """The encounter, written out and opened again."""
    return read(encounter_text(encounter.rules, encounter.title, sheets(encounter), encounter.rulings))


def scores(character, weapon=None):
    """Dodge, parry and block in play, with the weapon of that name or else the one in hand. None if not allowed."""
    character = replace(character, holding=weapon or character.holding)
    return tuple(defence.against(GurpsFight(), character).levels.get(name) for name in ("dodge", "parry", "block"))


def warnings(encounter):
    return "\n".join(map(Words("en", encounter.rules.name).say, encounter.warnings))


def problems(reader, *arguments):
    with pytest.raises(BadFile) as caught:
        reader(*arguments)
    return [Words("en", caught.value.ruleset).say(problem) for problem in caught.value.problems]


def problem(reader, *arguments):
    (only,) = problems(reader, *arguments)
    return only
