"""What the tests of reading files share."""

from pathlib import Path

import pytest

from tracker.files.encounters import encounter_text, recruit_sheet
from tracker.files.errors import BadFile
from tracker.files.opening import open_text
from tracker.text.words import Words


def read(text, ruleset=None, side=""):
    return open_text(Path("file"), text, ruleset, side)


def sheets(encounter):
    """The shortest table of each sheet."""
    return [recruit_sheet(encounter.rules, recruit) for recruit in encounter.recruits]


def reread(encounter):
    """The encounter, written out and opened again."""
    return read(encounter_text(encounter.rules, encounter.title, sheets(encounter), encounter.rulings))


def warnings(encounter):
    return "\n".join(map(Words().say, encounter.warnings))


def problems(reader, *arguments):
    with pytest.raises(BadFile) as caught:
        reader(*arguments)
    return [Words("en", caught.value.ruleset).say(problem) for problem in caught.value.problems]


def problem(reader, *arguments):
    (only,) = problems(reader, *arguments)
    return only
