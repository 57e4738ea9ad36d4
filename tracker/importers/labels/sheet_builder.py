"""From labelled values to one sheet's table. Whatever has no place on the sheet goes to its notes."""

import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from tracker.engine.fields import (
    Decimal,
    Flag,
    Group,
    Kind,
    Levels,
    Name,
    Names,
    Notes,
    Place,
    Whole,
    Word,
    fields_of,
    plain_number,
)
from tracker.engine.files.importing import ImportReport
from tracker.engine.message import Message, Refusal, because, excerpt
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.sheets.tables import BadSheet, KeyPath, Table, read_sheet
from tracker.engine.words import arithmetic, fold, is_nothing, narrow
from tracker.importers.choices import UnknownColumn
from tracker.importers.labels.label_report import LabelReport
from tracker.importers.labels.matching import SheetPlace, unquoted

_DASH_IS_EMPTY = (Whole, Decimal, Flag, Word, Levels, Names, Group, Place, Name)
_FRACTION = re.compile(r"[-+]?[0-9]{0,4}\.[0-9]*[1-9][0-9]*")


def _dash_is_empty(kind: Kind | None) -> bool:
    """Whether a dash means an empty cell. It does not where "none" is a value, as for a weapon's parry."""
    return isinstance(kind, _DASH_IS_EMPTY) and not kind.takes_none


class LabelledValue(Struct, frozen=True):
    label: str
    text: str
    place: SheetPlace | None = None
    column: int = 0
    unfit: Message | None = None
    """If it went to the notes because its field could not take it, the reason."""

    @property
    def value(self) -> str:
        """The text without quotes round a number. A dash that stands for an empty cell gives no text."""
        kind, text = self.place.kind if self.place else None, self.text.strip()
        if kind is None or isinstance(kind, Notes) or self.path == ("name",):
            return text
        if len(text) < 5 and _dash_is_empty(kind) and (fold(text) in ("-", "ー") or is_nothing(text)):
            return ""
        return text if type(kind) is Name else unquoted(text)

    @property
    def path(self) -> KeyPath:
        return self.place.path if self.place else ()

    @property
    def rounded(self) -> int | None:
        """An initiative with a fraction, rounded down for a field of whole numbers. Otherwise None."""
        if not (self.place and self.place.initiative and isinstance(self.place.kind, Whole)):
            return None
        number = arithmetic(plain_number(self.value[:80]))
        return math.floor(float(number)) if _FRACTION.fullmatch(number) else None

    @property
    def note(self) -> str:
        return f"{self.label.strip()}: {self.text.strip()}" if self.label.strip() else self.text.strip()

    def parts(self) -> list[tuple[KeyPath, str]]:
        """Each path on the sheet that it fills, with the value. HP of `12/20` fills two. Raises `Refusal`."""
        kind, value = self.place.kind if self.place else Notes(), self.value
        if self.rounded is not None:
            value = str(self.rounded)
        if self.path in (("hp",), ("hp_now",)) and re.search("[0-9] */", narrow(value[:80])):
            now, _, most = narrow(value).partition("/")
            return [(("hp",), str(Whole(least=1).read(most))), (("hp_now",), str(Whole().read(now)))]
        if isinstance(kind, Levels):
            return [((*self.path, name), str(level)) for name, level in kind.read(value).items()]
        if isinstance(kind, Group):
            for inner in [field.kind for field in fields_of(kind.struct).values()] if kind.spread else [Flag()]:
                inner.read(value)
        else:
            kind.read(value)
        return [(self.path, value)]


class SheetBuilder:
    """One sheet. `bad` holds the cells that their fields cannot take, each with the reason."""

    def __init__(self, cells: Sequence[LabelledValue]) -> None:
        self.bad: list[tuple[LabelledValue, Message]] = []
        self.placed: dict[KeyPath, tuple[LabelledValue, str]] = {}
        self._folded: dict[tuple[str, ...], str] = {}
        self._notes: list[str] = []
        self._others: list[LabelledValue] = []
        self._cells = [cell for cell in cells if cell.value]
        for cell in self._cells:
            if cell.place is None:
                self._others.append(cell)
            elif cell.path == ("notes",):
                self._notes.append(cell.value)
            else:
                try:
                    self._put(cell)
                except Refusal as refusal:
                    self.bad.append((cell, refusal.message))
        now = self.placed.get(("hp_now",))
        if now and now[0].place and now[0].place.beside_maximum and ("hp",) not in self.placed:
            self.placed[("hp",)] = self.placed.pop(("hp_now",))

    def _put(self, cell: LabelledValue) -> None:
        parts = cell.parts()
        if cell.place and isinstance(cell.place.kind, Names) and cell.path in self.placed:
            self.placed[cell.path] = cell, f"{self.placed[cell.path][1]}, {cell.value}"
            return
        keys = [tuple(fold(str(key)) for key in path) for path, _ in parts]
        for key, (path, value) in zip(keys, parts, strict=True):
            if self._folded.get(key, fold(value)) != fold(value):
                raise Refusal(because("twice", key=excerpt(path[-1])))
        for key, (path, value) in zip(keys, parts, strict=True):
            if key not in self._folded:
                self._folded[key], self.placed[path] = fold(value), (cell, value)

    def keep_bad_cells(self) -> None:
        """Keep bad values for the GM to correct in the app: each in its field if that is empty, else in the notes."""
        for cell, cause in self.bad:
            if any(path[: len(cell.path)] == cell.path or path == cell.path[:-1] for path in self.placed):
                self._others.append(replace(cell, place=None, unfit=cause))
            else:
                self.placed[cell.path] = cell, cell.value

    @property
    def name(self) -> str:
        return self.placed[("name",)][1] if ("name",) in self.placed else ""

    @property
    def weapons(self) -> list[str | int]:
        """The number that each weapon has among the labels. A weapon whose cells are all empty is skipped."""
        return sorted({path[1] for path in self.placed if path[0] == "weapon"})

    def cells_at(self, path: KeyPath) -> list[LabelledValue]:
        """The cells that gave what is at a path of the table."""
        if path[:1] == ("weapon",) and len(path) > 1:
            path = ("weapon", self.weapons[int(path[1])], *path[2:])
        return [cell for placed, (cell, _) in self.placed.items() if placed[: len(path)] == path]

    def table(self, rules: AnyRuleset, report: ImportReport) -> Table:
        """The sheet as a table keyed by field. Its values are still text."""
        table: Table = {}
        weapons: dict[str | int, Table] = {}
        for (key, *inner), (_, value) in sorted(self.placed.items(), key=lambda item: len(item[0])):
            if key == "weapon":
                weapons.setdefault(inner[0], {})[str(inner[1])] = value
            elif inner:
                table[str(key)] = self._as_table(str(key), table.get(str(key), {})) | {inner[0]: value}
            else:
                table[str(key)] = value
        if weapons:
            table["weapon"] = [weapons[position] for position in self.weapons]
        with suppress(KeyError, Refusal):
            if (now := Whole().read(table["hp_now"])) > (most := _maximum(rules, table)):
                report.warn("hp-cut", name=self.name, value=now, most=most)
                table["hp_now"] = str(most)
        if notes := report.notes(self.name, self._notes + [cell.note for cell in self._others]):
            table["notes"] = notes
        return table

    def report_labels(self, report: LabelReport) -> None:
        """Record how the labels were read, and which of them went to the notes."""
        for cell in self._cells:
            if cell.place and cell.place.inferred:
                report.read[cell.label.strip()] = cell.place.label.replace("weapon.name", "weapon")
            if cell.place and cell.place.rival:
                column = UnknownColumn(cell.value, cell.place.rival, str(cell.path[-1]))
                report.skills.setdefault(cell.label.strip(), column)
            report.initiative |= bool(cell.place and cell.place.initiative)
            if cell.rounded is not None:
                report.rounded.append(f"{self.name} {cell.value} → {cell.rounded}")
        for cell in self._others:
            if cell.unfit:
                report.unfit.setdefault(cell.label.strip(), (cell.unfit, []))[1].append(self.name)
            else:
                report.noted.setdefault(cell.label.strip(), cell.value)

    def _as_table(self, key: str, held: Table | str) -> Table:
        """Spread one value over a group's parts: `defence` 1 with `defence.bullet` 3 leaves 1 for the others."""
        if isinstance(held, dict):
            return held
        place = self.placed[(key,)][0].place
        if place and isinstance(place.kind, Group) and place.kind.spread:
            return dict.fromkeys(fields_of(place.kind.struct), held)
        return {}


def build_sheet(
    rules: AnyRuleset, cells: Sequence[LabelledValue], may_be_note: Callable[[LabelledValue], bool]
) -> SheetBuilder:
    """Build a sheet. A value that its field cannot take goes to the notes if `may_be_note` allows it."""
    trial_report = ImportReport(Path())  # The caller reports the warnings, once the sheet is final.
    while True:
        sheet = SheetBuilder(cells)
        unfit = {id(cell): cause for cell, cause in sheet.bad if may_be_note(cell)}
        if not unfit and any(cell.place and may_be_note(cell) for cell in cells):
            try:
                read_sheet(rules, sheet.table(rules, trial_report))
            except BadSheet as bad:
                faults = [problem for problem in bad.problems if problem.path]
                unfit = {id(cell): p.message for p in faults for cell in sheet.cells_at(p.path) if may_be_note(cell)}
        if not unfit:
            return sheet
        cells = [replace(cell, place=None, unfit=unfit[id(cell)]) if id(cell) in unfit else cell for cell in cells]


def _maximum(rules: AnyRuleset, table: Table) -> int:
    """The maximum HP as given, or else as the rules derive it. Raises `KeyError` if there is neither."""
    fields = fields_of(rules.combatant_type)
    numbers = {
        key: fields[key].kind.read(table[key]) for key in fields if type(fields[key].kind) is Whole and key in table
    }
    return int(rules.derive(numbers)["hp"])
