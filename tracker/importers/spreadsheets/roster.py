"""Rosters: a spreadsheet with a header row, and a combatant in each row below it."""

import re
from collections.abc import Iterator
from functools import cached_property

from tracker.engine import limits
from tracker.engine.letters import letter
from tracker.engine.message import Message, because, excerpt, say
from tracker.engine.sheets.tables import BadSheet, KeyPath, Table, sheet_fields
from tracker.engine.words import fold, narrow
from tracker.importers.choices import MissingColumn
from tracker.importers.job import ImportJob
from tracker.importers.labels.matching import levels_headed_skill, match_labels, may_number_rows, unquoted
from tracker.importers.labels.sheet_builder import LabelledValue, SheetBuilder, build_sheet
from tracker.importers.spreadsheets.rows import BadRow, Row, find_header, read_rows
from tracker.storage.encounters import Encounter
from tracker.storage.errors import bad_file

_SEPARATOR_HINT = re.compile("sep=.?", re.IGNORECASE)
_TOTALS = ("total", "totals", "sum", "合計", "計", "総計")
_DATE = re.compile(r"\d+月\d+日|\d+-[A-Za-z]{3}|[A-Za-z]{3}-\d+|\d+[-/]\d+[-/]\d+")


class _Roster:
    def __init__(self, job: ImportJob, text: str) -> None:
        if not (found := find_header(text)):
            raise bad_file(job.path, because("no-header"))
        self.job, (self.delimiter, self.header) = job, found
        self.labels = [" ".join(unquoted(label).split()) for label in self.header.cells]
        above: list[str] = []
        self.rows: list[Row] = []
        try:
            for row in read_rows(text, self.delimiter):
                if len(row.cells) - row.cells.count("") > limits.LIST_LENGTH:
                    raise BadRow(because("long-list", most=limits.LIST_LENGTH), row.line)
                if row.line < self.header.line:
                    above += [] if _SEPARATOR_HINT.fullmatch(row.cells[0]) else [self.as_text(row)]
                elif not self.is_header(row):
                    self.rows.append(row)
                if len(self.rows) > limits.COMBATANTS:
                    raise BadRow(limits.TOO_MANY, row.line)
        except BadRow as bad:
            raise bad_file(job.path, bad.message, bad.line) from None
        self.title = job.name(" ".join(above).lstrip("# "))
        job.choose_ruleset([self.labels])
        labels = job.choices.relabel(self.labels)
        self.places = match_labels(job.rules, labels, columns=True)
        if numbering := [i for i, label in enumerate(labels) if may_number_rows(label) and self.numbers_rows(i)]:
            self.places = match_labels(job.rules, labels, unsure=numbering, columns=True)
        self.places = levels_headed_skill(job.rules, labels, self.places, self.all_numbers)

    def values_in(self, column: int) -> list[str]:
        return [narrow(cell) for row in self.rows for cell in row.cells[column : column + 1] if cell]

    def all_numbers(self, column: int) -> bool:
        values = [value for value in self.values_in(column) if value != "-"]
        return bool(values) and all(value.isdecimal() for value in values)

    def numbers_rows(self, column: int) -> bool:
        """Whether a column could hold the rows' own numbers: it is before the names, or its numbers run in order."""
        numbers = [int(text) for text in self.values_in(column) if text.isdecimal() and len(text) < 10]
        distinct = len(set(numbers)) == len(numbers) > 1
        unbroken = distinct and max(numbers) - min(numbers) < len(numbers)
        rising = distinct and len(numbers) > 2 and numbers == sorted(numbers)
        return column < (self.column_of(("name",)) or 0) or unbroken or rising

    def may_go_to_notes(self, cell: LabelledValue) -> bool:
        """Whether a bad value goes to the notes instead of stopping the import, as its heading was only guessed."""
        return bool(cell.place and cell.place.inferred) and cell.path not in [(key,) for key in self.required]

    @cached_property
    def required(self) -> list[str]:
        rules = self.job.rules
        return [key for key, field in sheet_fields(rules).items() if field.required and key not in rules.derived_fields]

    def check_header(self) -> None:
        """Report a missing required column once, and not again for every row."""
        for key in self.required:
            if self.column_of((key,)) is None:
                cause = because("no-column", key=key, ruleset=self.job.rules.name)
                bad = bad_file(self.job.path, cause, self.header.line)
                for _, sheet in self.sheets():  # Only to learn what to ask the GM.
                    self.job.with_side(sheet.table(self.job.rules, self.job))
                    sheet.report_labels(self.job.label_report)
                questions = self.job.questions()
                raise MissingColumn(bad, questions) if questions.columns else bad

    @staticmethod
    def as_text(row: Row) -> str:
        return " ".join(filter(None, row.cells)).replace("\n", " ")

    def is_header(self, row: Row) -> bool:
        """Whether a row repeats the header, as some rosters do above each group."""
        pairs = zip(row.cells, self.header.cells, strict=False)
        return len(row.cells) == len(self.labels) and all(fold(excerpt(a)) == fold(excerpt(b)) for a, b in pairs)

    def sheets(self) -> Iterator[tuple[Row, SheetBuilder]]:
        for row in self.rows:
            filled = [cell for cell in row.cells if cell]
            comment = len(filled) == 1 and len(self.labels) > 1 and filled[0].startswith(("#", "＃"))
            if comment or (row is self.rows[-1] and len(self.rows) > 1 and fold(excerpt(filled[0])) in _TOTALS):
                self.job.warn("row-left-out", n=row.number, text=excerpt(filled[0]))
            else:
                yield row, build_sheet(self.job.rules, self.cells(row), self.may_go_to_notes)

    def cells(self, row: Row) -> list[LabelledValue]:
        width, texts = len(self.labels), row.cells
        if self.is_too_wide(row):
            self.job.warn("row-too-wide", n=row.number)
            last = self.places[-1]
            if last and last.path == ("notes",):
                texts = [*texts[: width - 1], f"{self.delimiter} ".join(filter(None, texts[width - 1 :]))]
        return [
            LabelledValue(self.labels[i], text, self.places[i], i) if i < width else LabelledValue("", text, None, i)
            for i, text in enumerate(texts)
            if text
        ]

    def is_too_wide(self, row: Row) -> bool:
        return any(row.cells[len(self.labels) :])

    def add_problem(self, row: Row, who: str, column: int | None, cause: Message) -> None:
        place = say("import.row-of", n=row.number, name=excerpt(who, 40)) if who else say("import.row", n=row.number)
        if column is not None:
            place = say("import.cell", row=place, column=letter(column + 1), label=excerpt(self.labels[column], 40))
        self.job.add_problem(cause, row.line, place)

    def column_of(self, path: KeyPath) -> int | None:
        return next((i for i, place in enumerate(self.places) if place and place.path == path), None)

    def add_sheet(self, row: Row, sheet: SheetBuilder) -> None:
        faults: list[tuple[int | None, Message]] = [
            (cell.column, _better_cause(cell, cause)) for cell, cause in sheet.bad
        ]
        try:
            self.job.add_sheet(sheet.table(self.job.rules, self.job))
        except BadSheet as bad:
            for problem in bad.problems:
                cells, cause = sheet.cells_at(problem.path), problem.message
                column = cells[0].column if cells else None
                if cause.key == "refuse.missing":
                    holder = cells[0].path[:-1] if problem.path and cells else ()
                    column = self.column_of((*holder, str(cause.args["key"])))
                if column is None or column not in [cell.column for cell, _ in sheet.bad]:
                    faults.append((column, cause))
        for column, cause in sorted(faults, key=lambda fault: fault[0] or 0):
            self.add_problem(row, sheet.name, column, cause)
        if self.is_too_wide(row) and faults:
            self.add_problem(row, sheet.name, None, because("row-too-wide"))


def _better_cause(cell: LabelledValue, cause: Message) -> Message:
    """A better reason for HP that looks like a date, since a spreadsheet turns `12/20` into 20 December."""
    dated = cell.path == ("hp",) and _DATE.fullmatch(narrow(excerpt(cell.value)))
    return because("hp-as-date", value=cell.value) if dated else cause


def read_roster(job: ImportJob, text: str) -> Encounter:
    roster = _Roster(job, text)
    roster.check_header()
    for row, sheet in roster.sheets():
        roster.add_sheet(row, sheet)
        sheet.report_labels(job.label_report)
    return job.encounter(roster.title)


def read_tables(job: ImportJob, text: str) -> tuple[str, list[Table]]:
    """The title, and the sheets unchecked: a bad cell stays in its field or, if that is taken, in the notes."""
    roster = _Roster(job, text)
    tables = []
    for _, sheet in roster.sheets():
        sheet.keep_bad_cells()
        tables.append(job.with_side(sheet.table(job.rules, job)))
        sheet.report_labels(job.label_report)
    return roster.title, tables
