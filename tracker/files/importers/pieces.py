"""The pieces of an online table. Their labels are free text, so a value that its field cannot take is only a note."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from tracker.engine import limits
from tracker.engine.sheets import BadSheet, sheet_fields
from tracker.engine.words import arithmetic
from tracker.files.importers.cells import Assembly, Cell
from tracker.files.importers.intake import Intake
from tracker.files.importers.labels import Target, targets

_MOST_LABELS = 2 * limits.LIST_LENGTH
"""Those after so many go to the notes unread."""


class Value(Struct, frozen=True):
    label: str
    text: str
    maximum: str = ""
    """Of a gauge, whose `text` is its current value."""
    field: str = ""
    """The field that it is for, where the format says so and not the label."""


def _cell(intake: Intake, value: Value, target: Target | None) -> Cell:
    if value.field:
        target = Target((value.field,), sheet_fields(intake.rules)[value.field].kind)
    now, most = value.text.strip(), value.maximum.strip()
    if not now or arithmetic(most[:80]) in ("", "0"):
        return Cell(value.label, now or most, target)
    return Cell(value.label, f"{now}/{most}" if target is None or target.path == ("hp",) else now, target)


def add_piece(intake: Intake, name: str, values: Sequence[Value]) -> bool:
    """Recruit a piece. False if it has no HP, and the rules cannot do without."""
    values = [Value("name", name, field="name"), *values]
    found = targets(intake.rules, [value.label for value in values[:_MOST_LABELS]])
    cells = [_cell(intake, value, found[i] if i < len(found) else None) for i, value in enumerate(values)]
    while True:
        assembly, warned = Assembly(cells), len(intake.warnings)
        unfit = [cell for cell, _ in assembly.bad]
        if not unfit:
            try:
                intake.recruit(assembly.table(intake))
            except BadSheet as bad:
                del intake.warnings[warned:]
                unfit = [cell for problem in bad.problems if problem.path for cell in assembly.cells_at(problem.path)]
                if not unfit:
                    return False
            else:
                return True
        ids = set(map(id, unfit))
        cells = [replace(cell, target=None) if id(cell) in ids else cell for cell in cells]
