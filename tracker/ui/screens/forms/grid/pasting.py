"""What is pasted into the grid: a roster or another tool's sheets, or bare cells."""

from tracker.engine import limits
from tracker.engine.message import Refusal
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.tables import Table
from tracker.importers.choices import ImportChoices
from tracker.importers.job import ImportedEncounter
from tracker.importers.pasted import import_text, roster_tables, split_rows
from tracker.storage.encounter_text import newcomer_sheet
from tracker.storage.encounters import Encounter
from tracker.storage.errors import BadFile
from tracker.text.wording import Words
from tracker.ui.screens.forms.cells import Cell


def read_pasted(text: str, rules: AnyRuleset, choices: ImportChoices) -> Encounter:
    """A roster comes in with its bad cells too, to be mended in the grid."""
    try:
        return import_text(text, rules.name, choices).under(rules)
    except BadFile as bad:
        try:
            return roster_tables(text, rules, choices)
        except BadFile:
            raise bad from None


def rows_of(encounter: Encounter) -> list[Table]:
    checked = [newcomer_sheet(encounter.rules, newcomer) for newcomer in encounter.newcomers]
    return checked + (encounter.unchecked if isinstance(encounter, ImportedEncounter) else [])


def bare_cells(text: str, rows_left: int, columns_left: int) -> list[list[str]]:
    """Refuses what does not fit."""
    lines = split_rows(text)
    if len(lines) > rows_left:
        raise Refusal(limits.TOO_MANY)
    if any(value.strip() for line in lines for value in line[columns_left:]):
        raise Refusal("paste-too-wide", most=columns_left)
    return lines


def fill_in(rows: list[Table], first: int, columns: list[Cell], lines: list[list[str]], words: Words) -> None:
    rows += [{} for _ in range(first + len(lines) - len(rows))]
    for row, line in zip(rows[first:], lines, strict=False):
        for each, value in zip(columns, line, strict=False):
            each.put(row, value, words)
