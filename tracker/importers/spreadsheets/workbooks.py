"""Workbooks (.xlsx, .ods), each read like its first sheet with a roster's header."""

import csv
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from io import BytesIO, StringIO
from xml.etree.ElementTree import ParseError
from zipfile import ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

from tracker.engine.files.importing import first_few
from tracker.engine.message import Refusal, because, excerpt
from tracker.importers.job import ImportJob
from tracker.importers.spreadsheets.roster import read_roster
from tracker.importers.spreadsheets.rows import find_header
from tracker.importers.spreadsheets.workbook_size import WorkbookSize
from tracker.storage.encodings.decoding import tidy
from tracker.storage.encounters import Encounter
from tracker.storage.errors import bad_file

_ERROR_CELL = re.compile(rb'(?<=\st=")e(?=")')


def _with_errors_as_text(xml: bytes) -> bytes:
    """Turn errors such as `#REF!` into text. Calamine would give an empty cell, which silently takes the default."""
    return _ERROR_CELL.sub(b"str", xml).replace(b' office:string-value=""', b"")


def _cell_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    return value.date().isoformat() if isinstance(value, datetime) else str(value)


def _sheet_text(book: CalamineWorkbook, name: str) -> str:
    text = StringIO()
    rows = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(map(_cell_text, row) for row in rows)
    return tidy(text.getvalue())


def _sheets(parts: Iterable[tuple[str, bytes]], size: WorkbookSize) -> dict[str, str]:
    """The sheets that are not empty, as TSV. Calamine gets a new zip, so it reads nothing that was not measured."""
    packed = BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, data in parts:
            if name != "mimetype":
                size.measure(data)
            archive.writestr(name, _with_errors_as_text(data))
    packed.seek(0)
    with suppress(CalamineError):
        book = CalamineWorkbook.from_filelike(packed)
        names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        if len(names) > size.sheets:
            raise Refusal("bad-workbook")
        return {name: text for name in names if (text := _sheet_text(book, name)).strip()}
    raise Refusal("bad-workbook")


def read_workbook(job: ImportJob, parts: Iterable[tuple[str, bytes]]) -> Encounter:
    """`parts` are the zip's members that hold XML, by name."""
    size = WorkbookSize()
    try:
        sheets = _sheets(parts, size)
    except Refusal as refusal:
        raise bad_file(job.path, refusal.message) from None
    except (ParseError, ValueError, LookupError):
        raise bad_file(job.path, because("bad-workbook")) from None
    except BaseException as error:
        if type(error).__name__ != "PanicException":  # Calamine's own faults, whose class cannot be imported.
            raise
        raise bad_file(job.path, because("bad-workbook")) from None
    name = next((name for name, text in sheets.items() if find_header(text)), None)
    if name is None:
        raise bad_file(job.path, because("no-header"))
    if others := [excerpt(other) for other in sheets if other != name]:
        job.warn("other-sheets", name=excerpt(name), others=first_few(others, 10))
    if size.uncalculated:
        job.warn("no-results", cells=first_few(size.uncalculated, 10))
    return read_roster(job, sheets[name])
