"""Measuring a workbook before it is read.

Calamine builds each sheet as a full rectangle and gives each cell its own copy of its text, and it ends the whole
program if memory runs out. A file of a few bytes can ask for that, with one far cell or a row that is repeated.
"""

import re
from collections import Counter

from defusedxml.ElementTree import DefusedXMLParser

from tracker.engine import limits
from tracker.engine.message import Refusal
from tracker.storage.nesting import TOO_DEEP

CELLS = 2_000_000

_ADDRESS = re.compile("([A-Z]{0,7})([0-9]{0,10})")
_ROWS, _CELLS = ("row", "table-row"), ("c", "table-cell", "covered-table-cell")


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _number(text: str) -> int:
    if (number := int(text)) < 0:
        raise ValueError(text)
    return number


class WorkbookSize:
    """Counts cells and text as an XML parser feeds it the tags of .xlsx or .ods. Raises `Refusal` past a limit."""

    def __init__(self) -> None:
        self.sheets = 0
        self.uncalculated: list[str] = []
        """The cells with a formula and no result."""
        self._open: list[str] = []
        self._tags = self._cells = self._characters = 0
        self._shared: list[int] = []
        self._uses: Counter[int] = Counter()
        self._row = self._column = self._height = self._width = 0
        self._down = self._across = 1
        self._cell: dict[str, str] = {}
        self._text: list[str] = []
        self._length, self._formula = 0, False

    def measure(self, xml: bytes) -> None:
        parser = DefusedXMLParser(target=self, forbid_dtd=True)
        parser.feed(xml)
        parser.close()
        self._check(sum(self._shared[index] * n for index, n in self._uses.items() if index < len(self._shared)))

    def _check(self, shared: int = 0) -> None:
        if max(self._cells + self._height * self._width, self._tags) > CELLS:
            raise Refusal("workbook-too-big", most=CELLS)
        if self._characters + shared > limits.FILE_BYTES:
            raise Refusal("zip-too-big", most=limits.FILE_BYTES // 2**20)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag, given = _local(tag), {_local(key): value for key, value in attributes.items()}
        self._open.append(tag)
        self._tags = max(self._tags + 1, _number(given.get("uniqueCount", "0")))
        if len(self._open) > 2 * limits.NESTING:
            raise Refusal(TOO_DEEP)
        if tag in ("sheetData", "table") and not {"table-cell", "c"} & set(self._open):
            self.sheets, self._cells = self.sheets + 1, self._cells + self._height * self._width
            self._row = self._height = self._width = 0
        elif tag in _ROWS:
            self._down, self._column = _number(given.get("number-rows-repeated", "1")), 0
            self._row = _number(given["r"]) if "r" in given else self._row + self._down
        elif tag in _CELLS:
            self._start_cell(given)
        elif tag == "si":
            self._length = 0
        elif tag == "s":  # A run of spaces.
            self._length += _number(given.get("c", "1"))
        self._formula |= tag == "f"
        self._check()

    def _start_cell(self, given: dict[str, str]) -> None:
        self._cell, self._text, self._formula = given, [], False
        self._across = _number(given.get("number-columns-repeated", "1"))
        self._column += self._across
        self._length = sum(len(value) for key, value in given.items() if key.endswith("value") or key == "formula")
        if "r" in given:
            if not (found := _ADDRESS.fullmatch(given["r"].upper())):
                raise ValueError(given["r"])
            self._column = sum((ord(letter) - 64) * 26**n for n, letter in enumerate(reversed(found[1])))
            self._row = int(found[2])

    def data(self, text: str) -> None:
        if self._open and self._open[-1] == "v":
            self._text.append(text)
        self._length += len(text)

    def end(self, tag: str) -> None:
        tag = self._open.pop()
        if tag == "si":
            self._shared.append(self._length)
        elif tag in _CELLS and (self._length or self._formula or "t" in self._cell or "value-type" in self._cell):
            self._height, self._width = max(self._height, self._row), max(self._width, self._column)
            self._characters += self._length * self._down * self._across
            if self._cell.get("t") == "s" and self._text:
                self._uses[_number("".join(self._text))] += 1
            if self._formula and not self._text and self._cell.get("t") != "str":
                self.uncalculated.append(self._cell.get("r", "?"))
            self._check()

    def close(self) -> None:
        pass
