"""Importing text that was pasted into the app. `any_file.py` does the same for files."""

from pathlib import Path

from tracker.engine import limits
from tracker.engine.ruleset import AnyRuleset
from tracker.importers.any_file import as_encounter, open_text
from tracker.importers.choices import NO_CHOICES, ImportChoices
from tracker.importers.job import ImportedEncounter, ImportJob
from tracker.importers.recognising import looks_importable
from tracker.importers.spreadsheets import roster, rows
from tracker.storage.encodings.decoding import TOO_BIG, tidy, unfenced
from tracker.storage.encounters import Encounter
from tracker.storage.errors import bad_file
from tracker.storage.toml.headers import starts_as_toml

CLIPBOARD = Path("clipboard")
"""What messages call pasted text."""


def _pasted(text: str) -> str:
    if len(text) > limits.FILE_BYTES:
        raise bad_file(CLIPBOARD, TOO_BIG)
    return unfenced(tidy(text))


def import_text(text: str, ruleset: str | None = None, choices: ImportChoices = NO_CHOICES) -> Encounter:
    """Text in any format that a file may have. Raises `BadFile`."""
    return as_encounter(open_text(CLIPBOARD, _pasted(text), ruleset, choices=choices))


def is_importable(text: str) -> bool:
    """Whether the text looks like a roster or another tool's character. Importing it may still fail."""
    text = unfenced(tidy(text))
    return not starts_as_toml(text) and looks_importable(text)


def split_rows(text: str) -> list[list[str]]:
    """The cells of CSV or TSV text with no header, without its empty rows. Raises `BadFile` past a limit."""
    try:
        return rows.split(_pasted(text))
    except rows.BadRow as bad:
        raise bad_file(CLIPBOARD, bad.message, bad.line) from None


def roster_tables(text: str, rules: AnyRuleset, choices: ImportChoices = NO_CHOICES) -> ImportedEncounter:
    """A roster with an `unchecked` sheet for each row, its bad cells left in.

    Raises `BadFile` only if there is no header row, or the text cannot be split into rows within the limits.
    """
    job = ImportJob(CLIPBOARD, rules.name, choices=choices)
    title, tables = roster.read_tables(job, _pasted(text))
    return ImportedEncounter(rules, title, warnings=job.all_warnings(), questions=job.questions(), unchecked=tables)
