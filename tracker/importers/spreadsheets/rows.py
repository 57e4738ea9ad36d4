"""Splitting CSV and TSV text into rows, one at a time, and finding the header among them."""

import csv
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

from msgspec import Struct

from tracker.engine import limits
from tracker.engine.message import Message, Refusal, because
from tracker.importers.labels.matching import is_informal_header, is_name

_COMMAS_AND_SEMICOLONS = ",;，；"
_DELIMITERS = f"\t{_COMMAS_AND_SEMICOLONS}、"

_LONGEST_LINE = 20 * limits.LINE_LENGTH
_ROWS_ABOVE_HEADER = 200


class Row(Struct, frozen=True):
    number: int
    """The row's number in a spreadsheet. It is less than `line` below a cell that has several lines."""
    line: int
    cells: list[str]


class BadRow(Refusal):
    def __init__(self, cause: Message, line: int) -> None:
        super().__init__(cause)
        self.line = line


class _Splitter:
    def __init__(self, text: str, delimiter: str) -> None:
        self.text, self.delimiter = text, delimiter
        self.record: list[str] = []
        """The lines of the row being read."""
        self.line = self.skipped = 0

    def lines(self) -> Iterator[str]:
        text, at, mark = self.text, 0, self.delimiter
        empty = re.compile(rf"[\s{mark}]*\n")
        curly = re.compile(rf"(^|{mark}) *[“„]([^“”]*{mark}[^“”]*)[”“] *(?={mark}|$)")
        while at < len(text):
            if not self.record and (found := empty.match(text, at)):
                count, at = text.count("\n", at, found.end()), found.end()
                self.line, self.skipped = self.line + count, self.skipped + count
                continue
            end = text.find("\n", at) + 1 or len(text)
            self.line += 1
            if end - at > _LONGEST_LINE:
                raise BadRow(because("too-long", most=_LONGEST_LINE), self.line)
            line, at = text[at:end], end
            if not self.record and '"' not in line and mark != "\t":
                line = curly.sub(r'\1"\2"', line)
            self.record.append(line)
            yield line

    def rows(self) -> Iterator[Row]:
        reader = csv.reader(self.lines(), delimiter=self.delimiter, skipinitialspace=True)
        try:
            for number, cells in enumerate(reader, 1):
                line = self.line - len(self.record) + 1
                if any("\n" in cell for cell in cells) and not self.is_closed():
                    raise BadRow(because("cell-unclosed"), line)
                self.record.clear()
                stripped = [cell.strip() for cell in cells]
                if any(stripped):
                    yield Row(number + self.skipped, line, stripped)
        except csv.Error:
            several = len(self.record) > 1
            cause = because("cell-unclosed") if several else because("too-long", most=limits.NOTES_LENGTH)
            raise BadRow(cause, self.line - len(self.record) + 1) from None

    def is_closed(self) -> bool:
        """Whether the row's quotes are all closed. An open one would silently swallow the rows below it."""
        lines = [re.sub(rf'" +(?={self.delimiter}|$)', '"', line) for line in self.record]
        try:
            list(csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True, strict=True))
        except csv.Error:
            return False
        return True


def read_rows(text: str, delimiter: str) -> Iterator[Row]:
    """The rows that are not empty. Raises `BadRow`."""
    return _Splitter(text, delimiter).rows()


def find_header(text: str) -> tuple[str, Row] | None:
    """The delimiter, and the first row with a `name` cell or, failing that, with an informal word for it."""
    return _first_row(text, lambda cells: any(map(is_name, cells))) or _first_row(text, is_informal_header)


def _first_row(text: str, wanted: Callable[[list[str]], bool]) -> tuple[str, Row] | None:
    found = []
    for delimiter in _DELIMITERS:
        with suppress(BadRow):
            rows = islice(read_rows(text, delimiter), _ROWS_ABOVE_HEADER)
            if header := next((row for row in rows if wanted(row.cells[: limits.LIST_LENGTH])), None):
                found.append((delimiter, header))
    return min(found, key=lambda pair: (pair[1].line, -len(pair[1].cells)), default=None)


def split(text: str) -> list[list[str]]:
    """Rows with no header. Tabs split them if there are any, or else whichever mark the first row has most of."""
    first = re.sub('"[^"]*"', "", text.lstrip()[: limits.LINE_LENGTH]).partition("\n")[0]
    delimiter = "\t" if "\t" in text else max(_COMMAS_AND_SEMICOLONS, key=first.count)
    rows = list(islice(read_rows(text, delimiter), limits.COMBATANTS + 1))
    if len(rows) > limits.COMBATANTS:
        raise BadRow(limits.TOO_MANY, rows[-1].line)
    return [row.cells for row in rows]
