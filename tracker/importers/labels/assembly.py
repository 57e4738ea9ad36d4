"""From labelled values to one sheet's table. Whatever has no place on the sheet goes to its notes."""

import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress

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
from tracker.engine.message import Message, Refusal, because, excerpt
from tracker.engine.sheets.tables import BadSheet, Path, Table, read_sheet
from tracker.engine.words import arithmetic, fold, is_nothing, narrow
from tracker.importers.intake import Intake
from tracker.importers.labels.matching import SheetPlace, unquoted

_DASH_IS_EMPTY = (Whole, Decimal, Flag, Word, Levels, Names, Group, Place, Name)
_FRACTION = re.compile(r"[-+]?[0-9]{0,4}\.[0-9]*[1-9][0-9]*")


def _dash_is_empty(kind: Kind | None) -> bool:
    """Not where "none" is a value of its own, as it is for a weapon's parry."""
    return isinstance(kind, _DASH_IS_EMPTY) and not kind.takes_none


class Cell(Struct, frozen=True):
    label: str
    text: str
    target: SheetPlace | None = None
    column: int = 0
    unfit: Message | None = None
    """Why its field could not take it, if that is why it has no target."""

    @property
    def value(self) -> str:
        """The text without what is only there for the eye: quotes round a number, or a dash for nothing."""
        kind, text = self.target.kind if self.target else None, self.text.strip()
        if kind is None or isinstance(kind, Notes) or self.path == ("name",):
            return text
        if len(text) < 5 and _dash_is_empty(kind) and (fold(text) in ("-", "ー") or is_nothing(text)):
            return ""
        return text if type(kind) is Name else unquoted(text)

    @property
    def path(self) -> Path:
        return self.target.path if self.target else ()

    @property
    def rounded(self) -> int | None:
        """An initiative with a fraction, as its field takes it."""
        if not (self.target and self.target.initiative and isinstance(self.target.kind, Whole)):
            return None
        number = arithmetic(plain_number(self.value[:80]))
        return math.floor(float(number)) if _FRACTION.fullmatch(number) else None

    @property
    def note(self) -> str:
        return f"{self.label.strip()}: {self.text.strip()}" if self.label.strip() else self.text.strip()

    def parts(self) -> list[tuple[Path, str]]:
        """What it says, by place on the sheet. `12/20` says two things. Raises `Refusal` if it is a bad value."""
        kind, value = self.target.kind if self.target else Notes(), self.value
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


class Assembly:
    """One sheet. `bad` holds the cells that their fields cannot take, each with the reason."""

    def __init__(self, cells: Sequence[Cell]) -> None:
        self.bad: list[tuple[Cell, Message]] = []
        self.placed: dict[Path, tuple[Cell, str]] = {}
        self._folded: dict[tuple[str, ...], str] = {}
        self._notes: list[str] = []
        self._others: list[Cell] = []
        self._cells = [cell for cell in cells if cell.value]
        for cell in self._cells:
            if cell.target is None:
                self._others.append(cell)
            elif cell.path == ("notes",):
                self._notes.append(cell.value)
            else:
                try:
                    self._place(cell)
                except Refusal as refusal:
                    self.bad.append((cell, refusal.message))
        now = self.placed.get(("hp_now",))
        if now and now[0].target and now[0].target.beside_maximum and ("hp",) not in self.placed:
            self.placed[("hp",)] = self.placed.pop(("hp_now",))

    def _place(self, cell: Cell) -> None:
        parts = cell.parts()
        if cell.target and isinstance(cell.target.kind, Names) and cell.path in self.placed:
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
        """For an editor to put right: each goes to its field if that is free, and otherwise to the notes."""
        for cell, cause in self.bad:
            if any(path[: len(cell.path)] == cell.path or path == cell.path[:-1] for path in self.placed):
                self._others.append(replace(cell, target=None, unfit=cause))
            else:
                self.placed[cell.path] = cell, cell.value

    @property
    def name(self) -> str:
        return self.placed[("name",)][1] if ("name",) in self.placed else ""

    @property
    def weapons(self) -> list[str | int]:
        """For each weapon of the table, its position among the labels."""
        return sorted({path[1] for path in self.placed if path[0] == "weapon"})

    def cells_at(self, path: Path) -> list[Cell]:
        """The cells that gave what is at a path of the table."""
        if path[:1] == ("weapon",) and len(path) > 1:
            path = ("weapon", self.weapons[int(path[1])], *path[2:])
        return [cell for placed, (cell, _) in self.placed.items() if placed[: len(path)] == path]

    def table(self, intake: Intake) -> Table:
        """The sheet under code words, its values still text."""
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
            if (now := Whole().read(table["hp_now"])) > (most := _maximum(intake, table)):
                intake.warn("hp-cut", name=self.name, value=now, most=most)
                table["hp_now"] = str(most)
        if notes := intake.notes(self.name, self._notes + [cell.note for cell in self._others]):
            table["notes"] = notes
        return table

    def report(self, intake: Intake) -> None:
        """Tell how the labels were read, and which of them went to the notes."""
        remarks = intake.remarks
        for cell in self._cells:
            if cell.target and cell.target.inferred:
                remarks.read[cell.label.strip()] = cell.target.label.replace("weapon.name", "weapon")
            remarks.initiative |= bool(cell.target and cell.target.initiative)
            if cell.rounded is not None:
                remarks.rounded.append(f"{self.name} {cell.value} → {cell.rounded}")
        for cell in self._others:
            if cell.unfit:
                remarks.unfit.setdefault(cell.label.strip(), (cell.unfit, []))[1].append(self.name)
            else:
                remarks.noted[cell.label.strip()] = None

    def _as_table(self, key: str, held: Table | str) -> Table:
        """`defence` 1 beside `defence.bullet` 3 is 1 against the other types."""
        if isinstance(held, dict):
            return held
        target = self.placed[(key,)][0].target
        spread = target and isinstance(target.kind, Group) and target.kind.spread and target.kind.struct
        return dict.fromkeys(fields_of(spread), held) if spread else {}


def fitted(intake: Intake, cells: Sequence[Cell], may_go: Callable[[Cell], bool]) -> Assembly:
    """The sheet, with the cells that their fields cannot take sent to the notes, as far as they `may_go` there."""
    while True:
        sheet = Assembly(cells)
        unfit = {id(cell): cause for cell, cause in sheet.bad if may_go(cell)}
        if not unfit and any(cell.target and may_go(cell) for cell in cells):
            try:
                read_sheet(intake.rules, sheet.table(Intake(intake.path, intake.ruleset)))
            except BadSheet as bad:
                faults = [problem for problem in bad.problems if problem.path]
                unfit = {id(cell): p.message for p in faults for cell in sheet.cells_at(p.path) if may_go(cell)}
        if not unfit:
            return sheet
        cells = [replace(cell, target=None, unfit=unfit[id(cell)]) if id(cell) in unfit else cell for cell in cells]


def _maximum(intake: Intake, table: Table) -> int:
    """The HP that is given, or else what the rules make of the sheet. Raises `KeyError` if there is neither."""
    fields = fields_of(intake.rules.combatant_type)
    numbers = {
        key: fields[key].kind.read(table[key]) for key in fields if type(fields[key].kind) is Whole and key in table
    }
    return int(intake.rules.derive(numbers)["hp"])
